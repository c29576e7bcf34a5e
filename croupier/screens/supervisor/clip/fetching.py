"""Fetching one coup's clip at a time over the link, into a file that has no name."""

import contextlib
import hashlib
import os
import shutil
import tempfile
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any, Final

from PySide6.QtCore import QObject, QTimer, Signal

from croupier.screens.supervisor.language import language, tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.wire.queries import Query
from croupier.wire.queries.clips import PIECES_AT_ONCE, ClipPiece, FindClip, FoundClip, pieces_of
from croupier.wire.queries.replies import Clip

BEGINNING_BYTES: Final = 1 << 20
"""Enough for the index and the first frame, which can be shown while the rest comes."""


class ClipFile:
    """With no name, it goes when it is closed or the screen dies. Raises OSError."""

    def __init__(self, clip: Clip) -> None:
        self.clip, self.size = clip, 0
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._digest = hashlib.sha256()
        self._early: dict[int, bytes] = {}

    @property
    def path(self) -> str:
        return f"/dev/fd/{self._file.fileno()}"

    @property
    def is_whole(self) -> bool:
        return self.size == self.clip.size and self._digest.hexdigest() == self.clip.sha256

    def add(self, piece: ClipPiece) -> None:
        self._early[piece.offset] = piece.data
        while data := self._early.pop(self.size, None):
            self._file.write(data)
            self._digest.update(data)
            self.size += len(data)
        self._file.flush()

    def save(self, path: Path, link: SupervisorLink) -> None:
        """In a thread, with a handle of its own, so the supervisor may move on meanwhile."""
        handle, coup = os.dup(self._file.fileno()), self.clip.coup

        def copy() -> None:
            draft = Path(f"{path}.draft")
            try:
                shutil.copyfile(f"/dev/fd/{handle}", draft)
                draft.replace(path)
            except OSError as error:
                with contextlib.suppress(OSError):
                    draft.unlink()
                news = tr("{path} cannot be written: {cause}.", path=path, cause=error.strerror)
                link.told.emit(news, False)
            else:
                news = tr("The clip of coup {coup} is saved as {path}.", coup=coup, path=path)
                link.told.emit(news, True)
            finally:
                os.close(handle)

        threading.Thread(target=copy).start()

    def close(self) -> None:
        with contextlib.suppress(OSError):  # A full disk, which has been told of.
            self._file.close()


class Fetch(QObject):
    """A new clip is asked for only when the table has answered for the last, so none pile up."""

    changed = Signal()
    playable = Signal(object)
    """A `ClipFile`: when a large one has begun, and when it is whole and matches its hash.

    Or None. Whichever came before is closed straight afterwards."""

    def __init__(self, link: SupervisorLink, parent: QObject) -> None:
        super().__init__(parent)
        self._link = link
        self.coup: int | None = None
        self.found: FoundClip | None = None
        """What `file` is."""
        self.file: ClipFile | None = None
        self.coming: ClipFile | None = None
        self.is_busy = False
        self.refusal = ""
        self._to_ask: deque[tuple[Query, Callable[[Any], None]]] = deque()
        self._unanswered = self._attempt = 0
        self._when_complete = QTimer(self, singleShot=True)
        self._when_complete.timeout.connect(self.again)
        files = self._files = set[ClipFile]()
        self.destroyed.connect(lambda: _close(files))

    def want(self, coup: int | None) -> None:
        self.coup = coup
        self._offer(None, None)
        self.again()

    def again(self) -> None:
        """What is on show stays until there is something to put in its place."""
        self._stop("")
        if self.coup is not None:
            self.is_busy = True
            self._to_ask.append((FindClip(coup=self.coup), self._take_found))
            self._ask()
        self.changed.emit()

    def _stop(self, refusal: str) -> None:
        self._attempt += 1
        self._to_ask.clear()
        self._when_complete.stop()
        self.coming, self.is_busy, self.refusal = None, False, refusal
        if self.file and not self.file.is_whole:
            self._offer(None, None)
        self._close_unused()

    def _ask(self) -> None:
        while self._to_ask and self._unanswered < (PIECES_AT_ONCE if self.coming else 1):
            self._send(*self._to_ask.popleft())

    def _send(self, query: Query, then: Callable[[Any], None]) -> None:
        attempt = self._attempt

        def hear(take: Callable[[Any], None], answer: object) -> None:
            self._unanswered -= 1
            if attempt == self._attempt:
                try:
                    take(answer)
                except OSError as error:
                    why = error.strerror
                    self._stop(tr("This computer cannot hold the clip: {cause}.", cause=why))
                self.changed.emit()
            self._ask()

        self._unanswered += 1
        self._link.ask(self, query, lambda it: hear(then, it), lambda why: hear(self._stop, why))

    def _take_found(self, found: FoundClip) -> None:
        if self.file and self.file.clip == found.clip:
            self.found = found
            self._finish(found)
            return
        file = self.coming = ClipFile(found.clip)
        self._files.add(file)

        def take(piece: ClipPiece) -> None:
            file.add(piece)
            if file.is_whole:
                self._offer(file, found)
                self._finish(found)
            elif not (self._to_ask or self._unanswered):
                self._stop(tr("The clip does not match its SHA-256, so it is not shown."))
            elif self.file is None and file.size >= BEGINNING_BYTES:
                self._offer(file, found)

        self._to_ask.extend((piece, take) for piece in pieces_of(found.clip, language()))

    def _finish(self, found: FoundClip) -> None:
        self._stop("")
        if found.complete_in_ms is not None:
            self._when_complete.start(found.complete_in_ms)

    def _offer(self, file: ClipFile | None, found: FoundClip | None) -> None:
        self.file, self.found = file, found
        self.playable.emit(file)
        self._close_unused()

    def _close_unused(self) -> None:
        _close(unused := self._files - {self.file, self.coming})
        self._files -= unused


def _close(files: set[ClipFile]) -> None:
    for file in files:
        file.close()
