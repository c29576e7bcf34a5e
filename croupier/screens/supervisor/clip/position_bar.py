"""The whole of a clip as a bar, with its gaps and a tick for each step."""

from collections.abc import Sequence
from typing import Final

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy

from croupier.screens import theme
from croupier.screens.painting import draw_box, painter_on
from croupier.screens.supervisor.clip.span import Gap
from croupier.screens.supervisor.language import tr

_KNOB: Final = 7


class PositionBar(QAbstractSlider):
    def __init__(self) -> None:
        super().__init__()
        self.gaps: Sequence[Gap] = ()
        self.ticks: Sequence[int] = ()
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setSingleStep(40)
        self.setPageStep(1000)
        self.setFixedHeight(22)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(tr("Position in the clip"))

    def x_of(self, position: int) -> float:
        part = (position - self.minimum()) / max(self.maximum() - self.minimum(), 1)
        return _KNOB + part * (self.width() - 2 * _KNOB)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        part = (event.position().x() - _KNOB) / (self.width() - 2 * _KNOB)
        self.setSliderPosition(round(self.minimum() + part * (self.maximum() - self.minimum())))

    def paintEvent(self, event: QPaintEvent) -> None:
        middle = self.height() / 2

        def stretch(start: int, end: int, height: int) -> QRectF:
            left = self.x_of(start)
            return QRectF(left, middle - height / 2, max(self.x_of(end) - left, 3), height)

        with painter_on(self) as painter:
            draw_box(painter, stretch(self.minimum(), self.maximum(), 6), 3, theme.LINE)
            if not self.isEnabled():
                return
            for gap in self.gaps:
                draw_box(painter, stretch(*gap, 12), 1, theme.ALARM, theme.DANGER)
            painter.setPen(QPen(theme.MUTED, 1))
            for x in map(self.x_of, self.ticks):
                painter.drawLine(QPointF(x, middle - 3), QPointF(x, middle + 3))
            painter.setPen(QPen(theme.IVORY, 2) if self.hasFocus() else Qt.PenStyle.NoPen)
            painter.setBrush(theme.GOLD)
            painter.drawEllipse(QPointF(self.x_of(self.value()), middle), _KNOB - 1, _KNOB - 1)
