"""The window: a bar of pages, a band for what is urgent, and the page itself."""

from collections.abc import Sequence
from functools import partial
from typing import Final, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut, QShowEvent, QWindow
from PySide6.QtWidgets import QApplication, QFrame, QStackedWidget, QTabBar, QWidget

from croupier.link.target import Target
from croupier.locales import ENGLISH
from croupier.screens import theme
from croupier.screens.idle import IDLE_MS
from croupier.screens.phrases import SCANNER_TYPING
from croupier.screens.scanner_guard import ScannerGuard
from croupier.screens.sign_in import SignInPanel
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.accounts import Who
from croupier.screens.supervisor.alarms import AlarmsPage
from croupier.screens.supervisor.attention import concerns
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.live import LivePage
from croupier.screens.supervisor.log import LogPage
from croupier.screens.supervisor.page import Page
from croupier.screens.supervisor.payments import PaymentsPage
from croupier.screens.supervisor.players import PlayersPage
from croupier.screens.supervisor.proving import ProvingPage
from croupier.screens.supervisor.reports import ReportsPage
from croupier.screens.supervisor.review import ReviewPage
from croupier.screens.supervisor.style import SHEET
from croupier.screens.supervisor.tables import Tables

P = TypeVar("P", bound=Page)

NEWS_MS: Final = 10_000
_PAGES: Final[dict[str, type[Page] | None]] = {
    "Live": None,
    "Review": ReviewPage,
    "Alarms": AlarmsPage,
    "Players": PlayersPage,
    "Prove a shoe": ProvingPage,
    "Reports": ReportsPage,
    "Log": LogPage,
    "Payments": PaymentsPage,
}
_KINDS: Final = list(_PAGES.values())


