"""A deck's own codes: a CSV file of code and card, as a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Final, NamedTuple

from drivers import DriverError
from drivers.codes import CUT, MAX_CODE_BYTES, NO_READS, TEXT_CODES, plain_code
from drivers.text import decode_text, read_file

MAX_FILE_BYTES: Final = 1_000_000

_SPELLING: Final = str.maketrans("♠♤♥♡♦♢♣♧", "SSHHDDCC", "\ufe0e\ufe0f -_")
_SUIT_FIRST: Final = {name[-1] + name[:-1]: card for name, card in TEXT_CODES.items()}
_CARD_NAMES: Final = TEXT_CODES | {"CUT": CUT, "CUTCARD": CUT}
_INVISIBLE: Final = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060"))
_MARKED_AS_TEXT: Final = re.compile(r"""="(.*)"|'(.*?)'?""")
_REWRITTEN_NUMBER: Final = re.compile(r"\d([.,]\d+)?E\+\d+|\d+[.,]0+|\d{1,3}([,. ']\d{3})+")


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class _Entry(NamedTuple):
    line: int
    code: str
    card: str
    marked_as_text: bool


class _BadMap(Exception):
    """The end of a sentence that starts with the file's name."""


def load_code_map(path: Path, *, pipe_ok: bool = False) -> dict[str, str]:
    """Codes, in upper case, with their cards. The cut card is `CUT`."""
    try:
        entries = _read_entries(
            _read_rows(_text_of(read_file(path, MAX_FILE_BYTES, pipe_ok=pipe_ok)))
        )
        _check_leading_zeros(entries)
        return _one_card_a_code(entries)
    except OSError as error:
        raise DriverError(f"The code map {path} cannot be read: {error.strerror}.") from error
    except _BadMap as error:
        raise DriverError(f"The code map {path} {error}.") from None


def format_code_map(code_map: Mapping[str, str]) -> str:
    """The text of a code map that loads back the same, even by way of a spreadsheet."""
    text = io.StringIO()
    # A closing apostrophe is taken off on loading, so a code that ends in one needs a second.
    rows = ((f"'{code}" + "'" * code.endswith("'"), card) for code, card in code_map.items())
    csv.writer(text, lineterminator="\n").writerows([("code", "card"), *rows])
    return text.getvalue()


def _text_of(data: bytes) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise _BadMap("is a workbook: save it as CSV")
    return decode_text(data)


def _card(cell: str) -> str | None:
    name = cell.translate(_SPELLING).upper()
    return _CARD_NAMES.get(name) or _SUIT_FIRST.get(name)


def _is_rank_first(cell: str) -> bool:
    return cell.translate(_SPELLING).upper() in _CARD_NAMES


def _read_rows(text: str) -> list[_Row]:
    """The rows that are not empty, split by whichever delimiter finds the most cards."""

    def cards_found(rows: list[_Row]) -> int:
        return sum(len(row.cells) > 1 and any(map(_card, row.cells)) for row in rows)

    rows = max((_split(text, delimiter) for delimiter in ",;\t|"), key=cards_found)
    if not cards_found(rows):
        raise _BadMap("has no row with a code and a card, such as 0417,KH")
    return rows


def _split(text: str, delimiter: str) -> list[_Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [_Row(reader.line_num, [_tidy(cell) for cell in cells]) for cells in reader]
    except csv.Error:
        return []
    return [row for row in rows if any(row.cells) and not row.cells[0].startswith("# ")]


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).translate(_INVISIBLE).strip()


def _read_entries(rows: list[_Row]) -> list[_Entry]:
    code_column, card_column = _find_columns(rows)
    entries: list[_Entry] = []
    headings = []
    for row in rows:
        code, name = row.cell(code_column), row.cell(card_column)
        if card := _card(name):
            entries.append(_entry(row.line, code, card))
        elif not entries and not _is_mistyped_entry(code, name):
            headings.append(row.cells)
        elif row.cells not in headings:
            problem = f"{name[:20]!r}, which is not a card" if name else "no card"
            raise _BadMap(f"has {problem} on line {row.line}: write AS, 10H, K♦ or CUT")
    return entries


