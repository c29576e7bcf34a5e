"""What the keys do at one moment. Each key has a button, and each button a key."""

from typing import Final, Literal, NamedTuple, TypeAlias

from croupier.screens.buttons import Face
from croupier.screens.keypad import BACK
from croupier.screens.phrases import Phrase
from croupier.table.commands import Command

GO_BACK: Final = Phrase("Back")


class Keying(NamedTuple):
    """A card on its way in: first its suit, then its rank, then its place."""

    suit: str
    rank: str = ""
    page: int = 0


Question: TypeAlias = Literal["new-shoe?", "cancel?", "prove?", "rescan?"]
Dialogue: TypeAlias = Keying | Question
Effect: TypeAlias = Command | Dialogue | Literal["back", "draw", "language", "sign-out"]


class Action(NamedTuple):
    face: Face
    effect: Effect | None
    """None while it is not allowed, and its button is dimmed."""
    alias: str = ""
    """A letter that does the same, on a full keyboard."""


class Menu(NamedTuple):
    row: tuple[Action | None, ...]
    """None leaves a gap, so that a button is always in the same place."""
    main: tuple[Action, ...]
    corner: tuple[Action, ...] = ()
    prompt: str = ""

    def find(self, key: str) -> Action | None:
        actions = filter(None, (*self.row, *self.main, *self.corner))
        return next((each for each in actions if key in (each.face.key, each.alias)), None)


def back(label: str, to: Effect = "back") -> Action:
    return Action(Face(label, BACK), to)
