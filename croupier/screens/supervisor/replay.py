"""A coup's rows, as it now stands or at any step of its timeline."""

from collections.abc import Iterable

from msgspec.structs import replace
from PySide6.QtWidgets import QSizePolicy, QWidget

from croupier.game.coup import ROW_TARGET
from croupier.screens import theme
from croupier.screens.rows import CoupRows
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor import words
from croupier.screens.supervisor.language import language, tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Listing
from croupier.table.state import Source
from croupier.wire.queries.replies import CoupSummary, Step


def mark_sources(rows: CoupRows, sources: Iterable[Source]) -> None:
    """Tag the cards on show that the reader did not give. There is a source for each."""
    remaining = iter(sources)
    for strip in (rows.black, rows.red):
        places = tuple(replace(place, source=next(remaining)) for place in strip.state.places)
        strip.show_state(strip.state._replace(places=places))


class Replay(QWidget):
    """It shows whichever step is selected in the timeline."""

    def __init__(self, link: SupervisorLink, timeline: Listing[Step]) -> None:
        super().__init__()
        self._link, self._timeline = link, timeline
        self._summary: CoupSummary | None = None
        self.rows = CoupRows()
        self.rows.language = language()
        self.rows.setMaximumHeight(200)
        self.back = w.button(tr("◀ Back"), lambda: self._step_by(-1))
        self.forward = w.button(tr("Next card ▶"), lambda: self._step_by(1))
        self.toggle = w.button("", self._toggle)
        self.strip = w.Strip()
        self.strip.setMinimumHeight(32)
        buttons = w.across(self.back, self.forward, (self.toggle, 1), gap=6)
        self.setLayout(w.down(self.strip, (self.rows, 1), buttons, gap=6))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        timeline.picked.connect(self.refresh)

    def make_room(self) -> None:
        """For a clip above it."""
        self.rows.setFixedHeight(104)

    def show_coup(self, summary: CoupSummary) -> None:
        self._summary = summary
        self.refresh()

    def refresh(self) -> None:
        step, summary = self._timeline.current, self._summary
        if summary is None:
            return
        self.toggle.setText(tr("End replay") if step else tr("Replay card by card"))
        for button, direction in ((self.back, -1), (self.forward, 1)):
            button.setVisible(step is not None)
            button.setEnabled(self._neighbour(direction) is not None)
        if step is not None:
            at = self._link.formats.instant(step.at, summary.opened_at)
            self._show_step(step, tr("REPLAY, not live · {time}", time=at))
        elif summary.status == "in_play" and self._timeline.records:
            self._show_step(self._timeline.records[-1], tr("In play: the record so far"))
        else:
            self._show_standing(summary)

    def _show_standing(self, summary: CoupSummary) -> None:
        cards = summary.black + summary.red
        self.strip.say(tr("As it stands: {result}", result=words.result(summary)), theme.NIGHT)
        self.rows.show_cards(cards, past=summary.status == "void")
        endings = [step for step in self._timeline.records if step.kind in ("confirmed", "revised")]
        felt = [each for each in endings[-1].felt if each.place != "stray"] if endings else []
        if cards == tuple(each.card for each in felt):
            mark_sources(self.rows, [each.source for each in felt])

    def _show_step(self, step: Step, title: str) -> None:
        beside = [each.card for each in step.felt if each.place == "stray"]
        felt = step.felt
        if beside and step.red_total < ROW_TARGET:
            felt = tuple(each for each in felt if each.place != "stray")
            title += " · " + tr("strays: {cards}", cards=words.card_names(beside[:8]))
        self.strip.say(title, theme.KEYED if self._timeline.current else theme.NIGHT)
        if step.after is not None and not felt:
            self.rows.show_cards(step.after.black + step.after.red)
        elif (view := self._link.state) is not None:
            totals = {"black_total": step.black_total, "red_total": step.red_total}
            self.rows.show_view(replace(view, phase="idle", felt=felt, outcome=None, **totals))

    def _neighbour(self, direction: int) -> int | None:
        """The nearest step that changed the cards."""
        steps, here = self._timeline.records, self._timeline.currentIndex().row()
        for row in range(here + direction, len(steps) if direction > 0 else -1, direction):
            step = steps[row]
            if step.after or step.felt != (steps[row - 1].felt if row else ()):
                return row
        return None

    def _step_by(self, direction: int) -> None:
        if (row := self._neighbour(direction)) is not None:
            self._timeline.selectRow(row)

    def _toggle(self) -> None:
        if self._timeline.current is None:
            self._timeline.selectRow(self._neighbour(1) or 0)
        else:
            self._timeline.unpick()
            self.refresh()
