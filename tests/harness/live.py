"""A table as real processes."""

import contextlib
import itertools
import json
import os
import signal
import socket
import tty
from pathlib import Path

import psutil

from croupier.admin.new_table import make_table
from croupier.auth.roster import Roster
from croupier.auth.tokens import sign_token
from croupier.table import commands as cmd
from croupier.wire import link as wire
from croupier.wire.address import Address
from tests.harness.cast import CROUPIER, PIN, SUPERVISOR, actor_for, command
from tests.harness.processes import Started, free_port, start_croupier, until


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

    def cut(self):
        """From another thread: whoever waits for an answer gets an error."""
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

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
        return self.request(wire.Command, wire.raw(cmd.Status())).state

    def command(self, order, step=None):
        step = self.status().step if step is None else step
        return self.request(wire.Command, wire.raw(order), step)


class LiveTable(Started):
    """`croupier serve` on a pty, with claire as croupier and simon as supervisor.

    Keywords are sections of table.toml: `LiveTable(tmp_path, table={"cut": 10})`. Use it as a
    context manager. With `shoe={"port": …}` the reader is the test's own affair. With `fresh`
    each process is a new interpreter, for a test of how they start, what they load or their memory.
    """

    def __init__(self, parent, *, publish=(), casino=(), fresh=False, **sections):
        self._fresh = fresh
        self.folder = make_table(Path(parent) / "table")
        self.log = Path(parent) / "serve.log"
        self.process, self.pty = None, None
        self._port = Path(parent) / "shoe"
        self._lines, self._ids = {}, itertools.count(1)
        self.sections = {
            "shoe": {"port": str(self._port), "repeat_ms": 0},
            **{n: {"listen": f"127.0.0.1:{free_port()}"} for n in ("gateway", "staff", "operator")},
        }
        self.publish, self.casino = list(publish), list(casino)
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
        blocks += [("[[casino]]", values) for values in self.casino]
        lines = []
        for title, values in blocks:
            lines += [title, *(f"{key} = {json.dumps(value)}" for key, value in values.items())]
        self.folder.settings.write_text("\n".join(lines) + "\n")

    def __exit__(self, *_):
        self.stop()
        self.unplug()

    def launch(self, *flags, **options):
        self.folder.addresses.unlink(missing_ok=True)
        self.process = start_croupier(
            "serve", self.dir, *flags, log=self.log, fresh=self._fresh, **options
        )

    def start(self, *flags, **options):
        self.launch(*flags, **options)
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
                if child.cmdline()[-1:] == [module] or f"croupier.{child.name()}" == module:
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
    def staff_address(self):
        return Address.parse(self.sections["staff"]["listen"])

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
        return self.line(by or actor_for(order).name).command(order, step)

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
