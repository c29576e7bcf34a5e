"""Scanners as they leave the factory."""

from functools import reduce
from operator import xor

import pytest

from drivers import DriverError
from drivers.flood import FloodGate
from tests.drivers.support import codec, told

TAGS = {"04A23B1C": "AS", "04A23B1D": "AS", "04A23BFF": "CUT"}


def even(data):
    return bytes(byte | byte.bit_count() % 2 << 7 for byte in data)


def checked(code):
    return b"\x02" + code + b"\x03" + bytes([reduce(xor, code, 3)])


def byte_by_byte(reader, data):
    return [each for byte in data for each in reader.feed(bytes([byte]), 0)]


def test_a_word_for_a_failed_read_is_unread_and_has_no_code_to_learn():
    readings = codec("line", no_read=("Fail", "?")).feed(b"ERROR\rerror\rFAIL\r?\rNR\r", 0)
    assert [(each.kind, each.code) for each in readings] == [("unread", "")] * 5


def test_a_map_that_learned_such_a_word_does_not_deal_it():
    reader = codec("line", code_map={"ERROR": "5S", "FAIL": "6S", "X": "7S"}, no_read=("FAIL",))
    readings = reader.feed(b"ERROR\rFAIL\rX\r", 0)
    assert told(readings) == ["unread", "unread", "7S"]
    assert "has ERROR as 5S" in readings[0].detail


def test_an_ignored_message_is_nothing_and_does_not_hide_a_repeat():
    reader = codec("line", ignore=("motevthb:*", "[OK?]"))
    sent = b"AS\rMOTEVTHB:001\r[ok?]\rAS\rO\rXMOTEVTHB:1\rMOTEVTHB:\xff\r"
    assert told(reader.feed(sent, 0)) == ["AS", "repeat", "unread", "unread", "corrupt"]


def test_a_pattern_that_fits_only_as_spaced_swallows_no_card():
    assert told(codec("line", code_map=TAGS, ignore=("* *",)).feed(b"04 A2 3B 1C\r", 0)) == ["AS"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"ignore": ("*",)}, "would swallow AS"),
        ({"ignore": ("1*0",)}, "would swallow 1010"),
        ({"ignore": ("ERR*",)}, "the code for a failed read"),
        ({"ignore": ("04 a2 3b 1c",), "code_map": TAGS}, "would swallow 04A23B1C"),
        ({"no_read": ("as",)}, "no_read has AS"),
    ],
)
@pytest.mark.parametrize("protocol", ["line", "ssi"])
def test_a_setting_that_would_lose_cards_is_refused(protocol, options, complaint):
    with pytest.raises(DriverError, match=complaint):
        codec(protocol, **options)


@pytest.mark.parametrize(
    ("framing", "sent"),
    [
        ("7E1", "B1 30 B1 30 8D"),
        ("7O1", "31 B0 31 B0 0D"),
        ("7N2", "B1 B0 B1 B0 8D"),
        ("7E1", "31 30 31 30 0D"),
    ],
)
def test_seven_bits_are_read_whether_or_not_the_port_clears_the_eighth(framing, sent):
    (reading,) = byte_by_byte(codec("line", framing=framing), bytes.fromhex(sent))
    assert (reading.card, reading.raw) == ("AS", bytes.fromhex(sent))


@pytest.mark.parametrize(
    ("protocol", "options", "message"),
    [
        ("line", {"framing": "7E1"}, even(b"1010\r")),
        ("line", {"framing": "7E1"}, even(b"\x02AS\x03")),
        ("beetek", {"framing": "7E1"}, even(b"[Game]<Card:AS>")),
        ("line", {"check": "xor"}, checked(b"1010")),
        ("line", {"check": "xor", "framing": "7E1"}, even(checked(b"1010"))),
    ],
)
def test_with_parity_or_a_check_byte_every_flipped_bit_is_corrupt(protocol, options, message):
    for at in range(len(message)):
        for bit in range(8):
            reader = codec(protocol, **options)
            assert told(reader.feed(message, 0)) == ["AS"]
            spoilt = bytearray(message)
            spoilt[at] ^= 1 << bit
            seen = told(reader.feed(bytes(spoilt), 1) + reader.tick(5))
            assert "corrupt" in seen or spoilt == b"\n" + message[1:]  # STX may be left out.
            assert set(seen) <= {"corrupt", "AS"}
            assert told(reader.feed(message, 6)) == ["AS"]


