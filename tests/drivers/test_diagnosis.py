import itertools

import pytest

from drivers.diagnosis import diagnose
from simulators.shoe.devices import DEVICES
from tests.drivers.test_contract import stream_of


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
    assert "baud rate" in diagnose(heard_at(stream, 9600, baud), protocol, baud)


def test_unknown_codes_are_not_taken_for_a_wrong_setting():
    assert diagnose(b"778812\r\n778813\r\n", "line", 9600) is None
