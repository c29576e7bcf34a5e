"""The window: a bar of pages, a band for what is urgent, and the page itself."""

from collections.abc import Sequence
from functools import partial
from typing import Final, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut, QShowEvent, QWindow
from PySide6.QtWidgets import QApplication, QFrame, QStackedWidget, QTabBar, QWidget

from croupier.link.target import Target
from croupier.locales import ENGLISH, LANGUAGES
from croupier.locales.formats import language_name
from croupier.locales.phrases import Phrase, next_language
from croupier.screens import theme
from croupier.screens.idle import IDLE_MS
from croupier.screens.scanner_guard import ScannerGuard
from croupier.screens.sign_in import SignInPanel
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.accounts import Who
from croupier.screens.supervisor.alarms import AlarmsPage
from croupier.screens.supervisor.attention import Concern
from croupier.screens.supervisor.banner import Banner
from croupier.screens.supervisor.chat import ChatPage
from croupier.screens.supervisor.language import language, set_language, tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.live import LivePage
from croupier.screens.supervisor.log import LogPage
from croupier.screens.supervisor.page import AnyPage, Page, StudioPage
from croupier.screens.supervisor.payments import PaymentsPage
from croupier.screens.supervisor.players import PlayersPage
from croupier.screens.supervisor.proving import ProvingPage
from croupier.screens.supervisor.reports import ReportsPage
from croupier.screens.supervisor.review import ReviewPage
from croupier.screens.supervisor.staff import StaffPage
from croupier.screens.supervisor.style import SHEET
from croupier.screens.supervisor.tables import Tables
from croupier.screens.supervisor.words import headed
from croupier.screens.troubles import SCANNER_TYPING

P = TypeVar("P", bound=AnyPage)

NEWS_MS: Final = 10_000
_TITLES: Final[dict[type[AnyPage] | None, Phrase]] = {
    None: Phrase("Live"),
    ReviewPage: Phrase("Review"),
    AlarmsPage: Phrase("Alarms"),
    PlayersPage: Phrase("Players"),
    ProvingPage: Phrase("Prove a shoe"),
    ReportsPage: Phrase("Reports"),
    LogPage: Phrase("Log"),
    PaymentsPage: Phrase("Payments"),
    StaffPage: Phrase("Staff"),
    ChatPage: Phrase("Chat"),
}
_KINDS: Final = list(_TITLES)


