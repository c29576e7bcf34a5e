"""The archive's file: catching up, restarting and rebuilding."""

import shutil
import sqlite3
import threading
from contextlib import closing

import pytest

from croupier.archive import archive, indexer, store
from croupier.archive.audit import check_index
from croupier.errors import CroupierError, RefusedError
from tests.archive.archived import WATCHER, ArchivedTable, play_night
from tests.harness import BLACK_COULEUR, RED_COULEUR, SUPERVISOR

COUPS = b'{"ask":"coups"}'


def winners(table):
    return [coup.winner for coup in table.ask("coups").coups]


@pytest.fixture
def dealt(table):
    table.bet("ada", red=10_00)
    table.deal(RED_COULEUR)
    table.catch_up()
    return table


def test_nothing_beyond_the_durable_position_is_shown(dealt):
    durable = dealt.journal.position
    dealt.do("void", coup=1, reason="video")
    dealt.deal(BLACK_COULEUR)
    assert dealt.archive.catch_up(durable) is False
    assert dealt.archive.position == durable
    assert dealt.archive.reply_to(COUPS, WATCHER).count(b'"confirmed"') == 1
    for query in (b'{"ask":"timeline","coup":1}', b'{"ask":"betting_list","player":"ada"}'):
        assert b"void" not in dealt.archive.reply_to(query, SUPERVISOR).lower()


def test_a_restart_reads_no_history_again(dealt):
    dealt.reopen()
    assert dealt.archive.position == dealt.journal.position
    assert dealt.archive.catch_up() is False


def test_the_file_is_for_its_owner_only(dealt):
    assert dealt.folder.archive.stat().st_mode & 0o077 == 0


def _scribble(path, start):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xa5" * (path.stat().st_size - start))


def _other_version(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute(f"PRAGMA user_version = {store.VERSION + 1}")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:9000]),
        lambda path: _scribble(path, 0),
        lambda path: _scribble(path, 4096),
        _other_version,
    ],
    ids=["missing", "empty", "cut short", "not a database", "scribbled on", "another version"],
)
def test_a_spoilt_file_is_rebuilt(dealt, spoil):
    dealt.archive.close()
    spoil(dealt.folder.archive)
    dealt.reopen()
    assert winners(dealt) == ["red"]


def test_damage_that_only_a_query_meets_is_mended(dealt):
    dealt.edit_archive("UPDATE totals SET counts = x'00'")
    with pytest.raises(RefusedError) as refusal:
        dealt.ask("statistics", span="all")
    assert refusal.value.code == "archive_offline"
    assert dealt.ask("statistics", span="all").red == 1


def test_damage_that_only_indexing_meets_is_mended(dealt):
    dealt.edit_archive("UPDATE totals SET counts = x'00'")
    dealt.deal(RED_COULEUR)
    assert dealt.ask("statistics", span="all").red == 2


def test_a_file_deleted_while_in_use_is_rebuilt(dealt):
    assert winners(dealt) == ["red"]
    dealt.folder.archive.unlink()
    dealt.deal(BLACK_COULEUR)
    assert winners(dealt) == ["black", "red"]
    assert dealt.folder.archive.exists()


@pytest.mark.parametrize("coups", [0, 3])
def test_it_is_rebuilt_for_a_journal_that_has_taken_the_place_of_its_own(dealt, make_table, coups):
    other = make_table()
    for _ in range(coups):
        other.deal(BLACK_COULEUR)
    dealt.archive.close()
    other.archive.close()
    shutil.copy(dealt.folder.archive, other.folder.archive)
    (fault,) = check_index(other.folder)
    assert "cut short or replaced" in fault
    other.reopen()
    assert winners(other) == ["black"] * coups


def test_a_full_disk_loses_nothing_and_rebuilds_nothing(dealt, monkeypatch):
    play_night(dealt, seed=1, coups=30)
    database = dealt.archive._workers.database
    database.execute("PRAGMA max_page_count = 1")
    with pytest.raises(CroupierError, match="full"):
        dealt.catch_up()
    monkeypatch.setattr(store, "remove", lambda path: pytest.fail("it was rebuilt"))
    assert len(winners(dealt)) == 31
    assert list(check_index(dealt.folder)) == []


def test_far_behind_it_says_so_rather_than_give_part_of_the_truth(dealt, monkeypatch):
    monkeypatch.setattr(archive, "MOST_BEHIND", 5)
    dealt.reopen(afresh=True)
    with pytest.raises(RefusedError, match="catching up: 0% done"):
        dealt.archive.reply_to(COUPS, WATCHER)
    assert b"pay_table" in dealt.archive.reply_to(b'{"ask":"help"}', WATCHER)
    assert winners(dealt) == ["red"]


def test_other_threads_are_answered_while_it_catches_up(tmp_path, monkeypatch):
    monkeypatch.setattr(indexer, "ENTRIES_A_BATCH", 10)
    done, faults, seen = threading.Event(), [], set()

    def keep_asking():
        while not done.is_set():
            try:
                seen.add(table.archive.reply_to(COUPS, WATCHER).count(b'"status"'))
                table.archive.reply_to(b'{"ask":"betting_list","player":"ada"}', SUPERVISOR)
            except Exception as error:
                faults.append(error)

    with closing(ArchivedTable(tmp_path)) as table:
        play_night(table, seed=2, coups=20)
        threads = [threading.Thread(target=keep_asking) for _ in range(6)]
        for thread in threads:
            thread.start()
        try:
            table.catch_up()
        finally:
            done.set()
            for thread in threads:
                thread.join()
    assert faults == []
    assert len(seen) > 1


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        ("UPDATE coups SET winner = 'black'", "in coup 1"),
        ("DELETE FROM coups", "in coup 1"),
        ("UPDATE plays SET net = net + 1", "in the play of ada in coup 1"),
        ("UPDATE lines SET balance = 0 WHERE reason = 'payout'", "in the statement of ada"),
        ("UPDATE totals SET counts = x'7b7d' WHERE grouping = 'shoe'", "in the totals of shoe 1"),
        ("DELETE FROM log WHERE position = 1", "in the log of entry 1"),
        ("INSERT INTO revealed VALUES (9, 9)", "in the opening of shoe 9"),
    ],
)
def test_the_audit_names_what_was_altered(dealt, edit, fault):
    dealt.edit_archive(edit)
    assert list(check_index(dealt.folder)) == [fault]


def test_the_audit_accepts_an_archive_that_is_behind_or_missing(dealt):
    dealt.do("void", coup=1, reason="video")
    assert list(check_index(dealt.folder)) == []
    dealt.archive.close()
    dealt.folder.archive.unlink()
    assert list(check_index(dealt.folder)) == []


def test_the_audit_reports_a_damaged_file(dealt):
    dealt.archive.close()
    _scribble(dealt.folder.archive, 8192)
    (fault,) = check_index(dealt.folder)
    assert "damaged" in fault
