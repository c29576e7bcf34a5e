"""The game in a casino's frame: its sign-in, its links and its messages."""

import contextlib
import time

import pytest
from playwright.sync_api import expect

from tests.gateway.support import Gateway, Nats
from tests.gateway.web.browsing import DESKTOP
from tests.gateway.web.framing import FramedSeat, casino_table, on_host
from tests.gateway.web.network import Network
from tests.gateway.web.places import ready
from tests.harness import RED_COULEUR, LiveTable, until
from tests.harness.launch import launch_token

HAS_STORAGE = "() => { try { return Boolean(sessionStorage) } catch { return false } }"


def test_the_sign_in_outlasts_reloads_with_no_storage_and_is_never_sent_in_a_request(
    studio, in_frame, site
):
    with Network(studio.url) as network:
        ada = in_frame(via=network, nickname="<b>Ada</b>", locale="fr_CA")
        assert not ada.game.evaluate(HAS_STORAGE)
        ada.go("help")
        ada.reload()
        ada.shows("#page h2", "Règles du jeu")
        ada("#language").click()
        ada.go("table")
        ada.reload()
        ada.shows("#balance", "€1,000.00")
        ada.shows("#player", "<b>Ada</b>")
        ada.shows("#table-name", containing="Salon Privé")
        assert ada.token not in ada.game.url + ada.game.name + str(ada.heard())
        assert ada.token not in network.sent.decode() + str(site.visits) + studio.log.read_text()
        ada.page.goto("about:blank")


def test_the_lobby_passes_over_a_dead_table_and_the_sign_in_follows_the_player(
    tmp_path, site, casino, tab
):
    casino.ledger.deposit("roamer", "JPY", 50_000_00)
    with contextlib.ExitStack() as stack:
        nats = stack.enter_context(Nats(tmp_path))
        for number in (1, 2):
            (folder := tmp_path / str(number)).mkdir()
            table = {"id": f"table-{number}", "name": f"Salon {number}", "limits": number}
            stack.enter_context(casino_table(folder, site, casino, nats.publish, table=table))
        tables = ("dead", "table-1", "table-2")
        gateway = stack.enter_context(Gateway(tmp_path, nats.url, tables=tables))
        until(lambda: list(gateway.readiness().values()).count("ready") == 2)
        token = launch_token("roamer", "JPY", return_url=f"{site.url}/home")
        ada = tab(kind=FramedSeat)
        ada.enter(on_host(site, "casino.test"), f"{gateway.url}/lobby#token={token}")
        ada.casino_hears("ready", table=None)
        ada.shows(".listing h2", ["Salon 1", "Salon 2"])
        ada.shows("[data-table=table-1]", containing="¥200–¥4,100")
        ada.shows("[data-table=table-2]", containing="¥")
        assert (ada.barriers(), ada.clipped()) == ([], [])
        ada.order("stop")
        ada.casino_hears("stopped")
        expect(ada(".listing a")).to_have_count(0)
        ada.reload()
        ada("[data-table=table-1] a").click()
        ada.shows("#balance", "¥50,000")
        ada("#lobby-link").click()
        with ada.context.expect_page() as opened:
            ada("[data-table=table-2] a").click(modifiers=["Control"])
        expect(opened.value.locator("#balance")).to_have_text("¥50,000")
        assert "token" not in opened.value.url
        opened.value.close()
        ada.page.goto("about:blank")


def test_the_casino_hears_of_a_round_and_stops_play_after_it(studio, in_frame):
    ada = in_frame()
    studio.open()
    ada.bet(red=10)
    ada.order("stop")
    ada.is_told("stop after this coup")
    coup = {"table": "table-1", "coup": studio.status().coup}
    studio.deal(RED_COULEUR)
    ada.casino_hears("balance", cents=1010_00, currency="EUR")
    assert [each for each in ada.heard() if each["type"] != "croupier:balance"] == [
        {"type": "croupier:ready", "table": "table-1"},
        {"type": "croupier:round_started", **coup},
        {"type": "croupier:round_ended", **coup},
        {"type": "croupier:stopped"},
    ]
    studio.open()
    ada.shows("#call", "Faites vos jeux")
    ada.is_told("Your casino has stopped play")
    expect(ada.spot("red")).to_be_disabled()
    ada.order("resume")
    expect(ada.spot("red")).to_be_enabled()


def test_only_a_listed_parent_is_told_or_heard(studio, in_frame, site):
    studio.open()
    unlisted = in_frame(host="operator.test")  # It may frame the game, as `login_url` is there.
    unlisted.order("stop")
    ada = in_frame()
    ada.page.evaluate(
        """() => new Promise(done => document.body.append(Object.assign(
             document.createElement("iframe"), { name: "advert", src: "/", onload: done })))"""
    )
    ada.order("stop", sender=ada.page.frame("advert"))
    ada.page.evaluate("document.querySelector('[name=advert]').remove()")
    for seat in (unlisted, ada):
        seat.bet(red=10)
    assert unlisted.heard() == []


@pytest.mark.parametrize(("exit", "claim"), [("cashier", "deposit_url"), ("home", "return_url")])
def test_links_leave_the_frame(in_frame, site, exit, claim):
    ada = in_frame(**{claim: f"{site.url}/{claim}"})
    ada(f"#exits [data-exit={exit}]").click()
    expect(ada.page).to_have_url(f"{site.url}/{claim}")
    assert "Referer" not in site.visits[f"/{claim}"]


def test_with_no_web_address_the_casinos_page_is_asked_for_its_cashier(in_frame, casino):
    ada = in_frame(cents=0, deposit_url="javascript:alert(1)", return_url="data:text/html,home")
    expect(ada("a[data-exit]")).to_have_count(0)
    ada("#notices [data-exit=cashier]").click()
    ada.casino_hears("cashier")
    casino.ledger.deposit(ada.name, "EUR", 20_00)
    ada.order("refresh_balance")
    ada.shows("#balance", "€20.00")
    casino.ledger.deposit(ada.name, "EUR", 5_00)
    ada.game.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    ada.shows("#balance", "€25.00")
    ada("[data-exit=home]").click()
    ada.casino_hears("home")


def test_a_session_is_renewed_past_its_first_token(studio, in_frame):
    with Network(studio.url) as network:
        ada = in_frame(via=network, lifetime_s=15)
        expired_at = time.time() + 15
        until(lambda: ada.game.evaluate("true") and time.time() > expired_at)
        network.drop()
        ada.is_told("Connection lost")
        network.restore()
        studio.open()
        ada.bet(red=10)
        ada.reload()
        ada.shows("#balance", "€990.00")
        ada.page.goto("about:blank")


def test_the_end_of_a_session_is_explained_and_the_sign_in_leaves_the_frame(tmp_path, site, tab):
    login = on_host(site, "casino.test") + "/login"
    with LiveTable(tmp_path, gateway={"session_s": 0, "login_url": login}) as table:
        ada = tab(DESKTOP, FramedSeat)
        ada.enter(login + "/..", f"{ready(table).url}/#token={table.token('ada', 13)}")
        ada.is_told("Your session has reached its time limit. Sign in again")
        ada.reload()
        ada.is_told("Your session has reached its time limit. A confirmed slip")
        ada("[data-exit=login]").click()
        expect(ada.page).to_have_url(login)
