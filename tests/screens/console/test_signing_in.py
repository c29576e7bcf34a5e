import signal
import subprocess
import sys

import psutil
import pytest

from croupier.auth.roster import Roster
from tests.harness import PIN, croupier, until
from tests.screens.support import wait


def type_pin(seat, pin):
    for key in (*pin, "Enter"):
        seat.hit(key)


def test_a_croupier_picks_a_name_and_types_a_pin(live, sit):
    Roster(live.folder.staff).add("<b>marc</b>", "croupier", "654321")
    seat = sit(None)
    sign_in_panel = seat.window.sign_in_panel
    wait(lambda: sign_in_panel.names.count())
    assert [sign_in_panel.names.item(n).text() for n in range(sign_in_panel.names.count())] == [
        "<b>marc</b>",
        "claire",
    ]
    seat.hit("+")
    type_pin(seat, PIN)
    wait(lambda: sign_in_panel.message == "Wrong PIN. Try again.")
    type_pin(seat, "654321")
    seat.sees("table-1 · <b>marc</b>", seat.page.lamps)
    assert seat.window.currentWidget() is seat.page


def test_the_enter_that_sent_the_pin_does_nothing_more(live, sit):
    seat = sit(None)
    wait(lambda: seat.window.sign_in_panel.names.count())
    type_pin(seat, PIN)
    wait(lambda: seat.window.currentWidget() is seat.page)
    seat.hit("Enter")
    seat.catch_up()
    assert live.status().shoe == 0


def test_an_idle_console_locks_but_not_during_a_coup(live, sit):
    live.open()
    seat, shown = sit(idle_ms=1), []
    for _ in range(20):
        seat.catch_up()
        shown.append(seat.window.currentWidget())
    assert set(shown) == {seat.page}
    live.do("cancel")
    wait(lambda: seat.window.currentWidget() is seat.window.sign_in_panel)
    assert "Locked after five idle minutes" in seat.window.sign_in_panel.message


def test_the_croupier_on_duty_cannot_sign_out_in_mid_coup(seat):
    seat.press("Enter")
    assert not seat.button("Sign out").isEnabled()


@pytest.mark.parametrize("screen", ["console", "supervisor"])
def test_a_screen_opens_and_ends_on_sigterm(live, screen):
    command = [sys.executable, "-m", "croupier", screen, live.dir]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        until(lambda: process.poll() is not None or psutil.Process(process.pid).net_connections())
        process.send_signal(signal.SIGTERM)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 0


@pytest.mark.parametrize("screen", ["console", "supervisor"])
def test_with_no_display_a_screen_says_so(live, screen, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    done = croupier(screen, live.dir)
    assert done.returncode == 1
    assert done.stderr.startswith("There is no display")
