"""Any text as a ReportLab paragraph: never read as markup, and with no character lost."""

import io
import unicodedata
from functools import cache
from itertools import groupby
from typing import Final
from xml.sax.saxutils import escape

import arabic_reshaper
import pymupdf_fonts
from bidi import get_display
from reportlab.lib.colors import Color, HexColor
from reportlab.lib.enums import TA_LEFT, TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph

INK: Final = HexColor("#14201c")
GREY: Final = HexColor("#5d6663")
LEADING: Final = 1.3

_REGULAR: Final = "figo"
_BOLD: Final = "figbo"
_SIGNS: Final = "cascadia"
"""It has the suits, which FiraGO lacks."""
_SIGNS_SCALE: Final = 1.15
"""Any smaller, and a spade is hard to tell from a club."""
_EAST_ASIAN: Final = (
    ("gb2312", "STSong-Light"),
    ("shift_jis", "HeiseiKakuGo-W5"),
    ("euc_kr", "HYGothic-Medium"),
    ("gbk", "STSong-Light"),
)
"""Faces that a PDF's viewer supplies, each with a character set that it covers."""
_REORDERING: Final = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


@cache
def _embedded(name: str) -> TTFont:
    font = TTFont(name, io.BytesIO(pymupdf_fonts.myfont(name)))
    pdfmetrics.registerFont(font)
    return font


@cache
def _supplied(name: str) -> str:
    pdfmetrics.registerFont(UnicodeCIDFont(name))
    return name


def face(*, bold: bool = False) -> str:
    return _embedded(_BOLD if bold else _REGULAR).fontName


@cache
def face_for(char: str, usual: str) -> str | None:
    """None if it cannot be printed, or would reorder the words around it."""
    if unicodedata.category(char) == "Cc" or unicodedata.bidirectional(char) in _REORDERING:
        return None
    for name in (usual, _SIGNS):
        if ord(char) in _embedded(name).face.charToGlyph:
            return name
    return next(
        (_supplied(name) for code, name in _EAST_ASIAN if char.encode(code, "ignore")), None
    )


def style(
    size: float, *, bold: bool = False, ink: Color = INK, right: bool = False
) -> ParagraphStyle:
    return ParagraphStyle(
        "",
        fontName=face(bold=bold),
        fontSize=size,
        leading=size * LEADING,
        textColor=ink,
        alignment=TA_RIGHT if right else TA_LEFT,
    )


def paragraph(text: str, look: ParagraphStyle, width: float) -> Paragraph:
    """A character that no face has is given by its code, so that two names never look alike."""
    usual, lines = look.fontName, []
    for typed in text.replace("\u202f", "\u00a0").expandtabs(1).splitlines():
        line = "".join(char if face_for(char, usual) else f"[U+{ord(char):04X}]" for char in typed)
        if any(unicodedata.bidirectional(char) in ("R", "AL") for char in line):
            # Right-to-left text is turned round line by line, or its end would come first.
            parts = simpleSplit(arabic_reshaper.reshape(line), usual, look.fontSize, width)
            lines += [str(get_display(part, base_dir="L")) for part in parts]
        else:
            lines.append(line)
    return Paragraph("<br/>".join(_markup(line, look) for line in lines), look)


def _markup(line: str, look: ParagraphStyle) -> str:
    parts = []
    for name, run in groupby(line, lambda char: face_for(char, look.fontName) or look.fontName):
        size = look.fontSize * (_SIGNS_SCALE if name == _SIGNS else 1)
        parts.append(f'<font name="{name}" size="{size}">{escape("".join(run))}</font>')
    return "".join(parts)
