"""What `undo` would take back. The table says only whether there is something."""

from typing import NamedTuple

from croupier.game.cards import Card
from croupier.table import commands as cmd
from croupier.wire.views import StaffView


class ByHand(NamedTuple):
    card: Card
    moved: bool
    """By `rescanned`. Otherwise it was keyed in."""


def keyed_cards(view: StaffView) -> list[Card]:
    return [each.card for each in view.felt + view.strays if each.source in ("keyed", "named")]


class Undoable:
    """Remembers what was done at this console."""

    def __init__(self) -> None:
        self._done: list[ByHand] = []

    def note(self, command: cmd.Command, before: StaffView) -> None:
        """The table has accepted this command."""
        if isinstance(command, cmd.KeyCard):
            self._done.append(ByHand(command.card, moved=False))
        elif isinstance(command, cmd.Rescanned) and before.rescan:
            self._done.append(ByHand(before.rescan.card, moved=True))
        elif isinstance(command, cmd.Undo):
            del self._done[-1:]

    def follow(self, view: StaffView) -> ByHand | None:
        """None if it cannot be known, as when a card was keyed in elsewhere."""
        if "undo" not in view.can:
            self._done.clear()
        if not self._done:
            return None
        keyed_here = sorted(each.card for each in self._done if not each.moved)
        return self._done[-1] if keyed_here == sorted(keyed_cards(view)) else None
