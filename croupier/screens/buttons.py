"""A button for a finger, showing the key that does the same."""

from typing import Final, Literal, NamedTuple, TypeAlias

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from croupier.game.cards import SUITS
from croupier.locales import ENGLISH
from croupier.locales.phrases import Phrase
from croupier.screens import theme
from croupier.screens.cards import ASPECT, draw_card, draw_suit
from croupier.screens.keypad import ENTER, SPACE
from croupier.screens.painting import CENTRE, draw_box, draw_text, painter_on, text_width

Tone: TypeAlias = Literal["plain", "main", "hold", "card"]

_COLOURS: Final[dict[Tone, tuple[QColor, QColor]]] = {
    "plain": (theme.RAISED, theme.IVORY),
    "main": (theme.GOLD, theme.INK),
    "hold": (theme.WARNING, theme.INK),
    "card": (theme.IVORY, theme.INK),
}
_CAPS: Final = {"-": "−", "*": "∗", ".": "•"}
# Translators: what is printed on the key.
_NAMED_CAPS: Final = {ENTER: Phrase("Enter"), SPACE: Phrase("Space")}


_WINNERS: Final = {
    "black": (theme.INK, theme.IVORY),
    "red": (theme.ALARM, theme.IVORY),
    "tie": (theme.IVORY, theme.INK),
}
_RESULT_LINE: Final = 17


class Result(NamedTuple):
    """What the coup would come to if the button were pressed."""

    totals: str
    winner: str = ""
    winner_name: str = ""
    colour: str = ""
    surplus: str = ""


class Face(NamedTuple):
    label: str = ""
    key: str = ""
    tone: Tone = "plain"
    picture: str = ""
    """A suit or a card, drawn with the label."""
    result: Result | None = None


class KeyButton(QAbstractButton):
    """`unit` is the scale of the screen that it is on."""

    def __init__(self, parent: QWidget, face: Face | None = None, text_size: float = 21) -> None:
        super().__init__(parent)
        self.face = Face()
        self.unit = 1.0
        self.language = ENGLISH
        self.text_size = text_size
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.show_face(face or Face())

    def show_face(self, face: Face) -> None:
        if face != self.face:
            self.face = face
            self.setAccessibleName(f"{face.label} {face.picture}".strip())
            shown = face.result._replace(winner="") if face.result else ()
            self.setAccessibleDescription(" ".join(filter(None, shown)))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        face, unit, box = self.face, self.unit, QRectF(self.rect())
        fill, ink = _COLOURS[face.tone] if self.isEnabled() else (theme.PANEL, theme.FAINT)
        with painter_on(self) as painter:
            draw_box(painter, box, 10 * unit, fill.darker(130) if self.isDown() else fill)
            room = box.adjusted(6 * unit, 4 * unit, -6 * unit, -4 * unit)
            if face.result and room.width() > 2 * room.height():
                beside = room.adjusted(room.width() * 0.68, 0, 0, 0)
                room.setRight(beside.left())
                self._paint_result(painter, beside, face.result, ink)
                room = self._paint_key(painter, room, fill, ink)
            elif face.result:
                room = self._paint_key(painter, room, fill, ink)
                below = room.adjusted(0, room.height() - 4 * _RESULT_LINE * unit, 0, 0)
                room.setBottom(below.top())
                self._paint_result(painter, below, face.result, ink)
            elif face.key:
                room = self._paint_key(painter, room, fill, ink)
            if face.picture:
                caption = QRectF(room.x(), room.y(), room.width(), 18 * unit * bool(face.label))
                draw_text(painter, caption, face.label, 15 * unit, ink, CENTRE)
                self._paint_picture(painter, room.adjusted(0, caption.height(), 0, 0), ink)
            else:
                size = self.text_size * unit * (1.3 if face.tone == "main" else 1)
                draw_text(painter, room, face.label, size, ink, CENTRE, bold=True, wrap=True)

    def _paint_key(self, painter: QPainter, room: QRectF, fill: QColor, ink: QColor) -> QRectF:
        """Under the label, or beside it on a low button. Returns the room that is left."""
        unit, name = self.unit, _CAPS.get(self.face.key, self.face.key)
        name = _NAMED_CAPS[name](self.language) if name in _NAMED_CAPS else name
        if not name:
            return room.adjusted(0, 0, 0, -30 * unit)
        width = max(text_width(name, 19 * unit, bold=True) + 16 * unit, 32 * unit)
        cap = QRectF(room.center().x() - width / 2, room.bottom() - 29 * unit, width, 26 * unit)
        left = room.adjusted(0, 0, 0, -30 * unit)
        if room.height() < 52 * unit:
            cap.moveCenter(QPointF(room.right() - width / 2 - 4 * unit, room.center().y()))
            left = room.adjusted(0, 0, -width - 6 * unit, 0)
        draw_box(painter, cap, 6 * unit, ink)
        draw_text(painter, cap, name, 19 * unit, fill, CENTRE, bold=True)
        return left

    def _paint_result(self, painter: QPainter, room: QRectF, result: Result, ink: QColor) -> None:
        step = room.height() / 4

        def line(number: int) -> QRectF:
            return QRectF(room.x(), room.y() + number * step, room.width(), step)

        draw_text(painter, line(0), result.totals, step, ink, CENTRE, bold=True)
        if result.winner:
            fill, chip_ink = _WINNERS[result.winner]
            draw_box(painter, line(1), step / 4, fill)
            draw_text(painter, line(1), result.winner_name, step * 0.8, chip_ink, CENTRE, bold=True)
        draw_text(painter, line(2), result.colour, step * 0.85, ink, CENTRE)
        draw_text(painter, line(3), result.surplus, step * 0.85, ink, CENTRE, bold=True)

    def _paint_picture(self, painter: QPainter, room: QRectF, ink: QColor) -> None:
        picture = self.face.picture
        if picture in SUITS:
            if picture in "HD" and self.isEnabled():
                ink = theme.CARD_RED if self.face.tone == "card" else theme.DANGER
            draw_suit(painter, room.center(), min(room.width(), room.height()) * 0.8, picture, ink)
        else:
            height = min(room.height() - 6 * self.unit, room.width() / ASPECT)
            corner = room.center() - QPointF(height * ASPECT / 2, height / 2)
            draw_card(painter, corner, picture, height)
