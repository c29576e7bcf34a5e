"""The real core, journal and codec, on a PC whose disk fills, whose clock jumps and power fails."""

import random
import sqlite3
from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Final

from croupier.journal.writer import Journal
from croupier.server.core import Core, Effects, GivenCommand, Inputs
from croupier.server.shuffle import shuffled
from croupier.server.table_views import staff_view
from croupier.table import system
from croupier.table.commands import Actor, Command
from croupier.table.events import Revised
from croupier.table.state import Rules
from croupier.wire.views import StaffView
from drivers.reading import CodecOptions, Reading
from drivers.registry import make_codec
from simulators.night.casinos import Casinos
from simulators.night.inspector import Inspector
from simulators.night.model import CROUPIERS
from simulators.shoe.cable import RESENDS
from simulators.shoe.devices import Device, Send
from simulators.shoe.faults import Act, Pause, Plug

EVENING_MS: Final = 1_790_000_000_000
_ROSTER: Final = dict.fromkeys(CROUPIERS, "croupier, active, PIN 1")


class PowerCutError(Exception): ...


class FlakyJournal(Journal):
    snapshot_bytes = 24 * 1024
    mishap: Exception | None = None

    def commit(self) -> None:
        if self.mishap is not None:
            raise self.mishap
        super().commit()


class Studio:
    """`trouble` is the chance, at each step, of each of a crash, a full disk and a clock jump."""

    def __init__(
        self, dice: random.Random, rules: Rules, protocol: str, device: Device, trouble: float
    ) -> None:
        self.dice, self.rules = dice, rules
        self.journal = FlakyJournal.create(Path(":memory:"))
        self.tally: Counter[str] = Counter()
        self.casinos = Casinos(dice.getrandbits(32), self.tally)
        self.inspector = Inspector(self.casinos, self.tally)
        self.starts = 0
        self.untold: list[Effects] = []
        """What the wallet process has yet to hear of."""
        self.now = EVENING_MS
        self.uptime_ms = 0
        self._protocol, self._device, self._trouble = protocol, device, trouble
        self._plugged = True
        self._disk_full_for = 0
        self._verdict: object = None
        self._view: StaffView | None = None
        self._start()

    @property
    def _uptime_s(self) -> float:
        return self.uptime_ms / 1000

    @property
    def view(self) -> StaffView:
        self._view = self._view or staff_view(self.core, self.now)
        return self._view

    def command(self, actor: Actor, command: Command, step: int | None) -> object:
        """The reply, even if a power cut keeps it from its sender: they would see the screen.

        A correction may be left at work, to end during the play that follows.
        """
        ticket = actor, command, step
        effects = self.step(Inputs(commands=[GivenCommand(ticket, *ticket)]))
        replies = dict(effects.replies) if effects else {}
        return replies.get(ticket, PowerCutError())

    def wait(self, ms: int) -> None:
        """Let time pass, or as much of it as brings the next deadline."""
        deadline = self.core.next_deadline()
        is_due = deadline is not None and deadline <= self.now + ms
        self.let_pass(max(0, deadline - self.now) if deadline is not None and is_due else ms)
        if is_due:
            self.step(Inputs())

    def step(self, inputs: Inputs) -> Effects | None:
        """None if the power failed before the commit."""
        mishap = self._mishap()
        if mishap == "clock jump":
            by_ms = self.dice.randint(-7_200_000, 7_200_000)
            self.now += by_ms
            inputs = inputs._replace(
                decisions=[*inputs.decisions, partial(system.step_clock, by_ms=by_ms)]
            )
        self._view = None
        try:
            effects = self.core.step(inputs, self.now)
        except PowerCutError:
            self._crash()
            return None
        self.tally["steps"] += 1
        self.tally["revision"] += sum(isinstance(each, Revised) for each in effects.events)
        self.inspector.inspect(self.core, inputs, effects, self.now)
        if self.rules.casinos and (effects.events or effects.results):
            self.untold.append(effects)
        if mishap in ("crash before commit", "crash after commit"):
            self._crash()
        else:
            self._answer_reader(b"".join(reading.reply for reading in effects.readings))
        return effects

    def _mishap(self) -> str | None:
        mishap = None
        if self.dice.random() < 4 * self._trouble:
            kinds = ("crash before commit", "crash after commit", "full disk", "clock jump")
            mishap = self.dice.choice(kinds)
            self.tally[mishap] += 1
        self._disk_full_for = max(0, self._disk_full_for - 1)
        if mishap == "full disk":
            self._disk_full_for = self.dice.randint(1, 4)
        self.journal.mishap = None
        if mishap == "crash before commit":
            self.journal.mishap = PowerCutError()
        elif self._disk_full_for:
            self.journal.mishap = sqlite3.OperationalError("database or disk is full")
        return mishap

    def _crash(self) -> None:
        self.let_pass(self.dice.choice((300, 2_000, 60_000)))
        self._start()

    def _start(self) -> None:
        self.core = Core(self.journal, partial(shuffled, self.dice), self.dice.choice((1, 4, 300)))
        self.inspector.restarted(self.core)
        self._codec = make_codec(self._protocol, CodecOptions(memory=self.core.state.reader_memory))
        is_read = self._plugged and self.rules.mode == "live"
        if is_read:
            self._answer_reader(self._codec.opened(self._uptime_s))
        self.starts += 1
        decisions = system.start_up(self.rules, {}, "night", seed=f"start {self.starts}")
        decisions.append(partial(system.change_roster, roster=_ROSTER))
        self.step(Inputs(decisions, [Reading("online")] if is_read else []))

    def let_pass(self, ms: int) -> None:
        """Whatever deadline that passes."""
        self.now += ms
        self.uptime_ms += ms

    # The reader's cable

    def perform(self, acts: Iterable[Act]) -> None:
        """Sends that follow one another reach the table in one step, unless each awaits an ACK."""
        readings: list[Reading] = []
        for act in acts:
            if isinstance(act, Send) and not act.resend:
                readings += self._feed(act.data)
                continue
            self._deliver(readings)
            readings = []
            match act:
                case Send():
                    self._send_until_acknowledged(act)
                case Pause(seconds):
                    self._fall_silent(seconds)
                case Plug(connected):
                    self._plug(connected)
        self._deliver(readings)
        self._fall_silent(0.5)

    def _feed(self, data: bytes) -> list[Reading]:
        # Equal cards come inside the repeat window often enough to be doubted now and then.
        self.let_pass(self.dice.randrange(20, 150) if self._protocol == "line" else 20)
        return self._codec.feed(data, self._uptime_s)

    def _send_until_acknowledged(self, send: Send) -> None:
        for data in (send.data, *[send.resend] * RESENDS):
            self._verdict = None
            self._deliver(self._feed(data))
            if self._verdict is None:
                self._fall_silent(2)
            if self._verdict == "ack":
                return

    def _fall_silent(self, seconds: float) -> None:
        self.let_pass(round(seconds * 1000))
        self._deliver(self._codec.tick(self._uptime_s))

    def _plug(self, connected: bool) -> None:
        self._plugged = connected
        if connected:
            self._answer_reader(self._codec.opened(self._uptime_s))
            self._deliver([Reading("online")])
        else:
            self._deliver([*self._codec.closed(self._uptime_s), Reading("offline")])

    def _deliver(self, readings: list[Reading]) -> None:
        if readings:
            self.step(Inputs(readings=readings))

    def _answer_reader(self, reply: bytes) -> None:
        for heard in self._device.hear(reply) if reply and self._plugged else ():
            if not isinstance(heard, bytes):
                self._verdict = heard
