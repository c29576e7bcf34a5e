"""Strokes that the drawn widgets share."""

from functools import lru_cache
from typing import Final

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPaintDevice, QPainter, QPen

from croupier.screens.theme import font

LEFT: Final = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
CENTRE: Final = Qt.AlignmentFlag.AlignCenter
RIGHT: Final = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_SMALLEST: Final = 0.6
"""Text that does not fit shrinks to this much of its size, and only then is cut short."""


def painter_on(device: QPaintDevice) -> QPainter:
    """Use it in a `with` block."""
    painter = QPainter(device)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return painter


def draw_box(
    painter: QPainter,
    box: QRectF,
    radius: float,
    fill: QColor | None,
    edge: QColor | None = None,
    edge_width: float = 1.0,
) -> None:
    """A rounded box. Its edge stays inside it."""
    inset = 0 if edge is None else edge_width / 2
    painter.setPen(Qt.PenStyle.NoPen if edge is None else QPen(edge, edge_width))
    painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else fill)
    painter.drawRoundedRect(box.adjusted(inset, inset, -inset, -inset), radius, radius)


def draw_text(
    painter: QPainter,
    box: QRectF,
    text: str,
    size: float,
    colour: QColor,
    align: Qt.AlignmentFlag = LEFT,
    *,
    bold: bool = False,
    spoken: bool = False,
    wrap: bool = False,
) -> None:
    """Plain text, made to fit the box's width and, if it wraps, its height."""
    if not text:
        return
    if wrap:
        face = _fit_lines(text, round(size), int(box.width()), int(box.height()), bold)
        flags = align.value | Qt.TextFlag.TextWordWrap.value
    else:
        face, text = _fit_line(text, round(size), int(box.width()), bold, spoken)
        flags = align.value | Qt.TextFlag.TextSingleLine.value | Qt.TextFlag.TextDontClip.value
    painter.setFont(face)
    painter.setPen(colour)
    painter.drawText(box, flags, text)


def text_width(text: str, size: float, *, bold: bool = False) -> float:
    return QFontMetricsF(font(round(size), bold=bold)).horizontalAdvance(text) + 2


@lru_cache(maxsize=1024)
def _fit_line(text: str, size: int, width: int, bold: bool, spoken: bool) -> tuple[QFont, str]:
    face = font(size, bold=bold, spoken=spoken)
    needed = QFontMetricsF(face).horizontalAdvance(text)
    if needed <= width:
        return face, text
    face = font(int(size * max((width - 2) / needed, _SMALLEST)), bold=bold, spoken=spoken)
    return face, QFontMetricsF(face).elidedText(text, Qt.TextElideMode.ElideRight, width)


@lru_cache(maxsize=256)
def _fit_lines(text: str, size: int, width: int, height: int, bold: bool) -> QFont:
    room = QRectF(0, 0, width, height)
    for pixels in range(size, int(size * _SMALLEST) - 1, -1):
        face = font(pixels, bold=bold)
        needed = QFontMetricsF(face).boundingRect(room, Qt.TextFlag.TextWordWrap.value, text)
        if needed.height() <= height and needed.width() <= width:
            break
    return face
