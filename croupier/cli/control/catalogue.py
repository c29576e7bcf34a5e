"""Every command of `ctl`, gathered from the classes that declare them.

`python -m croupier.cli.control.catalogue docs/ctl.md` writes them into the manual.
"""

import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Final, NamedTuple

from croupier.locales import ENGLISH
from croupier.table.commands import Command, Name, Number, Request, kinds_of
from croupier.wire.queries import Moment, Query
from croupier.wire.queries.replies import Grouping


class SavePdf(Request, frozen=True):
    """Save a coup's record as one page."""

    usage = "pdf COUP FILE [--player NAME] [--casino ID] [--currency CODE]"
    coup: Number
    file: str
    player: Name | None = None
    casino: Name | None = None
    currency: Name | None = None
    language: str = ENGLISH


class SaveClip(Request, frozen=True):
    """Save a coup's clip as MP4, and list its gaps."""

    usage = "clip COUP FILE"
    coup: Number
    file: str
    language: str = ENGLISH


class SaveReport(Request, frozen=True):
    """Save a whole report, as CSV or PDF by the file's name."""

    usage = (
        "save-report FILE [--by day|turn|shoe] [--casino ID] [--currency CODE] [--all-books]"
        " [--since WHEN] [--until WHEN]"
    )
    file: str
    by: Grouping = "day"
    casino: Name | None = None
    currency: Name | None = None
    all_books: bool = False
    since: Moment | None = None
    until: Moment | None = None
    language: str = ENGLISH


class Entry(NamedTuple):
    usage: str
    makes: type[Request]
    does: str
    fixed: Mapping[str, object] = {}

    @property
    def name(self) -> str:
        return self.usage.split()[0]


def _entries(kinds: list[type[Request]], *staff: str) -> Iterator[Entry]:
    """Of the kinds that just these roles of the staff may send."""
    for kind in kinds:
        if {"croupier", "supervisor"}.intersection(kind.roles) == set(staff):
            usage = kind.usage or str(kind.__struct_config__.tag)
            yield (entry := Entry(usage, kind, (kind.__doc__ or "").partition("\n")[0]))
            if kind.opposite:
                name, does = kind.opposite
                yield Entry(usage.replace(entry.name, name, 1), kind, does, {"on": False})


_COMMANDS: Final[list[type[Request]]] = [*kinds_of(Command)]
_RECORDS: Final[list[type[Request]]] = [*kinds_of(Query), SavePdf, SaveClip, SaveReport]

SECTIONS: Final = {
    "For either role": [*_entries(_COMMANDS, "croupier", "supervisor")],
    "For the croupier": [*_entries(_COMMANDS, "croupier")],
    "For the supervisor": [*_entries(_COMMANDS, "supervisor")],
    "Records, for the supervisor": [*_entries(_RECORDS, "supervisor")],
    "Records, for either role": [*_entries(_RECORDS, "croupier", "supervisor")],
}
ENTRIES: Final = {entry.name: entry for section in SECTIONS.values() for entry in section}

_INTRODUCTION: Final = """\
Usage: croupier ctl DIR|ADDRESS --as NAME [--trust CERT] [--also WHERE]… [COMMAND…]

Give a table one staff command, or one a line from standard input. Each is
answered with one line of JSON. The PIN comes from CROUPIER_PIN or a prompt.

  --as NAME     Who gives the commands.
  --trust CERT  The certificate to trust, for a table reached by its address.
  --also WHERE  Another table, for alarms, search, reports and save-report.
"""
_PAGING: Final = """\
A list takes --limit N, and --cursor with the `next` of the page before.
Every record takes --language en|fr."""
_COLUMN: Final = 28


def help_text() -> str:
    lines = [_INTRODUCTION]
    for title, entries in SECTIONS.items():
        lines.append(f"{title}:")
        for entry in entries:
            gap = "\n  " + " " * _COLUMN if len(entry.usage) >= _COLUMN else ""
            lines.append(f"  {entry.usage:<{_COLUMN}}{gap}{entry.does}")
        lines.append("")
    return "\n".join([*lines, _PAGING])


def refreshed(manual: str) -> str:
    """The manual, with its tables of commands written anew."""
    tables = ""
    for title, entries in SECTIONS.items():
        tables += f"| {title} | |\n|---|---|\n"
        for entry in entries:
            tables += "| `{}` | {} |\n".format(entry.usage.replace("|", r"\|"), entry.does)
        tables += "\n"
    before, after = re.split(r"(?ms)^\| For either role .*?(?=^### Details)", manual)
    return before + tables + after


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(refreshed(path.read_text("utf-8")), "utf-8")
