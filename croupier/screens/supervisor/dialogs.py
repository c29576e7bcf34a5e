"""Dialogs that end in one command, and stay open with the reason if the table refuses it."""

from collections.abc import Callable
from uuid import uuid4

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from croupier.errors import CroupierError
from croupier.screens import theme
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.accounts import Who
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
            w.caption(link.title), None, w.button("Cancel", self.reject), self.commit
        )
        lead = w.label(about, colour=theme.MUTED, wrap=True)
        parts = (w.heading(title), lead, (self.body, 1), self.problem, buttons)
        self.setLayout(w.down(*parts, gap=12, margin=22))
        link.signed_out.connect(self.reject)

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
            self.problem.say(f"{reply.message} This may or may not have been done.")
            return
        if reply.code == "id_reused":
            self.problem.say("Your first try went through after all. Close this and look again.")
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


def _new_id() -> str:
    return f"screen-{uuid4().hex[:16]}"


def required(field: QLineEdit) -> str:
    if text := field.text().strip():
        return text
    field.setFocus()
    raise CroupierError(f"Fill in the {field.accessibleName().lower()}.")


def add_note(parent: QWidget, link: SupervisorLink, coup: int) -> None:
    about = "It stays on the coup's record under your name. Players do not see it."
    form = Form(parent, link, f"Add a note to coup {coup}", about, "Add the note")
    text = form.field("Note")
    form.ask(lambda: (cmd.Note(coup, required(text)), f"Your note is on coup {coup}."))


def adjust(parent: QWidget, link: SupervisorLink, player: str, balance: int) -> None:
    money = link.formats.money
    about = f"{player} has {money(balance)}. The house pays or receives the difference."
    form = Form(parent, link, "Adjust a balance", about, "Adjust")
    amount = form.field("Amount", "25.00 to add, -25.00 to take away", 30)
    outcome = w.label(bold=True)
    form.body.addWidget(outcome)
    reason = form.field("Reason")

    def echo() -> None:
        try:
            cents = read_cents(amount.text())
        except CroupierError:
            outcome.setText("New balance: …")
        else:
            outcome.setText(f"New balance: {money(balance + cents)} ({link.formats.gain(cents)})")

    def build() -> tuple[cmd.Command, str]:
        cents = read_cents(amount.text())
        news = f"The balance of {player} was adjusted by {link.formats.gain(cents)}."
        return cmd.Adjust(form.id, player, cents, required(reason)), news

    amount.textChanged.connect(echo)
    echo()
    form.ask(build)


def block(parent: QWidget, link: SupervisorLink, player: Who, *, on: bool) -> None:
    verb = "Block" if on else "Unblock"
    about = f"The table will {'refuse' if on else 'again take'} bets from {player}."
    form = Form(parent, link, f"{verb} a player", about, verb, "grave" if on else "main")
    reason = form.field("Reason")
    news = f"{player} is {verb.lower()}ed."
    form.ask(lambda: (cmd.Block(on=on, reason=required(reason), **player._asdict()), news))


def apres_off(parent: QWidget, link: SupervisorLink) -> None:
    about = "Après and exact totals are refused until the next shoe. This cannot be undone sooner."
    form = Form(parent, link, "Switch the Après bets off", about, "Switch them off")
    form.ask(lambda: (cmd.ApresOff(), "The Après bets are off until the next shoe."))


def new_shoe(parent: QWidget, link: SupervisorLink) -> None:
    about = "The count starts again from 312 cards, and any strays are burned. Shuffle first."
    form = Form(parent, link, "Start a new shoe", about, "Start a new shoe")
    form.ask(lambda: (cmd.NewShoe(), "A new shoe has started."))


def renumber(parent: QWidget, link: SupervisorLink) -> None:
    about = (
        f"The backup ends at coup {link.state.coup if link.state else 0}, but later coups may have "
        "been played. Give a number above every coup that players or the platform have seen."
    )
    form = Form(parent, link, "Number the next coup", about, "Use this number")
    number = form.field("Next coup", longest=16)

    def build() -> tuple[cmd.Command, str]:
        coup = read_number(number.text(), "next coup")
        return cmd.Renumber(coup), f"The next coup is number {coup}."

    form.ask(build)


def reconcile(parent: QWidget, link: SupervisorLink) -> None:
    about = (
        "The table has forgotten all that happened after its backup. Compare each balance with the "
        "platform's, and adjust those that differ on the Players page, before you go on."
    )
    form = Form(parent, link, "Are the accounts reconciled?", about, "Take bets again", "grave")
    reason = form.field("Evidence", "What you compared them with")
    form.ask(lambda: (cmd.Reconciled(required(reason)), "The table takes bets again."))
