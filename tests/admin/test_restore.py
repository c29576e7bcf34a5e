import shutil
from pathlib import Path

import pytest

from croupier.admin import restore as restoring
from croupier.admin.new_table import make_table
from croupier.auth.roster import Roster
from croupier.errors import CroupierError
from croupier.game.bets import Bet
from croupier.journal.audit import audit
from croupier.journal.high_water import reset_mark
from croupier.journal.pages import rows_in_pages
from tests.harness import PIN, RED_COULEUR, REFAIT

PAGE = 4096


def an_evening(site):
    """The backup has ada's stake in prison. Later it is freed, and she cashes out."""
    table = site.table
    table.bet("ada", Bet("red", 10_00, prison=True))
    table.fund("ben")
    table.deal(REFAIT)
    site.back_up()
    for number in range(100):
        table.do("note", coup=1, text=f"first stretch {number:0100}")
    table.bet("ben", red=20_00)
    table.deal(RED_COULEUR)
    receipts = [table.do("transfer", id="in", player="ben", cents=5_00)]
    receipts.append(table.do("cash-out", id="out", player="ada"))
    table.do("block", player="cleo", reason="At her own request")
    table.bet("ben", red=7_00)
    for number in range(100):
        table.do("note", coup=1, text=f"last stretch {number:0100}")
    return receipts


def assert_nothing_is_done_twice(site, receipts):
    table = site.start()
    assert table.refusal("renumber", coup=3) == "bad_number"
    site.reconcile()
    assert table.do("transfer", id="in", player="ben", cents=5_00) == receipts[0]
    assert table.do("cash-out", id="out", player="ada") == receipts[1]
    assert table.player("cleo").blocked
    table.deal(RED_COULEUR)
    assert (table.balance("ada"), table.balance("ben")) == (0, 1025_00)
    audit(table.journal)


def spoil(path, at, length=PAGE):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(b"\xa5" * length)


def page_with(path, text):
    return path.read_bytes().rindex(text) // PAGE * PAGE


