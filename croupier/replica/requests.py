"""Requests to JetStream, over a connection that is made when it is needed."""

from pathlib import Path
from typing import TYPE_CHECKING, Final, TypeVar

import msgspec

from croupier.link import nats
from croupier.replica.errors import UnreachableError

if TYPE_CHECKING:
    from croupier.link.nats_client import ClosingClient

INBOX: Final = "_INBOX_replica"
"""Its own, so that permissions can keep other users from overhearing the answers."""


class Fault(msgspec.Struct):
    err_code: int = 0
    description: str = ""


class Answer(msgspec.Struct, kw_only=True):
    error: Fault | None = None


_A = TypeVar("_A", bound=Answer)


class Requests:
    def __init__(
        self, connection: nats.NatsConnection, base: Path, *, name: str, timeout_s: float
    ) -> None:
        self._connection, self._base, self._name = connection, base, name
        self._timeout_s = timeout_s
        self._servers: list[str] = nats.client_arguments(connection, base)["servers"]
        self._client: ClosingClient | None = None
        self._complaint: Exception | None = None

    @property
    def is_connected(self) -> bool:
        return self._client is not None and self._client.is_connected

    async def connect(self) -> "ClosingClient":
        if self._client is None or not self._client.is_connected:
            await self.close()
            self._complaint = None
            servers = self._servers
            # The next time, another is tried first: this one may be frozen, or cut off.
            self._servers = [*servers[1:], servers[0]]
            try:
                self._client = await nats.connect(
                    self._connection,
                    self._base,
                    name=self._name,
                    servers=servers,
                    connect_timeout=self._timeout_s,
                    inbox_prefix=INBOX,
                    error_cb=self._on_complaint,
                )
            except nats.NatsError as error:
                raise UnreachableError(str(error)) from None
        return self._client

    async def ask(
        self, subject: str, body: bytes, kind: type[_A], headers: dict[str, str] | None = None
    ) -> _A:
        """Never connects, so that the caller knows when the server may be another."""
        from nats.errors import ConnectionClosedError, Error, NoRespondersError

        client = self._client
        try:
            if client is None:
                raise ConnectionClosedError
            reply = await client.request_directly(subject, body, self._timeout_s, headers)
            return msgspec.json.decode(reply, type=kind)
        except NoRespondersError:
            is_api = subject.startswith("$JS.")
            raise self.unusable(
                "JetStream is not switched on there" if is_api else "the stream does not answer"
            ) from None
        except (Error, OSError, msgspec.DecodeError) as error:
            fault = self.unusable(nats.describe(self._complaint or error))
            if client is self._client:
                await self.close()
            raise fault from None

    def unusable(self, cause: str) -> UnreachableError:
        where, cause = self._connection.where, self._connection.scrub(cause)
        return UnreachableError(f"NATS at {where} cannot be used: {cause}.")

    async def close(self) -> None:
        client, self._client = self._client, None
        if client is not None:
            client.abort()  # Nothing that was given up on is sent late, and nothing is waited for.
            await nats.disconnect(client)

    async def _on_complaint(self, error: Exception) -> None:
        self._complaint = error
