"""Playing a clip: where it has got to, and the frame that belongs there."""

from typing import Final

from PySide6.QtCore import QElapsedTimer, QObject, QTimer, QUrl, Signal
from PySide6.QtGui import QImage
from PySide6.QtMultimedia import QMediaPlayer, QVideoFrame, QVideoSink

from croupier.screens.supervisor.clip.span import Span
from croupier.screens.supervisor.language import tr

TICK_MS: Final = 40
_Status: Final = QMediaPlayer.MediaStatus


class Playback(QObject):
    """It keeps the position itself, since Qt's stands still in a gap and stops at the file's ends.

    Each file has a player of its own, so no frame of one can arrive while another is on show.
    """

    changed = Signal()
    advanced = Signal()
    """By playing."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.span: Span | None = None
        self.position = 0
        self.frame: QVideoFrame | None = None
        self.frame_position = self._frame_end = 0
        self.fault = ""
        self._image: QImage | None = None
        self._player: QMediaPlayer | None = None
        self._is_whole = False
        self._origin: int | None = None
        """The position that Qt calls 0, which is known from the first frame. If the file begins
        with a wait, Qt leaves that out."""
        self._last = 0
        """The last position at which Qt has a frame to show."""
        self._left_behind = -1
        """Qt's time for the frame that was on show at the last jump."""
        self._since_tick = QElapsedTimer()
        self._ticker = QTimer(self, interval=TICK_MS)
        self._ticker.timeout.connect(self._tick)

    @property
    def is_ready(self) -> bool:
        return self._origin is not None and self._is_whole and not self.fault

    @property
    def is_playing(self) -> bool:
        return self._ticker.isActive()

    @property
    def image(self) -> QImage | None:
        """Made only when it is painted, so a slow machine drops frames and keeps time."""
        if self._image is None and self.frame:
            self._image = self.frame.toImage()
        return self._image

    def close(self) -> None:
        self._drop_player()
        self._ticker.stop()
        self.span, self.position, self.frame, self._image = None, 0, None, None
        self.changed.emit()

    def open(self, path: str, span: Span, *, is_whole: bool) -> None:
        """A fuller copy of the clip that is open carries on from the same moment."""
        self._drop_player()
        old, self.span, self._is_whole = self.span, span, is_whole
        self.position = span.position_of(old.time_at(self.position)) if old else span.first
        player = self._player = QMediaPlayer(self)
        if not player.isAvailable():
            self._fail(QMediaPlayer.Error.ResourceError, tr("Qt has no media backend"))
            return
        sink = QVideoSink(player)
        sink.videoFrameChanged.connect(self._take_frame)
        player.setVideoSink(sink)
        player.mediaStatusChanged.connect(self._take_status)
        player.errorOccurred.connect(self._fail)
        player.setSource(QUrl.fromLocalFile(path))
        self.changed.emit()

    def go_to(self, position: int) -> None:
        """Outside the clip it stops. While the file is on its way, it goes there on arrival."""
        self.position = position
        if self.span and position not in self.span:
            self._ticker.stop()
        self._cue()

    def play(self) -> None:
        if self.span and self.is_ready:
            if not self.span.first <= self.position < self._last:
                self.position = self.span.first
            self._ticker.start()
            self._cue()

    def pause(self) -> None:
        if self.is_playing:
            self._ticker.stop()
            self._cue()

    def toggle(self) -> None:
        (self.pause if self.is_playing else self.play)()

    def _cue(self) -> None:
        if (player := self._player) and self._origin is not None and self.is_ready:
            player.pause()
            player.setPosition(max(min(self.position, self._last) - self._origin, 0))
            self._left_behind = player.videoSink().videoFrame().startTime()
            if self.is_playing:
                self._since_tick.start()
                player.play()
        self.changed.emit()

    @property
    def _frame_holds_position(self) -> bool:
        return self.frame_position <= self.position <= self._frame_end

    def _tick(self) -> None:
        if self.is_ready and self._frame_holds_position:
            self._advance(min(self.position + self._since_tick.elapsed(), self._frame_end))

    def _advance(self, position: int) -> None:
        self.position = position
        self._since_tick.start()
        self.advanced.emit()
        self.changed.emit()

    def _take_frame(self) -> None:
        """The sink's newest, whichever frame this call was queued for."""
        if not (self._player and self.span):
            return
        if not (frame := self._player.videoSink().videoFrame()).isValid():
            return
        start, end = frame.startTime() // 1000, frame.endTime() // 1000
        if self._origin is None:
            self._origin = self.span.first - start
            self._last = self._origin + self._player.duration() - 1
            if self._is_whole and (self.is_playing or self.position != self.span.first):
                self._cue()
                return
        self.frame, self._image = frame, None
        self.frame_position, self._frame_end = self._origin + start, self._origin + end
        is_new = frame.startTime() != self._left_behind
        if self.is_playing and is_new and not self._frame_holds_position:
            self._advance(self.frame_position)
        else:
            self.changed.emit()

    def _take_status(self, status: QMediaPlayer.MediaStatus) -> None:
        if status == _Status.LoadedMedia and self._player and self._origin is None:
            self._player.pause()  # Which shows the first frame.
        elif status == _Status.EndOfMedia and self.span and self.is_playing:
            self._ticker.stop()
            self._advance(self.span.end)
        elif status == _Status.EndOfMedia and self.is_ready and self._last > 0:
            # Sent into the very last frame, Qt ends and leaves an earlier one on show.
            self._last -= TICK_MS
            QTimer.singleShot(0, self, self._cue)

    def _fail(self, _: QMediaPlayer.Error, cause: str) -> None:
        if self._is_whole:  # Only the whole file has to play.
            self._ticker.stop()
            self.fault = cause
            self.changed.emit()

    def _drop_player(self) -> None:
        player, self._player = self._player, None
        self._origin, self.fault = None, ""
        if player:
            player.blockSignals(True)
            player.setSource(QUrl())  # It lets go of the file now, before that is closed.
            player.deleteLater()
