"""The kiosk's sound server, as its unit starts it, with a file for a loudspeaker."""

import sys
from array import array

from croupier.screens.chime import samples
from tests.deploy.support import Service, edit, install, tool, unit_command, unit_settings

RING = """
from PySide6.QtWidgets import QApplication
from croupier.screens.chime import Chime
application = QApplication([])
Chime(application).ring()
application.exec()
"""


def environment_of(root, unit):
    lines = unit_settings(root / "etc/systemd/system" / unit, "Environment")
    words = " ".join(lines).replace("%t", f"{root}/run").replace("%S", f"{root}/var/lib").split()
    return dict(word.split("=") for word in words)


def peak(sound):
    return max(array("h", sound[: len(sound) // 2 * 2]), default=0)


def test_the_console_starts_after_its_sound_server_which_is_installed(tmp_path):
    assert " pulseaudio " in install(tmp_path, "console")
    console = tmp_path / "etc/systemd/system/croupier-console.service"
    for key in ("Wants", "After"):
        assert "croupier-sound.service" in unit_settings(console, key)[0].split()
    [group] = unit_settings(console.with_name("croupier-sound.service"), "Group")
    assert group in unit_settings(console, "SupplementaryGroups")[0].split()


def test_the_chime_reaches_a_loudspeaker_that_started_muted(tmp_path_factory):
    tool("pulseaudio")
    root = tmp_path_factory.mktemp("kiosk")  # Short, as a socket's path must be.
    install(root, "console")
    (root / "run/croupier-sound").mkdir(parents=True)
    heard = root / "heard"
    card = "load-module module-null-sink sink_name=card rate=44100 channels=1\nset-sink-mute card 1"
    edit(root / "etc/croupier/sound.pa", {"load-module module-udev-detect": card})
    command, _ = unit_command(root, "croupier-sound.service")
    console = environment_of(root, "croupier-console.service") | {"QT_QPA_PLATFORM": "offscreen"}
    record = [tool("parec"), "--device=card.monitor", "--channels=1", "--latency-msec=20", heard]
    with Service(root, *command, env=environment_of(root, "croupier-sound.service")) as server:
        server.until_ready()
        with Service(root, *record, env=console) as recorder:
            recorder.until(lambda: heard.exists() and heard.stat().st_size)
            with Service(root, sys.executable, "-c", RING, env=console) as ringer:
                ringer.until(lambda: peak(heard.read_bytes()) > 0.8 * peak(samples()))
