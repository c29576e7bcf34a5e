"""Messages to NATS JetStream, on `croupier.<table>.events` or `croupier.<table>.ledger`.

The two subjects go to two streams, since whoever may read a stream may read all of it.
"""

import contextlib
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
_WRONG_LAST_SEQUENCE: Final = 10071
_MOST_LOOKS: Final = 3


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
        self._usual_stream = f"CROUPIER_{self._topic.upper()}"
        self._may_ask_for_info = True
        self._last_stored: int | None = None
        """The stream's number for our subject's last message: 0 for none, and None if unknown."""
        self.destination = self._nats.where

    async def send(self, message: Message) -> None:
        try:
            if self._client is None or not self._client.is_connected:
                await self._connect()
            await self._append(message)
        except (GapError, DeliveryError):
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
        self._complaint = self._last_stored = None
        name = f"croupier {self._options.table} {self._topic}"
        self._client = await nats.connect(
            self._nats, self._options.folder, name=name, error_cb=self._on_complaint
        )
        self._jetstream: JetStreamContext = self._client.jetstream(timeout=ACK_TIMEOUT_S)

    async def _on_complaint(self, error: Exception) -> None:
        self._complaint = error

    async def _append(self, message: Message) -> None:
        """It names the message before it, since another table may have made a lost stream anew."""
        from nats.js.errors import APIError

        for _ in range(_MOST_LOOKS):
            last, self._last_stored = self._last_stored, None
            if last is None:
                last = await self._look_for_a_gap(message)
            headers = {"Nats-Msg-Id": message.id, "Nats-Expected-Last-Subject-Sequence": str(last)}
            try:
                ack = await self._jetstream.publish(self._subject, message.body, headers=headers)
            except APIError as error:
                if error.err_code != _WRONG_LAST_SEQUENCE:
                    raise
            else:
                self._last_stored = last if ack.duplicate else ack.seq
                return
        raise DeliveryError(f"something else keeps publishing to {self._subject}")

    async def _look_for_a_gap(self, message: Message) -> int:
        """JetStream acknowledges before it syncs, so a server that lost power can fall behind.

        Raises GapError if it has, and otherwise returns its number for our last message.
        """
        from nats.js.errors import NotFoundError

        if (stream := await self._find_stream()) is None:
            await self._make_stream()
        try:
            stored = await self._jetstream.get_last_msg(stream, self._subject) if stream else None
        except NotFoundError:
            stored = None
        if stored is None:
            if message.seq > 1 and (stream is None or await self._has_dropped_nothing(stream)):
                raise GapError(0)
            return 0
        with contextlib.suppress(msgspec.DecodeError):
            last = msgspec.json.decode(stored.data or b"", type=_Stamp)
            if last.epoch == message.epoch and last.seq < message.seq - 1:
                raise GapError(last.seq)
        return stored.seq or 0

    async def _has_dropped_nothing(self, stream: str) -> bool:
        """If so, what it lacks it never had. What its owner's limits took is no loss."""
        from nats.js.errors import NotFoundError

        if self._may_ask_for_info:
            try:
                state = (await self._jetstream.stream_info(stream)).state
            except TimeoutError:
                if "permissions violation" not in str(self._complaint):
                    raise
                self._may_ask_for_info, self._complaint = False, None
            else:
                return state.messages == state.last_seq
        # A stream such as we make drops its oldest first.
        with contextlib.suppress(NotFoundError):
            return stream == self._usual_stream and bool(await self._jetstream.get_msg(stream, 1))
        return False

    async def _find_stream(self) -> str | None:
        from nats.js.errors import NotFoundError

        try:
            return await self._jetstream.find_stream_name_by_subject(self._subject)
        except NotFoundError:
            return None

    async def _make_stream(self) -> None:
        from nats.js.errors import APIError

        name = self._usual_stream
        try:
            await self._jetstream.add_stream(name=name, subjects=[f"croupier.*.{self._topic}"])
        except APIError as error:
            if error.err_code not in (_SUBJECTS_OVERLAP, _NAME_IN_USE):
                raise
            # The operator has a stream of their own for some other table.
            name += f"_{self._options.table}"
            await self._jetstream.add_stream(name=name, subjects=[self._subject])

    def _describe(self, error: Exception) -> str:
        return nats.jetstream_fault(self._nats, error, self._complaint)
