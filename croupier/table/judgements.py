"""One person cannot change a result unseen.

Invariants:
- Whatever a person decides about a coup's cards is recorded as a judgement.
- If the cards then gave an outcome, and come to give another, that is flagged for an alarm.
- Once a card that was read has been burned, a croupier cannot undo, which alone could make room to
  draw another. A card that is keyed in never lengthens a row.
"""

import re

from croupier.errors import RefusedError
from croupier.game.cards import UNREAD, Card
from croupier.game.coup import lay_out, outcome_of_cards
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.context import Context, Events, decides, out_of_turn
from croupier.table.holds import Survey
from croupier.table.state import Act, Judgement, Slot, State


def known_cards(slots: list[Slot]) -> list[Card]:
    return [slot.card for slot in slots if slot.card != UNREAD and not slot.repeat]


def judged(context: Context, act: Act, card: Card | None = None, index: int = 0) -> Events:
    """Of the slot at `index`. What is done between coups, or past the end of one, decides none."""
    state, view = context.state, context.view
    if state.stage != "dealing" or (view.coup.is_complete and index >= len(view.coup.cards)):
        return
    drawn = lay_out(known_cards(state.felt))
    is_all_keyed = all(slot.source == "keyed" for slot in state.felt)
    # Taking back a mistyped card in manual mode is no change to what was drawn.
    outcome = drawn.outcome if drawn.is_complete and not (act == "undo" and is_all_keyed) else None
    unaided = state.manual and not state.shoe_online
    judgement = Judgement(act, context.actor.name, card, index + 1 if card else None)
    yield ev.Judged(
        state.coup, judgement, outcome, needs_approval=act != "corrected" and not unaided
    )


def changed_outcome(state: State, view: Survey) -> ev.Flagged | None:
    """A keyed card that was taken back, and left the cards as they were read, changes nothing."""
    scrutiny = state.scrutiny
    if (
        scrutiny.outcome is None
        or not view.coup.is_complete
        or view.coup.outcome == scrutiny.outcome
    ):
        return None
    last, cards = scrutiny.judgements[-1], view.coup.cards
    if last.act == "undo" and cards == tuple(scrutiny.as_read[: len(cards)]):
        return None
    return ev.Flagged(state.coup, "outcome_changed", last.by, scrutiny.outcome, view.coup.outcome)


def flags_of_revision(context: Context, revised: ev.Revised) -> list[ev.Flagged]:
    before, after = outcome_of_cards(revised.before), outcome_of_cards(revised.cards)
    flag: ev.Flag = "outcome_changed" if after else "late_void"
    return [ev.Flagged(revised.coup, flag, context.actor.name, before, after)] * (before != after)


def needs_approval(state: State, view: Survey) -> bool:
    scrutiny = state.scrutiny
    if not (state.rules.second_person and scrutiny.needs_approval):
        return False
    borne_out = view.witness and view.witness.agreement == "level" and not state.witness.overruled
    return not (borne_out and view.coup.is_complete) and scrutiny.approved != view.coup.cards


@decides(cmd.Approve)
def approve(context: Context, _: cmd.Approve) -> Events:
    state = context.state
    context.require_phase("approve", "dealing", "dealt")
    if not needs_approval(state, context.view):
        raise out_of_turn("This coup needs no approval.")
    context.require_other_than(state.croupier)
    yield ev.Approved(state.coup, context.view.coup.cards)


def require_other_than_author(context: Context, alarm: str) -> None:
    """The key of a flag's alarm has its position."""
    key = re.fullmatch(r"(\w+):([0-9]{1,18})", alarm)
    if not (key and context.state.rules.second_person):
        return
    flagged = context.history.find(int(key[2]))
    if isinstance(flagged, ev.Flagged) and (flagged.flag, flagged.by) == (
        key[1],
        context.actor.name,
    ):
        message = "This alarm is about you, so another supervisor must acknowledge it."
        raise RefusedError("own_alarm", message)
