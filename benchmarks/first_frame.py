"""From choosing a coup in Review to the paint of its clip's first frame.

A real MediaMTX records a test pattern at 1920×1080, 25 frames a second and 4 Mbit/s, as a studio's
camera might send. The simulated camera's still felt would make far smaller clips. A real table
deals two coups of 30 s, and one is voided, so that its clip is kept. The real window, off screen
if there is no display, then goes from one to the other. The baseline asks MediaMTX for the same
40 s, writes them to a file, and waits for a bare QMediaPlayer's first frame as an image.
"""

import asyncio
import contextlib
import subprocess
import tempfile
import time
import urllib.parse
import urllib.request
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Final

from PySide6.QtCore import QUrl
from PySide6.QtMultimedia import QMediaPlayer, QVideoSink

from benchmarks.stage import PIN, Stage, do, running_table, verdict
from benchmarks.supervisor import start_qt, until
from benchmarks.video_and_chat import require_picture
from croupier.errors import CroupierError
from croupier.link.target import find_table
from croupier.screens.supervisor.review import ReviewPage
from croupier.screens.supervisor.window import SupervisorWindow
from croupier.table import commands as cmd
from croupier.video.cutting import MARGIN_MS, WRITTEN_WITHIN_MS
from croupier.wire.queries.clips import FoundClip
from tests.harness.video import MISSING, MediaServer

TARGET_S: Final = 1.0
BASELINE: Final = "a bare fetch into a bare player"
_PATTERN: Final = """
    -f lavfi -i testsrc2=size=1920x1080:rate=25:duration=2 -c:v libx264 -preset ultrafast
    -profile:v baseline -g 25 -b:v 4M -minrate 4M -maxrate 4M -bufsize 2M -nal-hrd cbr
"""


@contextlib.contextmanager
def _filming(server: MediaServer) -> Iterator[None]:
    """Encoded once and sent in a loop, which takes little of the machine."""
    ffmpeg, pattern = ["ffmpeg", "-nostdin", "-v", "error"], server.config.with_name("pattern.mkv")
    subprocess.run([*ffmpeg, *_PATTERN.split(), pattern], check=True)
    send = ["-c", "copy", "-f", "rtsp", "-rtsp_transport", "tcp", server.publish_url]
    with subprocess.Popen([*ffmpeg, "-re", "-stream_loop", "-1", "-i", pattern, *send]) as camera:
        try:
            yield
        finally:
            camera.kill()


async def _play(stage: Stage, coup_s: float) -> None:
    await stage.croupier.until(lambda view: bool(view.picture and view.picture.live))
    await asyncio.sleep(MARGIN_MS / 1000)
    for _ in range(2):
        await stage.open()
        await asyncio.sleep(coup_s)
        await stage.deal()
        await stage.confirm()
    await do(stage.supervisor, cmd.Void(coup=1, reason="To keep its clip"))
    await asyncio.sleep((MARGIN_MS + WRITTEN_WITHIN_MS) / 1000 + 1)


def _bare(server: MediaServer, found: FoundClip) -> float:
    clip = found.clip
    asked = {"path": server.path, "start": clip.starts_at, "format": "mp4"}
    query = urllib.parse.urlencode(asked | {"duration": clip.position_ms(clip.until) / 1000})
    began = time.perf_counter()
    with (
        urllib.request.urlopen(f"http://{server.playback}/get?{query}") as answer,
        tempfile.NamedTemporaryFile() as file,
    ):
        file.write(answer.read())
        file.flush()
        player, sink = QMediaPlayer(), QVideoSink()
        player.setVideoSink(sink)
        player.setSource(QUrl.fromLocalFile(file.name))
        player.pause()
        until(lambda: sink.videoFrame().isValid())
        sink.videoFrame().toImage()
        took = time.perf_counter() - began
        player.setSource(QUrl())
    return took


def _shown(page: ReviewPage, began: float) -> tuple[FoundClip, float, float]:
    """With the times to its first frame, and until all of it has come and can be played."""
    until(lambda: page.record.clip)
    clip = page.record.clip
    assert clip is not None
    until(lambda: clip.playback.frame or clip.fetch.refusal)
    clip.viewer.picture.repaint()
    first = time.perf_counter() - began
    until(lambda: clip.playback.is_ready or clip.fetch.refusal)
    whole = time.perf_counter() - began
    if clip.fetch.found is None or not clip.playback.image:
        raise CroupierError(f"No frame was shown. {clip.fetch.refusal}")
    return clip.fetch.found, first, whole


def _sit(stage: Stage, server: MediaServer, rounds: int) -> None:
    times: dict[str, list[tuple[float, float]]] = defaultdict(list)
    with contextlib.closing(SupervisorWindow([find_table(str(stage.folder.path))])) as window:
        window.show()
        window.link.sign_in("supervisor", PIN)
        until(lambda: window.link.live and window.link.state and window.link.state.archive_online)
        began = time.perf_counter()
        page = window.open_page(ReviewPage)
        found, first, whole = _shown(page, began)
        times["opening Review for the first time"].append((first, whole))
        for _ in range(rounds):
            for row, source, name in (
                (1, "kept", "a kept copy"),
                (0, "recorder", "the recorder's"),
            ):
                began = time.perf_counter()
                page.results.selectRow(row)
                found, first, whole = _shown(page, began)
                if found.source != source:
                    raise CroupierError(f"The clip's source is {found.source}, not {source}.")
                times[name].append((first, whole))
            times[BASELINE].append((bare := _bare(server, found), bare))
    seconds = found.clip.position_ms(found.clip.until) / 1000
    print(f"Clips of {seconds:.0f} s and {found.clip.size / 1e6:.1f} MB, {rounds} times each")
    print(f"{'':36}{'first frame':>12}{'worst':>12}{'all of it':>12}")
    for name, each in times.items():
        firsts, wholes = zip(*each, strict=True)
        figures = "".join(
            f"{s * 1e3:9.0f} ms" for s in (median(firsts), max(firsts), median(wholes))
        )
        met = "" if name == BASELINE else f"   1 s: {verdict(median(firsts) <= TARGET_S)}"
        print(f"{name:36}{figures}{met}")


async def _measure(quick: bool) -> None:
    with tempfile.TemporaryDirectory() as parent, MediaServer(Path(parent)) as server:
        async with running_table(partial(require_picture, server)) as stage:
            with _filming(server):
                await _play(stage, 2 if quick else 30)
                _sit(stage, server, 3 if quick else 9)


def main(quick: bool = False) -> None:
    if MISSING:
        print(f"Left out: it needs {' and '.join(MISSING)}.")
        return
    start_qt()
    asyncio.run(_measure(quick))
