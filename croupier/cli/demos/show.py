"""Runs a real table and its simulators, and follows it as a player."""

import asyncio
import contextlib
import json
import shlex
import sys
import uuid
from collections.abc import AsyncIterator, Callable
from typing import Any, Final, NamedTuple

from croupier.auth.tokens import sign_token
from croupier.cli.demos import player
from croupier.cli.demos.casino import DemoCasino
from croupier.cli.demos.children import Children
from croupier.cli.demos.folder import CROUPIER, SUPERVISOR, DemoTable
from croupier.cli.pin import VARIABLE as PIN_VARIABLE
from croupier.errors import CroupierError
from croupier.link.staff import Staff, signed_in
from croupier.link.target import find_table
from croupier.table import commands as cmd

GUEST: Final = "guest"
PLAY_MONEY_CENTS: Final = 1000_00
TOKEN_LIFETIME_S: Final = 24 * 3600
GATEWAY_PATIENCE_S: Final = 60
SIMULATED_PLAYERS: Final = 5


class Plan(NamedTuple):
    seed: int
    coups: int | None
    """Deal this many at full speed. With None the table runs at a human pace until stopped."""
    timed: bool
    window: bool
    as_json: bool
    invites: bool = True
    filmed: bool = False

    def say(self, *lines: str) -> None:
        output = sys.stderr if self.as_json else sys.stdout
        print(*lines, "Ctrl-C stops the demo.", sep="\n", file=output, flush=True)


class Show:
    def __init__(
        self,
        table: DemoTable,
        plan: Plan,
        casino: DemoCasino | None = None,
        *,
        crew: tuple[str, str] | None = None,
    ) -> None:
        """A `crew`, of a croupier and their relief, makes it one of a studio's tables."""
        self.table = table
        self.plan = plan
        self._casino, self._crew = casino, crew
        self._children = Children(table.folder.path, {PIN_VARIABLE: table.pin})
        self._shoe_by_hand: int | None = None
        key = table.folder.token_key.read_bytes()
        self._token = sign_token(key, GUEST, table.id, TOKEN_LIFETIME_S)
        self.link = f"http://{table.gateway}/#token={self._token}"

    def draw(self) -> None:
        self._children.tell("shoe", "draw")

    async def run(self, on_ready: Callable[[], object] = lambda: None) -> None:
        with self._children:
            if self._casino:
                self._casino.start(self._children)
            if self.table.video:
                self.table.video.start(self._children)
            self._children.start("table", "croupier", "serve", self.table.folder.path)
            # A supervisor who disables a croupier should see a table stall, not the demo end.
            dispensable = ("dealer",) if self._crew else ()
            await self._children.beside(self._play(on_ready), dispensable=dispensable)

    async def _play(self, on_ready: Callable[[], object]) -> None:
        async with contextlib.aclosing(player.feed(self.table.gateway, self._token)) as feed:
            await self.table.until_ready()
            await _take_a_seat(feed)
            target = find_table(str(self.table.folder.path))
            async with signed_in(target, SUPERVISOR, self.table.pin) as supervisor:
                await _order(supervisor, cmd.Transfer(uuid.uuid4().hex, GUEST, PLAY_MONEY_CENTS))
                if self.plan.window and not self.plan.timed:
                    await self._lay_out_a_shoe(supervisor)
            if self.table.video:
                await self.table.video.until_live()
            self._start_simulators()
            if self._casino:
                await self._casino.until_ready()
            if self.plan.invites and not self._crew:
                self._invite()
            on_ready()
            await self._print_results(feed)

    async def _lay_out_a_shoe(self, supervisor: Staff) -> None:
        port, seed = self.table.shoe_port, self.plan.seed
        self._children.start("shoe", "simulators", "shoe", port, "--seed", seed, "--fast")
        state = await supervisor.until(lambda state: state.shoe_online)
        # An earlier demo in this folder may have stopped in mid-coup.
        if state.phase in ("betting", "dealing", "dealt"):
            await _order(supervisor, cmd.Void(reason="The demo was started again."))
        await supervisor.command(cmd.NewShoe())
        self._shoe_by_hand = supervisor.state.shoe

    def _start_simulators(self) -> None:
        folder, plan = self.table.folder.path, self.plan
        if not (plan.window or plan.timed):
            name, *relief = self._crew or (CROUPIER,)
            staff = ("--as", name, "--supervisor", SUPERVISOR, *(f"--relief={n}" for n in relief))
            pace = ("--fast", "--coups", plan.coups) if plan.coups else ()
            arguments = (folder, *staff, "--seed", plan.seed, *pace)
            self._children.start("dealer", "simulators", "dealer", *arguments)
        # At full speed betting closes as soon as it opens, so there is no time for players.
        if not plan.coups:
            seats = ("--count", SIMULATED_PLAYERS, "--as", SUPERVISOR, "--seed", plan.seed)
            self._children.start("players", "simulators", "players", folder, *seats, "--chat", 0.1)

    def _invite(self) -> None:
        lines = [
            f"Play, with {PLAY_MONEY_CENTS // 100} in play money:",
            f"  {self.link}",
            *supervisor_invitation(self.table),
        ]
        if self._casino:
            lines[:2] = [
                "Play at the casino, on two tables with one balance:",
                f"  {self._casino.page}",
            ]
        if self.plan.window and not self.plan.timed:
            lines.append(
                "In the console, Enter opens, closes and confirms, and Space draws a card."
            )
        self.plan.say(*lines)

    async def _print_results(self, feed: AsyncIterator[dict[str, Any]]) -> None:
        printed = 0
        async for message in feed:
            if message["type"] == "shoe_changed" and self._shoe_by_hand is not None:
                if message["shoe"] > self._shoe_by_hand:
                    self._children.tell("shoe", "shuffle")
            elif message["type"] == "result":
                words = (f"{self.table.id}: " if self._crew else "") + player.describe(message)
                print(json.dumps(message) if self.plan.as_json else words, flush=True)
                printed += 1
                if printed == self.plan.coups:
                    return


async def _take_a_seat(feed: AsyncIterator[dict[str, Any]]) -> None:
    """Only from its first `state` on is a player sure to get every result."""
    try:
        async with asyncio.timeout(GATEWAY_PATIENCE_S):
            while (await anext(feed))["type"] != "state":
                pass
    except TimeoutError:
        raise CroupierError("The demo's gateway did not answer within a minute.") from None


async def _order(supervisor: Staff, command: cmd.Command) -> None:
    if not (reply := await supervisor.command(command)).ok:
        raise CroupierError(reply.message)


def supervisor_invitation(*tables: DemoTable) -> list[str]:
    # In full, since the demo's environment may not be on the user's PATH.
    command = [sys.executable, "-m", "croupier", "supervisor"]
    return [
        f"Open the supervisor's screen (the PIN of all the staff is {tables[0].pin}):",
        f"  {shlex.join([*command, *(str(table.folder.path) for table in tables)])}",
    ]
