"""The look of both screens: a dark room, green baize, ivory cards and a little gold."""

import os
from functools import lru_cache
from typing import Final

from PySide6.QtCore import QLoggingCategory
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

NIGHT: Final = QColor("#0b1311")
PANEL: Final = QColor("#15211e")
RAISED: Final = QColor("#24352f")
LINE: Final = QColor("#3b524a")
BAIZE: Final = QColor("#0e3b2d")
BAIZE_LIT: Final = QColor("#14573f")
IVORY: Final = QColor("#f8f4e9")
MUTED: Final = QColor("#a7bab2")
FAINT: Final = QColor("#6d8279")
GOLD: Final = QColor("#e9c46a")
INK: Final = QColor("#14171a")
CARD_RED: Final = QColor("#c4162a")
GOOD: Final = QColor("#62d394")
WARNING: Final = QColor("#ffb627")
DANGER: Final = QColor("#ff7a70")
ALARM: Final = QColor("#a8141f")
KEYED: Final = QColor("#1f5fbf")
PRISON: Final = QColor("#cdb4ff")

_SANS: Final = ["Inter", "Segoe UI", "Helvetica Neue", "Liberation Sans", "DejaVu Sans"]
_SERIF: Final = ["Georgia", "Liberation Serif", "DejaVu Serif"]
_CHATTER: Final = (
    "qt.text.font.db",  # Each font that lacks a rare script in a player's line.
    "qt.multimedia.ffmpeg.mediadataholder.info",  # A description of each clip.
    "qt.multimedia.playbackengine.codec",  # That there is no graphics card to decode it,
    "qt.multimedia.threadlocalrhi",  # or to convert its frames.
)


@lru_cache(maxsize=512)
def font(pixels: int, *, bold: bool = False, spoken: bool = False) -> QFont:
    """Shared, so copy it before changing it. `spoken` is the face of the croupier's calls."""
    face = QFont(_SERIF if spoken else _SANS)
    face.setPixelSize(max(pixels, 1))
    face.setBold(bold)
    face.setItalic(spoken)
    # Unhinted text keeps its proportions at any scale.
    face.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return face


def palette() -> QPalette:
    role = QPalette.ColorRole
    colours = QPalette(RAISED, NIGHT)
    for colour, roles in (
        (IVORY, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (PANEL, (role.Base, role.ToolTipBase)),
        (RAISED, (role.AlternateBase,)),
        (GOLD, (role.Highlight, role.Link, role.Accent)),
        (INK, (role.HighlightedText,)),
        (FAINT, (role.PlaceholderText,)),
    ):
        for each in roles:
            colours.setColor(each, colour)
    for each in (role.WindowText, role.Text, role.ButtonText):
        colours.setColor(QPalette.ColorGroup.Disabled, each, FAINT)
    return colours


def apply_theme(application: QApplication) -> None:
    # Qt draws text above 64 pixels from its outlines every time, which doubles a card's paint.
    os.environ.setdefault("QT_MAX_CACHED_GLYPH_SIZE", "400")
    QLoggingCategory.setFilterRules("\n".join(f"{each}=false" for each in _CHATTER))
    application.setStyle("Fusion")
    application.setPalette(palette())
    application.setFont(font(15))
