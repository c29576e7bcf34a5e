"""The packets of Zebra's Simple Serial Interface, and finding them in a stream of bytes."""

from typing import Final, NamedTuple

DECODE_DATA: Final = 0xF3
CMD_ACK: Final = 0xD0
CMD_NAK: Final = 0xD1
PARAM_SEND: Final = 0xC6

FROM_SCANNER: Final = 0x00
FROM_HOST: Final = 0x04

RESENT: Final = 0x01
MORE_FOLLOWS: Final = 0x02

WAKEUP: Final = b"\0"
MAX_RESENDS: Final = 2
HEADER_BYTES: Final = 4
MAX_NOISE_BYTES: Final = 256


def _checksum(body: bytes) -> bytes:
    return (-sum(body) & 0xFFFF).to_bytes(2, "big")


class Packet(NamedTuple):
    opcode: int
    source: int
    status: int
    data: bytes = b""

    def encode(self) -> bytes:
        header = bytes([HEADER_BYTES + len(self.data), self.opcode, self.source, self.status])
        return header + self.data + _checksum(header + self.data)


class Damage(NamedTuple):
    raw: bytes
    overtaken: bool = False
    """A good packet came straight after, so the sender is not waiting to hear about this."""


ACK: Final = Packet(CMD_ACK, FROM_HOST, 0).encode()
NAK_RESEND: Final = Packet(CMD_NAK, FROM_HOST, 0, b"\x01").encode()
SEND_PACKETS: Final = Packet(PARAM_SEND, FROM_HOST, 0, b"\xff\xee\x01")
"""Not marked as permanent, which would wear the scanner's memory at each opening."""


def decode(raw: bytes) -> Packet | None:
    whole = len(raw) >= HEADER_BYTES + 2 and len(raw) == raw[0] + 2
    if whole and raw[-2:] == _checksum(raw[:-2]):
        return Packet(raw[1], raw[2], raw[3], raw[HEADER_BYTES:-2])
    return None


class PacketFinder:
    """Cuts a stream into good packets from one source, and the runs of damaged bytes between."""

    def __init__(self, source: int) -> None:
        self._source = source
        self._pending = bytearray()
        self._noise = bytearray()

    def feed(self, data: bytes) -> list[Packet | Damage]:
        self._pending += data
        return self._scan(more_may_come=True)

    def give_up(self) -> list[Packet | Damage]:
        """No more is coming, so a length byte that promises more was wrong."""
        found = self._scan(more_may_come=False)
        self._noise += self._pending
        self._pending.clear()
        return found + self._take_noise()

    def _scan(self, *, more_may_come: bool) -> list[Packet | Damage]:
        found: list[Packet | Damage] = []
        while len(self._pending) >= HEADER_BYTES:
            size = self._pending[0] + 2
            if not self._is_header(0):
                found += self._skip(1)
            elif len(self._pending) < size:
                if more_may_come:
                    break
                found += self._skip(1)
            elif packet := decode(bytes(self._pending[:size])):
                found += [*self._take_noise(overtaken=True), packet]
                del self._pending[:size]
            elif any(self._is_header(at) for at in range(1, size - 2)):
                found += self._skip(1)
            else:
                # A whole packet with a bad checksum is reported at once, for a prompt NAK.
                found += self._skip(size) + self._take_noise()
        return found

    def _is_header(self, at: int) -> bool:
        length, opcode, source = self._pending[at : at + 3]
        return length >= HEADER_BYTES and opcode >= 0x70 and source == self._source

    def _skip(self, count: int) -> list[Packet | Damage]:
        self._noise += self._pending[:count]
        del self._pending[:count]
        return self._take_noise() if len(self._noise) >= MAX_NOISE_BYTES else []

    def _take_noise(self, *, overtaken: bool = False) -> list[Packet | Damage]:
        noise = bytes(self._noise)
        self._noise.clear()
        return [Damage(noise, overtaken)] if noise else []
