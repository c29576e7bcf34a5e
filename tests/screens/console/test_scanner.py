"""A scanner in keyboard mode, typing into the console."""

import time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest

from croupier.screens.scanner_guard import BURST_MS
from tests.harness import PIN
from tests.screens.support import wait

CODES = ("2 1 0 0 Enter", "9 9", "9 Tab", "9 Shift K Shift D", "Shift S 4 Enter", "8 Space")


def burst(seat, keys, apart_ms=30):
    for number, key in enumerate(keys.split()):
        seat.send(key, after_ms=apart_ms if number else 1000)
    seat.settle()


def test_no_key_of_a_burst_acts(live, seat):
    seat.press("Enter Enter")
    before, menu = live.status().step, seat.page.menu
    for code in CODES:
        for apart_ms in (0, 30):
            seat.pause()
            burst(seat, code, apart_ms)
            seat.catch_up()
            assert (live.status().step, seat.page.menu) == (before, menu), code
    assert "A scanner is typing" in seat.banner
    seat.press("9")
    assert live.status().holds == ("supervisor_called",)


def test_keys_with_no_timestamps_are_judged_by_the_clock(live, seat):
    seat.pause()
    QTest.keyClicks(seat.page, "3100")
    QTest.keyClick(seat.page, Qt.Key.Key_Enter)
    seat.sees("A scanner is typing")
    seat.settle()
    assert (live.status().shoe, seat.page.menu.prompt) == (1, "")


def test_a_stall_makes_no_burst_of_a_person_s_keys(live, seat):
    seat.pause()
    burst(seat, "3 Enter", apart_ms=150)
    wait(lambda: live.status().shoe == 2)


def test_a_stall_hides_no_scanner(seat):
    seat.pause()
    seat.send("3", after_ms=1000)
    time.sleep(2 * BURST_MS / 1000)
    QTimer.singleShot(0, lambda: seat.send("1", after_ms=10))
    seat.sees("A scanner is typing")
    assert not seat.page.menu.prompt


def test_shift_and_a_held_key_are_no_scanner(live, seat):
    seat.pause()
    burst(seat, "Shift Enter", apart_ms=10)
    for after_ms in (400, 30, 30, 30):
        seat.send("Enter", after_ms=after_ms, repeat=True)
    seat.catch_up()
    assert live.status().phase == "betting"
    assert "scanner" not in seat.banner


def test_a_burst_is_no_wrong_pin(sit):
    seat = sit(None)
    panel = seat.window.sign_in_panel
    wait(lambda: panel.names.count())
    for _ in range(6):
        burst(seat, "2 1 0 0 Enter")
        assert "A scanner is typing" in panel.message
    burst(seat, " ".join([*PIN, "Enter"]), apart_ms=120)
    wait(lambda: seat.window.link.live)
