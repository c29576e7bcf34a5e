"""What players and staff send, carried through to the table's core.

An input is a message a line. So that coups get dealt, the staff's targets also take `>` and what
the shoe sends, and `$` and a player's frame.
"""

import asyncio
import contextlib
import io
import json
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Final, cast

import msgspec

from croupier.cli.control.catalogue import ENTRIES
from croupier.cli.control.lines import MAX_LINE, read_lines
from croupier.cli.control.parsing import UsageError, parse, split_line
from croupier.errors import RefusedError
from croupier.game.bets import Bet
from croupier.gateway import reading
from croupier.journal.writer import Journal
from croupier.server.peer import Peer
from croupier.table import commands as cmd
from croupier.table.commands import Actor, PlaceSlip
from croupier.wire import feed
from croupier.wire import link as wire
from croupier.wire.queries import Query, read_query
from drivers.line import LineCodec
from drivers.reading import CodecOptions
from fuzz.table import PLAYER, SUPERVISOR, Table
from fuzz.target import Target, check_message

_read_command: Final = msgspec.json.Decoder[cmd.Command](cmd.AnyCommand).decode


def check_feed(data: bytes) -> None:
    with Journal.create(Path(":memory:")) as journal:
        table = Table(journal)
        for line in data.split(b"\n"):
            _from_a_player(table, line)
        table.check_the_record()


def check_staff_link(data: bytes) -> None:
    with Journal.create(Path(":memory:")) as journal:
        table = Table(journal)
        for line in data.split(b"\n"):
            if not _from_elsewhere(table, line):
                _from_the_link(table, line + b"\n")
        table.check_the_record()


def check_ctl(data: bytes) -> None:
    with Journal.create(Path(":memory:")) as journal:
        table = Table(journal)
        for line in read_lines(io.BufferedReader(io.BytesIO(data))):
            if isinstance(line, UsageError):
                continue
            assert 0 < len(line) <= MAX_LINE
            if not _from_elsewhere(table, line.encode()):
                _from_ctl(table, line)
        table.check_the_record()


def _from_elsewhere(table: Table, line: bytes) -> bool:
    if line.startswith(b">"):
        table.hear(LineCodec(CodecOptions()).feed(line[1:].replace(b" ", b"\r") + b"\r", 0))
    elif line.startswith(b"$"):
        _from_a_player(table, line[1:])
    return line.startswith((b">", b"$"))


def _from_a_player(table: Table, frame: bytes) -> None:
    text = frame.decode(errors="replace")
    message = reading.read(text)
    if isinstance(message, feed.Refused | feed.Answer):
        assert message.code
        assert len(wire.encode(message)) < feed.MAX_FRAME_BYTES
        return
    with contextlib.suppress(RecursionError):
        assert reading.read(wire.encode(message).decode()) == message
    if isinstance(message, feed.Slip):
        _check_nothing_was_coerced(message, text)
        bets = tuple(Bet(w.on, w.stake, w.insured, w.prison, w.total) for w in message.bets)
        slip = PlaceSlip(PLAYER, message.id, message.coup, bets, message.replaces)
        slips = wire.Slips([(1, slip)])
        assert wire.read_to_table(wire.line(slips)) == slips
        table.place(slip)
    elif isinstance(message, feed.Dispute):
        _give(table, cmd.Dispute(message.coup, message.text))
    elif isinstance(message, feed.Query):
        with contextlib.suppress(RecursionError):
            _ask(wire.encode(message.query), Actor(PLAYER, "player"))


def _check_nothing_was_coerced(slip: feed.Slip, text: str) -> None:
    """The stakes are the whole numbers that another JSON decoder sees."""
    with contextlib.suppress(RecursionError):
        stakes = [bet["stake"] for bet in json.loads(text)["bets"]]
        assert stakes == [bet.stake for bet in slip.bets]
        assert all(type(stake) is int for stake in stakes)


def _ask(query: bytes, actor: Actor) -> None:
    with contextlib.suppress(RefusedError):
        question = read_query(query, actor)
        assert actor.role in question.roles


