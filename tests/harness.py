"""Tables for tests: one in this process on a clock of its own, and one as real processes."""

import contextlib
import itertools
import json
import os
import random
import signal
import socket
import subprocess
import sys
import time
import tty
from functools import partial
from pathlib import Path

import msgspec
import psutil

from croupier.game.bets import Bet
from croupier.journal.writer import Journal
from croupier.server.core import Core, Inputs, Order
from croupier.server.new_table import make_table
from croupier.server.roster import Roster
from croupier.server.shuffle import shuffled
from croupier.server.table_views import staff_view
from croupier.server.views import player_view
from croupier.settings import Settings
from croupier.table import commands as cmd
from croupier.table import system
from croupier.table.commands import Actor, PlaceSlip, RefusedError
from croupier.wire import link as wire
from croupier.wire.tokens import sign_token
from drivers.reading import Reading

PIN = "123456"
CROUPIER = Actor("claire", "croupier")
SUPERVISOR = Actor("simon", "supervisor")

# Whole coups, named by how they end. The first card decides Couleur.
REFAIT = "KS QH JD AC TH TS 9C 2D"
TIE_35 = "KC QD JS 5C TD TC KH 5H"
RED_COULEUR = "KD QS 9H 7C JH JC 8S 5D"
RED_INVERSE = "QC 9D 8H 9S 7H 8D 7S 6C 3H"
BLACK_COULEUR = "6S 7D 8C 6H 4S 9C 9H 8S 8H"
BLACK_INVERSE = "6D 7C 8D 6S 5S 9S 9D 7S 9C"


def command(name, **fields):
    return msgspec.convert({"do": name, **fields}, cmd.AnyCommand)


def actor_for(order):
    return CROUPIER if "croupier" in order.roles else SUPERVISOR


class Table:
    """The real core and journal, with a shoe in use. `settings` are those of `[table]`."""

    def __init__(self, journal=":memory:", *, timed=None, **settings):
        self.path = Path(journal)
        self.now = 1_790_000_000_000
        self.public, self.notices = [], []
        self.settings = Settings.model_validate({"table": settings, "timed": timed or {}})
        self._ids = itertools.count(1)
        self._random = random.Random(1)
        self.journal = Journal.open(self.path) if self.path.exists() else Journal.create(self.path)
        self.restart()
        if not self.state.timed and not self.state.shoe:
            self.do("new-shoe")

    def close(self):
        self.journal.close()

    def restart(self):
        self.core = Core(self.journal, partial(shuffled, self._random))
        chores = system.start_up(self.settings.rules, self.settings.for_the_record(), "test")
        self.step(chores=chores, readings=[] if self.settings.rules.mode == "timed" else [ONLINE])

    @property
    def state(self):
        return self.core.state

    @property
    def view(self):
        return staff_view(self.core, self.now)

    def step(self, **inputs):
        effects = self.core.step(Inputs(**inputs), self.now)
        self.public += map(json.loads, effects.public)
        self.notices += [(player, msgspec.to_builtins(each)) for player, each in effects.notices]
        return effects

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
        return self.step(orders=[Order(0, by or actor_for(order), order, step)]).replies[0][1]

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

    def hear(self, *readings):
        self.now += 1
        self.step(readings=readings)

    def fund(self, player, cents=1000_00):
        return self.do("transfer", id=f"t{next(self._ids)}", player=player, cents=cents)

    def bet(self, player, *bets, id=None, coup=None, replaces=msgspec.UNSET, **plain):
        """Opens betting, and funds a new player, if need be. Returns the answer."""
        if self.state.stage == "idle" and coup is None:
            self.do("open")
        if player not in self.state.accounts:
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

    def published(self, kind):
        return [event for event in self.public if event["type"] == kind]


ONLINE = Reading("online")


def _reading(word):
    if word == "??":
        return Reading("unread", raw=b"NR\r")
    return Reading("repeat" if word.endswith("?") else "card", word[:2], f"{word[:2]}\r".encode())


