"""What the keys do at one moment. Each key has a button, and each button a key."""

from typing import Final, Literal, NamedTuple, TypeAlias

from croupier.game.coup import Row
from croupier.locales.phrases import Phrase
from croupier.screens.buttons import Face
from croupier.screens.keypad import BACK
from croupier.table.commands import Command

GO_BACK: Final = Phrase("Back")


class Keying(NamedTuple):
    """A card on its way in: first its suit, then its rank, then its place."""

    suit: str
    rank: str = ""
    page: int = 0


class Decks(NamedTuple):
    """A new shoe, and the id of its decks as far as it has been typed."""

    typed: str


Question: TypeAlias = Literal["cancel?", "prove?", "rescan?", "pit?"]
Dialogue: TypeAlias = Keying | Decks | Question
Effect: TypeAlias = Command | Dialogue | Literal["back", "draw", "language", "sign-out"]


class Action(NamedTuple):
    face: Face
    effect: Effect | None
    """None while it is not allowed, and its button is dimmed."""
    alias: str = ""
    """A letter that does the same, on a full keyboard."""


class PlaceRow(NamedTuple):
    """A row of the coup, as the places in it that a card can be keyed into."""

    row: Row
    total: int
    actions: tuple[Action, ...]


class Menu(NamedTuple):
    """Each field has its own part of the screen, so that a key is always in the same place."""

    row: tuple[Action, ...] = ()
    """The usual keys, or the choices that a question offers."""
    dot: Action | None = None
    main: Action | None = None
    """Enter."""
    answers: tuple[Action | None, ...] = ()
    """4, and then 5 or 6."""
    corner: tuple[Action, ...] = ()
    prompt: str = ""
    places: tuple[PlaceRow, ...] = ()
    letters: tuple[Action, ...] = ()
    """Only for a full keyboard, and so without buttons."""

    def find(self, key: str) -> Action | None:
        places = (action for row in self.places for action in row.actions)
        actions = (*self.row, self.dot, self.main, *self.answers, *self.corner, *places)
        offered = filter(None, (*actions, *self.letters))
        return next((each for each in offered if key in (each.face.key, each.alias)), None)


def back(language: str, to: Effect = "back") -> Action:
    return Action(Face(GO_BACK(language), BACK), to)


def answers(*actions: Action) -> tuple[Action | None, ...]:
    """5 and 6 share a place, since they are never offered together."""
    by_key = {action.face.key: action for action in actions}
    return (by_key.get("4"), by_key.get("5") or by_key.get("6")) if actions else ()
