"""The mark's file, and the journals that it refuses."""

import contextlib

import pytest

from croupier.folder import Folder
from croupier.journal.high_water import HighWater, Mark, check_not_gone_back, read_mark, reset_mark
from croupier.journal.reader import Head
from croupier.journal.schema import JournalError
from tests.harness import BLACK_COULEUR, RED_COULEUR

FIRST, SECOND = Head(7, 2, b"a" * 32), Head(9, 3, b"b" * 32)


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


@pytest.fixture
def high_water(folder):
    with contextlib.closing(HighWater(folder, Mark(*FIRST))) as opened:
        yield opened


def test_a_write_torn_at_any_byte_leaves_the_old_mark_or_the_new(folder, high_water):
    before = folder.high_water.read_bytes()
    high_water.release(SECOND)
    after = folder.high_water.read_bytes()
    assert len(after) == len(before), "it must need no more room on the disk"
    found = set()
    for cut in range(len(after) + 1):
        for torn in (after[:cut] + before[cut:], before[:cut] + after[cut:]):
            folder.high_water.write_bytes(torn)
            found.add(read_mark(folder))
    assert found == {Mark(*FIRST), Mark(*SECOND)}


@pytest.mark.parametrize("content", [b"", bytes(1024), b"\xff" * 30])
def test_a_file_that_a_power_cut_left_unwritten_refuses_nothing(folder, make_table, content):
    folder.high_water.write_bytes(content)
    journal = make_table().journal
    check_not_gone_back(folder, journal)
    HighWater.open(folder, journal).close()
    assert read_mark(folder) == Mark(*journal.head())


def test_a_journal_must_have_the_marked_entry_and_may_be_ahead_of_it(folder, make_table):
    ours, older, other = make_table(), make_table(), make_table()
    ours.deal(RED_COULEUR)
    reset_mark(folder, ours.journal.head())
    ours.deal(RED_COULEUR)
    check_not_gone_back(folder, ours.journal)
    with pytest.raises(JournalError, match=r"gone back in time.*croupier restore"):
        check_not_gone_back(folder, older.journal)
    other.deal(BLACK_COULEUR)
    other.deal(BLACK_COULEUR)
    with pytest.raises(JournalError, match=r"is another.*croupier restore"):
        check_not_gone_back(folder, other.journal)
    reset_mark(folder, older.journal.head())
    check_not_gone_back(folder, older.journal)


def test_a_table_that_waits_starts_halted_with_no_more_released(folder, make_table):
    reset_mark(folder, FIRST)
    HighWater.open(folder, make_table().journal, waits=True).close()
    assert read_mark(folder) == Mark(*FIRST, waits=True, halted=True)


def test_it_stays_halted_while_either_cause_stands(folder, high_water):
    high_water.set_halted(True)
    high_water.set_halted(True, "journal")
    high_water.set_halted(False, "journal")
    high_water.release(SECOND)
    assert read_mark(folder).halted
    high_water.set_halted(False)
    assert read_mark(folder) == Mark(*SECOND)
