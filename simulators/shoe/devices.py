"""What each kind of reader sends. Written apart from the codecs, so that each checks the other."""

import random
import re
from abc import ABC, abstractmethod
from collections import defaultdict, deque
from collections.abc import Mapping
from functools import reduce
from operator import xor
from typing import ClassVar, Final, Literal, NamedTuple, TypeAlias

from croupier.errors import CroupierError
from croupier.game.cards import RANKS, Card
from drivers.codes import CUT
from drivers.ssi_packets import FROM_HOST, Packet, PacketFinder
from simulators.shoe.habits import Habits

FOREIGN_CODE: Final = "9990"
HEARTBEAT_SHARE: Final = 0.25


class Send(NamedTuple):
    """Bytes for the line. If there is a `resend`, the device then waits for the host's verdict,
    and sends that after a NAK or a time-out, twice at most."""

    data: bytes
    resend: bytes = b""
    silence_s: float = 0
    """What ends the message, if no byte does. It is kept even at full speed."""


Verdict: TypeAlias = Literal["ack", "nak"]


class Device(ABC):
    baud: ClassVar[int] = 9600

    def __init__(self, dice: random.Random, code_map: Mapping[str, str], habits: Habits) -> None:
        self.habits = habits
        self._dice = dice
        self._codes = {card: code for code, card in code_map.items()}
        self._tags: defaultdict[str, deque[str]] = defaultdict(deque)
        for code, card in code_map.items():
            self._tags[card].append(code)
        self._heartbeats = 0

    def next_tag(self, card: Card) -> str | None:
        """Go on to the next physical copy of this card."""
        if not (tags := self._tags[card]):
            return None
        self._codes[card] = tags[0]
        tags.rotate(-1)
        return self._codes[card]

    def heartbeat(self) -> list[Send]:
        """Now and then, if it has the habit."""
        if not self.habits.heartbeats or self._dice.random() >= HEARTBEAT_SHARE:
            return []
        self._heartbeats = self._heartbeats % 999 + 1
        pattern = self._dice.choice(self.habits.heartbeats)
        return self._text(pattern.replace("*", f"{self._heartbeats:03}"))

    def _text(self, text: str) -> list[Send]:
        """Any text in the place of a code, where the protocol has such a thing."""
        return []

    def _mapped(self, card: Card) -> str | None:
        code = self._codes.get(card)
        if code and self.habits.spaces_bytes and re.fullmatch(r"([0-9A-F]{2}){3,}", code):
            return bytes.fromhex(code).hex(" ").upper()
        return code

    @abstractmethod
    def card(self, card: Card, *, in_game: bool = True) -> list[Send]: ...

    @abstractmethod
    def no_read(self) -> list[Send]: ...

    @abstractmethod
    def foreign(self) -> list[Send]:
        """A card that is not of these decks."""

    def fragmented(self, card: Card) -> list[Send]:
        """A card in several packets, where the protocol has such a thing."""
        return self.card(card)

    def cut_card(self) -> list[Send]:
        return self.card(CUT) if CUT in self._codes else []

    def hear(self, data: bytes) -> list[Verdict | bytes]:
        """What the host's bytes come to: verdicts on a `Send`, and answers to send back."""
        return []


class LineScanner(Device):
    """Changes its style from card to card, as no one scanner would, to use all of the protocol."""

    _WRAPPINGS: Final = ("{}\r\n", "{}\r", "{}\n", "{}\t", "\x02{}\x03", "]C0{}\r\n", "]I0{}\r")

    def card(self, card: Card, *, in_game: bool = True) -> list[Send]:
        code = self._mapped(card) or (_srr0(card) if card[1] in "SH" else None)
        return self._text(code or card.replace("T", "10"))

    def no_read(self) -> list[Send]:
        return self._text(self._dice.choice(self.habits.no_read or ("NR", "NOREAD", "NoRead")))

    def foreign(self) -> list[Send]:
        return self._text(FOREIGN_CODE)

    def _text(self, text: str) -> list[Send]:
        habits, code = self.habits, text.encode()
        if habits.has_check_byte:
            return [Send(habits.on_the_wire(b"\x02%s\x03%c" % (code, reduce(xor, code, 3))))]
        if habits.end_ms:
            return [Send(habits.on_the_wire(code), silence_s=2 * habits.end_ms / 1000)]
        wrapping = "\x02{}\x03" if habits.has_tags else self._dice.choice(self._WRAPPINGS)
        return [Send(habits.on_the_wire(wrapping.format(text).encode()))]


