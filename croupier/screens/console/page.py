"""What the console shows once signed in, laid out for any size of screen."""

from typing import Final

from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from croupier.screens.console import banner
from croupier.screens.console.chat import Chat, ChatPanel, height_of
from croupier.screens.console.dock import GAP, Dock, Places
from croupier.screens.console.felt import Felt
from croupier.screens.console.menus import Menu
from croupier.screens.console.panel import Box
from croupier.screens.console.recent import History, Recent
from croupier.screens.console.shoe import ShoeGauge, count
from croupier.screens.console.situation import Situation
from croupier.screens.console.stakes import Stakes, money
from croupier.screens.console.status import Lamps, lamps
from croupier.screens.console.strips import Strips, room_for, strips

WIDTH: Final = 1280
HEIGHT: Final = 720
SIDE: Final = 292
SHOE: Final = 84
STAKES: Final = 156
BUTTONS: Final = 88
DOT: Final = 96
CHOICES: Final = 176
LAMPS: Final = 48


def banner_place(widget: QWidget) -> tuple[Box, float]:
    """And the unit, for a widget that fills the window."""
    unit = min(widget.width() / WIDTH, widget.height() / HEIGHT)
    return (GAP, GAP, widget.width() / unit - 2 * GAP, banner.HEIGHT), unit


class ConsolePage(QWidget):
    tapped = Signal(str, QRect)
    """A button's key, and where the button is."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.banner, self.strips, self.felt = banner.Banner(self), Strips(self), Felt(self)
        self.shoe, self.stakes, self.recent = ShoeGauge(self), Stakes(self), Recent(self)
        self.lamps, self.dock = Lamps(self), Dock(self, self.tapped.emit)
        self.menu, self._strips_room = Menu(), 0
        self.chat = ChatPanel(self)
        self.chat.hide()
        self._recent_place: Box = (0, 0, 0, 0)

    def show_situation(self, now: Situation, menu: Menu, notice: str = "") -> None:
        stakes, lines = money(now), strips(now)
        self.felt.show_situation(now, stakes, covered=bool(menu.places))
        self.banner.display(banner.top(now, notice))
        self.strips.display(lines)
        self.shoe.display(count(now))
        self.stakes.display(stakes)
        self.recent.display(History(now.view.recent, now.language))
        self.lamps.display(lamps(now))
        if (menu, room_for(lines)) != (self.menu, self._strips_room):
            self.menu, self._strips_room, self.dock.language = menu, room_for(lines), now.language
            self._lay_out()

    def show_chat(self, chat: Chat) -> None:
        if chat != self.chat.shown:
            self.chat.display(chat)
            self._place_chat()

    def _place_chat(self) -> None:
        """Over the recent coups, and the stakes too if need be. It gives way to a hold's keys."""
        lines = self.chat.shown.lines if self.chat.shown and not self.menu.answers else ()
        left, top, width, height = self._recent_place
        rise = STAKES + GAP if lines and height_of(lines) > height else 0
        self.chat.place((left, top - rise, width, height + rise), self.recent.unit)
        self.chat.setVisible(bool(lines))
        self.recent.setVisible(not (lines or self.menu.answers))
        self.stakes.setVisible(not rise)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        top_box, unit = banner_place(self)
        right, bottom = self.width() / unit - GAP, self.height() / unit - GAP
        side = right - SIDE
        wide, top = side - 2 * GAP, banner.HEIGHT + 2 * GAP
        foot = bottom - LAMPS - GAP
        dock = CHOICES if self.menu.prompt and self.menu.row else BUTTONS
        felt_top, recent_top = top + self._strips_room, top + SHOE + STAKES + 2 * GAP
        felt = (GAP, felt_top, wide, foot - dock - GAP - felt_top)
        recent = (side, recent_top, SIDE, foot - BUTTONS - GAP - recent_top)
        self.banner.place(top_box, unit)
        self.strips.place((GAP, top, wide, self._strips_room - 1), unit)
        self.strips.setVisible(bool(self._strips_room))
        self.felt.place(felt, unit)
        self.shoe.place((side, top, SIDE, SHOE), unit)
        self.stakes.place((side, top + SHOE + GAP, SIDE, STAKES), unit)
        self.recent.place(recent, unit)
        self._recent_place = recent
        self._place_chat()
        self.lamps.place((GAP, bottom - LAMPS, wide, LAMPS), unit)
        places = Places(
            row=(GAP, foot - dock, wide - DOT - GAP, dock),
            dot=(side - GAP - DOT, foot - BUTTONS, DOT, BUTTONS),
            main=(side, foot - BUTTONS, SIDE, BUTTONS),
            answers=recent,
            corner=(side, bottom - LAMPS, SIDE, LAMPS),
            felt=felt,
        )
        self.dock.lay(self.menu, places, unit)
