"""A bar chart. It is painted here because Qt Charts reads its labels, names included, as markup."""

import math
from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from croupier.screens import theme
from croupier.screens.painting import CENTRE, RIGHT, draw_box, draw_text, painter_on, text_width

_GRID_LINES: Final = 4
_LABEL_WIDTH: Final = 64


class Series(NamedTuple):
    name: str
    colour: QColor
    values: Sequence[int]


class Chart(QWidget):
    """`least_step` keeps the grid on values that `spell` can write, such as whole units."""

    def __init__(self, title: str, spell: Callable[[int], str], least_step: int = 1) -> None:
        super().__init__()
        self.title, self._spell, self._least_step = title, spell, least_step
        self.labels: Sequence[str] = ()
        self.series: Sequence[Series] = ()
        self.setAccessibleName(title)
        self.setMinimumHeight(150)

    def plot(self, labels: Sequence[str], *series: Series) -> None:
        self.labels, self.series = labels, series
        self.update()

    def _ticks(self) -> range:
        values = [0, *(value for each in self.series for value in each.values)]
        rough = max((max(values) - min(values)) / _GRID_LINES, self._least_step)
        power = 10 ** int(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        low = min(values) // step * step
        return range(low, max(-(-max(values) // step) * step, low + step) + 1, step)

    def paintEvent(self, event: QPaintEvent) -> None:
        with painter_on(self) as painter:
            self._paint_legend(painter)
            if not self.labels:
                return
            ticks = self._ticks()
            left = max(text_width(self._spell(tick), 12) for tick in ticks) + 8
            plot = QRectF(left, 56, self.width() - left, self.height() - 80)

            def level(value: int) -> float:
                return plot.bottom() - plot.height() * (value - ticks[0]) / (ticks[-1] - ticks[0])

            for tick in ticks:
                y = level(tick)
                painter.setPen(QPen(theme.RAISED if tick else theme.FAINT, 1))
                painter.drawLine(QLineF(left, y, plot.right(), y))
                box = QRectF(0, y - 8, left - 6, 16)
                draw_text(painter, box, self._spell(tick), 12, theme.MUTED, RIGHT)
            self._paint_bars(painter, plot, level)

    def _paint_legend(self, painter: QPainter) -> None:
        draw_text(painter, QRectF(0, 0, self.width(), 20), self.title, 15, theme.IVORY, bold=True)
        x = 0.0
        for each in self.series:
            width = text_width(each.name, 13)
            draw_box(painter, QRectF(x, 27, 10, 10), 2, each.colour)
            draw_text(painter, QRectF(x + 15, 23, width, 18), each.name, 13, theme.MUTED)
            x += width + 28

    def _paint_bars(self, painter: QPainter, plot: QRectF, level: Callable[[int], float]) -> None:
        slot = plot.width() / len(self.labels)
        bar = min(slot * 0.76 / len(self.series), 28)
        every = math.ceil(_LABEL_WIDTH / slot)
        for index, label in enumerate(self.labels):
            middle = plot.left() + (index + 0.5) * slot
            for number, each in enumerate(self.series):
                top, bottom = sorted((level(0), level(each.values[index])))
                x = middle + (number - len(self.series) / 2) * bar
                painter.fillRect(QRectF(x, top, bar * 0.9, bottom - top), each.colour)
            if index % every == every // 2:
                box = QRectF(middle - slot * every / 2, plot.bottom() + 5, slot * every, 18)
                draw_text(painter, box, label, 12, theme.MUTED, CENTRE)
