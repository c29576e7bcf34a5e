"""What every protocol must do."""

import copy
import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drivers.codes import DECK
from simulators.shoe.devices import DEVICES, make_device
from tests.drivers.support import codec, told

pytestmark = pytest.mark.parametrize("protocol", list(DEVICES))

CARDS = [*DECK, "7H", "7H", "7H", "AS"]


def stream_of(protocol, cards, device=None):
    device = device or make_device(protocol, seed=1)
    return b"".join(send.data for card in cards for send in device.card(card))


def decode(protocol, pieces):
    reader = codec(protocol, repeat_ms=0)
    return [each for piece in pieces for each in reader.feed(piece, 0)] + reader.closed(0)


def split(data, dice):
    cuts = sorted(dice.choices(range(len(data) + 1), k=len(data) // 5))
    return [data[a:b] for a, b in zip([0, *cuts], [*cuts, len(data)], strict=True) if a < b]


def mangled(protocol):
    """Bytes that come close to the protocol, and so reach further into it than random ones."""
    good = stream_of(protocol, ["AS", "AS", "TD"])
    pieces = st.builds(lambda at, size: good[at:][:size], st.integers(0, 80), st.integers(0, 40))
    runs = st.builds(bytes.__mul__, st.binary(max_size=3), st.integers(1, 500))
    return st.lists(pieces | st.binary(max_size=20) | runs, max_size=12).map(b"".join)


def test_cards_read_the_same_whole_byte_by_byte_and_split_at_random(protocol):
    stream = stream_of(protocol, CARDS)
    whole = decode(protocol, [stream])
    assert told(whole) == CARDS
    assert all(each.raw and each.raw in stream for each in whole)
    assert decode(protocol, [bytes([byte]) for byte in stream]) == whole
    for seed in range(20):
        assert decode(protocol, split(stream, random.Random(seed))) == whole


def test_a_failed_read_is_unread(protocol):
    sends = make_device(protocol, seed=1).no_read()
    assert told(decode(protocol, [send.data for send in sends]))[0] == "unread"


@pytest.mark.parametrize("end", ["closed", "tick"])
def test_half_a_frame_is_reported(protocol, end):
    reader = codec(protocol)
    assert reader.feed(stream_of(protocol, ["AS"])[:4], 0) == []
    assert [kind for kind in told(getattr(reader, end)(10)) if kind != "reply"] == ["corrupt"]
    assert set(told(reader.tick(20))) <= {"reply"}


def test_endless_bytes_are_corrupt_in_bounded_memory_and_the_next_frame_is_read(protocol):
    reader = codec(protocol)
    size_at_rest = len(pickle.dumps(reader))
    for _ in range(50):
        assert set(told(reader.feed(b"x" * 4096, 0))) == {"corrupt"}
        assert len(pickle.dumps(reader)) < size_at_rest + 2000
    reader.tick(0.6)
    assert told(reader.feed(stream_of(protocol, ["KD"]), 1)) == ["KD"]


def test_no_flipped_bit_loses_a_card_in_silence(protocol):
    device = make_device(protocol, seed=1)
    before, frame = stream_of(protocol, ["2C"], device), device.card("9H")
    for at in range(len(frame[0].data)):
        for bit in range(8):
            spoilt = bytearray(frame[0].data)
            spoilt[at] ^= 1 << bit
            _, *seen = told(decode(protocol, [before, bytes(spoilt) * len(frame)]))
            assert set(seen) - {"notice"}
            if protocol in ("ssi", "angel-eye"):
                assert set(seen) == {"corrupt"}


def test_the_memory_of_another_protocol_is_ignored(protocol):
    for memory in ("0530530336", "09f300000331303130fe3f,zz", "é"):
        assert told(codec(protocol, memory=memory).feed(stream_of(protocol, ["AS"]), 0)) == ["AS"]


@settings(max_examples=60)
@given(data=st.data())
def test_no_bytes_make_it_raise_or_grow_or_depend_on_how_they_are_split(protocol, data):
    stream = data.draw(mangled(protocol))
    reader = codec(protocol, repeat_ms=0)
    size_at_rest = len(pickle.dumps(reader))
    readings = []
    for piece in split(stream, random.Random(0)):
        readings += reader.feed(piece, 0)
    assert len(pickle.dumps(reader)) < size_at_rest + 4000
    assert readings + copy.deepcopy(reader).closed(0) == decode(protocol, [stream])
    assert all(each.card in DECK for each in readings if each.kind in ("card", "repeat"))
    reader.tick(100)
    assert "QS" in told(reader.feed(stream_of(protocol, ["QS"]), 101))
