"""All that is known of one coup, and what a supervisor can do about it."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFileDialog, QStackedWidget, QTabWidget, QWidget

from croupier.errors import CroupierError
from croupier.screens import theme
from croupier.screens.formats import format_count
from croupier.screens.supervisor import dialogs, words
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.accounts import (
    OWN_BOOKS,
    Who,
    actor_of,
    books_name,
    fields_of,
    who,
)
from croupier.screens.supervisor.amend import CorrectForm, VoidForm
from croupier.screens.supervisor.books_choice import PlayerChoice
from croupier.screens.supervisor.coup_record import Gathering, WholeRecord, gather
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Column, Filler, IfAny, Listing, Pager, muted
from croupier.screens.supervisor.pdf import write_pdf
from croupier.screens.supervisor.replay import Replay
from croupier.screens.supervisor.witness_steps import gather_readings
from croupier.wire.queries import MAX_PAGE, CoupBets, Timeline
from croupier.wire.queries.replies import CoupSummary, PlayerBets, Step, TimelinePage
from croupier.wire.views import StaffView


class CoupRecord(QStackedWidget):
    def __init__(self, link: SupervisorLink) -> None:
        super().__init__()
        self.link = link
        self.coup: int | None = None
        self.summary: CoupSummary | None = None
        self._player: Who | None = None
        self.whose = PlayerChoice(link, w.entry("Only this player…"))
        self.queried = w.label(colour=theme.WARNING, wrap=True)
        self._step: int | None = None
        self.title, self.standing = w.heading(), w.label(bold=True)
        self.about = w.label(colour=theme.MUTED, wrap=True)
        self.timeline = Listing(self._step_columns(), wrap=True)
        self.bets = Listing(self._bet_columns(), "No bet played.", wrap=True)
        self.replay = Replay(link, self.timeline)
        self._steps = Pager(link, self.timeline, self._take_timeline)
        self._bets = Pager(link, self.bets, lambda page: page.players)
        self._lay_out()
        self.timeline.filled.connect(self._show_summary)
        self.bets.opened.connect(lambda bets: link.player_wanted.emit(who(bets.player, bets)))
        self.whose.name.editingFinished.connect(self._change_player)
        self.whose.at.choice.activated.connect(self._change_player)
        link.state_changed.connect(self._follow)

    def _lay_out(self) -> None:
        self.note = w.button("Note…", lambda: dialogs.add_note(self, self.link, self.coup or 0))
        self.pdf = w.button("PDF…", self._choose_file)
        self.void = w.button("Void…", lambda: self._amend(VoidForm))
        self.correct = w.button("Correct…", lambda: self._amend(CorrectForm))
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setDrawBase(False)
        self.tabs.addTab(self.timeline, "Timeline")
        self.tabs.addTab(self.bets, "Bets")
        self.whose.name.setAccessibleName("Only this player")
        self.whose.name.setToolTip("Adds their slips to the timeline, and leaves out others' bets.")
        self.whose.name.setFixedWidth(220)
        self.each_reading = QCheckBox("Witness in full")
        self.each_reading.setToolTip("Each of its readings, with its time and bytes.")
        self.each_reading.toggled.connect(lambda: self.show_coup(self.coup))
        corner = QWidget()
        corner.setLayout(w.across(self.each_reading, self.whose.name, self.whose.at))
        self.tabs.setCornerWidget(corner)
        buttons = (self.note, self.pdf, self.void, self.correct)
        header = w.across(self.title, None, *buttons, gap=6)
        about = w.down(w.across(self.standing, (self.about, 1)), self.queried, gap=4)
        self.addWidget(w.panel())
        self.addWidget(w.panel(header, about, (self.replay, 2), (self.tabs, 3), gap=8))

    def show_coup(self, coup: int | None) -> None:
        """With a name in `whose`, the record and its PDF are of that player's part."""
        self.coup, self.summary, self._player = coup, None, self.whose.read()
        self._bets.clear("")
        self.setEnabled(False)
        if coup is None:
            self._steps.clear("")
            self.setCurrentIndex(0)
        else:
            self._steps.load(Timeline(coup=coup, limit=MAX_PAGE, **fields_of(self._player)))

    def _change_player(self) -> None:
        if self.whose.read() != self._player:
            self.show_coup(self.coup)

    def reload(self) -> None:
        self._steps.refresh()

    def _follow(self, view: StaffView) -> None:
        moved, self._step = view.step != self._step, view.step
        if moved and self.isVisible() and self.summary and self.summary.status == "in_play":
            self.link.look_again()

    def _take_timeline(self, page: TimelinePage) -> list[Step]:
        old, new = self.summary, page.summary
        self.summary = new
        if new.status == "in_play":
            self._bets.clear("The bets are listed once the coup is over.")
        elif old is None or old.revision != new.revision:
            self._bets.load(CoupBets(coup=new.coup, **fields_of(self._player)))
        return list(page.steps) if self.each_reading.isChecked() else gather_readings(page.steps)

    def _show_summary(self) -> None:
        coup, formats = self.summary, self.link.formats
        assert coup is not None
        self.title.setText(f"Coup {coup.coup}")
        self.standing.setText(words.standing(coup))
        plain = coup.status == "confirmed" and coup.revision == 1
        self.standing.set_colour(theme.GOOD if plain else theme.WARNING)
        dealer = f"dealt by {coup.croupier}" if coup.croupier else "virtual shoe"
        when = f"{formats.moment(coup.opened_at)} {formats.local(coup.opened_at):%Z}"
        self.about.setText(f"{when} · shoe {coup.shoe} · {dealer}{_sums(coup, formats)}")
        self._show_query()
        kinds = {step.kind for step in self.timeline.records}
        self.each_reading.setVisible("witness_read" in kinds)
        players = coup.players + sum(each.players for each in coup.casinos)
        whose = "of this player" if self._player else f"({format_count(players)})"
        self.tabs.setTabText(1, f"Bets {whose}")
        self.void.setEnabled(coup.status != "void")
        self.correct.setEnabled(coup.croupier is not None)
        self.replay.show_coup(coup)
        self.setCurrentIndex(1)
        self.setEnabled(True)

    def _show_query(self) -> None:
        """The latest, which is otherwise at the far end of the timeline."""
        queries = [
            " ".join(f"{actor_of(step)} asks: {step.reason or 'no reason given'}".split())
            for step in self.timeline.records
            if step.kind == "disputed" and self._player in (None, actor_of(step))
        ]
        text = queries[-1] if queries else ""
        self.queried.setText(text[:200] + "…" if len(text) > 200 else text)
        self.queried.setVisible(bool(text))

    def _amend(self, form: type[CorrectForm | VoidForm]) -> None:
        coup, view = self.summary, self.link.state
        if coup is None or view is None:
            return
        if coup.status != "in_play":
            form(self, self.link, coup)
        elif view.coup == coup.coup:
            form(self, self.link, None)
        else:
            self.reload()

    def _choose_file(self) -> None:
        chooser = QFileDialog(self, f"Save coup {self.coup}", filter="PDF (*.pdf)")
        chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        chooser.setDefaultSuffix("pdf")
        chooser.selectFile(f"{self.link.info.id}-coup-{self.coup}.pdf")
        chooser.fileSelected.connect(lambda name: self.save_pdf(Path(name)))
        self.link.signed_out.connect(chooser.reject)
        chooser.open()

    def save_pdf(self, path: Path) -> None:
        link = self.link
        if self.coup and link.welcome and link.member:
            gathering = gather(link.welcome.info, link.member.name, self.coup, self._player)
            self._gather(gathering, None, path)

    def _gather(self, gathering: Gathering, answer: object, path: Path) -> None:
        try:
            query = gathering.send(answer)
        except StopIteration as finished:
            self._write(finished.value, path)
        except CroupierError as error:
            self._complain(str(error))
        else:
            self.link.ask(self, query, lambda a: self._gather(gathering, a, path), self._complain)

    def _write(self, record: WholeRecord, path: Path) -> None:
        try:
            write_pdf(record, path)
        except CroupierError as error:
            self._complain(str(error))
        else:
            self.link.told.emit(f"Coup {record.summary.coup} is saved as {path}.", True)

    def _complain(self, message: str) -> None:
        self.link.told.emit(message, False)

    def _step_columns(self) -> list[Column[Step]]:
        def time(step: Step) -> str:
            return self.link.formats.instant(step.at, self.timeline.records[0].at)

        return [
            Column("Time", time, muted),
            Column("Who", lambda step: str(actor_of(step)), muted),
            Filler("What", words.step_text, lambda s: theme.WARNING if s.incident else None),
            Column("Reader's bytes", lambda step: words.raw_bytes(step.raw), muted),
        ]

    def _bet_columns(self) -> list[Column[PlayerBets]]:
        of = self.link.formats.of
        return [
            Column("Player", lambda each: each.player),
            IfAny("Casino", books_name),
            Filler("Bets", lambda each: of(each).bets(each)),
            Column("Staked", lambda each: of(each).money(each.staked), figure=True),
            Column("Paid", lambda each: of(each).money(each.returned + each.freed), figure=True),
            Column("Net", lambda e: of(e).gain(e.net), lambda e: w.gain_colour(e.net), True),
        ]


def _sums(coup: CoupSummary, formats: words.Formats) -> str:
    """To follow the dealer's name. With casinos, they go on a line of their own."""

    def sums(formats: words.Formats, staked: int, paid: int) -> str:
        return f"{formats.round_money(staked)} staked, {formats.round_money(paid)} paid"

    own = sums(formats, coup.staked, coup.paid)
    if not coup.casinos:
        return f" · {own}"
    parts = [f"{OWN_BOOKS}: {own}"] if coup.players else []
    parts += [f"{c.casino}: {sums(formats.of(c), c.staked, c.paid)}" for c in coup.casinos]
    return "\n" + " · ".join(part.replace(" ", "\u00a0") for part in parts)
