"""A coup's record on one A4 page. Lengths are tenths of a point."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Final

from PySide6.QtCore import QBuffer, QLineF, QMarginsF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QPageSize,
    QPainter,
    QPdfWriter,
    QPen,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QApplication

from croupier.errors import CroupierError
from croupier.game.cards import Card
from croupier.screens import theme
from croupier.screens.cards import ASPECT, paint_card
from croupier.screens.painting import CENTRE, LEFT, RIGHT, draw_box, draw_text, painter_on
from croupier.screens.supervisor import pdf_lines, words
from croupier.screens.supervisor.coup_record import WholeRecord
from croupier.screens.supervisor.pdf_lines import Line

_LEFT: Final = 420
_WIDTH: Final = 5110
_TABLES_TOP: Final = 2330
_TABLES_BOTTOM: Final = 7900
_TITLES_HEIGHT: Final = 760
"""Of both tables' headings, and the gap between the tables."""
_LEADING: Final = 1.4
_FITS: Final = ((88, False), (78, False), (78, True), (68, True), (60, True))
"""Type sizes to try in turn, and whether cards are set side by side."""
_LEAST_BET_LINES: Final = 10
_GREY: Final = QColor("#5d6663")
_RULE: Final = QColor("#c9cfcc")


def start_without_display() -> None:
    """Qt needs an application for its fonts, though no window opens."""
    if QApplication.instance() is None:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QApplication(["croupier"])


def write_pdf(record: WholeRecord, path: Path) -> None:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(720)
    writer.setTitle(f"Coup {record.summary.coup} at {record.info.title}")
    writer.setCreator("Croupier")
    with painter_on(writer) as painter:
        _paint_head(painter, record)
        _paint_rows(painter, record)
        _paint_tables(painter, record)
        _paint_foot(painter, record)
    try:
        path.write_bytes(buffer.data().data())
    except OSError as error:
        raise CroupierError(f"{path} cannot be written: {error.strerror}.") from None


def _band(top: float, height: float, start: float = 0, end: float = 1) -> QRectF:
    return QRectF(_LEFT + start * _WIDTH, top, (end - start) * _WIDTH, height)


def _rule(painter: QPainter, y: float, colour: QColor = _RULE) -> None:
    painter.setPen(QPen(colour, 6))
    painter.drawLine(QLineF(_LEFT, y, _LEFT + _WIDTH, y))


def _paint_head(painter: QPainter, record: WholeRecord) -> None:
    coup, formats = record.summary, words.Formats(record.info)
    draw_text(painter, _band(360, 130), "Trente et Quarante · record of a coup", 95, _GREY)
    draw_text(painter, _band(490, 290, 0, 0.45), f"Coup {coup.coup}", 240, theme.INK, bold=True)
    draw_text(painter, _band(360, 130, 0.5), words.standing(coup), 95, _GREY, RIGHT)
    draw_text(painter, _band(490, 290, 0.45), words.result(coup), 170, theme.INK, RIGHT, bold=True)
    _rule(painter, 820, theme.INK)
    facts = (
        ("Table", record.info.title, 0, 0.17),
        ("Betting opened", formats.moment(coup.opened_at), 0.17, 0.42),
        ("Shoe", str(coup.shoe), 0.43, 0.51),
        ("Croupier", coup.croupier or "Virtual shoe", 0.51, 0.71),
        ("Call", coup.call or "None", 0.71, 1.01),
    )
    for title, value, start, end in facts:
        draw_text(painter, _band(880, 110, start, end), title, 75, _GREY)
        draw_text(painter, _band(990, 140, start, end - 0.01), value, 100, theme.INK, bold=True)


def _paint_rows(painter: QPainter, record: WholeRecord) -> None:
    coup = record.summary
    if coup.status == "void":
        box = _band(1230, 980)
        draw_box(painter, box, 40, None, _RULE, 6)
        text = "This coup is void. Every stake and premium was returned."
        draw_text(painter, box, text, 120, theme.INK, CENTRE)
        return
    _paint_row(painter, 1230, "BLACK", coup.black, coup.black_total, theme.INK)
    _paint_row(painter, 1750, "RED", coup.red, coup.red_total, theme.ALARM)


