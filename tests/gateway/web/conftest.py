"""Playwright's sync API keeps an event loop running, so it must not outlive this package."""

import contextlib
import itertools

import pytest
from playwright.sync_api import expect, sync_playwright

from simulators.casino.server import serving_in_thread
from simulators.casino.wallet import Wallet
from tests.gateway.web.browsing import DESKTOP, PHONE, Seat, launch
from tests.gateway.web.framing import FramedSeat, casino_table, on_host
from tests.gateway.web.network import Network
from tests.gateway.web.places import operators_site, ready
from tests.harness import LiveTable
from tests.harness.launch import SECRET, launch_token

_players = (f"player-{number}" for number in itertools.count(1))


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright, contextlib.closing(launch(playwright)) as chromium:
        yield chromium


@pytest.fixture(scope="package")
def site():
    with operators_site() as server:
        yield server


@pytest.fixture(scope="package")
def shared_table(tmp_path_factory, site):
    with LiveTable(
        tmp_path_factory.mktemp("page"),
        table={"countdown_s": 600, "last_bets_s": 2},
        gateway={"login_url": f"{site.url}/login", "cashier_url": f"{site.url}/cashier"},
    ) as table:
        yield ready(table)


def _tidied(table):
    """Between coups and with a fresh shoe, whatever the last test left."""
    for order in ("resume", "open-table"):
        table.attempt(order)
    table.attempt("manual", on=False)
    table.attempt("void", reason="left in play")
    table.do("new-shoe")
    return table


@pytest.fixture
def live(shared_table):
    return _tidied(shared_table)


@pytest.fixture(scope="package")
def shared_casino():
    wallet = Wallet(SECRET)
    with serving_in_thread(wallet) as wallet.url:
        yield wallet


@pytest.fixture
def casino(shared_casino):
    yield shared_casino
    shared_casino.switches.on.clear()


@pytest.fixture(scope="package")
def shared_studio(tmp_path_factory, site, shared_casino):
    table = {"name": "Salon Privé", "countdown_s": 600}
    with casino_table(
        tmp_path_factory.mktemp("studio"), site, shared_casino, table=table
    ) as studio:
        yield ready(studio)


@pytest.fixture
def studio(shared_studio):
    """A table that takes the casino's players."""
    return _tidied(shared_studio)


@pytest.fixture(params=[PHONE, DESKTOP], ids=["phone", "desktop"])
def size(request):
    return request.param


@pytest.fixture
def tab(browser):
    """Opens browsers. An error in the console of any of them fails the test."""
    seats = []

    def open_one(size=PHONE, kind=Seat, **options):
        seats.append(kind(browser, size, **options))
        return seats[-1]

    yield open_one
    errors = [error for seat in seats for error in seat.errors]
    for seat in seats:
        seat.context.close()
    assert errors == []


@pytest.fixture
def sit(tab):
    """Seats a new player, who has €1,000 unless told otherwise."""

    def seat_one(table, size=PHONE, *, name=None, cents=1000_00, via=None, **options):
        seat = tab(size, **options)
        seat.name = name or next(_players)
        if cents:
            table.fund(seat.name, cents)
        return seat.join((via or table).url, table.token(seat.name))

    return seat_one


@pytest.fixture
def in_frame(tab, studio, casino, site):
    """Seats a new player of the casino, in a frame of its page."""

    def seat_one(
        currency="EUR", *, name=None, cents=1000_00, via=studio, host="casino.test", **visit
    ):
        seat = tab(kind=FramedSeat)
        seat.name = name or next(_players)
        casino.ledger.deposit(seat.name, currency, cents)
        seat.token = launch_token(seat.name, currency, **visit)
        seat.enter(on_host(site, host), f"{via.url}/?table=table-1#token={seat.token}")
        expect(seat("#player")).not_to_be_empty()
        return seat

    return seat_one


@pytest.fixture
def network(live):
    with Network(live.url) as proxy:
        yield proxy


@pytest.fixture(params=["reload", "drop"])
def away(request, network):
    """The player is cut off while the block runs, and comes back by a reload or by waiting."""

    @contextlib.contextmanager
    def absence(seat):
        network.drop()
        seat.is_told("Connection lost")
        expect(seat.spot("red")).to_be_disabled()
        yield
        if request.param == "reload":
            seat.page.reload()
        network.restore()
        seat.is_not_told("Connection lost")

    return absence
