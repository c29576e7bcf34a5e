"""The pages behind the tabs, and what any of them does with a player's name."""

import csv

import pytest
from playwright.sync_api import expect

from tests.gateway.web.browsing import DESKTOP
from tests.gateway.web.places import ready
from tests.harness import BLACK_COULEUR, RED_COULEUR, REFAIT, TIE_35, LiveTable

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.mark.parametrize("name", [HOSTILE, "=cmd|' /C calc'!A0"])
def test_a_name_stays_text_on_the_page_and_in_the_csv(live, sit, name):
    ada = sit(live, DESKTOP, name=name)
    ada.shows("#player", name)
    coup = live.open().coup
    ada.bet(black=10)
    live.deal(BLACK_COULEUR)
    ada.go("bets")
    ada.shows(".owner", name)
    ada.cards_are(BLACK_COULEUR, f"#page [data-coup='{coup}']")
    expect(ada("main img")).to_have_count(0)
    with ada.download("#download").open(encoding="utf-8-sig", newline="") as file:
        paid_in, bet = csv.DictReader(file)
    assert (paid_in["entry"], paid_in["amount"]) == ("transfer", "1000.00")
    assert (bet["bet"], bet["outcome"], bet["net"]) == ("black", "won", "10.00")
    assert bet["player"] == (name if name == HOSTILE else f"'{name}")


def test_the_betting_list_pages_back_to_the_first(live, sit):
    ada = sit(live, cents=7_00)
    for _ in range(24):
        live.fund(ada.name, 1_00)
    ada.go("bets")
    expect(ada("#page .entry").first).to_contain_text("€31")
    ada("#page").get_by_text("Older", exact=True).click()
    expect(ada("#page .entry").last).to_contain_text("+€7")
    ada.shows(".pager", containing="There is nothing older.")


def test_a_query_from_the_betting_list_reaches_the_supervisor(live, sit):
    ada = sit(live)
    coup = live.open().coup
    ada.bet(black=10)
    live.deal(RED_COULEUR)
    alarms = live.status().health.alarms
    ada.go("bets")
    ada("#page").get_by_text("Query this coup").click()
    ada("#dispute-text").fill("The seven was a two")
    assert ada.barriers() == []
    ada("dialog .primary").click()
    ada.shows(f"#page [data-coup='{coup}']", containing="Your query was sent")
    live.until(lambda view: view.health.alarms > alarms)


def test_the_archive_and_the_help_follow_the_table(tmp_path, tab):
    with LiveTable(tmp_path, table={"limits": 3, "cut": 60, "exact_totals": [31, 40]}) as table:
        for cards in (RED_COULEUR, RED_COULEUR, REFAIT, BLACK_COULEUR, TIE_35):
            ready(table).deal(cards, fresh=True)
        table.do("void", coup=5, reason="Misdealt")
        table.do("correct", coup=4, cards=RED_COULEUR.split(), reason="Misread")
        watcher = tab(DESKTOP).join(table.url)
        watcher.go("archive")
        watcher.shows("#tally", "Coups: 4, of which ties: 1. Void, and not counted: 1.")
        watcher.shows("[data-record=red] b", "3")
        watcher.cards_are(RED_COULEUR, "#page [data-coup='4']")
        watcher.go("help")
        for words in ("from €10 to €205", "60 cards or fewer", "offers 31 and 40", "98.91%"):
            watcher.shows("#page", containing=words)
        watcher.page.goto("about:blank")
