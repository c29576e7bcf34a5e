"""A table's folder, and what is where in it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from croupier.errors import CroupierError
from croupier.wire.address import Address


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
    def archive(self) -> Path:
        """Indexes and alarms, which can all be rebuilt from the journal."""
        return self.path / "archive.db"

    @property
    def cursors(self) -> Path:
        """How far each publisher has got."""
        return self.path / "cursors.db"

    @property
    def secrets(self) -> Path:
        return self.path / "secrets"

    @property
    def staff(self) -> Path:
        return self.secrets / "staff.db"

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
    def addresses(self) -> Path:
        """Where the running table listens. It exists from when it is ready until it stops."""
        return self.path / "addresses.json"

    def file(self, name: str) -> Path:
        """A file named in the settings, which is relative to the folder."""
        return self.path / Path(name).expanduser()

    def address_of(self, server: Literal["staff", "gateway", "operator"]) -> Address | None:
        """Where the running table, or else the last to crash, listens."""
        try:
            return Address.parse(json.loads(self.addresses.read_bytes())[server]).reachable()
        except (FileNotFoundError, ValueError, KeyError):
            return None
