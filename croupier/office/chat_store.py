"""The chat that is kept, as files of JSON lines, which can be erased for certain.

A line is written once, and never moved. So writing spaces over it leaves no copy in any file,
which a database, with its free pages and its log, does not promise.
"""

import contextlib
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Final, NamedTuple, TypeAlias

import msgspec
from msgspec import Struct

FILE_BYTES: Final = 256 * 1024
MAX_BYTES: Final = 16 * 1024 * 1024
"""Past this, the oldest lines are erased early."""

Ref: TypeAlias = str | int


class Kept(Struct, frozen=True, gc=False):
    number: int
    at_ms: int
    player: str
    """Their account's key."""
    ref: Ref
    """The id that their client gave it."""
    text: str


class _Place(NamedTuple):
    file: str
    offset: int
    size: int


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


class ChatStore:
    """For one thread. Any call may raise OSError, and may then be made again."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._places: dict[Kept, _Place] = {}
        self._by_player: defaultdict[str, dict[Ref, Kept]] = defaultdict(dict)
        self._last_number = self._bytes = 0
        self._file: str | None = None
        """The one being added to. After a restart or a failed write, a new one is begun."""
        self._scraps: list[_Place] = []
        """What a crash or a full disk left of a line, until it is erased."""
        for path in sorted(folder.glob("*.jsonl")):
            self._load(path)

    def newest_first(self, player: str | None = None) -> Iterator[Kept]:
        if player is None:
            return reversed(self._places)
        return reversed(self._by_player.get(player, {}).values())

    def find(self, player: str, ref: Ref) -> Kept | None:
        return self._by_player.get(player, {}).get(ref)

    def add(self, player: str, ref: Ref, text: str, now_ms: int) -> Kept:
        # From the clock, so that no number comes again once all have been erased.
        self._last_number = max(self._last_number + 1, now_ms)
        kept = Kept(self._last_number, now_ms, player, ref, text)
        data = msgspec.json.encode(kept) + b"\n"
        name, self._file = self._file or f"{kept.number:016}.jsonl", None
        self._folder.mkdir(0o700, exist_ok=True)
        with open(self._folder / name, "ab", opener=_private) as file:
            self._scraps.append(_Place(name, file.tell(), len(data)))
            file.write(data)
        self._index(kept, place := self._scraps.pop())
        if place.offset + place.size < FILE_BYTES:
            self._file = name
        return kept

    def erase_player(self, player: str) -> int:
        """Returns how many lines there were."""
        return self._erase(list(self.newest_first(player)))

    def expire(self, has_expired: Callable[[Kept], bool]) -> None:
        excess, old = self._bytes - MAX_BYTES, []
        for kept, place in self._places.items():
            if excess > 0 or has_expired(kept):
                old.append(kept)
                excess -= place.size
        self._erase(old)

    def _load(self, path: Path) -> None:
        offset = 0
        self._scraps.append(_Place(path.name, 0, 0))  # So that an emptied file is deleted.
        for data in path.read_bytes().splitlines(keepends=True):
            place, offset = _Place(path.name, offset, len(data)), offset + len(data)
            if data.strip():
                try:
                    kept = msgspec.json.decode(data, type=Kept)
                except (msgspec.DecodeError, UnicodeError):
                    kept = None
                if kept is None or self.find(kept.player, kept.ref):
                    self._scraps.append(place)
                else:
                    self._index(kept, place)

    def _index(self, kept: Kept, place: _Place) -> None:
        self._places[kept] = place
        self._by_player[kept.player][kept.ref] = kept
        self._last_number = max(self._last_number, kept.number)
        self._bytes += place.size

    def _erase(self, lines: list[Kept]) -> int:
        by_file: defaultdict[str, list[_Place]] = defaultdict(list)
        for place in (*self._scraps, *map(self._places.__getitem__, lines)):
            by_file[place.file].append(place)
        for name, places in by_file.items():
            with contextlib.suppress(FileNotFoundError):
                _blank(self._folder / name, places)
        self._scraps.clear()
        for kept in lines:
            self._bytes -= self._places.pop(kept).size
            del self._by_player[kept.player][kept.ref]
            if not self._by_player[kept.player]:
                del self._by_player[kept.player]
        return len(lines)


def _blank(path: Path, places: Iterable[_Place]) -> None:
    """A file with nothing left in it is then deleted."""
    with path.open("r+b") as file:
        end = file.seek(0, os.SEEK_END)
        for _, offset, size in places:
            # Never past the end, so that it needs no room on a full disk.
            if (size := min(size, end - offset)) > 0:
                file.seek(offset)
                file.write(b"\n".rjust(size))
        file.flush()
        os.fsync(file.fileno())
        file.seek(0)
        is_empty = not file.read().strip()
    if is_empty:
        path.unlink()
