"""After a reload or a drop the page has the true slip and balance."""

import contextlib
import signal

import pytest
from playwright.sync_api import expect

from tests.gateway.web.browsing import DESKTOP
from tests.gateway.web.places import ready
from tests.harness import RED_COULEUR, REFAIT


@contextlib.contextmanager
def frozen(table):
    table.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        table.process.send_signal(signal.SIGCONT)


def bet_and_lose(lost, live, ada, network):
    """She confirms €10 on Red, and the network swallows the "slip" or its "answer"."""
    live.open()
    ada.place(red=10)
    (network.up if lost == "slip" else network.down).clear()
    ada("#confirm").click()
    live.until(lambda view: view.players == (lost == "answer"))


def test_coming_back_in_each_phase(live, sit, size, network, away):
    ada = sit(live, size, via=network)

    with away(ada):
        live.fund(ada.name, 100_00)
    ada.shows("#balance", "€1,100.00")

    live.open()
    ada.bet("prison", red=10)
    ada.place(black=5)
    with away(ada):
        pass
    ada.chips_are(solid=[10], dashed=[5])
    ada.shows("#balance", "€1,090.00")
    expect(ada("[data-on=red] select")).to_have_value("prison")

    with away(ada):
        live.do("close")
        live.scan("KS QH JD")
    ada.cards_are("KS QH JD")
    ada.is_told("Not confirmed")
    ada.is_told("Your earlier slip of €10 stands")
    ada.chips_are(solid=[10])

    with away(ada):
        live.scan("AC TH TS 9C 2D")
    ada.cards_are(REFAIT)
    ada.shows("#detail", containing="checking the cards")
    ada.shows("#at-stake", "€10")

    with away(ada):
        live.do("confirm")
    ada.shows("#call", "Un après")
    ada.shows("#net", "−€10")
    ada.shows("#in-prison", "€10")
    ada.chips_are(solid=[])

    with away(ada):
        live.deal(RED_COULEUR)
        live.open()
    ada.shows("#balance", "€1,100.00")
    ada.shows("#in-prison", "€0")
    ada.shows("#net", "+€10")
    ada("#repeat").click()
    ada.chips_are(solid=[], dashed=[10])


@pytest.mark.parametrize("lost", ["slip", "answer"])
def test_a_slip_in_flight_is_placed_once(live, sit, network, away, lost):
    ada = sit(live, via=network)
    bet_and_lose(lost, live, ada, network)
    with away(ada):
        ada.is_told("may or may not have reached the table")
    ada.confirm_is("confirmed")
    ada.shows("#balance", "€990.00")
    assert live.status().stakes["red"] == 10_00


@pytest.mark.parametrize(("lost", "balance"), [("slip", "€1,000.00"), ("answer", "€1,010.00")])
def test_a_slip_in_flight_is_resolved_after_its_coup(live, sit, network, lost, balance):
    ada = sit(live, via=network)
    bet_and_lose(lost, live, ada, network)
    network.drop()
    live.deal(RED_COULEUR)
    live.open()
    network.restore()
    ada.confirm_is("empty")
    ada.shows("#balance", balance)
    ada.is_told("came too late" if lost == "slip" else "Choose a chip")
    assert live.status().players == 0


def test_a_pending_slip_resolves_by_itself(live, sit):
    ada = sit(live)
    live.open()
    ada.place(red=10)
    with frozen(live):
        ada("#confirm").click()
        ada.is_told("may or may not have reached the table")
        ada.chips_are(solid=[], dashed=[10])
    ada.is_told("Your slip of €10 is confirmed")
    ada.shows("#balance", "€990.00")
    assert live.status().stakes["red"] == 10_00


@pytest.mark.parametrize("fate", ["delayed", "lost", "accepted"])
def test_an_unanswered_slip_never_overwrites_a_newer_one(live, sit, network, fate):
    phone = sit(live, via=network)
    laptop = sit(live, DESKTOP, name=phone.name, cents=0)
    live.open()
    phone.place(red=10)
    (network.down if fate == "accepted" else network.up).clear()
    phone("#confirm").click()
    if fate == "accepted":
        laptop.chips_are(solid=[10])
        laptop("#clear").click()
    laptop.bet(black=5)
    if fate != "delayed":
        network.drop()
    network.restore()
    phone.confirm_is("confirmed")
    phone.chips_are(solid=[5])
    phone.is_told("changed from another window")
    phone.shows("#balance", "€995.00")
    assert {on: cents for on, cents in live.status().stakes.items() if cents} == {"black": 5_00}


def test_the_page_outlives_a_crash_of_the_table(live, sit):
    ada = sit(live)
    live.open()
    ada.bet(red=10)
    live.kill()
    try:
        ada.is_told("A confirmed slip still plays")
    finally:
        live.start()
        ready(live).until(lambda view: view.shoe_online)
    try:
        ada.is_told("The table is paused")
    finally:
        live.do("checked")
    ada.chips_are(solid=[10])
    live.deal(RED_COULEUR)
    ada.shows("#balance", "€1,010.00")
    # The browser itself logs each attempt to reach a port that is closed.
    ada.errors[:] = [error for error in ada.errors if "WebSocket connection to" not in error]
