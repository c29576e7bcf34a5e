"""What the console must remember of earlier views, since the latest does not say it."""

from typing import Final, NamedTuple

from croupier.wire.views import StaffView

DECKS_KEPT: Final = 8


class Recall(NamedTuple):
    relieved: bool = False
    """The table has passed to someone else, from the croupier who is signed in."""
    joined_at: int | None = None
    """The step at which they came to a coup that was already in play."""
    void_done: int | None = None
    """A void coup that is no longer news, since the shoe has been changed or proved."""
    decks: tuple[str, ...] = ()
    """The ids seen, the longest unused first: where sets take turns, that is the next."""

    def after(self, before: StaffView | None, view: StaffView, me: str) -> "Recall":
        """`before` is None as `me` signs in."""
        was_mine, is_mine = before is not None and before.croupier == me, view.croupier == me
        was_relieved = before is not None and self.relieved
        joined = is_mine and not was_mine and view.phase in ("dealing", "dealt")
        other_shoe = view.phase == "proving" or (before is not None and before.shoe != view.shoe)
        decks = self.decks
        if view.decks and view.decks not in decks[-1:]:
            decks = (*(each for each in decks if each != view.decks), view.decks)[-DECKS_KEPT:]
        return Recall(
            (was_mine or was_relieved) and view.croupier not in (me, None),
            view.step if joined else self.joined_at if before else None,
            view.last_void.coup if view.last_void and other_shoe else self.void_done,
            decks,
        )
