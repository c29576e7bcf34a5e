"""What the operator's API does. Its routes and its OpenAPI document both come from this table."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any, Final, Literal, NamedTuple, TypeAlias

import msgspec
from msgspec import Meta, Struct

from croupier.errors import RefusedError
from croupier.office.archive_runner import PATIENCE_S
from croupier.office.table_link import TableLink
from croupier.table import commands as cmd
from croupier.table.commands import Cents, Name, Number, Text
from croupier.wire import link as wire
from croupier.wire import queries as q
from croupier.wire.queries import replies
from croupier.wire.views import PlayerView, Receipt

COMMAND_TIMEOUT_S: Final = 5.0
QUERY_TIMEOUT_S: Final = PATIENCE_S + 5

STATUS_OF: Final = {
    "bad_request": 400,
    "wrong_key": 401,
    "not_found": 404,
    "wrong_method": 405,
    "too_slow": 408,
    "id_reused": 409,
    "too_large": 413,
    "bad_amount": 422,
    "insufficient_funds": 422,
    "coup_in_play": 422,
    "internal_error": 500,
    "no_key": 503,
    "table_offline": 503,
    "busy": 503,
    "journal_stopped": 503,
    "not_reconciled": 503,
    "archive_offline": 503,
    "outcome_unknown": 504,
}
"""From 500 up a reply settles nothing, and the same request should be sent again."""


class Refusal(Struct):
    """`code` is for programs, and `message` is a sentence for people."""

    code: str
    message: str


Player: TypeAlias = Annotated[Name, Meta(description="The `sub` of the player's token.")]
Id: TypeAlias = Annotated[
    Name, Meta(description="Chosen by you, and unique among this table's transfers and cash-outs.")
]


class _Request(Struct, kw_only=True, forbid_unknown_fields=True): ...


class Transfer(_Request, kw_only=True):
    id: Id
    player: Player
    cents: Annotated[Cents, Meta(description="Positive pays in, and negative pays out.")]


class CashOut(_Request, kw_only=True):
    id: Id
    player: Player


class Account(_Request, kw_only=True):
    player: Player


class Block(Account, kw_only=True):
    blocked: Annotated[bool, Meta(description="False lets the player bet again.")]
    reason: Annotated[Text, Meta(description="For the records. The player never sees it.")] = ""


class _Paged(_Request, kw_only=True):
    cursor: Annotated[q.Cursor | None, Meta(description="The `next` of the page before.")] = None
    limit: Annotated[int, Meta(ge=1, le=q.MAX_PAGE, description="The most on one page.")] = 50
    oldest_first: bool = False


class Statement(_Paged, kw_only=True):
    player: Player
    since: Annotated[
        q.Moment | None, Meta(description="A gaming day, such as 2026-03-01, or an RFC 3339 time.")
    ] = None
    until: Annotated[
        q.Moment | None,
        Meta(description="A gaming day, which is included, or a time, which is not."),
    ] = None


class Coups(_Paged, kw_only=True):
    first: Annotated[Number | None, Meta(description="The lowest coup number.")] = None
    last: Annotated[Number | None, Meta(description="The highest coup number.")] = None


class Coup(_Request, kw_only=True):
    coup: Number


async def _command(table: TableLink, command: cmd.Command) -> bytes:
    try:
        return await table.request(lambda n: wire.Command(n, wire.raw(command)), COMMAND_TIMEOUT_S)
    except TimeoutError:
        if isinstance(command, cmd.Balance):
            raise RefusedError("table_offline", "The table did not answer: try again.") from None
        message = (
            "The table did not answer in time, so it is unknown whether this was done:"
            " it is safe to send the same request again to learn which."
        )
        raise RefusedError("outcome_unknown", message) from None


async def _query(table: TableLink, query: q.Query) -> bytes:
    try:
        return await table.request(lambda n: wire.Query(n, wire.raw(query)), QUERY_TIMEOUT_S)
    except TimeoutError:
        raise RefusedError("archive_offline", "The archive did not answer: try again.") from None
    except RefusedError as refusal:
        if refusal.code == "bad_query":
            raise RefusedError("bad_request", refusal.message) from None
        raise


async def transfer(table: TableLink, request: Transfer) -> bytes:
    """Transfer money in or out

    The first transfer in opens the account. Sending the same request again repeats the first
    answer, even a refusal with status 422, and moves nothing.
    """
    return await _command(table, cmd.Transfer(request.id, request.player, request.cents))


async def cash_out(table: TableLink, request: CashOut) -> bytes:
    """Cash out in full

    Pays the whole balance, and half of what is in prison, which is `surrendered`. A slip that
    stands stays in play, and its cost is `at_stake`. It is refused between the close and the
    settlement. Sending the same request again repeats the first answer, even that refusal.
    """
    return await _command(table, cmd.CashOut(request.id, request.player))


async def balance(table: TableLink, request: Account) -> bytes:
    """A player's balance, slip and stakes in prison

    A player who has never had a transfer has a balance of 0.
    """
    return await _command(table, cmd.Balance(request.player))


async def block(table: TableLink, request: Block) -> bytes:
    """Block a player, or lift the block

    A blocked player's new slips are refused. One that already stands still plays, and transfers
    and cash-outs still work.
    """
    await _command(table, cmd.Block(request.player, request.blocked, request.reason))
    return await _command(table, cmd.Balance(request.player))


async def statement(table: TableLink, request: Statement) -> bytes:
    """Every change to a player's balance

    The newest comes first. For the following page, send `next` as `cursor`, until it is null.
    """
    return await _query(table, q.Statement(**msgspec.structs.asdict(request)))


async def coups(table: TableLink, request: Coups) -> bytes:
    """The coups that are over, each as it now stands

    The newest comes first. For the following page, send `next` as `cursor`, until it is null.
    """
    return await _query(table, q.Coups(**msgspec.structs.asdict(request)))


async def coup(table: TableLink, request: Coup) -> bytes:
    """One coup that is over, as it now stands"""
    data = await _query(table, q.Coups(first=request.coup, last=request.coup))
    if not (found := msgspec.json.decode(data, type=replies.CoupPage).coups):
        raise RefusedError("not_found", f"No coup numbered {request.coup} is over at this table.")
    return wire.encode(found[0])


class Operation(NamedTuple):
    """The request's fields are in the path, and then in the query for GET and else in the body."""

    method: Literal["GET", "POST", "PUT"]
    path: str
    perform: Callable[[TableLink, Any], Awaitable[bytes]]
    request: type[Struct]
    reply: type[Struct]
    refusals: tuple[str, ...]
    """Beyond those that any request may get."""


_TABLE: Final = ("journal_stopped",)
_MONEY: Final = (*_TABLE, "outcome_unknown", "not_reconciled", "id_reused", "insufficient_funds")
_ARCHIVE: Final = ("archive_offline",)
_PLAYER: Final = "/players/{player}"

OPERATIONS: Final = (
    Operation("POST", "/transfers", transfer, Transfer, Receipt, (*_MONEY, "bad_amount")),
    Operation("POST", "/cash-outs", cash_out, CashOut, Receipt, (*_MONEY, "coup_in_play")),
    Operation("GET", f"{_PLAYER}/balance", balance, Account, PlayerView, _TABLE),
    Operation("GET", f"{_PLAYER}/statement", statement, Statement, replies.StatementPage, _ARCHIVE),
    Operation("PUT", f"{_PLAYER}/block", block, Block, PlayerView, (*_TABLE, "outcome_unknown")),
    Operation("GET", "/coups", coups, Coups, replies.CoupPage, _ARCHIVE),
    Operation("GET", "/coups/{coup}", coup, Coup, replies.CoupRecord, (*_ARCHIVE, "not_found")),
)
