"""The link between a table and its screens, gateways and archive: one JSON object a line.

A client opens with `Hello` and gets `Welcome`. On the staff port it then signs in; on the service
port its `Hello` carries the key that the table gave its children. A request with an `id` gets one
`Reply`. All else is pushed, in the order in which it became durable. Anything that is not such a
line ends the link, which is why a web page cannot use it.
"""

from typing import Final, Literal, TypeAlias

import msgspec
from msgspec import Raw, Struct

from croupier.money.payments import Result
from croupier.table.commands import AccountKey, Actor, Name, PlaceSlip
from croupier.wire.views import CasinoHealth, Health, PlayerView, StaffView, TableInfo

MAX_STAFF_LINE: Final = 64 * 1024
MAX_LINE: Final = 64 * 1024 * 1024
MAX_SLIPS_A_LINE: Final = 200
MAX_JOINS_A_LINE: Final = 200
BACKLOG: Final = 1_000
HEARTBEAT_S: Final = 2.0
"""The table sends something at least this often, so silence means that the link is dead."""

Service: TypeAlias = Literal["gateway", "archive", "wallet"]
NULL: Final = Raw(b"null")


class Message(Struct, tag_field="type"): ...


# To the table


class Hello(Message, tag="hello"):
    service: Service | None = None
    key: str = ""


class SignIn(Message, tag="signin"):
    id: int
    name: Name
    pin: Name


class Command(Message, tag="order"):
    """A command of `croupier.table.commands`. A gateway names the player who gave it."""

    id: int
    command: Raw
    step: int | None = None
    player: AccountKey | None = None


class Query(Message, tag="query"):
    """A query of `croupier.wire.queries`. A gateway names the player who asks, if signed in."""

    id: int
    query: Raw
    player: AccountKey | None = None


class Slips(Message, tag="slips"):
    """Each slip has a tag of the gateway's choosing, which its answer repeats."""

    slips: list[tuple[int, PlaceSlip]]


class Join(Message, tag="join"):
    """Asks for the accounts of players who have just connected, each under a tag."""

    players: list[tuple[int, AccountKey]]


class Refresh(Message, tag="refresh"):
    """From a gateway: ask this player's casino for their balance, and tell them.

    The reply comes once the casino has answered, or has had a second to.
    """

    id: int
    player: AccountKey
    session: Name | None = None


class Renew(Message, tag="renew"):
    """From a gateway: a session's first token, and when it began. The reply's data is `Renewal`."""

    id: int
    first: str
    began_at: int


class Results(Message, tag="results"):
    """From the wallet process."""

    results: list[Result]


class WalletReport(Message, tag="wallet_report"):
    """From the wallet process, when it changes."""

    casinos: tuple[CasinoHealth, ...]
    unheard: tuple[str, ...] = ()
    """Those that have not answered this process, so it cannot say that they have recovered."""


class Census(Message, tag="census"):
    """From a gateway, when it changes: how many of its connections are signed in, and are not."""

    players: int
    watchers: int


class RoutedReply(Message, tag="answer"):
    """From the archive, for an `RoutedQuery`."""

    id: int
    data: Raw = NULL
    code: str | None = None
    message: str = ""


class Report(Message, tag="report"):
    """From the archive."""

    health: Health


class Measure(Message, tag="measure"):
    """From the archive. The reply's data is the table's metrics, as Prometheus text."""

    id: int


# From the table


class Member(Struct, frozen=True):
    name: str
    role: Literal["croupier", "supervisor"]


class Renewal(Struct, frozen=True):
    token: str
    expires_at: int


class Welcome(Message, tag="welcome"):
    info: TableInfo
    staff: tuple[Member, ...] = ()
    token_keys: tuple[str, ...] = ()
    """For a gateway: the public keys, in PEM, that may sign a player's token."""
    casino_keys: dict[str, str] = {}
    """For a gateway: by casino, the public key of its launch tokens."""
    currencies: tuple[str, ...] = ()
    session_s: int = 0


class Reply(Message, tag="reply"):
    """`data` is a `Member` for a sign-in, and a `Preview`, `Receipt` or `PlayerView` for a command
    that has one. Staff get the `state` with the reply to each command and to their sign-in."""

    id: int
    ok: bool
    code: str = ""
    message: str = ""
    data: Raw = NULL
    state: StaffView | None = None


class Shown(Message, tag="shown"):
    """To signed-in staff, whenever the view changes."""

    state: StaffView


class Feed(Message, tag="feed"):
    """To a gateway: what one transaction caused, each message as its final bytes.

    The first follows `Welcome`, with the last `BACKLOG` public events. `view` is a `PublicView`,
    or null if unchanged. A notice is `(player, message, tag)`, for each of that player's
    connections but the one that sent the slip with that tag; 0 spares none.
    """

    public: list[Raw] = []
    view: Raw = NULL
    answers: list[tuple[int, Raw]] = []
    notices: list[tuple[str, Raw, int]] = []


class Joined(Message, tag="joined"):
    """The accounts asked for by `Join`, true as of the `Feed` before this."""

    players: list[tuple[int, PlayerView]]


class Committed(Message, tag="committed"):
    """To the archive: the journal is durable up to here. Sent at most 20 times a second."""

    position: int
    seq: int
    stopped: str | None = None


class RoutedQuery(Message, tag="ask"):
    """To the archive: a query, and who asks it. A watcher is a player with an empty name."""

    id: int
    query: Raw
    asker: Actor


class PaymentsDue(Message, tag="payments_due"):
    """To the wallet process: what one transaction did to the outbox.

    The payments of `players` have changed. Those of `hurried` should be sent without more delay.
    `recorded` has the player and the id of each `Result` that is now durable, or was not needed.
    """

    players: list[str]
    hurried: list[str]
    recorded: list[tuple[str, str]]


class BalancesWanted(Message, tag="balances_wanted"):
    """To the wallet process: each player, with their session at the casino."""

    players: list[tuple[str, str | None]]


class Beat(Message, tag="beat"): ...


ToTable: TypeAlias = (
    Hello
    | SignIn
    | Command
    | Query
    | Slips
    | Join
    | Refresh
    | Renew
    | Results
    | WalletReport
    | Census
    | RoutedReply
    | Report
    | Measure
)
FromTable: TypeAlias = (
    Welcome
    | Reply
    | Shown
    | Feed
    | Joined
    | Committed
    | RoutedQuery
    | PaymentsDue
    | BalancesWanted
    | Beat
)

encode: Final = msgspec.json.Encoder().encode
read_to_table: Final = msgspec.json.Decoder[ToTable](ToTable).decode
read_from_table: Final = msgspec.json.Decoder[FromTable](FromTable).decode


def line(message: Message) -> bytes:
    return encode(message) + b"\n"


def raw(value: object) -> Raw:
    return Raw(encode(value))
