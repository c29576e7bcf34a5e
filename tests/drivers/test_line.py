import pytest

from drivers.codes import DECK
from tests.drivers.support import codec, told


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (b"TH\r10H\nth\r\nAS\t\x02KD\x03\x022C\r\n\x03", ["TH", "TH", "TH", "AS", "KD", "2C"]),
        (b"1010\r2100\r3020\r4130\r", ["AS", "TH", "2C", "KD"]),
        (b"]C01010\r]A0QH\r]I04130\r", ["AS", "QH", "KD"]),
        (b"NR\rNOREAD\rNoRead\r]C0NR\r", ["unread"] * 4),
        (b"1140\r5010\r1011\r1S\r", ["unread"] * 4),
        (b"\r\n \r\n", []),
        (b"\xffAS\rAS\x0c\nKH\r", ["corrupt", "corrupt", "KH"]),
        (b"\x02AS\x02KH\x03", ["corrupt", "KH"]),
        (b"x" * 2046 + b"AS\rKH\r", ["corrupt", "corrupt", "KH"]),
    ],
)
def test_messages(sent, expected):
    assert told(codec("line", repeat_ms=0).feed(sent, 0)) == expected


@pytest.mark.parametrize(
    "sent",
    [
        *(text.encode() for text in ("]ß2100", "Aſ", "]ı0AS", "]Cé2100", "]C\0AS")),
        b"]C\xffAS",
    ],
)
def test_noise_is_never_tidied_into_a_card(sent):
    assert told(codec("line").feed(sent + b"\r", 0)) in (["unread"], ["corrupt"])


def test_a_frame_may_stall_in_the_middle():
    reader = codec("line")
    assert told(reader.feed(b"10", 0) + reader.tick(1) + reader.feed(b"10\r", 1.1)) == ["AS"]


def test_the_same_code_again_is_a_doubt_only_within_the_window():
    reader = codec("line")
    scans = [(b"AS\r", 0), (b"]C0as\r", 0.2), (b"AS\r", 0.5), (b"KH\r", 0.51), (b"AS\r", 0.52)]
    readings = [each for data, now in scans for each in reader.feed(data, now)]
    assert told(readings) == ["AS", "repeat", "AS", "KH", "AS"]
    assert readings[1].card == "AS"


def test_a_code_map_goes_before_the_built_in_codes_and_names_the_cut_card():
    reader = codec("line", code_map={"0042": "2D", "42": "3D", "1010": "4D", "stop": "CUT"})
    assert told(reader.feed(b"0042\r42\r1010\rSTOP\rAS\r", 0)) == ["2D", "3D", "4D", "cut", "AS"]


def test_a_map_of_a_whole_deck_shuts_out_other_decks():
    reader = codec("line", code_map={f"X{n}": card for n, card in enumerate(DECK)})
    assert told(reader.feed(b"X0\r1010\r", 0)) == ["AS", "unread"]


def test_a_map_whose_codes_all_lost_a_zero_is_found_out_at_the_first_card():
    (reading,) = codec("line", code_map={"101": "AS"}).feed(b"0101\r", 0)
    assert reading.kind == "unread"
    assert "leading zeros" in reading.detail
