"""Links between releases. The lines here are as the first release writes them."""

import asyncio
import contextlib
import json
import socket
import socketserver
import threading
import tomllib
from pathlib import Path

import nats as nats_py
import pytest

from croupier import __version__
from croupier.gateway.tunnel import END, OPENING, subject
from croupier.link.session import ReleaseError, Session
from croupier.link.target import find_table
from croupier.screens.link import TableLink
from croupier.screens.troubles import trouble_text
from tests.gateway.support import Client, Gateway, Nats
from tests.harness import BLACK_COULEUR, PIN, RED_COULEUR, LiveTable, croupier, free_port, until
from tests.screens.support import wait

HELLO = b'{"type":"hello","service":null,"key":""}\n'
WELCOME = (
    b'{"type":"welcome","info":{"id":"table-1","mode":"live","currency":"EUR","language":"en",'
    b'"time_zone":"UTC","limits":{"min":200,"max":4100},"exact_totals":[31],"cut":52,'
    b'"continuous":false,"betting_ms":0,"pause_ms":5000,"draw_ms":15000,"login_url":null,'
    b'"cashier_url":null,"video_url":null,"video_delay_ms":0},"staff":[],"token_keys":[]}\n'
)


@pytest.fixture
def old_table():
    class Greeter(socketserver.StreamRequestHandler):
        def handle(self):
            self.rfile.readline()
            self.wfile.write(WELCOME)

    with socketserver.TCPServer(("127.0.0.1", 0), Greeter) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        yield f"127.0.0.1:{server.server_address[1]}"
        server.shutdown()


@contextlib.contextmanager
def old_screen(live):
    with socket.create_connection(live.staff_address, 60) as peer, peer.makefile("rb") as lines:

        def ask(kind, **fields):
            peer.sendall(json.dumps({"type": kind, "id": 1, **fields}).encode() + b"\n")
            return next(each for each in map(json.loads, lines) if each["type"] == "reply")

        peer.sendall(HELLO)
        yield ask


def test_the_package_and_its_project_name_one_release():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())
    assert project["project"]["version"] == __version__


def test_a_screen_names_the_release_of_a_table_that_it_cannot_read(qapp, old_table):
    with contextlib.closing(TableLink(find_table(old_table))) as link:
        link.start()
        wait(lambda: link.trouble == "other_release")
        assert "needs a screen of Croupier 0.1.0" in trouble_text(link, "en")


def test_ctl_does_too(old_table, monkeypatch):
    monkeypatch.setenv("CROUPIER_PIN", PIN)
    answer = json.loads(croupier("ctl", old_table, "--as", "simon", "status").stdout)
    assert "The table runs Croupier 0.1.0" in answer["message"]


async def test_a_gateway_does_too(tmp_path):
    with Nats(tmp_path) as nats:
        async with await nats_py.connect(nats.url) as client:

            async def welcome(message):
                if message.data.startswith(OPENING):
                    await message.respond(OPENING + WELCOME)

            await client.subscribe(subject("table-1", "up", "*"), cb=welcome)

            def run():
                with Gateway(tmp_path, nats.url) as gateway:
                    until(lambda: "The table runs Croupier 0.1.0" in gateway.log.read_text())

            await asyncio.to_thread(run)


def test_a_later_table_is_followed_until_it_sends_what_cannot_be_read(tmp_path):
    with LiveTable(tmp_path) as live, socket.create_connection(live.staff_address) as peer:
        peer.sendall(HELLO)
        with peer.makefile("rb") as lines:
            welcome = json.loads(lines.readline()) | {"release": "9.1.0", "more": True}
    session = Session()
    session.receive_data(json.dumps(welcome).encode() + b'\n{"type":"unheard of"}\n')
    assert session.next_event().release == "9.1.0"
    with pytest.raises(ReleaseError, match=r"use 9\.1\.0"):
        session.next_event()


def test_an_old_screen_is_sent_no_gain_that_it_cannot_read(tmp_path):
    with LiveTable(tmp_path) as live, old_screen(live) as ask, Client(live.feed) as ada:
        live.fund("ada")
        ada.hello(live.token("ada"))
        ada.bet(live.open().coup)
        live.do("close")
        step = live.scan(RED_COULEUR).step
        assert ask("signin", name="simon", pin=PIN)["ok"]
        fields = {"cards": BLACK_COULEUR.split(), "reason": "misread", "preview": True}
        assert json.loads(bytes(live.attempt("correct", **fields).data))["gains"]
        reply = ask("order", command={"do": "correct", **fields}, step=step)
        assert reply["data"]["gains"] == []


def test_an_old_screen_is_told_of_a_table_that_it_could_not_show(tmp_path):
    with LiveTable(tmp_path, table={"second_person": True}) as live, old_screen(live) as ask:
        reply = ask("signin", name="simon", pin=PIN)
        assert (reply["ok"], reply["message"]) == (
            False,
            f"This table needs Croupier {__version__}.",
        )


@pytest.mark.parametrize("casinos", [0, 1])
async def test_an_old_gateway_is_turned_away_only_if_it_could_not_serve(tmp_path, casinos):
    acme = {"id": "acme", "url": f"http://127.0.0.1:{free_port()}", "secret": "never called"}
    with (
        Nats(tmp_path) as nats,
        LiveTable(tmp_path, publish=nats.publish, casino=[acme] * casinos) as live,
    ):
        with Gateway(tmp_path, nats.url) as gateway:
            gateway.until_ready()
        async with await nats_py.connect(nats.url) as client:
            down = await client.subscribe(subject("table-1", "down", "old"))
            await client.publish(subject("table-1", "up", "old"), OPENING + HELLO)
            assert ((await down.next_msg(60)).data == END) == bool(casinos)
        assert (f"needs Croupier {__version__}" in live.log.read_text()) == bool(casinos)
