"""The top of the screen: the call and the next move, or else a hold and how to clear it."""

import math
from typing import Final, NamedTuple

from PySide6.QtCore import QDeadlineTimer, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from croupier.screens import theme
from croupier.screens.cards import ASPECT
from croupier.screens.console.guidance import Guidance, guide
from croupier.screens.console.panel import Panel, Sketch
from croupier.screens.console.signs import Sign, draw_sign
from croupier.screens.console.situation import Situation
from croupier.screens.painting import CENTRE
from croupier.screens.phrases import Phrase

SIDE: Final = 140
HOLD_CARDS: Final = 4
LAST_SECONDS: Final = 5

_COUP: Final = Phrase("COUP")
_SECONDS: Final = Phrase("SECONDS")


class _Band(NamedTuple):
    badge: Phrase
    sign: Sign
    fill: QColor
    ink: QColor


_BANDS: Final = {
    "wait": _Band(Phrase("WAIT"), "wait", theme.IVORY, theme.INK),
    "hold": _Band(Phrase("HOLD"), "warning", theme.WARNING, theme.INK),
    "fault": _Band(Phrase("STOP"), "bad", theme.ALARM, theme.IVORY),
}


class Top(NamedTuple):
    guidance: Guidance
    coup: int
    coup_caption: str
    badge: str
    """The word under the sign, or over the countdown."""
    notice: str
    seconds: int | None = None


class Banner(Panel[Top]):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._deadline = QDeadlineTimer()
        self._counting: object = None
        self._ticker = QTimer(self, interval=100)
        self._ticker.timeout.connect(self._tick)

    def show_situation(self, now: Situation, notice: str) -> None:
        view, guidance = now.view, guide(now)
        band = _BANDS.get(guidance.kind)
        if view.countdown_ms is None or band:
            self._ticker.stop()
        elif view is not self._counting:
            self._counting, self._deadline = view, QDeadlineTimer(view.countdown_ms)
            self._ticker.start()
        badge = now.say(band.badge if band else _SECONDS)
        coup = view.coup if now.coup_in_play else 0
        self.display(Top(guidance, coup, now.say(_COUP), badge, notice, self._seconds()))

    def _seconds(self) -> int | None:
        return math.ceil(self._deadline.remainingTime() / 1000) if self._ticker.isActive() else None

    def _tick(self) -> None:
        if self.shown is not None:
            self.display(self.shown._replace(seconds=self._seconds()))

    def describe(self, shown: Top) -> str:
        guidance = shown.guidance
        return "\n".join((guidance.headline, guidance.advice, shown.notice or guidance.footnote))

    def paint(self, sketch: Sketch, shown: Top) -> None:
        if band := _BANDS.get(shown.guidance.kind):
            _paint_band(sketch, shown, band)
        else:
            _paint_call(sketch, shown)


def _paint_call(sketch: Sketch, top: Top) -> None:
    guidance, width = top.guidance, sketch.width - 2 * SIDE
    note = top.notice or guidance.footnote
    y = 2 if note else 12
    sketch.ground(theme.PANEL)
    if guidance.kind == "call":
        sketch.text((SIDE, y, width, 82), guidance.headline, 66, theme.GOLD, CENTRE, spoken=True)
    else:
        sketch.text((SIDE, y, width, 82), guidance.headline, 48, theme.MUTED, CENTRE, bold=True)
    sketch.text((SIDE, y + 80, width, 40), guidance.advice, 29, theme.IVORY, CENTRE)
    sketch.text((20, 122, sketch.width - 40, 26), note, 20, theme.WARNING, CENTRE, bold=True)
    if top.coup:
        sketch.text((14, 38, SIDE - 28, 24), top.coup_caption, 17, theme.MUTED, CENTRE, bold=True)
        sketch.text((8, 60, SIDE - 16, 52), str(top.coup), 42, theme.IVORY, CENTRE, bold=True)
    if top.seconds is not None:
        x, late = sketch.width - SIDE + 4, top.seconds <= LAST_SECONDS
        ink = theme.INK if late else theme.IVORY
        sketch.box((x, 14, SIDE - 18, 106), theme.WARNING if late else theme.RAISED, 10)
        sketch.text((x + 4, 16, SIDE - 26, 80), str(top.seconds), 68, ink, CENTRE, bold=True)
        sketch.text((x, 92, SIDE - 18, 22), top.badge, 14, ink, CENTRE, bold=True)


def _paint_band(sketch: Sketch, top: Top, band: _Band) -> None:
    guidance, fill, ink = top.guidance, band.fill, band.ink
    sketch.ground(fill)
    sketch.box((12, 12, SIDE - 16, sketch.height - 24), ink, 10)
    draw_sign(sketch, band.sign, SIDE / 2 - 30, 28, 68, fill)
    sketch.text((16, 104, SIDE - 24, 30), top.badge, 25, fill, CENTRE, bold=True)
    cards, right = guidance.cards[:HOLD_CARDS], sketch.width - 12
    if cards:
        height = sketch.height - 40
        step = height * ASPECT * 0.5
        tray = height * ASPECT + step * (len(cards) - 1) + 16
        right -= tray
        sketch.box((right, 12, tray, sketch.height - 24), ink, 10)
        for index, card in enumerate(cards):
            sketch.card(right + 8 + index * step, 20, card, height)
    x, note = SIDE + 16, top.notice or guidance.footnote
    width = right - x - 12
    sketch.text((x, 8, width, 56), guidance.headline, 44, ink, bold=True)
    sketch.text((x, 62, width, 60 if note else 76), guidance.advice, 28, ink, wrap=True)
    sketch.text((x, 122, width, 24), note, 18, ink, bold=True)
