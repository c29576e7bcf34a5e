"""The course of a coup: idle, betting, dealing, dealt, and idle again."""

from typing import Final

from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.commands import RefusedError
from croupier.table.settlement import settle_coup
from croupier.table.state import Rules
from croupier.table.turn import Events, Turn, out_of_turn
from croupier.table.validator import cards_left

BEATS_A_DRAW: Final = 20
"""A timed table draws a card a beat. Nearly every coup leaves several beats for its result."""


def beat_ms(rules: Rules) -> int:
    return max(1, rules.draw_ms // BEATS_A_DRAW)


def take_over(turn: Turn, _: cmd.TakeOver) -> Events:
    turn.require_phase("take over", "idle", "closed", "proving")
    if turn.state.croupier == turn.actor.name:
        raise out_of_turn("You are on duty already.")
    yield ev.DutyTaken(turn.actor.name)


def open_betting(turn: Turn, _: cmd.Open) -> Events:
    state = turn.state
    turn.require_phase("open betting", "idle")
    turn.require_no_hold("open betting")
    if state.recovery == "renumber":
        message = "The table was restored: a supervisor must first give the next coup's number."
        raise RefusedError("not_renumbered", message)
    if state.shoe_ended:
        raise RefusedError("no_shoe", "There is no shoe: start one with new-shoe.")
    if not state.shoe_in_use or not (state.rules.continuous or cards_left(state, turn.view)):
        raise RefusedError("shoe_finished", "The shoe is finished: start another with new-shoe.")
    if not (state.shoe_online or state.manual or state.timed):
        message = "The shoe is offline: connect it, or have a supervisor switch on manual mode."
        raise RefusedError("shoe_offline", message)
    if turn.actor.role == "croupier" and state.croupier != turn.actor.name:
        yield ev.DutyTaken(turn.actor.name)
    deadline = turn.now + state.rules.betting_ms if state.rules.betting_ms else None
    yield ev.Opened(state.next_coup, state.shoe, deadline, refill=state.rules.continuous)


def last_bets(turn: Turn, _: cmd.LastBets) -> Events:
    state = turn.state
    turn.require_phase("call last bets", "betting")
    turn.require_no_hold("call last bets")
    deadline = turn.now + state.rules.last_bets_ms
    if state.deadline is not None and state.deadline <= deadline:
        raise out_of_turn("Betting is about to close already.")
    yield ev.LastBetsCalled(state.coup, deadline)


def close_betting(turn: Turn, _: cmd.Close) -> Events:
    state = turn.state
    turn.require_phase("close betting", "betting")
    turn.require_no_hold("close betting")
    if state.timed:
        draw_starts = turn.now + state.rules.pause_ms
        yield ev.Closed(state.coup, draw_starts, cycle_ends=draw_starts + state.rules.draw_ms)
    else:
        yield ev.Closed(state.coup)


def cancel(turn: Turn, _: cmd.Cancel) -> Events:
    turn.require_phase("cancel", "betting", "dealing", "dealt")
    if turn.state.felt or turn.state.burns or any(slot.late for slot in turn.state.strays):
        message = "A card has been drawn, so only a supervisor can void this coup."
        raise RefusedError("needs_supervisor", message)
    yield from void_in_play(turn, "cancelled")


def confirm(turn: Turn, _: cmd.Confirm) -> Events:
    state, coup = turn.state, turn.view.coup
    turn.require_no_hold("confirm")
    turn.require_phase("confirm", "dealt")
    outcome = coup.outcome
    by_hand = ("keyed", "named", "corrected")
    yield ev.Confirmed(
        state.coup,
        shoe=state.shoe,
        croupier=state.croupier,
        cards=coup.cards,
        burns=state.burns,
        shoe_finished=_finishes_shoe(turn),
        refill=state.rules.continuous,
        deadline=_next_opening(turn),
        black_total=outcome.black_total,
        red_total=outcome.red_total,
        winner=outcome.winner,
        colour=outcome.colour,
        keyed=tuple(n for n, slot in enumerate(state.felt) if slot.source in by_hand),
    )
    yield from settle_coup(state, outcome)


def void_in_play(turn: Turn, cause: ev.VoidCause, reason: str = "") -> Events:
    """Burn the coup's cards, and return every stake. A suspected repeat was never counted."""
    state = turn.state
    slots = state.felt + [slot for slot in state.strays if slot.late]
    cards = tuple(slot.card for slot in slots if not slot.repeat)
    yield ev.Voided(
        state.coup,
        shoe=state.shoe,
        croupier=state.croupier,
        cards=cards,
        burns=state.burns + cards,
        shoe_finished=_finishes_shoe(turn),
        refill=state.rules.continuous,
        deadline=_next_opening(turn),
        cause=cause,
        reason=reason,
    )
    yield from settle_coup(state, None)


def _finishes_shoe(turn: Turn) -> bool:
    state = turn.state
    if state.rules.continuous:
        return False
    return state.cut_card_seen or cards_left(state, turn.view) <= state.rules.cut


def _next_opening(turn: Turn) -> int | None:
    rules = turn.state.rules
    if not turn.state.timed:
        return None
    return min(max(turn.state.cycle_ends, turn.now + beat_ms(rules)), turn.now + rules.draw_ms)
