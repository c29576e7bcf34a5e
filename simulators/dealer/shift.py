"""A simulated croupier at a real table: commands go by the staff link, and cards by the cable."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Final, NamedTuple

from croupier.errors import CroupierError
from croupier.game.cards import SHOE_SIZE, Card
from croupier.game.coup import lay_out
from croupier.link.staff import Staff
from croupier.table import commands as cmd
from croupier.wire.views import StaffView
from simulators.dealer.hands import Hands
from simulators.dealer.moves import is_by_eye, needs_supervisor, next_move
from simulators.dealer.witness import Witness
from simulators.shoe.cable import Cable
from simulators.shoe.faults import Act, Fault

CARD_PATIENCE_S: Final = 5.0
MAX_MOVES_A_COUP: Final = 500


class Pace(NamedTuple):
    betting_s: float
    card_s: float
    result_s: float
    glance_s: float
    """How long the screen is given to catch up, after a fault, before it is compared."""


FULL_SPEED: Final = Pace(betting_s=0, card_s=0, result_s=0, glance_s=0.01)
HUMAN: Final = Pace(betting_s=10, card_s=0.6, result_s=2.5, glance_s=0.5)


class Dealt(NamedTuple):
    """A confirmed coup as it really lay, what went wrong in it, and the commands that it took."""

    coup: int
    black: tuple[Card, ...]
    red: tuple[Card, ...]
    faults: list[Fault]
    commands: list[str]
    by_eye: int
    """How many of the commands came of comparing felt and screen, with no hold to prompt it."""
    witness_faults: Sequence[Fault] = ()


class Shift:
    """`supervisor` is awaited only when one is needed, and one of the `crew` when on duty."""

    def __init__(
        self,
        croupier: Staff,
        supervisor: Callable[[], Awaitable[Staff]],
        hands: Hands,
        cable: Cable,
        pace: Pace,
        witness: Witness | None = None,
        crew: Mapping[str, Callable[[], Awaitable[Staff]]] = {},
    ) -> None:
        self._croupier = croupier
        self._supervisor = supervisor
        self._hands = hands
        self._cable = cable
        self._pace = pace
        self._witness = witness
        self._crew = crew

    async def show_the_result(self) -> None:
        await asyncio.sleep(self._pace.result_s)

    async def deal_a_coup(self) -> Dealt:
        given: list[str] = []
        by_eye = 0
        refusal = complaint = ""
        for _ in range(MAX_MOVES_A_COUP):
            state = await self._croupier.until(self._has_a_move)
            if state.croupier and state.croupier in self._crew:
                self._croupier = await self._crew[state.croupier]()
            move = next_move(state, self._hands.truth, refusal)
            if slipped := self._hands.slip(move):
                await self._scan(slipped, faulty=False)
            elif isinstance(move, cmd.Command):
                refusal, complaint = await self._order(move, state)
                if not refusal:
                    given.append(move.name)
                    by_eye += is_by_eye(move, state)
                    if isinstance(move, cmd.Confirm):
                        return self._dealt(state.coup, given, by_eye)
            else:
                await self._draw()
        raise CroupierError(f"The dealer cannot finish a coup. {complaint}".strip())

    def _has_a_move(self, state: StaffView) -> bool:
        is_relieved = len(self._crew) > 1 and state.croupier not in (None, *self._crew)
        return not is_relieved and next_move(state, self._hands.truth) != "wait"

    def _dealt(self, number: int, commands: list[str], by_eye: int) -> Dealt:
        coup = lay_out(self._hands.truth.cards)
        its_faults = self._witness.faults if self._witness else []
        return Dealt(number, coup.black, coup.red, self._hands.faults, commands, by_eye, its_faults)

    async def _order(self, command: cmd.Command, seen: StaffView) -> tuple[str, str]:
        """Returns the code and the message of a refusal, which are empty if there was none."""
        staff = await self._supervisor() if needs_supervisor(command, seen) else self._croupier
        reply = await staff.command(command, step=seen.step)
        if staff is not self._croupier or not reply.ok:
            await self._croupier.command(cmd.Status())
        if not reply.ok:
            return reply.code, reply.message
        self._hands.did(command, self._croupier.state)
        if isinstance(command, cmd.Open):
            if self._witness:
                self._witness.faults = []
            await self._wait_for(lambda state: state.phase != "betting", self._pace.betting_s)
        return "", ""

    async def _draw(self) -> None:
        faults_before, cards_before = len(self._hands.faults), len(self._hands.truth.cards)
        burn_due = self._croupier.state.burn_due
        acts = self._hands.draw(1 if self._pace.card_s else SHOE_SIZE)
        await self._scan(acts, faulty=len(self._hands.faults) > faults_before)
        if burn_due:
            await self._wait_for(lambda s: s.burn_due < burn_due or s.holds, CARD_PATIENCE_S)
        if self._witness:
            await self._witness.see(self._hands.truth.cards[cards_before:])
        await asyncio.sleep(self._pace.card_s)

    async def _scan(self, acts: list[Act], *, faulty: bool) -> None:
        """Draw, and give the screen time to show all that it is going to."""
        await self._cable.perform(acts)
        if not faulty:
            await self._wait_for(self._has_caught_up, CARD_PATIENCE_S)
        if faulty or not self._shows_all(self._croupier.state):
            await self._cable.let_the_host_read()
            await asyncio.sleep(self._pace.glance_s)
            await self._croupier.command(cmd.Status())

    def _has_caught_up(self, state: StaffView) -> bool:
        # Under any other hold, a card may have been lost with the remains of an earlier fault.
        others = set(state.holds) - {"suspected_repeat", "witness_disagrees"}
        return self._shows_all(state) or bool(others)

    def _shows_all(self, state: StaffView) -> bool:
        truth = self._hands.truth
        drawn = truth.strays if state.phase == "betting" else truth.cards + truth.strays
        return len(state.felt) + len(state.strays) >= len(drawn)

    async def _wait_for(self, condition: Callable[[StaffView], object], seconds: float) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._croupier.until(condition)
