from datetime import UTC, datetime

import pytest

from croupier.errors import CroupierError
from croupier.screens.supervisor.typed import read_cards, read_cents, read_moment, read_number


@pytest.mark.parametrize(
    ("typed", "cents"),
    [
        ("25", 25_00),
        (" -2,5 ", -2_50),
        ("€1,250.50", 1250_50),
        ("1.250,50 €", 1250_50),
        ("1\u202f250", 1250_00),
    ],
)
def test_amounts_as_people_type_them(typed, cents):
    assert read_cents(typed) == cents


@pytest.mark.parametrize("typed", ["1,250", "1.250", "", "0", "1e3", "ten", "9" * 15])
def test_an_amount_is_never_guessed(typed):
    with pytest.raises(CroupierError):
        read_cents(typed)


def test_cards_and_numbers():
    assert read_cards("10h, K♠;as") == ("TH", "KS", "AS")
    assert read_number("#812 345", "coup") == 812_345
    with pytest.raises(CroupierError, match="true card"):
        read_cards("KS ??")


def test_a_time_alone_is_the_latest_such():
    now = datetime(2026, 3, 2, 9, 0, tzinfo=UTC)
    assert read_moment("21h30", now) == "2026-03-01T21:30:00+00:00"
    assert read_moment("2026-03-01", now) == "2026-03-01"
    with pytest.raises(CroupierError, match="not a time"):
        read_moment("01/03/2026", now)
