import json
import os
import shlex
import signal
import subprocess
import sys
import tomllib

import pytest

from croupier.settings import Settings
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


def until(process, words):
    said = ""
    while words not in said:
        line = process.stdout.readline()
        assert line, said + process.stderr.read()
        said += line
    return said


def shoe_in(output):
    """The block that `probe` ends with, as `serve` would load it."""
    return Settings.model_validate(tomllib.loads(output[output.rindex("[shoe]") :])).shoe


def interrupt(process):
    process.send_signal(signal.SIGINT)
    return process.stdout.read(), process.wait()


def scan(pty, codes):
    pty.send("".join(f"{code}\r" for code in codes).encode())


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_it_shows_each_reading_as_it_comes_and_ends_cleanly(pty, tmp_path, ending):
    (tmp_path / "deck.csv").write_text("007;2c\n999;cut\n")
    options = ("--json", "--code-map", tmp_path / "deck.csv")
    with running("croupier", "probe", pty.name, *options) as probe:
        pty.send(b"007\r007\rNR\r999\rA")
        online, card, *others = lines(probe, 5)
        probe.send_signal(ending)
        others += lines(probe, 1)
        (last,) = map(json.loads, probe.stdout)
        assert (probe.wait(), probe.stderr.read()) == (0, "")
    assert online["kind"] == "online"
    assert card == {"kind": "card", "card": "2C", "raw": "30 30 37 0D"}
    assert [each["kind"] for each in others] == ["repeat", "unread", "cut", "corrupt"]
    assert last["kind"] == "notice"
    assert shoe_in(last["settings"]).code_map == str(tmp_path / "deck.csv")


def test_it_names_7e1_and_ends_with_the_block_that_reads_the_scanner(pty):
    with running("croupier", "probe", pty.name) as probe:
        pty.send(bytes.fromhex("B1 30 B1 30 8D"))
        until(probe, "try --framing 7E1")
        output, status = interrupt(probe)
    shoe = shoe_in(output)
    assert (status, shoe.port, shoe.framing) == (0, pty.name, "7E1")
    assert "untried" not in output


def test_unknown_codes_get_the_command_that_makes_their_map(pty):
    with running("croupier", "probe", pty.name, "--no-dtr") as probe:
        scan(pty, ["7000", "MOTEVTHB:001"])
        until(probe, "heartbeat")
        output, _ = interrupt(probe)
    flags = ["--protocol=line", "--no-dtr", "--ignore=MOTEVTHB:*", "--make-map", "deck.csv"]
    assert shlex.split(output.splitlines()[-1]) == ["#", "croupier", "probe", pty.name, *flags]
    assert shoe_in(output).ignore == ["MOTEVTHB:*"]


def test_each_flag_reaches_the_reader_and_the_block_and_ctrl_d_ends_it(pty):
    flags = "--framing 7e1 --end-ms 50 --no-rts --no-dtr --no-read FAIL --repeat-ms 0"
    command = [sys.executable, "-m", "croupier", "probe", pty.name, *flags.split()]
    keys, terminal = os.openpty()
    with subprocess.Popen(
        [*command, "--ignore", 'HB "*'], stdin=terminal, stdout=subprocess.PIPE, text=True
    ) as probe:
        pty.send(bytes.fromhex("B1 30 B1 30"))
        until(probe, "card    AS")
        os.write(keys, b"\x04")
        shoe = shoe_in(probe.stdout.read())
    os.close(keys)
    os.close(terminal)
    assert probe.returncode == 0
    assert (shoe.framing, shoe.end_ms, shoe.rts, shoe.dtr) == ("7E1", 50, False, False)
    assert (shoe.no_read, shoe.ignore, shoe.repeat_ms) == (["FAIL"], ['HB "*'], 0)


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


def test_a_failed_read_is_asked_for_again_and_a_second_pass_checks_the_map(pty, tmp_path):
    codes, path = [f"{number:03}" for number in range(52)], tmp_path / "deck.csv"
    with running("croupier", "probe", pty.name, "--make-map", path, "--no-read=OOPS") as probe:
        scan(pty, ["ERROR", "OOPS", "MOTEVTHB:001", *codes])
        assert until(probe, "Scan the cut card").count("Scan AS.") >= 3
        assert load_code_map(path) == dict(zip(codes, DECK, strict=True))
        scan(pty, ["000", "002", *codes[1:]])
        said = until(probe, "All 52 cards agree")
        assert (shoe_in(probe.stdout.read()).code_map, probe.wait()) == (str(path), 0)
    assert "The map has 002 as 3S, where 2S was asked for." in said


@pytest.mark.parametrize(("second_pass", "status"), [([], 0), (["1"], 1)])
def test_ctrl_c_in_the_second_pass_keeps_the_map(pty, tmp_path, second_pass, status):
    with running("croupier", "probe", pty.name, "--make-map", tmp_path / "deck.csv") as probe:
        scan(pty, [*range(53), *second_pass])
        until(probe, "make the map again" if second_pass else "To check the map")
        assert interrupt(probe)[1] == status
    assert len(load_code_map(tmp_path / "deck.csv")) == 53


def test_it_learns_312_lingering_tags_across_a_break(pty, tmp_path):
    tags, path = [f"04A2{number:04X}" for number in range(312)], tmp_path / "tags.csv"
    command = ("croupier", "probe", pty.name, "--unique-codes", "--make-map", path)
    with running(*command) as probe:
        scan(pty, [tag for tag in tags[:150] for _ in range(3)])
        until(probe, f"{tags[149]} is")
        assert interrupt(probe)[1] == 1
        assert "Only 150 of 312" in probe.stderr.read()
    assert not path.exists()
    with running(*command, "--resume") as probe:
        scan(pty, [tag for at in range(150, 312) for tag in (tags[at - 1], tags[at], tags[at])])
        until(probe, "Wrote 312 codes")
        output, status = interrupt(probe)
    assert (status, shoe_in(output).unique_codes) == (0, True)
    assert load_code_map(path) == dict(zip(tags, DECK * 6, strict=True))


def test_a_flag_is_checked_as_its_setting_is(pty):
    status, _, errors = run("croupier", "probe", pty.name, "--framing", "9X9")
    assert status == 2
    assert "--framing: give 7 or 8 data bits" in errors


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
