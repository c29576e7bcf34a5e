"""What the PDFs have in common: the page, its foot, and tables of text."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Final, NamedTuple

from reportlab.lib.colors import HexColor
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Flowable, Frame, PageTemplate, Table

from croupier.documents.files import save
from croupier.documents.lettering import GREY, face, paragraph, style

MARGIN: Final = 40
FOOT: Final = 24
RULE: Final = HexColor("#c9cfcc")
_GUTTER: Final = 6
_PADDING: Final = 1


class Column(NamedTuple):
    title: str
    width: float
    figure: bool = False
    faint: bool = False


class Row(NamedTuple):
    """Its last text runs on through any columns that are left."""

    texts: Sequence[str]
    bold: bool = False


def table(columns: Sequence[Column], rows: Sequence[Row], size: float) -> Table:
    """Its titles, if it has any, are repeated on each page."""
    titled = any(column.title for column in columns)
    commands: list[tuple[Any, ...]] = [
        ("FONTNAME", (0, 0), (-1, -1), face()),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("LEFTPADDING", (0, 0), (-1, -1), 0),
        ("RIGHTPADDING", (0, 0), (-2, -1), _GUTTER),
        ("RIGHTPADDING", (-1, 0), (-1, -1), 0),
        ("TOPPADDING", (0, 0), (-1, -1), _PADDING),
        ("BOTTOMPADDING", (0, 0), (-1, -1), _PADDING),
        ("LEADING", (0, 0), (-1, -1), size),
    ]
    cells = []
    if titled:
        faint = [column._replace(faint=True) for column in columns]
        cells.append(_cells(faint, Row([column.title for column in columns]), min(size, 7.5)))
        commands.append(("LINEBELOW", (0, 0), (-1, 0), 0.6, RULE))
    for row in rows:
        if len(row.texts) < len(columns):
            commands.append(("SPAN", (len(row.texts) - 1, len(cells)), (-1, len(cells))))
        cells.append(_cells(columns, row, size))
    widths = [column.width for column in columns]
    return Table(cells, widths, style=commands, repeatRows=int(titled), hAlign="LEFT")


def _cells(columns: Sequence[Column], row: Row, size: float) -> list[Flowable | str]:
    cells: list[Flowable | str] = [""] * len(columns)
    for number, text in enumerate(row.texts):
        column, last = columns[number], number == len(row.texts) - 1
        width = sum(each.width for each in columns[number:]) if last else column.width
        if column.faint and len(row.texts) > 1:
            look = style(size, ink=GREY, right=column.figure)
        else:
            look = style(size, bold=row.bold, right=column.figure)
        if text:
            cells[number] = paragraph(text, look, width - _GUTTER)
    return cells


def heading(text: str, width: float) -> Flowable:
    look = style(11.5, bold=True)
    look.spaceBefore, look.spaceAfter = 10, 2
    return paragraph(text, look, width)


def height_of(flowables: Sequence[Flowable], width: float) -> float:
    return sum(
        each.getSpaceBefore() + each.wrap(width, 1e6)[1] + each.getSpaceAfter()
        for each in flowables
    )


def write_pages(
    path: Path, title: str, size: tuple[float, float], story: list[Flowable], foot: str
) -> None:
    width, height = size[0] - 2 * MARGIN, size[1] - 2 * MARGIN - FOOT

    def draw_foot(canvas: Canvas, _: object) -> None:
        canvas.setStrokeColor(RULE)
        canvas.line(MARGIN, MARGIN + 12, MARGIN + width, MARGIN + 12)
        words = paragraph(foot, style(7, ink=GREY), width - MARGIN)
        words.drawOn(canvas, MARGIN, MARGIN + 9 - words.wrap(width - MARGIN, FOOT)[1])
        if (page := canvas.getPageNumber()) > 1:
            canvas.setFont(face(), 7)
            canvas.drawRightString(MARGIN + width, MARGIN + 2, str(page))

    frame = Frame(MARGIN, MARGIN + FOOT, width, height, 0, 0, 0, 0)
    pages = [PageTemplate(frames=[frame], onPage=draw_foot, pagesize=size)]
    made = io.BytesIO()
    BaseDocTemplate(
        made,
        pagesize=size,
        pageTemplates=pages,
        title=title,
        creator="Croupier",
        author="",
        subject="",
    ).build(story)
    save(path, made.getvalue())
