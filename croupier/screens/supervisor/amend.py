"""Correcting or voiding a coup. Nothing can be committed that has not been previewed."""

from collections import Counter
from difflib import SequenceMatcher
from typing import Final

import msgspec
from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QWidget

from croupier.errors import CroupierError
from croupier.game.cards import UNREAD, Card
from croupier.screens import theme
from croupier.screens.cards import card_name
from croupier.screens.formats import format_count
from croupier.screens.rows import CoupRows
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor import words
from croupier.screens.supervisor.accounts import books_name
from croupier.screens.supervisor.dialogs import Form, required
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Column, Filler, IfAny, Listing
from croupier.screens.supervisor.replay import mark_sources
from croupier.screens.supervisor.typed import read_cards
from croupier.table.commands import Amendment, Command, Correct, Void
from croupier.wire.link import Reply
from croupier.wire.queries.replies import CoupSummary
from croupier.wire.views import Gain, Preview, StaffView

TYPING_PAUSE_MS: Final = 150


class AmendForm(Form):
    """`past` is the coup as the supervisor saw it, or None for the coup in play."""

    def __init__(
        self, parent: QWidget, link: SupervisorLink, past: CoupSummary | None, verb: str, about: str
    ) -> None:
        assert link.state is not None
        self.past, self.seen = past, link.state
        self.coup = past.coup if past else link.state.coup
        title = f"{verb} coup {self.coup}"
        super().__init__(parent, link, title, about, title, "grave")
        self.previewed: Amendment | None = None
        self._asked: Amendment | None = None
        self.before, self.after = CoupRows(), CoupRows()
        self.was, self.will_be = w.label(bold=True), w.label(bold=True, colour=theme.GOLD)
        self.total = w.label(bold=True, wrap=True)
        self.gains = Listing(_gain_columns(link.formats))
        self.gains.setMinimumHeight(100)
        self.build = self._build
        self.resize(1040, min(780, parent.window().height()))

    def draft(self) -> Amendment:
        """The command as it stands in the form, to be previewed. Raises CroupierError."""
        raise NotImplementedError

    def finish(self) -> None:
        """Lay out the preview and the reason below what the subclass has added, and open."""
        for rows in (self.before, self.after):
            rows.setFixedHeight(160)
        before, after = w.down(self.was, self.before), w.down(self.will_be, self.after)
        self.body.addLayout(w.across((before, 1), (after, 1), gap=16))
        self.body.addWidget(w.panel(self.total, self.gains, gap=4), 1)
        self.reason = self.field("Reason", "What you saw, and where. It stays on the record.")
        if self.past is None:
            self.link.state_changed.connect(self._follow)
        self.show_before()
        self.preview()
        self.open()

    def show_before(self) -> None:
        if self.past is None:
            self.before.show_view(self.seen)
        else:
            self.before.show_cards(self.past.black + self.past.red)
        self.was.setText(f"Before: {words.result(self.past) if self.past else 'in play'}")

    def forget_preview(self, why: str = "") -> None:
        self.previewed = self._asked = None
        self.commit.setEnabled(False)
        self.will_be.setText("After")
        self.total.setText("What each player gains or loses")
        self.gains.show_records([], why)

    def preview(self) -> None:
        self.forget_preview()
        try:
            self._require_same_coup()
            draft = self._asked = self.draft()
        except CroupierError as error:
            self.problem.say(str(error))
            return
        self.link.send(self, draft, lambda reply: self._show(draft, reply))

    def table_moved(self, view: StaffView) -> None:
        self.seen, self.step = view, view.step
        self.show_before()
        self.preview()

    def _follow(self, view: StaffView) -> None:
        moved = (view.step, view.stakes) != (self.seen.step, self.seen.stakes)
        if moved and not self._sending:
            self.table_moved(view)

    def _require_same_coup(self) -> None:
        in_play = self.seen.phase in ("betting", "dealing", "dealt") and self.seen.coup == self.coup
        if self.past is None and not in_play:
            raise CroupierError(f"Coup {self.coup} has ended. Close this, and find it in Review.")

    def _show(self, draft: Amendment, reply: Reply) -> None:
        if draft is not self._asked:
            return
        untouched = reply.code == "no_change" and isinstance(draft, Correct)
        self.problem.say("" if reply.ok or untouched else reply.message)
        if not reply.ok:
            self.forget_preview("Change the cards above to see what follows." if untouched else "")
            return
        preview = msgspec.json.decode(reply.data, type=Preview)
        self.previewed = draft
        self.commit.setEnabled(True)
        self.will_be.setText(f"After: {self.describe(preview)}")
        self.gains.show_records(preview.gains, "Nobody's money changes.")
        if preview.players:
            shown = len(preview.gains)
            cut = (
                f" The {format_count(shown)} largest changes are listed."
                if shown < preview.players
                else ""
            )
            totals = _totals(preview, self.link.formats)
            self.total.setText(f"{words.count(preview.players, 'player')}, {totals}.{cut}")

    def describe(self, preview: Preview) -> str:
        return words.result(preview.after)

    def _build(self) -> tuple[Command, str]:
        if self.previewed is None:
            raise CroupierError("Wait for the preview.")
        done = "is void" if isinstance(self.previewed, Void) else "was corrected"
        command = replace(self.previewed, reason=required(self.reason), preview=False)
        return command, f"Coup {self.coup} {done}."

    def refused(self, reply: Reply) -> None:
        super().refused(reply)
        if self.past is None and self.link.state is not None:
            self._follow(self.link.state)


