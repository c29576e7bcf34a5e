"""A supervisor at the real screen, and a player on the real feed."""

import contextlib
import itertools
import json

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel
from websockets.sync.client import connect

from croupier.client.target import find_table
from croupier.screens.supervisor.forms import Form
from croupier.screens.supervisor.window import SupervisorWindow
from croupier.screens.theme import apply_theme
from tests.harness import PIN, until

_ids = itertools.count(1)


def wait(condition):
    """Let Qt run until the condition holds, and return its value."""

    def holds():
        QTest.qWait(1)
        return condition()

    return until(holds, what=condition.__code__)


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
    columns = range(model.columnCount())
    return [[model.index(row, n).data() for n in columns] for row in range(model.rowCount())]


class Sitting:
    def __init__(self, *tables, **options):
        apply_theme(QApplication.instance())
        self.window = SupervisorWindow([find_table(table.dir) for table in tables], **options)
        self.window.show()
        self.tiles = self.window.live.tiles
        self.tile = self.tiles[0]

    def close(self):
        self.window.close()
        self.window.deleteLater()
        QTest.qWait(1)

    def sign_in(self, name="simon", pin=PIN):
        panel = self.window.sign_ins[self.window.desk]
        (item,) = wait(lambda: panel.names.findItems(name, Qt.MatchFlag.MatchExactly))
        panel.names.setCurrentItem(item)
        QTest.keyClicks(panel, pin)
        QTest.keyClick(panel, Qt.Key.Key_Return)
        wait(lambda: self.window.desk.live and self.window.desk.state.archive_online)
        return self

    @property
    def page(self):
        return self.window.stack.currentWidget()

    @property
    def forms(self):
        return [each for each in self.window.findChildren(Form) if each.isVisible()]

    def form(self):
        (form,) = wait(lambda: self.forms)
        return form

    def commit(self, **fields):
        """Fill in the open form, and see it through."""
        form = self.form()
        for title, text in fields.items():
            write(form.fields[title.replace("_", " ").capitalize()], text)
        click(form, form.commit.text())
        wait(lambda: not self.forms)

    def sees(self, text, within=None):
        wait(lambda: text in words(within or self.window))


class Player:
    def __init__(self, feed):
        self._feed = feed

    def next(self, *kinds):
        while (message := json.loads(self._feed.recv(60)))["type"] not in kinds:
            pass
        return message

    def send(self, kind, **fields):
        self._feed.send(json.dumps({"type": kind, "id": f"m{next(_ids)}", **fields}))

    def bet(self, coup, **stakes):
        self.send("bet", coup=coup, bets=[{"on": on, "stake": n} for on, n in stakes.items()])
        return self.next("accepted", "refused")

    def query(self, coup, text):
        self.send("dispute", coup=coup, text=text)
        assert self.next("answer")["ok"]


@contextlib.contextmanager
def playing(table, name, cents=100_00):
    table.fund(name, cents)
    table.until(lambda view: view.gateways)
    with connect(table.feed, max_queue=None, proxy=None) as feed:
        player = Player(feed)
        feed.send(json.dumps({"type": "hello", "token": table.token(name)}))
        player.next("state")
        yield player
