"""Accounts, slips, settlement, prison and the ledger. It is pure, and knows nothing of cards."""
