"""What `croupier probe` does with a reader, apart from printing."""

from collections.abc import Callable
from typing import Final

from drivers.capture import Read
from drivers.codes import CUT, DECK
from drivers.diagnosis import diagnose
from drivers.reading import Codec, Reading

SAMPLE_BYTES: Final = 512


class Tap:
    """Wraps a codec: passes each read to `record`, and gives advice until a card is read."""

    def __init__(self, codec: Codec, protocol: str, baud: int, record: Callable[[Read], None]):
        self.baud = baud
        self._codec = codec
        self._protocol = protocol
        self._record = record
        self._read_at: float | None = None
        self._sample = b""
        self._sample_grew = False
        self._working = False
        self._advice_given: set[str] = set()

    def opened(self, now: float) -> bytes:
        return self._codec.opened(now)

    def feed(self, data: bytes, now: float) -> list[Reading]:
        self._record(Read(0 if self._read_at is None else now - self._read_at, data))
        self._read_at = now
        self._sample = (self._sample + data)[-SAMPLE_BYTES:]
        self._sample_grew = True
        readings = self._codec.feed(data, now)
        self._working |= any(reading.card for reading in readings)
        return readings + (self._advise() if len(self._sample) == SAMPLE_BYTES else [])

    def tick(self, now: float) -> list[Reading]:
        return self._codec.tick(now) + self._advise()

    def closed(self, now: float) -> list[Reading]:
        return self._codec.closed(now) + self._advise()

    def _advise(self) -> list[Reading]:
        """Called in a silence or on a full sample, since half a frame looks like anything."""
        if self._working or not self._sample_grew:
            return []
        self._sample_grew = False
        advice = diagnose(self._sample, self._protocol, self.baud)
        if len(self._sample) == SAMPLE_BYTES:
            self._sample = b""
        if advice is None or advice in self._advice_given:
            return []
        self._advice_given.add(advice)
        return [Reading("notice", detail=advice)]


class DeckScan:
    """Builds a code map from one deck, scanned from A♠ to K♠, then ♥, ♦ and ♣, and its cut card."""

    ORDER: Final = (*DECK, CUT)

    def __init__(self) -> None:
        self.code_map: dict[str, str] = {}

    @property
    def wanted(self) -> str | None:
        return self.ORDER[len(self.code_map)] if len(self.code_map) < len(self.ORDER) else None

    @property
    def has_whole_deck(self) -> bool:
        return len(self.code_map) >= len(DECK)

    def take(self, reading: Reading) -> str | None:
        """Give the reading's code to the card that is wanted. Returns why not, if it cannot."""
        if not reading.code:
            return reading.detail or "This reader names its cards itself, and needs no code map."
        if reading.code in self.code_map:
            return f"The code {reading.code} is {self.code_map[reading.code]}, already scanned."
        if self.wanted:
            self.code_map[reading.code] = self.wanted
        return None
