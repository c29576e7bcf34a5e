"""The studio's bucket in NATS, followed over one connection. Any fault is a NatsError."""

import asyncio
import contextlib
import secrets
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, Self

import msgspec
import structlog

from croupier.link import nats
from croupier.studio.entries import Entry
from croupier.studio.merge import Shared

if TYPE_CHECKING:
    from nats.js import JetStreamContext
    from nats.js.kv import KeyValue

BUCKET: Final = "croupier-studio"
INBOX: Final = "_INBOX_studio"
"""Of its own, so that no other user of the server can overhear what is delivered to it."""
TIMEOUT_S: Final = 5.0
_ID: Final = "id"

_read_entry: Final = msgspec.json.Decoder[Entry](Entry).decode
_log = structlog.get_logger()


class Bucket:
    id: str
    """Made with the bucket, so that one that was emptied, or is another studio's, is known."""

    def __init__(self, options: nats.NatsConnection, base: Path, table: str) -> None:
        self.entries: dict[str, Shared[Any]] = {}
        self._options, self._base, self._name = options, base, f"croupier {table} studio"
        self._revisions: dict[str, int] = {}
        """Of each key, even one that was deleted or cannot be read."""
        self._changed: set[str] = set()
        self._complaint: Exception | None = None

    @contextlib.asynccontextmanager
    async def followed(self) -> AsyncIterator[Self]:
        """Makes the bucket if need be. `entries` is whole on entering, and is kept up to date."""
        async with self._connected() as jetstream:
            with self._faults():
                await self._open(jetstream)
                watcher = await self._store.watchall(inactive_threshold=4 * TIMEOUT_S)
                while update := await watcher.updates(TIMEOUT_S):  # type: ignore[no-untyped-call]
                    self._hear(update)
            following = asyncio.create_task(self._follow(watcher))
            try:
                yield self
            finally:
                following.cancel()

    async def exists(self) -> bool:
        """Connects and asks, changing nothing."""
        async with self._connected() as jetstream:
            with self._faults():
                return await _find(jetstream) is not None

    def take_changed(self) -> set[str]:
        changed, self._changed = self._changed, set()
        return changed

    async def confirm(self) -> None:
        """That the server still answers, and that this is still the same bucket."""
        with self._faults():
            if await self._read_id() != self.id:
                raise nats.NatsError(f"The bucket {BUCKET} was emptied or replaced.")

    async def put(self, entry: Entry, over: int) -> int | None:
        """Its revision, or None if another table has written since the revision `over`."""
        from nats.js.errors import KeyWrongLastSequenceError

        with self._faults():
            try:
                revision = await self._store.update(entry.key, msgspec.json.encode(entry), over)
            except KeyWrongLastSequenceError:
                return None
        self._note(entry.key, entry, revision)
        return revision

    def revision_of(self, key: str) -> int:
        return self._revisions.get(key, 0)

    @contextlib.asynccontextmanager
    async def _connected(self) -> AsyncIterator["JetStreamContext"]:
        async def complain(error: Exception) -> None:
            self._complaint = error

        client = await nats.connect(
            self._options, self._base, name=self._name, inbox_prefix=INBOX, error_cb=complain
        )
        try:
            yield client.jetstream(timeout=TIMEOUT_S)
        finally:
            await nats.disconnect(client)

    @contextlib.contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            fault = nats.jetstream_fault(self._options, error, self._complaint)
            raise nats.NatsError(f"{fault}.") from None

    async def _open(self, jetstream: "JetStreamContext") -> None:
        from nats.js.errors import KeyWrongLastSequenceError

        self._store = await _find(jetstream) or await jetstream.create_key_value(bucket=BUCKET)
        while (found := await self._read_id()) is None:
            with contextlib.suppress(KeyWrongLastSequenceError):
                await self._store.create(_ID, secrets.token_hex(16).encode())
        self.id = found

    async def _read_id(self) -> str | None:
        from nats.js.errors import KeyNotFoundError

        try:
            return ((await self._store.get(_ID)).value or b"").decode(errors="replace")
        except KeyNotFoundError:
            return None

    async def _follow(self, watcher: "KeyValue.KeyWatcher") -> None:
        async for update in watcher:
            if update is not None:
                self._hear(update)

    def _hear(self, update: "KeyValue.Entry") -> None:
        """What cannot be read counts as missing, so a table that has the true entry mends it."""
        if update.key == _ID:
            return
        entry = None
        if update.operation is None:
            with contextlib.suppress(msgspec.DecodeError, UnicodeError, RecursionError):
                entry = _read_entry(update.value or b"")
            if entry is None or entry.key != update.key:
                _log.warning("an entry of the studio cannot be read", key=update.key[:100])
                entry = None
        self._note(update.key, entry, update.revision or 0)

    def _note(self, key: str, entry: Entry | None, revision: int) -> None:
        if revision <= self.revision_of(key):
            return
        self._revisions[key] = revision
        self._changed.add(key)
        self.entries.pop(key, None)
        if entry is not None:
            self.entries[key] = Shared[Any](entry, revision)


async def _find(jetstream: "JetStreamContext") -> "KeyValue | None":
    from nats.js.errors import BucketNotFoundError

    try:
        return await jetstream.key_value(BUCKET)
    except BucketNotFoundError:
        return None
