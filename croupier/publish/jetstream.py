"""Messages to NATS JetStream, on `croupier.<table>.events` or `croupier.<table>.ledger`.

The two subjects go to two streams, since whoever may read a stream may read all of it.
"""

from typing import TYPE_CHECKING, Final

import msgspec

from croupier.link import nats
from croupier.publish.interface import DeliveryError, GapError, Message, PublisherOptions

if TYPE_CHECKING:
    from nats.js import JetStreamContext

    from croupier.link.nats_client import ClosingClient

ACK_TIMEOUT_S: Final = 5.0
_SUBJECTS_OVERLAP: Final = 10065
_NAME_IN_USE: Final = 10058


class _Stamp(msgspec.Struct):
    epoch: int = 0
    seq: int = 0


class JetStreamPublisher:
    def __init__(self, options: PublisherOptions) -> None:
        self._nats = nats.NatsOptions.model_validate(dict(options.settings))
        nats.client_arguments(self._nats, options.folder)
        self._options = options
        self._topic = "events" if options.events == "public" else "ledger"
        self._subject = f"croupier.{options.table}.{self._topic}"
        self._client: ClosingClient | None = None
        self._complaint: Exception | None = None
        self.destination = self._nats.where

    async def send(self, message: Message) -> None:
        try:
            if self._client is None or not self._client.is_connected:
                await self._connect()
                await self._look_for_a_gap(message)
            headers = {"Nats-Msg-Id": message.id}
            await self._jetstream.publish(self._subject, message.body, headers=headers)
        except GapError:
            raise
        except Exception as error:
            # Starting afresh makes the stream again, should that be what is missing.
            await self.close()
            raise DeliveryError(self._describe(error)) from None

    async def check(self) -> None:
        """Connect and query JetStream, changing nothing."""
        try:
            await self._connect()
            await self._find_stream()
        except Exception as error:
            raise DeliveryError(self._describe(error)) from None

    async def close(self) -> None:
        client, self._client = self._client, None
        if client is not None:
            await nats.disconnect(client)

    async def _connect(self) -> None:
        await self.close()
        self._complaint = None
        name = f"croupier {self._options.table} {self._topic}"
        self._client = await nats.connect(
            self._nats, self._options.folder, name=name, error_cb=self._on_complaint
        )
        self._jetstream: JetStreamContext = self._client.jetstream(timeout=ACK_TIMEOUT_S)

    async def _on_complaint(self, error: Exception) -> None:
        """A refused permission comes this way, while the request itself only times out."""
        self._complaint = error

    async def _look_for_a_gap(self, message: Message) -> None:
        """JetStream acknowledges before it syncs, so a server that lost power can fall behind."""
        from nats.js.errors import NotFoundError

        if (stream := await self._find_stream()) is None:
            await self._make_stream()
            last = _Stamp(message.epoch, 0)
        else:
            try:
                stored = await self._jetstream.get_last_msg(stream, self._subject)
                last = msgspec.json.decode(stored.data or b"", type=_Stamp)
            except (NotFoundError, msgspec.DecodeError):
                return  # Its owner's limits may have emptied it, which is no loss.
        if last.epoch == message.epoch and last.seq < message.seq - 1:
            raise GapError(last.seq)

    async def _find_stream(self) -> str | None:
        from nats.js.errors import NotFoundError

        try:
            return await self._jetstream.find_stream_name_by_subject(self._subject)
        except NotFoundError:
            return None

    async def _make_stream(self) -> None:
        from nats.js.errors import APIError

        name = f"CROUPIER_{self._topic.upper()}"
        try:
            await self._jetstream.add_stream(name=name, subjects=[f"croupier.*.{self._topic}"])
        except APIError as error:
            if error.err_code not in (_SUBJECTS_OVERLAP, _NAME_IN_USE):
                raise
            # The operator has a stream of their own for some other table.
            name += f"_{self._options.table}"
            await self._jetstream.add_stream(name=name, subjects=[self._subject])

    def _describe(self, error: Exception) -> str:
        from nats.js.errors import APIError, ServiceUnavailableError

        if isinstance(error, nats.NatsError):
            return str(error).rstrip(".")
        if isinstance(error, APIError) and error.description:
            cause = error.description
        elif isinstance(error, ServiceUnavailableError):
            cause = "JetStream is not switched on there"
        else:
            cause = nats.describe(self._complaint or error)
        return f"NATS at {self._nats.where} cannot be used: {self._nats.scrub(cause)}"
