"""A table's folder, and what is where in it."""

import errno
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from croupier.errors import CroupierError
from croupier.wire.address import Address


def sync_directory(path: Path) -> None:
    """Make its names durable. Windows cannot open a directory to do so."""
    if sys.platform != "win32":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@dataclass(frozen=True)
class Folder:
    path: Path

    @classmethod
    def existing(cls, path: Path) -> Self:
        folder = cls(path)
        if not folder.settings.is_file():
            lack = "has no table.toml" if path.is_dir() else "is not a folder"
            raise CroupierError(f"{path} {lack}: make a table with `croupier init {path}`.")
        return folder

    @property
    def settings(self) -> Path:
        return self.path / "table.toml"

    @property
    def journal(self) -> Path:
        return self.path / "journal.db"

    @property
    def high_water(self) -> Path:
        """The last commit that the table acted on. No backup carries it."""
        return self.path / "high-water.mark"

    @property
    def archive(self) -> Path:
        """Indexes and alarms, which can all be rebuilt from the journal."""
        return self.path / "archive.db"

    @property
    def chat(self) -> Path:
        """A folder of what players have written. No backup carries it."""
        return self.path / "chat"

    @property
    def cursors(self) -> Path:
        """How far each publisher has got."""
        return self.path / "cursors.db"

    @property
    def replica(self) -> Path:
        """This folder's place in its replica. It can hold a password, and no backup carries it."""
        return self.path / "replica.json"

    @property
    def clips(self) -> Path:
        """The clips that are kept as evidence. No backup carries them."""
        return self.path / "clips"

    @property
    def secrets(self) -> Path:
        return self.path / "secrets"

    @property
    def staff(self) -> Path:
        return self.secrets / "staff.db"

    @property
    def studio(self) -> Path:
        """What the table last agreed with its studio. Without it, the table joins anew."""
        return self.secrets / "studio.db"

    @property
    def token_key(self) -> Path:
        return self.secrets / "token.key"

    @property
    def operator_key(self) -> Path:
        return self.secrets / "operator.key"

    @property
    def lock(self) -> Path:
        return self.path / "serve.lock"

    @property
    def stop_following(self) -> Path:
        """It exists while a spare's `serve` waits for its `follow` to let go of the lock."""
        return self.path / "stop-following.lock"

    @property
    def addresses(self) -> Path:
        """Where the running table listens. It exists from when it is ready until it stops."""
        return self.path / "addresses.json"

    def is_served(self) -> bool:
        """The lock is only looked at: taking it could turn away a table that is starting.

        The table itself must not ask, since closing the file would let go of its lock.
        """
        try:
            with self.lock.open("rb") as lock:
                if sys.platform == "win32":
                    return self.addresses.exists()
                try:
                    os.lockf(lock.fileno(), os.F_TEST, 0)
                except OSError as error:
                    return error.errno in (errno.EACCES, errno.EAGAIN)
        except FileNotFoundError:
            pass
        return False

    def file(self, name: str) -> Path:
        """A file named in the settings, which is relative to the folder."""
        return self.path / Path(name).expanduser()

    def address_of(self, server: Literal["staff", "gateway", "operator"]) -> Address | None:
        """Where the running table, or else the last to crash, listens."""
        try:
            return Address.parse(json.loads(self.addresses.read_bytes())[server]).reachable()
        except (FileNotFoundError, ValueError, KeyError):
            return None
