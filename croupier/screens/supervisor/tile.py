"""One table, live: its cards, its health, what it needs, and the supervisor's switches."""

from collections.abc import Callable
from typing import Final

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QSizePolicy, QWidget

from croupier.locales.formats import format_duration
from croupier.locales.phrases import Phrase
from croupier.screens import theme
from croupier.screens.rows import CoupRows
from croupier.screens.supervisor import dialogs, words
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.amend import CorrectForm, VoidForm
from croupier.screens.supervisor.attention import Concern, Remedy, concerns_at
from croupier.screens.supervisor.facts import Facts
from croupier.screens.supervisor.language import language, tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.reconciling import ReconcileForm
from croupier.table import commands as cmd
from croupier.wire.views import Outline, StaffView

REDRAW_MS: Final = 50
READING_MS: Final = 700
"""Approve is dimmed for so long, so that a click meant for the cards before approves nothing."""
_PHASES: Final = {
    "idle": Phrase("Between coups"),
    "betting": Phrase("Coup {coup} · betting"),
    "dealing": Phrase("Coup {coup} · dealing"),
    "dealt": Phrase("Coup {coup} · dealt, not yet confirmed"),
    "closed": Phrase("Closed"),
    "proving": Phrase("Proving a shoe"),
}
_FILLS: Final = {
    "urgent": theme.ALARM,
    "sounded": theme.WARNING,
    "silent": theme.WARNING,
    "noted": theme.RAISED,
}


