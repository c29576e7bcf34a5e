import contextlib
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from croupier.journal import migration, snapshots
from croupier.journal.audit import audit
from croupier.journal.reader import JournalReader
from croupier.journal.schema import JournalError
from croupier.journal.writer import Journal
from tests.harness import RED_COULEUR

FORMAT_1 = Path(__file__).parent / "formats/1/journal.db"
KILLED_AT_A_STATEMENT = """
import itertools, os, sys
from pathlib import Path
from croupier.journal import migration, schema
from croupier.journal.writer import Journal

migration.ENTRIES_A_TRANSACTION, connect = 100, schema.connect

def doomed(path, *, write=False):
    database = connect(path, write=write)
    if write:
        database.set_trace_callback(lambda _: next(statements) == doom and os._exit(9))
    return database

schema.connect = doomed
for doom in itertools.count():
    statements, path = itertools.count(), Path(sys.argv[2], f"{doom}.db")
    path.write_bytes(Path(sys.argv[1]).read_bytes())
    if os.fork() == 0:
        Journal.open(path).close()
        os._exit(0)
    if os.wait()[1] == 0:
        break
"""


@pytest.fixture
def old(tmp_path):
    return shutil.copyfile(FORMAT_1, tmp_path / "journal.db")


def format_of(journal):
    return journal.database.execute("PRAGMA user_version").fetchone()[0]


def test_no_entry_changes_and_progress_is_shown_once(old, monkeypatch):
    monkeypatch.setattr(migration, "ENTRIES_A_TRANSACTION", 100)
    with JournalReader.open(old) as reader:
        rows, head = list(reader.rows()), reader.head()
        audit(reader)
        assert format_of(reader) == 1
    told = []
    for _ in range(2):
        with Journal.open(old, lambda *done: told.append(done)) as journal:
            assert (format_of(journal), list(journal.rows())) == (2, rows)
            audit(journal, head=head.hash)
    assert told == [(done, head.position) for done in range(0, head.position, 100)]


def test_killed_at_any_statement_it_is_finished_at_the_next_start(old, tmp_path):
    (killed := tmp_path / "killed").mkdir()
    subprocess.run([sys.executable, "-c", KILLED_AT_A_STATEMENT, old, killed], check=True)
    formats = set()
    with Journal.open(old) as whole:
        for path in killed.glob("*.db"):
            with JournalReader.open(path) as reader:
                formats.add(format_of(reader))
                audit(reader)
            with Journal.open(path) as journal:
                assert journal.load() == whole.load()
                assert not snapshots.read_snapshot(journal).rebuilding
                audit(journal)
    assert formats == {1, 2}


def test_a_snapshot_of_another_version_is_rebuilt_with_the_accounts(tmp_path, make_table):
    table = make_table(tmp_path / "journal.db")
    table.fund("ada", 50_00)
    table.journal.database.execute("UPDATE accounts SET account = 'another layout'")
    other = snapshots.Snapshot(table.journal.position, table.state, version=snapshots.VERSION + 1)
    snapshots.write_snapshot(table.journal.database, other, table.journal.hash)
    with Journal.open(table.path) as journal:
        assert journal.load().money.account("ada").balance == 50_00
        assert snapshots.read_snapshot(journal).version == snapshots.VERSION


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE accounts SET account = CAST('{\"balance\":1}' AS BLOB)",
        "UPDATE accounts SET account = 'nonsense'",
        "UPDATE accounts SET player = 'eve'",
        "DELETE FROM accounts",
    ],
)
def test_verify_finds_a_changed_account_and_a_rebuild_mends_it(tmp_path, make_table, edit):
    table = make_table(tmp_path / "journal.db")
    table.fund("ada", 50_00)
    table.deal(RED_COULEUR)
    table.journal.take_snapshot(table.state)
    table.journal.commit()
    with contextlib.closing(sqlite3.connect(table.path, isolation_level=None)) as database:
        database.execute(edit)
    with pytest.raises(JournalError, match="serve --rebuild"):
        audit(table.journal)
    with Journal.open(table.path, rebuild=True) as journal:
        assert journal.load().money.account("ada").balance == 50_00
        audit(journal)
