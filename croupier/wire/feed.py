"""The player's feed: what a client may send, and what the gateway itself says.

One JSON object a text frame, named by `type`. The table's own messages, which the gateway passes
on untouched, are in `public` and `private`. The gateway checks only the shape of a slip: stakes,
limits and combinations are for the table to judge.
"""

from enum import IntEnum
from typing import Annotated, Any, Final, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from croupier.game.bets import Chance
from croupier.table.commands import Cents, Name, Number, Text
from croupier.wire import private
from croupier.wire.public import AnyPublicEvent
from croupier.wire.views import Limits, PastCoup, PlayerView, PublicView, TableInfo

MAX_FRAME_BYTES: Final = 16 * 1024
MAX_BETS: Final = 32

Count: TypeAlias = Annotated[int, Meta(ge=0, le=10**15)]
RequestId: TypeAlias = Name | Count
SignInFault: TypeAlias = Literal["token_expired", "token_invalid", "currency_unlisted"]


class CloseCode(IntEnum):
    """Why a gateway closes a connection. After any of them a client may connect and resume."""

    GOING_AWAY = 1001
    TOO_BIG = 1009
    TRY_AGAIN = 1013
    NO_HELLO = 4000
    TOO_SLOW = 4001
    SILENT = 4002
    FLOOD = 4003


# From a client


class Request(Struct, tag_field="type", omit_defaults=True, gc=False): ...


class Hello(Request, tag="hello"):
    """The first message. With no token the client only watches.

    `after` is the last `seq` that the client holds, and `epoch` the epoch that it came from.
    """

    token: str | None = None
    after: Count | None = None
    epoch: Count | None = None


class Wager(Struct, omit_defaults=True, gc=False):
    """One bet. `stake` is in cents, and `total` is for `exact` alone."""

    on: Chance
    stake: Cents
    insured: bool = False
    prison: bool = False
    total: Annotated[int, Meta(ge=0, le=1000)] | None = None


class Slip(Request, tag="bet"):
    """The player's whole slip for a coup. It replaces their earlier one, and no bets withdraws it.

    `replaces`, if present, is the id of the slip believed to stand, or null for none.
    """

    id: Name
    coup: Count
    bets: Annotated[tuple[Wager, ...], Meta(max_length=MAX_BETS)]
    replaces: Name | UnsetType | None = UNSET


class Query(Request, tag="query"):
    """Asks the archive for past coups, statistics or the player's own bets. It gets an `answer`."""

    id: RequestId
    query: dict[str, Any]


class Dispute(Request, tag="dispute"):
    """Asks a supervisor to look at a coup. It gets an `answer`."""

    id: RequestId
    coup: Number
    text: Text = ""


class Chat(Request, tag="chat"):
    """A line for the staff, of at most 200 characters. It gets an `answer`.

    Sending the same `id` and `text` again shows nothing twice.
    """

    id: RequestId
    text: str


class Seen(Request, tag="seen"):
    """The player has seen a notice. It gets `notice_seen`, whatever the id, or `refused`."""

    id: Name


class Ping(Request, tag="ping"):
    """Gets a `pong`, which gives the time and shows that the connection is alive."""

    id: RequestId | None = None


class Refresh(Request, tag="refresh"):
    """Has a casino's player's balance asked for again. A `balance` follows, or `refused`."""

    id: RequestId | None = None


class Renew(Request, tag="renew"):
    """Asks for a token that expires later. It gets a `session`, or `refused`."""

    id: RequestId | None = None


ClientMessage: TypeAlias = Hello | Slip | Query | Dispute | Chat | Seen | Ping | Refresh | Renew


# From the gateway


class SessionView(Struct, omit_defaults=True, gc=False):
    """When the player's token expires, whether `renew` can put that off, and their launch."""

    expires_at: str
    renewable: bool
    nickname: str | None = None
    locale: str | None = None
    return_url: str | None = None
    deposit_url: str | None = None


class State(PublicView, tag_field="type", tag="state", kw_only=True):
    """The table as of the public event `seq`. It follows `hello`, and ends each `cut_off`.

    `resumed` says that the client has been sent every event up to `seq`. `now` is the gateway's
    clock. `player` is there for a signed-in player, unless the gateway is `cut_off`: then this is
    the last that it knew, and another `state` will follow. `session` is there even then.
    """

    resumed: bool
    cut_off: bool
    now: str
    info: TableInfo
    player: PlayerView | UnsetType = UNSET
    session: SessionView | UnsetType = UNSET


class Notice(Struct, tag_field="type", gc=False): ...


class CutOff(Notice, tag="cut_off"):
    """No slip can be placed until the next `state` that is neither `cut_off` nor `stopped`.

    `link`: this gateway cannot reach the table. `stopped`: the table cannot record anything.
    """

    cause: Literal["link", "stopped"]
    message: str


class Refused(Notice, tag="refused", omit_defaults=True):
    """The message changed nothing and moved no money. An earlier slip still stands.

    `id` is the message's own, if it had one. `reason` comes with the `not_signed_in` that answers
    a `hello`, and a watcher's `state` follows it.
    """

    id: str | int | None
    code: str
    message: str
    reason: SignInFault | None = None


class Answer(Notice, tag="answer"):
    """The reply to a `query`, `dispute` or `chat`: its `data`, or else a `code` and `message`."""

    id: str | int
    ok: bool
    code: str = ""
    message: str = ""
    data: Any = None


class Pong(Notice, tag="pong"):
    """`now` is the gateway's clock."""

    id: str | int | None
    now: str


class Renewed(Notice, tag="session"):
    """The answer to `renew`: the token for the next `hello`. The last is not `renewable`."""

    id: str | int | None
    token: str
    expires_at: str
    renewable: bool


GatewayMessage: TypeAlias = (
    State
    | CutOff
    | Refused
    | Answer
    | Pong
    | Renewed
    | private.Accepted
    | private.Pending
    | private.SlipChanged
    | private.BalanceChanged
    | private.Settled
    | private.NoticeGiven
    | private.NoticeSeen
    | private.Muted
    | AnyPublicEvent
)


class Listing(Struct):
    """One table in the JSON array of `GET /tables`. `players` counts those of every gateway."""

    id: str
    name: str
    online: bool
    mode: Literal["live", "timed"]
    currency: str
    language: str
    limits: Limits
    phase: str
    coup: int
    paused: bool
    players: int
    recent: tuple[PastCoup, ...]
