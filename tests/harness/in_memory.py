"""A table in this process, on a clock of its own."""

import itertools
import json
import random
from collections.abc import Generator
from datetime import datetime
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from croupier.errors import RefusedError
from croupier.game.bets import PAY_TABLE, Bet
from croupier.journal.writer import Journal
from croupier.money.resettlement import finish
from croupier.server.amendments import PLAYERS_A_STEP
from croupier.server.core import Core, GivenCommand, Inputs
from croupier.server.shuffle import shuffled
from croupier.server.table_views import staff_view
from croupier.server.views import player_view
from croupier.settings import Settings
from croupier.table import system
from croupier.table.commands import PlaceSlip
from croupier.table.events import Flagged
from drivers.reading import Reading
from tests.harness.cast import actor_for, command


class Table:
    """The real core and journal, with a shoe in use. `settings` are those of `[table]`."""

    def __init__(self, journal=":memory:", *, timed=None, sections=None, tags=None, **settings):
        self.path = Path(journal)
        self.now = 1_790_000_000_000
        self.public, self.notices = [], []
        self.pay_table, self.players_a_step = PAY_TABLE, PLAYERS_A_STEP
        self.tags = tags or {}
        self.settings = Settings.model_validate(
            {"table": settings, "timed": timed or {}, **(sections or {})}
        )
        self._ids = itertools.count(1)
        self._random = random.Random(1)
        self.journal = Journal.open(self.path) if self.path.exists() else Journal.create(self.path)
        self.restart()
        if not self.state.timed and not self.state.shoe:
            self.do("new-shoe")

    def close(self):
        self.journal.close()

    def restart(self):
        self.core = Core(self.journal, partial(shuffled, self._random), self.players_a_step)
        decisions = system.start_up(
            replace(self.settings.rules, tags=self.tags),
            self.settings.for_the_record(),
            "test",
            self.pay_table,
            f"seed {self.now}",
        )
        self.step(
            decisions=decisions,
            readings=[] if self.settings.rules.mode == "timed" else [ONLINE],
            witnessed=[ONLINE] * bool(self.settings.witness),
        )

    @property
    def state(self):
        return self.core.state

    @property
    def view(self):
        return staff_view(self.core, self.now)

    def step(self, **inputs):
        effects = self.core.step(Inputs(**inputs), self.now)
        self.public += map(json.loads, effects.public)
        effects.notices = [list(some) for some in effects.notices]
        self.notices += [
            (player, msgspec.to_builtins(each)) for some in effects.notices for player, each in some
        ]
        return effects

    def see(self, camera):
        """As if the office had reported it."""
        self.core.camera = camera
        self.step()

    def wait(self, ms):
        """Let time pass, meeting each deadline on the way."""
        until = self.now + ms
        while (deadline := self.core.next_deadline()) is not None and deadline <= until:
            self.now = max(self.now, deadline)
            self.step()
        self.now = until

    def attempt(self, name, *, by=None, step=None, **fields):
        """A command's data, or its RefusedError."""
        order = command(name, **fields)
        step = self.state.step if step is None else step
        self.now += 1
        effects = self.step(commands=[GivenCommand(0, by or actor_for(order), order, step)])
        while 0 not in dict(effects.replies):
            effects = self.step()
        reply = dict(effects.replies)[0]
        return finish(reply) if isinstance(reply, Generator) else reply

    def do(self, name, **fields):
        if isinstance(reply := self.attempt(name, **fields), RefusedError):
            raise reply
        return reply

    def refusal(self, name, **fields):
        reply = self.attempt(name, **fields)
        assert isinstance(reply, RefusedError), f"{name} was not refused"
        return reply.code

    def scan(self, cards):
        """`??` is a failed read, and `AS?` a suspected repeat."""
        self.hear(*map(_reading, cards.split()))

    def witness(self, cards):
        self.now += 1
        self.step(witnessed=list(map(_reading, cards.split())))

    def hear(self, *readings):
        self.now += 1
        self.step(readings=readings)

    def fund(self, player, cents=1000_00):
        return self.do("transfer", id=f"t{next(self._ids)}", player=player, cents=cents)

    def bet(self, player, *bets, id=None, coup=None, replaces=msgspec.UNSET, **plain):
        """Opens betting, and funds a new player, if need be. Returns the answer."""
        if self.state.stage == "idle" and coup is None:
            self.do("open")
        if not self.state.money.accounts.find(player):
            self.fund(player)
        placed = (*bets, *(Bet(on, stake) for on, stake in plain.items()))
        id, coup = id or f"s{next(self._ids)}", self.state.coup if coup is None else coup
        return self.step(slips=[(0, PlaceSlip(player, id, coup, placed, replaces))]).answers[0][1]

    def close_betting(self):
        if self.state.stage == "idle":
            self.do("open")
        self.do("close")

    def deal(self, cards="", *, black="", red="", fresh=True):
        """A whole coup. `fresh` changes the shoe after it, so that cards can be used again."""
        self.close_betting()
        self.scan(f"{cards} {black} {red}")
        self.do("confirm")
        if fresh:
            self.do("new-shoe")

    def player(self, name):
        return player_view(self.state, name)

    def balance(self, player):
        return self.player(player).balance

    def told(self, player, kind="settled"):
        return [each for name, each in self.notices if name == player and each["type"] == kind]

    def net(self, player):
        return self.told(player)[-1]["net"]

    def flags(self):
        return [each.event.flag for each in self.journal.entries(0, Flagged)]

    def published(self, kind):
        return [event for event in self.public if event["type"] == kind]


ONLINE = Reading("online")


def _reading(word):
    if word == "??":
        return Reading("unread", raw=b"NR\r")
    return Reading("repeat" if word.endswith("?") else "card", word[:2], f"{word[:2]}\r".encode())


def milliseconds(stamp):
    """A time from the wire, as the table's clock has it."""
    return round(datetime.fromisoformat(stamp).timestamp() * 1000)
