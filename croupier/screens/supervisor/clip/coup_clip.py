"""A coup's clip, kept in step with its timeline."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QWidget

from croupier.screens.supervisor import dialogs, words
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.clip.fetching import ClipFile, Fetch
from croupier.screens.supervisor.clip.playback import Playback
from croupier.screens.supervisor.clip.span import Span
from croupier.screens.supervisor.clip.viewer import Viewer
from croupier.screens.supervisor.language import tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Listing
from croupier.wire.queries.replies import Step, TimelinePage


class CoupClip(QWidget):
    marked = Signal()
    """Playing has moved the timeline's selection."""

    def __init__(self, link: SupervisorLink, timeline: Listing[Step]) -> None:
        super().__init__()
        self._link, self._timeline = link, timeline
        self.playback = Playback(self)
        self.fetch = Fetch(link, self)
        self._fetched_for: object = None
        self._positions: list[int] = []
        """Of the timeline's steps."""
        self._is_marking = False
        self.save = w.button(tr("MP4…"), self._choose_file)
        self.viewer = self._make_viewer(w.button(tr("Enlarge"), self.enlarge), self.save)
        self.setLayout(w.down(self.viewer))
        self._lay_out_larger()
        self.fetch.playable.connect(self._open)
        for part in (self.fetch, self.playback):
            part.changed.connect(self._refresh)
        self.playback.advanced.connect(self._mark)
        timeline.filled.connect(self._place_steps)
        timeline.selectionModel().currentRowChanged.connect(self._follow)
        for chosen_again in (timeline.clicked, timeline.activated):
            chosen_again.connect(self._follow)
        for area in (timeline, self.viewer.bar, self.large.bar):
            _on_key(area, "Space", self.playback.toggle)

    def _make_viewer(self, *buttons: QWidget) -> Viewer:
        viewer = Viewer(self.fetch, self.playback, *buttons)
        viewer.bar.actionTriggered.connect(lambda: self._scrub(viewer.bar.sliderPosition()))
        return viewer

    def _lay_out_larger(self) -> None:
        self.larger = QDialog(self)
        self.larger.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.step = w.label(bold=True)
        self.large = self._make_viewer(
            w.caption(tr("Click the picture, or turn the wheel, to magnify it.")),
            w.button(tr("Previous step"), lambda: self._step_by(-1)),
            w.button(tr("Next step"), lambda: self._step_by(1)),
            w.button(tr("Close"), self.larger.close),
        )
        self.larger.setLayout(w.down(self.step, (self.large, 1), gap=6, margin=10))
        picture = self.large.picture
        _on_key(self.larger, "Up", lambda: self._step_by(-1))
        _on_key(self.larger, "Down", lambda: self._step_by(1))
        _on_key(self.larger, "+", lambda: picture.magnify(picture.zoom * 1.5))
        _on_key(self.larger, "-", lambda: picture.magnify(picture.zoom / 1.5))

    def show_coup(self, page: TimelinePage) -> None:
        """It asks again once the coup has ended or its clip is kept, and after any refusal."""
        coup, fetch = page.summary.coup, self.fetch
        known, self._fetched_for = self._fetched_for, (page.summary.ended_at, page.clip)
        if coup != fetch.coup:
            title = tr("Coup {coup}", coup=coup)
            self.larger.setWindowTitle(f"{title} · {self._link.title}")
            fetch.want(coup)
        elif known != self._fetched_for or fetch.refusal:
            fetch.again()

    def keep_only(self, coup: int | None) -> None:
        if coup != self.fetch.coup:
            self.fetch.want(None)
            for viewer in (self.viewer, self.large):
                viewer.picture.magnify(1)

    def enlarge(self) -> None:
        self.larger.resize(self.window().size())
        self.larger.show()
        self.larger.activateWindow()
        self.large.bar.setFocus()
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.playback.pause()
        if not event.spontaneous():
            self.larger.close()

    def _open(self, file: ClipFile | None) -> None:
        if file is None:
            self.playback.close()
            return
        is_first = self.playback.span is None
        span = Span(file.clip, self._link.info.camera_delay_ms)
        self.playback.open(file.path, span, is_whole=file.is_whole)
        self._place_steps()
        if is_first and (step := self._timeline.current):
            self.playback.go_to(span.position_of(step.at))

    def _place_steps(self) -> None:
        span = self.playback.span
        self._positions = [span.position_of(s.at) for s in self._timeline.records] if span else []
        self._refresh()

    def _follow(self, row: QModelIndex) -> None:
        if self._is_marking:
            return
        if not row.isValid():
            self.playback.pause()
        elif span := self.playback.span:
            self.playback.go_to(span.position_of(self._timeline.records[row.row()].at))
        self._refresh()

    def _scrub(self, position: int) -> None:
        self.playback.go_to(position)
        self._mark()
        self._refresh()

    def _mark(self) -> None:
        """Select the last step that has happened, without going back to its moment."""
        positions, timeline = self._positions, self._timeline
        if len(positions) != len(timeline.records):
            return
        past = [(at, row) for row, at in enumerate(positions) if at <= self.playback.position]
        here = timeline.currentIndex().row()
        self._is_marking = True
        if not past:
            timeline.unpick()
        elif here < 0 or positions[here] != max(past)[0]:
            timeline.selectRow(max(past)[1])
        self._is_marking = False
        if timeline.currentIndex().row() != here:
            self.marked.emit()

    def _step_by(self, direction: int) -> None:
        row = self._timeline.currentIndex().row() + direction
        if 0 <= row < len(self._timeline.records):
            self._timeline.selectRow(row)

    def _refresh(self) -> None:
        formats, span, file = self._link.formats, self.playback.span, self.fetch.file
        ticks = [at for at in self._positions if span and at in span]
        self.viewer.refresh(formats, ticks)
        self.save.setEnabled(file is not None and file.is_whole)
        if self.larger.isVisible():
            self.large.refresh(formats, ticks)
            parts = [self.larger.windowTitle()] if self.fetch.coup else []
            if step := self._timeline.current:
                at = formats.instant(step.at, self._timeline.records[0].at)
                parts += [at, " ".join(words.step_text(step).split())]
            self.step.setText(" · ".join(parts))

    def _choose_file(self) -> None:
        coup, link = self.fetch.coup, self._link
        title, name = tr("Save coup {coup}", coup=coup), f"{link.info.id}-coup-{coup}.mp4"
        dialogs.choose_file(self, [link], title, name, lambda path: self._save_as(path, coup))

    def _save_as(self, path: Path, coup: int | None) -> None:
        if (file := self.fetch.file) and file.is_whole and file.clip.coup == coup:
            file.save(path, self._link)
        else:
            self._link.told.emit(tr("That clip is no longer on show, and was not saved."), False)


def _on_key(area: QWidget, key: str, then: Callable[[], object]) -> None:
    within = Qt.ShortcutContext.WidgetWithChildrenShortcut
    QShortcut(QKeySequence(key), area, context=within).activated.connect(then)
