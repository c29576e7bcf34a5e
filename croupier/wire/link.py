"""The link between a table and its screens, gateways and archive: one JSON object a line.

A client opens with `Hello` and gets `Welcome`. On the staff port it then signs in; on the service
port its `Hello` carries the key that the table gave its children. A request with an `id` gets one
`Reply`. All else is pushed, in the order in which it became durable. Anything that is not such a
line ends the link, which is why a web page cannot use it.
"""

from typing import Annotated, Final, Literal, TypeAlias

import msgspec
from msgspec import Meta, Raw, Struct

from croupier import __version__
from croupier.locales.wording import Wording
from croupier.money.payments import Result
from croupier.table import events as ev
from croupier.table.commands import AccountKey, Actor, Name, PlaceSlip
from croupier.table.state import Camera, Delivered
from croupier.wire.chat import ChatLine
from croupier.wire.views import CasinoHealth, Health, Outline, PlayerView, StaffView, TableInfo

MAX_STAFF_LINE: Final = 64 * 1024
MAX_LINE: Final = 64 * 1024 * 1024
MAX_SLIPS_A_LINE: Final = 200
MAX_JOINS_A_LINE: Final = 200
MAX_NAMES_A_CENSUS: Final = 1_000
BACKLOG: Final = 1_000
HEARTBEAT_S: Final = 2.0
"""The table sends something at least this often, so silence means that the link is dead."""

Service: TypeAlias = Literal["gateway", "archive", "wallet"]
ClipEvent: TypeAlias = (
    ev.ClipKept | ev.ClipDropped | ev.ClipLost | ev.ClipSpaceLow | ev.ClipsDelayed
)
NULL: Final = Raw(b"null")


class Message(Struct, tag_field="type"): ...


# To the table


class Hello(Message, tag="hello"):
    service: Service | None = None
    key: str = ""
    outline: bool = False
    """Asks for `Outlined`, which a client of the first release could not read."""
    release: str = __version__
    """Read it with `release_of`, as in a `Welcome`: the first release leaves it out."""
    chat: bool = False
    """Asks for `ChatShown`, which only a console has a use for."""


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


class Chat(Message, tag="chat"):
    """From a gateway: a player's line, made plain. `ref` is the id that their client gave it."""

    id: int
    player: AccountKey
    ref: str | int
    text: str


class ChatDone(Message, tag="chat_done"):
    """From the office: for `KeepChat`, the line and its age. For `EraseChat`, how many went."""

    id: int
    line: ChatLine | None = None
    age_s: float = 0
    erased: int = 0
    code: str = ""
    message: str = ""


class Results(Message, tag="results"):
    """From the wallet process."""

    results: list[Result]


class WalletReport(Message, tag="wallet_report"):
    """From the wallet process, when it changes."""

    casinos: tuple[CasinoHealth, ...]
    unheard: tuple[str, ...] = ()
    """Those that have not answered this process, so it cannot say that they have recovered."""


class Census(Message, tag="census"):
    """From a gateway, when it changes: how many of its connections are signed in, and are not.

    It names the players who have come and gone since the last on this link.
    """

    players: int
    watchers: int
    arrived: Annotated[list[AccountKey], Meta(max_length=MAX_NAMES_A_CENSUS)] = []
    left: Annotated[list[AccountKey], Meta(max_length=MAX_NAMES_A_CENSUS)] = []


class RoutedReply(Message, tag="answer"):
    """From the archive, for an `RoutedQuery`."""

    id: int
    data: Raw = NULL
    code: str | None = None
    message: str = ""


class Report(Message, tag="report"):
    """From the archive."""

    health: Health


class CursorReport(Message, tag="cursor_report"):
    """From the office of a table that has a replica, every few seconds."""

    cursors: dict[str, Delivered]


class CameraReport(Message, tag="camera_report"):
    """From the archive, several times a second."""

    camera: Camera


class Measure(Message, tag="measure"):
    """From the archive. The reply's data is the table's metrics, as Prometheus text."""

    id: int


class FromStudio(Message, tag="from_studio"):
    """From the office: what it takes from the studio. The reply's data is a journal position."""

    id: int
    seen: int
    """How far the office had read the journal. A block given here since then has this refused."""
    blocks: list[tuple[AccountKey, bool, str]] = []
    """Each account, whether it is blocked, and why."""
    clashes: list[tuple[str, str, str]] = []
    """Each name, with its role here and its role in the studio."""


class ClipNews(Message, tag="clip_news"):
    """From the office, for the journal. The reply comes once it is durable."""

    id: int
    event: ClipEvent
    seen: int = 0
    """For a drop: how far the office had read the journal. A query since then has it refused."""


# From the table


class Member(Struct, frozen=True):
    name: str
    role: Literal["croupier", "supervisor"]


class Renewal(Struct, frozen=True):
    token: str
    expires_at: int


class Welcome(Message, tag="welcome"):
    """On the staff port it may come again, when the list of staff has changed."""

    info: TableInfo
    staff: tuple[Member, ...] = ()
    token_keys: tuple[str, ...] = ()
    """For a gateway: the public keys, in PEM, that may sign a player's token."""
    casino_keys: dict[str, str] = {}
    """For a gateway: by casino, the public key of its launch tokens."""
    currencies: tuple[str, ...] = ()
    session_s: int = 0
    release: str = __version__
    clips: bool = False
    """For staff: whether the table has a recorder to take clips from."""


class Reply(Message, tag="reply"):
    """`data` is a `Member` for a sign-in, and a `Preview`, `Receipt` or `PlayerView` for a command
    that has one. Staff get the `state` with the reply to each command and to their sign-in."""

    id: int
    ok: bool
    code: str = ""
    message: str = ""
    data: Raw = NULL
    state: StaffView | None = None
    wording: Wording | None = None
    """Of `message`, for a client to put in its own language."""


class Shown(Message, tag="shown"):
    """To signed-in staff, whenever the view changes."""

    state: StaffView


class Outlined(Message, tag="outlined"):
    """To a client of the staff port that asked, signed in or not: at once, and on each change."""

    outline: Outline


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
    headcount: int | None = None
    """The players who are connected through any gateway, or null if unchanged."""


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


class KeepChat(Message, tag="keep_chat"):
    """To the office."""

    id: int
    player: str
    ref: str | int
    text: str


class EraseChat(Message, tag="erase_chat"):
    """To the office."""

    id: int
    player: str


class ChatShown(Message, tag="chat_shown"):
    """To a signed-in croupier who asked: the latest lines, oldest first, whenever they change."""

    lines: list[ChatLine]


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
    | Chat
    | ChatDone
    | Results
    | WalletReport
    | Census
    | RoutedReply
    | Report
    | CursorReport
    | CameraReport
    | Measure
    | FromStudio
    | ClipNews
)
FromTable: TypeAlias = (
    Welcome
    | Reply
    | Shown
    | Outlined
    | Feed
    | Joined
    | Committed
    | RoutedQuery
    | PaymentsDue
    | BalancesWanted
    | KeepChat
    | EraseChat
    | ChatShown
    | Beat
)

encode: Final = msgspec.json.Encoder().encode
read_to_table: Final = msgspec.json.Decoder[ToTable](ToTable).decode
read_from_table: Final = msgspec.json.Decoder[FromTable](FromTable).decode


def line(message: Message) -> bytes:
    return encode(message) + b"\n"


def raw(value: object) -> Raw:
    return Raw(encode(value))
