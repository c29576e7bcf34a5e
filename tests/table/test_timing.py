"""When things began, and a table that is left alone."""

from functools import partial

import pytest

from croupier.table import attendance, system
from croupier.table import events as ev
from tests.harness import RED_COULEUR

MINUTE = 60_000


def review(table, *, after, vacant_since=None):
    """What is recorded once so much time has passed."""
    table.now += after
    table.core.vacant_since = vacant_since
    due = attendance.next_review(table.state, vacant_since)
    events = table.step().events
    assert bool(events) == (due is not None and due <= table.now)
    return events


def test_each_hold_and_the_phase_keep_their_own_start_through_a_restart(table):
    table.close_betting()
    closed = table.now
    table.scan(RED_COULEUR[:-3])
    assert table.state.since.phase == closed
    table.scan("5D")
    dealt = table.now
    table.scan("AS")
    table.do("call")
    table.restart()
    since = table.state.since
    assert since.phase == dealt
    assert since.holds == {
        "stray_card": dealt + 1,
        "supervisor_called": dealt + 2,
        "check_cards": table.now,
    }


def test_a_step_of_the_clock_makes_nothing_last_longer(table):
    table.do("call")
    table.do("signal", reason="other")
    lasted = table.now - table.state.since.phase
    table.now += 60 * MINUTE
    table.step(decisions=[partial(system.step_clock, by_ms=60 * MINUTE)])
    since = table.state.since
    assert (since.phase, since.signal) == (table.now - lasted, table.now)
    assert since.holds == {"supervisor_called": table.now - 1}
    assert review(table, after=0) == []


def test_an_open_table_with_no_croupier_is_unattended_until_one_comes(table):
    left = table.now
    assert review(table, after=5 * MINUTE - 1, vacant_since=left) == []
    assert review(table, after=1, vacant_since=left) == [ev.Unattended(True, 5 * MINUTE)]
    assert review(table, after=60 * MINUTE, vacant_since=left) == []
    assert review(table, after=1) == [ev.Unattended(False)]
    assert review(table, after=10 * MINUTE - 1) == []


def test_a_table_is_stalled_until_play_goes_on_and_talk_is_not_play(table):
    table.do("open")
    assert review(table, after=10 * MINUTE - 1) == []
    assert review(table, after=1) == [ev.Stalled(True, 10 * MINUTE)]
    table.do("message", text="Wake up")
    table.restart()
    table.do("call")
    table.do("checked")
    assert table.state.stalled
    table.do("resume")
    assert not table.state.stalled
    assert review(table, after=10 * MINUTE - 1) == []


def test_closing_ends_both_and_the_time_closed_does_not_count(table):
    left = table.now
    review(table, after=10 * MINUTE)
    review(table, after=0, vacant_since=left)
    assert (table.state.stalled, table.state.unattended) == (True, True)
    table.do("close-table")
    assert (table.state.stalled, table.state.unattended) == (False, False)
    assert review(table, after=600 * MINUTE, vacant_since=left) == []
    table.do("open-table")
    assert review(table, after=5 * MINUTE - 1, vacant_since=left) == []


@pytest.mark.parametrize("settings", [{"mode": "timed"}, {"unattended_s": 0, "stalled_s": 0}])
def test_neither_is_watched_for_at_a_timed_table_or_when_switched_off(make_table, settings):
    assert attendance.next_review(make_table(**settings).state, vacant_since=0) is None