DAMAGE = {
    "none": lambda path: None,
    "its header and schema": lambda path: spoil(path, 0),
    "the root of its entries": lambda path: spoil(path, PAGE),
    "a page before the backup's end": lambda path: spoil(path, page_with(path, b"pay_table_set")),
    "a page after it": lambda path: spoil(
        path, page_with(path, b"first stretch " + b"0" * 98 + b"50")
    ),
    "one entry": lambda path: spoil(path, path.read_bytes().rindex(b"first stretch"), 1),
    "its end": lambda path: path.write_bytes(path.read_bytes()[: -PAGE - 100]),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_what_can_be_read_of_the_replaced_journal_is_not_done_twice(site, damage):
    receipts = an_evening(site)
    site.stop()
    DAMAGE[damage](site.folder.journal)
    before = site.folder.journal.read_bytes()
    done = site.restore()
    assert (done.set_aside / "journal.db").read_bytes() == before
    assert done.salvaged.is_complete == (damage not in ("a page after it", "one entry", "its end"))
    assert_nothing_is_done_twice(site, receipts)


@pytest.mark.parametrize("damage", ["the journal's header", "the log"])
def test_the_log_of_a_table_that_crashed_is_read_too(site, tmp_path, damage):
    site.table.journal.database.execute("PRAGMA wal_autocheckpoint = 0")
    receipts = an_evening(site)
    reset_mark(site.folder, site.table.journal.head())
    shutil.copytree(site.folder.path, tmp_path / "crashed")
    site.stop()
    shutil.copytree(tmp_path / "crashed", site.folder.path, dirs_exist_ok=True)
    Path(f"{site.folder.journal}-shm").unlink()
    log = Path(f"{site.folder.journal}-wal")
    if damage == "the log":
        spoil(log, log.read_bytes().index(b"first stretch"), 10)
    else:
        site.folder.journal.unlink()
    assert site.restore().salvaged.is_complete
    assert_nothing_is_done_twice(site, receipts)


def test_the_pages_give_the_rows_that_sqlite_does(site):
    journal = site.table.journal
    for size in (*range(3_900, 4_100, 7), 8_200, 300_000):
        journal.append_public(site.table.now, b"x" * size)
    journal.commit()
    assert list(rows_in_pages(site.folder.journal)) == list(journal.rows())


def test_a_copy_that_the_table_rescued_is_used(site):
    receipts = an_evening(site)
    site.stop()
    site.folder.journal.rename(site.folder.path / "rescued-1.db")
    assert site.restore().salvaged.is_complete
    assert_nothing_is_done_twice(site, receipts)


@pytest.mark.parametrize("step", ["reset_mark", "put_in_place", "_name_for_good"])
def test_a_restore_that_was_cut_short_loses_nothing(site, monkeypatch, step):
    receipts = an_evening(site)
    site.stop()
    with monkeypatch.context() as patch:
        patch.setattr(restoring, step, None)
        with pytest.raises(TypeError):
            site.restore()
    site.restore()
    assert_nothing_is_done_twice(site, receipts)


def test_a_history_that_parted_from_the_backups_counts_only_if_it_is_the_later(site, tmp_path):
    table = site.table
    site.back_up()
    early = site.backup.rename(tmp_path / "early")
    table.do("transfer", id="abandoned", player="ada", cents=1_00)
    site.back_up()
    abandoned = site.backup.rename(tmp_path / "abandoned")
    for number in range(30):
        table.do("transfer", id=f"abandoned {number}", player="ada", cents=1_00)
    site.stop()
    old = site.restore(early, backup_only=True).set_aside / "journal.db"
    site.start()
    site.reconcile()
    site.table.do("transfer", id="live", player="ben", cents=2_00)
    site.back_up()
    site.stop()

    site.restore(abandoned)
    assert (site.start().balance("ada"), site.table.balance("ben")) == (1_00, 2_00)
    site.stop()
    shutil.copy(old, site.folder.journal)
    site.restore()
    assert (site.start().balance("ada"), site.table.balance("ben")) == (0, 2_00)


@pytest.mark.parametrize("its_id", ["the same", "another"])
@pytest.mark.parametrize("journal", ["there", "lost"])
def test_another_tables_backup_needs_a_flag(site, make_site, its_id, journal):
    other = make_site("other")
    if its_id == "another":
        other.folder.settings.write_text('[table]\nid = "two"\n')
    other.table.close()
    other.folder.journal.unlink()
    other.table = type(other.table)(other.folder.journal, limits=2)
    other.table.fund("zoe")
    other.back_up()
    site.table.fund("ada")
    site.stop()
    if journal == "lost":
        site.folder.journal.unlink()
    with pytest.raises(CroupierError, match=r"another table's backup.*--other-table"):
        site.restore(other.backup)
    assert not list(site.folder.path.glob("replac*"))
    site.restore(other.backup, other_table=True)
    assert (site.start().balance("ada"), site.table.balance("zoe")) == (0, 1000_00)


def test_a_folder_fresh_from_init_takes_any_backup(site):
    site.folder.settings.write_text('[table]\nid = "two"\n')
    site.table.fund("ada")
    Roster(site.folder.staff).add("claire", "croupier", PIN)
    site.back_up()
    site.stop()
    shutil.rmtree(site.folder.path)
    make_table(site.folder.path)
    assert any("token.key is not the backup's" in note for note in site.restore().notes)
    assert site.start().balance("ada") == 1000_00
    assert "two" in site.folder.settings.read_text()
    assert Roster(site.folder.staff).find("claire")


def test_a_second_restore_does_not_hide_what_the_first_lost(site):
    an_evening(site)
    site.stop()
    site.folder.journal.unlink()
    assert not site.restore().salvaged.is_complete
    assert not site.restore().salvaged.is_complete


def test_damaged_staff_do_not_stop_a_restore_and_have_a_cure(site):
    Roster(site.folder.staff).add("claire", "croupier", PIN)
    site.back_up()
    site.stop()
    site.folder.staff.write_text("not a database at all")
    (note,) = site.restore().notes
    assert "staff.db" in note
    assert "remove it and restore again" in note
    site.folder.staff.unlink()
    site.restore()
    assert Roster(site.folder.staff).find("claire")
