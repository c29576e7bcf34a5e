"""The API's operations for closing the books. The archive replies to them all."""

from typing import Annotated, Final

from msgspec import Meta, Struct
from msgspec.structs import asdict

from croupier.money.payments import PaymentStatus
from croupier.office import round_links
from croupier.office.request_fields import Casino, Currency, OfBooks, OfPeriod, Request
from croupier.office.services import Services
from croupier.table.commands import Name, Number
from croupier.wire import queries as q
from croupier.wire.link import encode
from croupier.wire.queries.replies import Grouping
from croupier.wire.times import timestamp

LONGEST_LINK_S: Final = 30 * 24 * 3_600


class Totals(OfPeriod, kw_only=True):
    time_zone: Annotated[Name | None, Meta(description="Such as UTC. The table's by default.")] = (
        None
    )
    day_starts: Annotated[
        q.TimeOfDay | None, Meta(description="Such as 00:00. The table's by default.")
    ] = None


class Reports(OfPeriod, kw_only=True):
    by: Grouping = "day"


class Payments(OfPeriod, kw_only=True):
    exceptions_only: Annotated[
        bool,
        Meta(description="Only those ordered before `since`, and rollbacks of unconfirmed bets."),
    ] = False


class Unpaid(OfBooks, kw_only=True):
    status: PaymentStatus | None = None


class Bets(OfBooks, kw_only=True):
    coup: Number
    player: Name | None = None


class LinkWanted(Request, kw_only=True):
    round: Annotated[Name | None, Meta(description="The id that the casino was sent.")] = None
    coup: Number | None = None
    player: Name | None = None
    casino: Casino = None
    currency: Currency = None
    expires_in_s: Annotated[int, Meta(ge=1, le=LONGEST_LINK_S)] = 3_600


class RoundLink(Struct):
    """`url` is `path` at the address that you called. Behind a proxy, put its own before `path`."""

    url: str
    path: str
    expires_at: str


async def totals(services: Services, request: Totals) -> bytes:
    """Bets, wins and rollbacks by day, casino and currency

    A payment counts on the day that the casino confirmed it, so a day that is over never changes.
    The newest day comes first, and a time takes in the whole of its day.
    """
    return await services.query(q.Totals(**asdict(request)))


async def reports(services: Services, request: Reports) -> bytes:
    """What was staked and paid, by gaming day, croupier's turn or shoe

    It is for one casino and currency, or with neither for the table's own accounts. Each coup
    counts as it now stands, so a correction changes the row of the day on which it was dealt.
    """
    return await services.query(q.Reports(**asdict(request)))


async def payments(services: Services, request: Payments) -> bytes:
    """The payments that ended in a period, the oldest first"""
    return await services.query(q.PastPayments(**asdict(request)))


async def unpaid(services: Services, request: Unpaid) -> bytes:
    """The credits and other payments that casinos have not yet made, the oldest first"""
    return await services.query(q.Payments(**asdict(request)))


async def open_rounds(services: Services, request: OfBooks) -> bytes:
    """The rounds whose end the casino has not yet confirmed, the oldest first"""
    return await services.query(q.OpenRounds(**asdict(request)))


async def balances(services: Services, request: OfBooks) -> bytes:
    """Every account for which the table still holds money"""
    return await services.query(q.Holdings(**asdict(request)))


async def bets(services: Services, request: Bets) -> bytes:
    """A coup's bets, as it now stands

    A coup that is still in play has none.
    """
    return await services.query(q.CoupBets(**asdict(request)))


async def round_link(services: Services, request: LinkWanted) -> bytes:
    """A link to a page that shows one player's round

    Give either `round`, or `coup` and `player`. Whoever has the link can open it, with no key,
    until it expires or the operator's key is changed.
    """
    fields = asdict(request)
    lasts_s, query = fields.pop("expires_in_s"), q.Round(**fields)
    await services.query(query)  # No link is given to a round that is not there.
    path, expires_s = round_links.sign(services.key, query, lasts_s)
    return encode(RoundLink(services.origin + path, path, timestamp(expires_s * 1000)))
