"""The stream's format: whatever is cut short, a reader gets whole commits and nothing else."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from croupier.journal.schema import GENESIS
from croupier.replica.errors import FormatError
from croupier.replica.messages import RECORD_BYTES, Assembler, Message, Record, decode, split
from tests.replica.rows import chained

STORED = (
    b'{"format":1,"kind":"entries","writer":"w","waiting":true,"position":1,'
    b'"hash":"aGhoaGhoaGhoaGhoaGhoaGhoaGhoaGhoaGhoaGhoaGg=","part":1,"parts":1}\n'
    b"\x91\x99\x01\x02\xa1a\xa1k\xc0\xa1r\x03\xc4\x02{}\xc4\x20" + b"h" * 32
)
COMMITS = st.lists(
    st.tuples(
        st.lists(st.binary(max_size=200), min_size=1, max_size=4),
        st.integers(10, 400),
        st.lists(st.integers(0, 100), max_size=2),
    ),
    max_size=6,
)


@given(COMMITS, st.integers(0, 30))
def test_only_whole_commits_are_read_however_writers_die_and_messages_age_out(commits, aged_out):
    sent, written, last = [], [], None
    for bodies, part_bytes, deaths in commits:
        rows, previous = chained(bodies, last), last.hash if last else GENESIS
        parts = split(rows, previous=previous, writer="w", waiting=True, part_bytes=part_bytes)
        assert all(len(part.payload) <= part_bytes for part in parts)
        assert all(
            (part.record.position, part.record.hash) == (rows[0].position - 1, previous)
            for part in parts[:-1]
        )
        for death in deaths:
            sent += parts[: death % len(parts)]
        if len(sent) >= aged_out:
            written.append(rows)
        sent += parts
        last = rows[-1]
    assembler = Assembler()
    read = [assembler.add(decode(message.encode())) for message in sent[aged_out:]]
    assert [rows for rows in read if rows] == written


def test_a_message_of_format_1_is_read_for_ever():
    assert Assembler().add(decode(STORED)) == [(1, 2, "a", "k", None, "r", 3, b"{}", b"h" * 32)]


def test_the_longest_record_fits_the_room_kept_for_it():
    most = dict.fromkeys(["position", "part", "parts"], 2**63 - 1)
    record = Record(kind="takeover", writer="w" * 100, waiting=False, hash=GENESIS, **most)
    assert len(Message(record).encode()) <= RECORD_BYTES


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"", "damaged"),
        (b"[" * 100_000, "does not begin with a record"),
        (STORED[:-1], "damaged"),
        (STORED.replace(b'"part":1', b'"part":2'), "no part 2 of 1"),
        (STORED.replace(b'"position":1', b'"position":2'), "not those that it names"),
        (STORED[:-1] + b"i", "not those that it names"),
        (b'{"format":2,"kind":"unheard of"}\n', "format 2.*upgrade Croupier"),
    ],
    ids=range(7),
)
def test_a_bad_message_is_refused_with_its_cause(data, said):
    with pytest.raises(FormatError, match=said):
        Assembler().add(decode(data))
