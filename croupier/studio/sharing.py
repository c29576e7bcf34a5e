"""Keeps a table and its studio in agreement. It runs in the office, so no card waits for NATS.

Invariants:
- Each write, to the bucket, the staff list or the journal, names what it replaces, and fails if
  that has changed. The entry is then merged again, so two changes at once lose nothing.
- An agreement is stored only after both sides hold it. A crash in between leaves an entry that
  looks changed on both sides, which can keep a bar but never lifts one.
"""

import asyncio
import sqlite3
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import Any, Final, TypeAlias, TypeVar

import structlog

from croupier.errors import CroupierError, RefusedError
from croupier.folder import Folder
from croupier.link.nats import NatsConnection, NatsError
from croupier.studio.bucket import Bucket
from croupier.studio.entries import Block, Member
from croupier.studio.merge import Agreed, Held, Merged, merge
from croupier.studio.own_copy import OwnCopy
from croupier.wire import link as wire
from croupier.wire.staff import STUDIO_SENDER
from croupier.wire.views import PublisherHealth
from drivers.backoff import Backoff

LOOK_EVERY_S: Final = 0.2
CONFIRM_EVERY_S: Final = 1.0
TABLE_TIMEOUT_S: Final = 10.0
ENTRIES_A_ROUND: Final = 50
"""Their blocks are one transaction of the table's, which a card may have to wait for."""

Request: TypeAlias = Callable[[Callable[[int], wire.ToTable], float], Awaitable[bytes]]
_T = TypeVar("_T")

_log = structlog.get_logger()


class Sharing:
    def __init__(self, options: NatsConnection, folder: Folder, table: str, request: Request):
        self.health = PublisherHealth(STUDIO_SENDER, 0)
        self.tried = asyncio.Event()
        """Set once the table has caught up with the studio, or has failed to."""
        self._new_bucket = partial(Bucket, options, folder.path, table)
        self._folder, self._request = folder, request
        self._position = 0
        self._has_position = asyncio.Event()
        self._backoff = Backoff(first_s=0.1, longest_s=2.0)
        self._thread = ThreadPoolExecutor(1, "studio")

    def committed(self, position: int) -> None:
        self._position = max(self._position, position)
        self._has_position.set()

    async def run(self) -> None:
        await self._has_position.wait()
        while True:
            try:
                await self._run_on_own_copy()
            except RefusedError as refusal:
                self._fail(refusal.message)
            except TimeoutError:
                self._fail("The table did not answer in time.")
            except (CroupierError, sqlite3.Error, OSError) as error:
                self._fail(str(error))
            except Exception:  # The archive and the publishers must go on.
                _log.exception("sharing with the studio has failed")
                self._fail("It has failed: see the table's log.")
            await self._backoff.wait()

    async def _run_on_own_copy(self) -> None:
        own = await self._aside(OwnCopy, self._folder)
        try:
            while True:
                try:
                    async with self._new_bucket().followed() as bucket:
                        await self._keep_agreeing(own, bucket)
                except NatsError as error:
                    await self._aside(own.refresh, self._position)
                    self._fail(str(error), own.unshared)
                await self._backoff.wait()
        finally:
            self._thread.submit(own.close)

    async def _keep_agreeing(self, own: OwnCopy, bucket: Bucket) -> None:
        await self._aside(own.refresh, self._position)
        await self._aside(own.belong_to, bucket.id)
        # Backwards, so that the staff do not wait behind a long list of blocks.
        due = dict.fromkeys(sorted(own.held.keys() | bucket.take_changed(), reverse=True))
        confirmed_at = time.monotonic()
        while True:
            if time.monotonic() - confirmed_at > CONFIRM_EVERY_S:
                await bucket.confirm()
                confirmed_at = time.monotonic()
            changed = await self._aside(own.refresh, self._position)
            due |= dict.fromkeys(changed | bucket.take_changed())
            keys = list(islice(due, ENTRIES_A_ROUND))
            for key in keys:
                del due[key]
            again = await self._agree_on(keys, own, bucket)
            due |= dict.fromkeys(again)
            if not due:
                self._succeed()
            if again or not due:
                await asyncio.sleep(LOOK_EVERY_S)

    async def _agree_on(self, keys: list[str], own: OwnCopy, bucket: Bucket) -> list[str]:
        """Returns those that changed meanwhile, and so must be merged again."""
        keys = [key for key in keys if key in own.held or key in bucket.entries]
        agreements: dict[str, Agreed[Any]] = {}
        blocks: list[Block] = []
        for key in keys:
            ours, revision = own.held.get(key), bucket.revision_of(key)
            merged = merge(ours, bucket.entries.get(key), own.agreed.get(key))
            entry = merged.entry
            if merged.must_share and not (revision := await bucket.put(entry, revision) or 0):
                continue
            if isinstance(entry, Member):
                if not await self._take_member(merged, ours, own):
                    continue
            elif entry.on != (ours is not None and ours.entry.on):
                blocks.append(entry)
            agreements[key] = Agreed(entry, ours.mark if ours else 0, revision)
        if blocks and not await self._take_blocks(blocks, own):
            for block in blocks:
                del agreements[block.key]
        if agreements:
            await self._aside(own.agree, agreements)
        return [key for key in keys if key not in agreements]

    async def _take_member(
        self, merged: Merged[Member], ours: Held[Member] | None, own: OwnCopy
    ) -> bool:
        member = merged.entry
        if ours is not None and ours.entry == member:
            return True
        if merged.clashing_role:  # First, since the role that is taken leaves no trace of it.
            clashes: list[tuple[str, str, str]] = [(member.name, merged.clashing_role, member.role)]
            await self._tell_table(partial(wire.FromStudio, seen=own.position, clashes=clashes))
        fields = member.name, member.role, member.pin_hash, member.enabled
        return await self._aside(own.roster.take, *fields, ours.mark if ours else -1)

    async def _take_blocks(self, blocks: list[Block], own: OwnCopy) -> bool:
        taken = [(block.account, block.on, block.reason) for block in blocks]
        try:
            await self._tell_table(partial(wire.FromStudio, seen=own.position, blocks=taken))
        except RefusedError as refusal:
            if refusal.code != "stale_step":
                raise
            return False
        return True

    async def _tell_table(self, build: Callable[[int], wire.ToTable]) -> None:
        self.committed(int(await self._request(build, TABLE_TIMEOUT_S)))

    async def _aside(self, work: Callable[..., _T], *arguments: object) -> _T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)

    def _succeed(self) -> None:
        if self.health.error or not self.tried.is_set():
            _log.info("the table agrees with the studio")
        self.health = PublisherHealth(STUDIO_SENDER, 0)
        self._backoff.reset()
        self.tried.set()

    def _fail(self, fault: str, unshared: int | None = None) -> None:
        if (fault := fault.rstrip(".")) != self.health.error:
            _log.warning("the table works from its own copy of the studio", cause=fault)
        lag = self.health.lag if unshared is None else unshared
        self.health = PublisherHealth(STUDIO_SENDER, lag, fault)
        self.tried.set()
