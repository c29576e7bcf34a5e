"""From the words that someone typed to a command or a query.

Not argparse, which takes any word with a leading dash for an option: an id, a player's name or a
reason may have one.
"""

import re
import shlex
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Final, NamedTuple

import msgspec
from msgspec.structs import replace

from croupier.cli.control.catalogue import ENTRIES, Entry
from croupier.errors import CroupierError
from croupier.game.cards import UNREAD, Card, parse_card
from croupier.locales import LANGUAGES
from croupier.table.commands import Request
from croupier.wire.queries import Paged

_PART: Final = re.compile(r"(\[)?(?:(--[a-z-]+)(?: ([A-Za-z][^\s\]]*))?|([^\s\]]+))\]?")
_OPTION: Final = re.compile(r"(--[a-z][a-z-]*)(?:=(.*))?", re.DOTALL)
_QUOTING: Final = re.compile(
    r"""
      "(?:\\.|[^"\\])*" | \\.
    | (?<!\w) ' (?P<quoted> (?: [^'] | (?<=\w)'(?=\w) )* ) '
    | (?<=\w) (?P<apostrophe> ')
    """,
    re.VERBOSE,
)


class UsageError(CroupierError):
    """What was typed is not a command."""


class _Part(NamedTuple):
    """An argument or an option of a usage. An option with no placeholder is a switch."""

    flag: str
    placeholder: str
    optional: bool
    field: str


def split_line(line: str) -> list[str]:
    """Split as a shell does, except that an apostrophe in a word is only an apostrophe."""

    def protect(match: re.Match[str]) -> str:
        if match["quoted"] is not None:
            return shlex.quote(match["quoted"])
        return r"\'" if match["apostrophe"] else match[0]

    try:
        return shlex.split(_QUOTING.sub(protect, line))
    except ValueError as error:
        raise UsageError(f"The line cannot be read: {str(error).lower()}.") from None


def parse(words: Sequence[str], *, across: bool = False) -> Request:
    """A cursor `across` tables holds each one's own, so it may be longer than a query allows."""
    name, *rest = words
    entry = ENTRIES.get(name.lower())
    if entry is None:
        raise UsageError(f"{name[:40]!r} is not a command: `croupier ctl --help` lists them.")
    try:
        given = _sort_words(_parts(entry), rest)
        fields = {part.field: _value(part, its) for part, its in given.items()}
        if fields.get("language", LANGUAGES[0]) not in LANGUAGES:
            raise ValueError(f"the language must be one of {', '.join(LANGUAGES)}")
        encoded = msgspec.json.encode(fields | dict(entry.fixed))
        if not (across and "cursor" in fields):
            return msgspec.json.decode(encoded, type=entry.makes)
        cursor = fields.pop("cursor")
        return replace(msgspec.convert(fields, entry.makes), cursor=cursor)
    except UnicodeError:
        cause = "its text is not UTF-8"
    except msgspec.ValidationError as error:
        problem, _, field = str(error).partition(" - at `$.")
        cause = f"the {field.rstrip('`')} will not do ({problem.replace('`', '')})"
    except ValueError as error:
        cause = str(error)
    raise UsageError(f"{entry.name}: {cause[:200]}. Usage: {entry.usage}")


def _parts(entry: Entry) -> list[_Part]:
    usage = entry.usage.removeprefix(entry.name)
    if issubclass(entry.makes, Paged):
        usage += " [--limit N] [--cursor CURSOR]"
    if "language" in entry.makes.__struct_fields__:
        usage += " [--language CODE]"
    found = _PART.findall(usage)
    options = {flag: flag[2:].replace("-", "_") for _, flag, _, _ in found if flag}
    others = (name for name in entry.makes.__struct_fields__ if name not in options.values())
    return [
        _Part(flag, value or word, bool(optional), options.get(flag) or next(others))
        for optional, flag, value, word in found
    ]


def _sort_words(parts: list[_Part], words: list[str]) -> dict[_Part, list[str]]:
    """The words that belong to each part that was given."""
    options = {part.flag: part for part in parts if part.flag}
    arguments = [part for part in parts if not part.flag]
    given: dict[_Part, list[str]] = {}
    while words:
        if option := _OPTION.fullmatch(words[0]):
            part = options.get(option[1])
            if part is None or part in given:
                raise ValueError(f"{option[1]} is {'given twice' if part else 'not its option'}")
            if option[2] is not None and not part.placeholder:
                raise ValueError(f"{part.flag} takes no value")
            words = words[1:] if option[2] is None else [option[2], *words[1:]]
        elif arguments:
            part = arguments.pop(0)
        else:
            raise ValueError(f"{words[0][:40]!r} is one word too many")
        # A reason needs no quotes, so long as no argument can still follow it.
        several = part.placeholder.endswith("…") or (part.placeholder == "TEXT" and not arguments)
        plain = list(takewhile(lambda word: not _OPTION.fullmatch(word), words))
        given[part] = plain if several else plain[: bool(part.placeholder)]
        words = words[len(given[part]) :]
    for part in parts:
        if part.placeholder and not given.get(part) and (part in given or not part.optional):
            raise ValueError(f"it needs {part.flag} {part.placeholder}".replace("  ", " "))
    return given


def _value(part: _Part, words: list[str]) -> object:
    return _READERS.get(part.placeholder, str)(" ".join(words)) if part.placeholder else True


def _whole_number(text: str) -> int:
    if not re.fullmatch(r"[-+−]?[0-9]{1,18}", text):
        raise ValueError(f"{text[:20]!r} is not a whole number")
    return int(text.replace("−", "-"))


def _cards(text: str) -> list[Card]:
    """`??` is for the table to judge: it may be burned, but not dealt."""
    words = [] if text.lower() == "none" else re.findall(r"[^\s,;]+", text)
    return [word if word == UNREAD else parse_card(word) for word in words]


def _switch(text: str) -> bool:
    if text.lower() not in ("on", "off"):
        raise ValueError(f"{text[:20]!r} is neither on nor off")
    return text.lower() == "on"


_READERS: Final[dict[str, Callable[[str], object]]] = {
    "N": _whole_number,
    "COUP": _whole_number,
    "CENTS": _whole_number,
    "CARD": parse_card,
    "CARD…": _cards,
    "BET…": str.split,
    "on|off": _switch,
}
