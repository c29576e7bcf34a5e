"""The video, the overlay and the lobby."""

from playwright.sync_api import expect

from tests.gateway.web.browsing import DESKTOP
from tests.gateway.web.places import ready
from tests.harness import RED_COULEUR, LiveTable, until


def test_the_video_holds_back_cards_but_not_the_close(tmp_path, site, tab):
    gateway = {"video_url": f"{site.url}/stream", "video_delay_ms": 30_000}
    with LiveTable(tmp_path, gateway=gateway) as table:
        ready(table).fund("ada")
        ada, overlay = tab(), tab(DESKTOP)
        ada.page.clock.install()
        ada.join(table.url, table.token("ada"))
        overlay.page.goto(f"{table.url}/overlay")
        assert "Referer" not in until(lambda: site.visits.get("/stream"))
        ada.go("help")
        ada.shows("#page", containing="held back to match the picture")
        ada.go("table")
        table.open()
        ada.shows("#detail", containing="Picture 30 s late: bet early")
        ada.bet(red=10)
        table.deal(RED_COULEUR)
        overlay.cards_are(RED_COULEUR)
        expect(ada.spot("red")).to_be_disabled()
        assert (ada.cards(), ada("#balance").inner_text()) == ([], "€990.00")
        for _ in range(10):
            ada.page.clock.run_for(3_000)
        ada.cards_are(RED_COULEUR)
        ada.shows("#balance", "€1,010.00")
        for each in (ada, overlay):
            each.page.goto("about:blank")


def test_the_overlay_is_transparent_and_shows_the_result(live, tab):
    overlay = tab(DESKTOP)
    overlay.page.goto(f"{live.url}/overlay")
    live.deal(RED_COULEUR)
    overlay.shows("#call", "Rouge gagne et la couleur")
    for ground in ("html", "body"):
        expect(overlay(ground)).to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_the_lobby_leads_to_a_table_and_keeps_the_player_signed_in(live, tab, size):
    live.fund(name := f"visitor-{size['width']}")
    ada = tab(size)
    ada.page.goto(f"{live.url}/lobby#token={live.token(name)}")
    ada.shows("[data-table=table-1]", containing="€2")
    assert (ada.barriers(), ada.clipped()) == ([], [])
    ada("[data-table=table-1] a").click()
    ada.shows("#balance", "€1,000.00")
    assert "token" not in ada.page.url
