"""The public events: what every watcher and publisher receives, in the order of `seq`."""

from typing import Literal, TypeAlias

from msgspec import Struct

from croupier.game.cards import Card
from croupier.game.coup import Colour, Winner
from croupier.table.events import VoidCause


class PublicEvent(Struct, tag_field="type", kw_only=True, gc=False):
    # The table fills these in as it records the event.
    table: str = ""
    epoch: int = 0
    seq: int = 0
    at: str = ""


class BettingOpened(PublicEvent, tag="betting_opened", omit_defaults=True):
    """Slips for this coup are taken from now."""

    coup: int
    closes_at: str | None = None


class LastBets(PublicEvent, tag="last_bets"):
    """Betting closes sooner than was said."""

    coup: int
    closes_at: str


class BettingClosed(PublicEvent, tag="betting_closed"):
    """No further slip plays in this coup."""

    coup: int


class Cards(PublicEvent, tag="cards"):
    """Both rows so far, whole. A later one replaces it, and may take a card back."""

    coup: int
    black: tuple[Card, ...]
    red: tuple[Card, ...]
    black_total: int
    red_total: int


class Burned(PublicEvent, tag="burned"):
    """These cards left the shoe and play no part. `??` is one that was never identified."""

    cards: tuple[Card, ...]


class Result(PublicEvent, tag="result"):
    """A confirmed coup. A higher revision is a correction, and replaces the earlier ones."""

    coup: int
    shoe: int
    black: tuple[Card, ...]
    red: tuple[Card, ...]
    black_total: int
    red_total: int
    winner: Winner
    colour: Colour | None
    call: str
    revision: int
    head: str = ""


class Void(PublicEvent, tag="void"):
    """The coup does not count, and every stake on it is returned."""

    coup: int
    revision: int
    code: VoidCause
    cause: str
    head: str = ""


class Paused(PublicEvent, tag="paused", omit_defaults=True):
    """The table is held. Slips are refused and a countdown is frozen.

    It comes again if its `cause` changes, which is given only while the camera's picture is lost.
    """

    cause: Literal["no_picture"] | None = None


class Resumed(PublicEvent, tag="resumed", omit_defaults=True):
    """Play goes on, with the countdown's new end if there is one."""

    closes_at: str | None = None


class ShoeChanged(PublicEvent, tag="shoe_changed", omit_defaults=True):
    """A new shoe. At a timed table, `commitment` binds the table to its order."""

    shoe: int
    commitment: str | None = None


class ShoeRevealed(PublicEvent, tag="shoe_revealed"):
    """A virtual shoe has ended. Its commitment is the SHA-256 of `salt:card card …`."""

    shoe: int
    commitment: str
    salt: str
    cards: tuple[Card, ...]


class ManualMode(PublicEvent, tag="manual_mode"):
    """While on, the croupier keys in each card."""

    on: bool


class ApresOff(PublicEvent, tag="apres_off"):
    """Après and exact bets are not taken for the rest of this shoe."""


class TableClosed(PublicEvent, tag="table_closed"):
    """No coup is dealt until the table opens again. Stakes in prison wait."""


class TableOpened(PublicEvent, tag="table_opened"):
    """The table deals again."""


class TableRestored(PublicEvent, tag="table_restored"):
    """The first event of a new epoch: the table was restored from a backup."""


AnyPublicEvent: TypeAlias = (
    BettingOpened
    | LastBets
    | BettingClosed
    | Cards
    | Burned
    | Result
    | Void
    | Paused
    | Resumed
    | ShoeChanged
    | ShoeRevealed
    | ManualMode
    | ApresOff
    | TableClosed
    | TableOpened
    | TableRestored
)
