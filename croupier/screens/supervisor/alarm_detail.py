"""One alarm: its evidence, what to do, and the buttons that do it."""

from collections.abc import Callable
from functools import partial
from typing import Final

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QScrollArea, QWidget

from croupier.screens import theme
from croupier.screens.supervisor import dialogs, words
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.accounts import Who, who
from croupier.screens.supervisor.advice import advice_on
from croupier.screens.supervisor.language import language, tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.merged import AtTable
from croupier.table.commands import MAX_TEXT, Acknowledge, ResumePublisher, Unlock
from croupier.wire.link import Reply
from croupier.wire.queries.replies import Alarm

_OF_DECKS: Final = ("missing_card", "extra_card")
_OF_THE_EDGE: Final = ("player_edge", "edge_follower")
_OF_PAYMENTS: Final = ("debt", "refused_payment", "failing_casino", "held_payments")


class AlarmDetail(QWidget):
    """Whatever is pressed goes to the table that raised the alarm."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: AtTable[Alarm] | None = None
        self.title = w.label("", 21, bold=True, wrap=True)
        self.about = w.label(colour=theme.MUTED, wrap=True)
        self.advice = w.label(colour=theme.GOLD, wrap=True)
        self.evidence = w.label("", 16, wrap=True)
        self.evidence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.to_payments = self._button(tr("Open Payments"), lambda k, _: k.payments_wanted.emit())
        self.to_proof = self._button(tr("Prove the shoe"), lambda k, _: k.proof_wanted.emit())
        self.to_coup = self._button(tr("Review the coup"), _open_coup)
        self.to_player = self._button(tr("Open the player"), _open_player)
        self.apres = self._button(tr("Après bets off…"), lambda k, _: dialogs.apres_off(self, k))
        self.unlock = self._button(tr("Unlock"), _unlock)
        self.resume = self._button(tr("Resume the publisher"), _resume)
        self.answer = self._button(tr("Answer…"), self._answer)
        self.note = w.entry(tr("What you found or did (optional)"), MAX_TEXT)
        self.acknowledge = self._button(tr("Acknowledge"), self._acknowledge, "main")
        self.note.returnPressed.connect(self.acknowledge.click)
        self.signed = w.label(colour=theme.GOOD, wrap=True)
        self.problem = w.Problem()
        self._lay_out()
        self.show_alarm(None)

    def _button(
        self, text: str, act: Callable[[SupervisorLink, Alarm], object], tone: w.Tone = "plain"
    ) -> QPushButton:
        return w.button(text, lambda: self.shown and act(*self.shown), tone)

    def _lay_out(self) -> None:
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(self.evidence)
        self.evidence.setAutoFillBackground(False)
        scroll.viewport().setAutoFillBackground(False)
        ways = (self.to_payments, self.to_proof, self.to_coup, self.to_player, self.answer)
        self._content = QWidget()
        self._content.setLayout(
            w.down(
                self.title,
                self.about,
                self.advice,
                w.across(*ways, self.apres, self.unlock, self.resume, None, gap=6),
                (scroll, 1),
                self.signed,
                self.problem,
                w.across((self.note, 1), self.acknowledge),
                gap=12,
            )
        )
        self.setLayout(w.down(w.panel(self._content)))

    def is_on_show(self, raised: AtTable[Alarm]) -> bool:
        """Two tables may give their alarms the same key."""
        shown = self.shown
        return bool(shown and shown.link is raised.link and shown.record.key == raised.record.key)

    def show_alarm(self, raised: AtTable[Alarm] | None) -> None:
        if raised is None or not self.is_on_show(raised):
            self.note.clear()
            self.problem.say("")
        self.shown = raised
        self._content.setVisible(raised is not None)
        if raised is None:
            return
        link, alarm = raised
        self.title.setText(alarm.title)
        self.about.setText(_about(link, alarm))
        self.advice.setText(_advice(link, alarm))
        self.evidence.setText("\n\n".join(alarm.evidence))
        self.signed.setText(_signature(link, alarm))
        self.to_proof.setVisible(alarm.kind in _OF_DECKS)
        self.to_coup.setVisible(bool(alarm.coup) and alarm.kind not in _OF_DECKS)
        self.to_payments.setVisible(alarm.kind in _OF_PAYMENTS and link.has_payments)
        self.to_player.setVisible(bool(alarm.player))
        self.answer.setVisible(alarm.kind == "dispute" and not alarm.ended_at)
        self.apres.setVisible(alarm.kind in _OF_THE_EDGE and not alarm.ended_at)
        self.unlock.setVisible(alarm.kind == "staff_locked" and not alarm.ended_at)
        self.resume.setVisible(bool(alarm.publisher) and not alarm.ended_at)
        for part in (self.note, self.acknowledge):
            part.setVisible(not alarm.acknowledged_by)

    def _answer(self, link: SupervisorLink, alarm: Alarm) -> None:
        if alarm.coup and (player := _player_of(alarm)):
            dialogs.answer_query(self, link, alarm.coup, {player: " ".join(alarm.evidence)})

    def _acknowledge(self, link: SupervisorLink, alarm: Alarm) -> None:
        hear = partial(self._hear, AtTable(link, alarm))
        link.send(self, Acknowledge(alarm.key, self.note.text()), hear)

    def _hear(self, raised: AtTable[Alarm], reply: Reply) -> None:
        if reply.ok:
            raised.link.announce(tr("Acknowledged: {title}", title=raised.record.title))
        if self.is_on_show(raised):
            self.problem.say("" if reply.ok else reply.message)


def _about(link: SupervisorLink, alarm: Alarm) -> str:
    parts = [link.title, link.formats.moment(alarm.at)]
    if alarm.coup:
        parts.append(tr("coup {coup}", coup=alarm.coup))
    if alarm.shoe:
        parts.append(tr("shoe {shoe}", shoe=alarm.shoe))
    if alarm.player:
        parts.append(tr("player {name}", name=_player_of(alarm)))
    elif alarm.casino:
        parts.append(tr("casino {name}", name=alarm.casino))
    if alarm.croupier:
        parts.append(tr("croupier {name}", name=alarm.croupier))
    return " · ".join(parts)


def _advice(link: SupervisorLink, alarm: Alarm) -> str:
    if alarm.ended_at and alarm.kind == "dispute":
        return tr("The player was answered on {when}.", when=link.formats.moment(alarm.ended_at))
    if alarm.ended_at:
        return tr("Its cause ended on {when}.", when=link.formats.moment(alarm.ended_at))
    return tr("What to do: {advice}", advice=advice_on(alarm)(language()))


def _signature(link: SupervisorLink, alarm: Alarm) -> str:
    if alarm.acknowledged_at is None:
        return ""
    when = link.formats.moment(alarm.acknowledged_at)
    signed = tr("Acknowledged by {name} on {when}.", name=alarm.acknowledged_by, when=when)
    return "\n".join([signed, words.quoted(alarm.note)]) if alarm.note else signed


def _player_of(alarm: Alarm) -> Who | None:
    return who(alarm.player, alarm) if alarm.player else None


def _open_coup(link: SupervisorLink, alarm: Alarm) -> None:
    link.coup_wanted.emit(alarm.coup, _player_of(alarm))


def _open_player(link: SupervisorLink, alarm: Alarm) -> None:
    link.player_wanted.emit(_player_of(alarm))


def _resume(link: SupervisorLink, alarm: Alarm) -> None:
    if name := alarm.publisher:
        link.do(ResumePublisher(name), tr("The publisher {name} was told to go on.", name=name))


def _unlock(link: SupervisorLink, alarm: Alarm) -> None:
    if alarm.person:
        link.do(Unlock(alarm.person), tr("{name} can sign in again.", name=alarm.person))