def _paint_row(
    painter: QPainter, top: float, name: str, cards: Sequence[Card], total: int, fill: QColor
) -> None:
    side, white = 460, QColor("white")
    draw_box(painter, QRectF(_LEFT, top, side, side), 30, fill)
    draw_text(painter, QRectF(_LEFT, top + 40, side, 110), name, 80, white, CENTRE, bold=True)
    draw_text(
        painter, QRectF(_LEFT, top + 140, side, 280), str(total), 240, white, CENTRE, bold=True
    )
    step = min(side * ASPECT * 1.1, (_WIDTH - side - 80) / max(len(cards), 1))
    width = step / 1.1
    for index, card in enumerate(cards):
        box = QRectF(_LEFT + side + 80 + index * step, 0, width, width / ASPECT)
        paint_card(painter, box.translated(0, top + (side - box.height()) / 2), card)


def _wrap(size: int, text: str, share: float) -> list[str]:
    lines = []
    for paragraph in text.splitlines():
        layout = QTextLayout(paragraph, theme.font(size, bold=True))
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.beginLayout()
        units = paragraph.encode("utf-16-le")
        while (line := layout.createLine()).isValid():
            line.setLineWidth(share * _WIDTH - 40)
            start = 2 * line.textStart()
            lines.append(units[start : start + 2 * line.textLength()].decode("utf-16-le").strip())
        layout.endLayout()
    return lines or [""]


def _fit(record: WholeRecord) -> tuple[int, list[Line], list[Line]]:
    """The largest type in which everything fits, or else the smallest with as much as does."""
    for size, packed in _FITS:
        wrap = partial(_wrap, size)
        room = int((_TABLES_BOTTOM - _TABLES_TOP - _TITLES_HEIGHT) / (size * _LEADING))
        steps = pdf_lines.timeline_lines(record, wrap, packed=packed, room=None)
        bets = pdf_lines.bet_lines(record, wrap, room)
        # A crowd will not fit in any size, so it is no reason to shrink the type.
        wanted = len(bets) if len(record.bets) < room // 2 else _LEAST_BET_LINES
        if len(steps) + wanted <= room:
            break
    else:
        room_for_steps = room - min(len(bets), _LEAST_BET_LINES)
        steps = pdf_lines.timeline_lines(record, wrap, packed=packed, room=room_for_steps)
    return size, steps, pdf_lines.bet_lines(record, wrap, room - len(steps))


def _paint_tables(painter: QPainter, record: WholeRecord) -> None:
    size, steps, bets = _fit(record)
    y = _paint_table(painter, _TABLES_TOP, "Timeline", pdf_lines.STEP_TITLES, steps, size)
    title = "Bets and payouts" + (f" of {record.player}" if record.player else "")
    _paint_table(painter, y + 100, title, pdf_lines.BET_TITLES, bets, size)


def _paint_table(
    painter: QPainter, y: float, title: str, titles: Line, lines: list[Line], size: int
) -> float:
    draw_text(painter, _band(y, 170), title, 115, theme.INK, bold=True)
    faint = Line(tuple(cell._replace(faint=True) for cell in titles.cells))
    _paint_line(painter, y + 185, faint, 72)
    _rule(painter, y + 305)
    y += 330
    for line in lines:
        _paint_line(painter, y, line, size)
        y += size * _LEADING
    return y


def _paint_line(painter: QPainter, y: float, line: Line, size: int) -> None:
    for cell in line.cells:
        box = _band(y, size * _LEADING, cell.start, cell.end)
        bold = line.bold and not cell.faint
        text = cell.text
        if not cell.figure:
            metrics = QFontMetricsF(theme.font(size, bold=bold))
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width() - 20)
        ink = _GREY if cell.faint else theme.INK
        draw_text(painter, box, text, size, ink, RIGHT if cell.figure else LEFT, bold=bold)


def _paint_foot(painter: QPainter, record: WholeRecord) -> None:
    formats = words.Formats(record.info)
    _rule(painter, 7960)
    made = f"Saved by {record.made_by} on {formats.moment(record.made_at)}."
    last = max((step.position for step in record.steps), default=0)
    source = f"Journal of {record.info.id}, up to entry {last}. Times are {record.info.time_zone}."
    draw_text(painter, _band(7990, 110, 0, 0.5), made, 70, _GREY)
    draw_text(painter, _band(7990, 110, 0.5), source, 70, _GREY, RIGHT)