class VoidForm(AmendForm):
    def __init__(self, parent: QWidget, link: SupervisorLink, past: CoupSummary | None) -> None:
        about = "Every stake and premium goes back, and the cards are burned. Nothing is erased."
        super().__init__(parent, link, past, "Void", about)
        self.after.show_cards((), past=True)
        self.finish()

    def draft(self) -> Amendment:
        void = Void(reason="(preview)", preview=True)
        return replace(void, coup=self.coup, revision=self.past.revision) if self.past else void


class CorrectForm(AmendForm):
    def __init__(self, parent: QWidget, link: SupervisorLink, past: CoupSummary | None) -> None:
        about = (
            "Give the cards in the order in which they left the shoe. The rows follow from that."
        )
        super().__init__(parent, link, past, "Correct", about)
        self.cards = self.field("Cards", "KS 10H 4♦ …", 400)
        self.cards.setFont(theme.font(21, bold=True))
        self.cards.setText(_spelled(self._recorded()))
        self.burned: list[tuple[Card, QCheckBox]] = []
        self._dropped_title = w.caption()
        self._dropped = w.across(gap=14)
        self.body.addLayout(w.across(self._dropped_title, self._dropped, None))
        self.moved = w.Strip(w.button("Look again", self._look_again))
        self.moved.say("The table has moved on since you opened this.", theme.WARNING)
        self.body.addWidget(self.moved)
        self.moved.hide()
        self._typing = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._typing.timeout.connect(self.preview)
        self.cards.textChanged.connect(self._retyped)
        self.finish()

    def draft(self) -> Amendment:
        if not self.moved.isHidden():
            raise CroupierError("")
        cards = read_cards(self.cards.text())
        self._show_after(cards)
        self._offer_dropped(list((Counter(self._recorded()) - Counter(cards)).elements()))
        burned = tuple(card for card, box in self.burned if box.isChecked())
        draft = Correct(cards=cards, burned=burned, reason="(preview)", preview=True)
        return replace(draft, coup=self.coup, revision=self.past.revision) if self.past else draft

    def _show_after(self, cards: tuple[Card, ...]) -> None:
        runs = SequenceMatcher(None, self._recorded(), cards).get_matching_blocks()
        kept = {run.b + n for run in runs for n in range(run.size)}
        self.after.show_cards(cards)
        mark_sources(self.after, ("read" if n in kept else "corrected" for n in range(len(cards))))

    def describe(self, preview: Preview) -> str:
        burned = f", with {words.card_names(preview.burned)} burned" if preview.burned else ""
        return super().describe(preview) + burned

    def table_moved(self, view: StaffView) -> None:
        # A list typed before the last card came would drop that card as a misreading.
        if view.step != self.seen.step:
            self.moved.show()
            self.forget_preview()

    def _look_again(self) -> None:
        if self.link.state is not None:
            self.moved.hide()
            super().table_moved(self.link.state)
            self.cards.setText(_spelled(self._recorded()))

    def _recorded(self) -> tuple[Card, ...]:
        if self.past is not None:
            return self.past.black + self.past.red
        listed = (each for each in self.seen.felt if each.place != "stray" or each.doubt)
        return tuple(each.card for each in listed if each.doubt != "repeat")

    def _retyped(self) -> None:
        self.forget_preview()
        self._typing.start()

    def _offer_dropped(self, dropped: list[Card]) -> None:
        title = "Dropped as misread. Tick any that did leave the shoe, to burn it:"
        self._dropped_title.setText(title if dropped else "")
        if dropped == [card for card, _ in self.burned]:
            return
        ticked = Counter(card for card, box in self.burned if box.isChecked())
        for _, box in self.burned:
            box.hide()
            box.deleteLater()
        self.burned = [(card, QCheckBox(card_name(card))) for card in dropped]
        for card, box in self.burned:
            box.setChecked(ticked[card] > 0)
            box.setMinimumWidth(1)
            ticked[card] -= 1
            box.toggled.connect(self._retyped)
            self._dropped.addWidget(box)


def _spelled(cards: tuple[Card, ...]) -> str:
    return "  ".join(card if card == UNREAD else card.replace("T", "10") for card in cards)


def _totals(preview: Preview, formats: words.Formats) -> str:
    if not preview.casinos:
        return f"{formats.gain(preview.total)} in all"
    totals = [f"{formats.of(each).gain(each.total)} at {each.casino}" for each in preview.casinos]
    if preview.total or any(gain.casino is None for gain in preview.gains):
        totals.insert(0, f"{formats.gain(preview.total)} for the table's own players")
    return " · ".join(totals)


def _gain_columns(formats: words.Formats) -> list[Column[Gain]]:
    def prison(gain: Gain) -> str:
        return formats.of(gain).gain(gain.prison_cents) if gain.prison_cents else ""

    def balance(gain: Gain) -> str:
        return "At the casino" if gain.balance is None else formats.money(gain.balance)

    def balance_colour(gain: Gain) -> QColor | None:
        if gain.balance is None:
            return theme.MUTED
        return theme.DANGER if gain.balance < 0 else None

    return [
        Filler("Player", lambda gain: gain.player),
        IfAny("Casino", books_name),
        Column("In prison", prison, figure=True),
        Column(
            "Change", lambda g: formats.of(g).gain(g.cents), lambda g: w.gain_colour(g.cents), True
        ),
        Column("New balance", balance, balance_colour, figure=True),
    ]
