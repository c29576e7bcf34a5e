"""A signed-in member of staff, at the end of a staff link."""

import asyncio
import contextlib
import ssl
from collections.abc import AsyncIterator, Callable

import msgspec

from croupier.errors import CroupierError
from croupier.link.client import SILENCE_S, CutOffError, Link
from croupier.link.target import Target
from croupier.table.commands import Command
from croupier.wire import link as wire
from croupier.wire.views import StaffView


class SignInError(CroupierError):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Staff:
    """`state` is always the latest view that the table has sent."""

    link: Link
    state: StaffView

    def __init__(self) -> None:
        self._changed = asyncio.Event()

    async def command(self, command: Command, *, step: int | None = None) -> wire.Reply:
        """Give a command, naming the step of the latest view unless told another."""
        return await self.link.command(command, step=step)

    async def until(self, condition: Callable[[StaffView], object]) -> StaffView:
        while not condition(self.state):
            if not self.link.is_open:
                raise CutOffError("The link to the table was lost.")
            self._changed.clear()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(0.25):
                    await self._changed.wait()
        return self.state

    def on_push(self, message: wire.FromTable) -> None:
        if isinstance(message, wire.Shown):
            self.state = message.state
            self._changed.set()


@contextlib.asynccontextmanager
async def signed_in(target: Target, name: str, pin: str) -> AsyncIterator[Staff]:
    try:
        msgspec.convert({"id": 0, "name": name, "pin": pin}, wire.SignIn)
        (name + pin).encode()
    except (msgspec.ValidationError, UnicodeError):
        # The table would only hang up on it.
        raise SignInError("wrong_pin", "That name or PIN is wrong.") from None
    staff = Staff()
    staff.link = Link(*await _connect(target), staff.on_push)
    await staff.link.start(wire.Hello())
    try:
        reply = await staff.link.sign_in(name, pin)
        if not reply.ok:
            raise SignInError(reply.code, reply.message)
        yield staff
    finally:
        await staff.link.close()


async def _connect(target: Target) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    try:
        async with asyncio.timeout(SILENCE_S):
            return await asyncio.open_connection(*target.address, ssl=_tls(target))
    except ssl.SSLCertVerificationError as error:
        raise CutOffError(
            f"The certificate of {target.address} is not trusted ({error.verify_message}): "
            "name the right one with --trust."
        ) from None
    except ssl.SSLError as error:
        raise CutOffError(f"TLS with {target.address} failed ({error.reason}).") from None
    except OSError:
        raise CutOffError(
            f"No table answers at {target.address}: start it with `croupier serve`."
        ) from None


def _tls(target: Target) -> ssl.SSLContext | None:
    if not target.tls:
        return None
    context = ssl.create_default_context(cafile=target.trusted)
    context.check_hostname = not target.pinned
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    return context
