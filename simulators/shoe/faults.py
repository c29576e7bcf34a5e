"""What can go wrong between a card and the host, as a list of acts for the line to perform."""

import random
from collections.abc import Sequence
from enum import StrEnum
from typing import Final, NamedTuple, TypeAlias

from croupier.game.cards import Card
from simulators.shoe.devices import Device, Send


class Fault(StrEnum):
    NO_READ = "no-read"
    DOUBLE_SCAN = "double-scan"
    DROPPED = "dropped"
    FLIPPED_BIT = "flipped-bit"
    NOISE = "noise"
    SPLIT = "split"
    MERGED = "merged"
    LOST_ACK = "lost-ack"
    UNPLUGGED = "unplugged"
    FOREIGN = "foreign"
    OVERDRAW = "overdraw"
    EARLY_DRAW = "early-draw"


OUT_OF_TURN: Final = (Fault.OVERDRAW, Fault.EARLY_DRAW)
"""The dealer's faults: the card is read well, but should not have been drawn."""
TAG_EVERY_S: Final = 0.065
TAG_LEAVES_S: Final = 1.1


class Pause(NamedTuple):
    seconds: float
    even_at_full_speed: bool = False


class Plug(NamedTuple):
    connected: bool


Act: TypeAlias = Send | Pause | Plug


class FaultDice:
    """Decides when a fault strikes: `rate` is the share of cards that suffer one."""

    def __init__(self, seed: int | str, rate: float = 0, kinds: Sequence[Fault] = ()) -> None:
        self._seed = seed
        self._dice = random.Random(f"faults {seed}")
        self._rate = rate
        self._kinds = tuple(kinds or Fault)

    def for_the_witness(self) -> "FaultDice":
        """The same faults, as often, but on other cards."""
        return FaultDice(f"witness {self._seed}", self._rate, self._kinds)

    def for_a_card(self) -> Fault | None:
        fault = self._dice.choice(self._kinds)
        return fault if self._dice.random() < self._rate and fault not in OUT_OF_TURN else None

    def for_a_coup(self, fault: Fault) -> bool:
        """Whether to draw out of turn. Scaled by a coup's ten cards, to match the rest."""
        return fault in self._kinds and self._dice.random() < self._rate * 10 / len(self._kinds)

    def toss(self) -> bool:
        return self._dice.random() < 0.5


class Scanner:
    """A device, and the faults of its optics and its cable."""

    def __init__(self, device: Device, seed: int) -> None:
        self.device = device
        self._dice = random.Random(f"scanner {seed}")
        self._held = b""
        self._tags_sent: set[str] | None = None
        """Since the field was last left empty, which it has not been when the host opens."""

    def scan(self, card: Card, fault: Fault | None = None) -> list[Act]:
        held, self._held = self._held, b""
        acts: list[Act] = [*self.device.heartbeat()]
        if self.device.habits.has_tags and fault is not Fault.NO_READ:
            acts += self._take_tag(card) + self._acts(card, fault)
            acts += self.linger(card, 0 if fault else self._dice.randrange(5))
        else:
            acts += self._acts(card, fault)
        if not held:
            return acts
        if acts and isinstance(first := acts[0], Send):
            return [first._replace(data=held + first.data), *acts[1:]]
        return [Send(held), *acts]

    def linger(self, card: Card, repeats: int) -> list[Act]:
        """The card that was last scanned lies near the reader."""
        acts: list[Act] = []
        for _ in range(repeats):
            acts += [Pause(TAG_EVERY_S), *self.device.card(card)]
        return acts

    def _take_tag(self, card: Card) -> list[Act]:
        """No shuffle brings a card back within a second, however fast the rest is run."""
        tag = self.device.next_tag(card) or card
        if self._tags_sent is None or tag in self._tags_sent:
            self._tags_sent = {tag}
            return [Pause(TAG_LEAVES_S, even_at_full_speed=True)]
        self._tags_sent.add(tag)
        return []

    def flush(self) -> list[Act]:
        """Release a frame that was held back to be merged with the next."""
        held, self._held = self._held, b""
        return [Send(held)] if held else []

    def _acts(self, card: Card, fault: Fault | None) -> list[Act]:
        device = self.device
        match fault:
            case Fault.NO_READ:
                return [*device.no_read()]
            case Fault.FOREIGN:
                return [*device.foreign(), *device.card(card)]
            case Fault.DOUBLE_SCAN:
                return [*device.card(card), Pause(0.03), *device.card(card)]
            case Fault.SPLIT:
                return [act for send in device.fragmented(card) for act in self._split(send)]
        return self._on_the_cable(device.card(card, in_game=fault not in OUT_OF_TURN), fault)

    def _on_the_cable(self, sends: list[Send], fault: Fault | None) -> list[Act]:
        last = sends[-1]
        match fault:
            case Fault.DROPPED:
                return []
            case Fault.FLIPPED_BIT:
                spoilt = self._dice.randint(1, len(sends))
                return [*map(self._flip, sends[:spoilt]), *sends[spoilt:]]
            case Fault.NOISE:
                return [Send(self._dice.randbytes(self._dice.randint(1, 12))), *sends]
            case Fault.MERGED if not (last.resend or last.silence_s):
                self._held = b"".join(send.data for send in sends)
                return []
            case Fault.LOST_ACK if last.resend:
                return [*sends, Pause(2), Send(last.resend, last.resend)]
            case Fault.UNPLUGGED:
                self._tags_sent = None
                start = sends[0].data[: self._dice.randrange(len(sends[0].data))]
                resend = [Send(last.resend, last.resend)] if last.resend else []
                return [Send(start), Pause(0.02), Plug(False), Pause(1), Plug(True), *resend]
        return [*sends]

    def _split(self, send: Send) -> list[Act]:
        at = self._dice.randrange(1, len(send.data))
        return [Send(send.data[:at]), Pause(0.02), send._replace(data=send.data[at:])]

    def _flip(self, send: Send) -> Send:
        data = bytearray(send.data)
        data[self._dice.randrange(len(data))] ^= 1 << self._dice.randrange(8)
        return send._replace(data=bytes(data))
