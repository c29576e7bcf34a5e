"""Writing rows as JSON lines or CSV."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import Final, TextIO

import msgspec

# A spreadsheet skips blanks before a formula. Where its separator is a semicolon or a tab it also
# splits a cell there, quoted or not, and a line break then starts a row. The player's page has the
# same rule in pages/csv.js, and tests/formulas.py holds both to one list of cases.
_FORMULA: Final = re.compile(r"""(^|[;\t\r\n])(?=[\s\x00-\x1f\x7f-\x9f\ufeff"]*[=+\-@＝＋－＠])""")
_encode: Final = msgspec.json.Encoder().encode


def write_jsonl(out: TextIO, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in rows:
        out.write(_encode(dict(zip(columns, row, strict=True))).decode() + "\n")


def write_csv(out: TextIO, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(out)
    writer.writerow(columns)
    writer.writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, str):
        return _as_text(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, tuple):
        return " ".join(value)
    return _as_text(_encode(value).decode()) if isinstance(value, dict) else value


def _as_text(text: str) -> str:
    return _FORMULA.sub(r"\1'", text) if _FORMULA.search(text) else text
