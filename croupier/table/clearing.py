"""How a croupier makes the screen agree with the felt."""

from typing import Final

from croupier.errors import RefusedError
from croupier.game.cards import UNREAD, Card, parse_card
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.context import Context, Events, decides, out_of_turn
from croupier.table.state import Slot, State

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


@decides(cmd.KeyCard)
def key_card(context: Context, command: cmd.KeyCard) -> Events:
    state = context.state
    card = require_card(command.card)
    unread = _first_unread(state.slots)
    if command.at is None and unread is not None:
        yield ev.CardKeyed(state.coup, card, unread, names=True, late=is_late(state))
        return
    if state.shoe_ended and state.stage != "proving":
        raise RefusedError("no_shoe", "There is no shoe: start one with new-shoe.")
    if len(state.slots) >= MAX_SLOTS:
        raise out_of_turn("There are more cards on the table than a shoe holds.")
    index = len(state.slots) if command.at is None else _index_of_place(context, command.at)
    yield ev.CardKeyed(state.coup, card, index, late=is_late(state))


def _index_of_place(context: Context, place: int) -> int:
    context.require_phase("put a card into the coup", "dealing", "dealt")
    felt = context.state.felt
    indexes = [n for n, slot in enumerate(felt) if not slot.repeat] + [len(felt)]
    if not 1 <= place <= len(indexes):
        raise RefusedError("bad_place", f"The card can go in at 1 to {len(indexes)}, not {place}.")
    return indexes[place - 1]


@decides(cmd.Undo)
def undo(context: Context, _: cmd.Undo) -> Events:
    slots = context.state.slots
    keyed = [(slot.order, n) for n, slot in enumerate(slots) if slot.source in ("keyed", "named")]
    if not keyed:
        raise out_of_turn(
            "There is no keyed card to undo: a card that was read needs a supervisor."
        )
    index = max(keyed)[1]
    slot = slots[index]
    yield ev.KeyingUndone(context.state.coup, slot.card, index, named=slot.source == "named")


@decides(cmd.Rescanned)
def rescanned(context: Context, _: cmd.Rescanned) -> Events:
    slots = context.state.slots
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
    yield ev.CardRescanned(context.state.coup, slots[index].card, index, into)


@decides(cmd.Dismiss)
def dismiss(context: Context, _: cmd.Dismiss) -> Events:
    for index, slot in enumerate(context.state.slots):
        if slot.repeat or slot.card == UNREAD:
            yield ev.DoubtDismissed(context.state.coup, slot.card, index)
            return
    raise out_of_turn("There is no unread card or suspected repeat to dismiss.")


@decides(cmd.CountRepeat)
def count_repeat(context: Context, _: cmd.CountRepeat) -> Events:
    for index, slot in enumerate(context.state.slots):
        if slot.repeat:
            yield ev.RepeatCounted(context.state.coup, slot.card, index)
            return
    raise out_of_turn("There is no suspected repeat to count.")


@decides(cmd.Checked)
def checked(context: Context, _: cmd.Checked) -> Events:
    if not context.state.check_cause:
        raise out_of_turn("No check of the cards is due.")
    yield ev.CardsChecked(context.state.coup)


@decides(cmd.Burn)
def burn(context: Context, _: cmd.Burn) -> Events:
    view = context.view
    if "stray_card" not in view.holds:
        raise out_of_turn("There is no stray card to burn.")
    doubtful = view.strays + (view.felt if view.coup.is_complete else [])
    if any(each.place == "waiting" for each in doubtful):
        raise out_of_turn("Settle the unread card or suspected repeat before you burn.")
    yield from burn_strays(context)


def burn_strays(context: Context) -> Events:
    state, coup = context.state, context.view.coup
    keep = len(coup.cards) if coup.is_complete else len(state.felt)
    surplus = [slot.card for slot in state.felt[keep:]]
    strays = [slot for slot in state.strays if not slot.repeat]
    cards = (*surplus, *(slot.card for slot in strays))
    if len(cards) > MAX_CROUPIER_BURN:
        context.require_supervisor(
            f"Burning more than {MAX_CROUPIER_BURN} cards needs a supervisor."
        )
    burns = (*state.burns, *surplus, *(slot.card for slot in strays if slot.late))
    yield ev.Burned(state.coup, state.shoe, cards, keep, burns[-MAX_SLOTS:])


def _first_unread(slots: list[Slot]) -> int | None:
    return next((n for n, slot in enumerate(slots) if slot.card == UNREAD), None)
