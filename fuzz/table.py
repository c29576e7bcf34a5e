"""The table's real core and journal, with the checks that must hold whatever it is sent."""

import copy
from collections.abc import Generator
from functools import partial
from random import Random
from typing import Final

from croupier.errors import RefusedError
from croupier.journal.audit import audit
from croupier.journal.snapshots import stored_accounts
from croupier.journal.writer import Journal
from croupier.money.accounts import Accounts
from croupier.money.resettlement import finish
from croupier.server.core import Core, Effects, GivenCommand, Inputs
from croupier.server.shuffle import shuffled
from croupier.server.table_views import public_view, staff_view
from croupier.settings import Settings
from croupier.table import commands as cmd
from croupier.table import system
from croupier.table.commands import Actor, PlaceSlip
from croupier.wire import link as wire
from croupier.wire import private
from drivers.reading import Reading
from fuzz.target import check_message

CROUPIER: Final = Actor("croupier", "croupier")
SUPERVISOR: Final = Actor("supervisor", "supervisor")
PLAYER: Final = "ada"

_SETTINGS: Final = Settings()
_START_UP: Final = system.start_up(_SETTINGS.rules, _SETTINGS.for_the_record(), "fuzz")


class Table:
    """It starts with betting open, and one player who has money."""

    def __init__(self, journal: Journal) -> None:
        self._now = 1_790_000_000_000
        self._core = Core(journal, partial(shuffled, Random(1)))
        self._step(Inputs(_START_UP, [Reading("online")]))
        for command in (cmd.NewShoe(), cmd.Transfer("first", PLAYER, 1000_00), cmd.Open()):
            self.command(command)

    def hear(self, readings: list[Reading]) -> None:
        self._step(Inputs(readings=readings))

    def command(self, command: cmd.Command, *, step: int | None = None) -> None:
        """From whoever may give it, and at the table's own step unless another is named."""
        state = self._core.state
        before = self._accounts(), list(state.slots), state.step
        actor = CROUPIER if "croupier" in command.roles else SUPERVISOR
        actor = Actor(PLAYER, "player") if "player" in command.roles else actor
        order = GivenCommand(0, actor, command, state.step if step is None else step)
        deadline = self._core.next_deadline()
        effects = self._step(Inputs(commands=[order]))
        while not effects.replies:  # A preview or a correction is worked out a little at a time.
            assert self._core.has_work
            effects = self._step(Inputs())
        ((_, reply),) = effects.replies
        if isinstance(reply, RefusedError):
            assert reply.code != "internal_error"
            check_message(reply.message)
            after = self._core.state
            # Beside the refusal, a countdown may have ended.
            if deadline is None or deadline > self._now:
                assert (self._accounts(), after.slots, after.step) == before
                assert effects.public == []
        else:
            wire.raw(finish(reply) if isinstance(reply, Generator) else reply)

    def place(self, slip: PlaceSlip) -> None:
        """A slip is taken whole or not at all, and sending it again changes nothing."""
        before = self._accounts()
        ((_, answer),) = self._step(Inputs(slips=[(0, slip)])).answers
        wire.raw(answer)
        after = self._accounts()
        if isinstance(answer, private.Accepted):
            assert answer.balance is not None
            assert answer.balance >= 0 or not slip.bets
        else:
            assert after == before
        assert self._step(Inputs(slips=[(0, slip)])).answers == [(0, answer)]
        assert self._core.state.money.accounts == after

    def check_the_record(self) -> None:
        """Screens can be sent the state, a restart finds the same, and `verify` agrees."""
        shown = wire.Shown(staff_view(self._core, self._now))
        assert wire.read_from_table(wire.line(shown)) == shown
        wire.raw(public_view(self._core))
        assert self._core.journal.load() == self._core.state
        audit(self._core.journal)

    def _accounts(self) -> Accounts:
        in_memory = copy.deepcopy(self._core.state.money.accounts.in_memory)
        return Accounts(stored_accounts(self._core.journal.database) | in_memory)

    def _step(self, inputs: Inputs) -> Effects:
        self._now += 1000
        effects = self._core.step(inputs, self._now)
        assert self._core.stopped is None
        return effects
