"""The sound of a hold: two falling notes, or the system's bell where Qt finds no loudspeaker."""

import contextlib
import math
from array import array
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Final

from PySide6.QtCore import QBuffer, QIODevice, QObject, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QAudioSink

RATE_HZ: Final = 44_100
NOTES_HZ: Final = (988, 740)
NOTE_S: Final = 0.3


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
        # Now, since Qt takes a while to find the loudspeakers the first time.
        self._sink = self._find_sink()

    def ring(self) -> None:
        if self._sink is not None:
            self._sink.reset()
            self._sink.deleteLater()
        # Each time, since a loudspeaker may have been plugged in or pulled out.
        self._sink = self._find_sink()
        if self._sink is None:
            QApplication.beep()
        else:
            self._sound.seek(0)
            self._sink.start(self._sound)

    def _find_sink(self) -> "QAudioSink | None":
        with _quietly():
            try:
                from PySide6.QtMultimedia import QAudioFormat, QAudioSink, QMediaDevices
            except ImportError:
                return None
            device = QMediaDevices.defaultAudioOutput()
            if device.isNull():
                return None
            form = QAudioFormat()
            form.setSampleRate(RATE_HZ)
            form.setChannelCount(1)
            form.setSampleFormat(QAudioFormat.SampleFormat.Int16)
            return QAudioSink(device, form, self)


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """Qt warns of each sound system that it does not find."""
    handler = qInstallMessageHandler(lambda *_: None)
    try:
        yield
    finally:
        qInstallMessageHandler(handler)
