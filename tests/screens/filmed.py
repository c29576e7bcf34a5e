"""A table whose coups were filmed, and reading the camera's bars off the screen."""

import contextlib
import time

from PySide6.QtCore import QPointF

from croupier.table import events as ev
from simulators.camera import bars
from tests.harness import BLACK_COULEUR, RED_INVERSE, LiveTable, until
from tests.harness.video import Camera, MediaServer
from tests.screens.support import wait
from tests.video.evidence import journalled

UNFILMED, BROKEN, ORDINARY = 1, 2, 3


def deal_slowly(table, cards):
    table.do("close")
    for card in cards.split():
        time.sleep(0.6)  # So that each card has frames of its own.
        table.scan(card)
    table.do("confirm")


@contextlib.contextmanager
def filmed(parent, **picture):
    """The broken coup's clip is kept. It lacks its start, and has a gap before its cards."""
    with MediaServer(parent) as server, LiveTable(parent, video=server.settings) as table:
        table.open()
        table.do("cancel")
        time.sleep(5)  # Until its clip is over.
        with Camera(server, table, **picture) as camera:
            until(lambda: (made := server.stretches()) and made[-1]["duration"] >= 2)
            table.open()
            time.sleep(1)
            camera.stop()
            time.sleep(2)  # The gap.
            camera.start()
            until(lambda: (made := server.stretches())[1:] and made[-1]["duration"] >= 1)
            deal_slowly(table, RED_INVERSE)
            table.do("correct", coup=BROKEN, cards=BLACK_COULEUR.split(), reason="video")
            table.do("new-shoe")
            table.open()
            deal_slowly(table, RED_INVERSE)
            over = time.monotonic() + 7
            until(lambda: journalled(table, ev.ClipKept) and time.monotonic() > over)
            table.do("note", coup=ORDINARY, text="Seen")
            yield table, server


def open_clip(sitting, coup, link=None):
    sitting.window.open_coup(link or sitting.window.link, coup)
    page = sitting.page
    wait(lambda: page.record.summary and page.record.coup == coup)
    clip = page.record.clip
    wait(lambda: clip.fetch.refusal or (clip.playback.is_ready and clip.playback.frame))
    return clip


def stamp_on(picture, frame):
    """What the bars say in the pixels that the widget paints, or None."""
    if frame is None:
        return None
    shown, box = picture.grab().toImage(), picture.fitted(frame)
    spots = (
        QPointF(box.left() + (bar + 0.5) * box.width() / bars.COUNT, box.bottom() - 2).toPoint()
        for bar in range(bars.COUNT)
    )
    return bars.from_bars([shown.pixelColor(spot).lightness() > 127 for spot in spots])
