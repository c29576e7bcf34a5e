"""What each kind of reader sends. Written apart from the codecs, so that each checks the other."""

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar, Final, Literal, NamedTuple, TypeAlias

from croupier.errors import CroupierError
from croupier.game.cards import RANKS, Card
from drivers.codes import CUT
from drivers.ssi_packets import FROM_HOST, Packet, PacketFinder

FOREIGN_CODE: Final = "9990"


class Send(NamedTuple):
    """Bytes for the line. If there is a `resend`, the device then waits for the host's verdict,
    and sends that after a NAK or a time-out, twice at most."""

    data: bytes
    resend: bytes = b""


Verdict: TypeAlias = Literal["ack", "nak"]


class Device(ABC):
    baud: ClassVar[int] = 9600

    def __init__(self, dice: random.Random, code_map: Mapping[str, str]) -> None:
        self._dice = dice
        self._codes = {card: code for code, card in code_map.items()}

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
        if card in self._codes:
            return self._line(self._codes[card])
        return self._line(_srr0(card) if card[1] in "SH" else card.replace("T", "10"))

    def no_read(self) -> list[Send]:
        return self._line(self._dice.choice(("NR", "NOREAD", "NoRead")))

    def foreign(self) -> list[Send]:
        return self._line(FOREIGN_CODE)

    def _line(self, code: str) -> list[Send]:
        return [Send(self._dice.choice(self._WRAPPINGS).format(code).encode())]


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
        return [Send(f" {text} {line_break}".encode())]


class SsiScanner(Device):
    """Refuses the host's first request, as one real model does."""

    def __init__(self, dice: random.Random, code_map: Mapping[str, str]) -> None:
        super().__init__(dice, code_map)
        self._finder = PacketFinder(FROM_HOST)
        self._has_refused = False

    def card(self, card: Card, *, in_game: bool = True) -> list[Send]:
        return [self._fragment(self._codes.get(card) or _srr0(card))]

    def fragmented(self, card: Card) -> list[Send]:
        code = self._codes.get(card) or _srr0(card)
        half = len(code) // 2
        return [self._fragment(code[:half], status=0x02), self._fragment(code[half:])]

    def no_read(self) -> list[Send]:
        return [self._fragment("NR")]

    def foreign(self) -> list[Send]:
        return [self._fragment(FOREIGN_CODE)]

    def hear(self, data: bytes) -> list[Verdict | bytes]:
        return [self._answer(item) for item in self._finder.feed(data) if isinstance(item, Packet)]

    def _answer(self, packet: Packet) -> Verdict | bytes:
        if packet.opcode in (0xD0, 0xD1):
            return "ack" if packet.opcode == 0xD0 else "nak"
        refuses, self._has_refused = not self._has_refused, True
        return _ssi_packet(0xD1, 0x80, b"\x01") if refuses else _ssi_packet(0xD0, 0x80, b"")

    def _fragment(self, code: str, status: int = 0) -> Send:
        data = b"\x03" + code.encode()
        return Send(_ssi_packet(0xF3, status, data), _ssi_packet(0xF3, status | 0x01, data))


class AngelEyeShoe(Device):
    baud = 4800

    def __init__(self, dice: random.Random, code_map: Mapping[str, str]) -> None:
        super().__init__(dice, code_map)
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


def make_device(protocol: str, seed: int, code_map: Mapping[str, str] | None = None) -> Device:
    if protocol not in DEVICES:
        raise CroupierError(f"The simulator speaks {', '.join(DEVICES)}, and not {protocol!r}.")
    return DEVICES[protocol](random.Random(f"device {seed}"), code_map or {})


def _srr0(card: Card) -> str:
    return f"{'SHCD'.index(card[1]) + 1}{RANKS.index(card[0]) + 1:02}0"


def _ssi_packet(opcode: int, status: int, data: bytes) -> bytes:
    body = bytes([len(data) + 4, opcode, 0, status]) + data
    return body + (0x10000 - sum(body)).to_bytes(2, "big")
