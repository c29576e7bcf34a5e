"""The supervisor's screen on a year of play: how long each page takes to open, and a search.

A real `croupier serve` has `long_history`'s table, and the real window runs in this process, off
screen if there is no display. Each time runs from the supervisor's action to the end of the paint
that shows the answer. The baseline is a table that has dealt 800 coups, which fills the same rows.
"""

import contextlib
import os
import time
from collections.abc import Callable, Iterator
from statistics import median
from typing import Any, Final

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.long_history import PIN, SUPERVISOR, built
from benchmarks.stage import serving, verdict
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.link.target import find_table
from croupier.screens.launch import has_display
from croupier.screens.supervisor.listing import Listing
from croupier.screens.supervisor.log import LogPage
from croupier.screens.supervisor.reports import ReportsPage
from croupier.screens.supervisor.review import ReviewPage
from croupier.screens.supervisor.window import SupervisorWindow
from croupier.screens.theme import apply_theme

TARGET_MS: Final = 200
ROUNDS: Final = 7
_PATIENCE_S: Final = 120


def until(condition: Callable[[], object]) -> None:
    deadline, waker = time.monotonic() + _PATIENCE_S, QTimer(interval=100)
    waker.start()
    while not condition():
        if time.monotonic() > deadline:
            raise CroupierError("The supervisor's screen got no answer.")
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def _sit(folder: Folder) -> Iterator[str]:
    """One sitting. It yields the name of each thing as soon as that is on the screen."""
    window = SupervisorWindow([find_table(str(folder.path))])

    def shown(condition: Callable[[], object]) -> None:
        until(condition)
        window.repaint()

    def filled(listing: Listing[Any]) -> None:
        shown(lambda: listing.records)

    with contextlib.closing(window):
        window.show()
        shown(lambda: window.link.welcome)
        yield "open the window"
        window.link.sign_in(SUPERVISOR.name, PIN)
        shown(lambda: window.link.live and window.link.state and window.link.state.archive_online)
        yield ""  # A PIN is slow to check on purpose.
        review = window.open_page(ReviewPage)
        filled(review.record.timeline)
        yield "open Review, with the last coup's record"
        for name, box, text in (
            ("coup", review.coup, "400"),
            ("shoe", review.shoe, "2"),
            ("player", review.player, "cleo"),
            ("croupier", review.croupier, "colin"),
            ("time", review.period.until, "2025-01-01 09:00"),
        ):
            box.setText(text)
            review.search()
            filled(review.record.timeline)
            yield f"search by {name}, and show the first"
            box.clear()
        filled(window.open_page(ReportsPage).listing)
        yield "open Reports"
        filled(window.open_page(LogPage).listing)
        yield "open the Log"
    window.deleteLater()


def medians_ms(
    sit: Callable[[], Iterator[str]], clock: Callable[[], float] = time.perf_counter
) -> dict[str, float]:
    """The time that a sitting takes to yield each name. One that is empty is not timed."""
    times: dict[str, list[float]] = {}
    for _ in range(ROUNDS):
        began = clock()
        for name in sit():
            times.setdefault(name, []).append((clock() - began) * 1e3)
            began = clock()
    return {name: median(each) for name, each in times.items() if name}


def start_qt() -> None:
    if not has_display():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if QApplication.instance() is None:
        apply_theme(QApplication(["croupier"]))


def compare(baseline: dict[str, float], measured: dict[str, float]) -> None:
    for name, ms in measured.items():
        met = verdict(ms <= TARGET_MS)
        print(f"{name:<44}{baseline[name]:>7.0f} ms{ms:>7.0f} ms   {TARGET_MS} ms: {met}")


def _measure(folder: Folder) -> dict[str, float]:
    with serving(folder):
        return medians_ms(lambda: _sit(folder))


def main(quick: bool = False) -> None:
    start_qt()
    sizes = (800, 8_000 if quick else 800_000)
    baseline, year = map(_measure, list(map(built, sizes)))
    print(f"{f'median of {ROUNDS}':<44}{sizes[0]:>10,}{sizes[1]:>10,} coups")
    compare(baseline, year)
