"""One person cannot change a result unseen.

Invariants:
- Whatever a person decides about a coup's cards is recorded as a judgement.
- If the cards then gave an outcome, and come to give another, that is flagged for an alarm.
- So is a coup that a person makes void once it has had a card.
- Once a card that was read has been burned, a croupier cannot undo, which alone could make room to
  draw another. A card that is keyed in never lengthens a row.
"""

import re

from croupier.errors import RefusedError
from croupier.game.cards import UNREAD, Card
from croupier.game.coup import lay_out, outcome_of_cards
from croupier.locales.phrases import Phrase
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
    if state.stage != "dealing" or _is_past_the_end(state, view, index):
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


def _is_past_the_end(state: State, view: Survey, index: int) -> bool:
    """For good: an `undo` within the coup could bring its strays into it."""
    scrutiny, length = state.scrutiny, len(view.coup.cards)
    has_judged_card = scrutiny.judgements and any(slot.is_by_hand for slot in state.felt[:length])
    may_lengthen = has_judged_card and not scrutiny.read_card_burned
    return view.coup.is_complete and index >= length and not may_lengthen


def flags_of_outcome(state: State, view: Survey) -> list[ev.Flagged]:
    """One for each person. An `undo` that left the cards as they were read changes nothing."""
    scrutiny, coup = state.scrutiny, view.coup
    if not (scrutiny.outcomes and coup.is_complete):
        return []
    is_as_read = coup.cards == tuple(scrutiny.as_read[: len(coup.cards)])
    changed = {
        judgement.by: outcome
        for outcome, judgement in scrutiny.outcomes
        if outcome != coup.outcome and not (judgement.act == "undo" and is_as_read)
    }
    return [
        ev.Flagged(state.coup, "outcome_changed", by, before, coup.outcome)
        for by, before in changed.items()
    ]


def has_shown_a_card(state: State) -> bool:
    """Whether the coup had a card, even one since taken back, or that only the witness read."""
    witnessed = state.witness.is_watching and any(c != UNREAD for c, _ in state.witness.cards)
    return bool(state.scrutiny.as_read or state.scrutiny.judgements or witnessed)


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
    context.require_phase(Phrase("approve"), "dealing", "dealt")
    if not needs_approval(state, context.view):
        raise out_of_turn(Phrase("This coup needs no approval."))
    context.require_other_than_dealers(state)
    yield ev.Approved(state.coup, context.view.coup.cards)


def require_other_than_author(context: Context, alarm: str) -> None:
    """The key of a flag's alarm has its position."""
    key = re.fullmatch(r"(\w+):([0-9]{1,18})", alarm)
    if not (key and context.state.rules.second_person):
        return
    flagged = context.history.find(int(key[2]))
    if not (isinstance(flagged, ev.Flagged) and flagged.flag == key[1]):
        return
    if context.actor.name in (flagged.by, flagged.changed_by):
        message = Phrase("This alarm is about you, so another supervisor must acknowledge it.")
        raise RefusedError("own_alarm", message)
