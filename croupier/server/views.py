"""The state, as a player or a supervisor's preview shows it."""

from functools import lru_cache

from croupier.errors import RefusedError
from croupier.game.bets import LIMITS, doubling_cap
from croupier.game.calls import result_call
from croupier.game.cards import UNREAD, Card
from croupier.game.coup import lay_out
from croupier.table import events as ev
from croupier.table.cashier import Voucher
from croupier.table.state import Account, Ending, Prisoner, Rules, State
from croupier.wire import views


@lru_cache(maxsize=64)
def past_coup(ending: Ending) -> views.PastCoup:
    if not ending.cards:
        return views.PastCoup(ending.coup, ending.revision, "void")
    return _laid_out(ending.coup, ending.revision, ending.cards)


def _laid_out(number: int, revision: int, cards: tuple[Card, ...]) -> views.PastCoup:
    """As far as the cards are known."""
    coup = lay_out(cards[: cards.index(UNREAD)] if UNREAD in cards else cards)
    rows = (coup.black, coup.red, coup.black_total, coup.red_total)
    if not coup.is_complete:
        return views.PastCoup(number, revision, "confirmed", *rows)
    outcome = coup.outcome
    verdict = (outcome.winner, outcome.colour, result_call(outcome))
    return views.PastCoup(number, revision, "confirmed", *rows, *verdict)


def limits(rules: Rules) -> views.Limits:
    return views.Limits(*LIMITS[rules.limits])


def in_prison(prisoners: tuple[Prisoner, ...]) -> tuple[views.InPrison, ...]:
    return tuple(views.InPrison(each.on, each.stake, each.coup) for each in prisoners)


def player_view(state: State, player: str) -> views.PlayerView:
    account = state.accounts.get(player) or Account()
    slip = state.slips.get(player)
    return views.PlayerView(
        name=player,
        balance=account.balance,
        slip=views.StandingSlip(slip.id, state.coup, slip.bets) if slip else None,
        prison=in_prison(state.prison.get(player, ())),
        cap=doubling_cap(account.losses),
        blocked=account.blocked,
    )


def receipt(voucher: Voucher) -> views.Receipt | RefusedError:
    if isinstance(voucher, ev.TransferRefused):
        return RefusedError(voucher.code, voucher.message)
    if isinstance(voucher, ev.CashedOut):
        cents, surrendered, at_stake = -voucher.cents, voucher.surrendered, voucher.at_stake
        return views.Receipt(voucher.id, voucher.player, cents, 0, surrendered, at_stake)
    return views.Receipt(voucher.id, voucher.player, voucher.cents, voucher.balance)


def preview(events: list[ev.Event]) -> views.Preview:
    """What the events of a correction or a void come to."""
    match first := events[0]:
        case ev.Revised():
            before = past_coup(Ending(first.coup, first.revision - 1, first.before))
            after, burned = past_coup(Ending(first.coup, first.revision, first.cards)), first.burned
        case ev.FeltCorrected():
            before = _laid_out(first.coup, 0, first.before)
            after, burned = _laid_out(first.coup, 0, first.cards), first.burned
        case ev.Voided():
            before = _laid_out(first.coup, 0, first.cards)
            after, burned = past_coup(Ending(first.coup, 1, ())), first.cards
        case _:
            raise TypeError(f"{first} amends no coup")
    gains = [gain for event in events for gain in _gains(event) if gain.cents or gain.prison_cents]
    gains.sort(key=lambda gain: (-abs(gain.cents), gain.player))
    total = sum(gain.cents for gain in gains)
    return views.Preview(before, after, burned, len(gains), total, tuple(gains))


def _gains(event: ev.Event) -> list[views.Gain]:
    if isinstance(event, ev.Settled):
        return [views.Gain(each.player, each.returned, each.balance) for each in event.payouts]
    if isinstance(event, ev.Resettled):
        return [views.Gain(d.player, d.cents, d.balance, d.prison_cents) for d in event.differences]
    return []
