"""How a croupier makes the screen agree with the felt."""

from typing import Final

from croupier.errors import RefusedError
from croupier.game.cards import UNREAD, Card, parse_card
from croupier.locales.phrases import Phrase
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.context import Context, Events, decides, out_of_turn
from croupier.table.judgements import judged, known_cards
from croupier.table.state import Slot, State

MAX_SLOTS: Final = 400
"""More than a shoe holds, so whatever comes after these is not a card."""
MAX_CROUPIER_BURN: Final = 3


def require_card(text: str) -> Card:
    try:
        return parse_card(text)
    except ValueError:
        message = Phrase("“{word}” is not a card: write rank then suit, as in AS, 10H or K♦.")
        raise RefusedError("bad_card", message, word=text[:20]) from None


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
        yield from judged(context, "keyed", card, unread)
        return
    if state.shoe_ended and state.stage != "proving":
        raise RefusedError("no_shoe", Phrase("There is no shoe: start one with new-shoe."))
    if len(state.slots) >= MAX_SLOTS:
        raise out_of_turn(Phrase("There are more cards on the table than a shoe holds."))
    index = len(state.slots) if command.at is None else _index_of_place(context, command.at)
    yield ev.CardKeyed(state.coup, card, index, late=is_late(state))
    yield from judged(context, "keyed", card, index)


def _index_of_place(context: Context, place: int) -> int:
    context.require_phase(Phrase("put a card into the coup"), "dealing", "dealt")
    felt = context.state.felt
    indexes = [n for n, slot in enumerate(felt) if not slot.repeat] + [len(felt)]
    if not 1 <= place <= len(indexes):
        raise RefusedError(
            "bad_place",
            Phrase("The card can go in at 1 to {last}, not {place}."),
            last=len(indexes),
            place=place,
        )
    return indexes[place - 1]


def last_by_hand(slots: list[Slot]) -> int | None:
    """The index of the card that `undo` would take back."""
    # Of two that were moved with no card between, the one that was read first was moved last.
    by_hand = [
        (slot.moved or slot.order, slot.moved, -slot.order, index)
        for index, slot in enumerate(slots)
        if slot.is_by_hand
    ]
    return max(by_hand)[-1] if by_hand else None


@decides(cmd.Undo)
def undo(context: Context, _: cmd.Undo) -> Events:
    state, slots = context.state, context.state.slots
    if (index := last_by_hand(slots)) is None:
        raise out_of_turn(
            Phrase("There is nothing to undo: a card that was read needs a supervisor.")
        )
    if state.scrutiny.read_card_burned:
        message = Phrase(
            "A card that was read has been burned, so only a supervisor can change that."
        )
        raise RefusedError("needs_supervisor", message)
    slot = slots[index]
    if slot.moved:
        earlier = (n for n, each in enumerate(slots) if n >= index and each.order <= slot.order)
        yield ev.RescanUndone(state.coup, slot.card, index, into=max(earlier) + 1)
    else:
        yield ev.KeyingUndone(state.coup, slot.card, index, named=slot.source == "named")
    yield from judged(context, "undo", slot.card, index)


def rescan_of(slots: list[Slot]) -> tuple[int, int] | None:
    """The index of the card that `rescanned` would move, and of the `??` whose place it takes."""
    into = _first_unread(slots)
    read = [
        (slot.order, n)
        for n, slot in enumerate(slots)
        if into is not None and n > into and slot.source == "read" and known_cards([slot])
    ]
    return (max(read)[1], into) if read and into is not None else None


@decides(cmd.Rescanned)
def rescanned(context: Context, _: cmd.Rescanned) -> Events:
    slots = context.state.slots
    if _first_unread(slots) is None:
        raise out_of_turn(Phrase("No card is unread."))
    if (move := rescan_of(slots)) is None:
        raise out_of_turn(
            Phrase("No card has been read since the unread one: scan it again first.")
        )
    index, into = move
    yield ev.CardRescanned(context.state.coup, slots[index].card, index, into)
    if index > into + 1:
        yield from judged(context, "rescanned", slots[index].card, into)


@decides(cmd.Dismiss)
def dismiss(context: Context, _: cmd.Dismiss) -> Events:
    for index, slot in enumerate(context.state.slots):
        if slot.repeat or slot.card == UNREAD:
            yield ev.DoubtDismissed(context.state.coup, slot.card, index)
            yield from judged(context, "dismiss", slot.card, index)
            return
    raise out_of_turn(Phrase("There is no unread card or suspected repeat to dismiss."))


@decides(cmd.CountRepeat)
def count_repeat(context: Context, _: cmd.CountRepeat) -> Events:
    for index, slot in enumerate(context.state.slots):
        if slot.repeat:
            yield ev.RepeatCounted(context.state.coup, slot.card, index)
            yield from judged(context, "count_repeat", slot.card, index)
            return
    raise out_of_turn(Phrase("There is no suspected repeat to count."))


@decides(cmd.Checked)
def checked(context: Context, _: cmd.Checked) -> Events:
    """It clears one hold at a time."""
    state, view = context.state, context.view
    if state.check_cause:
        yield ev.CardsChecked(state.coup)
        return
    if view.witness is None or "witness_disagrees" not in view.holds:
        raise out_of_turn(Phrase("No check of the cards is due."))
    if any(each.place == "waiting" for each in view.felt):
        raise out_of_turn(Phrase("Settle the unread card or suspected repeat first."))
    yield ev.WitnessOverruled(state.coup, view.coup.cards, view.witness.cards)
    yield from judged(context, "checked")
    yield ev.Flagged(state.coup, "witness_overruled", context.actor.name)


@decides(cmd.Burn)
def burn(context: Context, _: cmd.Burn) -> Events:
    view = context.view
    if "stray_card" not in view.holds:
        raise out_of_turn(Phrase("There is no stray card to burn."))
    doubtful = view.strays + (view.felt if view.coup.is_complete else [])
    if any(each.place == "waiting" for each in doubtful):
        raise out_of_turn(Phrase("Settle the unread card or suspected repeat before you burn."))
    yield from burn_strays(context)


def burn_strays(context: Context) -> Events:
    state, coup = context.state, context.view.coup
    keep = len(coup.cards) if coup.is_complete else len(state.felt)
    surplus = [slot.card for slot in state.felt[keep:]]
    strays = [slot for slot in state.strays if not slot.repeat]
    cards = (*surplus, *(slot.card for slot in strays))
    if len(cards) > MAX_CROUPIER_BURN:
        context.require_supervisor(
            Phrase("Burning more than {most} cards needs a supervisor."), most=MAX_CROUPIER_BURN
        )
    burns = (*state.burns, *surplus, *(slot.card for slot in strays if slot.late))
    yield ev.Burned(state.coup, state.shoe, cards, keep, burns[-MAX_SLOTS:])


def _first_unread(slots: list[Slot]) -> int | None:
    return next((n for n, slot in enumerate(slots) if slot.card == UNREAD), None)
