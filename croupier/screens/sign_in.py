"""Signing in: a name from the table's list, and a PIN, by touch or by a keypad alone."""

from collections.abc import Sequence
from functools import partial
from typing import Final

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QListWidget, QWidget

from croupier.locales import ENGLISH
from croupier.locales.phrases import Phrase
from croupier.locales.wording import Wording
from croupier.screens import theme
from croupier.screens.buttons import Face, KeyButton
from croupier.screens.cards import draw_suit
from croupier.screens.keypad import BACK, ENTER, Presses, key_name
from croupier.screens.link import TableLink
from croupier.screens.painting import CENTRE, draw_box, draw_text, painter_on
from croupier.screens.troubles import SCANNER_TYPING, trouble_text
from croupier.table.commands import MAX_NAME
from croupier.wire.link import Reply

WIDTH: Final = 860
HEIGHT: Final = 720

CONNECTING: Final = Phrase("Looking for the table…")
CHOOSE: Final = Phrase("Touch your name, or pick it with + and −.")
TYPE_PIN: Final = Phrase("Type your PIN, then Enter.")
CHECKING: Final = Phrase("Checking…")
NOBODY: Final = Phrase("Nobody may sign in here yet: use “croupier staff add --role {role}”.")
LOCKED_IDLE: Final = Phrase("Locked after five idle minutes. Sign in to go on.")
PIN: Final = Phrase("PIN")
ERASE: Final = Phrase("Erase")
SIGN_IN: Final = Phrase("Sign in")
REFUSALS: Final = {
    "wrong_pin": Phrase("Wrong PIN. Try again."),
    "locked": Phrase("Too many wrong PINs: this name is locked. Ask a supervisor."),
    "disabled": Phrase("This name has been disabled."),
    "cut_off": Phrase("The link was lost. Try again."),
}


