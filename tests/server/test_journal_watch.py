"""What is done to the journal's files behind a real table's back."""

import contextlib
import resource
import shutil
import sqlite3
from pathlib import Path

import psutil
import pytest

from croupier.journal.high_water import read_mark
from tests.harness import RED_COULEUR, LiveTable, croupier, until


@pytest.fixture
def live(tmp_path):
    with LiveTable(tmp_path) as table:
        table.fund("ada", 10_00)
        yield table


def copy_of(live):
    copy = live.folder.path.with_name("copy.db")
    with connected(live.folder.journal) as journal, connected(copy) as database:
        journal.backup(database)
    return copy


def connected(path):
    return contextlib.closing(sqlite3.connect(path, isolation_level=None))


def transfer(live):
    return live.attempt("transfer", id="late", player="ada", cents=5_00)


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (lambda live: live.folder.journal.unlink(), "journal.db has been deleted"),
        (
            lambda live: Path(f"{live.folder.journal}-wal").unlink(),
            "journal.db-wal has been deleted",
        ),
        (lambda live: copy_of(live).replace(live.folder.journal), "journal.db has been replaced"),
    ],
    ids=["deleted", "log deleted", "replaced"],
)
def test_a_table_whose_journal_has_gone_stops_and_rescues_it(live, mishap, cause):
    mishap(live)
    assert transfer(live).code == "journal_stopped"
    assert cause in live.status().stopped
    assert read_mark(live.folder).halted
    (rescued,) = until(lambda: list(live.folder.path.glob("rescued-*.db")))
    assert rescued.stat().st_mode & 0o077 == 0
    assert live.stop() == 0
    for part in live.folder.path.glob("journal.db*"):
        part.unlink()
    rescued.rename(live.folder.journal)
    live.start()
    assert (live.balance("ada"), read_mark(live.folder).halted) == (10_00, False)


def test_an_idle_table_stops_when_its_folder_is_moved_and_goes_on_when_it_is_back(live):
    elsewhere = live.folder.path.rename(live.folder.path.with_name("elsewhere"))
    until(lambda: "the table has stopped" in live.log.read_text())
    elsewhere.rename(live.folder.path)
    live.until(lambda view: not view.stopped)
    assert transfer(live).ok
    assert not read_mark(live.folder).halted


def test_a_checkpoint_or_a_deleted_mark_is_harmless_but_an_overwritten_journal_ends_it(live):
    older = copy_of(live)
    live.deal(RED_COULEUR)
    live.folder.high_water.unlink()
    with connected(live.folder.journal) as database:
        database.execute("PRAGMA wal_checkpoint(FULL)")
    assert transfer(live).ok
    until(lambda: read_mark(live.folder))
    assert "the table has stopped" not in live.log.read_text()
    shutil.copyfile(older, live.folder.journal)
    assert live.process.wait(60) == 1
    assert "was overwritten while the table ran" in live.log.read_text()


def test_a_journal_that_has_gone_back_in_time_is_refused_and_left_as_it_is(live):
    older = copy_of(live)
    live.do("cash-out", id="out", player="ada")
    live.stop()
    for part in live.folder.path.glob("journal.db*"):
        part.unlink()
    shutil.copyfile(older, live.folder.journal)
    for command in ("serve", "verify", "doctor"):
        refused = croupier(command, live.dir)
        assert refused.returncode == 1
        assert "gone back in time" in " ".join((refused.stdout + refused.stderr).split())
    assert live.folder.journal.read_bytes() == older.read_bytes()


def test_another_programs_lock_stops_even_an_idle_table_and_loses_no_card(live):
    live.open()
    live.do("close")
    with connected(live.folder.journal) as database:
        database.execute("BEGIN IMMEDIATE")
        assert "locked" in live.until(lambda view: view.stopped).stopped
        live.send("KS")
        until(lambda: "cards are waiting to be recorded" in live.log.read_text())
    view = live.until(lambda view: view.black)
    assert (view.black, view.holds, view.stopped) == (("KS",), ("check_cards",), None)
    until(lambda: not notes(live))


def notes(live):
    return [Path(note).name.split(".")[2:] for note in live.folder.path.glob("unrecorded.*")]


def test_cards_held_on_a_full_disk_outlast_a_kill_and_hold_the_next_start(live):
    """With no shoe in use, a start alone would not hold."""
    live.until(lambda view: view.shoe_online)
    psutil.Process(live.process.pid).rlimit(resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    live.send("JD ?? TH")
    until(lambda: notes(live) == [["JD", "NR", "TH"]])
    live.kill()
    live.start()
    assert live.status().holds == ("check_cards",)
    assert '"cards": "JD NR TH"' in live.log.read_text()
    live.do("checked")
    live.kill()
    live.start()
    assert live.status().holds == ()
    with connected(live.folder.journal) as database:
        query = "SELECT count(*) FROM entries WHERE CAST(body AS TEXT) LIKE '%recorded: JD NR TH.%'"
        assert database.execute(query).fetchone() == (1,)
    assert croupier("verify", live.dir).returncode == 0


def test_a_table_that_is_shut_down_while_stopped_logs_its_cards(live):
    live.open()
    with connected(live.folder.journal) as database:
        database.execute("BEGIN IMMEDIATE")
        live.send("KS QH")
        until(lambda: notes(live) == [["KS", "QH"]])
        assert live.stop() == 0
    (line,) = (each for each in live.log.read_text().splitlines() if "ends with cards" in each)
    assert '"cards": "KS QH"' in line
