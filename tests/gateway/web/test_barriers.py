"""axe-core on every page and dialog, in each language.

A round's page is checked in `tests/office/test_books.py`, and the simulated casino's in
`test_demo_casino.py`. Those two are in English only.
"""

import pytest
from playwright.sync_api import expect

from tests.gateway.web.browsing import DESKTOP
from tests.gateway.web.places import fast_timed_table, run_out_the_shoe
from tests.harness import BLACK_COULEUR, RED_COULEUR, REFAIT


@pytest.fixture(params=["en-GB", "fr-FR"])
def locale(request):
    return request.param


@pytest.fixture(scope="module")
def timed(tmp_path_factory):
    with fast_timed_table(tmp_path_factory.mktemp("barriers")) as table:
        table.finished_shoe = run_out_the_shoe(table)
        yield table


def check(seat, locale, once_shown):
    expect(seat("html")).to_have_attribute("lang", locale[:2])
    expect(seat(once_shown).first).to_be_visible()
    assert (seat.barriers(), seat.clipped()) == ([], []), once_shown


def test_the_table_and_its_pages(live, sit, size, locale):
    ada = sit(live, size, locale=locale)
    coup = live.open().coup
    ada.bet(red=10)
    live.deal(RED_COULEUR)
    check(ada, locale, "#net")
    live.do("correct", coup=coup, cards=BLACK_COULEUR.split(), reason="misread")
    live.open()
    ada.bet("prison", black=10)
    live.deal(REFAIT)
    live.open()
    ada.bet(red=10)
    ada.place(apres=2)
    ada("#skip").focus()
    check(ada, locale, ".prisoner")
    ada.spot("red").press("Delete")
    ada("#confirm").click()
    check(ada, locale, "[data-topic=slip][data-tone=warning]")

    for page, loaded in (("archive", ".chart"), ("help", ".keys"), ("bets", "[data-coup]")):
        ada.go(page)
        check(ada, locale, f"#page {loaded}")
    ada(f"#page [data-coup='{coup}'] button").last.click()
    check(ada, locale, "dialog")


def test_the_lobby_and_the_overlay(live, tab, locale):
    watcher = tab(DESKTOP, locale=locale)
    live.deal(RED_COULEUR)
    for page, loaded in (("lobby", "[data-table]"), ("overlay", "[data-card]")):
        watcher.page.goto(f"{live.url}/{page}")
        check(watcher, locale, loaded)


def test_a_watcher_and_the_shoe_check(timed, tab, locale):
    watcher = tab(locale=locale).join(timed.url)
    check(watcher, locale, "#commitment")
    watcher.go("shoe")
    watcher("#shoe-number").fill(str(timed.finished_shoe))
    watcher("#shoe-number").press("Enter")
    check(watcher, locale, "#page .verdict")


def test_a_barrier_is_found(live, tab):
    watcher = tab().join(live.url)
    watcher("#undo").evaluate("button => button.replaceChildren()")
    assert [rule for rule, _ in watcher.barriers()] == ["button-name"]
