import contextlib
import sqlite3
from types import SimpleNamespace

import pytest
from argon2 import PasswordHasher

from croupier.auth.roster import MAX_WRONG_PINS, LockedOutError, Roster
from croupier.errors import RefusedError
from tests.harness import PIN


@pytest.fixture
def clock():
    return SimpleNamespace(now=1_800_000_000_000)


@pytest.fixture
def roster(tmp_path, clock):
    roster = Roster(tmp_path / "staff.db", lambda: clock.now)
    roster.create()
    roster.add("claire", "croupier", PIN)
    roster.add("simon", "supervisor", PIN)
    return roster


def refusal(action, *arguments, **options):
    with pytest.raises(RefusedError) as caught:
        action(*arguments, **options)
    return caught.value


def lock(roster, clock, name="claire"):
    """For how many seconds."""
    *first, last = (refusal(roster.sign_in, name, "000000") for _ in range(MAX_WRONG_PINS))
    assert [type(each) for each in first] == [RefusedError] * (MAX_WRONG_PINS - 1)
    assert isinstance(last, LockedOutError)
    return (last.until - clock.now) // 1000


def test_each_lock_ends_by_itself_and_is_twice_the_last_up_to_an_hour(roster, clock):
    lengths = []
    for _ in range(9):
        lengths.append(lock(roster, clock))
        clock.now += lengths[-1] * 1000 - 1
        assert refusal(roster.sign_in, "claire", PIN).code == "locked"
        clock.now += 1
        assert roster.find("claire").status == "active"
    assert lengths == [30, 60, 120, 240, 480, 960, 1920, 3600, 3600]
    roster.sign_in("claire", PIN)
    assert lock(roster, clock) == 30


def test_a_lock_says_how_long_it_has_left_and_guesses_do_not_lengthen_it(roster, clock):
    lock(roster, clock)
    clock.now += 10_500
    said = [refusal(roster.sign_in, "claire", "000000") for _ in range(2 * MAX_WRONG_PINS)]
    assert "claire out for 20 more seconds" in said[-1].message
    assert "20 secondes" in said[-1].wording("fr")


@pytest.mark.parametrize(
    "lift",
    [
        lambda roster: roster.unlock("claire"),
        lambda roster: roster.set_pin("claire", PIN),
        lambda roster: roster.take("claire", "croupier", PasswordHasher().hash(PIN), True, 1),
    ],
    ids=["unlock", "new PIN", "the studio's new PIN"],
)
def test_what_lifts_a_lock(roster, clock, lift):
    lock(roster, clock)
    lift(roster)
    assert roster.sign_in("claire", PIN).wrong_pins == 0


def test_a_lock_made_by_a_clock_that_was_far_ahead_does_not_last(roster, clock):
    lock(roster, clock)
    clock.now -= 24 * 3_600_000
    assert roster.find("claire").status == "active"


def test_the_studios_word_keeps_a_lock_and_gives_way_to_a_change_made_meanwhile(roster, clock):
    lock(roster, clock)
    seen = roster.find("claire")
    assert roster.take("claire", "supervisor", seen.pin_hash, True, seen.changes)
    assert roster.find("claire") == seen._replace(role="supervisor", changed_by="(studio)")
    roster.set_enabled("claire", enabled=False)
    assert not roster.take("claire", "croupier", seen.pin_hash, True, seen.changes)
    assert roster.find("claire").status == "disabled"


def test_only_a_shell_can_leave_the_table_with_no_supervisor(roster):
    before = roster.everyone()
    assert refusal(roster.set_enabled, "simon", enabled=False, by="simon").code == "last_supervisor"
    assert refusal(roster.set_role, "simon", "croupier", by="simon").code == "last_supervisor"
    assert roster.everyone() == before
    roster.set_role("claire", "supervisor", by="simon")
    roster.set_enabled("simon", enabled=False, by="simon")
    roster.set_enabled("claire", enabled=False)
    assert {each.status for each in roster.everyone()} == {"disabled"}


def test_a_list_in_format_1_opens_and_its_locks_end(tmp_path, clock):
    with contextlib.closing(sqlite3.connect(tmp_path / "old.db")) as old, old:
        old.execute(
            "CREATE TABLE staff"
            " (key TEXT PRIMARY KEY, name, role, pin_hash, pins, enabled, wrong_pins)"
        )
        row = ("léa", "Léa", "croupier", PasswordHasher().hash(PIN), 3, 1, MAX_WRONG_PINS)
        old.execute("INSERT INTO staff VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        old.execute("PRAGMA user_version = 1")
    roster = Roster(tmp_path / "old.db", lambda: clock.now)
    assert refusal(roster.sign_in, "léa", PIN).code == "locked"
    clock.now += 30_000
    assert roster.sign_in("léa", PIN).pins == 3
