"""Watching: `hello`, `state`, the public events, and resumption."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from croupier.auth.tokens import new_private_key, sign_token
from tests.gateway.support import Client, unique
from tests.harness import RED_COULEUR


def test_a_watcher_gets_the_state_and_then_each_event_of_a_coup(live, gateway, seat, dial):
    seat(gateway)  # Its answer shows that the gateway has heard all that went before.
    watcher = dial(gateway.feed)
    state = watcher.hello()
    assert (state["phase"], state["resumed"], state["cut_off"]) == ("idle", False, False)
    assert state["limits"] == {"min": 2_00, "max": 41_00}
    assert "player" not in state
    coup = live.open().coup
    live.deal(RED_COULEUR)
    watcher.next("result")
    events = watcher.events
    assert [e["seq"] for e in events] == list(range(state["seq"] + 1, events[-1]["seq"] + 1))
    kinds = [event["type"] for event in events if event.get("coup") == coup]
    assert kinds == ["betting_opened", "betting_closed", *["cards"] * 8, "result"]
    result = events[-1]
    assert (result["table"], result["black_total"], result["red_total"]) == ("table-1", 36, 33)
    assert (result["winner"], result["colour"], result["revision"]) == ("red", "couleur", 1)


def test_a_client_that_comes_in_mid_coup_sees_the_rows(live, dial):
    coup = live.open().coup
    live.do("close")
    live.scan("KD QS 9H 7C JH")
    token = live.token(unique("late"))
    state = dial(live.feed).hello(token)
    assert (state["phase"], state["coup"]) == ("dealing", coup)
    assert (state["black"], state["red"]) == (["KD", "QS", "9H", "7C"], ["JH"])


def test_resuming_gives_what_was_missed_and_then_the_state(live, gateway, seat, dial):
    present = seat(gateway)
    live.deal(RED_COULEUR)
    last = present.next("result")["seq"]
    for token in (None, live.token(present.name)):
        back = dial(gateway.feed)
        state = back.hello(token, after=present.state["seq"])
        assert back.heard[:-1] == present.events
        assert (state["resumed"], state["seq"]) == (True, last)


def test_at_most_a_thousand_events_are_sent_again(live, gateway, seat, dial):
    present = seat(gateway)
    while present.heard[-1]["seq"] <= 1001:
        live.deal(RED_COULEUR)
        present.next("result")
    last = present.heard[-1]["seq"]
    back = dial(gateway.feed)
    assert back.hello(after=last - 1000)["resumed"]
    assert [event["seq"] for event in back.events] == list(range(last - 999, last + 1))
    too_late = dial(gateway.feed)
    assert not too_late.hello(after=last - 1001)["resumed"]
    assert too_late.events == []


@pytest.mark.parametrize(
    "place",
    [{"after": n} for n in (10**9, 10**30, -1, 1.5, "3", True)] + [{"after": 0, "epoch": 9}],
)
def test_a_place_that_the_table_never_had_is_not_resumed(live, dial, place):
    client = dial(live.feed)
    assert client.hello(**place)["resumed"] is False
    assert len(client.heard) == 1


def test_clients_that_keep_dropping_while_cards_fall_hold_every_seq_once(live, gateway, seat):
    first = seat(gateway).state
    last_coup = first["coup"] + 8

    def flit(token):
        events = []
        while not any(e["type"] == "result" and e["coup"] == last_coup for e in events):
            with Client(gateway.feed) as client:
                assert client.hello(token, after=first["seq"] + len(events))["resumed"]
                client.catch_up()
                events += client.events
        return [event["seq"] for event in events]

    with ThreadPoolExecutor() as pool:
        held = pool.map(flit, [None, live.token("flitter"), live.token("flitter")])
        for _ in range(8):
            live.deal(RED_COULEUR)
        assert list(held) == [list(range(first["seq"] + 1, first["seq"] + 1 + 8 * 11))] * 3


def test_the_operators_key_signs_players_in(live, gateway, dial, operator_key):
    live.fund(name := unique("zoé <b>"), 50_00)
    player = dial(gateway.feed).hello(sign_token(operator_key, name, "table-1", 60))["player"]
    assert [player[key] for key in ("name", "balance", "slip", "prison")] == [name, 50_00, None, []]


@pytest.mark.parametrize("fault", ["forged", "expired", "other table", "garbage", "not text"])
def test_a_bad_token_is_refused_and_its_holder_only_watches(live, dial, operator_key, fault):
    live.fund(name := unique("player"))
    token = {
        "forged": sign_token(new_private_key(), name, "table-1", 60),
        "expired": live.token(name, -5),
        "other table": sign_token(operator_key, name, "table-2", 60),
        "garbage": "a.b.c",
        "not text": {"sub": name},
    }[fault]
    client = dial(live.feed)
    assert "player" not in client.hello(token)
    reason = "token_expired" if fault == "expired" else "token_invalid"
    assert (client.heard[0]["code"], client.heard[0]["reason"]) == ("not_signed_in", reason)
    assert client.bet(live.open().coup)["code"] == "not_signed_in"
    assert json.dumps(token).strip('"') not in live.log.read_text()


def test_a_second_hello_cannot_change_who_the_client_is(live, seat):
    ada, bob = seat(live), seat(live, cents=77_00)
    ada.send("hello", token=live.token(bob.name))
    assert ada.next("refused")["code"] == "bad_message"
    assert ada.bet(live.open().coup)["balance"] == 990_00


def test_an_unknown_type_is_refused_and_unknown_fields_are_passed_over(live, dial):
    client = dial(live.feed)
    client.hello(colour="blue")
    client.send("shout", id=7)
    assert client.next("refused")["id"] == 7
    client.send("ping", id="still here")
    assert client.next("pong")["id"] == "still here"
    assert client.socket.ping().wait(60)
