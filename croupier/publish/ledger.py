"""The journal's money events, as the ledger's entries."""

from typing import Any

from msgspec.structs import replace

from croupier.money.ledger import PLAYER, postings
from croupier.table import events as ev
from croupier.wire import ledger
from croupier.wire.views import InPrison


def by_player(event: ev.Event) -> list[ev.Event]:
    """A money event as one like it for each player that it concerns."""
    if isinstance(event, ev.Settled):
        return [replace(event, payouts=(payout,)) for payout in event.payouts]
    if isinstance(event, ev.Resettled):
        return [replace(event, differences=(each,)) for each in event.differences]
    return [event]


def entry_for(event: ev.Event, **stamp: Any) -> ledger.LedgerEntry:
    """`event` is one of `by_player`'s, and `stamp` has the fields that place it in the journal."""
    moves = tuple(ledger.Posting(*posting[1:]) for posting in postings(event))
    cents = sum(move.cents * ((move.target == PLAYER) - (move.source == PLAYER)) for move in moves)
    stamp |= {"postings": moves, "cents": cents}
    match event:
        case ev.SlipAccepted(player=player, balance=balance):
            return ledger.Stake(
                event.coup, event.id, event.bets, player=player, balance=balance, **stamp
            )
        case ev.Settled(payouts=(payout,)):
            return _settlement(event.coup, payout, stamp)
        case ev.Resettled(differences=(ev.Difference(player=player, balance=balance) as change,)):
            return ledger.Correction(
                event.coup, event.revision, change.nets, player=player, balance=balance, **stamp
            )
        case ev.Transferred(player=player, balance=balance):
            return ledger.Transfer(event.id, player=player, balance=balance, **stamp)
        case ev.CashedOut(player=player):
            return ledger.CashOut(
                event.id, event.cents, event.surrendered, player=player, balance=0, **stamp
            )
        case ev.Adjusted(player=player, balance=balance):
            return ledger.Adjustment(
                event.id, event.reason, player=player, balance=balance, **stamp
            )
    raise AssertionError(f"{type(event).__name__} has no entry in the ledger")


def _settlement(coup: int, payout: ev.Payout, stamp: dict[str, Any]) -> ledger.Settlement:
    return ledger.Settlement(
        coup=coup,
        player=payout.player,
        balance=payout.balance,
        staked=payout.staked,
        returned=payout.returned,
        freed=payout.freed,
        forfeited=payout.forfeited,
        imprisoned=tuple(InPrison(each.on, each.stake, each.coup) for each in payout.imprisoned),
        net=payout.net,
        **stamp,
    )
