"""Each reader of the journal stops short of a commit that is waiting for the replica."""

import asyncio
import contextlib
import json
import sqlite3

import pytest

from croupier.archive.archive import Archive
from croupier.errors import RefusedError
from croupier.folder import Folder
from croupier.journal.audit import audit
from croupier.journal.high_water import HighWater
from croupier.journal.reader import JournalReader
from croupier.journal.released import Released, cut_to_released, released_position
from croupier.wallets.clearance import USUAL_WAIT_MS, Clearance
from tests.harness import RED_COULEUR, SUPERVISOR, croupier
from tests.harness.casino import ADA, CasinoTable


@pytest.fixture
def folder(tmp_path):
    (folder := Folder(tmp_path)).settings.touch()
    return folder


@pytest.fixture
def table(folder):
    """Coup 1 is released. Coup 2, and the order to pay ada for it, are not."""
    with contextlib.closing(CasinoTable(folder.journal)) as table:
        table.deal(RED_COULEUR)
        table.play(ADA, red=10_00)
        table.released = table.journal.head()
        with contextlib.closing(HighWater.open(folder, table.journal)) as table.high_water:
            table.high_water.set_waiting(True)
            table.deal(RED_COULEUR)
            assert table.unpaid()
            yield table


def release(table):
    table.high_water.release(table.journal.head())


def test_a_table_that_does_not_wait_holds_nothing_back(folder, table):
    assert released_position(folder, table.journal) == table.released.position
    table.high_water.set_waiting(False)
    assert released_position(folder, table.journal) == table.journal.position
    assert Released(folder).covers(table.journal.position)


def test_nothing_is_covered_while_halted_or_once_the_mark_has_gone(folder, table):
    released = Released(folder)
    assert released.covers(1)
    table.high_water.set_halted(True)
    assert not released.covers(1)
    folder.high_water.unlink()
    assert not released.covers(1)


def test_export_and_verify_stop_there(folder, table):
    def exported():
        lines = croupier("export", str(folder.path)).stdout.splitlines()
        return [json.loads(line)["coup"] for line in lines]

    assert exported() == [1]
    verified = croupier("verify", str(folder.path))
    assert verified.stdout.endswith(f"Head: {table.released.hash.hex()}\n")
    assert "the replica has yet to take" in verified.stderr
    release(table)
    assert exported() == [1, 2]


def test_the_archive_stops_there(folder, table):
    with contextlib.closing(Archive(folder, table.settings)) as archive:

        def ask(name):
            while archive.catch_up():
                pass
            return json.loads(archive.reply_to(json.dumps({"ask": name}).encode(), SUPERVISOR))

        assert ask("search")["coups"][0]["status"] == "in_play"
        assert archive.journal_head() == table.released.position
        with pytest.raises(RefusedError, match="waiting for the replica"):
            ask("payments")
        release(table)
        assert ask("search")["coups"][0]["status"] == "confirmed"
        assert ask("payments")["payments"]


def test_a_copy_is_cut_there_with_its_outbox_and_still_only_grows(folder, table):
    copy = folder.path / "copy.db"
    with contextlib.closing(sqlite3.connect(copy)) as database:
        table.journal.database.backup(database)
        cut = cut_to_released(folder, copy, lambda *_: None, patience_s=0)
        with pytest.raises(sqlite3.IntegrityError, match="only grows"):
            database.execute("DELETE FROM entries")
    with JournalReader.open(copy) as reader:
        assert (reader.head(), reader.unpaid(ADA)) == (table.released, [])
        assert audit(reader).entries + cut == table.journal.position


def test_the_wallets_calls_wait_and_its_clock_stands_still(folder, table):
    async def wait_and_release():
        clearance = Clearance(folder, table.journal)
        began, waiting = clearance.now_ms(), asyncio.create_task(clearance.wait())
        assert not (await asyncio.wait([waiting], timeout=2 * USUAL_WAIT_MS / 1000))[0]
        stood_at = clearance.now_ms()
        assert not (await asyncio.wait([waiting], timeout=0.01))[0]
        assert began < clearance.now_ms() == stood_at
        release(table)
        await waiting
        assert clearance.now_ms() >= stood_at

    asyncio.run(wait_and_release())
