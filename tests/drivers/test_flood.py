import pytest

from drivers.flood import MAX_RAW_BYTES, FloodGate
from drivers.reading import Reading
from tests.drivers.support import told


@pytest.mark.parametrize("kind", ["corrupt", "unread", "repeat", "notice", "cut"])
def test_an_hour_of_chatter_leaves_a_short_record_that_counts_it_all(kind):
    gate, chatter = FloodGate(), Reading(kind, raw=b"x" * 5000, detail="Chatter.")
    kept = [each for tenth in range(36_000) for each in gate.admit([chatter], tenth / 10)]
    kept += gate.flush()
    assert len(kept) < 2000
    assert max(len(each.raw) for each in kept) == MAX_RAW_BYTES
    counts = [1 if each.detail == "Chatter." else int(each.detail.split()[4]) for each in kept]
    assert sum(counts) == 36_000


def test_a_doubt_that_was_held_back_comes_before_the_next_card():
    readings = FloodGate().admit([Reading("unread")] * 500 + [Reading("card", "AS")], 0)
    assert told(readings)[-3:] == ["unread", "corrupt", "AS"]


def test_a_doubt_that_was_held_back_comes_by_itself_within_two_seconds():
    gate = FloodGate()
    gate.admit([Reading("corrupt")] * 500, 0)
    assert told(gate.admit([], 2.01)) == ["corrupt"]


def test_replies_and_memory_are_never_held_back():
    last = FloodGate().admit([Reading("unread", reply=b"ok", memory="m")] * 500, 0)[-1]
    assert last == Reading("reply", reply=b"ok", memory="m")


def test_a_reader_that_names_cards_has_every_doubt_reported():
    readings = [Reading("corrupt"), Reading("card", "AS")] * 1000
    assert FloodGate().admit(readings, 0) == readings
