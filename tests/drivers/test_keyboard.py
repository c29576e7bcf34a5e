import errno
import os
import string

import pytest

pytest.importorskip("evdev", reason="evdev is Linux's")

from evdev import InputDevice, ecodes

from croupier.cli.probe.block import shoe_block
from croupier.cli.probe.session import Session
from croupier.settings import ShoeSettings
from drivers import adapters, keyboard
from drivers.codes import SRR0_CODES, TEXT_CODES
from drivers.keystrokes import LAYOUTS, KeyDecoder
from drivers.ports import explain
from drivers.reading import Reading
from tests.drivers.scanner import FifoDevice, Scanner, chord, chords, event, strokes
from tests.drivers.support import codec, listening, told


def decode(typed, layout=None):
    keys = KeyDecoder(layout)
    return [each for key, down in typed for each in (keys.press if down else keys.release)(key)]


def read(typed, layout=None):
    line, readings = codec("line", repeat_ms=0), []
    for each in decode(typed, layout):
        readings += [each] if isinstance(each, Reading) else line.feed(each, 0)
    return told(each for each in readings if each.kind != "notice")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_that_is_named_spells_as_xkb_does(layout):
    text = "".join(each for each in string.printable[:95] if each in chords(layout))
    assert len(text) >= 93
    assert decode(strokes(f"{text}\r", layout), layout) == [f"{text}\r".encode()]


@pytest.mark.parametrize("layout", [*LAYOUTS, "keypad", "alt"])
def test_digits_are_read_in_any_layout_with_no_setting(layout):
    typed = strokes("".join(f"{code}\r" for code in SRR0_CODES), layout)
    assert read(typed) == list(SRR0_CODES.values())


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_with_no_setting_only_aces_and_queens_are_in_doubt_and_none_is_guessed(layout, case):
    for code, card in TEXT_CODES.items():
        typed = strokes(f"{case(code)}\r", layout)
        assert read(typed) == ["unread" if card[0] in "AQ" else card]
        assert read(typed, layout) == [card]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_aim_prefix_shows_the_layout(layout):
    assert read(strokes("]C0AS\r]A02100\t", layout)) == ["AS", "TH"]


def test_a_doubt_names_each_spelling_and_the_setting():
    [doubt] = decode(strokes("AS\r", "fr"))
    assert "'QS' in us, 'AS' in fr, 'QS' in de: set `keyboard`" in doubt.detail


def test_the_layout_is_told_once():
    notice, *codes = decode(strokes("1010\r1020\r", "fr"))
    assert ("French" in notice.detail, codes) == (True, [b"1010\r", b"1020\r"])


def test_control_keys_frame_a_code_and_locks_change_nothing():
    stx, etx = (chord(ecodes.KEY_LEFTCTRL, key) for key in (ecodes.KEY_B, ecodes.KEY_C))
    caps = chord(ecodes.KEY_CAPSLOCK)
    assert read([*stx, *caps, *strokes("kd", "us"), *caps, *etx]) == ["KD"]


def test_a_key_that_is_no_character_spoils_its_code():
    typed = [*strokes("K", "us"), *chord(ecodes.KEY_F1), *strokes("D\r", "us")]
    assert read(typed) == ["corrupt"]


def test_endless_typing_is_bounded_and_its_tail_is_no_card():
    assert read(strokes("7" * 129 + "KD\rJS\r", "us")) == ["corrupt", "JS"]


@pytest.fixture
def scanner(tmp_path, monkeypatch):
    monkeypatch.setattr(adapters, "DEV", tmp_path / "dev")
    monkeypatch.setattr(adapters, "INPUT_CLASS", tmp_path / "sys")
    monkeypatch.setattr(keyboard, "InputDevice", FifoDevice)
    made = Scanner(tmp_path).plug()
    yield made
    if made.path.exists():
        made.unplug()


def test_a_scanner_is_grabbed_while_it_is_read(scanner):
    with listening(scanner.name) as table:
        table.until("online")
        scanner.type("2100\rKD\r", "fr")
        assert told(table.next(3)) == ["notice", "TH", "KD"]
        assert "is busy" in explain(scanner.name)
    assert explain(scanner.name) is None


def test_evdevs_own_refusals_are_explained(scanner, monkeypatch):
    def forbid(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(keyboard, "InputDevice", InputDevice)
    assert "does not exist" in explain(f"{scanner.name}0")
    assert "not an event device" in explain(scanner.name)
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", forbid)
        assert "give it a udev rule" in explain(scanner.name)


def test_it_is_followed_through_a_replug_and_half_a_code_is_corrupt(scanner, tmp_path):
    with listening(scanner.name) as table:
        table.until("online")
        scanner.type("K")
        scanner.unplug()
        assert told(table.next(2)) == ["corrupt", "offline"]
        again = Scanner(tmp_path, number=9).plug()
        table.until("online")
        again.type("JS\r")
        assert told(table.next()) == ["JS"]
    again.unplug()


def test_keys_that_the_kernel_dropped_never_leave_a_card(scanner):
    with listening(scanner.name) as table:
        table.until("online")
        scanner.type("K")
        scanner.send(event(ecodes.EV_SYN, ecodes.SYN_DROPPED, 0))
        scanner.type("D\rJS\r")
        assert told(table.next(2)) == ["corrupt", "JS"]


def test_a_key_that_the_kernel_repeats_counts_once(scanner):
    with listening(scanner.name) as table:
        table.until("online")
        scanner.send(b"".join(event(ecodes.EV_KEY, ecodes.KEY_K, value) for value in (1, 2, 2, 0)))
        scanner.type("D\r")
        assert told(table.next()) == ["KD"]


def test_keyboards_are_listed_and_a_power_button_is_not(scanner, tmp_path):
    button = Scanner(tmp_path, number=1).plug()
    (tmp_path / "sys/event1/device/capabilities/key").write_text("10000000000000 0\n")
    alias = tmp_path / "dev/input/by-id/usb-Scanner-event-kbd"
    alias.parent.mkdir()
    alias.symlink_to(scanner.path)
    assert [each.device for each in adapters.adapters() if each.is_keyboard] == [scanner.name]
    assert adapters.stable_name(scanner.name) == str(alias)
    button.unplug()


def test_probe_learns_the_layout_and_ends_on_a_ctrl_c_from_the_keyboard_it_grabbed(scanner):
    shoe = ShoeSettings(port=scanner.name)
    with Session(shoe, shoe.codec_options({}), None, every_code=False) as session:
        readings = session.readings()
        assert next(readings).detail.endswith("in keyboard mode.")
        scanner.type("1010\r", "fr")
        for key, value in chord(ecodes.KEY_LEFTCTRL, ecodes.KEY_C):
            scanner.send(event(ecodes.EV_KEY, key, value))
        assert told(readings) == ["notice", "AS"]
    assert shoe_block(shoe, session.tap.diagnosis(), session.layouts).endswith('keyboard = "fr"')