class SupervisorWindow(QWidget):
    """A table's page is made when it is first wanted, and thrown away on signing out."""

    def __init__(self, targets: Sequence[Target], idle_ms: int = IDLE_MS) -> None:
        super().__init__()
        self.setWindowTitle("Croupier · Supervisor")
        self.setStyleSheet(SHEET)
        self.tables = Tables(targets, self, idle_ms)
        self.links = self.tables.links
        self._pages: dict[tuple[SupervisorLink, type[Page]], Page] = {}
        self._urgent: list[str] = []
        self._in_band: tuple[list[str], bool] = [], False
        self.stack, self.live = QStackedWidget(), LivePage(self.links)
        self.sign_ins = {link: SignInPanel(link, ["supervisor"]) for link in self.links}
        for page in (*self.sign_ins.values(), self.live):
            self.stack.addWidget(page)
        self._lay_out()
        self._connect()
        self.resize(1440, 900)
        self._route()
        self.tables.start()

    def _lay_out(self) -> None:
        self.picker = w.Choice({n: link.title for n, link in enumerate(self.links)})
        self.picker.setMinimumWidth(170)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setObjectName("pages")
        for title in _PAGES:
            self.tabs.addTab(title)
        self.name, self.who = w.label("", 17, theme.GOLD, bold=True), w.label(colour=theme.MUTED)
        self.lock = w.button("Lock", self.tables.lock)
        self._bar = QFrame()
        self._bar.setObjectName("bar")
        self._bar.setFixedHeight(52)
        row = w.across(self.name, self.picker, self.tabs, None, self.who, self.lock, gap=16)
        row.setContentsMargins(20, 0, 16, 0)
        self._bar.setLayout(row)
        self.picker.setVisible(len(self.links) > 1)
        self.name.setVisible(len(self.links) == 1)
        self.banner = w.Strip(w.button("Show me", self._go_to_urgent))
        self._banner_box = QWidget()
        self._banner_box.setLayout(w.down(self.banner))
        self._banner_box.setContentsMargins(16, 12, 16, 0)
        self.news = w.label(bold=True)
        self.news.setContentsMargins(20, 0, 20, 10)
        self.news.setFixedHeight(28)
        self.setLayout(w.down(self._bar, self._banner_box, (self.stack, 1), self.news, gap=0))

    def _connect(self) -> None:
        self._fading = QTimer(self, singleShot=True, interval=NEWS_MS)
        self._fading.timeout.connect(self.news.clear)
        self.scanner_guard = ScannerGuard(self)
        self.scanner_guard.caught.connect(self._tell_of_scanner)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusWindowChanged.connect(self._guard_keys)
        self.tabs.currentChanged.connect(self._route)
        self.picker.currentIndexChanged.connect(self._route)
        self.tables.changed.connect(self._route)
        self.tables.left_idle.connect(lambda link: self.sign_ins[link].lock())
        for link, tile in zip(self.links, self.live.tiles, strict=True):
            link.told.connect(partial(self._tell, link))
            link.signed_out.connect(partial(self._forget_pages, link))
            link.coup_wanted.connect(partial(self.open_coup, link))
            link.player_wanted.connect(partial(self.open_player, link))
            link.proof_wanted.connect(partial(self._go, link, ProvingPage))
            link.payments_wanted.connect(partial(self._go, link, PaymentsPage))
            tile.sign_in_wanted.connect(partial(self._go, link, ReviewPage))
        for index in range(len(_PAGES)):
            shortcut = QShortcut(QKeySequence(f"Ctrl+{index + 1}"), self, autoRepeat=False)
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
        self.open_page(ReviewPage, link).clear(coup, player)

    def open_player(self, link: SupervisorLink, player: Who) -> None:
        self.open_page(PlayersPage, link).show_player(player)

    def _go(self, link: SupervisorLink, kind: type[Page]) -> None:
        self.picker.setCurrentIndex(self.links.index(link))
        self.tabs.setCurrentIndex(_KINDS.index(kind))

    def _route(self) -> None:
        link, unlocked = self.link, self.tables.is_unlocked
        self._offer_payments(link)
        page = self._wanted_page(link, _KINDS[self.tabs.currentIndex()])
        if page is not self.stack.currentWidget():
            self.stack.setCurrentWidget(page)
            page.setFocus(Qt.FocusReason.OtherFocusReason)
        self._bar.setVisible(unlocked or len(self.links) > 1)
        for part in (self.tabs, self.lock):
            part.setVisible(unlocked)
        self.name.setText(link.title)
        self.who.setText(link.member.name if link.member else "")
        self._count_alarms()
        self._show_urgent(page)

    def _offer_payments(self, link: SupervisorLink) -> None:
        tab = _KINDS.index(PaymentsPage)
        if link.state is not None and not link.has_payments and self.tabs.currentIndex() == tab:
            self.tabs.setCurrentIndex(0)
        if self.tabs.isTabVisible(tab) != link.has_payments:
            self.tabs.setTabVisible(tab, link.has_payments)

    def _wanted_page(self, link: SupervisorLink, kind: type[Page] | None) -> QWidget:
        if kind is None and self.tables.is_unlocked:
            return self.live
        if kind is None or link.member is None:
            return self.sign_ins[link]
        if (link, kind) not in self._pages:
            self._pages[link, kind] = kind(link)
            self.stack.addWidget(self._pages[link, kind])
        return self._pages[link, kind]

    def _count_alarms(self) -> None:
        for number, link in enumerate(self.links):
            alarms = link.state.health.alarms if link.state else 0
            badge = f" ({alarms})" if alarms else ""
            if self.picker.itemText(number) != link.title + badge:
                self.picker.setItemText(number, link.title + badge)
            tab = _KINDS.index(AlarmsPage)
            if link is self.link and self.tabs.tabText(tab) != f"Alarms{badge}":
                self.tabs.setTabText(tab, f"Alarms{badge}")

    def _show_urgent(self, page: QWidget) -> None:
        urgent = [f"{link.title}: {text}" for link in self.links for text in _urgent_at(link)]
        if set(urgent) - set(self._urgent):
            QApplication.alert(self)
            QApplication.beep()
        self._urgent = urgent
        lines = urgent + [
            f"{link.title}: {text}"
            for link in self.links
            if page is not self._pages.get((link, PaymentsPage))
            for text in _unpaid_at(link)
        ]
        if (lines, bool(urgent)) != self._in_band:
            self._in_band = lines, bool(urgent)
            more = [f"And {len(lines) - 3} more."] if len(lines) > 3 else []
            self.banner.say("\n".join(lines[:3] + more), theme.ALARM if urgent else theme.WARNING)
        # With many tables, the one that calls may be scrolled out of sight.
        in_sight = page is self.live and len(self.links) <= 4
        self._banner_box.setVisible(bool(lines) and not in_sight)

    def _go_to_urgent(self) -> None:
        shown = self.link if isinstance(self.stack.currentWidget(), PaymentsPage) else None
        unpaid = [link for link in self.links if _unpaid_at(link) and link is not shown]
        if unpaid and not self._urgent:
            self._go(unpaid[0], PaymentsPage)
            return
        self.tabs.setCurrentIndex(0)
        for tile in reversed(self.live.tiles):
            if _urgent_at(tile.link):
                self.live.ensureWidgetVisible(tile)

    def _tell(self, link: SupervisorLink, text: str, good: bool) -> None:
        self.news.setText(f"{link.title}: {text}" if len(self.links) > 1 else text)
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
            self._tell(self.link, SCANNER_TYPING(ENGLISH), False)

    def _forget_pages(self, link: SupervisorLink, _: object) -> None:
        self.news.clear()
        for key in [key for key in self._pages if key[0] is link]:
            page = self._pages.pop(key)
            self.stack.removeWidget(page)
            page.deleteLater()

    def showEvent(self, event: QShowEvent) -> None:
        self._guard_keys(self.windowHandle())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.tables.close()


def _unpaid_at(link: SupervisorLink) -> list[str]:
    found = concerns(link.state) if link.live and link.state else []
    return [each.text for each in found if each.remedy == "payments"]


def _urgent_at(link: SupervisorLink) -> list[str]:
    if link.member is None:
        return []
    if link.trouble is not None:
        return ["The link is lost, so what you see may be out of date. Trying again…"]
    return [each.text for each in concerns(link.state) if each.urgent] if link.state else []
