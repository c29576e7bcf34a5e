"""The course of a coup: idle, betting, dealing, dealt, and idle again."""

from typing import Final

from croupier.errors import RefusedError
from croupier.locales.phrases import Phrase, Plural
from croupier.money.settlement import settle_coup
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.context import Context, Events, decides, out_of_turn
from croupier.table.holds import cards_left
from croupier.table.judgements import has_shown_a_card, needs_approval
from croupier.table.picture import require_picture
from croupier.table.state import Rules, State
from croupier.table.witnessing import require_witness

DEBIT_GRACE_MS: Final = 2_000
BEATS_A_DRAW: Final = 20
"""A timed table draws a card a beat. Nearly every coup leaves several beats for its result."""

_BURN_DUE: Final = Plural(
    "Draw {count} more card for the opening burn first.",
    "Draw {count} more cards for the opening burn first.",
)


def beat_ms(rules: Rules) -> int:
    return max(1, rules.draw_ms // BEATS_A_DRAW)


@decides(cmd.Open)
def open_betting(context: Context, _: cmd.Open) -> Events:
    state = context.state
    context.require_phase(Phrase("open betting"), "idle")
    context.require_no_hold(Phrase("open betting"))
    if state.recovery == "renumber":
        message = Phrase(
            "The table was restored: a supervisor must first give the next coup's number."
        )
        raise RefusedError("not_renumbered", message)
    if state.prison_is_in_doubt:
        message = Phrase(
            "The table was restored with stakes in prison: a supervisor must first reconcile them."
        )
        raise RefusedError("not_reconciled", message)
    if state.shoe_ended:
        raise RefusedError("no_shoe", Phrase("There is no shoe: start one with new-shoe."))
    if not state.shoe_in_use or not (state.rules.continuous or cards_left(state, context.view)):
        raise RefusedError(
            "shoe_finished", Phrase("The shoe is finished: start another with new-shoe.")
        )
    if not (state.shoe_online or state.manual or state.timed):
        message = Phrase(
            "The shoe is offline: connect it, or have a supervisor switch on manual mode."
        )
        raise RefusedError("shoe_offline", message)
    require_witness(state)
    require_picture(state)
    if state.burn_due:
        raise RefusedError("burn_due", _BURN_DUE, count=state.burn_due)
    if context.actor.role == "croupier" and state.croupier != context.actor.name:
        yield ev.DutyTaken(context.actor.name)
    deadline = context.now + state.rules.betting_ms if state.rules.betting_ms else None
    yield ev.Opened(state.next_coup, state.shoe, deadline, refill=state.rules.continuous)


@decides(cmd.LastBets)
def last_bets(context: Context, _: cmd.LastBets) -> Events:
    state = context.state
    context.require_phase(Phrase("call last bets"), "betting")
    context.require_no_hold(Phrase("call last bets"))
    deadline = context.now + state.rules.last_bets_ms
    if state.deadline is not None and state.deadline <= deadline:
        raise out_of_turn(Phrase("Betting is about to close already."))
    yield ev.LastBetsCalled(state.coup, deadline)


@decides(cmd.Close)
def close_betting(context: Context, _: cmd.Close) -> Events:
    state = context.state
    context.require_phase(Phrase("close betting"), "betting")
    context.require_no_hold(Phrase("close betting"))
    debits_until = context.now + DEBIT_GRACE_MS if state.money.rounds.awaited else 0
    if state.timed:
        draw_starts = context.now + state.rules.pause_ms
        yield ev.Closed(state.coup, draw_starts, draw_starts + state.rules.draw_ms, debits_until)
    else:
        yield ev.Closed(state.coup, debits_until=debits_until)


def is_drawn(state: State) -> bool:
    """Whether the coup in play has had its first card."""
    return bool(state.felt or state.burns or any(slot.late for slot in state.strays))


@decides(cmd.Cancel)
def cancel(context: Context, _: cmd.Cancel) -> Events:
    context.require_phase(Phrase("cancel"), "betting", "dealing", "dealt")
    if is_drawn(context.state):
        message = Phrase("A card has been drawn, so only a supervisor can void this coup.")
        raise RefusedError("needs_supervisor", message)
    yield from void_by_hand(context, "cancelled")


def void_by_hand(context: Context, cause: ev.VoidCause, reason: str = "") -> Events:
    yield from void_in_play(context, cause, reason)
    if is_drawn(state := context.state) or has_shown_a_card(state):
        yield ev.Flagged(state.coup, "late_void", context.actor.name)


@decides(cmd.Confirm)
def confirm(context: Context, _: cmd.Confirm) -> Events:
    state, coup = context.state, context.view.coup
    context.require_no_hold(Phrase("confirm"))
    context.require_phase(Phrase("confirm"), "dealt")
    if (witness := context.view.witness) and witness.agreement != "level":
        raise RefusedError(
            "witness_behind", Phrase("The witness has not yet seen all of the coup's cards.")
        )
    if needs_approval(state, context.view):
        message = Phrase("You decided some of this coup's cards, so a supervisor must approve it.")
        raise RefusedError("needs_approval", message)
    outcome = coup.outcome
    by_hand = ("keyed", "named", "corrected")
    yield ev.Confirmed(
        state.coup,
        shoe=state.shoe,
        croupier=state.croupier,
        cards=coup.cards,
        burns=state.burns,
        shoe_finished=_finishes_shoe(context),
        refill=state.rules.continuous,
        deadline=_next_opening(context),
        relieved=state.relieved,
        black_total=outcome.black_total,
        red_total=outcome.red_total,
        winner=outcome.winner,
        colour=outcome.colour,
        keyed=tuple(n for n, slot in enumerate(state.felt) if slot.source in by_hand),
        corrected=tuple(n for n, slot in enumerate(state.felt) if slot.source == "corrected"),
    )
    yield from settle_coup(state.money, state.coup, outcome)


def void_in_play(context: Context, cause: ev.VoidCause, reason: str = "") -> Events:
    """Burn the coup's cards, and return every stake. A suspected repeat was never counted."""
    state = context.state
    slots = state.felt + [slot for slot in state.strays if slot.late]
    cards = tuple(slot.card for slot in slots if not slot.repeat)
    yield ev.Voided(
        state.coup,
        shoe=state.shoe,
        croupier=state.croupier,
        cards=cards,
        burns=state.burns + cards,
        shoe_finished=_finishes_shoe(context),
        refill=state.rules.continuous,
        deadline=_next_opening(context),
        relieved=state.relieved,
        cause=cause,
        reason=reason,
    )
    yield from settle_coup(state.money, state.coup, None)


def _finishes_shoe(context: Context) -> bool:
    state = context.state
    if state.rules.continuous:
        return False
    return state.cut_card_seen or cards_left(state, context.view) <= state.rules.cut


def _next_opening(context: Context) -> int | None:
    rules = context.state.rules
    if not context.state.timed:
        return None
    return min(
        max(context.state.cycle_ends, context.now + beat_ms(rules)), context.now + rules.draw_ms
    )
