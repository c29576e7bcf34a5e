"""How a croupier makes the screen agree with the felt."""

from typing import Final

from croupier.game.cards import UNREAD, Card, parse_card
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.commands import RefusedError
from croupier.table.state import Slot, State
from croupier.table.turn import Events, Turn, out_of_turn

MAX_SLOTS: Final = 400
"""More than a shoe holds, so whatever comes after these is not a card."""
MAX_CROUPIER_BURN: Final = 3


def require_card(text: str) -> Card:
    try:
        return parse_card(text)
    except ValueError as error:
        raise RefusedError("bad_card", f"{error}.") from None


def is_late(state: State) -> bool:
    """Whether a stray drawn now follows the close of the last coup, from the same shoe."""
    between_coups = state.stage in ("idle", "closed")
    return between_coups and state.coup_shoe == state.shoe and not state.shoe_ended


def key_card(turn: Turn, command: cmd.KeyCard) -> Events:
    state = turn.state
    card = require_card(command.card)
    unread = _first_unread(state.slots)
    if command.at is None and unread is not None:
        yield ev.CardKeyed(state.coup, card, unread, names=True, late=is_late(state))
        return
    if state.shoe_ended and state.stage != "proving":
        raise RefusedError("no_shoe", "There is no shoe: start one with new-shoe.")
    if len(state.slots) >= MAX_SLOTS:
        raise out_of_turn("There are more cards on the table than a shoe holds.")
    index = len(state.slots) if command.at is None else _index_of_place(turn, command.at)
    yield ev.CardKeyed(state.coup, card, index, late=is_late(state))


def _index_of_place(turn: Turn, place: int) -> int:
    turn.require_phase("put a card into the coup", "dealing", "dealt")
    felt = turn.state.felt
    indexes = [n for n, slot in enumerate(felt) if not slot.repeat] + [len(felt)]
    if not 1 <= place <= len(indexes):
        raise RefusedError("bad_place", f"The card can go in at 1 to {len(indexes)}, not {place}.")
    return indexes[place - 1]


def undo(turn: Turn, _: cmd.Undo) -> Events:
    slots = turn.state.slots
    keyed = [(slot.order, n) for n, slot in enumerate(slots) if slot.source in ("keyed", "named")]
    if not keyed:
        raise out_of_turn(
            "There is no keyed card to undo: a card that was read needs a supervisor."
        )
    index = max(keyed)[1]
    slot = slots[index]
    yield ev.KeyingUndone(turn.state.coup, slot.card, index, named=slot.source == "named")


def rescanned(turn: Turn, _: cmd.Rescanned) -> Events:
    slots = turn.state.slots
    into = _first_unread(slots)
    if into is None:
        raise out_of_turn("No card is unread.")
    read = [
        (slot.order, n)
        for n, slot in enumerate(slots)
        if n > into and slot.source == "read" and slot.card != UNREAD and not slot.repeat
    ]
    if not read:
        raise out_of_turn("No card has been read since the unread one: scan it again first.")
    index = max(read)[1]
    yield ev.CardRescanned(turn.state.coup, slots[index].card, index, into)


def dismiss(turn: Turn, _: cmd.Dismiss) -> Events:
    for index, slot in enumerate(turn.state.slots):
        if slot.repeat or slot.card == UNREAD:
            yield ev.DoubtDismissed(turn.state.coup, slot.card, index)
            return
    raise out_of_turn("There is no unread card or suspected repeat to dismiss.")


def count_repeat(turn: Turn, _: cmd.CountRepeat) -> Events:
    for index, slot in enumerate(turn.state.slots):
        if slot.repeat:
            yield ev.RepeatCounted(turn.state.coup, slot.card, index)
            return
    raise out_of_turn("There is no suspected repeat to count.")


def checked(turn: Turn, _: cmd.Checked) -> Events:
    if not turn.state.check_cause:
        raise out_of_turn("No check of the cards is due.")
    yield ev.CardsChecked(turn.state.coup)


def burn(turn: Turn, _: cmd.Burn) -> Events:
    view = turn.view
    if "stray_card" not in view.holds:
        raise out_of_turn("There is no stray card to burn.")
    doubtful = view.strays + (view.felt if view.coup.is_complete else [])
    if any(each.place == "waiting" for each in doubtful):
        raise out_of_turn("Settle the unread card or suspected repeat before you burn.")
    yield from burn_strays(turn)


def burn_strays(turn: Turn) -> Events:
    state, coup = turn.state, turn.view.coup
    keep = len(coup.cards) if coup.is_complete else len(state.felt)
    surplus = [slot.card for slot in state.felt[keep:]]
    strays = [slot for slot in state.strays if not slot.repeat]
    cards = (*surplus, *(slot.card for slot in strays))
    if len(cards) > MAX_CROUPIER_BURN:
        turn.require_supervisor(f"Burning more than {MAX_CROUPIER_BURN} cards needs a supervisor.")
    burns = (*state.burns, *surplus, *(slot.card for slot in strays if slot.late))
    yield ev.Burned(state.coup, state.shoe, cards, keep, burns[-MAX_SLOTS:])


def _first_unread(slots: list[Slot]) -> int | None:
    return next((n for n, slot in enumerate(slots) if slot.card == UNREAD), None)