def _is_mistyped_entry(code: str, name: str) -> bool:
    """Tells a first row with a wrong card from a title or a header, which are skipped."""
    like_a_code = " " not in code and any(map(str.isdigit, code))
    return code.isdigit() or (bool(code and name) and (like_a_code or len(name) <= 3))


def _find_columns(rows: list[_Row]) -> tuple[int, int]:
    """The columns of codes and of cards: by what they hold, and by a header where that is moot."""
    entries = [row for row in rows if len(row.cells) > 1 and any(map(_card, row.cells))]
    used = sorted({at for row in entries for at, cell in enumerate(row.cells) if cell})
    above = [row for row in rows if row.line < entries[0].line and sum(map(bool, row.cells)) > 1]
    headed_code = [at for at in used if above and "code" in above[-1].cell(at).lower()]

    def like_cards(column: int) -> tuple[int, bool, int, int]:
        cells = [row.cell(column) for row in entries]
        # SA and H10 are as likely to be a deck's codes as the names of its cards.
        sure = sum(_is_rank_first(cell) or not cell.isascii() for cell in cells if _card(cell))
        return sum(bool(_card(cell)) for cell in cells), column not in headed_code, sure, column

    if len(used) > 20:
        raise _BadMap("has too many columns: keep two, the code and the card")
    card_column = max(used, key=like_cards)
    others = [column for column in used if column != card_column]
    if len(others) > 1:
        others = [column for column in others if column in headed_code]
    if len(others) != 1:
        raise _BadMap("has no clear column of codes: keep two columns, or head one of them 'code'")
    return others[0], card_column


def _entry(line: int, cell: str, card: str) -> _Entry:
    marked = _MARKED_AS_TEXT.fullmatch(cell)
    code = plain_code((marked[1] or marked[2] or "") if marked else cell)
    if not code:
        raise _BadMap(f"has no code for {card} on line {line}")
    if len(code.encode()) > MAX_CODE_BYTES:
        raise _BadMap(f"has a code longer than {MAX_CODE_BYTES} characters on line {line}")
    if not code.isprintable() or "\ufffd" in code:
        raise _BadMap(f"has a tab, a line break or another stray byte in the code on line {line}")
    if code in NO_READS:
        raise _BadMap(f"has the code {code} on line {line}, which readers send for a failed read")
    if not marked and _REWRITTEN_NUMBER.fullmatch(code):
        raise _BadMap(
            f"has {code} on line {line}, a code that a spreadsheet rewrote as a number: "
            "format the column as text and enter the codes again"
        )
    return _Entry(line, code, card, bool(marked))


def _check_leading_zeros(entries: list[_Entry]) -> None:
    """A deck's numbers are of one length. Uneven ones, none with a zero in front, lost theirs."""
    numbers = [entry for entry in entries if entry.code.isdigit() and entry.card != CUT]
    if any(len(entry.code) > 1 and entry.code.startswith("0") for entry in numbers):
        return
    digits = max((len(entry.code) for entry in numbers), default=0)
    for line, code, _, marked_as_text in numbers:
        if len(code) < digits and not marked_as_text:
            raise _BadMap(
                f"seems to have lost its leading zeros, as {code} on line {line} is shorter than "
                f"other codes: write {code.zfill(digits)} in a column formatted as text, "
                f"or '{code} if the code really is that short"
            )


def _one_card_a_code(entries: list[_Entry]) -> dict[str, str]:
    first: dict[str, _Entry] = {}
    for entry in entries:
        earlier = first.setdefault(entry.code, entry)
        if earlier.card != entry.card:
            raise _BadMap(
                f"gives the code {entry.code} to two cards: {earlier.card} on line {earlier.line} "
                f"and {entry.card} on line {entry.line}"
            )
    return {code: entry.card for code, entry in first.items()}
