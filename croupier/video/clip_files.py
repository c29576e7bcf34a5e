"""The kept clips, in a table's folder. A file is named after its coup and its hash."""

import contextlib
import errno
import hashlib
import os
import shutil
import tempfile
from pathlib import Path
from typing import IO, Final, Literal, TypeAlias

from croupier.folder import Folder, sync_directory

RESERVE_BYTES: Final = 256 << 20
"""Of the disk, which clips leave to the journal."""

Condition: TypeAlias = Literal["intact", "absent", "altered"]


class ClipFiles:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._hashed: dict[Path, tuple[tuple[int, ...], str]] = {}

    def path_of(self, coup: int, sha256: str) -> Path:
        return self._folder.clips / f"coup-{coup}-{sha256[:12]}.mp4"

    def condition(self, coup: int, sha256: str) -> Condition:
        """It reads the whole file, unless that is unchanged since it last did. Raises OSError."""
        path = self.path_of(coup, sha256)
        try:
            with path.open("rb") as file:
                found = os.fstat(file.fileno())
                outline = found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
                if (hashed := self._hashed.get(path)) is None or hashed[0] != outline:
                    hashed = outline, hashlib.file_digest(file, "sha256").hexdigest()
        except FileNotFoundError:
            return "absent"
        self._hashed[path] = hashed
        return "intact" if hashed[1] == sha256 else "altered"

    def sizes(self) -> dict[Path, int]:
        """Of every clip there, whether or not the journal knows it."""
        sizes = {}
        for path in self._folder.clips.glob("*.mp4"):
            with contextlib.suppress(FileNotFoundError):
                sizes[path] = path.stat().st_size
        return sizes

    def free_bytes(self) -> int:
        """What clips may still take of the disk."""
        where = self._folder.clips if self._folder.clips.is_dir() else self._folder.path
        return max(0, shutil.disk_usage(where).free - RESERVE_BYTES)

    def scratch(self) -> IO[bytes]:
        """A file with no name, so that a crash leaves none behind."""
        self._folder.clips.mkdir(mode=0o700, exist_ok=True)
        return tempfile.TemporaryFile(dir=self._folder.clips)

    def write(self, file: IO[bytes], chunk: bytes) -> None:
        if len(chunk) > self.free_bytes():
            raise OSError(errno.ENOSPC, f"Under {RESERVE_BYTES >> 20} MiB of the disk is free")
        file.write(chunk)

    def store(self, coup: int, sha256: str, source: IO[bytes]) -> None:
        """The file has its name only once it is whole and durable."""
        draft = self._folder.clips / "clip.draft"
        try:
            draft.touch(mode=0o600)
            source.seek(0)
            with draft.open("wb") as file:
                while chunk := source.read(1 << 20):
                    self.write(file, chunk)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.path_of(coup, sha256))
        finally:
            draft.unlink(missing_ok=True)
        sync_directory(self._folder.clips)
        sync_directory(self._folder.path)

    def remove(self, coup: int, sha256: str) -> None:
        path = self.path_of(coup, sha256)
        path.unlink(missing_ok=True)
        self._hashed.pop(path, None)
