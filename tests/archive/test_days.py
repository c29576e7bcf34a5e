from datetime import date, time

import pytest

from croupier.archive.days import GamingDays
from tests.harness import milliseconds as ms

MONACO = GamingDays("Europe/Monaco", time(6))


@pytest.mark.parametrize(
    ("moment", "day"),
    [
        ("2026-03-01T04:59:59.999Z", date(2026, 2, 28)),
        ("2026-03-01T05:00:00Z", date(2026, 3, 1)),
        ("2026-03-29T03:59:59Z", date(2026, 3, 28)),
        ("2026-03-29T04:00:00Z", date(2026, 3, 29)),
    ],
)
def test_a_day_starts_by_the_local_clock(moment, day):
    assert MONACO.day_of(ms(moment)) == day


def test_a_day_that_starts_in_the_repeated_hour_starts_once():
    days = GamingDays("Europe/Monaco", time(2, 30))
    assert days.day_of(ms("2026-10-25T01:10:00Z")) == date(2026, 10, 25)


def test_a_period_includes_both_of_its_days():
    period = MONACO.period("2026-03-28", "2026-03-28")
    assert period == (ms("2026-03-28T05:00:00Z"), ms("2026-03-29T04:00:00Z"))


@pytest.mark.parametrize(
    "text",
    ["2026-03-01T21:30", "2026-03-01 21:30:00", "2026-03-01t20:30z", " 2026-03-01T15:30-05:00"],
)
def test_a_time_is_local_unless_it_has_an_offset(text):
    assert MONACO.period(text, None).since_ms == ms("2026-03-01T20:30:00Z")


@pytest.mark.parametrize("text", ["", "yesterday", "01/03/2026", "2026-02-30", "9999-12-31T25:00"])
def test_anything_else_is_refused(text):
    with pytest.raises(ValueError, match="is not a day or a time"):
        MONACO.period(None, text)


def test_a_backwards_period_is_refused():
    with pytest.raises(ValueError, match="ends before it starts"):
        MONACO.period("2026-03-02", "2026-03-01")
