"""What the console shows once signed in, laid out for any size of screen."""

from typing import Final

from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from croupier.screens.console.banner import Banner
from croupier.screens.console.dock import GAP, Dock
from croupier.screens.console.felt import Felt
from croupier.screens.console.menus import Menu
from croupier.screens.console.recent import History, Recent
from croupier.screens.console.shoe import ShoeGauge, count
from croupier.screens.console.situation import Situation
from croupier.screens.console.stakes import Stakes, money
from croupier.screens.console.status import Lamps, lamps

WIDTH: Final = 1280
HEIGHT: Final = 720
BANNER: Final = 152
SIDE: Final = 292
SHOE: Final = 84
STAKES: Final = 156
BUTTONS: Final = 88
QUESTION: Final = 196
LAMPS: Final = 48


class ConsolePage(QWidget):
    tapped = Signal(str, QRect)
    """A button's key, and where the button is."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.banner, self.felt = Banner(self), Felt(self)
        self.shoe, self.stakes, self.recent = ShoeGauge(self), Stakes(self), Recent(self)
        self.lamps, self.dock = Lamps(self), Dock(self, self.tapped.emit)
        self.menu = Menu((), ())

    def show_situation(self, now: Situation, menu: Menu, notice: str = "") -> None:
        stakes = money(now)
        self.felt.show_situation(now, stakes)
        self.banner.show_situation(now, notice)
        self.shoe.display(count(now))
        self.stakes.display(stakes)
        self.recent.display(History(now.view.recent, now.language))
        self.lamps.display(lamps(now))
        if menu != self.menu:
            self.menu, self.dock.language = menu, now.language
            self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        unit = min(self.width() / WIDTH, self.height() / HEIGHT)
        right, bottom = self.width() / unit - GAP, self.height() / unit - GAP
        side = right - SIDE
        wide, top = side - 2 * GAP, BANNER + 2 * GAP
        foot = bottom - LAMPS - GAP
        dock = QUESTION if self.menu.prompt else BUTTONS
        recent = top + SHOE + STAKES + 2 * GAP
        self.banner.place((GAP, GAP, right - GAP, BANNER), unit)
        self.felt.place((GAP, top, wide, foot - dock - GAP - top), unit)
        self.shoe.place((side, top, SIDE, SHOE), unit)
        self.stakes.place((side, top + SHOE + GAP, SIDE, STAKES), unit)
        self.recent.place((side, recent, SIDE, foot - BUTTONS - GAP - recent), unit)
        self.lamps.place((GAP, bottom - LAMPS, wide, LAMPS), unit)
        row, main = (GAP, foot - dock, wide, dock), (side, foot - BUTTONS, SIDE, BUTTONS)
        self.dock.lay(self.menu, row, main, (side, bottom - LAMPS, SIDE, LAMPS), unit)
