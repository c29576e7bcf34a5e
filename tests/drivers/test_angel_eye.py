import os
from collections import Counter
from functools import reduce
from operator import xor
from pathlib import Path

import pytest

from drivers.capture import load_capture
from tests.drivers.support import codec, told

START = bytes.fromhex("05 30 53 03 36 30")
TWO_OF_CLUBS = bytes.fromhex("05 31 44 C0 A2 03 31 34")
BESIDE_THE_PROJECT = Path(__file__).parents[3] / "shared/captures/angel-eye.hex"
CAPTURE = Path(os.environ.get("CROUPIER_ANGEL_EYE_CAPTURE", BESIDE_THE_PROJECT))


def frame(number, content):
    body = b"%d%s\x03" % (number, content)
    return b"\x05%s%02X" % (body, reduce(xor, body))


def king(number):
    return frame(number, b"D\x81\xcd")


def spoilt(data):
    return data[:4] + bytes([data[4] ^ 1]) + data[5:]


def decode(data):
    reader = codec("angel-eye")
    return told(reader.feed(data, 0) + reader.tick(1))


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (START * 6 + TWO_OF_CLUBS * 3, ["notice", "2C"]),
        (king(9) * 3 + king(1) * 3, ["KH", "KH"]),
        (frame(4, b"d\xa0\x9b"), ["JD"]),
        (frame(1, b"D\x81\x80") * 3, ["unread", "notice"]),
        (frame(1, b"D\x81\x8f"), ["unread"]),
        (bytes.fromhex("05 36 49 81 B2 03 34 46"), ["notice"]),
        (frame(1, b"i\x81\xb2") + frame(2, b"R\x81\xb2"), ["notice", "notice"]),
        (frame(1, b"E\xc1") + frame(2, b"e\xc1") + frame(3, b"E\x82"), ["unread", *["notice"] * 2]),
        (frame(1, b"C"), ["cut"]),
    ],
)
def test_messages(sent, expected):
    assert decode(sent) == expected


def test_a_gap_in_the_numbers_is_a_lost_message():
    assert decode(king(1) * 3 + king(3) * 3) == ["KH", "corrupt", "KH"]


@pytest.mark.parametrize("good", range(3))
def test_one_good_copy_is_enough(good):
    copies = b"".join(king(2) if copy == good else spoilt(king(2)) for copy in range(3))
    assert [each for each in decode(king(1) * 3 + copies) if each != "notice"] == ["KH", "KH"]


def test_three_bad_copies_are_reported_without_waiting_for_the_next_message():
    assert decode(king(1) * 3 + spoilt(king(2)) * 3) == ["KH", "corrupt"]


def test_copies_and_gaps_are_known_across_a_restart():
    (before,) = codec("angel-eye").feed(king(1), 0)
    assert told(codec("angel-eye", memory=before.memory).feed(king(1) + king(2), 0)) == ["KH"]
    assert told(codec("angel-eye", memory=before.memory).feed(king(3), 0)) == ["corrupt", "KH"]


@pytest.mark.skipif(not CAPTURE.exists(), reason="the capture is not ours to ship")
def test_a_real_shoes_capture():
    reader = codec("angel-eye")
    readings = [each for read in load_capture(CAPTURE) for each in reader.feed(read.data, 0)]
    readings += reader.closed(0)
    assert sum(each.memory is not None for each in readings) == 208
    assert [each.card for each in readings if each.card] == ["2C", "JD", "2C"]
    kinds = Counter(each.kind for each in readings)
    assert (kinds["unread"], kinds["corrupt"]) == (86, 0)
    assert [len(each.raw) for each in readings if "Noise" in each.detail] == [6]
