"""Slow, silent and greedy clients. Each meets a bound, and the others notice nothing."""

import json
import socket
import time
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import InvalidStatus

from benchmarks.crowd import Crowd, client_frame, of_type
from croupier.gateway.bounds import Bounds
from croupier.wire.address import Address
from croupier.wire.feed import MAX_FRAME_BYTES, CloseCode
from tests.gateway.support import PATIENCE_S, RED, Client, Gateway, get, unique
from tests.harness import RED_COULEUR, free_port, until

UPGRADE = (
    b"GET /feed HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


@pytest.fixture
def strict(tmp_path, nats, live, stack):
    """Starts a gateway with some bounds of the test's choosing."""

    def strict(*arguments, **bounds):
        metrics = f"127.0.0.1:{free_port()}"
        gateway = Gateway(tmp_path, nats.url, "--metrics", metrics, *arguments, **bounds)
        gateway.figures = lambda: get(f"http://{metrics}/metrics")[2].decode()
        return stack.enter_context(gateway).until_ready()

    return strict


@pytest.fixture
def raw(stack):
    """Connects a socket that reads only when told to, and has little room to receive."""

    def raw(gateway, *, hello=True):
        peer = stack.enter_context(socket.socket())
        peer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        peer.settimeout(PATIENCE_S)
        peer.connect(("127.0.0.1", urlsplit(gateway.url).port))
        if hello:
            peer.sendall(UPGRADE)
            assert peer.recv(1024).startswith(b"HTTP/1.1 101")
            peer.sendall(client_frame(b'{"type":"hello"}'))
            peer.recv(1, socket.MSG_PEEK)
        return peer

    return raw


def read_to_the_end(peer):
    """The messages that came, and the code that closed them."""
    messages = []
    with peer.makefile("rb") as stream:
        while True:
            opcode, size = stream.read(2)
            payload = stream.read(int.from_bytes(stream.read(2)) if size == 126 else size)
            if opcode == 0x88:
                return messages, int.from_bytes(payload[:2])
            if opcode == 0x81:
                messages.append(json.loads(payload))


def closed_for(reason, gateway):
    return f'croupier_gateway_closed_total{{reason="{reason}"}} 1.0' in gateway.figures()


def test_a_frame_may_reach_the_limit_but_not_pass_it(live, dial):
    client = dial(live.feed)
    client.socket.send('{"type":"ping"}'.ljust(MAX_FRAME_BYTES))
    assert client.read()["type"] == "pong"
    client.socket.send('{"type":"ping"}'.ljust(MAX_FRAME_BYTES + 1))
    assert client.close_code() == CloseCode.TOO_BIG


def test_messages_past_the_allowance_are_refused_and_a_flood_is_closed(live, seat):
    greedy, other, coup = seat(live), seat(live), live.open().coup
    slips = [{"type": "bet", "id": f"{n}", "coup": coup, "bets": RED} for n in range(3000)]
    greedy.socket.socket.sendall(b"".join(client_frame(json.dumps(s).encode()) for s in slips))
    assert greedy.close_code() == CloseCode.FLOOD
    refusals = greedy.of_type("refused")
    assert {refusal["code"] for refusal in refusals} == {"rate_limited"}
    assert int(refusals[0]["id"]) >= Bounds.burst - 1
    assert other.bet(coup)["balance"] == 990_00
    player = seat(live, greedy.name).state["player"]
    assert player["balance"] == 990_00
    assert player["slip"]["id"] not in {refusal["id"] for refusal in refusals}


def test_more_connections_give_a_player_no_more_slips(live, strict, seat):
    gateway = strict(burst=6, messages_per_s=0.001)
    one, coup = seat(gateway), live.open().coup
    two = seat(gateway, one.name)
    codes = [tab.bet(coup).get("code") for tab in (one, two) * 4]
    assert codes == [None] * 6 + ["rate_limited"] * 2
    assert seat(gateway).bet(coup)["type"] == "accepted"


def test_reconnecting_gives_a_player_no_more_slips(live, strict, seat):
    gateway = strict(burst=3, messages_per_s=0.001)
    first, coup = seat(gateway), live.open().coup
    assert [first.bet(coup)["type"] for _ in range(3)] == ["accepted"] * 3
    first.socket.close()
    until(lambda: "croupier_gateway_connections 0.0" in gateway.figures())
    assert seat(gateway, first.name).bet(coup)["code"] == "rate_limited"


@pytest.mark.parametrize(("last", "balance"), [(RED + RED, 980_00), ([], 1000_00)])
def test_a_good_slip_or_a_withdrawal_is_taken_after_many_bad_ones(live, seat, last, balance):
    player, coup = seat(live), live.open().coup
    player.bet(coup)
    slips = [{"type": "bet", "id": f"{n}", "coup": coup + 1, "bets": RED} for n in range(600)]
    slips.append({"type": "bet", "id": "last", "coup": coup, "bets": last})
    player.socket.socket.sendall(b"".join(client_frame(json.dumps(s).encode()) for s in slips))
    answers = {answer["id"]: answer for answer in (player.answer() for _ in slips)}
    assert len(answers) == len(slips)
    assert (answers["last"]["type"], answers["last"]["balance"]) == ("accepted", balance)


def test_a_full_gateway_turns_clients_away_until_one_leaves(strict, dial):
    gateway = strict("--max-connections", 2)
    dial(gateway.feed).hello()
    with Client(gateway.feed), pytest.raises(InvalidStatus) as full:
        dial(gateway.feed)
    assert (full.value.response.status_code, full.value.response.headers["Retry-After"]) == (
        503,
        "5",
    )
    until(lambda: "croupier_gateway_connections 1.0" in gateway.figures())
    dial(gateway.feed).hello()


def test_a_client_has_only_so_long_to_say_hello(strict, dial, raw):
    gateway = strict(hello_s=2)
    (polite := dial(gateway.feed)).hello()
    mute, unfinished = raw(gateway, hello=False), raw(gateway, hello=False)
    unfinished.sendall(UPGRADE[:40])
    assert dial(gateway.feed).close_code() == CloseCode.NO_HELLO
    assert mute.recv(1) == unfinished.recv(1) == b""
    polite.catch_up()


def test_a_dead_peer_is_found_by_ping_and_a_quiet_one_is_kept(strict, dial, raw):
    gateway = strict(ping_s=0.3, silence_s=3, closing_s=0.5)
    (quiet := dial(gateway.feed, ping_interval=None)).hello()
    assert read_to_the_end(raw(gateway))[1] == CloseCode.SILENT
    until(lambda: closed_for("silent", gateway))
    quiet.catch_up()


@pytest.mark.parametrize(
    "bound", [{"unsent_bytes": 8_000}, {"ping_s": 0.3, "silence_s": 3}], ids=["bytes", "time"]
)
def test_a_client_that_stops_reading_is_closed_and_can_resume(live, strict, dial, raw, bound):
    gateway = strict(socket_bytes=2048, closing_s=PATIENCE_S, **bound)
    (reader := dial(gateway.feed)).hello()
    stalled = raw(gateway)

    def talk_on():
        stalled.sendall(b"\x8a\x80\0\0\0\0")  # A pong, so that it is not closed as silent.
        time.sleep(0.05)  # Under the limit on messages.
        return closed_for("too_slow", gateway)

    for _ in range(15):
        live.deal(RED_COULEUR)
        talk_on()
    until(talk_on)
    (state, *events), code = read_to_the_end(stalled)
    assert code == CloseCode.TOO_SLOW
    back = dial(gateway.feed)
    assert back.hello(live.token("back"), after=events[-1]["seq"])["resumed"]
    reader.catch_up()
    assert events + back.events == [e for e in reader.events if e["seq"] > state["seq"]]


def test_a_client_that_falls_behind_and_recovers_loses_nothing(live, strict, seat, raw):
    gateway = strict(socket_bytes=2048)
    reader, laggard = seat(gateway), raw(gateway)
    received = b""
    for coup in range(1, 21):
        live.deal(RED_COULEUR)
        reader.next("result")
        while coup >= 10 and received.count(of_type("result")) < coup:
            received += laggard.recv(65_536)
    places = [received.index(b'"seq":%d,' % event["seq"]) for event in reader.events]
    assert places == sorted(places)
    assert received.count(b'"seq":') == len(places) + 1


def test_a_rush_of_players_is_seated_while_the_table_deals(live, gateway):
    tokens = [live.token(unique("rush")) for _ in range(800)]
    with Crowd() as crowd:
        crowd.join(Address.parse(urlsplit(gateway.url).netloc), tokens)
        while not crowd.done:
            live.deal(RED_COULEUR)
        crowd.wait()
        until(lambda: json.loads(get(f"{gateway.url}/tables")[2])[0]["players"] == 800)
        crowd.expect(b'"coup":%d,"shoe"' % live.open().coup)
        live.deal(RED_COULEUR)
        crowd.wait()
    until(lambda: json.loads(get(f"{gateway.url}/tables")[2])[0]["players"] == 0)
