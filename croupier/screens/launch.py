"""Starting and stopping a screen. Importing this loads no Qt, so that it can explain a failure."""

import contextlib
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Final

from croupier import watchdog
from croupier.errors import CroupierError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication, QWidget

STOP_SIGNALS: Final = frozenset({signal.SIGINT, signal.SIGTERM})
NO_DISPLAY: Final = (
    "There is no display to open a window on: run this from a desktop, or use `croupier ctl`."
)
BAD_DISPLAY: Final = (
    "Qt cannot open a window: check that the display is running, and that Qt's system libraries "
    "(libxcb-cursor0, libxkbcommon-x11-0 and their kin) are installed."
)


def has_display() -> bool:
    named = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    return named or sys.platform in ("darwin", "win32")


def run_screen(build: Callable[[], "QWidget"], *, fullscreen: bool = False) -> int:
    """Show the window that `build` makes until it is closed, or until Ctrl-C or SIGTERM.

    `build` should import the window's module itself, which is safe by then.
    """
    # Qt aborts the process if KeyboardInterrupt is raised while it loads.
    with _hearing_signals() as reader:
        application = _start_qt()
        window = build()
        if fullscreen:
            window.showFullScreen()
        else:
            window.show()
        with _quitting_on(reader, application), _reporting_to_systemd():
            status = application.exec()
        window.close()
    return status


def _start_qt() -> "QApplication":
    if not has_display():
        raise CroupierError(NO_DISPLAY)
    try:
        for module in ("QtWidgets", "QtNetwork"):
            import_module(f"PySide6.{module}")
    except ImportError as error:
        raise CroupierError(
            f"Qt cannot be loaded ({error}): install its system libraries, "
            "such as libegl1, libgl1 and libdbus-1-3."
        ) from None
    from PySide6.QtWidgets import QApplication

    from croupier.screens.theme import apply_theme

    application = QApplication.instance()
    if not isinstance(application, QApplication):
        with _explaining_an_abort():
            application = QApplication(["croupier"])
    apply_theme(application)
    return application


@contextlib.contextmanager
def _explaining_an_abort() -> Iterator[None]:
    """Qt aborts the process if it cannot reach the display. Leave first, with a sentence."""
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler

    def heard(kind: QtMsgType, _context: object, _message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(BAD_DISPLAY, file=sys.stderr, flush=True)
            os._exit(1)

    qInstallMessageHandler(heard)
    try:
        yield
    finally:
        qInstallMessageHandler(None)


@contextlib.contextmanager
def _hearing_signals() -> Iterator[socket.socket]:
    """Ctrl-C and SIGTERM each leave their number on a socket, and do nothing else."""
    writer, reader = socket.socketpair()
    with writer, reader:
        writer.setblocking(False)
        old_writer = signal.set_wakeup_fd(writer.fileno())
        handlers = {each: signal.signal(each, lambda *_: None) for each in STOP_SIGNALS}
        try:
            yield reader
        finally:
            signal.set_wakeup_fd(old_writer)
            for number, handler in handlers.items():
                signal.signal(number, handler)


@contextlib.contextmanager
def _quitting_on(reader: socket.socket, application: "QApplication") -> Iterator[None]:
    from PySide6.QtCore import QSocketNotifier

    def heard() -> None:
        if not STOP_SIGNALS.isdisjoint(reader.recv(64)):
            application.exit(0)

    notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
    notifier.activated.connect(heard)
    try:
        yield
    finally:
        notifier.setEnabled(False)


@contextlib.contextmanager
def _reporting_to_systemd() -> Iterator[None]:
    """The watchdog is fed from Qt's loop, so a frozen window is restarted."""
    from PySide6.QtCore import QTimer

    timer = QTimer()
    timer.timeout.connect(lambda: watchdog.notify("WATCHDOG=1"))
    if seconds := watchdog.interval_s():
        timer.start(round(seconds * 1000))
    watchdog.notify("READY=1")
    try:
        yield
    finally:
        timer.stop()
        watchdog.notify("STOPPING=1")
