"""A table's stream in JetStream: finding its end, appending under the fence, and reading it.

Invariants:
- Every message is sent with the sequence that it must follow, so of two writers only one gets in.
- None has a `Nats-Msg-Id`: NATS 2.9 looks for duplicates first, and would acknowledge the loser.
- A part is sent only once the one before it is acknowledged. Sent together, a second part could
  follow a spare's takeover that had beaten the first.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, NamedTuple, Self

import msgspec

from croupier.journal.schema import Row
from croupier.link.nats import NatsConnection
from croupier.replica import messages
from croupier.replica.errors import GapError, MissingError, ReplicaError
from croupier.replica.messages import Assembler, Message, Record
from croupier.replica.requests import Answer, Fault, Requests

if TYPE_CHECKING:
    from croupier.link.nats_client import ClosingClient

TIMEOUT_S: Final = 5.0
PART_BYTES: Final = 512 * 1024
READ_AHEAD: Final = 32
POLL_S: Final = 0.2
CLUSTER_COPIES: Final = 3
DAY_NS: Final = 24 * 3600 * 10**9

_HEADER_BYTES: Final = 256
_NO_MESSAGE: Final = 10037
_NAME_IN_USE: Final = 10058
_NO_STREAM: Final = 10059
_WRONG_SEQUENCE: Final = (10071, 10164)


class End(NamedTuple):
    """The stream's last message."""

    sequence: int
    record: Record | None
    """None if there never was one, when `sequence` is 0, or if all have aged out."""


class MovedError(ReplicaError):
    """The stream does not end where it was thought to: someone else wrote, or it lost its end."""

    def __init__(self, end: End) -> None:
        super().__init__(f"The replica now ends at message {end.sequence}, which was not expected.")
        self.end = end


class Held(msgspec.Struct, frozen=True):
    messages: int = 0
    bytes: int = 0
    first_seq: int = 0
    last_seq: int = 0
    last_ts: str = ""


class Server(NamedTuple):
    is_clustered: bool
    version: tuple[int, int]


class Copy(msgspec.Struct, frozen=True):
    name: str
    current: bool = False
    offline: bool = False


class Copies(msgspec.Struct, frozen=True):
    replicas: tuple[Copy, ...] = ()
    """All but the leader's."""


class Info(Answer):
    config: dict[str, Any] = msgspec.field(default_factory=dict)
    state: Held = Held()
    cluster: Copies = Copies()


class _Stored(msgspec.Struct):
    data: bytes = b""


class _Got(Answer):
    message: _Stored | None = None


class _Acknowledgement(Answer):
    seq: int = 0


