"""`ssi`: Zebra scanners, which resend a packet until it is acknowledged.

Packets have no numbers. A resend is told from a second, equal card only by its flag and by what
came before it, so the last packet is kept in `memory`, in the transaction that records its card.
"""

import re
from dataclasses import replace
from typing import Final

from drivers import ssi_packets as packets
from drivers.codes import MAX_CODE_BYTES, CodeBook
from drivers.reading import CodecOptions, Reading
from drivers.ssi_packets import ACK, MAX_RESENDS, MORE_FOLLOWS, NAK_RESEND, RESENT, WAKEUP, Packet
from drivers.ssi_request import PacketRequest
from drivers.tags import TagField

SILENCE_S: Final = 0.2
FIRST_RESEND_S: Final = 1.0
"""A scanner waits 2 s for an answer, so it resends nothing unasked sooner than this."""
GIVES_UP_S: Final = 7.0

_BARE_TEXT: Final = re.compile(rb"[ -~]{2,}\s*")


class SsiCodec:
    baud = 9600
    rts = False

    def __init__(self, options: CodecOptions) -> None:
        self.wakeup = b"" if options.flow == "rtscts" else WAKEUP
        self._request = PacketRequest(self.wakeup)
        self._field = TagField() if options.unique_codes else None
        self._codes = CodeBook(options)
        self._finder = packets.PacketFinder(packets.FROM_SCANNER)
        self._last, self._fragments = _recall(options.memory)
        self._last_at: float | None = None
        self._resends_left = MAX_RESENDS
        self._sends_packets = False
        self._last_byte_at = 0.0

    def opened(self, now: float) -> bytes:
        self._last_byte_at = now
        self._sends_packets = False
        if self._field:
            self._field.opened(now)
        return self._request.send(now)

    def feed(self, data: bytes, now: float) -> list[Reading]:
        self._last_byte_at = now
        return self._read_all(self._finder.feed(data), now)

    def tick(self, now: float) -> list[Reading]:
        silent_s = now - self._last_byte_at
        readings = self._read_all(self._finder.give_up(), now) if silent_s >= SILENCE_S else []
        if self._fragments and silent_s >= GIVES_UP_S:
            readings.append(self._drop_fragments("The rest of a code never came."))
        return readings + self._request.tick(now, sends_packets=self._sends_packets)

    def closed(self, now: float) -> list[Reading]:
        return self._read_all(self._finder.give_up(), now)

    def _read_all(self, found: list[Packet | packets.Damage], now: float) -> list[Reading]:
        readings = []
        for item in found:
            if isinstance(item, Packet):
                readings += self._read_packet(item, now)
            else:
                damage = self._read_damage(item.raw, now)
                readings.append(replace(damage, reply=b"") if item.overtaken else damage)
        return readings

    def _read_packet(self, packet: Packet, now: float) -> list[Reading]:
        if packet.opcode == packets.CMD_ACK:
            self._request.granted()
            return []
        if packet.opcode == packets.CMD_NAK:
            return [self._request.refused(packet, now)]
        if packet.opcode != packets.DECODE_DATA:
            detail = f"The scanner sent a packet of type {packet.opcode:02X}."
            return [Reading("notice", raw=packet.encode(), detail=detail, reply=ACK)]
        self._sends_packets = True
        is_whole = not (self._fragments or packet.status & MORE_FOLLOWS)
        if is_whole and self._codes.ignores(packet.data[1:]):
            return [Reading("reply", reply=ACK)]
        read = self._read_resend if self._is_resend(packet) else self._read_code
        reading = read(packet, now)
        return [replace(reading, reply=ACK, memory=self._memory())]

    def _is_resend(self, packet: Packet) -> bool:
        last = self._last
        if last is None or not packet.status & RESENT:
            return False
        return packet.data == last.data and not (packet.status ^ last.status) & MORE_FOLLOWS

    def _read_resend(self, packet: Packet, now: float) -> Reading:
        too_late = self._last_at is not None and now - self._last_at > GIVES_UP_S
        if self._resends_left and not too_late:
            self._resends_left -= 1
            detail = "The scanner resent a packet that was already recorded."
            return Reading("notice", raw=packet.encode(), detail=detail)
        # This may as well be an equal card whose first packet was lost: ask the croupier.
        reading = self._read_code(packet, now)
        if reading.kind != "card" or self._field:
            return reading
        return replace(reading, kind="repeat", detail="This is a resend, or a second equal card.")

    def _read_code(self, packet: Packet, now: float) -> Reading:
        self._last, self._last_at = packet, now
        self._resends_left = MAX_RESENDS
        self._fragments.append(packet)
        code = b"".join(fragment.data[1:] for fragment in self._fragments)
        if max(len(code), len(self._fragments)) > MAX_CODE_BYTES:
            return self._drop_fragments("The scanner sent a code that is too long for a card.")
        if packet.status & MORE_FOLLOWS:
            return Reading("reply")
        raw = self._take_fragments()
        if self._codes.ignores(code):
            return Reading("reply")
        reading = self._codes.read(code, raw)
        return (self._field.hear(reading, now) or Reading("reply")) if self._field else reading

    def _read_damage(self, damaged: bytes, now: float) -> Reading:
        if _BARE_TEXT.fullmatch(damaged):
            request = self._request.send(now)
            if self._codes.ignores(damaged.strip()):
                return Reading("reply", reply=request)
            detail = "The scanner sent bare text: it must be set to send packeted data."
            return Reading("corrupt", raw=damaged, detail=detail, reply=request)
        self._weigh_damage(damaged, now)
        detail = "The scanner sent a damaged packet."
        return Reading("corrupt", None, damaged, detail, NAK_RESEND, self._memory())

    def _weigh_damage(self, damaged: bytes, now: float) -> None:
        """If these bytes were a second card equal to the last, its resend must count as new."""
        if self._last is None:
            return
        status = self._last.status
        as_new = _distance(damaged, self._last._replace(status=status & ~RESENT))
        as_resend = _distance(damaged, self._last._replace(status=status | RESENT))
        if as_resend < as_new or as_new > len(damaged) // 3:
            return
        resend_was_due = self._last_at is None or now - self._last_at >= FIRST_RESEND_S
        if as_new == as_resend and resend_was_due:
            self._resends_left = 0
        else:
            self._last = None

    def _take_fragments(self) -> bytes:
        fragments, self._fragments = self._fragments, []
        return b"".join(fragment.encode() for fragment in fragments)

    def _drop_fragments(self, why: str) -> Reading:
        raw = self._take_fragments()
        return Reading("corrupt", raw=raw, detail=why, memory=self._memory())

    def _memory(self) -> str:
        last = self._last.encode().hex() if self._last else ""
        return ",".join([last, *(fragment.encode().hex() for fragment in self._fragments)])


def _recall(memory: str) -> tuple[Packet | None, list[Packet]]:
    try:
        last, *fragments = (packets.decode(bytes.fromhex(part)) for part in memory.split(","))
    except ValueError:  # Another protocol's memory: the reader was changed.
        return None, []
    return last, [fragment for fragment in fragments if fragment]


def _distance(damaged: bytes, packet: Packet) -> int:
    """How many bytes differ, as far as both go."""
    return sum(ours != theirs for ours, theirs in zip(damaged, packet.encode(), strict=False))
