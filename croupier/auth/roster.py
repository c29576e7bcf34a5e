"""The staff and their PINs, in a file of their own so that they can change while the table runs.

Invariants:
- Each change made here, but for a lock, raises the person's `changes`. Taking the studio's word
  does not. That is how the studio's sharing tells whose change it is looking at.
- Every lock ends by itself.
"""

import contextlib
import re
import sqlite3
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Final, Literal, NamedTuple

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from croupier.errors import CroupierError, RefusedError
from croupier.locales.phrases import Phrase, Plural
from croupier.table.commands import STUDIO
from croupier.table.staff import name_key
from croupier.table.state import StaffRole

MAX_WRONG_PINS: Final = 5
FIRST_LOCK_MS: Final = 30_000
LONGEST_LOCK_MS: Final = 3_600_000
MAX_NAME: Final = 64

# The lock-out guards a PIN, which is too short for any hash to guard. So the hash can be quick.
_HASHER: Final = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_FORMAT_1: Final = """
CREATE TABLE IF NOT EXISTS staff (
    key TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    pin_hash TEXT NOT NULL,
    pins INTEGER NOT NULL DEFAULT 1,
    enabled INTEGER NOT NULL DEFAULT 1,
    wrong_pins INTEGER NOT NULL DEFAULT 0
);
PRAGMA user_version = 1;
"""
_FORMAT_2: Final = (
    "ALTER TABLE staff ADD COLUMN locked_until INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE staff ADD COLUMN changes INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE staff ADD COLUMN changed_by TEXT NOT NULL DEFAULT ''",
    "PRAGMA user_version = 2",
)
_UNLOCKED: Final = "wrong_pins = 0, locked_until = 0"
_WRONG_PIN: Final = Phrase("That name or PIN is wrong.")
_LOCKED_SECONDS: Final = Plural(
    "Wrong PINs have locked {name} out for {count} more second. A supervisor can lift the lock.",
    "Wrong PINs have locked {name} out for {count} more seconds. A supervisor can lift the lock.",
)
_LOCKED_MINUTES: Final = Plural(
    "Wrong PINs have locked {name} out for {count} more minute. A supervisor can lift the lock.",
    "Wrong PINs have locked {name} out for {count} more minutes. A supervisor can lift the lock.",
)


class StaffError(RefusedError, CroupierError):
    """A change to the staff that is refused, whether it came over the link or from a shell."""


class Person(NamedTuple):
    name: str
    role: StaffRole
    pin_hash: str
    pins: int
    """How many PINs they have had."""
    enabled: bool
    wrong_pins: int
    """In a row, through any number of locks."""
    locked_until: int
    """0 unless they were locked out when this was read."""
    changes: int
    changed_by: str
    """A supervisor's name or the studio's. It is empty for a shell, and for a lock."""

    @property
    def status(self) -> Literal["active", "locked", "disabled"]:
        if not self.enabled:
            return "disabled"
        return "locked" if self.locked_until else "active"


class LockedOutError(RefusedError):
    """The wrong PIN that begins a lock."""

    def __init__(self, name: str, until: int) -> None:
        super().__init__("wrong_pin", _WRONG_PIN)
        self.name, self.until = name, until


def _now_ms() -> int:
    return time.time_ns() // 1_000_000


