"""The real core, journal and codecs on a simulated clock. Every coup that is held is voided."""

import heapq
import itertools
import random
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Final, NamedTuple

from croupier.errors import CroupierError, RefusedError
from croupier.game.cards import DECK, Card
from croupier.game.coup import lay_out
from croupier.journal.writer import Journal
from croupier.server.core import Core, GivenCommand, Inputs
from croupier.server.shuffle import shuffled
from croupier.table import commands as cmd
from croupier.table import system
from croupier.table.commands import Actor
from croupier.table.state import Rules
from drivers.reading import CodecOptions, Reading
from drivers.registry import make_codec
from simulators.shoe.devices import make_device

FAULTS: Final = ("missed", "doubled", "swapped", "misread")
BETTING_MS: Final = 20_000
DOUBLED_AFTER_MS: Final = 300
"""Too late to be suspected as a repeat."""
_CROUPIER: Final = Actor("the croupier", "croupier")
_SUPERVISOR: Final = Actor("the supervisor", "supervisor")


class Conditions(NamedTuple):
    protocol: str
    witness_protocol: str | None
    fault_rate: float
    """For each card, at each reader."""
    late_ms: int
    """The most by which the witness is late."""


class FaultyReader:
    def __init__(self, protocol: str, seed: str, fault_rate: float) -> None:
        self._dice, self._rate = random.Random(seed), fault_rate
        self._device = make_device(protocol, self._dice.getrandbits(32))
        self._codec = make_codec(protocol, CodecOptions())
        self._codec.opened(0)
        self.begin_coup()

    def begin_coup(self) -> None:
        self.reported: list[Card] = []
        self.has_erred = False
        self._held_back: list[Card] = []

    def see(self, card: Card) -> list[Card]:
        """What it reports as this card passes."""
        fault = self._dice.choice(FAULTS) if self._dice.random() < self._rate else None
        earlier, self._held_back = self._held_back, [card] if fault == "swapped" else []
        copies = {"missed": 0, "swapped": 0, "doubled": 2}.get(fault or "", 1)
        if fault == "misread":
            card = self._dice.choice([each for each in DECK if each != card])
        self.has_erred |= fault is not None
        self.reported += (cards := [card] * copies + earlier)
        return cards

    def readings(self, card: Card, now_ms: int) -> list[Reading]:
        sends = self._device.card(card)
        return [each for send in sends for each in self._codec.feed(send.data, now_ms / 1000)]


class Trial:
    def __init__(self, journal: Journal, seed: int, conditions: Conditions) -> None:
        self.tally: Counter[str] = Counter()
        self._dice, self._late_ms, self._now = random.Random(seed), conditions.late_ms, 0
        self._shoe = FaultyReader(conditions.protocol, f"shoe {seed}", conditions.fault_rate)
        self._witness = None
        if conditions.witness_protocol:
            self._witness = FaultyReader(
                conditions.witness_protocol, f"witness {seed}", conditions.fault_rate
            )
        self._on_the_way: list[tuple[int, int, FaultyReader, Card]] = []
        self._last_sent: Counter[FaultyReader] = Counter()
        self._numbers = itertools.count()
        self._core = Core(journal, partial(shuffled, self._dice))
        rules = Rules(continuous=True, witness_lag_ms=5_000 if self._witness else 0)
        online = [Reading("online")]
        self._core.step(Inputs(system.start_up(rules, {}, "trial"), online, witnessed=online), 0)
        self._give(cmd.NewShoe())

    def play_a_coup(self) -> None:
        readers = [self._shoe, *([self._witness] if self._witness else [])]
        self._give(cmd.Open())
        self._wait(BETTING_MS)
        self._give(cmd.Close())
        cards = self._dice.sample(DECK * 6, 60)
        for reader in readers:
            reader.begin_coup()
        for card in cards:
            if self._core.view.holds or self._core.view.phase == "dealt":
                break
            self._send(self._shoe, card, late_ms=0)
            if self._witness:
                self._send(self._witness, card, self._dice.randint(0, self._late_ms))
            self._wait(self._dice.randint(700, 1_500))
        while (witness := self._core.view.witness) and witness.agreement != "level":
            if self._core.view.holds:
                break
            self._wait(500)
        self.tally["with a fault"] += any(reader.has_erred for reader in readers)
        self._end(lay_out(cards).cards)

    def _end(self, true_cards: tuple[Card, ...]) -> None:
        view, tally = self._core.view, self.tally
        tally["coups"] += 1
        if view.holds:
            tally["held and voided"] += 1
            self._give(cmd.Void(reason="It was held."), _SUPERVISOR)
            self._wait(BETTING_MS)
            self._give(cmd.NewShoe(), _SUPERVISOR)
            return
        self._give(cmd.Confirm())
        if view.coup.cards != true_cards:
            length = len(view.coup.cards)
            alike = (
                self._witness and self._witness.reported[:length] == self._shoe.reported[:length]
            )
            tally["wrong, both readers alike" if alike else "wrong"] += 1

    def _send(self, reader: FaultyReader, card: Card, late_ms: int) -> None:
        for reported in reader.see(card):
            at = max(self._now + late_ms, self._last_sent[reader] + DOUBLED_AFTER_MS)
            self._last_sent[reader] = at
            heapq.heappush(self._on_the_way, (at, next(self._numbers), reader, reported))

    def _wait(self, ms: int) -> None:
        until = self._now + ms
        while True:
            arrives = self._on_the_way[0][0] if self._on_the_way else until + 1
            deadline = self._core.next_deadline()
            self._now = min(until + 1, arrives, until + 1 if deadline is None else deadline)
            if self._now > until:
                return
            inputs = Inputs()
            if self._now == arrives:
                _, _, reader, card = heapq.heappop(self._on_the_way)
                readings = reader.readings(card, self._now)
                inputs = (
                    Inputs(readings=readings)
                    if reader is self._shoe
                    else Inputs(witnessed=readings)
                )
            self._core.step(inputs, self._now)

    def _give(self, command: cmd.Command, actor: Actor = _CROUPIER) -> None:
        given = GivenCommand(0, actor, command, self._core.state.step)
        ((_, reply),) = self._core.step(Inputs(commands=[given]), self._now).replies
        if isinstance(reply, RefusedError):
            raise CroupierError(f"The table refused {command.name}: {reply.message}")


def run_trial(seed: int, coups: int, conditions: Conditions) -> Counter[str]:
    """A new journal now and then keeps it in little memory."""
    tally: Counter[str] = Counter()
    for start in range(0, coups, 1_000):
        with Journal.create(Path(":memory:")) as journal:
            trial = Trial(journal, seed * 10**7 + start, conditions)
            for _ in range(min(1_000, coups - start)):
                trial.play_a_coup()
        tally += trial.tally
    return tally
