"""What the public, and each player, are told of an event."""

from collections.abc import Iterable, Iterator
from typing import Final, Literal, NamedTuple

from msgspec import UNSET

from croupier.game.cards import Card
from croupier.game.coup import Coup
from croupier.money.prison import Prisoner
from croupier.money.state import Money
from croupier.server.views import in_prison
from croupier.table import events as ev
from croupier.table.holds import Survey
from croupier.table.state import Rules, State
from croupier.wire import private, public
from croupier.wire.times import timestamp
from croupier.wire.views import PastCoup, past_coup

_VOID_CAUSES: Final[dict[ev.VoidCause, str]] = {
    "cancelled": "The croupier cancelled the coup before its first card.",
    "supervisor": "A supervisor voided the coup.",
    "out_of_cards": "The shoe ran out of cards.",
    "restored": "The table was restored after a fault.",
}


class Glance(NamedTuple):
    """What the public sees that is derived, so that a change in it is news whatever its cause."""

    rows: Coup
    paused: bool
    manual: bool
    pause_cause: Literal["no_picture"] | None


def glance(state: State, view: Survey) -> Glance:
    paused = bool(view.holds) and state.stage != "proving"
    return Glance(
        view.coup, paused, state.manual, "no_picture" if "no_picture" in view.holds else None
    )


def closes_at(state: State) -> str | None:
    return timestamp(state.deadline) if state.stage == "betting" and state.deadline else None


def changes(before: Glance, after: Glance, state: State) -> Iterator[public.PublicEvent]:
    rows = after.rows
    if state.stage == "dealing" and rows.cards != before.rows.cards:
        yield public.Cards(state.coup, rows.black, rows.red, rows.black_total, rows.red_total)
    if after.manual != before.manual:
        yield public.ManualMode(after.manual)
    if after.paused != before.paused or after.pause_cause != before.pause_cause:
        yield public.Paused(after.pause_cause) if after.paused else public.Resumed(closes_at(state))


def announce(event: ev.Event, head: bytes) -> Iterator[public.PublicEvent]:
    """`head` is the hash of the journal's last entry, which goes out with each result."""
    match event:
        case ev.Opened(coup=coup, deadline=deadline):
            yield public.BettingOpened(coup, timestamp(deadline) if deadline else None)
        case ev.Closed():
            yield public.BettingClosed(event.coup)
        case ev.Confirmed():
            yield _result(past_coup(event.coup, 1, event.cards), event.shoe, head)
        case ev.LastBetsCalled():
            yield public.LastBets(event.coup, timestamp(event.deadline))
        case ev.Burned():
            yield from _burned(event.cards)
        case ev.Voided():
            yield _void(event.coup, 1, event.cause, head)
            yield from _burned(event.cards)
        case ev.FeltCorrected():
            yield from _burned(event.burned)
        case ev.Revised() if event.cards:
            yield _result(past_coup(event.coup, event.revision, event.cards), event.shoe, head)
            yield from _burned(event.burned)
        case ev.Revised():
            yield _void(event.coup, event.revision, "supervisor", head)
        case ev.ShoeChanged():
            yield public.ShoeChanged(event.shoe, event.commitment)
        case ev.ShoeEnded(seal=seal, commitment=commitment) if seal and commitment:
            yield public.ShoeRevealed(event.shoe, commitment, seal.salt, seal.cards)
        case ev.ApresSwitchedOff():
            yield public.ApresOff()
        case ev.TableClosed():
            yield public.TableClosed()
        case ev.TableOpened():
            yield public.TableOpened()
        case ev.Restored():
            yield public.TableRestored()


def _result(past: PastCoup, shoe: int, head: bytes) -> public.Result:
    assert past.winner is not None
    return public.Result(
        past.coup,
        shoe,
        past.black,
        past.red,
        past.black_total,
        past.red_total,
        past.winner,
        past.colour,
        past.call,
        past.revision,
        head.hex(),
    )


def _void(coup: int, revision: int, cause: ev.VoidCause, head: bytes) -> public.Void:
    return public.Void(coup, revision, cause, _VOID_CAUSES[cause], head.hex())


def _burned(cards: tuple[Card, ...]) -> Iterator[public.Burned]:
    if cards:
        yield public.Burned(cards)


def notices(event: ev.Event, state: State) -> Iterable[tuple[str, private.Private]]:
    """What each player is told of an event that has just been applied."""
    money, rules = state.money, state.rules
    match event:
        case ev.Settled():
            # Copied now, since the notices are made later.
            prison = dict(money.prison)
            return ((each.player, _settled(event, each, prison, rules)) for each in event.payouts)
        case ev.Resettled():
            return ((each.player, _resettled(event, each, rules)) for each in event.differences)
        case ev.Transferred() | ev.CashedOut() | ev.Adjusted() | ev.Blocked() | ev.PrisonCleared():
            return [(event.player, account_notice(money, event.player))]
        case ev.Muted():
            return [(event.player, private.Muted(event.on))]
        case ev.Surrendered():
            return [(each.player, account_notice(money, each.player)) for each in event.surrenders]
        case ev.PaymentRefused() | ev.PaymentMade() if _is_collection(event.payment):
            return [(event.player, account_notice(money, event.player))]
        case ev.PaymentWrittenOff() | ev.DifferenceNetted():
            return [(event.player, account_notice(money, event.player))]
    return ()


def _is_collection(payment: ev.Payment) -> bool:
    """It may make a debt, or end one."""
    return payment.correction and payment.kind == "debit"


def account_notice(money: Money, player: str) -> private.BalanceChanged:
    account, held = money.account(player), in_prison(money.prison.get(player, ()))
    return private.BalanceChanged(account.balance, held, account.blocked, account.debt or UNSET)


def answer_to(slip: ev.SlipAccepted | ev.SlipRefused, balance: int | None) -> private.Private:
    if isinstance(slip, ev.SlipRefused):
        return private.Refused(slip.id, slip.code, slip.message)
    return private.Accepted(slip.id, slip.coup, balance)


def _settled(
    event: ev.Settled, payout: ev.Payout, prison: dict[str, tuple[Prisoner, ...]], rules: Rules
) -> private.Settled:
    held = in_prison(prison[payout.player]) if payout.player in prison else ()
    cap = rules.cap(payout.player, payout.losses)
    stakes = payout.losses if cap else ()
    return private.Settled(event.coup, 1, payout.net, payout.balance, held, cap, None, stakes)


def _resettled(event: ev.Resettled, difference: ev.Difference, rules: Rules) -> private.Settled:
    cap = rules.cap(difference.player, difference.losses)
    return private.Settled(
        event.coup,
        event.revision,
        difference.nets[event.coup],
        difference.balance,
        in_prison(difference.prison),
        cap,
        difference.cents,
        difference.losses if cap else (),
    )
