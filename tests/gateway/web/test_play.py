"""Whole coups, at a phone's size and a desktop's."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.harness import BLACK_COULEUR, RED_COULEUR, REFAIT, TIE_35, until


def test_a_win_then_a_loss(live, sit, size):
    ada = sit(live, size)
    coup = live.open().coup
    ada.shows("#call", "Faites vos jeux")
    ada.place(red=10)
    ada.chips_are(solid=[], dashed=[10])
    assert live.status().players == 0
    ada.confirm()
    ada.chips_are(solid=[10])
    ada.shows("#balance", "€990.00")
    ada.shows("#at-stake", "€10")

    live.do("close")
    ada.shows("#call", "Rien ne va plus")
    live.scan("KD QS")
    ada.cards_are("KD QS")
    ada.shows(".row-total", ["20", "–"])
    live.scan("9H 7C JH JC 8S 5D")
    ada.shows(".row-total", ["36", "33"])
    ada.shows(".row-call", ["Six", "Trois"])
    ada.shows("#detail", f"Coup {coup} · The croupier is checking the cards")
    expect(ada("#net")).to_have_count(0)

    live.do("confirm")
    ada.shows("#call", "Rouge gagne et la couleur")
    ada.shows(".spot.wins .spot-name", ["Rouge", "Couleur"])
    ada.shows("#net", "+€10")
    ada.shows("#balance", "€1,010.00")

    live.open()
    ada("#repeat").click()
    ada.confirm()
    live.deal(BLACK_COULEUR)
    ada.shows("#call", "Rouge perd, la couleur gagne")
    ada.shows("#net", "−€10")
    ada.shows("#balance", "€1,000.00")
    ada.chips_are(solid=[])


def test_a_refait_three_ways(live, sit, size):
    ada = sit(live, size)
    for cover, net, balance, prison in [
        ("half", "−€10", "€990.00", "€0"),
        ("insured", "−€0.20", "€989.80", "€0"),
        ("prison", "−€20", "€969.80", "€20"),
    ]:
        live.open()
        ada.bet(cover, red=20)
        live.deal(REFAIT)
        ada.shows("#call", "Un après")
        ada.shows("#net", net)
        ada.shows("#balance", balance)
        ada.shows("#in-prison", prison)
    ada.is_told("To prison: €20 on Rouge")
    ada.shows("[data-spot=red] .prisoner", "€20 in prison")

    live.deal(TIE_35)
    ada.shows("#call", "Cinq après")
    ada.shows("#in-prison", "€20")
    live.deal(RED_COULEUR)
    ada.is_told("Freed from prison: €20 on Rouge")
    ada.shows("#in-prison", "€0")
    ada.shows("#balance", "€989.80")


def test_bets_on_a_tie_pay_as_the_layout_says(live, sit):
    ada = sit(live)
    live.open()
    ada.bet(black=2, apres=5, exact_35=2, exact_40=2)
    live.deal(TIE_35)
    ada.shows(".spot.wins .spot-name", ["Après", "35"])
    ada.shows("#net", f"+€{5 * 8 + 2 * 39 - 2}")


def test_unconfirmed_chips_do_not_play(live, sit, size):
    ada = sit(live, size)
    coup = live.open().coup
    ada.place(red=10)
    live.deal(RED_COULEUR)
    ada.shows("#call", "Rouge gagne et la couleur")
    ada.is_told(f"Not confirmed: chips left unconfirmed do not play in coup {coup}")
    ada.is_not_told("earlier slip")
    ada.shows("#balance", "€1,000.00")

    live.open()
    ada.bet(red=5)
    ada.place(black=20)
    live.do("close")
    ada.is_told("Your earlier slip of €5 stands.")
    ada.chips_are(solid=[5])


def test_a_late_click_costs_nothing(live, sit, size, network):
    ada = sit(live, size, via=network)
    coup = live.open().coup
    ada.bet(red=5)
    ada.place(black=20)
    network.down.clear()
    live.do("close")
    ada("#confirm").click()
    ada.confirm_is("sending")
    network.restore()
    ada.is_told(f"your slip came too late for coup {coup}")
    ada.is_told("Your earlier slip of €5 stands.")
    ada.spot("inverse").click(force=True)
    ada("#confirm").click(force=True)
    ada.chips_are(solid=[5])
    ada.shows("#balance", "€995.00")
    assert sum(live.status().stakes.values()) == 5_00


def test_rapid_clicks_make_one_slip(live, sit, size):
    ada, frames = sit(live, size), []
    ada.page.on("websocket", lambda feed: feed.on("framesent", lambda text: frames.append(text)))
    ada.page.reload()
    live.open()
    ada.spot("red").click(click_count=7, position={"x": 40, "y": 25})
    ada("#confirm").click(click_count=10)
    ada.confirm_is("confirmed")
    ada.chips_are(solid=[14])
    ada.shows("#balance", "€986.00")
    assert live.status().stakes["red"] == 14_00
    assert len([frame for frame in frames if '"type":"bet"' in frame]) == 1


def test_undo_clear_and_withdrawal(live, sit):
    ada = sit(live)
    live.open()
    ada.place(red=5, couleur=10)
    ada("#undo").click()
    ada.chips_are(solid=[], dashed=[5])
    ada("#clear").click()
    ada.chips_are(solid=[])
    ada("#undo").click()
    ada.confirm()
    ada("#clear").click()
    ada.is_told("still stands until you confirm its withdrawal")
    assert live.status().players == 1
    ada("#confirm").click()
    ada.shows("#balance", "€1,000.00")
    assert live.status().players == 0


def test_stakes_keep_to_the_limits_and_the_balance(live, sit):
    ada = sit(live, cents=50_00)
    live.open()
    ada.shows("#rack .chip", ["1", "2", "5", "10", "20"])
    ada.place(red=1)
    ada.is_told("raised to the minimum, €2")
    ada.place(red=20)
    ada.place(red=20)
    ada.is_told("The most on one bet is €41")
    ada.place(black=10)
    ada.is_told("Your balance does not cover that")
    ada.chips_are(solid=[], dashed=[41])


@pytest.mark.parametrize("hours", [-5, 30])
def test_the_countdown_ignores_the_phones_clock(live, tab, hours):
    ada, name = tab(), f"off-by-{hours}"
    ada.page.clock.set_system_time(datetime.now(UTC) + timedelta(hours=hours))
    live.fund(name)
    live.open()
    ada.join(live.url, live.token(name))

    def seconds_wrong():
        return abs(int(ada("#countdown").inner_text()) - live.status().countdown_ms / 1000)

    expect(ada("#countdown")).to_be_visible()
    until(lambda: seconds_wrong() < 2)
    ada.page.clock.set_system_time(datetime.now(UTC) - timedelta(hours=hours))
    ada.bet(red=5)
    until(lambda: seconds_wrong() < 2)
    live.do("last-bets")
    ada.shows("#call", "Rien ne va plus")
    expect(ada("#countdown")).to_be_hidden()
