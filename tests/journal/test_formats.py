"""What a release stored, every later one opens. `formats/N` is a table as format N left it."""

import json
import shutil
from pathlib import Path

import pytest

from croupier.journal.audit import audit
from croupier.journal.reader import JournalReader
from croupier.journal.schema import PUBLIC
from croupier.journal.snapshots import read_snapshot
from croupier.journal.writer import Journal
from croupier.table.events import EVENT_TYPES
from tests.harness import RED_INVERSE, LiveTable, croupier
from tests.journal import specimen

FORMATS = Path(__file__).parent / "formats"


@pytest.fixture(params=sorted(each.name for each in FORMATS.glob("[0-9]")))
def old(request, tmp_path):
    table = LiveTable(tmp_path)
    shutil.copyfile(FORMATS / str(request.param) / "journal.db", table.folder.journal)
    shutil.copyfile(FORMATS / str(request.param) / "staff.db", table.folder.staff)
    table.kept = FORMATS / str(request.param)
    yield table
    table.unplug()


def test_it_verifies_and_exports_what_it_did_when_it_was_stored(old):
    assert croupier("verify", old.dir).stdout.startswith("The journal is sound")
    rows = map(json.loads, croupier("export", old.dir, "--format", "jsonl").stdout.splitlines())
    kept = map(json.loads, (old.kept / "coups.jsonl").read_text().splitlines())
    for row, then in zip(rows, kept, strict=True):
        assert then.items() <= row.items()


def test_its_settings_are_still_read(old):
    shutil.copyfile(old.kept / "table.toml", old.folder.settings)
    assert croupier("token", old.dir, "ada").returncode == 0


def test_the_table_goes_on_in_mid_coup_with_its_stakes_prison_and_corrections(old):
    coup, in_prison, adas = {"1": (15, 6_00, 994_00), "2": (18, 0, 1000_00)}[old.kept.name]
    with old:
        view = old.until(lambda view: view.shoe_online)
        assert (view.coup, view.black, view.in_prison) == (coup, ("KS", "QH"), in_prison)
        corrected = next(each for each in view.recent if each.coup == 12)
        assert (corrected.revision, corrected.black + corrected.red) == (2, (*RED_INVERSE.split(),))
        assert [old.balance(name) for name in ("ada", "ben", "cleo")] == [adas, 1008_80, 0]
        old.do("checked")
        old.scan("JD 9C TH TS 9C 2D")
        old.do("confirm")
        assert [old.balance(name) for name in ("ada", "ben")] == [1000_00, 1014_80]
    assert croupier("verify", old.dir).returncode == 0


def test_the_specimen_for_the_next_release_has_a_snapshot_and_every_kind_of_entry(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(Journal, "snapshot_bytes", 1_000)
    specimen.make(tmp_path)
    with JournalReader.open(tmp_path / "journal.db") as journal:
        assert {row.kind for row in journal.rows()} == {*EVENT_TYPES, PUBLIC}
        assert read_snapshot(journal).position > 0
        audit(journal)
