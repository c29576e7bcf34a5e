"""Asking a Zebra scanner to send packets, until it answers."""

from typing import Final

from drivers.reading import Reading
from drivers.ssi_packets import MAX_RESENDS, RESENT, SEND_PACKETS, Packet

ANSWER_S: Final = 2.0

_CURE: Final = "set it to send packeted data"


class PacketRequest:
    """The setting is a temporary one, so it is asked for anew whenever it may have been lost."""

    def __init__(self, wakeup: bytes) -> None:
        self._wakeup = wakeup
        self._sent_at: float | None = None
        self._resends_left = 0

    def send(self, now: float) -> bytes:
        self._sent_at, self._resends_left = now, MAX_RESENDS
        return self._wakeup + SEND_PACKETS.encode()

    def granted(self) -> None:
        self._sent_at, self._resends_left = None, 0

    def refused(self, refusal: Packet, now: float) -> Reading:
        detail = f"The scanner refused a request: {_CURE}."
        return self._resend(now) or Reading("notice", raw=refusal.encode(), detail=detail)

    def tick(self, now: float, *, sends_packets: bool) -> list[Reading]:
        if self._sent_at is None or now - self._sent_at < ANSWER_S:
            return []
        if resend := self._resend(now):
            return [resend]
        detail = f"The scanner did not answer a request: check its cable, or {_CURE}."
        return [] if sends_packets else [Reading("notice", detail=detail)]

    def _resend(self, now: float) -> Reading | None:
        if not self._resends_left:
            self._sent_at = None
            return None
        self._sent_at, self._resends_left = now, self._resends_left - 1
        return Reading("reply", reply=self._wakeup + SEND_PACKETS._replace(status=RESENT).encode())
