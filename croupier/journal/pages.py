"""Reading entries straight from the pages of a journal that SQLite finds damaged.

SQLite reaches a row through the file's header, its schema and a tree of pages, and gives up if any
of them is spoilt. But each leaf of that tree can be read alone, as sqlite.org/fileformat.html lays
out. Nothing here is trusted: the caller checks each row against the chain.
"""

import contextlib
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, Final

from croupier.journal.schema import Row

_PAGE_BYTES: Final = 4096
"""SQLite's default, which no journal changes."""
_TABLE_LEAF: Final = b"\x0d"
_LOG_HEADER_BYTES: Final = 32
_FRAME: Final = struct.Struct(">II8s8x")
"""A page's number, whether a commit ends with it, and the salt of the log that it belongs to."""
_MOST_IN_A_CELL: Final = _PAGE_BYTES - 35
_LEAST_IN_A_CELL: Final = (_PAGE_BYTES - 12) * 32 // 255 - 23
_INTEGER_BYTES: Final = (0, 1, 2, 3, 4, 6, 8)
_NUMBER: Final = (int, type(None))
_COLUMN_TYPES: Final = (type(None), int, str, str, _NUMBER, str | None, _NUMBER, bytes, bytes)


def rows_in_pages(path: Path) -> Iterator[Row]:
    """Leaf by leaf in order, with gaps. A page that SQLite has freed may repeat some rows."""
    with contextlib.ExitStack() as stack:
        file, log = (
            stack.enter_context(each.open("rb")) if each.is_file() else None
            for each in (path, Path(f"{path}-wal"))
        )
        pages = _Pages(file, log)
        firsts = ((next(pages.rows(number), None), number) for number in pages.numbers)
        for _, number in sorted((row.position, number) for row, number in firsts if row):
            yield from pages.rows(number)


class _Pages:
    def __init__(self, file: BinaryIO | None, log: BinaryIO | None) -> None:
        self._file, self._log = file, log
        self._logged = _committed_frames(log) if log else {}
        in_file = range(1, -(-file.seek(0, 2) // _PAGE_BYTES) + 1) if file else ()
        self.numbers = {*in_file, *self._logged}

    def rows(self, number: int) -> Iterator[Row]:
        page = self._read(number)
        cells = int.from_bytes(page[3:5]) if page[:1] == _TABLE_LEAF else 0
        for pointer in range(8, min(8 + 2 * cells, len(page)), 2):
            try:
                row = self._row(page, int.from_bytes(page[pointer : pointer + 2]))
            except (IndexError, ValueError):
                continue
            yield row

    def _row(self, page: bytes, at: int) -> Row:
        size, at = _varint(page, at)
        position, at = _varint(page, at)
        here = size
        if size > _MOST_IN_A_CELL:
            here = _LEAST_IN_A_CELL + (size - _LEAST_IN_A_CELL) % (_PAGE_BYTES - 4)
            here = here if here <= _MOST_IN_A_CELL else _LEAST_IN_A_CELL
        record, link, seen = bytearray(page[at : at + here]), page[at + here :][:4], set()
        while len(record) < size:
            if link in seen or len(more := self._read(int.from_bytes(link))) < _PAGE_BYTES:
                raise ValueError("the rest of the row is lost")
            seen.add(link)
            link = more[:4]
            record += more[4:]
        columns = list(_columns(bytes(record[:size])))
        if not all(isinstance(*pair) for pair in zip(columns, _COLUMN_TYPES, strict=True)):
            raise ValueError("it is not an entry")
        return Row._make((position, *columns[1:]))

    def _read(self, number: int) -> bytes:
        logged = self._logged.get(number)
        file = self._log if logged else self._file
        if file is None or number < 1:
            return b""
        try:
            file.seek(logged or (number - 1) * _PAGE_BYTES)
            return file.read(_PAGE_BYTES)
        except OSError:
            return b""


def _committed_frames(log: BinaryIO) -> dict[int, int]:
    """Where the write-ahead log has the newest copy of each page."""
    committed: dict[int, int] = {}
    under_way: dict[int, int] = {}
    with contextlib.suppress(OSError):
        salt = log.read(_LOG_HEADER_BYTES)[16:24]
        while len(frame := log.read(_FRAME.size + _PAGE_BYTES)) == _FRAME.size + _PAGE_BYTES:
            number, ends_commit, its_salt = _FRAME.unpack_from(frame)
            if its_salt == salt:
                under_way[number] = log.tell() - _PAGE_BYTES
                if ends_commit:
                    committed, under_way = committed | under_way, {}
    return committed


def _columns(record: bytes) -> Iterator[object]:
    header_end, at = _varint(record, 0)
    start = header_end
    while at < header_end:
        code, at = _varint(record, at)
        size = (code - 12) // 2 if code >= 12 else 0 if code in (8, 9) else _INTEGER_BYTES[code]
        value, start = record[start : start + size], start + size
        if code >= 12:
            yield value.decode() if code % 2 else value
        elif code in (8, 9):
            yield code - 8
        else:
            yield int.from_bytes(value, signed=True) if code else None


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Its value, and where it ends. No entry has one of the nine bytes that SQLite allows."""
    value = 0
    for end in range(at, at + 8):
        value = value << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return value, end + 1
    raise ValueError("the number is too large")
