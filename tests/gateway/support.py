"""A player, a NATS server and a remote gateway, each real."""

import contextlib
import functools
import itertools
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

from jsonschema import Draft202012Validator
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from croupier.gateway.schemas import json_schema
from tests.harness import Started, free_port, start_croupier, until

PATIENCE_S = 60
RED = [{"on": "red", "stake": 10_00}]
_numbers = itertools.count(1)


def unique(word):
    return f"{word}-{next(_numbers)}"


@functools.cache
def checker(type):
    shapes = json_schema()["$defs"]
    (shape,) = (
        s for s in shapes.values() if s.get("properties", {}).get("type") == {"enum": [type]}
    )
    return Draft202012Validator(shape | {"$defs": shapes})


class Client:
    """`heard` is every message that has been read. Each is checked against the feed's schema."""

    def __init__(self, url, **options):
        self._stack = contextlib.ExitStack()
        defaults = {"proxy": None, "open_timeout": PATIENCE_S, "max_queue": None}
        self.socket = self._stack.enter_context(connect(url, **defaults | options))
        self.heard = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stack.close()

    def send(self, type, **fields):
        self.socket.send(json.dumps({"type": type, **fields}))

    def read(self):
        message = json.loads(self.socket.recv(PATIENCE_S))
        checker(message["type"]).validate(message)
        self.heard.append(message)
        return message

    def next(self, *types):
        while (message := self.read())["type"] not in types:
            pass
        return message

    def hello(self, token=None, **fields):
        self.send("hello", token=token, **fields)
        return self.next("state")

    def bet(self, coup, bets=RED, *, id=None, **fields):
        self.send("bet", id=id or unique("slip"), coup=coup, bets=bets, **fields)
        return self.answer()

    def answer(self):
        return self.next("accepted", "refused", "pending")

    def catch_up(self):
        """Read all that the gateway has sent so far."""
        self.send("ping")
        self.next("pong")

    def of_type(self, *types):
        return [message for message in self.heard if message["type"] in types]

    @property
    def events(self):
        return [each for each in self.heard if "seq" in each and each["type"] != "state"]

    def close_code(self):
        """Read to the end."""
        try:
            while True:
                self.read()
        except ConnectionClosed as closed:
            return closed.rcvd and closed.rcvd.code


def get(url, **headers):
    """Returns the status, the headers and the body."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        response = opener.open(urllib.request.Request(url, headers=headers), timeout=PATIENCE_S)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.headers, response.read()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class _Server(Started):
    """A process that listens on a port, and can be killed and started there again."""

    def __init__(self, parent, name):
        self.port = free_port()
        self.log = Path(parent) / f"{unique(name)}.log"
        self.command, self.process = [], None

    def __exit__(self, *_):
        self.kill()

    def launch(self):
        with self.log.open("ab") as log:
            return subprocess.Popen(self.command, stdout=log, stderr=log)

    def start(self):
        self.process = self.launch()
        until(lambda: is_listening(self.port) or self.process.poll() is not None)
        assert self.process.poll() is None, self.log.read_text()

    def kill(self, how=signal.SIGKILL):
        """Returns the exit status."""
        self.process.send_signal(how)
        return self.process.wait(PATIENCE_S)


class Nats(_Server):
    def __init__(self, parent, settings=""):
        super().__init__(parent, "nats")
        self.url = f"nats://127.0.0.1:{self.port}"
        file = self.log.with_suffix(".conf")
        store = self.log.with_suffix(".store")
        file.write_text(
            f'listen: 127.0.0.1:{self.port}\njetstream {{store_dir: "{store}"}}\n{settings}'
        )
        program = shutil.which("nats-server", path=f"{os.environ['PATH']}:/usr/sbin")
        self.command = [program, "-c", str(file)]

    @property
    def publish(self):
        """A table's `[[publish]]` blocks."""
        return [{"kind": "nats", "url": self.url}]


_WITH_BOUNDS = """
import functools, json, sys
from croupier.cli import gateway, main
bounds = json.loads(sys.argv.pop(1))
gateway.Bounds = functools.partial(gateway.Bounds, **bounds)
main.main()
"""


class Gateway(_Server):
    """`croupier gateway`. `bounds` shortens the waits that a test could not sit through."""

    def __init__(self, parent, nats_url, *arguments, tables=("table-1",), **bounds):
        super().__init__(parent, "gateway")
        self.url = f"http://127.0.0.1:{self.port}"
        self.feed = f"ws://127.0.0.1:{self.port}/feed"
        where = ["--nats", nats_url, "--table", *tables, "--listen", f"127.0.0.1:{self.port}"]
        self._arguments = ["gateway", *where, *map(str, arguments)]
        if bounds:
            program = [sys.executable, "-c", _WITH_BOUNDS, json.dumps(bounds)]
            self.command = [*program, *self._arguments]

    def launch(self):
        return super().launch() if self.command else start_croupier(*self._arguments, log=self.log)

    def readiness(self):
        return json.loads(get(f"{self.url}/readyz")[2])["tables"]

    def until_ready(self):
        until(lambda: set(self.readiness().values()) == {"ready"}, what="the gateway's tables")
        return self
