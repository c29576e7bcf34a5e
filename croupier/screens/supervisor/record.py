"""All that is known of one coup, and what a supervisor can do about it."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QStackedWidget, QTabWidget, QWidget

from croupier.documents.accounts import actor_name
from croupier.documents.coup_record import Gathering, WholeRecord, gather
from croupier.documents.unknown_names import unknown_everywhere
from croupier.documents.witness_steps import gather_readings
from croupier.errors import CroupierError
from croupier.locales.formats import format_count
from croupier.screens import theme
from croupier.screens.supervisor import dialogs, words
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.accounts import (
    Who,
    actor_of,
    books_name,
    fields_of,
    own_books,
    who,
)
from croupier.screens.supervisor.amend import CorrectForm, VoidForm
from croupier.screens.supervisor.books_choice import PlayerChoice
from croupier.screens.supervisor.language import language, tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Column, Filler, IfAny, Listing, Pager, muted
from croupier.screens.supervisor.replay import Replay
from croupier.wire.queries import MAX_PAGE, CoupBets, Timeline
from croupier.wire.queries.replies import CoupSummary, PlayerBets, Step, TimelinePage
from croupier.wire.views import StaffView

if TYPE_CHECKING:
    from croupier.screens.supervisor.clip.coup_clip import CoupClip


class CoupRecord(QStackedWidget):
    def __init__(self, link: SupervisorLink, *, name_table: bool = False) -> None:
        super().__init__()
        self.link, self._name_table = link, name_table
        self.coup: int | None = None
        self.summary: CoupSummary | None = None
        self._player: Who | None = None
        self.whose = PlayerChoice(link, w.entry(tr("Only this player…")))
        self.queried = w.label(colour=theme.WARNING, wrap=True)
        self.mistyped = w.Problem()
        self._step: int | None = None
        self.title, self.standing = w.heading(), w.label(bold=True)
        self.about = w.label("", 14, theme.MUTED, wrap=True)
        self.timeline = Listing(self._step_columns(), wrap=True)
        self.bets = Listing(self._bet_columns(), tr("No bet played."), wrap=True)
        self.replay = Replay(link, self.timeline)
        self.clip: CoupClip | None = None
        """Made for the first coup that may have one."""
        self._steps = Pager(link, self.timeline, self._take_timeline)
        self._bets = Pager(link, self.bets, lambda page: page.players)
        self._lay_out()
        self.timeline.filled.connect(self._show_summary)
        self.bets.opened.connect(lambda bets: link.player_wanted.emit(who(bets.player, bets)))
        self.whose.name.editingFinished.connect(self._change_player)
        self.whose.at.choice.activated.connect(self._change_player)
        link.state_changed.connect(self._follow)
        link.list_books()

    def _lay_out(self) -> None:
        self.note = w.button(tr("Note…"), lambda: dialogs.add_note(self, self.link, self.coup or 0))
        self.answer = w.button(tr("Answer…"), self._answer)
        self.pdf = w.button(tr("PDF…"), self._choose_file)
        self.void = w.button(tr("Void…"), lambda: self._amend(VoidForm))
        self.correct = w.button(tr("Correct…"), lambda: self._amend(CorrectForm))
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setDrawBase(False)
        self.tabs.addTab(self.timeline, tr("Timeline"))
        self.tabs.addTab(self.bets, tr("Bets"))
        self.whose.name.setAccessibleName(tr("Only this player"))
        self.whose.name.setToolTip(
            tr("Adds their slips to the timeline, and leaves out others' bets.")
        )
        self.whose.name.setFixedWidth(165)
        self.whose.at.choice.setMaximumWidth(160)
        self.each_reading = QCheckBox(tr("Witness in full"))
        self.each_reading.setToolTip(tr("Each of its readings, with its time and bytes."))
        self.each_reading.toggled.connect(lambda: self.show_coup(self.coup))
        corner = QWidget()
        corner.setLayout(w.across(self.whose.name, self.whose.at, gap=6))
        self.tabs.setCornerWidget(corner)
        buttons = (self.note, self.pdf, self.void, self.correct)
        header = w.across(w.across(self.title, self.standing, gap=14), None, *buttons, gap=6)
        # Hidden as one, since Qt wraps the line above to the width of a row that is empty.
        self._query = QWidget()
        self._query.setLayout(w.across((self.queried, 1), self.answer))
        about = w.down(self.about, self._query, self.mistyped, gap=2)
        self._beside = w.down(self.replay, self.each_reading, None, gap=8)
        body = self._body = w.across((self._beside, 3), (self.tabs, 5), gap=12)
        self.addWidget(w.panel())
        self.addWidget(w.panel(header, about, (body, 1), gap=4))

    def show_coup(self, coup: int | None) -> None:
        """With a name in `whose`, the record and its PDF are of that player's part."""
        self.coup, self.summary, self._player = coup, None, self.whose.read()
        self._bets.clear("")
        self.setEnabled(False)
        if self.clip:
            self.clip.keep_only(coup)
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
        self.mistyped.say(unknown_everywhere([page.unknown], language()))
        self.pdf.setEnabled(not page.unknown)
        self._show_clip(page)
        if new.status == "in_play":
            self._bets.clear(tr("The bets are listed once the coup is over."))
        elif old is None or old.revision != new.revision:
            self._bets.load(CoupBets(coup=new.coup, **fields_of(self._player)))
        return (
            list(page.steps)
            if self.each_reading.isChecked()
            else gather_readings(page.steps, language())
        )

    def _show_clip(self, page: TimelinePage) -> None:
        """A kept clip is shown even if the table no longer has a recorder."""
        if self.clip is None and (page.clip or (self.link.welcome and self.link.welcome.clips)):
            self._add_clip()
        if self.clip:
            self.clip.show_coup(page)

    def _add_clip(self) -> None:
        try:
            from croupier.screens.supervisor.clip.coup_clip import CoupClip
        except ImportError as error:  # Qt Multimedia needs libraries that the rest does not.
            self._complain(tr("This computer cannot play clips: {cause}.", cause=error))
            return
        self.clip = CoupClip(self.link, self.timeline)
        self.clip.marked.connect(self.replay.refresh)
        self.replay.make_room()
        self._beside.setStretch(self._beside.count() - 1, 0)
        self._beside.insertWidget(0, self.clip, 1)
        self._body.setStretch(0, 4)

    def _show_summary(self) -> None:
        coup, formats = self.summary, self.link.formats
        assert coup is not None
        self.title.setText(tr("Coup {coup}", coup=coup.coup))
        self.standing.setText(words.standing(coup))
        plain = coup.status == "confirmed" and coup.revision == 1
        self.standing.set_colour(theme.GOOD if plain else theme.WARNING)
        when = f"{formats.moment(coup.opened_at)} {formats.local(coup.opened_at):%Z}"
        table = [self.link.title] if self._name_table else []
        about = [*table, when, tr("shoe {shoe}", shoe=coup.shoe), _dealers(coup)]
        self.about.setText(" · ".join(about) + _sums(coup, formats))
        self._show_query()
        kinds = {step.kind for step in self.timeline.records}
        self.each_reading.setVisible("witness_read" in kinds)
        players = coup.players + sum(each.players for each in coup.casinos)
        everyone = tr("Bets ({count})", count=format_count(players, language()))
        self.tabs.setTabText(1, tr("Their bets") if self._player else everyone)
        self.void.setEnabled(coup.status != "void")
        self.correct.setEnabled(coup.croupier is not None)
        self.replay.show_coup(coup)
        self.setCurrentIndex(1)
        self.setEnabled(True)

    def _open_queries(self) -> list[Step]:
        steps = self.timeline.records
        answered = {position for step in steps for position in step.answers}
        return [
            step
            for step in steps
            if step.kind == "disputed"
            and step.position not in answered
            and self._player in (None, actor_of(step))
        ]

    def _show_query(self) -> None:
        """The latest that awaits an answer, which is otherwise at the far end of the timeline."""
        queries = self._open_queries()
        text = _in_words(queries[-1]) if queries else ""
        self.queried.setText(text[:200] + "…" if len(text) > 200 else text)
        self._query.setVisible(bool(text))

    def _answer(self) -> None:
        asked: dict[Who, str] = {}
        for step in reversed(self._open_queries()):
            later = asked.get(actor_of(step), "")
            asked[actor_of(step)] = f"{_in_words(step)}\n{later}".strip()
        if self.coup and asked:
            dialogs.answer_query(self, self.link, self.coup, asked)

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
        title, name = tr("Save coup {coup}", coup=self.coup), self.link.info.id
        dialogs.choose_file(self, [self.link], title, f"{name}-coup-{self.coup}.pdf", self.save_pdf)

    def save_pdf(self, path: Path) -> None:
        link = self.link
        if self.coup and link.welcome and link.member:
            gathering = gather(
                link.welcome.info, link.member.name, self.coup, self._player, language()
            )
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
        from croupier.documents.coup_pdf import write_pdf  # ReportLab is slow to load.

        try:
            write_pdf(record, path)
        except CroupierError as error:
            self._complain(str(error))
        else:
            self.link.told.emit(
                tr("Coup {coup} is saved as {path}.", coup=record.summary.coup, path=path), True
            )

    def _complain(self, message: str) -> None:
        self.link.told.emit(message, False)

    def _step_columns(self) -> list[Column[Step]]:
        def time(step: Step) -> str:
            return self.link.formats.instant(step.at, self.timeline.records[0].at)

        return [
            Column(tr("Time"), time, muted),
            Column(tr("Who"), lambda step: actor_name(actor_of(step), language()), muted),
            Filler(tr("What"), words.step_text, lambda s: theme.WARNING if s.incident else None),
            IfAny(tr("Bytes"), lambda step: words.raw_bytes(step.raw), muted),
        ]

    def _bet_columns(self) -> list[Column[PlayerBets]]:
        of = self.link.formats.of
        return [
            Column(tr("Player"), lambda each: each.player),
            IfAny(tr("Casino"), books_name),
            Filler(tr("Bets"), lambda each: of(each).bets(each)),
            Column(tr("Staked"), lambda each: of(each).money(each.staked), figure=True),
            Column(
                tr("Paid"), lambda each: of(each).money(each.returned + each.freed), figure=True
            ),
            Column(tr("Net"), lambda e: of(e).gain(e.net), lambda e: w.gain_colour(e.net), True),
        ]


def _in_words(query: Step) -> str:
    text = " ".join(query.reason.split()) or tr("no reason given")
    return tr("{player} asks: {text}", player=actor_of(query), text=text)


def _dealers(coup: CoupSummary) -> str:
    if coup.croupier is None:
        return tr("virtual shoe")
    if coup.relieved:
        return tr(
            "dealt by {first}, then {last}", first=", ".join(coup.relieved), last=coup.croupier
        )
    return tr("dealt by {croupier}", croupier=coup.croupier)


def _sums(coup: CoupSummary, formats: words.Formats) -> str:
    """To follow the dealer's name. With casinos, they go on a line of their own."""

    def sums(formats: words.Formats, staked: int, paid: int) -> str:
        money = formats.round_money
        return tr("{staked} staked, {paid} paid", staked=money(staked), paid=money(paid))

    own = sums(formats, coup.staked, coup.paid)
    if not coup.casinos:
        return f" · {own}"
    books = [(own_books(), own)] if coup.players else []
    books += [(c.casino, sums(formats.of(c), c.staked, c.paid)) for c in coup.casinos]
    parts = (words.headed(name, text) for name, text in books)
    return "\n" + " · ".join(part.replace(" ", "\u00a0") for part in parts)
