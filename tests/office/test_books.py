"""Closing the books at a real table, with two simulated casinos."""

import pytest
from playwright.sync_api import expect, sync_playwright

from croupier.office import round_links
from croupier.wire.queries import Round
from tests.gateway.web import browsing
from tests.harness import RED_COULEUR, until
from tests.office.platform import Platform, bet
from tests.screens.casinos import BLACK_WINS, bet_on_red, with_casinos

ACME = {"casino": "acme", "currency": "EUR"}
MARKUP = "<img src=x>&amp;"


@pytest.fixture(scope="module")
def platform(tmp_path_factory):
    """After one coup that Red won, until a correction that lucky's ada could not pay."""
    with with_casinos(tmp_path_factory.mktemp("books")) as studio:
        table, platform = studio.table, Platform(studio.table)
        platform.transfer("t", MARKUP, 10_00)
        bet_on_red(studio)
        bet(table, MARKUP, {"on": "black", "stake": 2_00})
        platform.in_play = platform.get("/open-rounds").done["rounds"]
        table.deal(RED_COULEUR)
        until(lambda: not platform.get("/open-rounds").done["rounds"])
        studio.lucky.ledger.deposit("ada", "JPY", -12_000_00)
        table.do("correct", coup=1, cards=BLACK_WINS.split(), reason="video")
        until(
            lambda: [p["status"] for p in platform.get("/unpaid").done["payments"]] == ["refused"]
        )
        yield platform
    assert "Traceback" not in table.log.read_text()


def link_to(platform, **fields):
    return platform.call("POST", "/round-links", fields)


def test_totals_are_what_each_casino_moved(platform):
    rows = platform.get("/totals").done["totals"]
    assert [(r["casino"], r["bets"]["cents"], r["wins"]["cents"], r["net"]) for r in rows] == [
        ("acme", 30_00, 20_00, 10_00),
        ("lucky", 2000_00, 4000_00, -2000_00),
    ]
    made = platform.get("/payments?casino=acme").done["payments"]
    assert [each["cents"] for each in made] == [10_00, 20_00, 20_00]
    assert platform.get("/reports?casino=lucky&currency=JPY").done["rows"][0]["house"] == 2000_00


def test_what_is_open_unpaid_and_held(platform):
    assert [(r["casino"], r["awaits"]) for r in platform.in_play] == [
        ("acme", "result"),
        ("lucky", "result"),
    ]
    (debt,) = platform.get("/unpaid?casino=lucky&status=refused").done["payments"]
    assert (debt["is_debt"], debt["cents"]) == (True, 4000_00)
    assert [r["round"] for r in platform.get("/open-rounds").done["rounds"]] == [debt["round"]]
    held = {
        (r["player"], r["casino"]): r["balance"] for r in platform.get("/balances").done["accounts"]
    }
    assert held.keys() == {(MARKUP, None), ("ada", None), ("ada", "lucky")}
    assert (held[MARKUP, None], held["ada", "lucky"]) == (12_00, -4000_00)


def test_a_list_has_a_transfer_as_soon_as_it_is_done(platform):
    for id, cents, found in ("in", 5, [5]), ("out", -5, []):
        platform.transfer(id, "zed", cents)
        rows = platform.get("/balances").done["accounts"]
        assert [row["balance"] for row in rows if row["player"] == "zed"] == found


def test_player_routes_and_a_coups_bets_take_a_casino(platform):
    (hers,) = platform.get("/coups/1/bets?player=ada&casino=acme&currency=EUR").done["players"]
    assert (hers["net"], len(platform.get("/coups/1/bets").done["players"])) == (-10_00, 4)
    lines = platform.get("/players/ada/statement?casino=acme&currency=EUR").done["lines"]
    assert [line["cents"] for line in lines] == [-20_00, 20_00, -10_00]
    assert platform.call("PUT", "/players/ada/block", {"blocked": True, **ACME}).done["blocked"]
    assert not platform.get("/players/ada/balance").done["blocked"]


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/players/ada/balance?casino=acme", "both the casino and the currency"),
        ("/balances?currency=EUR", "both the casino and the currency"),
        ("/totals?day_starts=6", "a time of day"),
        ("/totals?time_zone=Europe", "not a time zone"),
        ("/unpaid?status=lost", "one of held, refused, waiting"),
        ("/balances?cursor=x", "cursor is not"),
    ],
)
def test_a_bad_address_is_told_why(platform, path, words):
    answer = platform.get(path)
    assert answer.refusal == (400, "bad_request")
    assert words in answer.body["message"]


def test_a_link_shows_one_players_round_with_no_key(platform):
    hers = link_to(platform, round=platform.in_play[0]["round"]).done["url"]
    his = link_to(platform, coup=1, player=MARKUP).done["url"]
    with sync_playwright() as playwright, browsing.launch(playwright) as browser:
        desk = browsing.Seat(browser)
        page = desk.page
        page.goto(hers)
        expect(page.locator(".card")).to_have_count(8)
        expect(page.locator(".felt")).to_have_css("background-color", "rgb(15, 81, 57)")
        text = page.inner_text("main")
        assert all(its in text for its in ("Salon <b>Rouge", "-10.00 EUR", "Bet, for a correction"))
        assert not any(other in text for other in ("lucky", "img", "video"))
        assert desk.barriers() == []
        page.goto(his)
        expect(page.locator("dd").first).to_have_text(MARKUP)
        page.goto(his[:-5])
        assert desk.barriers() == []


def test_no_link_is_made_to_a_round_that_is_not_there(platform):
    assert link_to(platform, round="x").refusal == (404, "not_found")
    assert link_to(platform, coup=1, player="ben", **ACME).refusal == (404, "not_found")
    assert link_to(platform, coup=1).refusal == (400, "bad_request")


def test_a_link_that_is_old_cut_short_or_of_another_key_shows_nothing(platform):
    query, key = Round(coup=1, player="ada"), platform.key.encode()
    paths = {
        round_links.sign(key, query, 60)[0]: 200,
        round_links.sign(key, query, -1)[0]: 410,
        round_links.sign(key, query, 60)[0][:-5]: 403,
        round_links.sign(b"an earlier key", query, 60)[0]: 403,
        "/round?token=%C3%A9": 403,
        "/round": 403,
    }
    for path, status in paths.items():
        answer = platform.call("GET", path, Authorization=None)
        assert (answer.status, "ada" in answer.body) == (status, status == 200)
