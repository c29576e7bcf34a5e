"""Players' accounts. Those in play are in memory, and the rest are stored beside the journal.

Invariants:
- An account in memory is the true one. A stored one is true unless it is in memory too.
- An event sets a field of an account outright, whatever it was. So events can be folded again into
  an account that was stored after them, and a stored account need not match any snapshot.
  Notices alone add up, so they are numbered, and an account takes each number once.
"""

from collections.abc import Callable, Container
from itertools import islice
from typing import Final, NamedTuple

from msgspec import Struct

from croupier.money.notices import KeptNotice, with_notice

SEPARATOR: Final = "\x1f"
"""No name may hold it, so a casino's player can never be taken for one of the table's own."""


class AccountName(NamedTuple):
    """The table's own accounts have neither a casino nor a currency."""

    casino: str
    currency: str
    player: str


def account_key(player: str, casino: str | None = None, currency: str | None = None) -> str:
    """What events and the state call an account, in their field `player`."""
    return f"{casino}{SEPARATOR}{currency}{SEPARATOR}{player}" if casino else player


def split_key(key: str) -> AccountName:
    return AccountName(*key.split(SEPARATOR, 2)) if SEPARATOR in key else AccountName("", "", key)


def is_at_casino(key: str) -> bool:
    return SEPARATOR in key


def books_of(key: str) -> str:
    """The name of its casino's books in its currency: the key with no player."""
    return key[: key.rfind(SEPARATOR) + 1]


class Account(Struct, omit_defaults=True, gc=False):
    balance: int = 0
    losses: tuple[int, ...] = ()
    """The stakes of the last coups lost in a row, for the rule against doubling up."""
    last_slip: str | None = None
    """The slip that stood in the last coup played. Each slip names the one before it."""
    blocked: bool = False
    session: str | None = None
    """Their last at their casino."""
    debts: dict[str, int] = {}
    """By its id, each correction that the casino refused to take."""
    written_off: dict[int, int] = {}
    """By coup, what its win and corrections never moved: negative if the player owed it."""
    notices: tuple[KeptNotice, ...] = ()
    last_notice: int = 0
    muted: bool = False

    def give(self, notice: KeptNotice) -> None:
        if notice.number > self.last_notice:
            self.notices, self.last_notice = with_notice(self.notices, notice), notice.number

    @property
    def debt(self) -> int:
        return sum(self.debts.values())


class Accounts:
    def __init__(self, in_memory: dict[str, Account] | None = None) -> None:
        self.in_memory = in_memory or {}
        self.stored: Callable[[str], Account | None] = lambda _: None
        self.idle = dict.fromkeys(self.in_memory)
        """Those in memory that may be in play no longer, in a steady order."""

    def find(self, player: str) -> Account | None:
        """To be read, not changed."""
        return self.in_memory.get(player) or self.stored(player)

    def __getitem__(self, player: str) -> Account:
        """Brings it into memory, and opens it if it is new."""
        if (account := self.in_memory.get(player)) is None:
            account = self.in_memory[player] = self.stored(player) or Account()
            self.idle[player] = None
        return account

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Accounts) and all(
            self.find(player) == other.find(player) for player in self.in_memory | other.in_memory
        )

    def mark_idle(self, but: Container[str]) -> None:
        self.idle = {player: None for player in self.in_memory if player not in but}

    def take_idle(self, most: int, *in_play: Container[str]) -> list[tuple[str, Account]]:
        """These leave memory, so the caller must store them."""
        players = list(islice(reversed(self.idle), most))
        for _ in players:
            self.idle.popitem()
        for some in in_play:
            players = [player for player in players if player not in some]
        return [(player, self.in_memory.pop(player)) for player in players]
