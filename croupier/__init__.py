"""Croupier: a live-dealer Trente et Quarante table. Only `croupier.api` is public."""
