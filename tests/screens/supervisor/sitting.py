"""A supervisor at the real screen."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel

from croupier.link.target import find_table
from croupier.screens.supervisor.dialogs import Form
from croupier.screens.supervisor.window import SupervisorWindow
from tests.harness import PIN
from tests.screens.support import wait


def click(within, text):
    """Press the one button with that text, once it can be pressed."""

    def found():
        buttons = within.findChildren(QAbstractButton)
        return [b for b in buttons if b.text() == text and b.isVisible() and b.isEnabled()]

    (button,) = wait(found)
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def write(box, text, *, enter=False):
    box.setText(text)
    if enter:
        QTest.keyClick(box, Qt.Key.Key_Return)


def words(within):
    """All that its labels show."""
    return "\n".join(each.text() for each in within.findChildren(QLabel) if each.isVisible())


def cells(listing):
    model = listing.model()
    columns = [n for n in range(model.columnCount()) if not listing.isColumnHidden(n)]
    return [[model.index(row, n).data() for n in columns] for row in range(model.rowCount())]


class Sitting:
    def __init__(self, *tables, **options):
        self.window = SupervisorWindow([find_table(table.dir) for table in tables], **options)
        self.window.show()
        self.rings = 0
        self.window.banner.rang.connect(self._count_ring)

    def _count_ring(self):
        self.rings += 1

    @property
    def tiles(self):
        return self.window.live.tiles

    @property
    def tile(self):
        return self.tiles[0]

    def close(self):
        self.window.close()
        self.window.deleteLater()
        QTest.qWait(1)

    def sign_in(self, name="simon", pin=PIN):
        panel = self.window.sign_ins[self.window.link]
        (item,) = wait(lambda: panel.names.findItems(name, Qt.MatchFlag.MatchExactly))
        panel.names.setCurrentItem(item)
        QTest.keyClicks(panel, pin)
        QTest.keyClick(panel, Qt.Key.Key_Return)
        wait(lambda: self.window.link.live and self.window.link.state.archive_online)
        return self

    @property
    def page(self):
        return self.window.stack.currentWidget()

    @property
    def forms(self):
        return [each for each in self.window.findChildren(Form) if each.isVisible()]

    def form(self):
        """The one on top."""
        return wait(lambda: self.forms)[-1]

    def commit(self, **fields):
        """Fill in the open form, and see it through."""
        form = self.form()
        for title, text in fields.items():
            write(form.fields[title.replace("_", " ").capitalize()], text)
        click(form, form.commit.text())
        wait(lambda: form not in self.forms)

    def open(self, kind):
        return self.window.open_page(kind)

    def sees(self, text, within=None):
        wait(lambda: text in words(within or self.window))
