"""What the operator's API does. Its routes and its OpenAPI document both come from this table."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any, Final, Literal, NamedTuple, TypeAlias

import msgspec
from msgspec import Meta, Struct

from croupier.errors import RefusedError
from croupier.office import books
from croupier.office.request_fields import (
    Casino,
    Currency,
    OfBooks,
    OfPeriod,
    Paged,
    Player,
    Request,
)
from croupier.office.services import Services
from croupier.table import commands as cmd
from croupier.table.commands import Cents, Name, Number, Text
from croupier.wire import link as wire
from croupier.wire import queries as q
from croupier.wire.chat import Erased
from croupier.wire.queries import replies
from croupier.wire.views import PlayerView, Receipt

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
    "chat_offline": 503,
    "outcome_unknown": 504,
}
"""From 500 up a reply settles nothing, and the same request should be sent again."""


class Refusal(Struct):
    """`code` is for programs, and `message` is a sentence for people."""

    code: str
    message: str


Id: TypeAlias = Annotated[
    Name, Meta(description="Chosen by you, and unique among this table's transfers and cash-outs.")
]


class Transfer(Request, kw_only=True):
    id: Id
    player: Player
    cents: Annotated[Cents, Meta(description="Positive pays in, and negative pays out.")]


class CashOut(Request, kw_only=True):
    id: Id
    player: Player


class Account(Request, kw_only=True):
    player: Player
    casino: Casino = None
    currency: Currency = None


class Block(Account, kw_only=True):
    blocked: Annotated[bool, Meta(description="False lets the player bet again.")]
    reason: Annotated[Text, Meta(description="For the records. The player never sees it.")] = ""


class Statement(OfPeriod, kw_only=True):
    player: Player
    oldest_first: bool = False


class Coups(Paged, kw_only=True):
    oldest_first: bool = False
    first: Annotated[Number | None, Meta(description="The lowest coup number.")] = None
    last: Annotated[Number | None, Meta(description="The highest coup number.")] = None


class Coup(Request, kw_only=True):
    coup: Number


async def transfer(services: Services, request: Transfer) -> bytes:
    """Transfer money in or out

    The first transfer in opens the account. Sending the same request again repeats the first
    answer, even a refusal with status 422, and moves nothing.
    """
    return await services.command(cmd.Transfer(request.id, request.player, request.cents))


async def cash_out(services: Services, request: CashOut) -> bytes:
    """Cash out in full

    Pays the whole balance, and half of what is in prison, which is `surrendered`. A slip that
    stands stays in play, and its cost is `at_stake`. Between the close and the settlement it is
    refused, but only for a player with a slip or a stake in prison. Sending the same request again
    repeats the first answer, even that refusal.
    """
    return await services.command(cmd.CashOut(request.id, request.player))


async def balance(services: Services, request: Account) -> bytes:
    """A player's balance, slip and stakes in prison

    A player who has never had a transfer has a balance of 0. For a casino's player it is the
    balance at the casino, or null if that is not known.
    """
    return await services.command(cmd.Balance(request.player, request.casino, request.currency))


async def block(services: Services, request: Block) -> bytes:
    """Block a player, or lift the block

    A blocked player's new slips are refused. One that already stands still plays, and transfers
    and cash-outs still work.
    """
    at = request.casino, request.currency
    await services.command(cmd.Block(request.player, request.blocked, request.reason, *at))
    return await balance(services, request)


async def erase_chat(services: Services, request: Account) -> bytes:
    """Erase all of a player's chat

    It is gone from the disk when the reply comes. The journal records only that this was asked.
    """
    return await services.command(cmd.EraseChat(request.player, request.casino, request.currency))


async def statement(services: Services, request: Statement) -> bytes:
    """Every change to a player's balance

    The newest comes first. For the following page, send `next` as `cursor`, until it is null.
    """
    return await services.query(q.Statement(**msgspec.structs.asdict(request)))


async def coups(services: Services, request: Coups) -> bytes:
    """The coups that are over, each as it now stands

    The newest comes first. For the following page, send `next` as `cursor`, until it is null.
    """
    return await services.query(q.Coups(**msgspec.structs.asdict(request)))


async def coup(services: Services, request: Coup) -> bytes:
    """One coup that is over, as it now stands"""
    data = await services.query(q.Coups(first=request.coup, last=request.coup))
    if not (found := msgspec.json.decode(data, type=replies.CoupPage).coups):
        raise RefusedError("not_found", f"No coup numbered {request.coup} is over at this table.")
    return wire.encode(found[0])


class Operation(NamedTuple):
    """The request's fields are in the path, and then in the query for GET and else in the body."""

    method: Literal["GET", "POST", "PUT"]
    path: str
    perform: Callable[[Services, Any], Awaitable[bytes]]
    request: type[Struct]
    reply: type[Struct]
    refusals: tuple[str, ...]
    """Beyond those that any request may get."""


_TABLE: Final = ("journal_stopped",)
_MONEY: Final = (*_TABLE, "outcome_unknown", "not_reconciled", "id_reused", "insufficient_funds")
_ARCHIVE: Final = ("archive_offline",)
_FOUND: Final = (*_ARCHIVE, "not_found")
_CHAT: Final = (*_TABLE, "outcome_unknown", "chat_offline")
_PLAYER: Final = "/players/{player}"

OPERATIONS: Final = (
    Operation("POST", "/transfers", transfer, Transfer, Receipt, (*_MONEY, "bad_amount")),
    Operation("POST", "/cash-outs", cash_out, CashOut, Receipt, (*_MONEY, "coup_in_play")),
    Operation("GET", f"{_PLAYER}/balance", balance, Account, PlayerView, _TABLE),
    Operation("GET", f"{_PLAYER}/statement", statement, Statement, replies.StatementPage, _ARCHIVE),
    Operation("PUT", f"{_PLAYER}/block", block, Block, PlayerView, (*_TABLE, "outcome_unknown")),
    Operation("POST", "/chat-erasures", erase_chat, Account, Erased, _CHAT),
    Operation("GET", "/coups", coups, Coups, replies.CoupPage, _ARCHIVE),
    Operation("GET", "/coups/{coup}", coup, Coup, replies.CoupRecord, _FOUND),
    Operation("GET", "/coups/{coup}/bets", books.bets, books.Bets, replies.BetsPage, _FOUND),
    Operation("GET", "/totals", books.totals, books.Totals, replies.TotalsPage, _ARCHIVE),
    Operation("GET", "/reports", books.reports, books.Reports, replies.ReportPage, _ARCHIVE),
    Operation(
        "GET", "/payments", books.payments, books.Payments, replies.PastPaymentPage, _ARCHIVE
    ),
    Operation("GET", "/unpaid", books.unpaid, books.Unpaid, replies.PaymentPage, _ARCHIVE),
    Operation("GET", "/open-rounds", books.open_rounds, OfBooks, replies.RoundPage, _ARCHIVE),
    Operation("GET", "/balances", books.balances, OfBooks, replies.HoldingPage, _ARCHIVE),
    Operation("POST", "/round-links", books.round_link, books.LinkWanted, books.RoundLink, _FOUND),
)