class BeetekShoe(Device):
    def card(self, card: Card, *, in_game: bool = True) -> list[Send]:
        name = self._dice.choice((card, card.replace("T", "10")))
        return self._message(f"[Manual Burn Cards]<Card:{name}>")

    def no_read(self) -> list[Send]:
        failures = ("[Manual Burn Cards]<Game>", "[GameAlarm]<Alarm:E3 Card Not Read>")
        return self._message(self._dice.choice(failures))

    def foreign(self) -> list[Send]:
        return self.no_read()

    def cut_card(self) -> list[Send]:
        return []

    def _message(self, text: str) -> list[Send]:
        line_break = self._dice.choice(("", "\r\n"))
        return [Send(self.habits.on_the_wire(f" {text} {line_break}".encode()))]


class SsiScanner(Device):
    """Refuses the host's first request, as one real model does.

    One that sleeps loses the byte that wakes it, and goes back to sleep once it has answered.
    """

    def __init__(self, dice: random.Random, code_map: Mapping[str, str], habits: Habits) -> None:
        super().__init__(dice, code_map, habits)
        self._finder = PacketFinder(FROM_HOST)
        self._has_refused = False
        self._is_asleep = habits.sleeps

    def card(self, card: Card, *, in_game: bool = True) -> list[Send]:
        return [self._fragment(self._mapped(card) or _srr0(card))]

    def fragmented(self, card: Card) -> list[Send]:
        code = self._mapped(card) or _srr0(card)
        half = len(code) // 2
        return [self._fragment(code[:half], status=0x02), self._fragment(code[half:])]

    def no_read(self) -> list[Send]:
        return self._text(self._dice.choice(self.habits.no_read) if self.habits.no_read else "NR")

    def foreign(self) -> list[Send]:
        return [self._fragment(FOREIGN_CODE)]

    def hear(self, data: bytes) -> list[Verdict | bytes]:
        if self._is_asleep and data[1:2] not in (b"\xd0", b"\xd1"):  # It stays up for a verdict.
            data, self._is_asleep = data[1:], False
        return [self._answer(item) for item in self._finder.feed(data) if isinstance(item, Packet)]

    def _answer(self, packet: Packet) -> Verdict | bytes:
        if packet.opcode in (0xD0, 0xD1):
            return "ack" if packet.opcode == 0xD0 else "nak"
        self._is_asleep = self.habits.sleeps
        refuses, self._has_refused = not self._has_refused, True
        return _ssi_packet(0xD1, 0x80, b"\x01") if refuses else _ssi_packet(0xD0, 0x80, b"")

    def _text(self, text: str) -> list[Send]:
        return [self._fragment(text)]

    def _fragment(self, code: str, status: int = 0) -> Send:
        data = b"\x03" + code.encode()
        return Send(_ssi_packet(0xF3, status, data), _ssi_packet(0xF3, status | 0x01, data))


class AngelEyeShoe(Device):
    baud = 4800

    def __init__(self, dice: random.Random, code_map: Mapping[str, str], habits: Habits) -> None:
        super().__init__(dice, code_map, habits)
        self._number = 0

    def card(self, card: Card, *, in_game: bool = True) -> list[Send]:
        card_byte = 0x80 | ("DCSH".index(card[1]) + 1) << 4 | RANKS.index(card[0]) + 1
        return self._message((b"D\x81" if in_game else b"d\xa0") + bytes([card_byte]))

    def no_read(self) -> list[Send]:
        return self._message(b"E\x81") + self._message(b"e\x81")

    def foreign(self) -> list[Send]:
        return self._message(b"E\x86") + self._message(b"e\x86")

    def cut_card(self) -> list[Send]:
        return self._message(b"C")

    def _message(self, content: bytes) -> list[Send]:
        self._number = self._number % 9 + 1
        body = b"%d%s\x03" % (self._number, content)
        check = 0
        for byte in body:
            check ^= byte
        return [Send(b"\x05%s%02X" % (body, check))] * 3


DEVICES: Final[dict[str, type[Device]]] = {
    "line": LineScanner,
    "beetek": BeetekShoe,
    "ssi": SsiScanner,
    "angel-eye": AngelEyeShoe,
}


def make_device(
    protocol: str,
    seed: int,
    code_map: Mapping[str, str] | None = None,
    habits: Habits | None = None,
) -> Device:
    if protocol not in DEVICES:
        raise CroupierError(f"The simulator speaks {', '.join(DEVICES)}, and not {protocol!r}.")
    return DEVICES[protocol](random.Random(f"device {seed}"), code_map or {}, habits or Habits())


def _srr0(card: Card) -> str:
    return f"{'SHCD'.index(card[1]) + 1}{RANKS.index(card[0]) + 1:02}0"


def _ssi_packet(opcode: int, status: int, data: bytes) -> bytes:
    body = bytes([len(data) + 4, opcode, 0, status]) + data
    return body + (0x10000 - sum(body)).to_bytes(2, "big")
