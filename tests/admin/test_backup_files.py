import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from croupier.errors import CroupierError
from croupier.publish.cursors import Cursors

ODD_NAMES = [
    "notes 12:30.txt",
    "back\\slash",
    "two\nlines",
    "..dots",
    "é",
    "secrets/a:b",
    "x" * 255,
]


def on_a_new_machine(site):
    site.stop()
    shutil.rmtree(site.folder.path)
    return site.restore()


def test_odd_names_come_back_and_stray_files_do_not_matter(site):
    path = site.folder.path
    for name in ODD_NAMES:
        (path / name).write_text(name)
    (path / os.fsdecode(b"latin-\xe9")).write_text("no UTF-8")
    (path / "gone").symlink_to("nowhere")
    (path / "loop").symlink_to("loop")
    os.mkfifo(path / "pipe")
    site.folder.replica.write_text("{}")
    site.folder.high_water.write_text("")
    assert site.back_up().notes == []
    assert on_a_new_machine(site).notes == []
    assert [(path / name).read_text() for name in ODD_NAMES] == ODD_NAMES
    assert not site.folder.replica.exists()


def test_every_file_that_the_settings_name_is_taken_or_told_of(site, tmp_path):
    path, large = site.folder.path, b"x" * 2_000_000
    named = {"maps/shoe/codes.csv": large, "keys/a.pub": b"a", "plug/in.db": b"b"}
    for name, content in named.items():
        (path / name).parent.mkdir(parents=True)
        (path / name).write_bytes(content)
    (tmp_path / "far.pub").write_text("far")
    site.folder.settings.write_text(
        '[shoe]\ncode_map = "maps/shoe/codes.csv"\n[witness]\ncode_map = "none.csv"\n'
        f'[operator]\ntoken_keys = ["{path}/keys/a.pub", "../far.pub"]\n'
        '[[publish]]\nown_key = "plug/in.db"\nother = "journal.db"\n'
    )
    assert site.back_up().notes == [
        "code_map names none.csv, which is missing and is not in the backup.",
        "token_keys names ../far.pub, which lies outside the folder and is not in the backup.",
    ]
    on_a_new_machine(site)
    assert {name: (path / name).read_bytes() for name in named} == named


@pytest.mark.parametrize("at", [0, 4096])
def test_damaged_cursors_are_left_out(site, at):
    Cursors.open(site.folder.cursors).close()
    with site.folder.cursors.open("r+b") as file:
        file.seek(at)
        file.write(b"\xff" * 200)
    (note,) = site.back_up().notes
    assert "cursors.db cannot be read" in note
    on_a_new_machine(site)
    assert not site.folder.cursors.exists()


def test_damaged_staff_are_named_and_no_backup_is_made(site):
    site.folder.staff.write_text("not a database at all")
    with pytest.raises(CroupierError, match=r"staff\.db cannot be read"):
        site.back_up()
    assert not list(site.backup.parent.glob("*.backup*"))


@pytest.mark.parametrize("name", ["../out", "maps/../../out", "{tmp}/out", ""])
def test_a_backup_cannot_write_outside_the_folder(site, tmp_path, name):
    site.back_up()
    with closing(sqlite3.connect(site.backup)) as database, database:
        database.execute("INSERT INTO files VALUES (?, x'00')", (name.format(tmp=tmp_path),))
    with pytest.raises(CroupierError, match="outside a table's folder"):
        on_a_new_machine(site)
    assert not (tmp_path / "out").exists()
