"""A dealer and players who keep a live table busy, whatever is done to it meanwhile."""

import contextlib
import random
import threading
import time
from collections import defaultdict
from dataclasses import dataclass, field

from croupier.table import commands as cmd
from simulators.dealer.moves import Truth, needs_supervisor, next_move
from simulators.players.player import Player
from simulators.shoe.cards import Shoe
from tests.harness.live import StaffLine
from tests.harness.processes import until


@dataclass
class Listener(Player):
    """Keeps all that it is told."""

    heard: list = field(default_factory=list)

    def hear(self, message):
        self.heard.append(message)
        super().hear(message)

    def told(self, kind):
        return [message for message in self.heard if message["type"] == kind]


class Dealer:
    """Remembers the true cards of each coup, and signs in again whenever the table is back."""

    def __init__(self, live):
        self.cards, self.keyed = defaultdict(tuple), 0
        self.last_coup = threading.Event()
        self.leaving = threading.Event()
        """Once it is set, a table that goes away is not waited for."""
        self.view = None
        self._live, self._shoes, self._dice = live, {}, random.Random(2)
        self._lines = {}

    def work(self):
        while not self.leaving.is_set():
            try:
                with contextlib.suppress(OSError):
                    while self._move(self._line("claire")):
                        pass
                    return
            finally:
                while self._lines:
                    self._lines.popitem()[1].close()
            time.sleep(0.02)

    def move_to(self, live):
        """Take the cards to another machine, whatever this one has still to answer."""
        self._live = live
        for line in [*self._lines.values()]:
            line.cut()

    def _line(self, name):
        if name not in self._lines:
            self._lines[name] = StaffLine(self._live.staff_address)
            assert self._lines[name].sign_in(name).ok
        return self._lines[name]

    def _move(self, croupier):
        view = self.view = croupier.status()
        if view.phase == "idle" and self.last_coup.is_set():
            return False
        move = next_move(view, Truth(view.shoe or None, view.coup, self.cards[view.coup]))
        if move == "draw":
            card = self._shoes.setdefault(view.shoe, Shoe(view.shoe)).draw()
            self.cards[view.coup] += (card,)
            self._live.send(card)
            self._glance(croupier, lambda now: now.step != view.step, 5)
        elif move == "wait":
            self._glance(croupier, lambda now: now.shoe_online and not now.stopped, 5)
        else:
            if isinstance(move, cmd.KeyCard):
                self._glance(croupier, lambda now: now.step != view.step, 1)
            elif isinstance(move, cmd.Close):
                self._glance(croupier, lambda now: now.players > 15, self._dice.uniform(0, 0.3))
            line = self._line("simon") if needs_supervisor(move, view) else croupier
            self.keyed += line.command(move, view.step).ok and isinstance(move, cmd.KeyCard)
        return True

    def _glance(self, line, condition, seconds):
        deadline = time.monotonic() + seconds
        until(lambda: condition(line.status()) or time.monotonic() > deadline)
