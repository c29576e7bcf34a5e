import time

import psutil
import pytest

from simulators.camera import bars
from simulators.camera.drawing import Painter
from simulators.camera.scene import Scene
from tests.harness import BLACK_COULEUR, LiveTable, until
from tests.harness.video import Camera, MediaServer, needs_video, stamps
from tests.simulators.running import run


def test_bars_read_back_and_any_one_wrong_bar_is_noticed():
    stamp = bars.Stamp(1_798_574_742_717, 7, 12)
    drawn = bars.to_bars(stamp._replace(coup=256 + 7))
    assert bars.from_bars(drawn) == stamp
    for wrong in range(bars.COUNT):
        assert bars.from_bars([bar != (n == wrong) for n, bar in enumerate(drawn)]) is None
    assert bars.from_bars([False] * bars.COUNT) is None


def test_every_card_looks_different_even_at_the_end_of_a_long_row():
    painter = Painter(320)
    cards = [rank + suit for rank in "A23456789TJQK" for suit in "SHDC"] + ["??"]
    frames = {painter.frame(Scene(1, ("AS",) * 23 + (card,)), 0).tobytes() for card in cards}
    assert len(frames) == 53


@pytest.mark.parametrize("options", [[], ["--to", "http://127.0.0.1/a"], ["--to", "rtsp://[/a"]])
def test_it_needs_an_rtsp_address(options):
    status, _, errors = run("simulators", "camera", *options)
    assert status == 2
    assert "give rtsp://HOST:PORT/PATH" in errors


def test_it_says_when_there_is_no_ffmpeg():
    status, _, errors = run("simulators", "camera", "--to", "rtsp://127.0.0.1:1/a", PATH="")
    assert (status, errors) == (1, "The camera needs ffmpeg, and there is none on the PATH.\n")


@needs_video
def test_it_films_each_card_and_outlasts_the_server_and_the_table(tmp_path):
    with (
        MediaServer(tmp_path) as server,
        LiveTable(tmp_path) as table,
        Camera(server, table) as camera,
    ):

        def until_it_shows(coup, cards):
            since_ms = time.time() * 1000
            while (stamp := stamps(server.publish_url, frames=1)[0])[1:] != (coup, cards):
                assert stamp.at_ms < since_ms + 30_000, stamp
            assert since_ms - 5000 < stamp.at_ms <= time.time() * 1000

        first, second, *rest = BLACK_COULEUR.split()
        table.open()
        table.do("close")
        table.scan(f"{first} {second}")
        until_it_shows(1, 2)

        server.stop()
        until(lambda: "will try again" in camera.log.read_text())
        server.start()
        until(lambda: server.is_live)
        table.scan(" ".join(rest))
        table.do("confirm")
        until_it_shows(1, 2 + len(rest))

        table.stop()
        table.start()
        table.do("checked")
        table.open()
        until_it_shows(2, 0)

        (ffmpeg,) = psutil.Process(camera.process.pid).children()
        camera.stop()
        assert (camera.process.returncode, ffmpeg.is_running()) == (0, False)