class SignInPanel(QWidget):
    """Lists the staff of the given roles, and signs the link in. Show it while `link.member` is
    None. It lays itself out at any size."""

    def __init__(
        self, link: TableLink, roles: Sequence[str], parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self._link, self._roles = link, roles
        self._language = ENGLISH
        self._presses = Presses()
        self._pin = ""
        self._checking = False
        self._notice: Phrase | Wording | None = None
        self.names = QListWidget(self)
        self.names.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.names.setFrameShape(QFrame.Shape.NoFrame)
        self.names.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.names.currentRowChanged.connect(self._start_afresh)
        self.buttons = {key: KeyButton(self, Face(key), 34) for key in "789456123"}
        self.buttons |= {BACK: KeyButton(self), "0": KeyButton(self, Face("0"), 34)}
        self.buttons[ENTER] = KeyButton(self, text_size=17)
        for key, button in self.buttons.items():
            button.clicked.connect(partial(self.press, key))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.set_language(ENGLISH)
        link.welcomed.connect(self._list_staff)
        link.cut_off.connect(self._list_staff)
        link.signed_in.connect(self._start_afresh)
        link.signed_out.connect(self._hear_refusal)
        self._list_staff()

    def set_language(self, language: str) -> None:
        self._language = self.buttons[ENTER].language = language
        self.buttons[BACK].show_face(Face(ERASE(language), BACK))
        self.buttons[ENTER].show_face(Face(SIGN_IN(language), ENTER, "main"))
        self.update()

    def lock(self) -> None:
        """Sign out for idleness, and say so."""
        self._link.sign_out()
        self._notice = LOCKED_IDLE

    def tell_of_scanner(self) -> None:
        self._notice = SCANNER_TYPING
        self.update()

    @property
    def message(self) -> str:
        link = self._link
        if link.trouble is not None:
            return trouble_text(link, self._language)
        if link.welcome is None:
            return CONNECTING(self._language)
        if not self.names.count():
            return NOBODY(self._language, role=self._roles[0])
        step = CHECKING if self._checking else CHOOSE if self.names.currentRow() < 0 else TYPE_PIN
        return (self._notice or step)(self._language)

    def press(self, key: str) -> None:
        row, count = self.names.currentRow(), self.names.count()
        if self._checking or not count:
            return
        if key in ("+", "-"):
            self.names.setCurrentRow((row + 1 if key == "+" else max(row, 0) - 1) % count)
        elif key == BACK:
            self._pin = self._pin[:-1]
        elif key.isdigit() and row >= 0:
            self._pin, self._notice = (self._pin + key)[:MAX_NAME], None
        elif key == ENTER and self._pin and self._link.trouble is None:
            pin, self._pin, self._checking = self._pin, "", True
            self._link.sign_in(self.names.item(row).text(), pin)
        self.update()

    def _list_staff(self) -> None:
        staff = self._link.welcome.staff if self._link.welcome else ()
        names = sorted((each.name for each in staff if each.role in self._roles), key=str.casefold)
        if names != [self.names.item(row).text() for row in range(self.names.count())]:
            self.names.clear()
            self.names.addItems(names)
            self.names.setCurrentRow(0 if len(names) == 1 else -1)
            self._lay_out()
        self.update()

    def _start_afresh(self) -> None:
        self._pin, self._checking, self._notice = "", False, None
        self.update()

    def _hear_refusal(self, refusal: Reply | None) -> None:
        self._start_afresh()
        if refusal is not None:
            verbatim = refusal.message.replace("{", "{{").replace("}", "}}")
            known = REFUSALS.get(refusal.code)
            # Only the table knows how long a lock will last.
            worded = refusal.wording if refusal.code == "locked" or not known else None
            self._notice = worded or known or Phrase(verbatim)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        arrows: dict[int, str] = {Qt.Key.Key_Down: "+", Qt.Key.Key_Up: "-"}
        key = key_name(event) or arrows.get(event.key())
        if key is None:
            event.ignore()
        elif self._presses.is_fresh(event):
            self.press(key)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._presses.note_release(event)
        event.ignore()

    def showEvent(self, event: QShowEvent) -> None:
        self.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _unit(self) -> float:
        return min(self.width() / WIDTH, self.height() / HEIGHT)

    def _box(self, x: float, y: float, width: float, height: float) -> QRectF:
        unit = self._unit()
        left, top = (self.width() - WIDTH * unit) / 2, (self.height() - HEIGHT * unit) / 2
        return QRectF(left + x * unit, top + y * unit, width * unit, height * unit)

    def _lay_out(self) -> None:
        unit = self._unit()
        self.names.setGeometry(self._box(42, 192, 376, 416).toRect())
        self.names.setFont(theme.font(round(28 * unit), bold=True))
        self.names.setStyleSheet(
            f"QListWidget {{ background: {theme.PANEL.name()}; color: {theme.IVORY.name()} }}"
            f"::item {{ padding-left: {14 * unit:.0f}px; border-radius: {8 * unit:.0f}px }}"
            f"::item:selected {{ background: {theme.GOLD.name()}; color: {theme.INK.name()} }}"
            f"QScrollBar {{ width: {32 * unit:.0f}px }}"
        )
        for row in range(self.names.count()):
            self.names.item(row).setSizeHint(QSize(1, round(64 * unit)))
        for index, button in enumerate(self.buttons.values()):
            line, column = divmod(index, 3)
            button.unit = unit
            button.setGeometry(self._box(450 + column * 130, 268 + line * 90, 120, 82).toRect())

    def paintEvent(self, event: QPaintEvent) -> None:
        unit, box, welcome = self._unit(), self._box, self._link.welcome
        wrong = self._link.trouble or self._notice not in (None, LOCKED_IDLE)
        with painter_on(self) as painter:
            painter.fillRect(self.rect(), theme.NIGHT)
            for index, suit in enumerate("SHCD"):
                colour = theme.CARD_RED if suit in "HD" else theme.IVORY
                centre = box(376 + index * 36, 40, 0, 0).topLeft()
                draw_suit(painter, centre, 22 * unit, suit, colour)
            title = "Trente et Quarante"
            draw_text(
                painter, box(0, 58, WIDTH, 70), title, 58 * unit, theme.GOLD, CENTRE, spoken=True
            )
            table = welcome.info.title if welcome else ""
            draw_text(painter, box(0, 128, WIDTH, 34), table, 24 * unit, theme.MUTED, CENTRE)
            draw_box(painter, box(30, 180, 400, 440), 14 * unit, theme.PANEL)
            field = box(450, 180, 380, 78)
            draw_box(painter, field, 10 * unit, theme.PANEL, theme.LINE, 2 * unit)
            dots = "•" * len(self._pin)
            size, colour = (64, theme.IVORY) if dots else (26, theme.FAINT)
            draw_text(painter, field, dots or PIN(self._language), size * unit, colour, CENTRE)
            colour = theme.DANGER if wrong else theme.IVORY
            draw_text(
                painter, box(10, 632, 840, 72), self.message, 26 * unit, colour, CENTRE, wrap=True
            )