def until(condition, timeout=60, what=None):
    """Wait for a condition to be true, and return its value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what or condition}"
        time.sleep(0.005)
    return value


def free_port():
    """Below the range that the system gives to clients, so that it stays free."""
    while True:
        port = random.SystemRandom().randrange(10_000, 30_000)
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port


def croupier(*arguments, pin=PIN, **options):
    """Run the command line to its end."""
    return subprocess.run(
        [sys.executable, "-m", "croupier", *map(str, arguments)],
        capture_output=True,
        text=True,
        env={**os.environ, "CROUPIER_PIN": pin},
        **{"timeout": 120, "check": False, **options},
    )


class StaffLine:
    """A blocking staff link."""

    def __init__(self, address, name=None, pin=PIN):
        self._socket = socket.create_connection(address, timeout=60)
        self._lines = self._socket.makefile("rb")
        self._ids = itertools.count(1)
        try:
            self._socket.sendall(wire.line(wire.Hello()))
            self.welcome = self.read()
            if name:
                reply = self.sign_in(name, pin)
                assert reply.ok, reply.message
        except BaseException:
            self.close()
            raise

    def close(self):
        self._lines.close()
        self._socket.close()

    def read(self):
        if not (line := self._lines.readline()).endswith(b"\n"):
            raise ConnectionResetError("the table closed the link")
        return wire.read_from_table(line)

    def request(self, kind, *fields):
        self._socket.sendall(wire.line(kind(next(self._ids), *fields)))
        while not isinstance(message := self.read(), wire.Reply):
            pass
        return message

    def sign_in(self, name, pin=PIN):
        return self.request(wire.SignIn, name, pin)

    def status(self):
        return self.request(wire.Order, wire.raw(cmd.Status())).state

    def order(self, order, step=None):
        step = self.status().step if step is None else step
        return self.request(wire.Order, wire.raw(order), step)


class Started:
    """`with` starts it, and a start that fails leaves no process behind."""

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self


class LiveTable(Started):
    """`croupier serve` on a pty, with claire as croupier and simon as supervisor.

    Keywords are sections of table.toml: `LiveTable(tmp_path, table={"cut": 10})`. Use it as a
    context manager. With `shoe={"port": …}` the reader is the test's own affair.
    """

    def __init__(self, parent, *, publish=(), **sections):
        self.folder = make_table(Path(parent) / "table")
        self.log = Path(parent) / "serve.log"
        self.process, self.pty = None, None
        self._port = Path(parent) / "shoe"
        self._lines, self._ids = {}, itertools.count(1)
        self.sections = {
            "shoe": {"port": str(self._port), "repeat_ms": 0},
            **{n: {"listen": f"127.0.0.1:{free_port()}"} for n in ("gateway", "staff", "operator")},
        }
        self.publish = list(publish)
        self.configure(**sections)
        if self.sections["shoe"]["port"] == str(self._port):
            self.plug()
        for person in (CROUPIER, SUPERVISOR):
            Roster(self.folder.staff).add(person.name, person.role, PIN)

    def configure(self, **sections):
        for name, values in sections.items():
            self.sections.setdefault(name, {}).update(values)
        blocks = [(f"[{name}]", values) for name, values in self.sections.items()]
        blocks += [("[[publish]]", values) for values in self.publish]
        lines = []
        for title, values in blocks:
            lines += [title, *(f"{key} = {json.dumps(value)}" for key, value in values.items())]
        self.folder.settings.write_text("\n".join(lines) + "\n")

    def __exit__(self, *_):
        self.stop()
        self.unplug()

    def launch(self, **options):
        self.folder.addresses.unlink(missing_ok=True)
        with self.log.open("ab") as log:
            serve = [sys.executable, "-m", "croupier", "serve", str(self.folder.path)]
            self.process = subprocess.Popen(serve, stdin=subprocess.DEVNULL, stderr=log, **options)

    def start(self, **options):
        self.launch(**options)
        until(lambda: self.folder.addresses.exists() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log.read_text()

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        for line in self._lines.values():
            line.close()
        self._lines.clear()
        if self.process is None:
            return None
        self.process.send_signal(how)
        status, self.process = self.process.wait(60), None
        return status

    def kill(self):
        self.stop(signal.SIGKILL)

    def child(self, module):
        """The table's child process that runs this module, if there is one just now."""
        for child in psutil.Process(self.process.pid).children():
            with contextlib.suppress(psutil.NoSuchProcess):
                if child.cmdline()[-1:] == [module]:
                    return child
        return None

    def plug(self):
        self.pty, self._device = os.openpty()
        tty.setraw(self._device)
        self._port.symlink_to(os.ttyname(self._device))

    def unplug(self):
        if self.pty is not None:
            self._port.unlink()
            os.close(self.pty)
            os.close(self._device)
            self.pty = None

    @property
    def dir(self):
        return str(self.folder.path)

    @property
    def url(self):
        return f"http://{self.sections['gateway']['listen']}"

    @property
    def feed(self):
        return f"ws://{self.sections['gateway']['listen']}/feed"

    @property
    def api(self):
        return f"http://{self.sections['operator']['listen']}"

    def token(self, player, lifetime_s=3600):
        table_id = self.sections.get("table", {}).get("id", "table-1")
        return sign_token(self.folder.token_key.read_bytes(), player, table_id, lifetime_s)

    def line(self, name):
        if name not in self._lines:
            self._lines[name] = StaffLine(self.folder.address_of("staff"), name)
        return self._lines[name]

    def status(self):
        return self.line(SUPERVISOR.name).status()

    def until(self, condition):
        """Wait until a condition holds of the staff's view, and return that view."""
        return until(lambda: condition(view := self.status()) and view)

    def attempt(self, name, *, by=None, step=None, **fields):
        order = command(name, **fields)
        return self.line(by or actor_for(order).name).order(order, step)

    def do(self, name, **fields):
        reply = self.attempt(name, **fields)
        assert reply.ok, f"{name}: {reply.message}"
        return reply.state

    def fund(self, player, cents=1000_00):
        self.do("transfer", id=f"t{next(self._ids)}", player=player, cents=cents)

    def balance(self, player):
        return json.loads(bytes(self.attempt("balance", player=player).data))["balance"]

    def send(self, cards):
        """As a `line` reader does."""
        os.write(
            self.pty, "".join(f"{word}\r" for word in cards.replace("??", "NR").split()).encode()
        )

    def scan(self, cards):
        """Send cards, and wait until the table has them all."""
        before = self.status()
        self.send(cards)
        expected = len(before.felt + before.strays) + len(cards.split())
        return self.until(lambda view: len(view.felt + view.strays) >= expected)

    def open(self):
        """Open betting, with a new shoe if one is needed."""
        view = self.until(lambda view: view.shoe_online or view.manual)
        if view.shoe == 0 or view.shoe_finished:
            self.do("new-shoe")
        return self.do("open")

    def deal(self, cards, *, fresh=False):
        """Finish a coup from idle or from betting. `fresh` changes the shoe after it."""
        if self.status().phase == "idle":
            self.open()
        self.do("close")
        self.scan(cards)
        view = self.do("confirm")
        return self.do("new-shoe") if fresh else view
