"""The picture and its controls. Review has one, and the larger view another, of the same clip."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from croupier.screens import theme
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.clip import wording
from croupier.screens.supervisor.clip.fetching import Fetch
from croupier.screens.supervisor.clip.picture import Picture
from croupier.screens.supervisor.clip.playback import Playback
from croupier.screens.supervisor.clip.position_bar import PositionBar
from croupier.screens.supervisor.language import tr
from croupier.screens.supervisor.words import Formats


class Viewer(QWidget):
    def __init__(self, fetch: Fetch, playback: Playback, *buttons: QWidget) -> None:
        super().__init__()
        self._fetch, self._playback = fetch, playback
        self.picture, self.bar = Picture(playback), PositionBar()
        self.play = w.button("", playback.toggle)
        self.again = w.button(tr("Fetch again"), fetch.again)
        self.time, self.source = w.label(size=14, bold=True), w.caption(wrap=True)
        self.time.setToolTip(tr("When this frame was filmed, by the table's clock."))
        self.setObjectName("compact")
        controls = w.across(self.play, (self.time, 1), *buttons, gap=6)
        about = w.across((self.source, 1), self.again, gap=6)
        self.setLayout(w.down((self.picture, 1), self.bar, controls, about, gap=3))
        self.picture.setFocusProxy(self.bar)
        self.picture.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def refresh(self, formats: Formats, ticks: Sequence[int]) -> None:
        fetch, playback, span = self._fetch, self._playback, self._playback.span
        self.picture.refresh(wording.notice(fetch, playback, formats))
        self.play.setText(tr("Pause") if playback.is_playing else tr("Play"))
        self.play.setEnabled(playback.is_ready)
        self.bar.setEnabled(span is not None and not playback.fault)
        at = wording.clock(span, playback.frame_position, formats) if span else ""
        self.time.setText("" if self.picture.notice else at)
        if span:
            self.bar.gaps, self.bar.ticks = span.gaps, ticks
            self.bar.setRange(span.start, span.end)
            self.bar.setValue(playback.position)
            self.bar.update()
        text, warns = wording.source(fetch)
        found = fetch.found
        self.source.setText(text)
        self.source.set_colour(theme.WARNING if warns else theme.MUTED)
        self.source.setToolTip(f"SHA-256 {found.clip.sha256}" if found else "")
        in_play = found is not None and not found.complete and found.complete_in_ms is None
        self.again.setVisible(bool(fetch.refusal) or in_play)
