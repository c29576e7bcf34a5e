"""The console's window: it turns the table's state into what is shown, and keys into commands."""

from collections.abc import Callable
from functools import partial
from typing import Final

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QStackedWidget

from croupier.link.target import Target
from croupier.locales import ENGLISH, LANGUAGES
from croupier.locales.phrases import next_language
from croupier.screens.chime import Chime
from croupier.screens.console import refusals
from croupier.screens.console.banner import Banner
from croupier.screens.console.chat import ChatQueue, Moment
from croupier.screens.console.dialogues import is_overtaken, menu_for
from croupier.screens.console.guard import Guard, Touch
from croupier.screens.console.holds import cure_on_offer, leading_hold
from croupier.screens.console.menus import Decks, Dialogue, Effect
from croupier.screens.console.page import HEIGHT, WIDTH, ConsolePage, banner_place
from croupier.screens.console.recall import Recall
from croupier.screens.console.signed_out import outline_alarms, outline_top
from croupier.screens.console.situation import Situation
from croupier.screens.console.waits import CasinoWait, WitnessWait
from croupier.screens.idle import IDLE_MS, IdleLock, is_busy
from croupier.screens.keypad import SPACE, Presses, key_name
from croupier.screens.link import TableLink
from croupier.screens.scanner_guard import ScannerGuard
from croupier.screens.sign_in import SignInPanel
from croupier.screens.troubles import SCANNER_TYPING, trouble_text
from croupier.table.commands import Command
from croupier.wire.link import Reply

NOTICE_MS: Final = 6_000
TICK_MS: Final = 200
"""For the durations and the countdown."""


