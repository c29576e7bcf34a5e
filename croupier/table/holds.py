"""Says of each card on the table which row it joins, or why it cannot; and so which holds stand."""

from typing import Literal, NamedTuple, TypeAlias

from croupier.game.cards import DECKS, SHOE_SIZE, UNREAD, Card
from croupier.game.coup import Coup, lay_out
from croupier.table.state import Hold, Phase, Slot, State
from croupier.table.witness import Comparison, compare

Doubt: TypeAlias = Literal["unread", "repeat", "impossible"]
Whereabouts: TypeAlias = Literal["black", "red", "stray", "waiting"]

_NO_COUP = Coup()


class Verdict(NamedTuple):
    slot: Slot
    place: Whereabouts
    doubt: Doubt | None


class Survey(NamedTuple):
    phase: Phase
    coup: Coup
    """The cards before the first doubt, laid out."""
    felt: list[Verdict]
    strays: list[Verdict]
    holds: tuple[Hold, ...]
    cards_out: int
    """How many have left the shoe. An unread card counts, and a suspected repeat does not."""
    witness: Comparison | None
    """While it is watching a coup."""

    def cards(self, *, place: Whereabouts | None = None, doubt: Doubt | None = None) -> list[Card]:
        return [
            each.slot.card
            for each in self.felt + self.strays
            if (each.place == place if place else each.doubt == doubt)
        ]


def survey(state: State) -> Survey:
    doubts, cards_out = _doubts(state)
    on_felt = len(state.felt)
    coup = _NO_COUP
    if state.stage == "dealing":
        clear = next((n for n in range(on_felt) if doubts[n]), on_felt)
        coup = lay_out([slot.card for slot in state.felt[:clear]])
    places: list[Whereabouts] = ["black"] * len(coup.black)
    places += ["red"] * len(coup.red)
    for n in range(len(places), len(doubts)):
        is_stray = (coup.is_complete or n >= on_felt) and doubts[n] in (None, "impossible")
        places.append("stray" if is_stray else "waiting")
    verdicts = list(map(Verdict, state.felt + state.strays, places, doubts))
    phase: Phase = "dealt" if coup.is_complete else state.stage
    holds = _holds(state, doubts, "stray" in places)
    witness = compare(state.witness, coup) if state.witness.is_watching else None
    if (
        witness
        and witness.agreement != "level"
        and (witness.agreement == "differs" or state.witness.lagged)
    ):
        holds += ("witness_disagrees",)
    return Survey(phase, coup, verdicts[:on_felt], verdicts[on_felt:], holds, cards_out, witness)


def cards_left(state: State, view: Survey) -> int:
    return 0 if state.shoe_ended else max(0, SHOE_SIZE - view.cards_out)


def overdrawn(counts: dict[Card, int]) -> list[Card]:
    """The cards of which there are more than a shoe holds."""
    if not counts or max(counts.values()) <= DECKS:
        return []
    return [card for card, copies in counts.items() if copies > DECKS and card != UNREAD]


def _doubts(state: State) -> tuple[list[Doubt | None], int]:
    counting = not state.shoe_ended and state.stage != "proving"
    cards_out = sum(state.gone.values())
    copies: dict[Card, int] = {}
    doubts: list[Doubt | None] = []
    for slot in state.felt + state.strays:
        card = slot.card
        if slot.repeat:
            doubts.append("repeat")
            continue
        cards_out += counting
        if card == UNREAD:
            doubts.append("unread")
            continue
        copies[card] = copy = (copies.get(card) or state.gone.get(card, 0)) + 1
        impossible = counting and (copy > DECKS or cards_out > SHOE_SIZE or slot.seen_before)
        doubts.append("impossible" if impossible else None)
    return doubts, cards_out


def _holds(state: State, doubts: list[Doubt | None], has_strays: bool) -> tuple[Hold, ...]:
    holds: list[Hold] = []
    if "unread" in doubts:
        holds.append("unread_card")
    if "repeat" in doubts:
        holds.append("suspected_repeat")
    too_many = overdrawn(state.gone) or sum(state.gone.values()) > SHOE_SIZE
    if "impossible" in doubts or too_many or state.tag_again:
        holds.append("impossible_card")
    if has_strays:
        holds.append("stray_card")
    if state.check_cause:
        holds.append("check_cards")
    if state.call_cause:
        holds.append("supervisor_called")
    if state.picture.lost and state.awaits_picture and state.stage == "idle" and not state.closing:
        holds.append("no_picture")
    return tuple(holds)
