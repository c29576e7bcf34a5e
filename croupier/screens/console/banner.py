"""The top of the screen: the call and the next move, or else a hold and how to clear it."""

import math
from typing import Final, NamedTuple

from PySide6.QtGui import QColor

from croupier.locales.formats import format_duration
from croupier.locales.phrases import Phrase
from croupier.screens import theme
from croupier.screens.cards import ASPECT
from croupier.screens.console.guidance import Guidance, guide
from croupier.screens.console.holds import leading_hold
from croupier.screens.console.panel import Panel, Sketch
from croupier.screens.console.signs import Sign, draw_sign
from croupier.screens.console.situation import Situation
from croupier.screens.painting import CENTRE
from croupier.table.state import Phase

HEIGHT: Final = 152
SIDE: Final = 140
HOLD_CARDS: Final = 4
LAST_SECONDS: Final = 5

_COUP: Final = Phrase("COUP")
_LAST_COUP: Final = Phrase("LAST COUP")
_SECONDS: Final = Phrase("SECONDS")


class _Band(NamedTuple):
    badge: Phrase
    sign: Sign
    fill: QColor
    ink: QColor


_BANDS: Final = {
    "wait": _Band(Phrase("WAIT"), "wait", theme.IVORY, theme.INK),
    "void": _Band(Phrase("VOID"), "bad", theme.IVORY, theme.INK),
    "relief": _Band(Phrase("RELIEF"), "wait", theme.KEYED, theme.IVORY),
    "hold": _Band(Phrase("HOLD"), "warning", theme.WARNING, theme.INK),
    "fault": _Band(Phrase("STOP"), "bad", theme.ALARM, theme.IVORY),
}


class Top(NamedTuple):
    guidance: Guidance
    coup: int
    coup_caption: str
    badge: str
    """The band's word, or the one under the countdown."""
    lasted: str
    """The hold, or else the phase."""
    notice: str = ""
    seconds: int | None = None


def top_of(
    guidance: Guidance, phase: Phase, coup: int, lasted_ms: int | None, language: str
) -> Top:
    band = _BANDS.get(guidance.kind)
    caption = _COUP if phase in ("betting", "dealing", "dealt") else _LAST_COUP
    lasted = "" if lasted_ms is None else format_duration(lasted_ms)
    return Top(
        guidance, coup, caption(language), (band.badge if band else _SECONDS)(language), lasted
    )


def top(now: Situation, notice: str) -> Top:
    view, guidance, hold = now.view, guide(now), leading_hold(now.view)
    lasted_ms = (hold.lasted_ms if hold else view.phase_ms) + now.age_ms
    known_ms = None if guidance.kind == "fault" else lasted_ms
    seconds = None
    if view.countdown_ms is not None and guidance.kind not in _BANDS:
        seconds = math.ceil(max(view.countdown_ms - now.age_ms, 0) / 1000)
    shown = top_of(guidance, view.phase, view.coup, known_ms, now.language)
    return shown._replace(notice=notice, seconds=seconds)


class Banner(Panel[Top]):
    def describe(self, shown: Top) -> str:
        guidance = shown.guidance
        lines = (guidance.headline, guidance.advice, shown.notice or guidance.footnote)
        coup = f"{shown.coup_caption} {shown.coup}" if shown.coup else ""
        return "\n".join((*lines, coup, shown.lasted))

    def paint(self, sketch: Sketch, shown: Top) -> None:
        if band := _BANDS.get(shown.guidance.kind):
            _paint_band(sketch, shown, band)
        else:
            _paint_call(sketch, shown)


def _paint_coup(sketch: Sketch, top: Top, ink: QColor, faint: QColor) -> None:
    """In the same place, whatever else the banner says."""
    if top.coup:
        sketch.text((16, 16, SIDE - 24, 20), top.coup_caption, 15, faint, CENTRE, bold=True)
        sketch.text((16, 34, SIDE - 24, 48), str(top.coup), 42, ink, CENTRE, bold=True)
    sketch.text((16, 110, SIDE - 24, 26), top.lasted, 21, faint, CENTRE)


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
    sketch.text((SIDE, 122, width, 26), note, 20, theme.WARNING, CENTRE, bold=True)
    _paint_coup(sketch, top, theme.IVORY, theme.MUTED)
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
    _paint_coup(sketch, top, fill, fill)
    sketch.text((16, 82 if top.coup else 56, SIDE - 24, 28), top.badge, 24, fill, CENTRE, bold=True)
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
    draw_sign(sketch, band.sign, x + 2, 16, 42, ink)
    sketch.text((x + 60, 8, width - 60, 56), guidance.headline, 44, ink, bold=True)
    sketch.text((x, 62, width, 60 if note else 76), guidance.advice, 28, ink, wrap=True)
    sketch.text((x, 122, width, 24), note, 18, ink, bold=True)