class ConsoleWindow(QStackedWidget):
    def __init__(
        self,
        target: Target,
        *,
        sign_in: tuple[str, str] | None = None,
        draw: Callable[[], object] | None = None,
        language: str | None = None,
        idle_ms: int = IDLE_MS,
    ) -> None:
        super().__init__()
        self._draw, self._chosen_language = draw, language
        self._presses = Presses()
        self._chat = ChatQueue()
        self._dialogue: Dialogue | None = None
        self._notice: Callable[[str], str] | None = None
        self._now: Situation | None = None
        self._recall, self._sounded = Recall(), set[str]()
        self._panel_language = ENGLISH
        self.link, self.guard, self.chime = TableLink(target, self), Guard(), Chime(self)
        self.sign_in_panel, self.page = SignInPanel(self.link, ("croupier",)), ConsolePage()
        self.signed_out_banner = Banner(self.sign_in_panel)
        self._ticker = QTimer(self, interval=TICK_MS)
        self._idle, self._casino_wait = IdleLock(self, idle_ms), CasinoWait(self)
        self._witness_wait = WitnessWait(self)
        self.scanner_guard = ScannerGuard(self)
        self._notice_timer = QTimer(self, singleShot=True, interval=NOTICE_MS)
        self.addWidget(self.sign_in_panel)
        self.addWidget(self.page)
        self.page.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setWindowTitle("Croupier")
        self.setMinimumSize(WIDTH // 2, HEIGHT // 2)
        self.resize(WIDTH, HEIGHT)
        self._connect()
        if sign_in is not None:
            self.link.sign_in(*sign_in)
        self.link.start()
        self._ticker.start()
        self._refresh()

    def _connect(self) -> None:
        link = self.link
        for signal in (link.welcomed, link.state_changed, link.cut_off, link.signed_out):
            signal.connect(self._refresh)
        link.outline_changed.connect(self._hear_outline)
        self._ticker.timeout.connect(self._refresh)
        self._ticker.timeout.connect(self._follow_chat)
        link.signed_in.connect(self._begin)
        link.signed_out.connect(self._idle.stop)
        self._idle.expired.connect(self.sign_in_panel.lock)
        self._casino_wait.changed.connect(self._refresh)
        self._witness_wait.changed.connect(self._refresh)
        for part in (self, self.page, self.sign_in_panel):
            part.installEventFilter(self.scanner_guard)
        self.scanner_guard.caught.connect(self._tell_of_scanner)
        self._notice_timer.timeout.connect(self._drop_notice)
        self.page.tapped.connect(self._press)

    @property
    def language(self) -> str:
        welcome = self.link.welcome
        wanted = self._chosen_language or (welcome.info.language if welcome else ENGLISH)
        # A table on another machine may have a catalogue that this one lacks.
        return wanted if wanted in LANGUAGES else ENGLISH

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (key := key_name(event)) and self._presses.is_fresh(event) and self._now is not None:
            self._press(key, key)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._presses.note_release(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._idle.stop()
        self._ticker.stop()
        self.link.close()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.signed_out_banner.place(*banner_place(self))

    def _hear_outline(self) -> None:
        if self._now is None:
            self._refresh()

    def _follow_chat(self) -> None:
        """On the ticker alone, so that a card's paint never includes setting out a line."""
        shown_s = TICK_MS / 1000 if self.page.chat.isVisible() else 0
        view = self.link.state
        moment: Moment = "rest"
        if view and view.phase == "betting":
            moment = "betting"
        elif view and view.phase in ("dealing", "proving") and not view.holds:
            moment = "cards"
        chat = self._chat.advance(self.link.chat, shown_s, self.language, moment)
        self.page.show_chat(chat)

    def _begin(self) -> None:
        # The Enter that sent the PIN must not also open betting.
        self.guard.note(None)
        self._idle.start()
        self._refresh()

    def _press(self, key: str, touch: Touch) -> None:
        action = self.page.menu.find(key)
        # As a hand can, the simulated one may draw out of turn, and at any pace.
        effect = "draw" if key == SPACE else action.effect if action else None
        # An id may have the same digit twice running.
        typing = isinstance(effect, Decks) and isinstance(self._dialogue, Decks)
        typing = typing and self._dialogue != Decks("")
        if effect == "draw" or (typing and effect) or (effect and self.guard.allows(touch)):
            self.guard.note(touch)
            self._notice = None
            self._do(effect)
            self._refresh()

    def _do(self, effect: Effect) -> None:
        match effect:
            case Command():
                self._dialogue = None
                self.guard.await_reply()
                self.link.command(effect, self._hear_reply)
            case "language":
                self._chosen_language = next_language(self.language)
            case "sign-out":
                self.link.sign_out()
            case "draw":
                # But it stops at a hold, or a few more presses would need a supervisor.
                if self._draw and self.link.state and not self.link.state.holds:
                    self._draw()
            case "back":
                self._dialogue = None
            case _:
                self._dialogue = effect

    def _hear_reply(self, reply: Reply) -> None:
        self.guard.replied()
        if reply.ok:
            self._refresh()
        else:
            self._tell(partial(refusals.explain, reply))

    def _tell_of_scanner(self) -> None:
        if self._now is None:
            self.sign_in_panel.tell_of_scanner()
        else:
            self._tell(SCANNER_TYPING)

    def _tell(self, notice: Callable[[str], str]) -> None:
        self._notice = notice
        self._notice_timer.start()
        self._refresh()

    def _drop_notice(self) -> None:
        self._notice = None
        self._refresh()

    def _refresh(self) -> None:
        before, now = self._now, self._situation()
        self._now = now
        if now is None:
            self._show_signed_out(before)
            self._sound(outline_alarms(self.link.outline))
            return
        if before is not None:
            self._protect_the_keys(before, now._replace(asking=self._dialogue))
        now = now._replace(asking=self._dialogue)
        notice = self._notice(now.language) if self._notice else ""
        self.page.show_situation(now, menu_for(now), notice)
        self._idle.set_busy(is_busy(now.view))
        if before is None:
            self.setCurrentWidget(self.page)
            self.page.setFocus()
            # A void from before they signed in is shown, but it is no event.
            self._sounded |= _alarms(now) & {"void"}
        self._sound(_alarms(now))

    def _show_signed_out(self, before: Situation | None) -> None:
        link, panel, top = self.link, self.sign_in_panel, None
        self._dialogue = self._notice = None
        if link.outline and link.welcome and not link.trouble:
            table = link.welcome.info.title
            top = outline_top(link.outline, self.language, link.outline_age_ms, table)
        if top:
            self.signed_out_banner.display(top)
        self.signed_out_banner.setVisible(top is not None)
        if before or self._panel_language != self.language:
            self._panel_language = self.language
            panel.set_language(self.language)
        if before and before.relieving and before.view.croupier:
            exactly = Qt.MatchFlag.MatchExactly
            for item in panel.names.findItems(before.view.croupier, exactly):
                panel.names.setCurrentItem(item)
        self.setCurrentWidget(panel)

    def _sound(self, alarms: set[str]) -> None:
        begun, self._sounded = alarms - self._sounded, alarms
        if begun:
            self.chime.ring()

    def _situation(self) -> Situation | None:
        link, language = self.link, self.language
        if link.member is None or link.state is None or link.welcome is None:
            return None
        trouble = trouble_text(link, language)
        simulated = self._draw is not None
        view, info, me = link.state, link.welcome.info, link.member.name
        self._recall = self._recall.after(self._now.view if self._now else None, view, me)
        return Situation(
            view,
            info,
            me,
            language,
            trouble,
            simulated,
            casino_wait=self._casino_wait.follow(view),
            witness_wait=self._witness_wait.follow(view),
            age_ms=link.state_age_ms,
            recall=self._recall,
            audible=self.chime.is_audible,
        )

    def _protect_the_keys(self, before: Situation, now: Situation) -> None:
        """If the table changes what a key means, a press already on its way must do nothing."""
        overtaken = is_overtaken(before, now)
        old, new = leading_hold(before.view), leading_hold(now.view)
        if overtaken:
            self._dialogue = None
        other_cure = cure_on_offer(before.view) != cure_on_offer(now.view)
        if overtaken or (old and new and (old.hold != new.hold or other_cure)):
            self.guard.note(None)


def _alarms(now: Situation) -> set[str]:
    """What deserves a sound when it begins."""
    view = now.view
    others = {
        "cut_off": now.trouble,
        "stopped": view.stopped,
        "void": now.void and now.void.cause != "cancelled",
        "relieved": now.recall.relieved and now.coup_in_play,
        "change_decks": view.change_decks,
    }
    return {*view.holds, *(name for name, stands in others.items() if stands)}
