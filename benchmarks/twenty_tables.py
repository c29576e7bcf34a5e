"""The supervisor's screen with twenty tables, beside the same screen with one of them.

Each table is a real `croupier serve` with 800 coups behind it, and goes on dealing by the clock.
They all share this machine with the screen, as a studio's would not. Each time runs from the
supervisor's action to the end of the paint that follows the last table's answer. The screen's own
processor time is then measured apart: it is the share that faster tables would not shorten.
"""

import contextlib
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Final

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from benchmarks.long_history import PIN, SUPERVISOR, built
from benchmarks.stage import serving
from benchmarks.supervisor import ROUNDS, compare, medians_ms, start_qt, until
from croupier.folder import Folder
from croupier.link.target import find_table
from croupier.screens.supervisor.alarms import AlarmsPage
from croupier.screens.supervisor.log import LogPage
from croupier.screens.supervisor.players import PlayersPage
from croupier.screens.supervisor.reports import ReportsPage
from croupier.screens.supervisor.review import ReviewPage
from croupier.screens.supervisor.window import SupervisorWindow
from croupier.table import commands as cmd

TABLES: Final = 20
COUPS: Final = 800


def _copy(original: Folder, parent: Path, number: int) -> Folder:
    folder = Folder(Path(shutil.copytree(original.path, parent / str(number))))
    table = f'[table]\nname = "Table {number}"\nmode = "timed"\n'
    folder.settings.write_text(table + folder.settings.read_text())
    return folder


def _sit(folders: list[Folder]) -> Iterator[str]:
    window = SupervisorWindow([find_table(str(folder.path)) for folder in folders])
    links, last = window.links, window.links[-1]

    def shown(condition: Callable[[], object] = lambda: True) -> None:
        QApplication.processEvents()  # A page may put its questions off until the next turn.
        until(lambda: condition() and not any(link.is_waiting for link in links))
        window.repaint()

    with contextlib.closing(window):
        window.show()
        shown(lambda: all(link.outline for link in links))
        yield "open the window"
        links[0].sign_in(SUPERVISOR.name, PIN)
        shown(lambda: all(link.live and link.state and link.state.archive_online for link in links))
        yield ""  # A PIN is slow to check on purpose.
        review = window.open_page(ReviewPage)
        shown(lambda: review.results.records)
        yield "open Review, with the last coup's record"
        for name, box, text in (
            ("player", review.player, "cleo"),
            ("croupier", review.croupier, "colin"),
        ):
            box.setText(text)
            review.search()
            shown(lambda: review.record.timeline.records)
            yield f"search by {name}, and show the first"
            box.clear()
        for kind in (AlarmsPage, PlayersPage, ReportsPage, LogPage):
            window.open_page(kind)
            shown()
            yield f"open {kind.__name__.removesuffix('Page')}"
        last.command(cmd.Pause())
        shown(lambda: last.state and last.state.holds and window.banner.isVisible())
        yield "hold the last table, and show the band"
        last.command(cmd.Resume())
        shown()
        yield ""
        window.tabs.setCurrentIndex(0)
        shown()
        yield "go back to Live"
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def main(quick: bool = False) -> None:
    start_qt()
    original, tables = built(COUPS), 3 if quick else TABLES
    with tempfile.TemporaryDirectory() as parent, contextlib.ExitStack() as stack:
        folders = [_copy(original, Path(parent), number + 1) for number in range(tables)]
        stack.enter_context(serving(folders[0]))
        baseline = medians_ms(partial(_sit, folders[:1]))
        for folder in folders[1:]:
            stack.enter_context(serving(folder))
        measured = medians_ms(partial(_sit, folders))
        own = medians_ms(partial(_sit, folders), time.thread_time)
    print(f"{f'median of {ROUNDS}':<44}{1:>10}{tables:>10} tables")
    compare(baseline, measured)
    print(f"the screen's own processor time, with {tables} tables")
    for name, ms in own.items():
        print(f"{name:<54}{ms:>7.0f} ms")
