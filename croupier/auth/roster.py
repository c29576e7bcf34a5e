"""The staff and their PINs, in a file of their own so that they can change while the table runs."""

import contextlib
import re
import sqlite3
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Final, Literal, NamedTuple, TypeAlias

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from croupier.errors import CroupierError, RefusedError

StaffRole: TypeAlias = Literal["croupier", "supervisor"]

MAX_WRONG_PINS: Final = 5
MAX_NAME: Final = 64

# The lock-out guards a PIN, which is too short for any hash to guard. So the hash can be quick.
_HASHER: Final = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_SCHEMA: Final = """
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
_SELECT: Final = "SELECT name, role, pin_hash, pins, enabled, wrong_pins FROM staff"


class Person(NamedTuple):
    name: str
    role: StaffRole
    pin_hash: str
    pins: int
    """How many PINs they have had."""
    enabled: bool
    wrong_pins: int

    @property
    def status(self) -> Literal["active", "locked", "disabled"]:
        if not self.enabled:
            return "disabled"
        return "locked" if self.wrong_pins >= MAX_WRONG_PINS else "active"


class Roster:
    """Each call opens the file afresh, so that any thread or process may make it."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def create(self) -> None:
        self._path.touch(mode=0o600)
        with self._database() as database:
            database.executescript(_SCHEMA)

    def stamp(self) -> tuple[int, int]:
        """Differs after any change, and costs far less than reading the list."""
        status = self._path.stat()
        return status.st_mtime_ns, status.st_ino

    def everyone(self) -> list[Person]:
        with self._database() as database:
            return [Person(*row) for row in database.execute(f"{_SELECT} ORDER BY key")]

    def find(self, name: str) -> Person | None:
        with self._database() as database:
            row = database.execute(f"{_SELECT} WHERE key = ?", (_key(name),)).fetchone()
        return Person(*row) if row else None

    def require(self, name: str) -> Person:
        if (person := self.find(name)) is None:
            raise CroupierError(f"Nobody on the staff is called {name!r}.")
        return person

    def check_new_name(self, name: str) -> str:
        name = " ".join(name.split())
        if not 0 < len(name) <= MAX_NAME or not name.isprintable() or name.startswith("("):
            raise CroupierError(
                f"A name has 1 to {MAX_NAME} printable characters, and does not start with '('."
            )
        if taken := self.find(name):
            raise CroupierError(f"{taken.name} is on the staff already.")
        return name

    def add(self, name: str, role: StaffRole, pin: str) -> None:
        name = self.check_new_name(name)
        with self._database() as database:
            insert = "INSERT INTO staff (key, name, role, pin_hash) VALUES (?, ?, ?, ?)"
            database.execute(insert, (_key(name), name, role, _hash(pin)))

    def set_pin(self, name: str, pin: str) -> None:
        self._update(name, "pin_hash = ?, pins = pins + 1, wrong_pins = 0", _hash(pin))

    def set_role(self, name: str, role: StaffRole) -> None:
        self._update(name, "role = ?", role)

    def set_enabled(self, name: str, *, enabled: bool) -> None:
        self._update(name, "enabled = ?", enabled)

    def unlock(self, name: str) -> None:
        self._update(name, "wrong_pins = 0")

    def sign_in(self, name: str, pin: str) -> Person:
        """Raises RefusedError. Calls must not overlap, or guesses could outrun their count."""
        person = self.find(name)
        if person is None:
            raise RefusedError("wrong_pin", "That name or PIN is wrong.")
        if person.status == "disabled":
            raise RefusedError("disabled", f"{person.name} may no longer sign in.")
        if person.status == "locked":
            cure = "it takes `croupier staff unlock` to undo"
            raise RefusedError("locked", f"{person.name} is locked out by wrong PINs: {cure}.")
        try:
            _HASHER.verify(person.pin_hash, pin)
        except (VerificationError, InvalidHashError):
            self._update(name, "wrong_pins = wrong_pins + 1")
            raise RefusedError("wrong_pin", "That name or PIN is wrong.") from None
        if person.wrong_pins:
            self.unlock(name)
        return person

    def _update(self, name: str, change: str, *values: object) -> None:
        self.require(name)
        with self._database() as database:
            database.execute(f"UPDATE staff SET {change} WHERE key = ?", (*values, _key(name)))

    @contextlib.contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        uri = f"{self._path.resolve().as_uri()}?mode=rw"
        try:
            with contextlib.closing(sqlite3.connect(uri, uri=True, isolation_level=None)) as opened:
                # Its rollback file keeps its room, so a wrong PIN is counted on a full disk too.
                opened.execute("PRAGMA journal_mode = PERSIST")
                yield opened
        except sqlite3.Error as error:
            raise CroupierError(f"The staff list {self._path} cannot be used: {error}.") from None


def _key(name: str) -> str:
    """Names that look the same are the same person."""
    plain = name.encode(errors="replace").decode()
    return unicodedata.normalize("NFKC", " ".join(plain.split())).casefold()


def _hash(pin: str) -> str:
    if not re.fullmatch(r"[0-9]{6,64}", pin):
        raise CroupierError("A PIN is 6 to 64 digits, and nothing else.")
    return _HASHER.hash(pin)
