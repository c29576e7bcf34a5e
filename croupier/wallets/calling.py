"""One call, as a `Wallet` is given it, and what came of it."""

from typing import get_args

from croupier.money.accounts import split_key
from croupier.wallets.casino_queue import Outcome
from croupier.wallets.interface import (
    DeclinedCause,
    DeclinedError,
    Transaction,
    Wallet,
    WalletAccount,
    WalletError,
)
from croupier.wallets.payer import Call


def arguments_of(call: Call) -> tuple[WalletAccount, Transaction | None]:
    _, currency, player = split_key(call.player)
    account = WalletAccount(player, currency, call.session)
    if (p := call.payment) is None:
        return account, None
    cents = 0 if p.kind == "rollback" else p.cents
    return account, Transaction(p.id, p.kind, p.round, cents, p.finished, p.original)


async def outcome_of(
    wallet: Wallet, account: WalletAccount, transaction: Transaction | None
) -> Outcome:
    """A wallet may be a third party's, so nothing that it does is passed on unchecked."""
    outcome: Outcome
    try:
        if transaction is None:
            outcome = await wallet.balance(account)
        else:
            outcome = await wallet.transact(account, transaction)
    except WalletError as error:
        outcome = error.with_traceback(None)
    except Exception as error:
        # Its own words might hold the secret.
        return WalletError(f"its wallet raised {type(error).__name__}")
    balance = outcome.balance if isinstance(outcome, DeclinedError) else outcome
    if not (balance is None or type(balance) is int or isinstance(balance, WalletError)):
        return WalletError("its wallet gave a balance that is not a whole number of cents")
    if isinstance(outcome, DeclinedError) and outcome.cause not in get_args(DeclinedCause):
        outcome.cause = "other"
    return outcome
