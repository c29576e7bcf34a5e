"""The money in play. Its size depends on who is playing, never on how many accounts there are."""

from msgspec import Struct, field

from croupier.game.bets import Bet, Chance, PayTable
from croupier.money.accounts import SEPARATOR, Account, Accounts, books_of
from croupier.money.events import FORMAT_1_PAY_TABLE, PayTableSet
from croupier.money.prison import Prisoner
from croupier.money.rounds import Rounds


class Slip(Struct, frozen=True, gc=False):
    id: str
    bets: tuple[Bet, ...]
    cost: int


class Takings(Struct):
    """The money of the last coup that was settled."""

    players: int = 0
    staked: int = 0
    paid: int = 0


class Books(Struct):
    """The ledger's other accounts, for one casino and currency or for the table's own players.

    With those players' balances they always sum to zero.
    """

    cashier: int = 0
    stakes: int = 0
    prison: int = 0
    house: int = 0
    on: dict[Chance, int] = {}
    """The stakes on each chance."""
    takings: Takings = field(default_factory=Takings)


class Money(Struct):
    pay_table: PayTable = FORMAT_1_PAY_TABLE
    """That of the last coup to open."""
    newest_pay_table: PayTableSet | None = None
    has_moved: bool = False
    """In the table's own accounts, whose currency is then fixed."""
    accounts: Accounts = field(default_factory=Accounts)
    slips: dict[str, Slip] = field(default_factory=dict)
    withdrawals: dict[str, str] = field(default_factory=dict)
    accepted: dict[str, int] = field(default_factory=dict)
    refused: dict[str, int] = field(default_factory=dict)
    """How many slips of each player have been stored since the last coup opened."""
    prison: dict[str, tuple[Prisoner, ...]] = field(default_factory=dict)
    books: dict[str, Books] = field(default_factory=lambda: {"": Books()})
    rounds: Rounds = field(default_factory=Rounds)
    last_notice: int = 0
    """How many events have given notices."""

    def books_of(self, player: str) -> Books:
        name = books_of(player) if SEPARATOR in player else ""
        return self.books.get(name) or self.books.setdefault(name, Books())

    def account(self, player: str) -> Account:
        """To be read, not changed. It is empty if the player has none."""
        return self.accounts.find(player) or Account()

    def take_idle_accounts(self, most: int) -> list[tuple[str, Account]]:
        return self.accounts.take_idle(most, self.slips, self.prison, self.rounds.open)