class _Listener(Peer):
    """A greeted connection that keeps what it hears. It stands in for its own transport."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        super().__init__()
        self.greeted, self.dropped = True, False
        self.heard: list[wire.ToTable] = []
        self.transport = cast(asyncio.Transport, self)
        for piece in pieces:
            self.data_received(piece)

    def handle(self, message: wire.ToTable) -> None:
        self.heard.append(message)

    def is_closing(self) -> bool:
        return self.dropped

    def abort(self) -> None:
        self.dropped = True


def _from_the_link(table: Table, line: bytes) -> None:
    whole, middle = _Listener([line]), len(line) // 2
    assert len(whole.heard) + whole.dropped == 1
    assert _Listener([line[:middle], line[middle:]]).heard == whole.heard
    for message in whole.heard:
        if isinstance(message, wire.Command | wire.Query | wire.SignIn):
            reply = wire.Reply(message.id, ok=True)
            assert wire.read_from_table(wire.line(reply)) == reply
        if isinstance(message, wire.Query):
            # The table passes it on unread, and the archive must not choke on it.
            wire.read_from_table(wire.line(wire.RoutedQuery(1, message.query, SUPERVISOR)))
            _ask(bytes(message.query), SUPERVISOR)
        elif isinstance(message, wire.Command):
            try:
                command = _read_command(message.command)
            except (msgspec.DecodeError, UnicodeError, RecursionError):
                continue
            _give(table, command, step=message.step)


def _from_ctl(table: Table, line: str) -> None:
    try:
        words = split_line(line)
        request = parse(words)
    except UsageError as refusal:
        check_message(str(refusal))
        return
    assert split_line(shlex.join(words)) == words or "'" in "".join(words)
    if isinstance(request, cmd.Command):
        _give(table, request)
    elif isinstance(request, Query):
        with contextlib.suppress(RefusedError):
            assert read_query(wire.encode(request), SUPERVISOR) == request


def _give(table: Table, command: cmd.Command, **step: int | None) -> None:
    """Whatever a client takes for a command, the table reads as the same one."""
    assert _read_command(wire.encode(command)) == command
    if not isinstance(command, cmd.StaffCommand):  # Those never reach the core.
        table.command(command, **step)


_FRAMES: Final = b"""\
{"type":"bet","id":"a","coup":1,"bets":[{"on":"red","stake":1000,"insured":true}]}
{"type":"bet","id":"b","coup":1,"replaces":"a","bets":[{"on":"black","stake":200,"prison":true},\
{"on":"apres","stake":200},{"on":"exact","stake":200,"total":31}]}
{"type":"bet","id":"c","coup":2,"replaces":null,"bets":[{"on":"couleur","stake":4100}]}
{"type":"hello","token":"x","after":3,"epoch":1}
{"type":"ping","id":7}
{"type":"dispute","id":"d","coup":1,"text":"why"}
{"type":"query","id":1,"query":{"ask":"coups","first":1,"limit":5}}
{"type":"query","id":2,"query":{"ask":"statement","player":"ada","since":"2026-01-01"}}
""".splitlines()
_NIGHT: Final = f"""\
${_FRAMES[0].decode()}
${_FRAMES[1].decode()}
last-bets
close
>KS QH NR AC TH TS 9C
card JD
card 2D --at 8
confirm
open
${_FRAMES[2].decode()}
close
>KD QS 9H 7C JH JC 8S 5D 2C
burn
confirm
correct KC QD JS 5C TD TC KH 5H --coup 1 --reason "it's wrong" --burned KS
void --coup 2 --reason misdeal --preview
cash-out t2 ada
""".splitlines()
_ODDMENTS: Final = (
    """\
transfer t1 bob -500
adjust t3 ada 100 --reason goodwill
block ada --reason limit
balance ada
manual on
note 1 a word
acknowledge alarm-1 --note seen
prove rest
>AS AS NR
renumber 9
reconciled --reason agreed
search --coup 1 --since 2026-01-01 --player ada --limit 5
pdf 1 one.pdf
""".splitlines()
    + [name for name, entry in ENTRIES.items() if entry.usage == name]
)


def _on_the_link(line: str) -> bytes:
    if line.startswith((">", "$")):
        return line.encode()
    request = parse(split_line(line))
    kind = wire.Command if isinstance(request, cmd.Command) else wire.Query
    return wire.encode(kind(1, wire.raw(request))).replace(b',"player":null}', b"}")


_GREETINGS: Final = [wire.Hello(), wire.SignIn(1, "ada", "123456"), wire.Join([(1, "ada")])]
TARGETS: Final = {
    "feed": Target(check_feed, [*_FRAMES, b"\n".join(_FRAMES)]),
    "staff-link": Target(
        check_staff_link,
        [
            *(b"\n".join(map(_on_the_link, lines)) for lines in (_NIGHT, _ODDMENTS)),
            *map(wire.encode, _GREETINGS),
        ],
    ),
    "ctl": Target(check_ctl, ["\n".join(lines).encode() for lines in (_NIGHT, _ODDMENTS)]),
}