class Tile(QFrame):
    """Four `compact` ones fit on a screen."""

    sign_in_wanted = Signal()

    def __init__(self, link: SupervisorLink, *, compact: bool = False) -> None:
        super().__init__()
        self.link = link
        self.title, self.phase = w.heading(), w.label("", 17, theme.GOLD, bold=True)
        self.clock = w.label("", 17, theme.MUTED)
        self.clock.setToolTip(tr("How long this phase has lasted"))
        self.modes = w.label("", colour=theme.WARNING, bold=True)
        self.rows, self.rows_caption, self.facts = CoupRows(), w.caption(), Facts(brief=compact)
        self.rows.language = language()
        self.rows.setMinimumHeight(140)
        # The cards give way to a tall concern, so that the buttons stay in sight.
        self.rows.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        if compact:
            self.rows.setFixedHeight(104)
            self.rows_caption.hide()
        self.sign_in = w.button(tr("Sign in…"), self.sign_in_wanted.emit, "main")
        self.concerns: list[Concern] = []
        self.strips: list[w.Strip] = []
        self._drawn: StaffView
        self._strips = w.down(gap=6)
        self._body = QWidget()
        gap = 6 if compact else 14
        felt = w.down(self.rows_caption, (self.rows, 1), gap=4)
        self._body.setLayout(w.down((felt, 1), self.facts, self._controls(), gap=gap))
        header = w.across(
            self.title, self.phase, self.clock, None, self.modes, self.sign_in, gap=12
        )
        self.setObjectName("panel")
        self.setLayout(w.down(header, self._strips, (self._body, 1000), None, gap=6, margin=14))
        self._redraw = QTimer(self, singleShot=True, interval=REDRAW_MS)
        self._redraw.timeout.connect(self.refresh)
        self._ticking = QTimer(self, interval=1000)
        self._ticking.timeout.connect(self._tick)
        self._ticking.start()
        link.moved.connect(self._refresh_soon)

    def _controls(self) -> w.Part:
        self.pause = w.button("", self._toggle_pause)
        self.closing = w.button("", self._toggle_closing)
        self.correct = w.button(tr("Correct…"), self._correct)
        self.void = w.button(tr("Void…"), lambda: VoidForm(self, self.link, None))
        menu, more = QMenu(self), QPushButton(tr("More…"))
        more.setMenu(menu)
        self.relief = menu.addAction(tr("Relieve the croupier…"), self._hand_over)
        self.message = menu.addAction(tr("Message to the console…"), self._send_message)
        menu.addSeparator()
        self.manual = menu.addAction("", self._toggle_manual)
        self.witness = menu.addAction("", self._toggle_witness)
        self.picture = menu.addAction("", self._toggle_picture)
        self.apres = menu.addAction(tr("Switch the Après bets off…"), self._apres_off)
        self.shoe = menu.addAction(tr("New shoe…"), self._new_shoe)
        return w.across(self.pause, self.closing, more, None, self.correct, self.void, gap=6)

    def _refresh_soon(self) -> None:
        # While thousands are betting, views come faster than anyone can read them.
        if self.isVisible() and not self._redraw.isActive():
            self._redraw.start()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        link, view = self.link, self.link.state
        self.title.setText(link.title)
        self.sign_in.setVisible(link.member is None and link.trouble is None)
        self._body.setVisible(link.live)
        shown = self._shown()
        if shown is None:
            self.phase.setText(tr("Cut off") if link.trouble else tr("Not signed in"))
        else:
            self.phase.setText(_PHASES[shown.phase](language(), coup=shown.coup))
        self._show_concerns(concerns_at(link))
        self._show_clocks()
        if view is None or not link.live:
            self.modes.clear()
            return
        self._drawn = view
        self.modes.setText(" · ".join(_modes(view)))
        self._show_rows(view)
        self.facts.show_view(view, link.info, link.formats)
        self._show_controls(view)

    def _shown(self) -> StaffView | Outline | None:
        link = self.link
        return None if link.trouble else link.state if link.live else link.outline

    def _tick(self) -> None:
        # A view that waits to be drawn has other durations, and draws them itself.
        if self.isVisible() and not self._redraw.isActive():
            self._show_clocks()

    def _show_clocks(self) -> None:
        shown, age_ms = self._shown(), self.link.age_ms
        self.clock.setText(format_duration(shown.phase_ms + age_ms) if shown else "")
        for strip, concern in zip(self.strips, self.concerns, strict=True):
            if concern.lasted_ms is not None:
                strip.clock.setText(format_duration(concern.lasted_ms + age_ms))
                strip.clock.show()

    def _show_rows(self, view: StaffView) -> None:
        if view.phase in ("betting", "dealing", "dealt") or not view.recent:
            self.rows.show_view(view)
            self.rows_caption.setText(tr("On the felt now"))
        else:
            last = view.recent[-1]
            self.rows.show_cards(last.black + last.red, past=True)
            self.rows_caption.setText(
                tr("Last coup, number {coup}: {result}", coup=last.coup, result=words.result(last))
            )

    def _show_controls(self, view: StaffView) -> None:
        live = self.link.info.mode == "live"
        in_play = view.phase in ("betting", "dealing", "dealt")
        self.pause.setText(tr("Resume") if "supervisor_called" in view.holds else tr("Pause"))
        close = tr("Close after this coup") if in_play else tr("Close table")
        reopen = tr("Stay open") if in_play else tr("Open table")
        self.closing.setText(reopen if _is_closing(view) else close)
        self.relief.setEnabled(live)
        self.message.setEnabled(live)
        self.correct.setEnabled(view.phase in ("dealing", "dealt") and live)
        self.void.setEnabled(in_play)
        self.manual.setText(
            tr("Switch manual mode off") if view.manual else tr("Switch manual mode on")
        )
        self.manual.setEnabled(live)
        is_off = bool(view.witness and view.witness.off)
        self.witness.setText(
            tr("Switch the witness on") if is_off else tr("Switch the witness off")
        )
        self.witness.setVisible(view.witness is not None)
        is_off = bool(view.picture and view.picture.off)
        self.picture.setText(
            tr("Require the picture") if is_off else tr("Deal without the picture")
        )
        self.picture.setVisible(bool(view.picture and view.picture.required))
        self.apres.setEnabled(not view.apres_off)
        self.shoe.setEnabled(not in_play)

    def _show_concerns(self, found: list[Concern]) -> None:
        had, self.concerns = self.concerns, found
        if found == had:
            return
        for old in self.strips:
            self._strips.removeWidget(old)
            old.hide()
            old.deleteLater()
        self.strips = []
        for concern in found:
            strip = w.Strip(*(self._button(each, concern.step) for each in concern.remedies))
            strip.say(f"{concern.text}\n{concern.detail}".strip(), _FILLS[concern.level])
            self._strips.addWidget(strip)
            self.strips.append(strip)

    def _button(self, remedy: Remedy, step: int | None) -> QPushButton:
        link = self.link
        remedies: dict[Remedy, tuple[str, Callable[[], object]]] = {
            "approve": (
                tr("Approve"),
                lambda: link.do(cmd.Approve(), tr("It is approved."), step=step),
            ),
            "witness_on": (tr("Switch it on"), lambda: self._set_witness(on=True)),
            "witness_off": (tr("Deal without it"), lambda: self._set_witness(on=False)),
            "picture_on": (tr("Require it"), lambda: self._set_picture(on=True)),
            "picture_off": (tr("Deal without"), lambda: self._set_picture(on=False)),
            "resume": (tr("Resume play"), self._resume),
            "burn": (tr("Burn them"), lambda: link.do(cmd.Burn(), tr("The strays were burned."))),
            "manual": (tr("Switch manual mode on"), lambda: self._set_manual(on=True)),
            "correct": (tr("Correct…"), self._correct),
            "new_shoe": (tr("New shoe…"), self._new_shoe),
            "answer": (
                tr("On my way"),
                lambda: link.do(cmd.AnswerSignal(), tr("The call is answered.")),
            ),
            "hand_over": (tr("Relieve…"), self._hand_over),
            "take_down": (
                tr("Take it down"),
                lambda: link.do(cmd.SendMessage(), tr("The message is taken down.")),
            ),
            "payments": (tr("Payments"), link.payments_wanted.emit),
            "renumber": (tr("Give it…"), lambda: dialogs.renumber(self, link)),
            "refill": (tr("Refill…"), lambda: dialogs.refill_replica(self, link)),
            "reconcile": (tr("Reconcile…"), lambda: ReconcileForm(self, link)),
        }
        button = w.button(*remedies[remedy])
        if step is not None:
            button.setEnabled(False)
            QTimer.singleShot(READING_MS, button, lambda: button.setEnabled(True))
        return button

    def _set_witness(self, *, on: bool) -> None:
        news = tr("The witness is on.") if on else tr("The witness is off.")
        self.link.do(cmd.SetWitness(on), news)

    def _set_picture(self, *, on: bool) -> None:
        news = tr("The picture is required.") if on else tr("The table deals without its picture.")
        self.link.do(cmd.SetPicture(on), news)

    def _set_manual(self, *, on: bool) -> None:
        news = tr("Manual mode is on.") if on else tr("Manual mode is off.")
        self.link.do(cmd.Manual(on), news)

    def _hand_over(self) -> None:
        dialogs.hand_over(self, self.link)

    def _send_message(self) -> None:
        dialogs.send_message(self, self.link)

    def _correct(self) -> None:
        CorrectForm(self, self.link, None)

    def _apres_off(self) -> None:
        dialogs.apres_off(self, self.link)

    def _new_shoe(self) -> None:
        dialogs.new_shoe(self, self.link)

    def _resume(self) -> None:
        self.link.do(cmd.Resume(), tr("Play has resumed."))

    # Each switch does what its label says, even if a newer view is waiting to be drawn.

    def _toggle_pause(self) -> None:
        if "supervisor_called" in self._drawn.holds:
            self._resume()
        else:
            self.link.do(cmd.Pause(), tr("The table is paused."))

    def _toggle_closing(self) -> None:
        if not _is_closing(self._drawn):
            self.link.do(cmd.CloseTable(), tr("No further coup will open."))
        else:
            self.link.do(cmd.OpenTable(), tr("The table is open."))

    def _toggle_witness(self) -> None:
        self._set_witness(on=bool(self._drawn.witness and self._drawn.witness.off))

    def _toggle_picture(self) -> None:
        self._set_picture(on=bool(self._drawn.picture and self._drawn.picture.off))

    def _toggle_manual(self) -> None:
        self._set_manual(on=not self._drawn.manual)


def _is_closing(view: StaffView) -> bool:
    return view.closing or view.phase == "closed"


def _modes(view: StaffView) -> list[str]:
    modes = {
        tr("Closing"): view.closing,
        tr("Manual mode"): view.manual,
        tr("Après off"): view.apres_off,
        tr("Opening burn"): view.burn_due > 0,
    }
    return [name for name, on in modes.items() if on]
