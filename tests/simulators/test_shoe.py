import json
import time
from collections import Counter

import pytest

from croupier.errors import CroupierError
from croupier.game.cards import DECK
from croupier.game.coup import split_coups
from drivers.code_map import format_code_map
from simulators.shoe.cards import Shoe
from simulators.shoe.devices import DEVICES, make_device
from simulators.shoe.faults import Fault, FaultDice, Scanner
from simulators.shoe.habits import Habits, tagged_shoe
from simulators.shoe.script import ScriptedShoe, Step, parse_line
from tests.drivers.support import codec, listening, told
from tests.simulators.running import run, running


def coups_from(shoe, count, *, continuous=False):
    scanner = Scanner(make_device("line", 1), 1)
    scripted = ScriptedShoe(shoe, scanner, FaultDice(1), continuous=continuous)
    return [[drawn.card for drawn in scripted.play(Step("coup"))] for _ in range(count)]


def test_a_shoe_is_six_decks_in_an_order_that_the_seed_fixes():
    def order(seed):
        shoe = Shoe(seed)
        return [shoe.draw() for _ in range(312)]

    assert Counter(order(1)) == Counter(DECK * 6)
    assert order(1) == order(1) != order(2)


def test_it_deals_whole_coups_and_shuffles_at_the_cut_or_after_each():
    coups = coups_from(shoe := Shoe(1), 40)
    assert all(split_coups(cards)[1] == () for cards in coups)
    assert 52 < len(shoe) < 312
    coups_from(shoe := Shoe(1), 1, continuous=True)
    assert len(shoe) == 312


def test_a_script_is_read_as_people_type_it():
    assert parse_line("10♥, No-Read ks; noise dropped draw wait 1.5 unplug # a note", 1) == [
        Step("TH"),
        Step("KS", Fault.NO_READ),
        Step("draw", Fault.NOISE),
        Step("draw", Fault.DROPPED),
        Step("wait", seconds=1.5),
        Step("unplug"),
    ]
    with pytest.raises(CroupierError, match="Line 3 has 'wait'"):
        parse_line("AS wait soon", 3)


@pytest.mark.parametrize("protocol", DEVICES)
@pytest.mark.parametrize("port", ["pty", "socket://127.0.0.1:0"])
def test_a_script_reaches_a_real_link_through_a_replug(tmp_path, protocol, port):
    script = tmp_path / "script.txt"
    script.write_text("AS split TH merged 2C lost-ack 2C\nunplugged 3C no-read 4C KD", "utf-16")
    port = tmp_path / "shoe" if port == "pty" else port
    options = ("--protocol", protocol, "--script", script, "--fast")
    with running("simulators", "shoe", port, *options) as shoe:
        with listening(json.loads(shoe.stdout.readline())["port"], protocol) as table:
            before, after = told(table.until("offline")), told(table.until("offline"))
        truth = [json.loads(line)["card"] for line in shoe.stdout]
        assert shoe.wait() == 0
    assert truth == ["AS", "TH", "2C", "2C", "3C", "4C", "KD"]
    assert [each for each in before if each in DECK] == ["AS", "TH", "2C", "2C"]
    resent = ["3C"] if protocol == "ssi" else []
    assert [each for each in after if each in (*DECK, "unread")] == [*resent, "unread", "KD"]
    assert not (tmp_path / "shoe").is_symlink()


def test_enter_draws_a_card_at_the_baud_rate():
    with running("simulators", "shoe", "--protocol", "beetek", "--baud", 1200) as shoe:
        with listening(json.loads(shoe.stdout.readline())["port"], "beetek") as table:
            started = time.monotonic()
            print(file=shoe.stdin, flush=True)
            reading = table.until("card")[-1]
            assert time.monotonic() - started >= len(reading.raw) * 10 / 1200
        assert reading.card == Shoe(1).draw()
        shoe.terminate()
        assert (shoe.wait(), shoe.stderr.read()) == (0, "")


def test_it_never_replaces_a_file(tmp_path):
    (tmp_path / "notes").write_text("mine")
    status, _, errors = run("simulators", "shoe", tmp_path / "notes")
    assert (status, errors.count("\n")) == (1, 1)
    assert (tmp_path / "notes").read_text() == "mine"


def test_seven_bits_come_with_their_parity():
    assert Habits("7E1").on_the_wire(b"1010\r") == bytes.fromhex("B1 30 B1 30 8D")


def test_a_sleeping_scanner_hears_a_request_only_after_a_wakeup():
    greeting = codec("ssi").opened(0)
    for sent, answers in [(greeting, 1), (greeting[1:], 0)]:
        assert len(make_device("ssi", 1, habits=Habits(sleeps=True)).hear(sent)) == answers


def heard_from(tmp_path, script, flags, reader):
    (tmp_path / "script.txt").write_text(script)
    with (
        running("simulators", "shoe", "--script", tmp_path / "script.txt", *flags) as shoe,
        listening(json.loads(shoe.stdout.readline())["port"], reader) as table,
    ):
        return table.until("offline")[1:-1]


def test_a_code_may_end_in_nothing_but_silence(tmp_path):
    reader = codec("line", end_ms=50)
    readings = heard_from(tmp_path, "AS TH", ["--end-ms", 150, "--fast"], reader)
    assert [(each.card, each.raw) for each in readings] == [("AS", b"1010"), ("TH", b"2100")]


def test_each_physical_card_has_a_tag_of_its_own_which_repeats(tmp_path):
    (tmp_path / "tags.csv").write_text(format_code_map(tags := tagged_shoe(1)))
    flags = ["--unique-codes", "--spaced", "--code-map", tmp_path / "tags.csv"]
    reader = codec("line", code_map=tags, unique_codes=True)
    readings = heard_from(tmp_path, "AS AS linger", flags, reader)
    assert set(told(readings)) == {"AS"}
    assert len({each.code for each in readings}) == 2
    assert any(each.lingering and not each.just_opened for each in readings)
    assert readings[0].raw.count(b" ") == 3
