"""Gateways on other machines, through a real nats-server."""

import asyncio
import json
import signal

import aiohttp
import nats as nats_py
import psutil
import pytest
from websockets.exceptions import InvalidStatus

from croupier.wire.feed import CloseCode
from simulators.players.player import Player
from tests.gateway.support import Gateway, Nats, get
from tests.harness import (
    BLACK_INVERSE,
    RED_COULEUR,
    REFAIT,
    TIE_35,
    LiveTable,
    croupier,
    free_port,
    until,
)


@pytest.fixture
def nats(tmp_path, stack):
    return stack.enter_context(Nats(tmp_path))


@pytest.fixture
def live(tmp_path, nats, stack):
    return stack.enter_context(
        LiveTable(tmp_path, publish=nats.publish, table={"continuous": True})
    )


@pytest.fixture
def remote(tmp_path, nats, live, stack):
    return stack.enter_context(Gateway(tmp_path, nats.url)).until_ready()


class Witness(Player):
    """A simulated player who also keeps every public event, to be checked from outside."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.events = []

    def hear(self, message):
        super().hear(message)
        if "seq" in message and message["type"] != "state":
            self.events.append(message)


async def test_each_part_is_killed_in_turn_while_players_bet(tmp_path, nats, live, stack, dial):
    gateways = [stack.enter_context(Gateway(tmp_path, nats.url)).until_ready() for _ in range(2)]
    live.until(lambda view: view.shoe_online)
    live.do("new-shoe")
    players = [Witness(f"p{n}", live.token(f"p{n}"), 1, 0.05) for n in range(24)]
    for player in players:
        live.fund(player.name, 10_000_00)
    feeds = [gateway.feed for gateway in gateways]
    endings = [RED_COULEUR, REFAIT, BLACK_INVERSE, TIE_35] * 3

    def finish_the_coup():
        if "check_cards" in live.until(lambda view: view.shoe_online).holds:
            live.do("checked")
        live.deal(endings.pop())

    def all_answered(coup):
        return all(player.last_coup == coup and player.slip is None for player in players)

    def night():
        until(lambda: all(player.seated.is_set() for player in players))
        for part in (*gateways, nats, live):
            live.open()
            live.until(lambda view: view.players)
            part.kill()  # With some slips recorded, and others on their way.
            if part is not live:
                finish_the_coup()
                live.open()
            part.start()
            for gateway in gateways:
                gateway.until_ready()
            finish_the_coup()
            coup = live.open().coup
            until(lambda coup=coup: all_answered(coup))
            finish_the_coup()
        until(
            lambda: all(p.events[-1].get("call") and p.events[-1]["coup"] == coup for p in players)
        )

    async with aiohttp.ClientSession() as session, asyncio.TaskGroup() as group:
        tasks = [
            group.create_task(player.play(session, feeds[:: 1 if n % 2 else -1]))
            for n, player in enumerate(players)
        ]
        await asyncio.to_thread(night)
        for task in tasks:
            task.cancel()

    (record := dial(live.feed)).hello(after=0)
    first = [event["type"] for event in record.events].index("betting_opened")
    for player in players:
        assert player.events[-len(record.events) + first :] == record.events[first:]
        assert len({event["seq"] for event in player.events}) == len(player.events)
        assert (player.faults, player.tally["not_resumed"]) == ([], 0)
        assert player.tally["connections"] >= 2
        account = dial(live.feed).hello(player.token)["player"]
        assert account["balance"] == player.purse.balance
    assert sum(player.tally["accepted"] for player in players) >= 4 * len(players)
    assert croupier("verify", live.dir).returncode == 0
    for log in (live.log, *(gateway.log for gateway in gateways)):
        assert "Traceback" not in log.read_text()


@pytest.mark.parametrize("outage", ["killed", "frozen"])
def test_with_nats_down_the_table_deals_on_and_the_gateway_says_it_is_cut_off(
    live, nats, remote, seat, dial, outage
):
    ada, coup = seat(remote), live.open().coup
    ada.bet(coup)
    server = psutil.Process(nats.process.pid)
    nats.kill() if outage == "killed" else server.suspend()
    assert ada.next("cut_off")["cause"] == "link"
    assert ada.bet(coup, [], id="too late")["type"] == "pending"
    ada.send("query", id=1, query={"ask": "records"})
    assert ada.next("answer")["code"] == "cut_off"
    assert (get(f"{remote.url}/readyz")[0], get(f"{remote.url}/healthz")[0]) == (503, 200)
    assert json.loads(get(f"{remote.url}/tables")[2])[0]["online"] is False
    newcomer = dial(remote.feed)
    assert newcomer.hello(live.token(ada.name))["cut_off"]
    live.deal(RED_COULEUR)
    nats.start() if outage == "killed" else server.resume()
    for client in (ada, newcomer):
        state = client.next("state")
        assert (state["cut_off"], state["resumed"]) == (False, True)
        assert (state["player"]["balance"], client.events[-1]["type"]) == (1010_00, "result")
    assert [e["seq"] for e in ada.events] == list(range(ada.state["seq"] + 1, state["seq"] + 1))
    assert ada.bet(coup, [], id="too late")["code"] == "betting_closed"


def test_a_gateway_may_start_before_nats_and_its_table(tmp_path, stack, dial):
    nats = Nats(tmp_path)
    gateway = stack.enter_context(Gateway(tmp_path, nats.url, hello_s=120))
    assert gateway.readiness() == {"table-1": "cut_off"}
    assert (get(f"{gateway.url}/")[0], get(f"{gateway.url}/tables")[2]) == (200, b"[]")
    (early := dial(gateway.feed)).send("hello")
    assert early.read()["type"] == "cut_off"
    stack.enter_context(LiveTable(tmp_path, publish=nats.publish))
    stack.enter_context(nats)
    assert early.next("state")["cut_off"] is False
    assert gateway.kill(signal.SIGTERM) == 0
    assert early.close_code() == CloseCode.GOING_AWAY
    assert "Traceback" not in gateway.log.read_text()


def test_one_gateway_serves_several_tables_and_keeps_them_apart(tmp_path, nats, live, stack, dial):
    (tmp_path / "high").mkdir()
    high = LiveTable(tmp_path / "high", publish=nats.publish, table={"id": "high", "limits": 3})
    stack.enter_context(high)
    tables = ("table-1", "high")
    gateway = stack.enter_context(Gateway(tmp_path, nats.url, tables=tables)).until_ready()
    listed = json.loads(get(f"{gateway.url}/tables")[2])
    assert {each["id"]: each["limits"]["min"] for each in listed} == {
        "table-1": 2_00,
        "high": 10_00,
    }
    assert get(f"{gateway.url}/")[2] == get(f"{gateway.url}/lobby")[2]
    with pytest.raises(InvalidStatus, match="400"):
        dial(gateway.feed)
    high.fund("ada")
    at_high, at_low = dial(f"{gateway.feed}?table=high"), dial(f"{gateway.feed}?table=table-1")
    at_high.hello(high.token("ada"))
    assert "player" not in at_low.hello(high.token("ada"))
    assert at_high.bet(high.open().coup)["balance"] == 990_00
    high.kill()
    at_high.next("cut_off")
    assert get(f"{gateway.url}/readyz")[0] == 200
    live.deal(RED_COULEUR)
    at_low.next("result")
    assert {event["table"] for event in at_low.events} == {"table-1"}
    assert at_low.of_type("cut_off") == []


def test_a_restore_reaches_connected_players_as_a_state_that_is_not_resumed(
    tmp_path, live, remote, seat
):
    assert croupier("backup", live.dir, tmp_path / "backup").returncode == 0
    ada = seat(remote)
    live.deal(RED_COULEUR)
    ada.next("result")
    live.stop()
    assert croupier("restore", tmp_path / "backup", live.dir, "--backup-only").returncode == 0
    live.start()
    state = ada.next("state")
    assert (state["resumed"], state["player"]["balance"]) == (False, 0)
    assert state["epoch"] > ada.state["epoch"]


ROLES = """
authorization { users = [
  {user: table, password: one}
  {user: gateway, password: two,
   permissions: {publish: "croupier.*.link.up.*", subscribe: "croupier.*.link.down.*"}}
  {user: results, password: three,
   permissions: {publish: {deny: ">"}, subscribe: "croupier.*.events"}}
]}
"""


async def test_the_subjects_let_permissions_keep_bets_from_a_results_consumer(
    tmp_path, stack, dial
):
    nats = stack.enter_context(Nats(tmp_path, ROLES))
    publish = [{**nats.publish[0], "user": "table", "password": "one"}]
    live = stack.enter_context(LiveTable(tmp_path, publish=publish))
    (password := tmp_path / "password").write_text("\ufefftwo\r\n")
    metrics = f"127.0.0.1:{free_port()}"
    sign_in = ("--user", "gateway", "--password-file", password, "--metrics", metrics)
    gateway = stack.enter_context(Gateway(tmp_path, nats.url, *sign_in)).until_ready()
    async with await nats_py.connect(nats.url, user="results", password="three") as consumer:
        events = await consumer.subscribe("croupier.*.events")
        await consumer.flush()
        live.fund("ada")
        (ada := dial(gateway.feed)).hello(live.token("ada"))
        assert ada.bet(live.open().coup)["balance"] == 990_00
        live.deal(RED_COULEUR)
        result = ada.next("result")
        while json.loads(body := (await events.next_msg(60)).data) != result:
            assert b'"ada"' not in body
    figures = get(f"http://{metrics}/metrics")[2].decode()
    assert 'croupier_gateway_players{table="table-1"} 1.0' in figures
    assert 'croupier_gateway_slips_total{table="table-1"} 1.0' in figures
    assert "nats_fault" not in gateway.log.read_text()


def test_a_wrong_password_is_named_and_never_logged(tmp_path, stack):
    nats = stack.enter_context(Nats(tmp_path, ROLES))
    gateway = Gateway(tmp_path, nats.url.replace("//", "//gateway:hunter2@"))
    stack.enter_context(gateway)
    until(lambda: "refused our credentials" in gateway.log.read_text())
    assert "hunter2" not in gateway.log.read_text()