class Roster:
    """Each call opens the file afresh, so that any thread or process may make it.

    `by` is the supervisor who asks. Having no shell to undo it with, they may not leave the table
    without one.
    """

    def __init__(self, path: Path, clock: Callable[[], int] = _now_ms) -> None:
        self._path, self._clock = path, clock

    def create(self) -> None:
        self._path.touch(mode=0o600)
        with self._database() as database:
            if _format(database) == 0:
                database.executescript(_FORMAT_1)
                self._upgrade(database)

    def stamp(self) -> tuple[int, int]:
        """Differs after any change, and costs far less than reading the list."""
        status = self._path.stat()
        return status.st_mtime_ns, status.st_ino

    def everyone(self) -> list[Person]:
        return self._select("ORDER BY key")

    def find(self, name: str) -> Person | None:
        return next(iter(self._select("WHERE key = ?", name_key(name))), None)

    def require(self, name: str) -> Person:
        if (person := self.find(name)) is None:
            message = Phrase("Nobody on the staff is called {name}.")
            raise StaffError("no_such_person", message, name=repr(name))
        return person

    def check_new_name(self, name: str) -> str:
        name = " ".join(name.split())
        if not is_fit_name(name):
            message = Phrase(
                "A name has 1 to {most} printable characters, and does not start with '('."
            )
            raise StaffError("bad_name", message, most=MAX_NAME)
        if taken := self.find(name):
            message = Phrase("{name} is on the staff already.")
            raise StaffError("name_taken", message, name=taken.name)
        return name

    def add(self, name: str, role: StaffRole, pin: str, by: str = "") -> None:
        name = self.check_new_name(name)
        insert = (
            "INSERT INTO staff (key, name, role, pin_hash, changes, changed_by)"
            " VALUES (?, ?, ?, ?, 1, ?)"
        )
        with self._database() as database:
            database.execute(insert, (name_key(name), name, role, _hash(pin), by))

    def set_pin(self, name: str, pin: str, by: str = "") -> None:
        self._change(name, by, f"pin_hash = ?, pins = pins + 1, {_UNLOCKED}", _hash(pin))

    def set_role(self, name: str, role: StaffRole, by: str = "") -> None:
        self._change(name, by, "role = ?", role)

    def set_enabled(self, name: str, *, enabled: bool, by: str = "") -> None:
        self._change(name, by, "enabled = ?", enabled)

    def unlock(self, name: str, by: str = "") -> None:
        self.require(name)
        self._update(name, f"{_UNLOCKED}, changed_by = ?", by)

    def take(self, name: str, role: StaffRole, pin_hash: str, enabled: bool, changes: int) -> bool:
        """Take the studio's word, unless there has been a change here since there were `changes`.

        A new PIN ends a lock, since the guesses were at the old one.
        """
        upsert = """
            INSERT INTO staff (key, name, role, pin_hash, enabled, changed_by)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6)
            ON CONFLICT (key) DO UPDATE SET
                name = ?2, role = ?3, pin_hash = ?4, enabled = ?5, changed_by = ?6,
                pins = pins + (pin_hash != ?4),
                wrong_pins = wrong_pins * (pin_hash = ?4),
                locked_until = locked_until * (pin_hash = ?4)
            WHERE changes = ?7
        """
        values = (name_key(name), name, role, pin_hash, enabled, STUDIO.name, changes)
        with self._database() as database:
            return database.execute(upsert, values).rowcount == 1

    def sign_in(self, name: str, pin: str) -> Person:
        """Raises RefusedError. Calls must not overlap, or guesses could outrun their count."""
        person = self.find(name)
        if person is None:
            raise RefusedError("wrong_pin", _WRONG_PIN)
        if person.status == "disabled":
            message = Phrase("{name} may no longer sign in.")
            raise RefusedError("disabled", message, name=person.name)
        if person.status == "locked":
            seconds = max(1, -((self._clock() - person.locked_until) // 1000))
            if seconds < 120:
                raise RefusedError("locked", _LOCKED_SECONDS, name=person.name, count=seconds)
            raise RefusedError("locked", _LOCKED_MINUTES, name=person.name, count=-(-seconds // 60))
        try:
            _HASHER.verify(person.pin_hash, pin)
        except (VerificationError, InvalidHashError):
            raise self._count_wrong_pin(person) from None
        if person.wrong_pins:
            self._update(name, _UNLOCKED)
        return person

    def _count_wrong_pin(self, person: Person) -> RefusedError:
        locks, beyond = divmod(person.wrong_pins + 1, MAX_WRONG_PINS)
        if beyond:
            self._update(person.name, "wrong_pins = wrong_pins + 1")
            return RefusedError("wrong_pin", _WRONG_PIN)
        until = self._clock() + min(FIRST_LOCK_MS << (locks - 1), LONGEST_LOCK_MS)
        change = "wrong_pins = wrong_pins + 1, locked_until = ?, changed_by = ''"
        self._update(person.name, change, until)
        return LockedOutError(person.name, until)

    def _select(self, clause: str, *values: object) -> list[Person]:
        query = f"SELECT {', '.join(Person._fields)} FROM staff {clause}"
        with self._database() as database:
            people = [Person(*row) for row in database.execute(query, values)]
        now = self._clock()
        # A lock that is further off than any can be was made by a clock that has been put right.
        return [
            each
            if 0 < each.locked_until - now <= 2 * LONGEST_LOCK_MS
            else each._replace(locked_until=0)
            for each in people
        ]

    def _update(self, name: str, change: str, *values: object) -> None:
        with self._database() as database:
            database.execute(f"UPDATE staff SET {change} WHERE key = ?", (*values, name_key(name)))

    def _change(self, name: str, by: str, change: str, value: object) -> None:
        person = self.require(name)
        update = f"UPDATE staff SET {change}, changes = changes + 1, changed_by = ? WHERE key = ?"
        with self._database() as database, database:
            database.execute("BEGIN IMMEDIATE")
            database.execute(update, (value, by, name_key(name)))
            supervisors = "SELECT 1 FROM staff WHERE enabled AND role = 'supervisor' LIMIT 1"
            if by and not database.execute(supervisors).fetchone():
                message = Phrase("{name} is the last supervisor: add or enable another first.")
                raise StaffError("last_supervisor", message, name=person.name)

    def _upgrade(self, database: sqlite3.Connection) -> None:
        """In format 1 a lock was for good. Such a one becomes a first lock, from now."""
        with database:
            database.execute("BEGIN IMMEDIATE")
            if _format(database) == 1:
                for statement in _FORMAT_2:
                    database.execute(statement)
                lock = "UPDATE staff SET locked_until = ? WHERE wrong_pins >= ?"
                database.execute(lock, (self._clock() + FIRST_LOCK_MS, MAX_WRONG_PINS))

    @contextlib.contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        uri = f"{self._path.resolve().as_uri()}?mode=rw"
        try:
            with contextlib.closing(sqlite3.connect(uri, uri=True, isolation_level=None)) as opened:
                # Its rollback file keeps its room, so a wrong PIN is counted on a full disk too.
                opened.execute("PRAGMA journal_mode = PERSIST")
                if _format(opened) == 1:
                    self._upgrade(opened)
                yield opened
        except sqlite3.Error as error:
            raise CroupierError(f"The staff list {self._path} cannot be used: {error}.") from None


def is_fit_name(name: str) -> bool:
    """Those in brackets are the table's own actors."""
    is_tidy = name == " ".join(name.split()) and name.isprintable()
    return is_tidy and 0 < len(name) <= MAX_NAME and not name.startswith("(")


def _format(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _hash(pin: str) -> str:
    if not re.fullmatch(r"[0-9]{6,64}", pin):
        raise StaffError("bad_pin", Phrase("A PIN is 6 to 64 digits, and nothing else."))
    return _HASHER.hash(pin)
