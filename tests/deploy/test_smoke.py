"""A quick pass over what each dependency does for us.

scripts/check-lowest runs it against the lowest versions, with that program in CROUPIER_PROGRAM.
"""

import json
import os
import socket
from pathlib import Path

import pytest

from croupier.wire.feed import MAX_FRAME_BYTES, CloseCode
from tests.deploy import support
from tests.deploy.support import Service, run, succeed
from tests.gateway.support import Client, Nats, get
from tests.harness import RED_COULEUR, LiveTable, free_port, until

PROGRAM = Path(os.environ.get("CROUPIER_PROGRAM", support.PROGRAM))
IMPORT_ALL = """
import importlib, pkgutil
for name in ("croupier", "drivers", "simulators"):
    for module in pkgutil.walk_packages(importlib.import_module(name).__path__, name + "."):
        if module.name not in ("croupier.__main__", "simulators.__main__"):
            importlib.import_module(module.name)
"""


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    place = tmp_path_factory.mktemp("smoke")
    with Nats(place) as nats:
        table = LiveTable(place, publish=nats.publish)
        table.nats = nats
        with Service(place, PROGRAM, "serve", table.dir) as serving:
            try:
                serving.until_ready()
                yield table
            finally:
                table.__exit__()
    assert "Traceback" not in serving.log.read_text()


def test_every_module_imports(tmp_path):
    succeed(PROGRAM.with_name("python"), "-c", IMPORT_ALL, cwd=tmp_path)


def test_the_command_line_helps_and_refuses():
    assert "doctor" in succeed(PROGRAM, "--help")
    assert "--help" in succeed(PROGRAM, "export", "--help")
    assert "shoe" in succeed(PROGRAM.with_name("croupier-sim"), "--help")
    refused = run(PROGRAM, "serve")
    assert (refused.returncode, "Missing argument" in refused.stderr) == (2, True)


def test_a_simulation_runs():
    assert json.loads(succeed(PROGRAM, "simulate", "--coups", 1000, "--json"))


def test_a_player_wins_through_a_remote_gateway(table, tmp_path):
    address = f"127.0.0.1:{free_port()}"
    further = ("gateway", "--nats", table.nats.url, "--table", "table-1", "--listen", address)
    with Service(tmp_path, PROGRAM, *further) as gateway:
        gateway.until_ready()
        until(lambda: get(f"http://{address}/readyz")[0] == 200)
        table.fund("ada")
        with Client(f"ws://{address}/feed") as ada:
            ada.hello(table.token("ada"))
            assert ada.bet(table.open().coup)["type"] == "accepted"
            table.deal(RED_COULEUR)
            assert ada.next("settled")["net"] == 10_00
    succeed(PROGRAM, "verify", table.dir)
    succeed(PROGRAM, "export", table.dir)


def test_the_page_and_the_metrics_are_served(table):
    assert get(f"{table.url}/")[0] == 200
    assert b"croupier_" in get(f"{table.api}/metrics")[2]


def test_the_gateway_keeps_its_limits(table):
    with socket.create_connection(table.folder.address_of("gateway"), timeout=30) as mute:
        with Client(table.feed) as client:
            client.socket.send('{"type":"ping"}'.ljust(MAX_FRAME_BYTES))
            assert client.read()["type"] == "pong"
            client.socket.send('{"type":"ping"}'.ljust(MAX_FRAME_BYTES + 1))
            assert client.close_code() == CloseCode.TOO_BIG
        assert mute.recv(1) == b""


@pytest.mark.parametrize("screen", ["console", "supervisor"])
def test_a_screen_opens(table, tmp_path, screen):
    off_screen = {"QT_QPA_PLATFORM": "offscreen"}
    with Service(tmp_path, PROGRAM, screen, table.dir, env=off_screen) as window:
        window.until_ready().until_fed()
        assert window.stop() == 0
        assert "Traceback" not in window.log.read_text()
