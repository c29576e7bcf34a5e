"""Who is connected to this gateway, and what the table has still to be told of it."""

from collections import Counter
from itertools import islice

from croupier.wire.link import MAX_NAMES_A_CENSUS, Census


class Attendance:
    def __init__(self) -> None:
        self.players = 0
        """Connections that are signed in."""
        self.watchers = 0
        self._connections = Counter[str]()
        self._untold: set[str] = set()
        """Those who have come, or gone, since the table was last told of them."""
        self._told: tuple[int, int] | None = None

    def enter(self, player: str | None) -> None:
        self._count(player, 1)

    def leave(self, player: str | None) -> None:
        self._count(player, -1)

    def start_afresh(self) -> None:
        """For a new link, since the table forgets all that it heard on the last."""
        self._untold, self._told = set(self._connections), None

    def census(self) -> Census | None:
        """None if there is no news. A rush is told over several."""
        if not self._untold and self._told == (self.players, self.watchers):
            return None
        self._told = self.players, self.watchers
        some = list(islice(self._untold, MAX_NAMES_A_CENSUS))
        self._untold.difference_update(some)
        arrived = [player for player in some if player in self._connections]
        left = [player for player in some if player not in self._connections]
        return Census(self.players, self.watchers, arrived, left)

    def _count(self, player: str | None, change: int) -> None:
        if player is None:
            self.watchers += change
            return
        self.players += change
        before = self._connections[player]
        self._connections[player] = after = before + change
        if not after:
            del self._connections[player]
        if not (before and after):
            self._untold ^= {player}
