"""A child that hangs is replaced, with an alarm, and one that is only slow is left alone."""

import asyncio
import itertools
import json
import subprocess
import sys

import pytest

from croupier.server import heartbeat
from croupier.server.launch import BRIDGE, GATEWAY, OFFICE, WALLET
from croupier.wire import link as wire
from croupier.wire.queries import Alarms
from tests.gateway.support import Client, is_listening
from tests.harness import RED_COULEUR, SUPERVISOR, LiveTable, free_port, until
from tests.harness.broker import Broker


def alarms_of(table, kind):
    reply = table.line(SUPERVISOR.name).request(wire.Query, wire.raw(Alarms()))
    listed = json.loads(bytes(reply.data))["alarms"] if reply.ok else []
    return [alarm for alarm in listed if alarm["kind"] == kind]


def test_every_child_that_is_frozen_is_replaced_while_the_table_deals(tmp_path):
    url = f"http://127.0.0.1:{free_port()}"
    casino = {"id": "acme", "wallet": "softswiss", "url": url, "secret": "s" * 32}
    with (
        Broker(tmp_path) as broker,
        LiveTable(tmp_path, publish=[broker.block | {"gateways": True}], casino=[casino]) as table,
    ):
        frozen = [table.child(module) for module in (GATEWAY, OFFICE, WALLET, BRIDGE)]
        for child in frozen:
            child.suspend()
        table.deal(RED_COULEUR)
        until(lambda: not any(child.is_running() for child in frozen))
        until(lambda: len(alarms_of(table, "hung_process")) == len(frozen))
        assert len({alarm["title"] for alarm in alarms_of(table, "hung_process")}) == len(frozen)
        until(lambda: "result" in [event["type"] for event in broker.events()])
        until(lambda: is_listening(table.folder.address_of("gateway").port))
        with Client(table.feed) as watcher:
            assert watcher.hello()["recent"]


@pytest.mark.parametrize(
    ("script", "waits_for_a_core", "turns"),
    [
        ("while True: pass", False, range(4, 6)),
        ("while True: pass", True, range(25, 40)),
        ("import os\nwhile True: os.write(1, b'.')", False, None),
    ],
    ids=["spinning", "short of a core", "busy"],
)
def test_how_long_a_child_may_be_silent(monkeypatch, script, waits_for_a_core, turns):
    looks = itertools.count()
    monkeypatch.setattr(heartbeat, "BEAT_S", beat_s := 1 / 64)
    monkeypatch.setattr(heartbeat, "waited_for_a_core_s", lambda _: next(looks) * waits_for_a_core)

    async def watch(child):
        beating = heartbeat.Heartbeat(child)
        if turns is not None:
            return await beating.stops(4 * beat_s, first_within_s=4 * beat_s)
        await asyncio.to_thread(until, lambda: beating.began)
        asyncio.get_running_loop().call_later(128 * beat_s, child.kill)
        return await beating.stops(64 * beat_s, first_within_s=60)

    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=0) as child:
        try:
            assert asyncio.run(watch(child)) == (turns is not None)
        finally:
            child.kill()
    assert turns is None or next(looks) in turns
