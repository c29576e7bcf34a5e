"""A coup is its ordered list of cards. Rows, totals, surplus and outcome all derive from it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final, Literal, NamedTuple, TypeAlias

from croupier.game.cards import POINTS, Card, is_red

Row: TypeAlias = Literal["black", "red"]
Winner: TypeAlias = Literal["black", "red", "tie"]
Colour: TypeAlias = Literal["couleur", "inverse"]

ROW_TARGET: Final = 31
TOTALS: Final = range(ROW_TARGET, 41)


class Outcome(NamedTuple):
    """All that a bet depends on."""

    black_total: int
    red_total: int
    winner: Winner
    colour: Colour | None

    @property
    def is_refait(self) -> bool:
        return self.black_total == self.red_total == ROW_TARGET


def outcome_of(black_total: int, red_total: int, *, first_card_is_red: bool) -> Outcome:
    """The lower row wins. Couleur wins if the coup's first card has that row's colour."""
    if black_total == red_total:
        return Outcome(black_total, red_total, "tie", None)
    red_wins = red_total < black_total
    colour: Colour = "couleur" if red_wins == first_card_is_red else "inverse"
    return Outcome(black_total, red_total, "red" if red_wins else "black", colour)


@dataclass(frozen=True, slots=True)
class Coup:
    """Cards laid out in rows, complete or not. `surplus` came after Red was complete."""

    black: tuple[Card, ...] = ()
    red: tuple[Card, ...] = ()
    surplus: tuple[Card, ...] = ()
    black_total: int = 0
    red_total: int = 0

    @property
    def cards(self) -> tuple[Card, ...]:
        return self.black + self.red

    @property
    def row_in_play(self) -> Row | None:
        """The row that the next card joins, or None once both are complete."""
        if self.black_total < ROW_TARGET:
            return "black"
        return "red" if self.red_total < ROW_TARGET else None

    @property
    def is_complete(self) -> bool:
        return self.red_total >= ROW_TARGET

    @property
    def outcome(self) -> Outcome:
        if not self.is_complete:
            raise ValueError("a coup has no outcome until its Red row is complete")
        first_card_is_red = is_red(self.black[0])
        return outcome_of(self.black_total, self.red_total, first_card_is_red=first_card_is_red)


def lay_out(cards: Iterable[Card]) -> Coup:
    """Deal cards into Black, then Red, each until it totals 31 or more."""
    dealt = tuple(cards)
    black_end, black_total = _fill_row(dealt, 0)
    red_end, red_total = _fill_row(dealt, black_end)
    return Coup(
        dealt[:black_end], dealt[black_end:red_end], dealt[red_end:], black_total, red_total
    )


def outcome_of_cards(cards: Sequence[Card]) -> Outcome | None:
    """Of a whole coup. One with no cards is void, and has none."""
    return lay_out(cards).outcome if cards else None


def split_coups(cards: Sequence[Card]) -> tuple[list[Coup], tuple[Card, ...]]:
    """The whole coups in a run of cards, and the cards left over after the last."""
    coups = []
    rest = tuple(cards)
    while (coup := lay_out(rest)).is_complete:
        coups.append(lay_out(coup.cards))
        rest = coup.surplus
    return coups, rest


def _fill_row(cards: Sequence[Card], start: int) -> tuple[int, int]:
    end, total = start, 0
    while total < ROW_TARGET and end < len(cards):
        total += POINTS[cards[end]]
        end += 1
    return end, total
