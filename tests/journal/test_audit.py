import contextlib
import sqlite3

import pytest

from croupier.journal import schema
from croupier.journal.audit import audit
from croupier.journal.reader import JournalReader
from croupier.journal.schema import COLUMNS, JournalError
from croupier.journal.writer import Journal
from tests.harness import BLACK_COULEUR, RED_COULEUR, Table


@pytest.fixture
def path(tmp_path):
    table = Table(tmp_path / "journal.db")
    with table.journal:
        for cards in (RED_COULEUR, BLACK_COULEUR):
            table.bet("ada", red=10_00)
            table.deal(cards)
    return table.path


@contextlib.contextmanager
def tampering(path):
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("DROP TRIGGER entries_are_never_changed")
        database.execute("DROP TRIGGER entries_are_never_removed")
        yield database


def forge(path, kind, old, new):
    """Change the first entry of a kind, and make the whole chain fit again."""
    with tampering(path) as database:
        previous, forged = schema.GENESIS, None
        for *columns, body, _ in database.execute(f"SELECT {COLUMNS} FROM entries").fetchall():
            if columns[3] == kind and forged is None and old in body:
                body, forged = body.replace(old, new), columns[0]
            previous = schema.chain(previous, *columns, body)
            update = "UPDATE entries SET body = ?, hash = ? WHERE position = ?"
            database.execute(update, (body, previous, columns[0]))
    return forged


def verdict(path, **options):
    with JournalReader.open(path) as reader, pytest.raises(JournalError) as refusal:
        audit(reader, **options)
    return str(refusal.value)


def test_a_sound_journal_passes_and_contains_each_published_head(path):
    with JournalReader.open(path) as reader:
        results = [body for _, body in reader.public(0, 100) if b'"result"' in body]
        head = bytes.fromhex(results[0].split(b'"head":"')[1][:64].decode())
        assert audit(reader, head=head)[1:3] == (2, 1)


@pytest.mark.parametrize("statement", ["UPDATE entries SET actor = 'x'", "DELETE FROM entries"])
def test_the_journal_itself_refuses_to_change(path, statement):
    with Journal.open(path) as journal, pytest.raises(sqlite3.IntegrityError, match="only grows"):
        journal.database.execute(statement)


@pytest.mark.parametrize(
    "statements",
    [
        "UPDATE entries SET actor = 'someone' WHERE position = 9",
        "UPDATE entries SET at_ms = at_ms + 1 WHERE position = 9",
        "UPDATE entries SET body = CAST(body AS TEXT) || ' ' WHERE position = 9",
        "DELETE FROM entries WHERE position = 9",
        "UPDATE entries SET position = -position WHERE position IN (9, 12);"
        "UPDATE entries SET position = 21 + position WHERE position < 0",
    ],
)
def test_the_first_entry_altered_removed_or_moved_is_named(path, statements):
    with tampering(path) as database:
        database.executescript(statements)
    assert "entry 9 " in verdict(path)
    before = path.read_bytes()
    with pytest.raises(JournalError, match="croupier restore"):
        Journal.open(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("confirmed", b'"winner":"red"', b'"winner":"black"'),
        ("confirmed", b'"5D"', b'"6D"'),
        ("settled", b"2000,", b"2100,"),
        ("slip_accepted", b'"balance":99000', b'"balance":99900'),
        ("slip_accepted", b'"cost":1000', b'"cost":100'),
        ("transferred", b'"cents":100000', b'"cents":1000'),
        ("public", b'"winner":"red"', b'"winner":"black"'),
    ],
)
def test_a_forgery_with_a_mended_chain_is_found_by_deriving_anew(path, kind, old, new):
    position = forge(path, kind, old, new)
    assert f"Entry {position} ({kind}) is wrong" in verdict(path)


@pytest.mark.parametrize("how", ["cut short", "rewritten"])
def test_a_published_head_reveals_what_the_chain_alone_cannot(path, how):
    with JournalReader.open(path) as reader:
        head = reader.head()
    if how == "cut short":
        with tampering(path) as database:
            database.execute("DELETE FROM entries WHERE position = ?", (head.position,))
    else:
        forge(path, "started", b"test", b"best")
    assert "cut short, rewritten" in verdict(path, head=head.hash)


@pytest.mark.parametrize("damage", ["newer", "garbage", "empty", "truncated", "a bad page"])
def test_a_damaged_or_newer_journal_is_refused_and_left_untouched(path, damage):
    whole = path.read_bytes()
    if damage == "newer":
        with tampering(path) as database:
            database.execute("PRAGMA user_version = 3")
    else:
        path.write_bytes(
            {
                "garbage": b"not a database" * 99,
                "empty": b"",
                "truncated": whole[: len(whole) // 2],
                "a bad page": whole[:8192] + b"\xff" * 4096 + whole[12288:],
            }[damage]
        )
    before = path.read_bytes()
    with pytest.raises(JournalError, match="upgrade" if damage == "newer" else "croupier restore"):
        Journal.open(path)
    assert path.read_bytes() == before


def test_a_snapshot_is_only_a_short_cut(tmp_path, make_table, monkeypatch):
    monkeypatch.setattr(Journal, "snapshot_bytes", 100)
    table = make_table(tmp_path / "journal.db")
    for _ in range(5):
        table.bet("ada", red=10_00)
        table.deal(RED_COULEUR)
    state = table.state
    assert table.journal.load() == state
    audit(table.journal)
    table.journal.database.execute("UPDATE snapshots SET state = replace(state, 'ada', 'eve')")
    assert table.journal.load() == state
    assert "snapshot" in verdict(table.path)
