import itertools

import pytest

from drivers.capture import Read
from drivers.codes import DECK
from drivers.diagnosis import diagnose, examine
from drivers.reading import CodecOptions
from simulators.shoe.devices import DEVICES
from tests.drivers.test_contract import stream_of


def examined(*messages, pause_s=2.0, protocol="line", **options):
    reads = [Read(pause_s, message) for message in messages]
    return examine(reads, 2.0, protocol, 9600, CodecOptions(**options))


def changes(diagnosis):
    return {key: value for each in diagnosis.advice for key, value in each.changes.items()}


def with_parity(data, odd=False):
    return bytes(byte | (byte.bit_count() + odd) % 2 << 7 for byte in data)


def heard_at(data, sent_baud, heard_baud):
    """What a UART at one rate makes of bytes sent at another."""
    bits = [bit for byte in data for bit in (0, *((byte >> n) & 1 for n in range(8)), 1)]
    step = sent_baud / heard_baud
    line = [*bits, *[1] * 200]
    heard, at = bytearray(), 0.0
    while at < len(bits):
        if line[int(at)]:
            at = int(at) + 1
        else:
            heard.append(sum(line[int(at + (n + 1.5) * step)] << n for n in range(8)))
            at += 9.5 * step
    return bytes(heard)


@pytest.mark.parametrize(("spoken", "chosen"), list(itertools.product(DEVICES, DEVICES)))
def test_another_protocol_is_named(spoken, chosen):
    advice = diagnose(stream_of(spoken, ["AS", "TD"]), chosen, 9600)
    assert advice is None if spoken == chosen else advice.endswith(f"--protocol {spoken}.")


@pytest.mark.parametrize("protocol", DEVICES)
@pytest.mark.parametrize("baud", [4800, 19200, 38400])
def test_the_wrong_baud_rate_is_noticed(protocol, baud):
    stream = stream_of(protocol, ["AS", "TD", "7H", "2C", "QS", "9D"])
    assert heard_at(stream, 9600, 9600) == stream
    [advice] = examined(heard_at(stream, 9600, baud), protocol=protocol).advice
    assert "baud rate" in advice.text


def test_unknown_codes_are_not_taken_for_a_wrong_setting():
    assert diagnose(b"778812\r\n778813\r\n", "line", 9600) is None


@pytest.mark.parametrize(
    ("messages", "cure"),
    [
        ([b"1010\r"], {}),
        ([bytes.fromhex("B1 30 B1 30 8D")], {"framing": "7E1"}),
        ([with_parity(b"1010\r", odd=True)], {"framing": "7O1"}),
        ([bytes(byte | 0x80 for byte in b"AS\r\n")], {"framing": "7N2"}),
        ([b"1010"], {"end_ms": 50}),
        ([b"\x02AS\x03\x11"], {"check": "xor"}),
        ([b"\x021010\x03\x03"], {"check": "xor"}),
        ([b"\x021010\x03\r\n"], {}),
        ([b"MOTEVTHB:001\r", b"AS\r"], {"ignore": ("MOTEVTHB:*",)}),
        ([b"AS\r", *(b"HB-%d\r" % n for n in range(4))], {"ignore": ("HB-*",)}),
        ([b"FAIL\r", b"ERROR\r", b"AS\r"], {"no_read": ("FAIL",)}),
        ([with_parity(b"1010")], {"framing": "7E1", "end_ms": 50}),
        ([with_parity(b"\x02AS\x03\x11")], {"framing": "7E1", "check": "xor"}),
    ],
)
def test_each_habit_gets_the_setting_that_reads_its_card(messages, cure):
    diagnosis = examined(*messages)
    assert changes(diagnosis) == cure
    assert [each.card for each in diagnosis.readings if each.card] == ["AS"]
    assert examined(*messages, **cure).advice == []


def test_a_decks_own_codes_are_no_heartbeat_however_steadily_they_come():
    assert examined(*(b"CARD%02d\r" % number for number in range(9))).advice == []


def test_half_a_code_is_not_taken_for_one_with_no_ending():
    assert examine([Read(0, b"10")], 0.3, "line", 9600, CodecOptions()).advice == []


@pytest.mark.parametrize(
    ("code_map", "words", "cure"),
    [
        ({}, "--unique-codes --make-map", {}),
        ({"04A23B1C": "AS", "04A23B1D": "AS"}, "--unique-codes", {"unique_codes": True}),
        (dict(zip(["04A23B1C", *DECK[1:]], DECK, strict=True)), "send each code once", {}),
    ],
)
def test_a_repeating_code_is_a_tag_unless_six_cards_share_it(code_map, words, cure):
    diagnosis = examined(*[b"\x0204 A2 3B 1C\x03"] * 5, pause_s=0.065, code_map=code_map)
    assert words in diagnosis.advice[0].text
    assert changes(diagnosis) == cure