class SupervisorWindow(QWidget):
    """A page is made when it is first wanted, and thrown away on signing out.

    It speaks `language`, or else the first table's, until another is chosen in its bar.
    """

    def __init__(
        self,
        targets: Sequence[Target],
        idle_ms: int = IDLE_MS,
        *,
        sign_in: tuple[str, str] | None = None,
        language: str | None = None,
    ) -> None:
        super().__init__()
        set_language(language or ENGLISH)
        self._language_chosen = language is not None
        self.setStyleSheet(SHEET)
        self.tables = Tables(targets, self, idle_ms)
        self.links = self.tables.links
        self._pages: dict[tuple[SupervisorLink | None, type], QWidget] = {}
        self._signing_in: SupervisorLink | None = None
        """The table whose tile asked for its sign-in panel."""
        self.stack = QStackedWidget()
        self.sign_ins = {link: SignInPanel(link, ["supervisor"]) for link in self.links}
        for panel in self.sign_ins.values():
            self.stack.addWidget(panel)
        self._lay_out()
        self._fill_in()
        self._connect()
        self.resize(1440, 900)
        self.tables.start(sign_in)

    def _lay_out(self) -> None:
        self.picker = w.Choice({n: link.title for n, link in enumerate(self.links)})
        self.picker.setFixedWidth(170)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setObjectName("pages")
        for _ in _KINDS:
            self.tabs.addTab("")
        self.name, self.who = w.label("", 17, theme.GOLD, bold=True), w.label(colour=theme.MUTED)
        self.name.setMaximumWidth(170)
        self.who.setMaximumWidth(110)
        self.language = w.button("", lambda: self.speak(next_language(language())))
        self.lock = w.button("", self.tables.lock)
        bar = QFrame()
        bar.setObjectName("bar")
        bar.setFixedHeight(52)
        row = w.across(self.tabs, None, self.name, self.picker, self.who, self.language, self.lock)
        row.setContentsMargins(8, 0, 16, 0)
        bar.setLayout(row)
        self.name.setVisible(len(self.links) == 1)
        self.banner = Banner(self.links)
        self.news = w.label(bold=True)
        self.news.setContentsMargins(20, 0, 20, 10)
        self.news.setFixedHeight(28)
        self.no_sound = w.label(colour=theme.WARNING)
        self.no_sound.setContentsMargins(0, 0, 20, 10)
        self.no_sound.setFixedSize(140, 28)
        self.no_sound.setAlignment(Qt.AlignmentFlag.AlignRight)
        foot = w.across((self.news, 1), self.no_sound, gap=0)
        self.setLayout(w.down(bar, self.banner, (self.stack, 1), foot, gap=0))

    def _fill_in(self) -> None:
        """All that has words in it, and outlives a sign-out."""
        self.setWindowTitle("Croupier · " + tr("Supervisor"))
        following = next_language(language())
        self.language.setText(following.upper())
        self.language.setToolTip(language_name(following))
        self.lock.setText(tr("Lock"))
        self.no_sound.setText(tr("No sound"))
        for panel in self.sign_ins.values():
            panel.set_language(language())
        self.live = LivePage(self.links)
        self.stack.addWidget(self.live)
        self.live.sign_in_wanted.connect(self._ask_pin)
        self.banner.reword()
        self._route()

    def speak(self, wanted: str) -> None:
        self._language_chosen = True
        self._change_language(wanted)

    def _change_language(self, wanted: str) -> None:
        if wanted != language():
            set_language(wanted)
            old, self._pages = [self.live, *self._pages.values()], {}
            self.news.clear()
            self._fill_in()
            for page in old:
                self._throw_away(page)

    def _take_language(self) -> None:
        wanted = next(link.info.language for link in self.links if link.welcome)
        if wanted in LANGUAGES and not (self._language_chosen or self.tables.is_unlocked):
            self._change_language(wanted)

    def _connect(self) -> None:
        self._fading = QTimer(self, singleShot=True, interval=NEWS_MS)
        self._fading.timeout.connect(self.news.clear)
        self.scanner_guard = ScannerGuard(self)
        self.scanner_guard.caught.connect(self._tell_of_scanner)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusWindowChanged.connect(self._guard_keys)
        self.tabs.currentChanged.connect(self._turn)
        self.tabs.tabBarClicked.connect(self._turn)
        self.picker.currentIndexChanged.connect(self._turn)
        self.banner.wanted.connect(self._go_to_concern)
        self.tables.changed.connect(self._route)
        self.tables.left_idle.connect(lambda link: self.sign_ins[link].lock())
        for link in self.links:
            link.welcomed.connect(self._take_language)
            link.told.connect(partial(self._tell, link))
            link.signed_out.connect(partial(self._forget_pages, link))
            link.coup_wanted.connect(partial(self.open_coup, link))
            link.player_wanted.connect(partial(self.open_player, link))
            link.proof_wanted.connect(partial(self._go, link, ProvingPage))
            link.payments_wanted.connect(partial(self._go, link, PaymentsPage))
        for index in range(len(_KINDS)):
            shortcut = QShortcut(QKeySequence(f"Ctrl+{(index + 1) % 10}"), self, autoRepeat=False)
            shortcut.activated.connect(partial(self.tabs.setCurrentIndex, index))

    @property
    def link(self) -> SupervisorLink:
        return self.links[self.picker.currentIndex()]

    def open_page(self, kind: type[P], link: SupervisorLink | None = None) -> P:
        """For a table that is signed in to."""
        self._go(link or self.link, kind)
        page = self.stack.currentWidget()
        assert isinstance(page, kind)
        return page

    def open_coup(self, link: SupervisorLink, coup: int, player: Who | None = None) -> None:
        self.open_page(ReviewPage, link).open_coup(link, coup, player)

    def open_player(self, link: SupervisorLink, player: Who) -> None:
        self.open_page(PlayersPage, link).show_player(player)

    def _go(self, link: SupervisorLink, kind: type[AnyPage]) -> None:
        self.picker.setCurrentIndex(self.links.index(link))
        self.tabs.setCurrentIndex(_KINDS.index(kind))

    def _turn(self) -> None:
        self._signing_in = None
        self._route()

    def _ask_pin(self, link: SupervisorLink) -> None:
        self.picker.setCurrentIndex(self.links.index(link))
        self._signing_in = link
        self._route()

    def _route(self) -> None:
        link, unlocked = self.link, self.tables.is_unlocked
        if link.member is not None or not unlocked:
            self._signing_in = None
        self._offer_payments(link)
        page = self._wanted_page(link, _KINDS[self.tabs.currentIndex()])
        if page is not self.stack.currentWidget():
            self.stack.setCurrentWidget(page)
            page.setFocus(Qt.FocusReason.OtherFocusReason)
        for part in (self.tabs, self.lock):
            part.setVisible(unlocked)
        self.picker.setVisible(len(self.links) > 1 and isinstance(page, Page | SignInPanel))
        self.name.setText(link.title)
        members = (each.member for each in (link, *self.links))
        self.who.setText(next((member.name for member in members if member), ""))
        self._count_alarms()
        self.no_sound.setVisible(not self.banner.chime.is_audible)
        # With more tables, the one that calls may be scrolled out of sight.
        self.banner.place(
            locked=not unlocked,
            in_sight=page is self.live and len(self.links) <= 2,
            paying=link if isinstance(page, PaymentsPage) else None,
        )

    def _offer_payments(self, link: SupervisorLink) -> None:
        tab = _KINDS.index(PaymentsPage)
        if link.state is not None and not link.has_payments and self.tabs.currentIndex() == tab:
            self.tabs.setCurrentIndex(0)
        if self.tabs.isTabVisible(tab) != link.has_payments:
            self.tabs.setTabVisible(tab, link.has_payments)

    def _wanted_page(self, link: SupervisorLink, kind: type[AnyPage] | None) -> QWidget:
        if self._signing_in or not self.tables.is_unlocked:
            return self.sign_ins[link]
        if kind is None:
            return self.live
        key = (link if issubclass(kind, Page) else None), kind
        if key[0] is link and link.member is None:
            return self.sign_ins[link]
        if key not in self._pages:
            assert issubclass(kind, Page | StudioPage)
            self._pages[key] = kind(link) if issubclass(kind, Page) else kind(self.tables)
            self.stack.addWidget(self._pages[key])
        return self._pages[key]

    def _count_alarms(self) -> None:
        for number, link in enumerate(self.links):
            if self.picker.itemText(number) != (text := _badged(link.title, link.alarms)):
                self.picker.setItemText(number, text)
        alarms = sum(link.alarms for link in self.links)
        for tab, (kind, title) in enumerate(_TITLES.items()):
            text = _badged(title(language()), alarms if kind is AlarmsPage else 0)
            if self.tabs.tabText(tab) != text:
                self.tabs.setTabText(tab, text)

    def _go_to_concern(self, link: SupervisorLink, concern: Concern) -> None:
        if "payments" in concern.remedies:
            self._go(link, PaymentsPage)
        else:
            self.tabs.setCurrentIndex(0)
            self._turn()
            self.live.bring_into_sight(link)

    def _tell(self, link: SupervisorLink, text: str, good: bool) -> None:
        self.news.setText(headed(link.title, text) if len(self.links) > 1 else text)
        self.news.set_colour(theme.GOOD if good else theme.DANGER)
        self._fading.start()

    def _guard_keys(self, window: QWindow | None) -> None:
        """Every key passes through this window, or one of its dialogs."""
        own = self.windowHandle()
        if (
            window
            and own
            and (window is own or own.isAncestorOf(window, QWindow.AncestorMode.IncludeTransients))
        ):
            window.installEventFilter(self.scanner_guard)

    def _tell_of_scanner(self) -> None:
        if isinstance(page := self.stack.currentWidget(), SignInPanel):
            page.tell_of_scanner()
        else:
            self._tell(self.link, SCANNER_TYPING(language()), False)

    def _forget_pages(self, link: SupervisorLink, _: object) -> None:
        self.news.clear()
        old = [self._pages.pop(key) for key in list(self._pages) if key[0] in (link, None)]
        self._route()
        for page in old:
            self._throw_away(page)

    def _throw_away(self, page: QWidget) -> None:
        self.stack.removeWidget(page)
        page.deleteLater()

    def showEvent(self, event: QShowEvent) -> None:
        self._guard_keys(self.windowHandle())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.tables.close()


def _badged(title: str, alarms: int) -> str:
    return f"{title} ({alarms})" if alarms else title
