"""Double entry. Each posting takes cents from one account and gives them to another."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from croupier.event import Event
from croupier.money import events as ev
from croupier.money import payments as pay
from croupier.money.prison import held, surrender_value

CASHIER: Final = "cashier"
"""The operator's side of every transfer, or a casino's of every payment."""
STAKES: Final = "stakes"
PRISON: Final = "prison"
HOUSE: Final = "house"
PLAYER: Final = "player"

MONEY_EVENTS: Final = (
    ev.SlipAccepted,
    ev.Settled,
    ev.Resettled,
    ev.Transferred,
    ev.CashedOut,
    ev.PrisonCleared,
    ev.Adjusted,
    pay.PaymentMade,
    pay.PaymentWrittenOff,
    pay.DifferenceNetted,
    pay.Surrendered,
)


class Posting(NamedTuple):
    """`player` is whose money it concerns, and which balance the account `PLAYER` means."""

    player: str
    reason: str
    source: str
    target: str
    cents: int


def postings(event: Event) -> Iterator[Posting]:
    """An event's postings, each of more than nothing."""
    for player, reason, source, target, cents in _movements(event):
        if cents > 0:
            yield Posting(player, reason, source, target, cents)
        elif cents < 0:
            yield Posting(player, reason, target, source, -cents)


def _movements(event: Event) -> Iterator[tuple[str, str, str, str, int]]:
    match event:
        case ev.SlipAccepted(player=player):
            yield player, "slip_replaced", STAKES, PLAYER, event.refund
            yield player, "stake", PLAYER, STAKES, event.cost
        case ev.Settled():
            for payout in event.payouts:
                player = payout.player
                imprisoned = held(payout.imprisoned)
                yield player, "imprisoned", STAKES, PRISON, imprisoned
                yield player, "stake_taken", STAKES, HOUSE, payout.staked - imprisoned
                yield player, "payout", HOUSE, PLAYER, payout.returned
                yield player, "freed", PRISON, PLAYER, payout.freed
                yield player, "forfeited", PRISON, HOUSE, payout.forfeited
        case ev.Resettled():
            for difference in event.differences:
                yield difference.player, "correction", HOUSE, PLAYER, difference.cents
                yield difference.player, "correction", HOUSE, PRISON, difference.prison_cents
        case ev.Transferred(player=player):
            yield player, "transfer", CASHIER, PLAYER, event.cents
        case ev.CashedOut(player=player):
            yield from _surrender(player, event.surrendered)
            yield player, "cash_out", PLAYER, CASHIER, event.cents
        case ev.PrisonCleared(player=player):
            yield player, "prison_cleared", PRISON, HOUSE, event.stakes
        case ev.Adjusted(player=player):
            yield player, "adjustment", HOUSE, PLAYER, event.cents
        case pay.PaymentMade(player=player, payment=payment):
            yield player, f"casino_{payment.kind}", PLAYER, CASHIER, payment.to_casino
        case pay.PaymentWrittenOff(player=player, payment=payment):
            yield player, "write_off", PLAYER, HOUSE, payment.to_casino
        case pay.DifferenceNetted(player=player):
            yield player, "write_off", PLAYER, HOUSE, event.recovered
        case pay.Surrendered():
            for each in event.surrenders:
                yield from _surrender(each.player, sum(each.stakes.values()))


def _surrender(player: str, cents: int) -> Iterator[tuple[str, str, str, str, int]]:
    yield player, "surrendered", PRISON, PLAYER, surrender_value(cents)
    yield player, "forfeited", PRISON, HOUSE, cents - surrender_value(cents)
