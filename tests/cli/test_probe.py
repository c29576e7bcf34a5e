import json
import signal

import pytest

from drivers.code_map import load_code_map
from drivers.codes import DECK
from tests.drivers.support import Pty
from tests.drivers.test_ssi import ACE, ACK, SEND_PACKETS
from tests.simulators.running import run, running


@pytest.fixture
def pty(tmp_path):
    made = Pty(tmp_path / "shoe").plug()
    yield made
    made.unplug()


def lines(process, count):
    return [json.loads(process.stdout.readline()) for _ in range(count)]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_it_shows_each_reading_as_it_comes_and_ends_cleanly(pty, tmp_path, ending):
    (tmp_path / "deck.csv").write_text("007;2c\n999;cut\n")
    options = ("--json", "--code-map", tmp_path / "deck.csv")
    with running("croupier", "probe", pty.name, *options) as probe:
        pty.send(b"007\r007\rNR\r999\rA")
        online, card, *others = lines(probe, 5)
        probe.send_signal(ending)
        others += lines(probe, 1)
        assert (probe.wait(), probe.stderr.read()) == (0, "")
    assert online["kind"] == "online"
    assert card == {"kind": "card", "card": "2C", "raw": "30 30 37 0D"}
    assert [each["kind"] for each in others] == ["repeat", "unread", "cut", "corrupt"]


def test_it_acknowledges_a_scanner(pty):
    with running("croupier", "probe", pty.name, "--protocol", "ssi"):
        pty.send(ACE)
        assert pty.receive(len(SEND_PACKETS + ACK)) == SEND_PACKETS + ACK


def test_it_names_the_protocol_that_the_bytes_look_like_and_prints_no_escape(pty):
    with running("croupier", "probe", pty.name) as probe:
        pty.send(b"\x1b[2J\r [Game]<Card:4S> \r\n")
        shown = "".join(probe.stdout.readline() for _ in range(4))
    assert "try --protocol beetek" in shown
    assert "1B 5B 32 4A 0D  |.[2J.|" in shown
    assert "\x1b" not in shown


def test_a_recording_plays_back_through_the_simulator(pty, tmp_path):
    capture = tmp_path / "shoe.hex"
    with running("croupier", "probe", pty.name, "--json", "--record", capture) as probe:
        pty.send(b"AS\r\xff\r")
        heard = lines(probe, 3)[1:]
        pty.send(b"KH\r")
        heard += lines(probe, 1)
    with running("simulators", "shoe", "--play", capture) as shoe:
        (announced,) = lines(shoe, 1)
        with running("croupier", "probe", announced["port"], "--json") as probe:
            assert lines(probe, 4)[1:] == heard


def test_it_builds_a_code_map_past_double_scans_and_failed_reads(pty, tmp_path):
    codes = [str(number) for number in range(1, 54)]
    with running("croupier", "probe", pty.name, "--make-map", tmp_path / "deck.csv") as probe:
        pty.send("".join(f"]C0{code}\r" for code in ["1", "1", "NR", *codes[1:]]).encode())
        assert "Wrote 53 codes" in probe.communicate()[0]
    assert load_code_map(tmp_path / "deck.csv") == dict(zip(codes, [*DECK, "CUT"], strict=True))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--protocol", "morse"], "no protocol 'morse'"),
        (["--code-map", "none.csv"], "none.csv cannot be read"),
        (["--record", __file__], "exists already"),
    ],
)
def test_a_mistake_gets_one_sentence(pty, arguments, complaint):
    status, output, errors = run("croupier", "probe", pty.name, *arguments)
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert complaint in errors
