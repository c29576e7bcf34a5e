"""Alarms and players' queries, each with its evidence."""

from functools import partial
from typing import Final

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from croupier.screens import theme
from croupier.screens.supervisor import dialogs
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.accounts import Who, books_name, who
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Column, Filler, IfAny, Listing, Pager, muted
from croupier.screens.supervisor.page import Page
from croupier.table.commands import MAX_TEXT, Acknowledge
from croupier.wire.link import Reply
from croupier.wire.queries import Alarms
from croupier.wire.queries.replies import Alarm, AlarmKind
from croupier.wire.views import StaffView

_PROVE: Final = "Prove the shoe, which settles it at once."
_RESHUFFLE: Final = "Pause the table, change the shoe, and review its coups."
_WATCH_CROUPIER: Final = "Review this croupier's coups against the video."
ADVICE: Final[dict[AlarmKind, str]] = {
    "missing_card": _PROVE,
    "extra_card": _PROVE,
    "failed_proof": "Take these decks out of play, and prove the ones that replace them.",
    "factory_order": _RESHUFFLE,
    "repeated_shoe": _RESHUFFLE,
    "player_edge": "Usually nothing. If much is staked on Après, switch those bets off.",
    "edge_follower": "Read the player's betting list.",
    "failed_reads": "Clean the reader, or replace it.",
    "keyed_cards": _WATCH_CROUPIER,
    "voids": _WATCH_CROUPIER,
    "negative_balance": "Have the player pay in, or adjust their balance.",
    "dispute": "Review the coup against the video.",
    "debt": "Retry it once the player has the money, or write it off.",
    "refused_payment": "Take it up with the casino, then retry it or write it off.",
    "failing_casino": "Tell the casino. Deal on: what it is owed is sent when it answers again.",
    "held_payments": "Find each held round in the casino's list, and mark it.",
    "outcome_changed": "Check the coup's cards against the video.",
    "late_void": "Check against the video that the coup could not have been finished.",
    "witness_overruled": "Check the coup's cards against the video, and which reader was wrong.",
    "witness_off": "Have the witness mended, and switch it on again.",
    "pin_reset": "Ask that person whether they wanted it, and who else knows the new PIN.",
    "role_changed": "Find out who ordered the change.",
}
_OF_PAYMENTS: Final = ("debt", "refused_payment", "failing_casino", "held_payments")


