"""The middle of the screen: the two rows, or the stakes while betting, a proof, or two lists."""

from PySide6.QtWidgets import QWidget

from croupier.screens.console.card_lists import CardLists, card_lists
from croupier.screens.console.panel import Box, scaled
from croupier.screens.console.proof import ProofSheet, tally
from croupier.screens.console.situation import Situation
from croupier.screens.console.stakes import Money, Tableau
from croupier.screens.rows import CoupRows


class Felt:
    def __init__(self, window: QWidget) -> None:
        self.rows, self.tableau, self.proof = CoupRows(window), Tableau(window), ProofSheet(window)
        self.lists = CardLists(window)
        for each in (self.tableau, self.proof, self.lists):
            each.hide()
        self.rows.show()
        self._proved_after: int | None = None

    def place(self, box: Box, unit: float) -> None:
        self.rows.setGeometry(scaled(box, unit).toRect())
        self.tableau.place(box, unit)
        self.proof.place(box, unit)
        self.lists.place(box, unit)

    def show_situation(self, now: Situation, stakes: Money, *, covered: bool) -> None:
        view = now.view
        if view.phase == "proving":
            self._proved_after = view.coup
        if covered:
            self._bring_up(None)
        elif lists := card_lists(now):
            self.lists.display(lists)
            self._bring_up(self.lists)
        # A proof's verdict stays up until the next coup.
        elif (self._proved_after == view.coup or view.change_decks) and (proof := tally(now)):
            self.proof.display(proof)
            self._bring_up(self.proof)
        elif view.phase == "betting":
            self.tableau.display(stakes)
            self._bring_up(self.tableau)
        else:
            self.rows.language = now.language
            if now.coup_in_play or not view.recent:
                self.rows.show_view(view, past=bool(now.trouble))
            else:
                self.rows.show_cards(view.recent[-1].black + view.recent[-1].red, past=True)
            self._bring_up(self.rows)

    def _bring_up(self, widget: QWidget | None) -> None:
        for each in (self.rows, self.tableau, self.proof, self.lists):
            if each.isHidden() == (each is widget):
                each.setVisible(each is widget)
