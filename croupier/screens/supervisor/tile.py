"""One table, live: its cards, its health, what it needs, and the supervisor's switches."""

from collections.abc import Callable
from typing import Final

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QSizePolicy, QWidget

from croupier.locales import ENGLISH
from croupier.screens import theme
from croupier.screens.phrases import TROUBLES
from croupier.screens.rows import CoupRows
from croupier.screens.supervisor import dialogs, words
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.amend import CorrectForm, VoidForm
from croupier.screens.supervisor.attention import Concern, Remedy, concerns
from croupier.screens.supervisor.facts import Facts
from croupier.screens.supervisor.link import SupervisorLink
from croupier.table import commands as cmd
from croupier.wire.views import StaffView

REDRAW_MS: Final = 50
READING_MS: Final = 700
"""Approve is dimmed for so long, so that a click meant for the cards before approves nothing."""
_PHASES: Final = {
    "idle": "Between coups",
    "betting": "Coup {coup} · betting",
    "dealing": "Coup {coup} · dealing",
    "dealt": "Coup {coup} · dealt, not yet confirmed",
    "closed": "Closed",
    "proving": "Proving a shoe",
}


class Tile(QFrame):
    """Four `compact` ones fit on a screen."""

    sign_in_wanted = Signal()

    def __init__(self, link: SupervisorLink, *, compact: bool = False) -> None:
        super().__init__()
        self.link = link
        self.title, self.phase = w.heading(), w.label("", 17, theme.GOLD, bold=True)
        self.modes = w.label("", colour=theme.WARNING, bold=True)
        self.rows, self.rows_caption, self.facts = CoupRows(), w.caption(), Facts(brief=compact)
        self.rows.setMinimumHeight(140)
        # The cards give way to a tall concern, so that the buttons stay in sight.
        self.rows.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        if compact:
            self.rows.setFixedHeight(104)
            self.rows_caption.hide()
        self.sign_in = w.button("Sign in", self.sign_in_wanted.emit, "main")
        self.concerns: list[Concern] = []
        self._strips = w.down(gap=6)
        self._body = QWidget()
        gap = 6 if compact else 14
        felt = w.down(self.rows_caption, (self.rows, 1), gap=4)
        self._body.setLayout(w.down((felt, 1), self.facts, self._controls(), gap=gap))
        header = w.across(self.title, self.phase, None, self.modes, self.sign_in, gap=16)
        self.setObjectName("panel")
        self.setLayout(w.down(header, self._strips, (self._body, 1000), None, gap=6, margin=14))
        self._redraw = QTimer(self, singleShot=True, interval=REDRAW_MS)
        self._redraw.timeout.connect(self.refresh)
        for signal in (
            link.state_changed,
            link.cut_off,
            link.welcomed,
            link.signed_in,
            link.signed_out,
        ):
            signal.connect(self._refresh_soon)

    def _controls(self) -> w.Part:
        self.pause = w.button("Pause", self._toggle_pause)
        self.closing = w.button("Close table", self._toggle_closing)
        self.correct = w.button("Correct…", self._correct)
        self.void = w.button("Void…", lambda: VoidForm(self, self.link, None))
        menu, more = QMenu(self), QPushButton("More…")
        more.setMenu(menu)
        self.manual = menu.addAction("Manual mode", self._toggle_manual)
        self.witness = menu.addAction("Witness", self._toggle_witness)
        self.apres = menu.addAction("Switch the Après bets off…", self._apres_off)
        self.shoe = menu.addAction("New shoe…", self._new_shoe)
        return w.across(self.pause, self.closing, more, None, self.correct, self.void)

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
        if view is None or not link.live:
            self.phase.setText("Cut off" if link.trouble else "Not signed in")
            self.modes.clear()
            trouble = link.trouble and TROUBLES[link.trouble](ENGLISH, address=link.target.address)
            self._show_concerns([Concern(trouble, True)] if trouble else [])
            return
        self.phase.setText(_PHASES[view.phase].format(coup=view.coup))
        self.modes.setText(" · ".join(_modes(view)))
        self._show_concerns(concerns(view))
        self._show_rows(view)
        self.facts.show_view(view, link.info, link.formats)
        self._show_controls(view)

    def _show_rows(self, view: StaffView) -> None:
        if view.phase in ("betting", "dealing", "dealt") or not view.recent:
            self.rows.show_view(view)
            self.rows_caption.setText("On the felt now")
        else:
            last = view.recent[-1]
            self.rows.show_cards(last.black + last.red, past=True)
            self.rows_caption.setText(f"Last coup, number {last.coup}: {words.result(last)}")

    def _show_controls(self, view: StaffView) -> None:
        live = self.link.info.mode == "live"
        in_play = view.phase in ("betting", "dealing", "dealt")
        self.pause.setText("Resume" if "supervisor_called" in view.holds else "Pause")
        close = "Close after this coup" if in_play else "Close table"
        reopen = "Stay open" if in_play else "Open table"
        self.closing.setText(reopen if view.closing or view.phase == "closed" else close)
        self.correct.setEnabled(view.phase in ("dealing", "dealt") and live)
        self.void.setEnabled(in_play)
        self.manual.setText(f"Switch manual mode {'off' if view.manual else 'on'}")
        self.manual.setEnabled(live)
        is_off = bool(view.witness and view.witness.off)
        self.witness.setText(f"Switch the witness {'on' if is_off else 'off'}")
        self.witness.setVisible(view.witness is not None)
        self.apres.setEnabled(not view.apres_off)
        self.shoe.setEnabled(not in_play)

    def _show_concerns(self, found: list[Concern]) -> None:
        if found == self.concerns:
            return
        self.concerns = found
        while item := self._strips.takeAt(0):
            if old := item.widget():
                old.hide()
                old.deleteLater()
        for concern in found:
            buttons = [self._button(concern.remedy, concern.step)] if concern.remedy else []
            strip = w.Strip(*buttons)
            fill = theme.ALARM if concern.urgent else theme.WARNING
            strip.say(f"{concern.text}\n{concern.detail}".strip(), fill)
            self._strips.addWidget(strip)

    def _button(self, remedy: Remedy, step: int | None) -> QPushButton:
        link = self.link
        remedies: dict[Remedy, tuple[str, Callable[[], object]]] = {
            "approve": ("Approve", lambda: link.do(cmd.Approve(), "It is approved.", step=step)),
            "witness_on": ("Switch it on", lambda: self._set_witness(on=True)),
            "witness_off": ("Deal without it", lambda: self._set_witness(on=False)),
            "resume": ("Resume play", self._resume),
            "burn": ("Burn them", lambda: link.do(cmd.Burn(), "The strays were burned.")),
            "manual": ("Switch manual mode on", self._toggle_manual),
            "correct": ("Correct…", self._correct),
            "new_shoe": ("New shoe…", self._new_shoe),
            "payments": ("Payments", link.payments_wanted.emit),
            "renumber": ("Give it…", lambda: dialogs.renumber(self, link)),
            "reconcile": ("They agree…", lambda: dialogs.reconcile(self, link)),
        }
        button = w.button(*remedies[remedy])
        if step is not None:
            button.setEnabled(False)
            QTimer.singleShot(READING_MS, button, lambda: button.setEnabled(True))
        return button

    def _set_witness(self, *, on: bool) -> None:
        self.link.do(cmd.SetWitness(on), f"The witness is {'on' if on else 'off'}.")

    def _correct(self) -> None:
        CorrectForm(self, self.link, None)

    def _apres_off(self) -> None:
        dialogs.apres_off(self, self.link)

    def _new_shoe(self) -> None:
        dialogs.new_shoe(self, self.link)

    def _resume(self) -> None:
        self.link.do(cmd.Resume(), "Play has resumed.")

    # Each switch does what its label says, even if a newer view is waiting to be drawn.

    def _toggle_pause(self) -> None:
        if self.pause.text() == "Resume":
            self._resume()
        else:
            self.link.do(cmd.Pause(), "The table is paused.")

    def _toggle_closing(self) -> None:
        if self.closing.text().startswith("Close"):
            self.link.do(cmd.CloseTable(), "No further coup will open.")
        else:
            self.link.do(cmd.OpenTable(), "The table is open.")

    def _toggle_witness(self) -> None:
        self._set_witness(on=self.witness.text().endswith(" on"))

    def _toggle_manual(self) -> None:
        on = self.manual.text().endswith(" on")
        self.link.do(cmd.Manual(on), f"Manual mode is {'on' if on else 'off'}.")


def _modes(view: StaffView) -> list[str]:
    modes = {
        "Closing": view.closing,
        "Manual mode": view.manual,
        "Après off": view.apres_off,
    }
    return [name for name, on in modes.items() if on]
