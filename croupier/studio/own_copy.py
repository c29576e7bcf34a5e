"""The table's side of each entry, and what it last agreed with the studio.

Staff are read from the staff list, and blocks from the journal. `studio.db` keeps the agreements,
and the blocks as far as the journal has been read. No backup holds it, and it is emptied when the
journal is restored: a table that has no agreements joins, which is always safe.
"""

import contextlib
import sqlite3
from collections.abc import Mapping
from typing import Any, Final

import msgspec
import structlog

from croupier.auth.roster import Roster
from croupier.folder import Folder
from croupier.journal.history import decode_event
from croupier.journal.reader import JournalReader
from croupier.journal.schema import GENESIS
from croupier.studio.entries import Block, Entry, Member
from croupier.studio.merge import Agreed, Held
from croupier.table import events as ev
from croupier.table.commands import STUDIO

ENTRIES_UNSAVED: Final = 10_000
"""At most so many, none of them a block, are read again after a restart."""
_KINDS: Final = (ev.kind_of(ev.Blocked), ev.kind_of(ev.Restored))
_SCHEMA: Final = """
CREATE TABLE IF NOT EXISTS progress (position INTEGER, hash BLOB, bucket TEXT);
CREATE TABLE IF NOT EXISTS blocks (key TEXT PRIMARY KEY, entry BLOB, mark INTEGER);
CREATE TABLE IF NOT EXISTS agreed (
    key TEXT PRIMARY KEY, entry BLOB, mark INTEGER, revision INTEGER
);
"""

_encode: Final = msgspec.json.encode
_read_entry: Final = msgspec.json.Decoder[Entry](Entry).decode
_log = structlog.get_logger()


class OwnCopy:
    """Its calls block. After one has raised, it is to be closed and made anew."""

    def __init__(self, folder: Folder) -> None:
        self.roster = Roster(folder.staff)
        self.held: dict[str, Held[Any]] = {}
        self.agreed: dict[str, Agreed[Any]] = {}
        self.position = self._saved_position = 0
        """How far the journal has been read."""
        self._bucket = ""
        self._staff: set[str] = set()
        with contextlib.ExitStack() as stack:
            self._journal = stack.enter_context(JournalReader.open(folder.journal))
            self._database = stack.enter_context(contextlib.closing(_open(folder)))
            self._load()
            self.close = stack.pop_all().close

    @property
    def unshared(self) -> int:
        """How many entries the studio has yet to hear of."""
        marks = {key: agreed.mark for key, agreed in self.agreed.items()}
        return sum(held.mark != marks.get(key) for key, held in self.held.items())

    def refresh(self, position: int) -> set[str]:
        """Read the staff, and the journal up to a position. Returns the keys that have changed."""
        return self._read_blocks(position) | self._read_staff()

    def belong_to(self, bucket: str) -> None:
        if bucket != self._bucket:
            self._bucket = bucket
            with self._database:
                self._forget_agreements()
                self._save_progress()

    def agree(self, agreements: Mapping[str, Agreed[Any]]) -> None:
        news = {key: each for key, each in agreements.items() if each != self.agreed.get(key)}
        rows = [(key, _encode(each.entry), each.mark, each.revision) for key, each in news.items()]
        with self._database:
            self._database.executemany("REPLACE INTO agreed VALUES (?, ?, ?, ?)", rows)
        self.agreed |= news

    def _load(self) -> None:
        select = self._database.execute
        position, hash_, bucket = select("SELECT * FROM progress").fetchone() or (0, GENESIS, "")
        if self._journal.hash_at(position) != hash_:
            self._database.executescript(
                "BEGIN; DELETE FROM progress; DELETE FROM blocks; DELETE FROM agreed; COMMIT;"
            )
            return
        self.position = self._saved_position = position
        self._bucket = bucket
        for key, entry, mark in select("SELECT * FROM blocks"):
            self.held[key] = Held[Any](_read_entry(entry), mark)
        for key, entry, mark, revision in select("SELECT * FROM agreed"):
            self.agreed[key] = Agreed[Any](_read_entry(entry), mark, revision)

    def _read_staff(self) -> set[str]:
        now = {}
        for each in self.roster.everyone():
            member = Member(each.name, each.role, each.pin_hash, bool(each.enabled))
            now[member.key] = Held(member, each.changes)
        changed = {key for key in self._staff | now.keys() if now.get(key) != self.held.get(key)}
        for key in self._staff - now.keys():
            del self.held[key]
        self.held |= now
        self._staff = set(now)
        return changed

    def _read_blocks(self, position: int) -> set[str]:
        """A block's mark is the position of the last one that was given at this table."""
        if position <= self.position:
            return set()
        changed, was_restored = set(), False
        for row in self._journal.at(position).rows(self.position, _KINDS):
            if not isinstance(event := decode_event(row.kind, row.body), ev.Blocked):
                was_restored = True
                continue
            block = Block(event.player, event.on, event.reason)
            before = self.held.get(block.key, Held(block, 0))
            mark = before.mark if row.actor == STUDIO.name else row.position
            self.held[block.key] = Held(block, mark)
            changed.add(block.key)
        self.position = position
        if changed or was_restored or position - self._saved_position > ENTRIES_UNSAVED:
            rows = [(key, _encode(self.held[key].entry), self.held[key].mark) for key in changed]
            with self._database:
                self._database.executemany("REPLACE INTO blocks VALUES (?, ?, ?)", rows)
                if was_restored:
                    self._forget_agreements()
                self._save_progress()
        return changed

    def _forget_agreements(self) -> None:
        self._database.execute("DELETE FROM agreed")
        self.agreed.clear()

    def _save_progress(self) -> None:
        progress = self.position, self._journal.hash_at(self.position), self._bucket
        self._database.execute("DELETE FROM progress")
        self._database.execute("INSERT INTO progress VALUES (?, ?, ?)", progress)
        self._saved_position = self.position


def _open(folder: Folder) -> sqlite3.Connection:
    try:
        return _connect(folder)
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError as error:
        _log.warning("studio.db is damaged, so the table joins anew", cause=str(error))
        folder.studio.unlink()
        return _connect(folder)


def _connect(folder: Folder) -> sqlite3.Connection:
    folder.studio.touch(mode=0o600)
    database = sqlite3.connect(folder.studio)
    try:
        database.executescript(_SCHEMA)
        if (verdict := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict)
    except sqlite3.Error:
        database.close()
        raise
    return database
