"""Slips through the feed: answers, refusals, several tabs, and privacy."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import jwt
import pytest

from tests.gateway.support import RED, unique
from tests.harness import BLACK_COULEUR, RED_COULEUR, REFAIT, until


def red(stake, **more):
    return [{"on": "red", "stake": stake, **more}]


def test_a_slip_is_accepted_replaced_withdrawn_and_settled(live, gateway, seat):
    ada, coup = seat(gateway), live.open().coup
    accepted = {"type": "accepted", "id": "a", "coup": coup, "balance": 989_90}
    assert ada.bet(coup, red(10_00, insured=True), id="a", replaces=None) == accepted
    assert ada.bet(coup, [], id="b", replaces="a")["balance"] == 1000_00
    assert ada.bet(coup, red(20_00), id="c")["balance"] == 980_00
    live.deal(RED_COULEUR)
    settled = ada.next("settled")
    assert [settled[key] for key in ("coup", "revision", "net", "balance")] == [
        *(coup, 1, 20_00, 1020_00)
    ]
    assert ada.heard[-2]["type"] == "result"


def test_sending_an_id_again_repeats_the_answer_from_any_gateway(live, remote, seat):
    ada, coup = seat(live), live.open().coup
    first = ada.bet(coup, id="once")
    elsewhere = seat(remote, ada.name)
    assert elsewhere.state["player"]["slip"] == {"id": "once", "coup": coup, "bets": RED}
    assert ada.bet(coup, id="once") == elsewhere.bet(coup, id="once") == first
    live.deal(RED_COULEUR)
    assert elsewhere.bet(coup, id="once") == first
    assert seat(live, ada.name).state["player"]["balance"] == 1010_00


def test_ids_belong_to_each_player(live, seat):
    ada, bob, coup = seat(live), seat(live), live.open().coup
    assert ada.bet(coup, red(5_00), id="1")["balance"] == 995_00
    assert bob.bet(coup, red(7_00), id="1")["balance"] == 993_00


def test_two_tabs_share_one_slip_and_one_balance(live, gateway, seat):
    one = seat(live)
    two, coup = seat(gateway, one.name), live.open().coup
    for tab in (one, two):
        tab.send("bet", id="same", coup=coup, bets=RED)
    assert one.answer()["balance"] == two.answer()["balance"] == 990_00
    one.bet(coup, red(30_00), id="newer", replaces="same")
    told = two.next("slip")
    assert (told["id"], told["bets"], told["balance"]) == ("newer", red(30_00), 970_00)
    assert two.bet(coup, red(2_00), replaces="same")["code"] == "stale_slip"
    live.deal(RED_COULEUR)
    assert one.next("settled")["balance"] == two.next("settled")["balance"] == 1030_00
    live.fund(one.name, -30_00)
    assert one.next("balance")["balance"] == two.next("balance")["balance"] == 1000_00


def test_a_stake_in_prison_is_in_the_state_and_is_settled_without_a_slip(live, gateway, seat):
    ada, coup = seat(gateway), live.open().coup
    ada.bet(coup, red(10_00, prison=True))
    live.deal(REFAIT)
    back = seat(gateway, ada.name)
    assert back.state["player"]["prison"] == [{"on": "red", "stake": 10_00, "coup": coup}]
    live.deal(RED_COULEUR)
    assert back.next("settled")["balance"] == 1000_00


def test_nobody_hears_of_another_players_name_bets_or_balance(live, gateway, seat, dial):
    ada, bob, watcher = seat(gateway, cents=777_77), seat(gateway), dial(gateway.feed)
    watcher.hello()
    coup = live.open().coup
    ada.bet(coup, id="adas-slip")
    ada.bet(coup, red(1_00))
    live.fund(ada.name, 1_00)
    live.deal(RED_COULEUR)
    assert ada.next("settled")["balance"] == 788_77
    for other in (bob, watcher):
        other.next("result")
        other.catch_up()
        assert [each["type"] for each in other.heard if each not in other.events] == [
            *("state", "pong")
        ]
        assert ada.name not in json.dumps(other.heard)
        other.send("query", id=1, query={"ask": "betting_list", "player": ada.name})
        answer = other.next("answer")
        assert (answer["ok"], answer["data"]) == (False, None)


@pytest.mark.parametrize(
    ("bets", "code"),
    [
        *((red(stake), "bad_bet") for stake in (-2_00, 0, 2_50, 200.5, "200", True, None, 10**30)),
        (red(1_00), "below_minimum"),
        (red(42_00), "above_maximum"),
        (red(10**12), "above_maximum"),
        (red(30_00) * 2, "above_maximum"),
        (red(2_00) * 33, "bad_bet"),
        (red(2_00, insured=True, prison=True), "bad_bet"),
        ([{"on": "green", "stake": 2_00}], "bad_bet"),
        ([*RED, {"on": "exact", "stake": 2_00, "total": 30}], "bad_bet"),
        ([{"on": "apres", "stake": 2_00}], "apres_alone"),
        ([{"on": on, "stake": 41_00} for on in ("red", "black")], "insufficient_funds"),
        ("red", "bad_bet"),
    ],
)
def test_a_bad_slip_is_refused_whole_and_the_earlier_one_stands(live, seat, bets, code):
    ada, coup = seat(live, cents=50_00), live.open().coup
    ada.bet(coup, id="good")
    refused = ada.bet(coup, bets, id="bad")
    assert (refused["type"], refused["id"], refused["code"]) == ("refused", "bad", code)
    assert refused["message"]
    player = seat(live, ada.name).state["player"]
    assert (player["balance"], player["slip"]["id"]) == (40_00, "good")


def test_the_refusals_that_depend_on_the_moment(live, gateway, seat, dial):
    ada = seat(gateway)
    assert ada.bet(ada.state["coup"])["code"] == "betting_closed"
    coup = live.open().coup
    assert dial(gateway.feed).bet(coup)["code"] == "not_signed_in"
    for wrong in (0, coup - 1, coup + 1, 10**15):
        assert ada.bet(wrong)["code"] == "betting_closed"
    live.do("pause")
    assert ada.bet(coup)["code"] == "table_held"
    live.do("resume")
    assert ada.bet(coup, id="taken")["balance"] == 990_00
    assert ada.bet(coup, red(5_00), id="taken")["code"] == "id_reused"
    assert ada.bet(coup, replaces=None)["code"] == "stale_slip"
    live.do("close")
    assert ada.bet(coup, [])["code"] == "betting_closed"


def test_doubling_up_meets_its_cap(live, seat):
    ada = seat(live)
    for stake in (2_00, 4_00, 8_00):
        ada.bet(live.open().coup, red(stake))
        live.deal(BLACK_COULEUR)
    assert seat(live, ada.name).state["player"]["cap"] == 12_00
    coup = live.open().coup
    assert ada.bet(coup, red(13_00))["code"] == "progression_cap"
    assert ada.bet(coup, red(12_00))["type"] == "accepted"


@pytest.mark.parametrize(
    "frame",
    [
        b'{"type":"bet"}',
        "",
        "{",
        "[]",
        "null",
        '{"type":"bet"}',
        '{"type":"bet","id":"\\ud800","coup":1,"bets":[]}',
        '{"type":"bet","id":"a\\n","coup":1,"bets":[]}',
        '{"type":"bet","id":"a","coup":1,"bets":[{"on":"red","stake":NaN}]}',
        '{"type":"bet","id":"a","coup":1,"bets":[{"on":"red","stake":1e999}]}',
        '{"type":"bet","id":"a","coup":' + "9" * 5000 + ',"bets":[]}',
        '{"type":"bet","id":' + "[" * 7000 + "]" * 7000 + "}",
    ],
    ids=lambda frame: repr(frame[:40]),
)
def test_a_broken_frame_is_refused_and_the_connection_goes_on(live, seat, frame):
    ada, bob, coup = seat(live), seat(live), live.open().coup
    ada.socket.send(frame)
    assert ada.answer()["code"] == "bad_bet"
    assert ada.bet(coup)["balance"] == bob.bet(coup)["balance"] == 990_00
    assert [each["type"] for each in bob.heard] == ["state", "betting_opened", "accepted"]


def test_a_slip_sent_on_the_heels_of_hello_is_answered_after_the_state(live, gateway, dial):
    live.fund(name := unique("hasty"))
    coup, client = live.open().coup, dial(gateway.feed)
    client.send("hello", token=live.token(name))
    assert client.bet(coup)["balance"] == 990_00
    assert client.of_type("state")[0]["player"]["balance"] == 1000_00


def test_an_open_connection_outlives_its_token(live, dial):
    live.fund(name := unique("player"))

    def signed_in():
        client, token = dial(live.feed), live.token(name, 2)
        return "player" in client.hello(token) and (client, token)

    client, token = until(signed_in)
    until(lambda: time.time() > jwt.decode(token, options={"verify_signature": False})["exp"])
    assert "player" not in dial(live.feed).hello(token)
    assert client.bet(live.open().coup)["type"] == "accepted"


def test_slips_that_race_the_close_on_two_gateways_are_settled_or_free(live, remote, seat):
    players = [seat(gateway) for gateway in (live, remote) * 4]
    balances = dict.fromkeys(players, 1000_00)

    def bet_until_closed(player):
        standing = 0
        for stake in (n % 40 * 1_00 + 2_00 for n in range(10**6)):
            answer = player.bet(coup, red(stake))
            if answer.get("code") == "betting_closed":
                return standing
            if answer["type"] == "accepted":
                standing = stake
            else:
                assert answer["code"] == "rate_limited"
        return None

    with ThreadPoolExecutor(len(players)) as pool:
        for _ in range(5):
            coup = live.open().coup
            stakes = pool.map(bet_until_closed, players)
            live.until(lambda view: view.players)
            live.deal(RED_COULEUR)
            for player, stake in zip(players, stakes, strict=True):
                balances[player] += stake
    assert max(balances.values()) > 1000_00
    for player, balance in balances.items():
        assert seat(live, player.name).state["player"]["balance"] == balance


def test_a_player_asks_the_archive_and_queries_a_coup(live, gateway, seat):
    ada, coup = seat(gateway), live.open().coup
    ada.bet(coup)
    live.deal(RED_COULEUR)

    def ask(type, **fields):
        ada.send(type, id="q", **fields)
        return ada.next("answer")

    until(lambda: live.status().archive_online)
    page = ask("query", query={"ask": "coups", "limit": 1})
    assert (page["ok"], page["data"]["coups"][0]["coup"]) == (True, coup)
    assert ask("query", query={"ask": "alarms"})["code"] == "wrong_role"
    assert ask("query", query={"ask": "nothing"})["code"] == "bad_query"
    assert ask("query", query=[])["code"] == "bad_query"
    assert ask("dispute", coup=coup, text="The last card?")["ok"]
