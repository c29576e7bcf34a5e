"""Small parts that every page is made of."""

import html
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeAlias, TypeVar

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from croupier.errors import CroupierError
from croupier.locales.phrases import Phrase
from croupier.screens import theme
from croupier.screens.labels import PlainLabel
from croupier.screens.painting import painter_on
from croupier.screens.supervisor.language import language
from croupier.table.commands import MAX_NAME

Part: TypeAlias = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""With a number, its share of the spare room. None is empty room."""
Tone: TypeAlias = Literal["plain", "main", "grave"]
Box = TypeVar("Box", bound=QBoxLayout)
Typed = TypeVar("Typed")


def _filled(box: Box, parts: tuple[Part, ...], gap: int, margin: int) -> Box:
    box.setSpacing(gap)
    box.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        item, share = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, share)
        else:
            box.addWidget(item, share)
    return box


def across(*parts: Part, gap: int = 10, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, gap, margin)


def down(*parts: Part, gap: int = 10, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, gap, margin)


def panel(*parts: Part, gap: int = 10) -> QFrame:
    frame = QFrame()
    frame.setObjectName("panel")
    frame.setLayout(down(*parts, gap=gap, margin=16))
    return frame


def label(
    text: str = "",
    size: int = 15,
    colour: QColor = theme.IVORY,
    *,
    bold: bool = False,
    wrap: bool = False,
) -> PlainLabel:
    made = PlainLabel(text, wrap=wrap)
    made.setFont(theme.font(size, bold=bold))
    made.set_colour(colour)
    # A long name is cut short rather than let it widen the window.
    made.setMinimumWidth(1)
    return made


def heading(text: str = "") -> PlainLabel:
    return label(text, 24, bold=True)


def caption(text: str = "", *, wrap: bool = False) -> PlainLabel:
    return label(text, 13, theme.MUTED, wrap=wrap)


def let_copy(text: PlainLabel) -> None:
    text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)


def captioned(text: str, widget: QWidget) -> QVBoxLayout:
    widget.setAccessibleName(text)
    return down(caption(text), widget, gap=3)


def button(text: str, pressed: Callable[[], object], tone: Tone = "plain") -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setObjectName(tone)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(lambda: pressed())
    return made


def entry(hint: str = "", longest: int = MAX_NAME) -> QLineEdit:
    return QLineEdit(placeholderText=hint, maxLength=longest)


def plain_tip(text: str) -> str:
    """A tooltip guesses at markup, so it is given the text as markup that says only that."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def gain_colour(cents: int) -> QColor:
    return theme.GOOD if cents > 0 else theme.DANGER if cents < 0 else theme.MUTED


class Choice(QComboBox):
    """`currentData` is the key of the option chosen."""

    def __init__(self, *groups: Mapping[Any, str | Phrase]) -> None:
        super().__init__()
        self.setMaxVisibleItems(16)
        for key, text in (option for group in groups for option in group.items()):
            self.addItem(text if isinstance(text, str) else text(language()), key)

    def paintEvent(self, event: QPaintEvent) -> None:
        # A style sheet can give the arrow back only as a picture file.
        super().paintEvent(event)
        tip = QPointF(self.width() - 14, self.height() / 2 + 2)
        with painter_on(self) as painter:
            painter.setPen(QPen(theme.MUTED, 1.6))
            painter.drawPolyline([tip + QPointF(-4, -4), tip, tip + QPointF(4, -4)])


class Fact(QWidget):
    """A caption, a figure, and a line of detail, which a `brief` one keeps for its tooltip."""

    def __init__(self, title: str, size: int = 17, *, brief: bool = False) -> None:
        super().__init__()
        self.value, self.detail = label("", size, bold=True, wrap=True), caption(wrap=True)
        if brief:
            self.detail.hide()
        self.setLayout(down(caption(title), self.value, self.detail, None, gap=2))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def show_fact(self, value: str, detail: str = "", colour: QColor = theme.IVORY) -> None:
        self.value.setText(value)
        self.value.set_colour(colour)
        self.detail.setText(detail)
        self.setToolTip(plain_tip(detail))


class Strip(QFrame):
    """A coloured band with one message, and perhaps buttons."""

    def __init__(self, *buttons: QWidget) -> None:
        super().__init__()
        self.message = label(bold=True, wrap=True)
        self.clock = label(bold=True)
        """How long it has lasted, if that is known."""
        self._fill = theme.RAISED
        self.clock.setContentsMargins(4, 0, 8, 0)
        self.clock.hide()
        row = across((self.message, 1), self.clock, *buttons, gap=6)
        row.setContentsMargins(14, 6, 6, 6)
        self.setLayout(row)
        self.setMinimumHeight(46)

    def say(self, text: str, fill: QColor) -> None:
        self.message.setText(text)
        for part in (self.message, self.clock):
            part.set_colour(theme.INK if fill.lightnessF() > 0.5 else theme.IVORY)
        self._fill = fill
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with painter_on(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._fill)
            painter.drawRoundedRect(self.rect(), 8, 8)


class Problem(PlainLabel):
    """Why something was refused. It takes no room while there is nothing to say."""

    def __init__(self) -> None:
        super().__init__(wrap=True)
        self.set_colour(theme.DANGER)
        self.hide()

    def say(self, text: str) -> None:
        self.setText(text)
        self.setVisible(bool(text))

    def check(self, read: Callable[[], Typed]) -> Typed | None:
        """What `read` makes of the typing, or None, having said what is wrong with it."""
        try:
            typed = read()
        except CroupierError as error:
            self.say(str(error))
            return None
        self.say("")
        return typed