class AlarmsPage(Page):
    def __init__(self, link: SupervisorLink) -> None:
        super().__init__(link)
        self.alarm: Alarm | None = None
        self._open = -1
        self.which = w.Choice({True: "Open", False: "Open and acknowledged"})
        self.listing = Listing(self._columns(), "Nothing needs your attention.", wrap=True)
        self._pager = Pager(link, self.listing, lambda page: page.alarms)
        header = w.across(w.heading("Alarms and queries"), None, self.which)
        self.detail = self._detail()
        self.setLayout(
            w.across((w.panel(header, self.listing), 1), (self.detail, 1), gap=16, margin=16)
        )
        self.note.returnPressed.connect(self._acknowledge)
        self.which.activated.connect(self._load)
        self.listing.picked.connect(self._show)
        self.listing.filled.connect(self._keep_one_picked)
        link.state_changed.connect(self._follow)
        self._show(None)
        self._load()

    def _columns(self) -> list[Column[Alarm]]:
        return [
            Column("Raised", lambda alarm: self.link.formats.minute(alarm.at), muted),
            Filler("What", lambda alarm: alarm.title),
            IfAny("Casino", books_name),
            Column(
                "Acknowledged by",
                lambda alarm: alarm.acknowledged_by or "Nobody yet",
                lambda alarm: theme.MUTED if alarm.acknowledged_by else theme.WARNING,
            ),
        ]

    def _detail(self) -> QWidget:
        link = self.link
        self.title = w.label("", 21, bold=True, wrap=True)
        self.about = w.label(colour=theme.MUTED, wrap=True)
        self.evidence = w.label("", 16, wrap=True)
        self.evidence.setAlignment(Qt.AlignmentFlag.AlignTop)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(self.evidence)
        self.evidence.setAutoFillBackground(False)
        scroll.viewport().setAutoFillBackground(False)
        self.to_coup = w.button("Review the coup", self._open_coup)
        self.to_player = w.button("Open the player", self._open_player)
        self.advice = w.label(colour=theme.GOLD, wrap=True)
        self.to_proof = w.button("Prove the shoe", link.proof_wanted.emit)
        self.to_payments = w.button("Open Payments", link.payments_wanted.emit)
        self.apres = w.button("Après bets off…", lambda: dialogs.apres_off(self, link))
        self.note = w.entry("What you found or did (optional)", MAX_TEXT)
        self.acknowledge = w.button("Acknowledge", self._acknowledge, "main")
        self.signed = w.label(colour=theme.GOOD, wrap=True)
        self.problem = w.Problem()
        return w.panel(
            self.title,
            self.about,
            self.advice,
            w.across(
                self.to_payments, self.to_proof, self.to_coup, self.to_player, self.apres, None
            ),
            (scroll, 1),
            self.signed,
            self.problem,
            w.across((self.note, 1), self.acknowledge),
            gap=14,
        )

    def refresh(self) -> None:
        self._pager.refresh()

    def _load(self) -> None:
        self._pager.load(Alarms(open_only=self.which.currentData()))

    def _follow(self, view: StaffView) -> None:
        if view.health.alarms != self._open:
            self._open = view.health.alarms
            self.refresh_if_shown()

    def _keep_one_picked(self) -> None:
        key, listing = self.alarm and self.alarm.key, self.listing
        if listing.current is None and not listing.pick(lambda alarm: alarm.key == key):
            listing.pick(lambda _: True)
        self._show(listing.current)

    def _show(self, alarm: Alarm | None) -> None:
        if alarm is None or self.alarm is None or alarm.key != self.alarm.key:
            self.note.clear()
            self.problem.say("")
        self.alarm = alarm
        self.title.setText(alarm.title if alarm else "")
        self.about.setText(self._about(alarm) if alarm else "")
        self.evidence.setText("\n\n".join(alarm.evidence) if alarm else "")
        self.signed.setText(self._signature(alarm) if alarm else "")
        self.advice.setText(f"What to do: {ADVICE[alarm.kind]}" if alarm else "")
        of_decks = bool(alarm and alarm.kind in ("missing_card", "extra_card"))
        self.to_proof.setVisible(of_decks)
        self.to_coup.setVisible(bool(alarm and alarm.coup) and not of_decks)
        self.to_payments.setVisible(
            bool(alarm and alarm.kind in _OF_PAYMENTS and self.link.has_payments)
        )
        self.to_player.setVisible(bool(alarm and alarm.player))
        self.apres.setVisible(bool(alarm and alarm.kind in ("player_edge", "edge_follower")))
        for part in (self.note, self.acknowledge):
            part.setVisible(bool(alarm and not alarm.acknowledged_by))

    def _about(self, alarm: Alarm) -> str:
        subjects = {
            "coup": alarm.coup,
            "shoe": alarm.shoe,
            "player": _player_of(alarm),
            "casino": None if alarm.player else alarm.casino,
            "croupier": alarm.croupier,
        }
        named = [f"{kind} {name}" for kind, name in subjects.items() if name]
        return " · ".join([self.link.formats.moment(alarm.at), *named])

    def _signature(self, alarm: Alarm) -> str:
        if alarm.acknowledged_at is None:
            return ""
        when = self.link.formats.moment(alarm.acknowledged_at)
        note = f"\n“{alarm.note}”" if alarm.note else ""
        return f"Acknowledged by {alarm.acknowledged_by} on {when}.{note}"

    def _open_coup(self) -> None:
        if self.alarm is not None:
            self.link.coup_wanted.emit(self.alarm.coup, _player_of(self.alarm))

    def _open_player(self) -> None:
        if self.alarm is not None:
            self.link.player_wanted.emit(_player_of(self.alarm))

    def _acknowledge(self) -> None:
        if self.alarm is not None:
            command = Acknowledge(self.alarm.key, self.note.text())
            self.link.send(self, command, partial(self._hear, self.alarm))

    def _hear(self, alarm: Alarm, reply: Reply) -> None:
        if reply.ok:
            self.link.announce(f"Acknowledged: {alarm.title}")
        if self.alarm is not None and self.alarm.key == alarm.key:
            self.problem.say("" if reply.ok else reply.message)


def _player_of(alarm: Alarm) -> Who | None:
    return who(alarm.player, alarm) if alarm.player else None
