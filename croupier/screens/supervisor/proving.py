"""Proving a shoe: scan its cards, and see which are missing or extra."""

from collections.abc import Sequence
from typing import Final

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPaintEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from croupier.game.cards import Card, card_name
from croupier.locales.phrases import Phrase
from croupier.screens import theme
from croupier.screens.cards import ASPECT, draw_card
from croupier.screens.painting import draw_text, painter_on
from croupier.screens.supervisor import dialogs, words
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.attention import concerns
from croupier.screens.supervisor.language import language, tr, trn
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.page import Page
from croupier.table.commands import EndProof, Prove
from croupier.table.state import Proof
from croupier.wire.views import Proving, StaffView

_ABOUT: Final = Phrase(
    "Between coups, draw every card through the reader: all 312 before they are "
    "shuffled, or those left behind the cut. Players see none of it. Play goes on "
    "with a new shoe."
)
_SCOPES: Final = {"full": Phrase("all six decks"), "rest": Phrase("the cards behind the cut")}
_CARD_HEIGHT: Final = 92
_CODES_SHOWN: Final = 12


class CardSpread(QWidget):
    """Cards side by side under a title. Those that find no room are counted."""

    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.cards: Sequence[Card] = ()
        self.setFixedHeight(_CARD_HEIGHT + 32)

    def show_cards(self, title: str, cards: Sequence[Card]) -> None:
        self.title, self.cards = title, cards
        self.setAccessibleName(words.headed(title, words.card_names(cards)))
        self.setToolTip(w.plain_tip(words.card_names(cards)))
        self.setVisible(bool(cards))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        step = _CARD_HEIGHT * ASPECT + 6
        shown = self.cards[: max(int((self.width() - 130) / step), 1)]
        with painter_on(self) as painter:
            draw_text(
                painter, QRectF(0, 0, self.width(), 24), self.title, 15, theme.IVORY, bold=True
            )
            for index, card in enumerate(shown):
                draw_card(painter, QPointF(index * step, 30), card, _CARD_HEIGHT)
            if more := len(self.cards) - len(shown):
                box = QRectF(len(shown) * step + 8, 30, 120, _CARD_HEIGHT)
                draw_text(painter, box, tr("and {more} more", more=more), 15, theme.MUTED)


class ProvingPage(Page):
    def __init__(self, link: SupervisorLink) -> None:
        super().__init__(link)
        started = tr("Draw the cards through the reader.")
        self.full = w.button(tr("Prove all 312 cards"), lambda: link.do(Prove("full"), started))
        self.rest = w.button(
            tr("Prove the rest of this shoe"), lambda: link.do(Prove("rest"), started)
        )
        self.finish = w.button(
            tr("All are scanned"), lambda: link.do(EndProof(), tr("Proof ended.")), "main"
        )
        self.new_shoe = w.button(tr("New shoe…"), lambda: dialogs.new_shoe(self, link), "main")
        self.verdict, self.detail = (
            w.label("", 21, bold=True),
            w.label(colour=theme.MUTED, wrap=True),
        )
        self.progress = QProgressBar(textVisible=False)
        self.first, self.second = CardSpread(), CardSpread()
        start = w.panel(
            w.heading(tr("Prove a shoe")),
            w.label(_ABOUT(language()), colour=theme.MUTED, wrap=True),
            w.across(self.full, self.rest, self.finish, self.new_shoe, None),
        )
        self.codes = w.label(wrap=True)
        w.let_copy(self.codes)
        outcome = w.panel(
            self.verdict, self.detail, self.progress, self.first, self.second, self.codes, None
        )
        self.setLayout(w.down(start, (outcome, 1), gap=16, margin=16))
        link.state_changed.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        view = self.link.state
        if view is None:
            return
        for start in (self.full, self.rest):
            start.setEnabled(view.phase in ("idle", "closed"))
        self.codes.setText(_codes(view.proof) if view.proof and not view.proving else "")
        self.finish.setVisible(view.proving is not None)
        self.new_shoe.setVisible(view.change_decks and view.proving is None)
        self.progress.setVisible(view.proving is not None)
        if view.proving is not None:
            self._show_progress(view, view.proving)
        elif view.proof is not None:
            self._show_proof(view.proof)
        else:
            self._say(
                tr("No proof yet"), theme.MUTED, tr("Earlier ones are in the Log, under Shoes.")
            )
            for spread in (self.first, self.second):
                spread.show_cards("", ())

    def _say(self, verdict: str, colour: QColor, detail: str) -> None:
        self.verdict.setText(verdict)
        self.verdict.set_colour(colour)
        self.detail.setText(detail)

    def _show_progress(self, view: StaffView, proving: Proving) -> None:
        doubts = " ".join(each.text for each in concerns(view) if each.level != "noted")
        detail = tr(
            "Proving {scope}. {doubts}", scope=_SCOPES[proving.scope](language()), doubts=doubts
        )
        scanned = trn(
            "{count} of {expected} scanned",
            "{count} of {expected} scanned",
            proving.scanned,
            expected=proving.expected,
        )
        self._say(scanned, theme.IVORY, detail)
        self.progress.setRange(0, max(proving.expected, 1))
        self.progress.setValue(min(proving.scanned, proving.expected))
        self.first.show_cards(tr("Latest first"), [each.card for each in reversed(view.felt[-10:])])
        self.second.show_cards("", ())

    def _show_proof(self, proof: Proof) -> None:
        detail = trn(
            "The last proof, of {scope}: {count} card read.",
            "The last proof, of {scope}: {count} cards read.",
            proof.scanned,
            scope=_SCOPES[proof.scope](language()),
        )
        if proof.unknown:
            detail += " " + tr(
                "{more} more went unread, and may be among the missing.", more=proof.unknown
            )
        if self.link.state and self.link.state.change_decks:
            detail += " " + tr("Change the decks before the next shoe.")
        if proof.missing or proof.extra or proof.foreign_tags:
            verdict = tr(
                "{missing} missing, {extra} extra",
                missing=len(proof.missing),
                extra=len(proof.extra),
            )
            if foreign := len(proof.foreign_tags):
                verdict += ", " + trn("{count} foreign code", "{count} foreign codes", foreign)
            self._say(verdict, theme.DANGER, detail)
        else:
            self._say(tr("Every card is there, and no other"), theme.GOOD, detail)
        self.first.show_cards(tr("Missing"), proof.missing)
        self.second.show_cards(tr("Extra"), proof.extra)


def _codes(proof: Proof) -> str:
    missing = [f"{card_name(card)}\u00a0{code}" for code, card in proof.missing_tags.items()]
    lines = []
    for title, codes in ((tr("Missing codes"), missing), (tr("Foreign codes"), proof.foreign_tags)):
        shown = list(codes[:_CODES_SHOWN])
        if more := len(codes) - len(shown):
            shown.append(tr("and {more} more", more=more))
        if codes:
            lines.append(words.headed(title, ", ".join(shown)))
    return "\n".join(lines)
