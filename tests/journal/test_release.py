"""A table that each release left in mid-coup, and its backup. See `formats/make_release.py`.

Coup 1 was corrected. In coup 2, which red won, ada had 5 on black, ben 8 on couleur and cleo 4 on
red, and cleo was then blocked. Coup 3 put ada's 10 on red in prison. Coup 4 has two cards, with
ada's 3 on inverse and ben's 12 on red.
"""

import contextlib
import json
import shutil
import sqlite3
import tarfile
import tomllib
from pathlib import Path

import pytest

from tests.gateway.support import Client
from tests.harness import BLACK_COULEUR, RED_COULEUR, RED_INVERSE, LiveTable, croupier, ctl
from tests.harness.broker import Broker

KEPT = sorted((Path(__file__).parent / "formats").glob("[0-9]"))


@pytest.fixture(params=KEPT, ids=lambda kept: kept.name)
def old(request, tmp_path):
    """The release's folder, with `table.backup` beside it. It is not started."""
    table = LiveTable(tmp_path)
    table.format = int(request.param.name)
    table.note = json.loads((request.param / "release.json").read_text())
    shutil.rmtree(table.dir)
    with tarfile.open(request.param / "release.tar.xz") as archive:
        archive.extraction_filter = lambda member, _: member
        archive.extractall(tmp_path)
    move_ports(table)
    yield table
    table.unplug()


def move_ports(table):
    """Put this test's ports in the release's settings, and change nothing else."""
    text = table.folder.settings.read_text()
    kept = tomllib.loads(text)
    for section in ("shoe", "gateway", "staff", "operator"):
        key = "port" if section == "shoe" else "listen"
        text = text.replace(f'"{kept[section][key]}"', json.dumps(table.sections[section][key]))
    table.folder.settings.write_text(text)


def balances(table):
    return [table.balance(player) for player in ("ada", "ben", "cleo")]


def finish_the_coup(table):
    table.until(lambda view: view.shoe_online)
    table.do("checked")
    table.scan(RED_COULEUR.removeprefix("KD QS "))
    return table.do("confirm")


def assert_verifies(table):
    verified = croupier("verify", table.dir, "--head", table.note["head"])
    assert verified.returncode == 0, verified.stderr


def test_the_fixture_is_of_its_format_with_a_snapshot_and_a_log_to_recover(old, tmp_path):
    assert Path(f"{old.folder.journal}-wal").stat().st_size
    for path in (old.folder.journal, tmp_path / "table.backup"):
        with contextlib.closing(sqlite3.connect(path)) as database:
            assert database.execute("PRAGMA user_version").fetchone() == (old.format,)
            assert database.execute("SELECT count(*) FROM snapshots").fetchone() == (1,)


def test_it_finishes_its_coup_and_pays_the_slips_and_the_prison(old):
    with old:
        view = old.status()
        assert (view.coup, view.black, view.in_prison) == (4, ("KD", "QS"), 10_00)
        assert {each.coup: each.revision for each in view.recent} == {1: 2, 2: 1, 3: 1}
        for player, then in old.note["accounts"].items():
            assert then.items() <= ctl(old, "balance", player)["data"].items()
        assert balances(old) == [992_00, 973_00, 504_00]
        assert finish_the_coup(old).in_prison == 0
        assert balances(old) == [1002_00, 997_00, 504_00]
        old.kill()
        old.start()
        assert balances(old) == [1002_00, 997_00, 504_00]


def test_a_player_finds_the_same_events_currency_and_slip(old):
    with old, Client(old.feed) as ben:
        state = ben.hello(old.token("ben"), after=0)
        assert ben.events[: len(old.note["events"])] == old.note["events"]
        assert state["info"]["currency"] == "CHF"
        assert state["player"]["slip"]["id"] == "slip-9"


def test_the_block_stands_until_it_is_lifted(old):
    with old, Client(old.feed) as cleo:
        finish_the_coup(old)
        coup = old.open().coup
        cleo.hello(old.token("cleo"))
        assert cleo.bet(coup)["code"] == "player_blocked"
        old.do("block", player="cleo", on=False)
        assert cleo.bet(coup)["balance"] == 494_00


def test_an_old_transfer_is_not_paid_again(old):
    with old:
        old.do("transfer", id="in-ada", player="ada", cents=1000_00)
        assert old.balance("ada") == 992_00


def test_a_head_that_it_published_verifies_before_and_after_it_deals_again(old):
    assert_verifies(old)
    with old:
        finish_the_coup(old)
    assert_verifies(old)
    assert croupier("verify", old.dir, "--head", old.note["head"][::-1]).returncode == 1


def test_its_coups_can_be_corrected(old):
    with old:
        finish_the_coup(old)
        old.do("correct", coup=2, cards=BLACK_COULEUR.split(), reason="Seen on the video")
        assert balances(old) == [1012_00, 997_00, 496_00]
        # The refait had sent ada's stake to prison, and taken half of ben's.
        old.do("correct", coup=3, cards=RED_INVERSE.split(), reason="Seen on the video")
        assert balances(old) == [1022_00, 994_00, 496_00]
        old.do("void", coup=1, reason="The shoe was not shuffled")
        assert balances(old) == [1012_00, 1014_00, 496_00]
    assert_verifies(old)


@pytest.mark.parametrize("machine", ["the same", "a new one"])
def test_its_backup_restores_and_verifies(old, tmp_path, machine):
    if machine == "a new one":
        shutil.rmtree(old.dir)
    restored = croupier("restore", tmp_path / "table.backup", old.dir)
    assert restored.returncode == 0, restored.stderr
    assert_verifies(old)
    move_ports(old)
    with old:
        # The coup in play is void, so its stakes are back.
        assert (balances(old), old.status().in_prison) == ([995_00, 985_00, 504_00], 10_00)
        old.do("renumber", coup=10)
        old.do("reconciled", reason="The accounts agree")
        old.do("new-shoe")
        old.deal(RED_COULEUR)
        assert balances(old) == [1005_00, 985_00, 504_00]
    assert_verifies(old)


def test_its_backup_goes_on_from_a_replica_that_was_added_later(old, tmp_path):
    with Broker(tmp_path) as broker:
        settings = f'{old.folder.settings.read_text()}\n[replica]\nurl = "{broker.url}"\n'
        old.folder.settings.write_text(settings)
        with old:
            old.until(lambda view: view.replica.waiting)
            finish_the_coup(old)
            old.kill()
            shutil.rmtree(old.dir)
            old.folder.path.mkdir()
            old.folder.settings.write_text(settings)
            restored = croupier("restore", tmp_path / "table.backup", old.dir)
            assert "nothing has been lost" in restored.stdout
            old.start()
            assert balances(old) == [1002_00, 997_00, 504_00]
            assert_verifies(old)
