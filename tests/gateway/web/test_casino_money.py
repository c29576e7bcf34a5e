"""What a casino's player sees of their money, as their casino answers well or badly."""

import csv

import pytest
from playwright.sync_api import expect

from simulators.casino.faults import Fault, Switch
from simulators.casino.ledger import Code
from tests.harness import BLACK_COULEUR, RED_COULEUR, REFAIT


def test_yen_have_their_own_chips_limits_help_and_betting_list(studio, in_frame):
    ada = in_frame("JPY", cents=1_250_000_75, nickname="Hanako")
    ada.shows("#balance", "¥1,250,000")
    ada.shows("#limits", "¥200–¥4,100")
    ada.shows("#rack .chip", ["100", "200", "500", "1000", "2000"])
    studio.open()
    ada.place(black=100)
    ada.is_told("raised to the minimum, ¥200")
    ada.bet("prison", red=1000)
    ada.chips_are(solid=[1000, 200])
    assert (ada.barriers(), ada.clipped()) == ([], [])
    studio.deal(REFAIT)
    ada.shows("#in-prison", "¥1,000")
    studio.do("close-table")
    ada.is_told("surrendered for half")
    ada.shows("#balance", "¥1,249,400")
    ada.is_not_told("To prison")
    ada.go("help")
    ada.shows("#page", containing="from ¥200 to ¥4,100, in steps of ¥100")
    ada.shows("#page", containing="or after 24 hours, it is surrendered for half")
    assert "ashing out" not in ada("#page").inner_text()
    ada.go("bets")
    ada.shows("#page", containing="¥1,000 on Rouge31–31: to prison, surrendered for half−¥1,000")
    ada.shows("[data-entry=surrendered] .signed", "+¥500")
    assert "Balance:" not in ada("#page").inner_text()
    rows = csv.DictReader(ada.download("#download").read_text("utf-8-sig").splitlines())
    assert {(r["player"], r["currency"], r["stake"], r["net"]) for r in rows if r["bet"]} == {
        (ada.name, "JPY", "200", "-100"),
        (ada.name, "JPY", "1000", "-500"),
    }


def test_an_unknown_balance_stops_no_bet(studio, in_frame, casino):
    casino.switches.on.append(Switch(Fault.ERROR_BEFORE, on="balance"))
    ada = in_frame()
    studio.open()
    ada.shows("#balance", "Not known")
    ada.is_told("You can still bet")
    ada.bet(red=10)
    ada.shows("#balance", "€990.00")


def test_a_casinos_limit_is_explained_and_the_chips_are_kept(studio, in_frame, casino):
    casino.switches.on.append(Switch(Code.LIMIT, on="bet"))
    ada = in_frame()
    studio.open()
    ada.place(red=10)
    ada("#confirm").click()
    ada.is_told("it would pass a limit on your casino account")
    ada.chips_are(solid=[], dashed=[10])


@pytest.mark.parametrize("is_confirmed", [True, False])
def test_a_slip_awaited_past_the_close_gets_its_answer_after_a_reload_and_in_another_window(
    studio, in_frame, casino, is_confirmed
):
    casino.switches.on.append(Switch(Fault.ERROR_BEFORE, on="bet"))
    ada = in_frame()
    other = in_frame(name=ada.name, cents=0)
    studio.open()
    ada.place(red=10)
    ada("#confirm").click()
    studio.until(lambda view: view.awaited)
    ada.reload()
    ada.is_told("Your stake is not confirmed yet")
    studio.do("close")
    if is_confirmed:
        casino.switches.on.clear()
    for seat in (ada, other):
        if not is_confirmed:
            seat.is_told("your casino did not confirm the stake")
        seat.chips_are(solid=[10] if is_confirmed else [])
        seat.is_not_told("not confirmed yet")
        seat.shows("#balance", "€990.00" if is_confirmed else "€1,000.00")


def test_a_debt_is_shown_and_stops_bets(studio, in_frame, casino):
    ada = in_frame()
    studio.open()
    ada.bet(red=10)
    coup = studio.status().coup
    studio.deal(RED_COULEUR)
    ada.shows("#balance", "€1,010.00")
    casino.switches.on.append(Switch(Code.FUNDS, on="bet"))
    studio.do("correct", coup=coup, cards=BLACK_COULEUR.split(), reason="Misread")
    studio.open()
    ada.shows("#call", "Faites vos jeux")
    ada.is_told("you owe €20")
    expect(ada.spot("red")).to_be_disabled()
