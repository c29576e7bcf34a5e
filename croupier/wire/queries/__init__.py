"""What may be asked of the archive, and by whom. Each query names its type from `replies`.

A paged reply has `next`. Send the same query again with that as its `cursor` for the following
page, until `next` is null. A page may be shorter than `limit`, to stay under `MAX_ANSWER_BYTES`.

A casino's player is named by `player`, `casino` and `currency` together. With no `casino`, a
`player` or a report means the table's own accounts, and a list whose rows name theirs has everyone.

Refusals have the codes `bad_query`, `wrong_role`, `not_signed_in`, `not_found`, `bad_account`
and `archive_offline`.
"""

from typing import Annotated, ClassVar, Final, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct

from croupier.errors import RefusedError
from croupier.locales import ENGLISH, LANGUAGES
from croupier.locales.phrases import Phrase
from croupier.locales.wording import visible
from croupier.money.payments import PaymentStatus
from croupier.table.commands import Actor, Name, Number, Request, Role, any_of
from croupier.wire.queries import replies
from croupier.wire.queries.replies import Grouping, Incident, Span, Topic

MAX_QUERY_BYTES: Final = 4 * 1024
MAX_ANSWER_BYTES: Final = 512 * 1024
MAX_PAGE: Final = 200

Cursor: TypeAlias = Annotated[str, Meta(max_length=300)]
Moment: TypeAlias = Annotated[str, Meta(max_length=40)]
"""A gaming day, `2026-03-01`, or an RFC 3339 time, which is the table's local time if it has no
offset. `since` and `until` both include the day that they name; `until` excludes a time."""

TimeOfDay: TypeAlias = Annotated[str, Meta(max_length=8)]

_EVERYONE: Final[tuple[Role, ...]] = ("player", "croupier", "supervisor", "operator")
_ACCOUNT: Final[tuple[Role, ...]] = ("player", "supervisor", "operator")
_OFFICE: Final[tuple[Role, ...]] = ("supervisor", "operator")
_BOOKS: Final = "[--casino ID] [--currency CODE]"
_PERIOD: Final = "[--since WHEN] [--until WHEN]"
_WHO: Final = "[--croupier NAME] [--player NAME]"


class Query(Request, frozen=True, tag_field="ask", kw_only=True, omit_defaults=True):
    reply: ClassVar[type[Struct]]
    language: Annotated[str, Meta(max_length=20)] = ENGLISH
    """Of the sentences in its reply, or of its refusal."""


class Paged(Query, frozen=True, kw_only=True):
    cursor: Cursor | None = None
    limit: Annotated[int, Meta(ge=1, le=MAX_PAGE)] = 50


class OfBooks(Paged, frozen=True, kw_only=True):
    casino: Name | None = None
    currency: Name | None = None


# For everyone, watchers included


class Coups(Paged, tag="coups", frozen=True, kw_only=True):
    """List results.

    They are the coups that are over, numbered `first` to `last` if given, the newest first.
    """

    usage = "coups [--first N] [--last N] [--oldest-first]"
    roles = _EVERYONE
    reply = replies.CoupPage
    first: Number | None = None
    last: Number | None = None
    oldest_first: bool = False


class Statistics(Query, tag="statistics", frozen=True):
    """Count results."""

    usage = "statistics [--span last_100|day|all]"
    roles = _EVERYONE
    reply = replies.Tally
    span: Span = "last_100"


class Records(Query, tag="records", frozen=True):
    """Show the longest runs."""

    roles = _EVERYONE
    reply = replies.RecordBook


class Help(Query, tag="help", frozen=True):
    """Show the limits and the pay table."""

    usage = "terms"
    roles = _EVERYONE
    reply = replies.Terms


class RevealedShoe(Query, tag="revealed_shoe", frozen=True):
    """Show a virtual shoe that has ended.

    With no `shoe`, it is the last to have ended. Any other shoe is `not_found`.
    """

    usage = "revealed-shoe [--shoe N]"
    roles = _EVERYONE
    reply = replies.Revelation
    shoe: Number | None = None


# About one account. A player leaves `player` out, and may name nobody else.


class BettingList(OfBooks, tag="betting_list", frozen=True, kw_only=True):
    """List a player's coups and transfers.

    The slip in play, then coups and movements of money, the newest first.
    """

    usage = f"betting-list PLAYER {_BOOKS} [--coup N] {_PERIOD}"
    roles = _ACCOUNT
    reply = replies.BettingPage
    player: Name | None = None
    coup: Number | None = None
    """Only that coup and its corrections."""
    since: Moment | None = None
    until: Moment | None = None


class Statement(OfBooks, tag="statement", frozen=True, kw_only=True):
    """List every change to a balance, the newest first."""

    usage = f"statement PLAYER {_BOOKS} {_PERIOD} [--oldest-first]"
    roles = _ACCOUNT
    reply = replies.StatementPage
    player: Name | None = None
    since: Moment | None = None
    until: Moment | None = None
    oldest_first: bool = False


# For the supervisor


class Search(OfBooks, tag="search", frozen=True, kw_only=True):
    """Find coups, the newest first.

    They meet every condition given. The coup in play is one.
    """

    usage = f"search [--coup N] {_PERIOD} [--shoe N] {_WHO} {_BOOKS} [--incident KIND]"
    reply = replies.SearchPage
    coup: Number | None = None
    since: Moment | None = None
    until: Moment | None = None
    shoe: Number | None = None
    croupier: Name | None = None
    player: Name | None = None
    incident: Incident | Literal["any"] | None = None


class Timeline(OfBooks, tag="timeline", frozen=True, kw_only=True):
    """List all that happened in a coup.

    What was later done about it follows, in order. It may be in play.
    """

    usage = f"timeline COUP [--player NAME] {_BOOKS}"
    reply = replies.TimelinePage
    coup: Number
    player: Name | None = None
    """Whose slips to show as well, accepted or refused."""


