"""The catalogue's own test finds its gaps. These find words that never went through it."""

import re
from datetime import date
from pprint import pformat

from PySide6.QtCore import QMetaMethod
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QTabBar,
    QTabWidget,
    QWidget,
)

from croupier.game.cards import DECK
from croupier.locales.formats import format_day
from croupier.screens.supervisor.accounts import Who
from croupier.screens.supervisor.dialogs import Form
from croupier.screens.supervisor.listing import Listing
from croupier.screens.supervisor.log import LogPage
from croupier.screens.supervisor.payments import PaymentsPage
from croupier.screens.supervisor.proving import ProvingPage
from croupier.wire.queries import Alarms
from simulators.casino.faults import Switch
from simulators.casino.ledger import Code
from tests.harness import RED_COULEUR
from tests.screens.casinos import BLACK_WINS, bet_on_red, with_casinos
from tests.screens.french import french_words, words_in
from tests.screens.supervisor.sitting import cells, click
from tests.screens.support import wait
from tests.screens.witnessed import Witnessed

NAMES = "claire simon ada adda acme lucky Salon EUR JPY English Ctrl CSV PDF UTC"
MONTHS = " ".join(format_day(date(2026, month, 1), "fr") for month in range(1, 13))
QT_S_OWN = "Défiler vers la droite, la gauche"
NOT_TRANSLATED = {
    "markup": r"<.*?>",
    "a casino's own words": r"Player disabled",
    "a driver's, as journalled": r"Reading \S+ at \d+ baud|The reader could not read a card",
    "a line of table.toml": r"^\S+\xa0: .*→.*$",
    "an id": r"\S*\d\S*",
}
AS_THEY_ARE = re.compile("|".join(NOT_TRANSLATED.values()), re.MULTILINE)


def texts_of(widget):
    yield from (widget.toolTip(), widget.accessibleName(), widget.windowTitle())
    match widget:
        case QLabel() | QAbstractButton():
            yield widget.text()
        case QLineEdit():
            yield widget.placeholderText()
        case QComboBox():
            yield from map(widget.itemText, range(widget.count()))
        case QTabBar():
            yield from map(widget.tabText, range(widget.count()))
        case QMenu():
            yield from (action.text() for action in widget.actions())
        case Listing():
            model, across = widget.model(), widget.horizontalHeader().orientation()
            yield from (model.headerData(n, across) for n in range(model.columnCount()))
            yield from (cell for row in cells(widget) for cell in row)


class Tour:
    """Turns every page and tab, picks every row and opens every form, noting what they say."""

    def __init__(self, sitting, painted):
        self.window, self.texts, self.forms = sitting.window, painted, set()

    @property
    def not_french(self):
        known = french_words() | words_in(f"{NAMES} {MONTHS} {QT_S_OWN}")
        plain = {AS_THEY_ARE.sub("", text or "") for text in self.texts}
        return {text: found for text in plain if (found := words_in(text) - known)}

    def every_page(self):
        tabs = self.window.tabs
        for tab in filter(tabs.isTabVisible, range(tabs.count())):
            tabs.setCurrentIndex(tab)
            self.this_page()

    def this_page(self):
        page = self.window.stack.currentWidget()
        self.read(self.window)
        self._open_forms(page)
        for listing in shown(page, Listing):
            leads_on = listing.isSignalConnected(QMetaMethod.fromSignal(listing.picked))
            leads_on |= isinstance(page, PaymentsPage)
            for row in range(len(listing.records) if leads_on else 0):
                listing.selectRow(row)
                self.read(page)
                self._open_forms(page)
        for tabs in shown(page, QTabWidget):
            for tab in range(tabs.count()):
                tabs.setCurrentIndex(tab)
                self.read(page)

    def read(self, widget):
        # One answer may lead a page to ask again.
        for _ in range(2 if self.window.link.live else 0):
            self._await_answers()
        widget.grab()
        for each in (widget, *widget.findChildren(QWidget)):
            self.texts.extend(texts_of(each))

    def _await_answers(self):
        """The archive answers in turn, so all that was asked before has come."""
        heard = []
        self.window.tables.ask_all(self.window, lambda _: Alarms(), heard.append)
        wait(lambda: heard)

    def _open_forms(self, page):
        presses = [(b.text(), b.click) for b in shown(page, QAbstractButton) if b.isEnabled()]
        actions = (action for menu in page.findChildren(QMenu) for action in menu.actions())
        presses += [(action.text(), action.trigger) for action in actions]
        for text, press in presses:
            if text.endswith("…") and not text.startswith(("PDF", "CSV")):
                press()
                for form in shown(self.window, Form):
                    self._read_form(form)

    def _read_form(self, form):
        self.forms.add(form.windowTitle().split(" · ")[0])
        self.read(form)
        if "Motif" in form.fields:
            form.submit()  # With no reason, for its complaint.
            self.read(form)
        form.reject()


def shown(within, kind):
    return [each for each in within.findChildren(kind) if each.isVisible()]


def test_no_english_is_left_on_any_page_or_form(tmp_path, sit, painted):
    with with_casinos(tmp_path, "Salon") as studio:
        table = studio.table
        studio.acme.switches.on.append(Switch(Code.PLAYER_DISABLED, on="win"))
        for _ in range(2):
            coup = bet_on_red(studio)
            table.deal(RED_COULEUR)
        studio.adas[2].query(coup, "une erreur")
        table.do("correct", cards=BLACK_WINS.split(), reason="la vidéo", coup=coup)
        bet_on_red(studio)
        table.do("close")
        table.scan("KD ??")
        table.do("signal", reason="relief")
        table.do("call")
        simon = sit(table, language="fr")
        tour = Tour(simon, painted)
        simon.sees("Le croupier vous appelle.")
        tour.read(simon.window)
        simon.sign_in().sees("Chez acme")
        wait(lambda: simon.window.link.state.casinos[0].refused)
        tour.every_page()
        for player in (Who("ada"), Who("ada", "lucky", "JPY"), Who("adda")):
            simon.window.open_player(simon.window.link, player)
            tour.this_page()
        assert not tour.not_french, pformat(tour.not_french)
        assert {
            "Relever le croupier",
            "Passer un paiement en perte",
            "Annuler le coup 1",
        } <= tour.forms


def test_no_english_is_left_with_a_witness_or_a_proof(tmp_path, sit, painted):
    with Witnessed(tmp_path) as table:
        table.close_betting()
        table.scan("KD JS 5H")
        table.witness("KD QS JS 5H")
        simon = sit(table, language="fr").sign_in()
        tour = Tour(simon, painted)
        simon.sees("Le témoin contredit le sabot")
        tour.this_page()
        table.do("void", reason="la vidéo")
        table.do("witness", on=False)
        table.do("prove", scope="full")
        table.send(" ".join((DECK * 6)[:-1]))
        table.until(lambda view: view.proving.scanned == 311)
        proving = simon.open(ProvingPage)
        tour.read(proving)
        click(proving, "Toutes sont passées")
        simon.sees("1 en moins, 0 en trop")
        tour.every_page()
        assert not tour.not_french, pformat(tour.not_french)


def test_english_is_found_where_there_is_some(simon, painted):
    tour = Tour(simon, painted)
    simon.open(LogPage)
    tour.this_page()
    assert {"between", "signed", "lock"} <= set().union(*tour.not_french.values())


def test_qt_s_own_words_follow_the_screen(simon):
    def first_item():
        return QLineEdit(simon.window).createStandardContextMenu().actions()[0].text()

    click(simon.window, "FR")
    assert "Annuler" in first_item()
    click(simon.window, "EN")
    assert "Undo" in first_item()
