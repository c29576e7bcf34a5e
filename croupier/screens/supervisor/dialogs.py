"""Dialogs that end in one command, and stay open with the reason if the table refuses it."""

from collections.abc import Callable, Iterable
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QWidget

from croupier.errors import CroupierError
from croupier.screens import theme
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.accounts import Who
from croupier.screens.supervisor.language import tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.typed import read_cents, read_number
from croupier.table import commands as cmd
from croupier.wire.link import Reply


class Form(QDialog):
    """`build` makes the command and the news of its success, or raises CroupierError."""

    build: Callable[[], tuple[cmd.Command, str]]

    def __init__(
        self,
        parent: QWidget,
        link: SupervisorLink,
        title: str,
        about: str,
        verb: str,
        tone: w.Tone = "main",
    ) -> None:
        super().__init__(parent)
        self.link = link
        self.step = link.state.step if link.state else None
        self.id = _new_id()
        """For money: the same until the table has answered, so that a retry pays once."""
        self.fields: dict[str, QLineEdit] = {}
        self.body, self.problem = w.down(gap=12), w.Problem()
        self.commit = w.button(verb, self.submit, tone)
        self.commit.setDefault(tone == "main")
        self._sending = False
        self.setWindowTitle(f"{title} · {link.title}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(540)
        buttons = w.across(
            w.caption(link.title), None, w.button(tr("Cancel"), self.reject), self.commit
        )
        lead = w.label(about, colour=theme.MUTED, wrap=True)
        parts = (w.heading(title), lead, (self.body, 1), self.problem, buttons)
        self.setLayout(w.down(*parts, gap=12, margin=22))
        link.signed_out.connect(self.reject)

    def event(self, event: QEvent) -> bool:
        """It grows when a complaint appears, which would otherwise squeeze the fields."""
        if event.type() == QEvent.Type.LayoutRequest and (layout := self.layout()):
            needed = layout.totalMinimumHeightForWidth(self.width())
            self.resize(self.width(), max(self.height(), needed))
        return super().event(event)

    def field(self, title: str, hint: str = "", longest: int = cmd.MAX_TEXT) -> QLineEdit:
        made = self.fields[title] = w.entry(hint, longest)
        self.body.addLayout(w.captioned(title, made))
        if len(self.fields) == 1:
            made.setFocus()
        return made

    def ask(self, build: Callable[[], tuple[cmd.Command, str]]) -> None:
        self.build = build
        self.open()

    def submit(self) -> None:
        if self._sending:
            return
        try:
            command, news = self.build()
        except CroupierError as error:
            self.problem.say(str(error))
            return
        self._sending = True
        self.link.send(self, command, lambda reply: self._hear(reply, news), step=self.step)

    def refused(self, reply: Reply) -> None:
        if reply.code == "cut_off":
            self.problem.say(tr("{why} This may or may not have been done.", why=reply.message))
            return
        if reply.code == "id_reused":
            self.problem.say(
                tr("Your first try went through after all. Close this and look again.")
            )
            return
        self.id = _new_id()
        self.problem.say(reply.message)

    def _hear(self, reply: Reply, news: str) -> None:
        self._sending = False
        if reply.ok:
            self.accept()
            self.link.announce(news)
        else:
            self.refused(reply)


def choose_file(
    parent: QWidget,
    links: Iterable[SupervisorLink],
    title: str,
    name: str,
    then: Callable[[Path], object],
) -> None:
    """Ask where to save a file of the kind that `name` has. Signing out cancels it."""
    suffix = name.rpartition(".")[2]
    chooser = QFileDialog(parent, title, filter=f"{suffix.upper()} (*.{suffix})")
    chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    chooser.setDefaultSuffix(suffix)
    chooser.selectFile(name)
    chooser.fileSelected.connect(lambda chosen: then(Path(chosen)))
    for link in links:
        link.signed_out.connect(chooser.reject)
    chooser.open()


def _new_id() -> str:
    return f"screen-{uuid4().hex[:16]}"


def required(field: QLineEdit) -> str:
    if text := field.text().strip():
        return text
    field.setFocus()
    raise CroupierError(tr("Fill in the {field}.", field=field.accessibleName().lower()))


def add_note(parent: QWidget, link: SupervisorLink, coup: int) -> None:
    about = tr("It stays on the coup's record under your name. Players do not see it.")
    form = Form(parent, link, tr("Add a note to coup {coup}", coup=coup), about, tr("Add the note"))
    text = form.field(tr("Note"))
    form.ask(
        lambda: (cmd.Note(coup, required(text)), tr("Your note is on coup {coup}.", coup=coup))
    )


def answer_query(parent: QWidget, link: SupervisorLink, coup: int, asked: dict[Who, str]) -> None:
    """`asked` has what each player wrote, of those who await an answer."""
    about = tr(
        "The player reads your answer exactly as you write it, and the alarm closes. "
        "It moves no money: correct or void the coup for that."
    )
    title = tr("Answer a query of coup {coup}", coup=coup)
    form = Form(parent, link, title, about, tr("Send to the player"))
    players = list(asked)
    whose = w.Choice({str(number): str(each) for number, each in enumerate(players)})
    query = w.label(colour=theme.WARNING, wrap=True)
    verdict = w.Choice({"": "", "upheld": tr("Upheld"), "rejected": tr("Rejected")})
    form.body.addLayout(w.captioned(tr("Player"), whose))
    form.body.addWidget(query)
    form.body.addLayout(w.captioned(tr("Verdict"), verdict))
    text = form.field(tr("Answer"), tr("The player will read this"))

    def echo() -> None:
        query.setText(asked[players[whose.currentIndex()]])

    def build() -> tuple[cmd.Command, str]:
        if not verdict.currentData():
            verdict.setFocus()
            raise CroupierError(tr("Choose a verdict."))
        player = players[whose.currentIndex()]
        answer = cmd.Answer(
            coup, verdict=verdict.currentData(), text=required(text), **player._asdict()
        )
        return answer, tr("Your answer has gone to {player}.", player=player)

    whose.currentIndexChanged.connect(echo)
    echo()
    verdict.setFocus()
    form.ask(build)


def adjust(parent: QWidget, link: SupervisorLink, player: str, balance: int) -> None:
    money = link.formats.money
    about = tr(
        "{player} has {money}. The house pays or receives the difference.",
        player=player,
        money=money(balance),
    )
    form = Form(parent, link, tr("Adjust a balance"), about, tr("Adjust"))
    amount = form.field(tr("Amount"), tr("25.00 to add, -25.00 to take away"), 30)
    outcome = w.label(bold=True)
    form.body.addWidget(outcome)
    reason = form.field(tr("Reason"))

    def echo() -> None:
        try:
            cents = read_cents(amount.text())
        except CroupierError:
            new = "…"
        else:
            new = f"{money(balance + cents)} ({link.formats.gain(cents)})"
        outcome.setText(tr("New balance: {money}", money=new))

    def build() -> tuple[cmd.Command, str]:
        cents = read_cents(amount.text())
        news = tr(
            "The balance of {player} was adjusted by {money}.",
            player=player,
            money=link.formats.gain(cents),
        )
        return cmd.Adjust(form.id, player, cents, required(reason)), news

    amount.textChanged.connect(echo)
    echo()
    form.ask(build)


def block(parent: QWidget, link: SupervisorLink, player: Who, *, on: bool) -> None:
    if on:
        about = tr("The table will refuse bets from {player}.", player=player)
        form = Form(parent, link, tr("Block a player"), about, tr("Block"), "grave")
        news = tr("{player} is blocked.", player=player)
    else:
        about = tr("The table will again take bets from {player}.", player=player)
        form = Form(parent, link, tr("Unblock a player"), about, tr("Unblock"))
        news = tr("{player} is unblocked.", player=player)
    reason = form.field(tr("Reason"))
    form.ask(lambda: (cmd.Block(on=on, reason=required(reason), **player._asdict()), news))


def apres_off(parent: QWidget, link: SupervisorLink) -> None:
    about = tr(
        "Après and exact totals are refused until the next shoe. This cannot be undone sooner."
    )
    form = Form(parent, link, tr("Switch the Après bets off"), about, tr("Switch them off"))
    form.ask(lambda: (cmd.ApresOff(), tr("The Après bets are off until the next shoe.")))


def new_shoe(parent: QWidget, link: SupervisorLink) -> None:
    about = tr("The count starts again from 312 cards, and any strays are burned. Shuffle first.")
    form = Form(parent, link, tr("Start a new shoe"), about, tr("Start a new shoe"))
    decks = form.field(tr("Set of decks"), tr("Its id, if the sets are marked"), cmd.MAX_DECKS_ID)
    if link.state and link.state.decks:
        last = tr("The last shoe was dealt from the set {decks}.", decks=link.state.decks)
        form.body.addWidget(w.caption(last, wrap=True))
    form.ask(
        lambda: (cmd.NewShoe(decks=decks.text().strip() or None), tr("A new shoe has started."))
    )


def hand_over(parent: QWidget, link: SupervisorLink) -> None:
    on_duty = link.state.croupier if link.state else None
    about = tr("From then on only the croupier you name can deal, even in the middle of a coup.")
    form = Form(parent, link, tr("Relieve the croupier"), about, tr("Hand the table over"))
    names = w.Choice({name: name for name in link.staff("croupier") if name != on_duty})
    title = tr("Who relieves {name}", name=on_duty) if on_duty else tr("Who takes the table")
    form.body.addLayout(w.captioned(title, names))

    def build() -> tuple[cmd.Command, str]:
        if (name := names.currentData()) is None:
            raise CroupierError(tr("This table has no other croupier. Add one on the Staff page."))
        return cmd.HandOver(name), tr("{name} has the table.", name=name)

    form.ask(build)


def send_message(parent: QWidget, link: SupervisorLink) -> None:
    about = tr("It stays on the console until either of you takes it down. Players do not see it.")
    form = Form(parent, link, tr("Message to the console"), about, tr("Send"))
    text = form.field(tr("Message"), longest=cmd.MAX_LINE)
    form.ask(lambda: (cmd.SendMessage(required(text)), tr("Your message is on the console.")))


def renumber(parent: QWidget, link: SupervisorLink) -> None:
    about = tr(
        "The backup ends at coup {coup}, but later coups may have been played. Give a "
        "number above every coup that players or the platform have seen.",
        coup=link.state.coup if link.state else 0,
    )
    form = Form(parent, link, tr("Number the next coup"), about, tr("Use this number"))
    number = form.field(tr("Next coup"), longest=16)

    def build() -> tuple[cmd.Command, str]:
        coup = read_number(number.text(), tr("next coup"))
        return cmd.Renumber(coup), tr("The next coup is number {coup}.", coup=coup)

    form.ask(build)


def refill_replica(parent: QWidget, link: SupervisorLink) -> None:
    about = tr(
        "What the replica has lost could include a spare's takeover. Make sure that no spare "
        "has been started for this table: two tables would pay the same bets twice."
    )
    form = Form(
        parent, link, tr("Refill the replica"), about, tr("No spare has taken over"), "grave"
    )
    form.ask(lambda: (cmd.RefillReplica(), tr("The replica is being filled from the journal.")))
