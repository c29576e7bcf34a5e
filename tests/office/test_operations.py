from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.gateway.support import Client
from tests.harness import BLACK_COULEUR, RED_COULEUR, REFAIT
from tests.office.platform import bet

RED = {"on": "red", "stake": 10_00}


def pages(platform, path, rows):
    cursor = ""
    while cursor is not None:
        page = platform.get(path + (cursor and f"&cursor={cursor}")).done
        yield page[rows]
        cursor = page["next"]


def test_a_retry_repeats_the_first_answer(platform):
    first = platform.transfer("ada-1", "ada", 50_00).done
    assert (first["cents"], first["balance"]) == (50_00, 50_00)
    assert platform.transfer("ada-2", "ada", -20_00).done["balance"] == 30_00
    assert platform.transfer("ada-1", "ada", 50_00).done == first
    assert platform.balance("ada") == 30_00


def test_an_id_serves_for_one_thing_only(platform):
    assert platform.transfer("bea-1", "bea", 50_00).status == 200
    assert platform.transfer("bea-1", "bea", 50_01).refusal == (409, "id_reused")
    assert platform.transfer("bea-1", "another", 50_00).refusal == (409, "id_reused")
    assert platform.cash_out("bea-1", "bea").refusal == (409, "id_reused")
    assert (platform.balance("bea"), platform.balance("another")) == (50_00, 0)


def test_retries_that_race_pay_once(platform):
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: platform.transfer("cy-1", "cy", 7).done, range(24)))
    assert {answer["balance"] for answer in answers} == {7}
    assert platform.balance("cy") == 7


def test_a_refusal_is_remembered_under_its_id(platform):
    assert platform.transfer("di-0", "di", 0).refusal == (422, "bad_amount")
    assert platform.transfer("di-1", "di", -1).refusal == (422, "insufficient_funds")
    assert platform.transfer("di-2", "di", 5).status == 200
    assert platform.transfer("di-1", "di", -1).refusal == (422, "insufficient_funds")
    assert platform.balance("di") == 5


def test_cashing_out_surrenders_prison_but_not_while_cards_can_be_seen(live, platform):
    platform.transfer("eve-1", "eve", 50_00)
    live.open()
    bet(live, "eve", RED | {"prison": True})
    live.deal(REFAIT, fresh=True)
    assert platform.get("/players/eve/balance").done["prison"][0]["stake"] == 10_00
    live.open()
    live.do("close")
    assert platform.cash_out("eve-2", "eve").refusal == (422, "coup_in_play")
    live.do("void", reason="misdeal")
    receipt = platform.cash_out("eve-3", "eve").done
    assert (receipt["cents"], receipt["surrendered"], receipt["balance"]) == (-45_00, 10_00, 0)
    assert platform.cash_out("eve-3", "eve").done == receipt
    assert platform.get("/players/eve/balance").done["prison"] == []


def test_a_slip_outlives_a_cash_out(live, platform):
    platform.transfer("flo-1", "flo", 50_00)
    live.open()
    bet(live, "flo", RED)
    receipt = platform.cash_out("flo-2", "flo").done
    assert (receipt["cents"], receipt["at_stake"]) == (-40_00, 10_00)
    live.deal(RED_COULEUR, fresh=True)
    assert platform.balance("flo") == 20_00


def test_a_blocked_player_cannot_bet_but_can_be_paid(live, platform):
    platform.transfer("gus-1", "gus", 50_00)
    live.open()
    assert platform.call("PUT", "/players/gus/block", {"blocked": True}).done["blocked"]
    assert bet(live, "gus", RED, id="a")["code"] == "player_blocked"
    assert platform.transfer("gus-2", "gus", -10_00).done["balance"] == 40_00
    assert not platform.call("PUT", "/players/gus/block", {"blocked": False}).done["blocked"]
    assert bet(live, "gus", RED, id="b")["balance"] == 30_00
    live.deal(RED_COULEUR, fresh=True)


def test_a_players_chat_is_erased_on_request(live, platform):
    with Client(live.feed) as ivy:
        ivy.hello(live.token("ivy"))
        ivy.send("chat", id=1, text="Forget me")
        assert ivy.next("answer")["ok"]
    for lines in (1, 0):
        assert platform.call("POST", "/chat-erasures", {"player": "ivy"}).done == {"erased": lines}


def test_a_statement_is_paged_and_has_all_that_was_acknowledged(live, platform):
    platform.transfer("hal-1", "hal", 50_00)
    live.open()
    bet(live, "hal", RED)
    live.deal(RED_COULEUR, fresh=True)
    platform.cash_out("hal-2", "hal")
    path = "/players/hal/statement?limit=3&oldest_first=true"
    got = [
        [(line["reason"], line["cents"], line["balance"]) for line in page]
        for page in pages(platform, path, "lines")
    ]
    assert got == [
        [("transfer", 50_00, 50_00), ("stake", -10_00, 40_00), ("payout", 20_00, 60_00)],
        [("cash_out", -60_00, 0)],
    ]
    assert platform.get("/players/hal/statement?until=2001-01-01").done["lines"] == []


def test_coups_are_as_they_now_stand(live, platform):
    first = live.open().coup
    live.deal(RED_COULEUR, fresh=True)
    live.deal(RED_COULEUR, fresh=True)
    live.do("correct", coup=first, cards=BLACK_COULEUR.split(), reason="misread")
    got = [
        (coup["coup"], coup["winner"], coup["revision"])
        for (coup,) in pages(platform, f"/coups?first={first}&limit=1", "coups")
    ]
    assert got == [(first + 1, "red", 1), (first, "black", 2)]
    assert platform.get(f"/coups/{first}").done["winner"] == "black"
    assert platform.get(f"/coups/{first + 2}").refusal == (404, "not_found")


@pytest.mark.parametrize(
    "name", ["a/b", "a%2Fb", "{x} y+z?#", "Zoë 李", "null", "007", "..", "'; DROP TABLE lines--"]
)
def test_a_name_stays_what_it_is(platform, name):
    assert platform.transfer(name, name, len(name)).done["player"] == name
    assert platform.balance(name) == len(name)
