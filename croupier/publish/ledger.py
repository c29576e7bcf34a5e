"""The journal's money events, as the ledger's entries."""

from typing import Any

from msgspec.structs import replace

from croupier.money.accounts import is_at_casino
from croupier.money.ledger import PLAYER, postings
from croupier.table import events as ev
from croupier.wire import ledger
from croupier.wire.accounts import account_fields
from croupier.wire.views import InPrison


def by_player(event: ev.Event) -> list[ev.Event]:
    """A money event as one like it for each player that it concerns."""
    if isinstance(event, ev.Settled):
        return [replace(event, payouts=(payout,)) for payout in event.payouts]
    if isinstance(event, ev.Resettled):
        return [replace(event, differences=(each,)) for each in event.differences]
    if isinstance(event, ev.Surrendered):
        return [replace(event, surrenders=(each,)) for each in event.surrenders]
    return [event]


def entry_for(event: ev.Event, **stamp: Any) -> ledger.LedgerEntry:
    """`event` is one of `by_player`'s, and `stamp` has the fields that place it in the journal."""
    moves = tuple(ledger.Posting(*posting[1:]) for posting in postings(event))
    cents = sum(move.cents * ((move.target == PLAYER) - (move.source == PLAYER)) for move in moves)
    stamp |= {"postings": moves, "cents": cents}
    match event:
        case ev.SlipAccepted():
            return ledger.Stake(event.coup, event.id, event.bets, **_account(event), **stamp)
        case ev.Settled(payouts=(payout,)):
            return _settlement(event.coup, payout, stamp)
        case ev.Resettled(differences=(change,)):
            return ledger.Correction(
                event.coup, event.revision, change.nets, **_account(change), **stamp
            )
        case ev.Transferred():
            return ledger.Transfer(event.id, **_account(event), **stamp)
        case ev.CashedOut(player=player):
            return ledger.CashOut(
                event.id, event.cents, event.surrendered, player=player, balance=0, **stamp
            )
        case ev.Adjusted():
            return ledger.Adjustment(event.id, event.reason, **_account(event), **stamp)
        case ev.PaymentMade():
            return ledger.Payment(**_payment(event.payment), **_account(event), **stamp)
        case ev.PaymentWrittenOff(payment=payment, reason=reason):
            return ledger.WriteOff(reason=reason, **_payment(payment), **_account(event), **stamp)
        case ev.DifferenceNetted():
            return ledger.Netting(event.coup, event.cancelled, **_account(event), **stamp)
        case ev.Surrendered(surrenders=(surrender,)):
            return ledger.Surrender(surrender.stakes, **_account(surrender), **stamp)
    raise AssertionError(f"{type(event).__name__} has no entry in the ledger")


def _account(change: Any) -> dict[str, Any]:
    key = change.player
    named = account_fields(key) if is_at_casino(key) else {"player": key}
    return named | {"balance": change.balance}


def _payment(payment: ev.Payment) -> dict[str, Any]:
    return {
        "reference": payment.id,
        "round": payment.round,
        "coup": payment.coup or None,
        "kind": payment.kind,
        "amount": payment.cents,
        "original": payment.original,
        "finished": payment.finished,
        "correction": payment.correction,
    }


def _settlement(coup: int, payout: ev.Payout, stamp: dict[str, Any]) -> ledger.Settlement:
    return ledger.Settlement(
        coup=coup,
        staked=payout.staked,
        returned=payout.returned,
        freed=payout.freed,
        forfeited=payout.forfeited,
        imprisoned=tuple(InPrison(each.on, each.stake, each.coup) for each in payout.imprisoned),
        net=payout.net,
        **_account(payout),
        **stamp,
    )
