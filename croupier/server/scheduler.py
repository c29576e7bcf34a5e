"""Queues what arrives, steps the core, and tells everyone what became durable."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Final, TypeVar, cast

import msgspec
import structlog

from croupier.errors import RefusedError
from croupier.locales.wording import visible
from croupier.money.payments import Result
from croupier.server.clients import Clients
from croupier.server.core import Core, Effects, GivenCommand, Inputs
from croupier.server.metrics import Metrics
from croupier.server.peer import BUSY, Peer
from croupier.table import commands as cmd
from croupier.table import system
from croupier.table.commands import SYSTEM, Actor, PlaceSlip
from croupier.table.context import Attributed, SystemDecision
from croupier.wire import link as wire
from croupier.wire.times import now_ms
from drivers.reading import Reading

SLIPS_A_STEP: Final = 96
"""A card cuts them short, but must still wait for their commit."""
COMMANDS_A_STEP: Final = 32
MAX_QUEUED_SLIPS: Final = 50_000
MAX_QUEUED_COMMANDS: Final = 2_000
CLOCK_JUMP_MS: Final = 1_000

_T = TypeVar("_T")
_read_command: Final = msgspec.json.Decoder[cmd.Command](cmd.AnyCommand).decode
_log = structlog.get_logger()


def _clock_offset_ms() -> int:
    return (time.time_ns() - time.monotonic_ns()) // 1_000_000


def _take(queue: deque[_T], most: int) -> list[_T]:
    return [queue.popleft() for _ in range(min(most, len(queue)))]


class Scheduler:
    def __init__(self, core: Core) -> None:
        self.core = core
        self.clients = Clients(core, now_ms, on_vacancy=self._wake)
        self.metrics = Metrics(core, self.clients)
        self.on_durable: Callable[[list[Reading]], None] = lambda _: None
        self.on_witnessed: Callable[[list[Reading]], None] = lambda _: None
        self._loop = asyncio.get_running_loop()
        self.failure: asyncio.Future[None] = self._loop.create_future()
        """A fault in a step ends the table: it must never go on from a state in doubt."""
        self._decisions: list[SystemDecision] = []
        self._heard: deque[tuple[list[Reading], float]] = deque()
        self._witnessed: deque[Reading] = deque()
        self._staff_commands: deque[GivenCommand] = deque()
        self._other_commands: deque[GivenCommand] = deque()
        self._slips: deque[tuple[tuple[Peer, int], PlaceSlip]] = deque()
        self._results: deque[Result] = deque()
        self._others_waited = False
        self._goes_on = asyncio.Event()
        self._offset_ms = _clock_offset_ms()
        self._next_step: asyncio.Handle | None = None
        self._timer: asyncio.TimerHandle | None = None

    def hear(self, readings: list[Reading]) -> None:
        """Called on the reader's thread."""
        self._heard.append((readings, time.perf_counter()))
        self._loop.call_soon_threadsafe(self.step)

    def hear_witness(self, readings: list[Reading]) -> None:
        """Called on the witness's thread."""
        self._witnessed += readings
        self._loop.call_soon_threadsafe(self.step)

    def record(self, *decisions: SystemDecision, by: Actor = SYSTEM) -> None:
        self._decisions += [Attributed(by, decision) for decision in decisions]
        self._wake()

    def command(self, peer: Peer, actor: Actor, message: wire.Command) -> None:
        is_staff = actor.role in ("croupier", "supervisor")
        queue = self._staff_commands if is_staff else self._other_commands
        try:
            command = _read_command(message.command)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            cause = visible(str(error))[:200]
            peer.refuse(message.id, "bad_command", f"That is not a command: {cause}.")
            return
        if len(queue) >= MAX_QUEUED_COMMANDS:
            peer.refuse_with(message.id, RefusedError("busy", BUSY))
            return
        queue.append(GivenCommand((peer, message.id), actor, command, message.step))
        self._wake()

    def place(self, peer: Peer, slips: list[tuple[int, PlaceSlip]]) -> None:
        if len(self._slips) >= MAX_QUEUED_SLIPS:
            self.clients.put_off(peer, slips)
            return
        self._slips.extend(((peer, tag), slip) for tag, slip in slips)
        self._wake()

    def take_results(self, results: list[Result]) -> None:
        """They are bounded, since the wallet process waits for each to be recorded."""
        self._results += results
        self._wake()

    def step(self) -> None:
        if self.failure.done():
            return
        for handle in (self._next_step, self._timer):
            if handle is not None:
                handle.cancel()
        self._next_step = self._timer = None
        try:
            self._step()
        except Exception as error:
            self.failure.set_exception(error)
            return
        if self._staff_commands or self._others_wait():
            self._wake()
        elif (deadline := self.core.next_deadline()) is not None:
            self._timer = self._loop.call_later(max(0, deadline - now_ms()) / 1000, self.step)

    async def until_released(self) -> None:
        """Returns once all that has been recorded is durable, and replicated if the table waits."""
        self.step()
        while self.core.stopped:
            self._goes_on.clear()
            await self._goes_on.wait()

    def _others_wait(self) -> bool:
        results = self._results and not self.core.stopped
        return bool(self._slips or self._other_commands or results or self.core.has_work)

    def _wake(self) -> None:
        if self._next_step is None:
            self._next_step = self._loop.call_soon(self.step)

    def _step(self) -> None:
        heard = _take(self._heard, len(self._heard))
        commands = _take(self._staff_commands, COMMANDS_A_STEP)
        witnessed = _take(self._witnessed, len(self._witnessed))
        slips, results = [], []
        # Cards and staff go first, in a short transaction of their own. But never twice running,
        # or a chattering reader could keep every slip waiting.
        urgent = bool(heard or commands) and not self._others_waited
        self._others_waited = urgent and self._others_wait()
        if not urgent:
            commands += _take(self._other_commands, COMMANDS_A_STEP)
            results = _take(self._results, 0 if self.core.stopped else SLIPS_A_STEP)
            slips = _take(self._slips, SLIPS_A_STEP)
        decisions, self._decisions = [*self._clock_jump(), *self._decisions], []
        readings = [reading for some, _ in heard for reading in some]
        was_stopped = self.core.stopped
        inputs = Inputs(
            decisions, readings, commands, slips, self._heard.__len__, urgent, results, witnessed
        )
        effects = self.core.step(inputs, now_ms())
        self._slips.extendleft(reversed(slips[len(slips) - effects.slips_left :]))
        taken = len(effects.results) + effects.results_pending
        self._results.extendleft(reversed(results[taken:]))
        self.clients.tell(effects, stop_changed=self.core.stopped != was_stopped)
        self._after(effects, heard, was_stopped)

    def _after(
        self, effects: Effects, heard: list[tuple[list[Reading], float]], was_stopped: str | None
    ) -> None:
        if effects.witnessed:
            self.on_witnessed(effects.witnessed)
        if effects.readings:
            self.on_durable(effects.readings)
            for readings, at in heard:
                if any(reading.kind == "card" for reading in readings):
                    self.metrics.card_latency.observe(time.perf_counter() - at)
        self.metrics.count(effects)
        if self.core.stopped != was_stopped:
            if self.core.stopped:
                _log.error("the table has stopped", cause=self.core.stopped)
            else:
                _log.info("the table goes on")
                self._goes_on.set()

    def _clock_jump(self) -> list[SystemDecision]:
        if abs(_clock_offset_ms() - self._offset_ms) < CLOCK_JUMP_MS:
            return []
        # Read again: the process may only have been held up between the two clocks.
        offset_ms = _clock_offset_ms()
        by_ms, self._offset_ms = offset_ms - self._offset_ms, offset_ms
        jump = cast(SystemDecision, partial(system.step_clock, by_ms=by_ms))
        return [jump] if abs(by_ms) >= CLOCK_JUMP_MS else []