def test_a_check_byte_may_have_any_value():
    codes = [bytes([a, b, 48, 48]) for a in range(48, 91) for b in range(48, 91)]
    by_check = {checked(code)[-1]: code for code in codes}
    assert set(b"\0\x02\x03\r\n\t") <= by_check.keys()
    code_map = {code.decode(): "AS" for code in by_check.values()}
    for after in (b"", b"\r\n"):
        reader = codec("line", check="xor", code_map=code_map, repeat_ms=0)
        stream = b"".join(checked(code) + after for code in by_check.values())
        assert told(reader.feed(stream, 0) + byte_by_byte(reader, stream)) == ["AS"] * 2 * len(
            by_check
        )
        assert reader.closed(0) == []


@pytest.mark.parametrize("sent", [b"AS\r", b"\x02AS\x03", b"\x02AS"])
@pytest.mark.parametrize("end_ms", [0, 50])
def test_a_message_with_no_check_byte_is_corrupt(sent, end_ms):
    reader = codec("line", check="xor", end_ms=end_ms)
    readings = reader.feed(sent, 0) + reader.tick(2) + reader.feed(checked(b"KH"), 3)
    assert told(readings) == ["corrupt", "KH"]


def test_silence_ends_a_code_but_a_dropped_link_does_not():
    reader = codec("line", end_ms=50)
    assert reader.feed(b"10", 0) + reader.feed(b"10", 0.04) + reader.tick(0.08) == []
    assert told(reader.tick(0.1)) == ["AS"]
    readings = reader.feed(b"KH", 1) + reader.feed(b"QH\r", 1.06) + reader.feed(b"JH", 2)
    assert told(readings + reader.closed(2)) == ["KH", "QH", "corrupt"]


def hear(times, tag=b"04 a2 3b 1c"):
    reader = codec("line", code_map=TAGS, unique_codes=True)
    return [(now, each) for now in times for each in reader.feed(b"\x02%s\x03" % tag, now)]


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        ([5, 5.4], [(5, False), (5.4, False)]),
        ([5, 5.25, 5.5], [(5, False), (5.5, True)]),
        ([5, 5.1, 6, 7.1], [(5, False), (6, True), (7.1, False)]),
        ([0.9, 1.5, 3], [(0.9, True), (1.5, True), (3, False)]),
    ],
)
def test_a_tag_lingers_for_as_long_as_it_is_evidently_in_the_field(times, expected):
    heard = hear(times)
    assert [(now, each.lingering) for now, each in heard] == expected
    assert [each.just_opened for _, each in heard] == [now < 1 for now, _ in heard]
    assert {(each.kind, each.card, each.code) for _, each in heard} == {("card", "AS", "04A23B1C")}


@pytest.mark.parametrize(("tag", "kind"), [(b"04A23B1C", "card"), (b"0BADC0DE", "unread")])
def test_a_card_left_by_the_reader_is_thinned_out_and_trips_no_flood_guard(tag, kind):
    heard, gate = hear([5 + 0.065 * n for n in range(4616)], tag), FloodGate()
    passed = [each for now, reading in heard for each in gate.admit([reading], now)] + gate.flush()
    assert 2 * 300 <= len(passed) == len(heard) <= 3 * 300
    assert {(each.kind, each.code) for each in passed} == {(kind, tag.decode())}


def test_a_cut_card_left_by_the_reader_is_reported_once():
    assert told(each for _, each in hear([5 + n / 10 for n in range(50)], b"04A23BFF")) == ["cut"]


def test_tags_linger_apart_and_no_built_in_code_is_unique():
    reader = codec("line", code_map=TAGS, unique_codes=True)
    readings = reader.feed(b"04A23B1C\r04A23B1D\r04A23B1C\r04A23B1D\rAS\r", 5)
    assert told(readings) == ["AS", "AS", "unread"]