class Stream:
    """For one task at a time. It connects when it must, and again after any failure.

    Any method that asks NATS can raise UnreachableError, MissingError or FormatError.
    """

    def __init__(
        self, connection: NatsConnection, base: Path, table: str, *, timeout_s: float = TIMEOUT_S
    ) -> None:
        """The connection's files are relative to `base`. `timeout_s` is for each request."""
        self.name = f"CROUPIER_REPLICA_{table}"
        self.subject = f"croupier.{table}.replica"
        self.where = connection.where
        self._requests = Requests(
            connection, base, name=f"croupier {table} replica", timeout_s=timeout_s
        )
        self._seen: End | None = None
        """The end, if this very connection has shown it and nothing has been unclear since."""
        self._held = Held()
        self._read_to = 0

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._requests.close()

    async def create(self, *, keep_days: int, copies: int | None = None) -> None:
        """Make the stream, unless it is there."""
        server = await self.server()
        config = {
            "name": self.name,
            "subjects": [self.subject],
            "storage": "file",
            "num_replicas": copies or (CLUSTER_COPIES if server.is_clustered else 1),
            "max_age": keep_days * DAY_NS,
            "discard": "new",
            "deny_delete": True,
            "deny_purge": True,
        }
        answer = await self._api("CREATE", config)
        if answer.error and answer.error.err_code != _NAME_IN_USE:
            raise self._refused(answer.error)

    async def configure(self, *, keep_days: int, copies: int | None = None) -> None:
        """Bring the stream into line with changed settings. Only its writer should."""
        config = (await self.info()).config
        wanted = config | {"max_age": keep_days * DAY_NS}
        if copies:
            wanted["num_replicas"] = copies
        if wanted != config and (error := (await self._api("UPDATE", wanted)).error):
            raise self._refused(error)

    async def server(self) -> Server:
        client = await self._connect()
        version = client.connected_server_version
        return Server(client.is_clustered, (version.major, version.minor))

    async def info(self) -> Info:
        info = await self._api("INFO", {})
        if info.error:
            raise self._refused(info.error)
        return info

    async def end(self) -> End:
        """A cluster's new leader can give an earlier end for a moment. `append` is never fooled."""
        held = (await self.info()).state
        seen, self._seen = self._seen, None
        if seen is None or seen.sequence != held.last_seq or held != self._held:
            last = await self._get(held.last_seq) if held.messages else None
            seen = End(held.last_seq, last.record if last else None)
        self._seen, self._held = seen, held
        return seen

    async def next_end(self, after: End) -> End:
        """Wait until the stream ends elsewhere."""
        while (end := await self.end()) == after:  # noqa: ASYNC110
            await asyncio.sleep(POLL_S)
        return end

    async def append_entries(
        self, after: End, rows: Sequence[Row], *, previous: bytes, writer: str, waiting: bool
    ) -> End:
        """Append whole commits, which follow the entry whose hash is `previous`.

        Raises MovedError unless the stream ends at `after`. After an UnreachableError, or being
        cancelled, the same call is safe: it finds what was stored, and sends only the rest.
        """
        _check_follows(after, rows[0].position - 1, previous)
        room = (await self._connect()).max_payload - _HEADER_BYTES - messages.RECORD_BYTES
        if room <= 0:
            raise self._requests.unusable("its max_payload is too small")
        parts = messages.split(
            rows,
            previous=previous,
            writer=writer,
            waiting=waiting,
            part_bytes=min(PART_BYTES, room),
        )
        return await self._append(after, parts)

    async def append_record(self, after: End, record: Record) -> End:
        """Append a takeover or a mode, on the same terms as `append_entries`."""
        _check_follows(after, record.position, record.hash)
        await self._connect()
        return await self._append(after, [Message(record)])

    async def read(self, position: int, end: End) -> AsyncIterator[list[Row]]:
        """The entries after `position` and up to `end`. Each list ends where a commit does.

        Raises GapError if the stream lacks any. Their chain is for the caller to check.
        """
        if end.record is None or end.record.position <= position:
            return
        await self._connect()
        assembler = Assembler()
        for start in range(await self._find(position, end), end.sequence + 1, READ_AHEAD):
            sequences = range(start, min(start + READ_AHEAD, end.sequence + 1))
            for sequence, message in zip(sequences, await self._get_all(sequences), strict=True):
                rows = assembler.add(message) if message else []
                if rows and rows[-1].position > position:
                    if rows[0].position > position + 1:
                        raise self._gap(position, rows[0].position)
                    rows = rows[position + 1 - rows[0].position :]
                    position, self._read_to = rows[-1].position, sequence
                    yield rows
        if position < end.record.position:
            raise self._gap(position, end.record.position + 1)

    async def _append(self, after: End, parts: list[Message]) -> End:
        end = after if self._seen == after else await self.end()
        while (stored := _parts_stored(after, parts, end)) < len(parts):
            self._seen = None
            if await self._publish(end.sequence, parts[stored]):
                end = self._seen = End(end.sequence + 1, parts[stored].record)
            elif (found := await self.end()) != end:
                end = found
            else:
                raise self._requests.unusable("its servers do not yet agree where the stream ends")
        return end

    async def _publish(self, after: int, message: Message) -> bool:
        """False if the stream does not end at that sequence."""
        headers = {"Nats-Expected-Last-Sequence": str(after)}
        answer = await self._requests.ask(self.subject, message.encode(), _Acknowledgement, headers)
        if answer.error and answer.error.err_code not in _WRONG_SEQUENCE:
            raise self._refused(answer.error)
        return answer.error is None and answer.seq == after + 1

    async def _find(self, position: int, end: End) -> int:
        """The sequence from which to read what follows `position`."""
        last_read = await self._get(self._read_to) if self._read_to else None
        if last_read and last_read.record.position == position:
            return max(1, self._read_to - last_read.record.part + 1)
        low, high, part = 1, end.sequence, end.record.part if end.record else 1
        while low < high:
            middle = (low + high) // 2
            message = await self._get(middle)
            if message and message.record.position > position:
                high, part = middle, message.record.part
            else:
                low = middle + 1
        return max(1, high - part + 1)

    async def _get_all(self, sequences: range) -> list[Message | None]:
        tasks = [asyncio.create_task(self._get(sequence)) for sequence in sequences]
        try:
            return await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _get(self, sequence: int) -> Message | None:
        """None if it has aged out."""
        subject = f"$JS.API.STREAM.MSG.GET.{self.name}"
        got = await self._requests.ask(subject, b'{"seq":%d}' % sequence, _Got)
        if got.error and got.error.err_code != _NO_MESSAGE:
            raise self._refused(got.error)
        return messages.decode(got.message.data) if got.message else None

    async def _api(self, verb: str, request: dict[str, Any]) -> Info:
        await self._connect()
        subject = f"$JS.API.STREAM.{verb}.{self.name}"
        return await self._requests.ask(subject, msgspec.json.encode(request), Info)

    async def _connect(self) -> "ClosingClient":
        if not self._requests.is_connected:
            # A server that lost its end may since have reached the same sequence under a spare.
            self._seen = None
        return await self._requests.connect()

    def _refused(self, fault: Fault) -> ReplicaError:
        if fault.err_code == _NO_STREAM:
            return MissingError(f"NATS at {self.where} has no stream {self.name}.")
        return self._requests.unusable(fault.description)

    def _gap(self, position: int, next_held: int) -> GapError:
        return GapError(
            f"The replica at {self.where} no longer has entries {position + 1} to {next_held - 1}: "
            "start from a later backup."
        )


def _check_follows(after: End, position: int, last_hash: bytes) -> None:
    if after.record and (after.record.position, after.record.hash) != (position, last_hash):
        raise ReplicaError(
            f"The replica ends at entry {after.record.position} of another history than this "
            f"journal's, which goes on from entry {position}."
        )


def _parts_stored(after: End, parts: list[Message], end: End) -> int:
    """Raises MovedError if the stream ends with anything but `after` or one of the parts."""
    stored = end.sequence - after.sequence
    if stored == 0 and end.record in (after.record, None):
        return 0
    if 0 < stored <= len(parts) and end.record == parts[stored - 1].record:
        return stored
    raise MovedError(end)
