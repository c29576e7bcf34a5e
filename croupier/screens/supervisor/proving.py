"""Proving a shoe: scan its cards, and see which are missing or extra."""

from collections.abc import Sequence
from typing import Final

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPaintEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from croupier.game.cards import Card
from croupier.screens import theme
from croupier.screens.cards import ASPECT, card_name, draw_card
from croupier.screens.painting import draw_text, painter_on
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor import words
from croupier.screens.supervisor.attention import concerns
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.page import Page
from croupier.table.commands import EndProof, Prove
from croupier.table.state import Proof
from croupier.wire.views import Proving, StaffView

_ABOUT: Final = (
    "Between coups, draw every card through the reader: all 312 before they are shuffled, or those "
    "left behind the cut. Players see none of it. Play goes on with a new shoe."
)
_SCOPES: Final = {"full": "all six decks", "rest": "the cards behind the cut"}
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
        self.setAccessibleName(f"{title}: {words.card_names(cards)}")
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
                draw_text(painter, box, f"and {more} more", 15, theme.MUTED)


class ProvingPage(Page):
    def __init__(self, link: SupervisorLink) -> None:
        super().__init__(link)
        started = "Draw the cards through the reader."
        self.full = w.button("Prove all 312 cards", lambda: link.do(Prove("full"), started))
        self.rest = w.button("Prove the rest of this shoe", lambda: link.do(Prove("rest"), started))
        self.finish = w.button(
            "All are scanned", lambda: link.do(EndProof(), "Proof ended."), "main"
        )
        self.verdict, self.detail = (
            w.label("", 21, bold=True),
            w.label(colour=theme.MUTED, wrap=True),
        )
        self.progress = QProgressBar(textVisible=False)
        self.first, self.second = CardSpread(), CardSpread()
        start = w.panel(
            w.heading("Prove a shoe"),
            w.label(_ABOUT, colour=theme.MUTED, wrap=True),
            w.across(self.full, self.rest, self.finish, None),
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
        self.progress.setVisible(view.proving is not None)
        if view.proving is not None:
            self._show_progress(view, view.proving)
        elif view.proof is not None:
            self._show_proof(view.proof)
        else:
            self._say("No proof yet", theme.MUTED, "Earlier ones are in the Log, under Shoes.")
            for spread in (self.first, self.second):
                spread.show_cards("", ())

    def _say(self, verdict: str, colour: QColor, detail: str) -> None:
        self.verdict.setText(verdict)
        self.verdict.set_colour(colour)
        self.detail.setText(detail)

    def _show_progress(self, view: StaffView, proving: Proving) -> None:
        doubts = " ".join(concern.text for concern in concerns(view))
        detail = f"Proving {_SCOPES[proving.scope]}. {doubts}"
        self._say(f"{proving.scanned} of {proving.expected} scanned", theme.IVORY, detail)
        self.progress.setRange(0, max(proving.expected, 1))
        self.progress.setValue(min(proving.scanned, proving.expected))
        self.first.show_cards("Latest first", [each.card for each in reversed(view.felt[-10:])])
        self.second.show_cards("", ())

    def _show_proof(self, proof: Proof) -> None:
        detail = (
            f"The last proof, of {_SCOPES[proof.scope]}: {words.count(proof.scanned, 'card')} read."
        )
        if proof.unknown:
            detail += f" {proof.unknown} more went unread, and may be among the missing."
        if proof.missing or proof.extra or proof.foreign_tags:
            verdict = f"{len(proof.missing)} missing, {len(proof.extra)} extra"
            if proof.foreign_tags:
                verdict += f", {words.count(len(proof.foreign_tags), 'foreign code')}"
            self._say(verdict, theme.DANGER, detail)
        else:
            self._say("Every card is there, and no other", theme.GOOD, detail)
        self.first.show_cards("Missing", proof.missing)
        self.second.show_cards("Extra", proof.extra)


def _codes(proof: Proof) -> str:
    missing = [f"{card_name(card)}\u00a0{code}" for code, card in proof.missing_tags.items()]
    lines = []
    for title, codes in (("Missing codes", missing), ("Foreign codes", proof.foreign_tags)):
        more = f", and {len(codes) - _CODES_SHOWN} more" if codes[_CODES_SHOWN:] else ""
        if codes:
            lines.append(f"{title}: {', '.join(codes[:_CODES_SHOWN])}{more}")
    return "\n".join(lines)