class CoupBets(OfBooks, tag="coup_bets", frozen=True, kw_only=True):
    """List a coup's bets and payouts.

    The coup must be over. With no `player` and no `casino`, it lists everyone: the table's own
    accounts by name, and then each casino's.
    """

    usage = f"bets COUP [--player NAME] {_BOOKS}"
    roles = _OFFICE
    reply = replies.BetsPage
    coup: Number
    player: Name | None = None


class Alarms(Paged, tag="alarms", frozen=True, kw_only=True):
    """List alarms and players' queries, the newest first."""

    usage = "alarms [--open-only] [--unacknowledged-only]"
    reply = replies.AlarmPage
    open_only: bool = False
    unacknowledged_only: bool = False
    """The open ones, and with them the ended and the quiet that nobody has acknowledged."""


class Reports(OfBooks, tag="reports", frozen=True, kw_only=True):
    """Sum up the play.

    A row for each gaming day, turn or shoe that had a coup in the period, the newest first.
    """

    usage = f"reports [--by day|turn|shoe] {_BOOKS} {_PERIOD}"
    roles = _OFFICE
    reply = replies.ReportPage
    by: Grouping = "day"
    since: Moment | None = None
    until: Moment | None = None


class Books(Query, tag="books", frozen=True):
    """List the casinos and currencies that have played."""

    roles = _OFFICE
    reply = replies.BooksList


class Payments(OfBooks, tag="payments", frozen=True, kw_only=True):
    """List the payments that casinos have not yet made, the oldest first."""

    usage = f"payments [--status waiting|refused|held] [--player NAME] {_BOOKS}"
    roles = _OFFICE
    reply = replies.PaymentPage
    status: PaymentStatus | None = None
    player: Name | None = None


class PastPayments(OfBooks, tag="past_payments", frozen=True, kw_only=True):
    """List the payments that have ended, the oldest first."""

    usage = f"past-payments {_BOOKS} {_PERIOD} [--exceptions-only]"
    roles = _OFFICE
    reply = replies.PastPaymentPage
    since: Moment | None = None
    until: Moment | None = None
    exceptions_only: bool = False
    """Only those ordered before `since`, and rollbacks of bets that were never confirmed."""


class Totals(OfBooks, tag="totals", frozen=True, kw_only=True):
    """Sum the payments that casinos confirmed, by day, casino and currency."""

    usage = f"totals {_BOOKS} {_PERIOD} [--time-zone ZONE] [--day-starts HH:MM]"
    roles = _OFFICE
    reply = replies.TotalsPage
    since: Moment | None = None
    until: Moment | None = None
    time_zone: Name | None = None
    day_starts: TimeOfDay | None = None
    """With `time_zone`, for days other than the table's gaming days."""


class OpenRounds(OfBooks, tag="open_rounds", frozen=True, kw_only=True):
    """List the rounds that are open at casinos, the oldest first."""

    usage = f"open-rounds {_BOOKS}"
    roles = _OFFICE
    reply = replies.RoundPage


class Round(Query, tag="round", frozen=True, kw_only=True):
    """Show one player's round, by its id or by coup and player."""

    usage = f"round [--round ID] [--coup N] [--player NAME] {_BOOKS}"
    roles = _OFFICE
    reply = replies.RoundRecord
    round: Name | None = None
    coup: Number | None = None
    player: Name | None = None
    casino: Name | None = None
    currency: Name | None = None


class Holdings(OfBooks, tag="holdings", frozen=True, kw_only=True):
    """List the accounts for which the table holds money."""

    usage = f"holdings {_BOOKS}"
    roles = _OFFICE
    reply = replies.HoldingPage


class Reconciliation(Paged, tag="reconciliation", frozen=True, kw_only=True):
    """List the players who have a stake in prison or are blocked."""

    roles = _OFFICE
    reply = replies.ReconciliationPage


class EventLog(Paged, tag="event_log", frozen=True, kw_only=True):
    """List significant events, the newest first."""

    usage = f"events [--topic TOPIC] {_PERIOD}"
    reply = replies.LogPage
    topic: Topic | None = None
    since: Moment | None = None
    until: Moment | None = None


class Chat(OfBooks, tag="chat", frozen=True, kw_only=True):
    """List what players have written, the newest first."""

    usage = f"chat [--player NAME] {_BOOKS}"
    reply = replies.ChatPage
    player: Name | None = None


AnyQuery: Final = any_of(Query)

_decode: Final = msgspec.json.Decoder[Query](AnyQuery).decode


def language_of(query: bytes) -> str:
    """In which to refuse it. What is not a query is refused in English."""
    try:
        return _parse(query).language
    except RefusedError:
        return ENGLISH


def worded(refusal: RefusedError, query: bytes) -> str:
    return refusal.wording(language_of(query)) if refusal.wording else refusal.message


def read_query(query: bytes, actor: Actor) -> Query:
    """Raises RefusedError unless this is a query that the actor's role may make."""
    question = _parse(query)
    if actor.role not in question.roles:
        message = Phrase("That query is not for the {role}.")
        raise RefusedError("wrong_role", message, role=actor.role)
    return question


def _parse(query: bytes) -> Query:
    if len(query) > MAX_QUERY_BYTES:
        raise RefusedError("bad_query", f"A query is at most {MAX_QUERY_BYTES} bytes long.")
    try:
        question: Query = _decode(query)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RefusedError("bad_query", f"That is not a query: {visible(str(error))}.") from None
    if question.language not in LANGUAGES:
        raise RefusedError("bad_query", f"The language must be one of {', '.join(LANGUAGES)}.")
    return question
