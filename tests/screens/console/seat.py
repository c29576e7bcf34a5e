from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from croupier.link.target import find_table
from croupier.screens.buttons import KeyButton
from croupier.screens.console.guard import PAUSE_S
from croupier.screens.console.window import ConsoleWindow
from tests.screens.support import wait

KEYS = {
    "Enter": Qt.Key.Key_Enter,
    "Space": Qt.Key.Key_Space,
    "Shift": Qt.Key.Key_Shift,
    "Tab": Qt.Key.Key_Tab,
}


class Seat:
    """A croupier at the real console, whose pauses between presses take no real time."""

    def __init__(self, table, **options):
        self.table, self.rung, self._now = table, 0, 0.0
        self._key_ms = 0
        self.window = ConsoleWindow(find_table(table.dir), **options)
        self.window.guard.clock = lambda: self._now
        self.page, ring = self.window.page, self.window.chime.ring

        def count_and_ring():
            self.rung += 1
            ring()

        self.window.chime.ring = count_and_ring
        self.window.show()

    def close(self):
        self.window.close()
        self.window.deleteLater()
        QTest.qWait(1)

    @property
    def view(self):
        return self.window.link.state

    @property
    def banner(self):
        return self.page.banner.accessibleName()

    @property
    def rows(self):
        return [
            strip.accessibleName() for strip in (self.page.felt.rows.black, self.page.felt.rows.red)
        ]

    def sees(self, text, part=None):
        wait(lambda: text in (part or self.page.banner).accessibleName())

    def catch_up(self):
        """Wait for the answer to whatever was sent, and for the view that follows it."""
        answered = []
        self.window.link.query({}, answered.append)
        wait(lambda: answered)
        step = self.table.status().step
        wait(lambda: self.view.step >= step)

    def pause(self):
        self.catch_up()
        self._now += PAUSE_S

    def hit(self, key, *, repeat=False):
        self.send(key, after_ms=250, repeat=repeat)
        self.settle()

    def settle(self):
        wait(lambda: not self.window.scanner_guard.is_holding)

    def send(self, key, *, after_ms, repeat=False):
        """The key's own timestamp is so long after the last one's."""
        self._key_ms += after_ms
        for kind in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
            keypad = Qt.KeyboardModifier.KeypadModifier
            event = QKeyEvent(kind, KEYS.get(key) or ord(key), keypad, "", repeat)
            event.setTimestamp(self._key_ms)
            QApplication.sendEvent(self.window.currentWidget(), event)

    def press(self, keys):
        for key in keys.split():
            self.pause()
            self.hit(key)
        self.catch_up()

    def button(self, name):
        buttons = self.page.findChildren(KeyButton)
        (found,) = (each for each in buttons if each.isVisible() and each.accessibleName() == name)
        return found

    def tap(self, name):
        self.pause()
        QTest.mouseClick(self.button(name), Qt.MouseButton.LeftButton)
        self.catch_up()

    def scan(self, cards):
        self.table.scan(cards)
        self.catch_up()
