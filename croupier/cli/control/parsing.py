"""From the words that someone typed to a command or a query."""

import argparse
import contextlib
import re
import shlex
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Final, NoReturn, TypeAlias

import msgspec

from croupier.cli.control.catalogue import ENTRIES, Entry, SavePdf
from croupier.errors import CroupierError
from croupier.game.cards import Card, parse_card
from croupier.table.commands import Command
from croupier.wire.queries import Paged, Question

Request: TypeAlias = Command | Question | SavePdf

_PART: Final = re.compile(r"(\[)?(?:(--[a-z-]+)(?: ([A-Za-z][^\s\]]*))?|([^\s\]]+))\]?")
_QUOTING: Final = re.compile(
    r"""
      "(?:\\.|[^"\\])*" | \\.
    | (?<!\w) ' (?P<quoted> (?: [^'] | (?<=\w)'(?=\w) )* ) '
    | (?<=\w) (?P<apostrophe> ')
    """,
    re.VERBOSE,
)
_FREE_TEXT: Final = ("--reason", "--note")


class UsageError(CroupierError):
    """What was typed is not a command."""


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


def parse(words: Sequence[str]) -> Request:
    name, *rest = words
    entry = ENTRIES.get(name.lower())
    if entry is None:
        raise UsageError(f"{name[:40]!r} is not a command: `croupier ctl --help` lists them.")
    with contextlib.suppress(UsageError):
        return _parse(entry, _join_text(rest, several_words=False))
    return _parse(entry, _join_text(rest, several_words=True))


def _join_text(words: list[str], *, several_words: bool) -> list[str]:
    """Tie a reason to its option, so that it may start with a dash or go unquoted."""
    joined: list[str] = []
    for word in words:
        last = joined[-1] if joined else ""
        is_option = re.match(r"--[a-z]", word)
        if last in _FREE_TEXT and not is_option:
            joined[-1] += f"={word}"
        elif several_words and last.partition("=")[0] in _FREE_TEXT and not is_option:
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined


def _parse(entry: Entry, words: list[str]) -> Request:
    parser = _parser(entry.name)
    fields = {**vars(parser.parse_args(words)), **entry.fixed}
    for name in fields.keys() & {"cards", "burned"}:
        fields[name] = [card for cards in fields[name] for card in cards]
    if "text" in fields:
        fields["text"] = " ".join(fields["text"])
    try:
        return msgspec.json.decode(msgspec.json.encode(fields), type=entry.makes)
    except UnicodeError:
        parser.error("its text is not UTF-8")
    except msgspec.ValidationError as error:
        problem, _, field = str(error).partition(" - at `$.")
        parser.error(f"the {field.rstrip('`')} will not do ({problem.replace('`', '')})")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{self.prog}: {message[:200]}. Usage: {self.usage}")


@cache
def _parser(name: str) -> _Parser:
    entry = ENTRIES[name]
    parser = _Parser(
        name, entry.usage, add_help=False, allow_abbrev=False, argument_default=argparse.SUPPRESS
    )
    paging = " [--limit N] [--cursor CURSOR]" if issubclass(entry.makes, Paged) else ""
    for optional, flag, value, word in _PART.findall(entry.usage.removeprefix(name) + paging):
        if word:
            field = _FIELD_NAMES.get(word, word.rstrip("…").lower())
            parser.add_argument(field, **({"nargs": "?"} if optional else {}), **_reading(word))
        elif value:
            parser.add_argument(flag, required=not optional, **_reading(value))
        else:
            parser.add_argument(flag, action="store_true")
    return parser


def _reading(placeholder: str) -> dict[str, Any]:
    """How argparse is to read a placeholder of the usage."""
    how: dict[str, Any] = {"metavar": placeholder}
    if placeholder in _READERS:
        how["type"] = _READERS[placeholder]
    if placeholder.endswith("…"):
        how["nargs"] = "+"
    return how


def _whole_number(text: str) -> int:
    if not re.fullmatch(r"[-+−]?[0-9]{1,18}", text):
        raise argparse.ArgumentTypeError(f"{text[:20]!r} is not a whole number")
    return int(text.replace("−", "-"))


def _card(text: str) -> Card:
    try:
        return parse_card(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _cards(text: str) -> list[Card]:
    if text.lower() == "none":
        return []
    return [_card(word) for word in re.findall(r"[^\s,;]+", text)]


def _switch(text: str) -> bool:
    if text.lower() not in ("on", "off"):
        raise argparse.ArgumentTypeError(f"{text[:20]!r} is neither on nor off")
    return text.lower() == "on"


_FIELD_NAMES: Final = {"CARD…": "cards", "on|off": "on", "full|rest": "scope"}
_READERS: Final[dict[str, Callable[[str], object]]] = {
    "N": _whole_number,
    "COUP": _whole_number,
    "CENTS": _whole_number,
    "CARD": _card,
    "CARD…": _cards,
    "on|off": _switch,
}
