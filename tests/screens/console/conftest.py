import pytest

from croupier.screens.console.page import ConsolePage
from tests.harness import PIN
from tests.screens.console.seat import Seat
from tests.screens.support import wait


@pytest.fixture
def sit(live):
    seats = []

    def sit(name="claire", **options):
        seats.append(seat := Seat(live, sign_in=name and (name, PIN), **options))
        if name:
            wait(lambda: seat.window.link.live and seat.view.shoe_online)
        return seat

    yield sit
    for seat in seats:
        seat.close()


@pytest.fixture
def seat(sit):
    """With a shoe in use."""
    seat = sit()
    seat.press("Enter")
    return seat


@pytest.fixture
def page(qtbot):
    """With no table behind it, for a scene."""
    qtbot.addWidget(page := ConsolePage())
    page.show()
    return page
