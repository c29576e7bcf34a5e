"""What a gateway asks of the table for a signed-in player: a fresh balance, and a later token."""

import asyncio

import msgspec

from croupier.auth.sessions import SESSION_OVER, SignedIn
from croupier.gateway.fan_out import Connection
from croupier.gateway.table_session import TableSession
from croupier.link.client import CutOffError
from croupier.wire import feed
from croupier.wire import link as wire


async def wait_for_balance(connection: Connection, session: TableSession) -> None:
    """Before a casino's player's first `state`. A balance that comes later is sent as news."""
    if (signed_in := connection.signed_in) is None or signed_in.visit is None:
        return
    if session.allowances[signed_in.account].spend_on_upkeep(connection.heard_at):
        asking = asyncio.create_task(_ask_casino(signed_in, session))
        await asyncio.wait([asking], timeout=connection.bounds.balance_s)


async def refresh(
    request: feed.Refresh, signed_in: SignedIn, connection: Connection, session: TableSession
) -> None:
    """The table tells the balance to each of the player's connections."""
    if signed_in.visit is None:
        why = "This table keeps your balance, and tells you each change."
        connection.send(feed.Refused(request.id, "no_casino", why))
    elif fault := await _ask_casino(signed_in, session):
        connection.send(feed.Refused(request.id, "cut_off", str(fault)))


async def renew(
    request: feed.Renew, signed_in: SignedIn, connection: Connection, session: TableSession
) -> None:
    if not session.cached.verifier.is_renewable(signed_in):
        connection.send(feed.Refused(request.id, "session_over", SESSION_OVER))
        return
    try:
        async with session.renewing:
            if not connection.is_open:
                return
            reply = await session.link.request(
                lambda number: wire.Renew(number, signed_in.first, signed_in.began_at)
            )
    except CutOffError as fault:
        connection.send(feed.Refused(request.id, "cut_off", str(fault)))
        return
    if not reply.ok:
        connection.send(feed.Refused(request.id, "session_over", reply.message))
        return
    renewal = msgspec.json.decode(reply.data, type=wire.Renewal)
    signed_in.expires_at = renewal.expires_at
    view = session.cached.session_view(signed_in)
    connection.send(feed.Renewed(request.id, renewal.token, view.expires_at, view.renewable))


async def _ask_casino(signed_in: SignedIn, session: TableSession) -> CutOffError | None:
    visit_id = signed_in.visit.session if signed_in.visit else None
    try:
        await session.link.request(lambda number: wire.Refresh(number, signed_in.account, visit_id))
    except CutOffError as fault:
        return fault
    return None
