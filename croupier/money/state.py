"""The money in play. Its size depends on who is playing, never on how many accounts there are."""

from msgspec import Struct, field

from croupier.game.bets import Bet, Chance, PayTable
from croupier.money.accounts import Account, Accounts
from croupier.money.events import FORMAT_1_PAY_TABLE, PayTableSet
from croupier.money.prison import Prisoner


class Slip(Struct, frozen=True, gc=False):
    id: str
    bets: tuple[Bet, ...]
    cost: int


class Books(Struct):
    """The ledger's other accounts. With the players' balances they always sum to zero."""

    cashier: int = 0
    stakes: int = 0
    prison: int = 0
    house: int = 0


class Takings(Struct):
    """The money of the last coup that was settled."""

    players: int = 0
    staked: int = 0
    paid: int = 0


class Money(Struct):
    pay_table: PayTable = FORMAT_1_PAY_TABLE
    """That of the last coup to open."""
    newest_pay_table: PayTableSet | None = None
    has_moved: bool = False
    accounts: Accounts = field(default_factory=Accounts)
    slips: dict[str, Slip] = field(default_factory=dict)
    withdrawals: dict[str, str] = field(default_factory=dict)
    accepted: dict[str, int] = field(default_factory=dict)
    refused: dict[str, int] = field(default_factory=dict)
    """How many slips of each player have been stored since the last coup opened."""
    prison: dict[str, tuple[Prisoner, ...]] = field(default_factory=dict)
    stakes: dict[Chance, int] = field(default_factory=dict)
    books: Books = field(default_factory=Books)
    takings: Takings = field(default_factory=Takings)

    def account(self, player: str) -> Account:
        """To be read, not changed. It is empty if the player has none."""
        return self.accounts.find(player) or Account()

    def take_idle_accounts(self, most: int) -> list[tuple[str, Account]]:
        return self.accounts.take_idle(most, self.slips, self.prison)
