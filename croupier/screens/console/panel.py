"""A part of the window that repaints only when what it shows has changed.

Sizes are in units: the pixels of a 1280×720 screen. The window sets how large a unit is.
"""

from typing import Any, Generic, TypeAlias, TypeVar

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPen, QPolygonF, QStaticText
from PySide6.QtWidgets import QWidget

from croupier.game.cards import Card
from croupier.screens import theme
from croupier.screens.cards import draw_card
from croupier.screens.painting import LEFT, draw_box, draw_text, painter_on

Box: TypeAlias = tuple[float, float, float, float]
"""Left, top, width and height."""
Shown = TypeVar("Shown")


def scaled(box: Box, unit: float) -> QRectF:
    return QRectF(box[0] * unit, box[1] * unit, box[2] * unit, box[3] * unit)


class Sketch:
    """A painter that works in units."""

    def __init__(self, painter: QPainter, unit: float, width: float, height: float) -> None:
        self._painter, self._unit = painter, unit
        self.width, self.height = width, height

    def ground(self, fill: QColor) -> None:
        self.box((0, 0, self.width, self.height), fill, 14)

    def box(self, box: Box, fill: QColor, radius: float = 6, edge: QColor | None = None) -> None:
        unit = self._unit
        draw_box(self._painter, scaled(box, unit), radius * unit, fill, edge, 1.5 * unit)

    def text(
        self,
        box: Box,
        text: str,
        size: float,
        colour: QColor = theme.IVORY,
        align: Qt.AlignmentFlag = LEFT,
        **style: Any,
    ) -> None:
        unit = self._unit
        draw_text(self._painter, scaled(box, unit), text, size * unit, colour, align, **style)

    def paragraph(self, left: float, top: float, text: QStaticText, face: QFont) -> None:
        """Text that was set out in units, so its lines break alike on every screen."""
        painter = self._painter
        painter.save()
        painter.scale(self._unit, self._unit)
        painter.setClipRect(QRectF(QPointF(left, top), text.size()).adjusted(-4, 0, 4, 0))
        painter.setFont(face)
        painter.setPen(theme.IVORY)
        painter.drawStaticText(QPointF(left, top), text)
        painter.restore()

    def card(self, left: float, top: float, card: Card, height: float) -> None:
        draw_card(self._painter, QPointF(left, top) * self._unit, card, height * self._unit)

    def stroke(self, colour: QColor, width: float, *points: tuple[float, float]) -> None:
        pen = QPen(colour, width * self._unit)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        self._painter.setPen(pen)
        self._painter.drawPolyline(QPolygonF([QPointF(*each) * self._unit for each in points]))

    def gauge(self, box: Box, part: float, colour: QColor) -> None:
        left, top, width, height = box
        self.box(box, theme.NIGHT, height / 2)
        if part > 0:
            self.box((left, top, max(width * min(part, 1), height), height), colour, height / 2)


class Panel(QWidget, Generic[Shown]):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.unit = 1.0
        self.shown: Shown | None = None

    def place(self, box: Box, unit: float) -> None:
        self.unit = unit
        self.setGeometry(scaled(box, unit).toRect())

    def display(self, shown: Shown) -> None:
        if shown != self.shown:
            self.shown = shown
            self.setAccessibleName(self.describe(shown))
            self.update()

    def describe(self, shown: Shown) -> str:
        """The same in words, for a screen reader."""
        raise NotImplementedError

    def paint(self, sketch: Sketch, shown: Shown) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.shown is not None:
            with painter_on(self) as painter:
                unit = self.unit
                sketch = Sketch(painter, unit, self.width() / unit, self.height() / unit)
                self.paint(sketch, self.shown)
