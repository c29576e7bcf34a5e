"""The sound of a hold: two falling notes, or the system's bell where Qt finds no loudspeaker."""

import contextlib
import math
from array import array
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Final

from PySide6.QtCore import QBuffer, QIODevice, QObject, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QAudioDevice, QAudioSink

RATE_HZ: Final = 44_100
NOTES_HZ: Final = (988, 740)
NOTE_S: Final = 0.3
LOOK_MS: Final = 5_000
"""How often to look for a loudspeaker that has been plugged in or pulled out."""


@cache
def samples() -> bytes:
    """One channel of 16 bits."""
    moments = [n / RATE_HZ for n in range(round(NOTE_S * RATE_HZ))]
    wave = (
        math.sin(math.tau * hertz * t) * min(t / 0.005, 1) * (1 - t / NOTE_S) ** 2
        for hertz in NOTES_HZ
        for t in moments
    )
    return array("h", (round(level * 24_000) for level in wave)).tobytes()


class Chime(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._sound = QBuffer(self)
        self._sound.setData(samples())
        self._sound.open(QIODevice.OpenModeFlag.ReadOnly)
        self._sink: QAudioSink | None = None
        # Now, since Qt takes a while to find the loudspeakers the first time.
        self._loudspeaker = _find_loudspeaker()
        self._looking = QTimer(self, interval=LOOK_MS)
        self._looking.timeout.connect(self._look)
        self._looking.start()

    @property
    def is_audible(self) -> bool:
        """The system's bell does not count: a kiosk has none."""
        return self._loudspeaker is not None

    def ring(self) -> None:
        if self._sink is not None:
            self._sink.reset()
            self._sink.deleteLater()
            self._sink = None
        self._look()
        if self._loudspeaker is None:
            QApplication.beep()
        else:
            self._sink = self._open_sink(self._loudspeaker)
            self._sound.seek(0)
            self._sink.start(self._sound)

    def _look(self) -> None:
        self._loudspeaker = _find_loudspeaker()

    def _open_sink(self, loudspeaker: "QAudioDevice") -> "QAudioSink":
        from PySide6.QtMultimedia import QAudioFormat, QAudioSink

        form = QAudioFormat()
        form.setSampleRate(RATE_HZ)
        form.setChannelCount(1)
        form.setSampleFormat(QAudioFormat.SampleFormat.Int16)
        return QAudioSink(loudspeaker, form, self)


def _find_loudspeaker() -> "QAudioDevice | None":
    with _quietly():
        try:
            from PySide6.QtMultimedia import QMediaDevices
        except ImportError:
            return None
        device = QMediaDevices.defaultAudioOutput()
    return None if device.isNull() else device


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """Qt warns of each sound system that it does not find."""
    handler = qInstallMessageHandler(lambda *_: None)
    try:
        yield
    finally:
        qInstallMessageHandler(handler)
