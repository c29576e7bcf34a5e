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
from croupier.game.cards import UNREAD, Card, card_name
from croupier.locales.formats import format_count, format_units
from croupier.locales.phrases import Phrase
from croupier.screens import theme
from croupier.screens.rows import CoupRows
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor import words
from croupier.screens.supervisor.accounts import books_name
from croupier.screens.supervisor.dialogs import Form, required
from croupier.screens.supervisor.language import language, tr, trn
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Column, Filler, IfAny, Listing
from croupier.screens.supervisor.replay import mark_sources
from croupier.screens.supervisor.typed import read_cards
from croupier.table.commands import Amendment, Command, Correct, Void
from croupier.wire.link import Reply
from croupier.wire.queries.replies import CoupSummary
from croupier.wire.views import Gain, Preview, StaffView

TYPING_PAUSE_MS: Final = 150
SHORT_FORM: Final = 740


class AmendForm(Form):
    """`past` is the coup as the supervisor saw it, or None for the coup in play."""

    def __init__(
        self,
        parent: QWidget,
        link: SupervisorLink,
        past: CoupSummary | None,
        heading: Phrase,
        about: str,
    ) -> None:
        assert link.state is not None
        self.past, self.seen = past, link.state
        self.coup = past.coup if past else link.state.coup
        title = heading(language(), coup=self.coup)
        super().__init__(parent, link, title, about, title, "grave")
        self.previewed: Amendment | None = None
        self._asked: Amendment | None = None
        self.before, self.after = CoupRows(), CoupRows()
        self.before.language = self.after.language = language()
        self.after.show_cards(())
        self.was, self.will_be = w.label(bold=True), w.label(bold=True, colour=theme.GOLD)
        self.total = w.label(bold=True, wrap=True)
        self.gains = Listing(self.gain_columns())
        self.gains.setMinimumHeight(70)
        self.build = self._build
        self.resize(1040, min(780, parent.window().height()))

    def draft(self) -> Amendment:
        """The command as it stands in the form, to be previewed. Raises CroupierError."""
        raise NotImplementedError

    def gain_columns(self) -> list[Column[Gain]]:
        return _gain_columns(self.link.formats)

    def finish(self) -> None:
        """Lay out the preview and the reason below what the subclass has added, and open."""
        for rows in (self.before, self.after):
            rows.setFixedHeight(160 if self.height() > SHORT_FORM else 130)
        before, after = w.down(self.was, self.before), w.down(self.will_be, self.after)
        self.body.addLayout(w.across((before, 1), (after, 1), gap=16))
        self.body.addWidget(w.panel(self.total, self.gains, gap=4), 1)
        self.reason = self.field(
            tr("Reason"), tr("What you saw, and where. It stays on the record.")
        )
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
        result = words.result(self.past) if self.past else tr("in play")
        self.was.setText(tr("Before: {result}", result=result))

    def forget_preview(self, why: str = "") -> None:
        self.previewed = self._asked = None
        self.commit.setEnabled(False)
        self.will_be.setText(tr("After: {result}", result="…"))
        self.total.setText(tr("What each player gains or loses"))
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
            raise CroupierError(
                tr("Coup {coup} has ended. Close this, and find it in Review.", coup=self.coup)
            )

    def _show(self, draft: Amendment, reply: Reply) -> None:
        if draft is not self._asked:
            return
        untouched = reply.code == "no_change" and isinstance(draft, Correct)
        self.problem.say("" if reply.ok or untouched else reply.message)
        if not reply.ok:
            self.forget_preview(
                tr("Change the cards above to see what follows.") if untouched else ""
            )
            return
        self.show_preview(draft, msgspec.json.decode(reply.data, type=Preview))

    def show_preview(self, draft: Amendment, preview: Preview) -> None:
        self.previewed = draft
        self.commit.setEnabled(True)
        self.will_be.setText(tr("After: {result}", result=self.describe(preview)))
        in_play = self.past is None and isinstance(draft, Correct)
        lines = [self._payouts(preview)] if in_play else []
        if preview.players:
            lines.append(_changes(preview, self.link.formats))
        if lines:
            self.total.setText("\n".join(lines))
        if in_play:
            self.was.setText(tr("Before: {result}", result=words.result(preview.before)))
        self.gains.show_records(preview.gains, _why_no_gains(preview, in_play=in_play))

    def _payouts(self, preview: Preview) -> str:
        def paid(cents: int | None) -> str:
            if cents is None:
                return tr("no result yet")
            if self.seen.casinos:  # Their currencies add up in the table's units, but not as money.
                return tr("{figure} units", figure=format_units(cents, self.seen.unit, language()))
            return self.link.formats.money(cents)

        before, after = paid(preview.paid_before), paid(preview.paid_after)
        return tr("Would be paid before: {before} · after: {after}", before=before, after=after)

    def describe(self, preview: Preview) -> str:
        return words.result(preview.after)

    def _build(self) -> tuple[Command, str]:
        if self.previewed is None:
            raise CroupierError(tr("Wait for the preview."))
        command = replace(self.previewed, reason=required(self.reason), preview=False)
        if isinstance(command, Void):
            return command, tr("Coup {coup} is void.", coup=self.coup)
        return command, tr("Coup {coup} was corrected.", coup=self.coup)

    def refused(self, reply: Reply) -> None:
        super().refused(reply)
        if self.past is None and self.link.state is not None:
            self._follow(self.link.state)


class VoidForm(AmendForm):
    def __init__(self, parent: QWidget, link: SupervisorLink, past: CoupSummary | None) -> None:
        about = tr(
            "Every stake and premium goes back, and the cards are burned. Nothing is erased."
        )
        super().__init__(parent, link, past, Phrase("Void coup {coup}"), about)
        self.after.show_cards((), past=True)
        self.finish()

    def draft(self) -> Amendment:
        void = Void(reason="(preview)", preview=True)
        return replace(void, coup=self.coup, revision=self.past.revision) if self.past else void


class CorrectForm(AmendForm):
    def __init__(self, parent: QWidget, link: SupervisorLink, past: CoupSummary | None) -> None:
        about = tr(
            "Give the cards in the order in which they left the shoe. The rows follow from that."
        )
        super().__init__(parent, link, past, Phrase("Correct coup {coup}"), about)
        self.cards = self.field(tr("Cards"), "KS 10H 4♦ …", 400)
        self.cards.setFont(theme.font(21, bold=True))
        self.cards.setText(_spelled(self._recorded()))
        self.burned: list[tuple[Card, QCheckBox]] = []
        self._dropped_title = w.caption()
        self._dropped = w.across(gap=14)
        self.body.addLayout(w.across(self._dropped_title, self._dropped, None))
        self.burn_rest = QCheckBox()
        self.burn_rest.hide()
        self.burn_rest.toggled.connect(self._retyped)
        self.body.addWidget(self.burn_rest)
        self.moved = w.Strip(w.button(tr("Look again"), self._look_again))
        self.moved.say(tr("The table has moved on since you opened this."), theme.WARNING)
        self.body.addWidget(self.moved)
        self.moved.hide()
        self._typing = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._typing.timeout.connect(self.preview)
        self.cards.textChanged.connect(self._retyped)
        self.cards.textChanged.connect(self._withdraw_burning)
        self.finish()

    def draft(self) -> Amendment:
        if not self.moved.isHidden():
            raise CroupierError("")
        cards = read_cards(self.cards.text())
        self._show_after(cards)
        self._offer_dropped(list((Counter(self._recorded()) - Counter(cards)).elements()))
        burned = tuple(card for card, box in self.burned if box.isChecked())
        draft = Correct(
            cards=cards,
            burned=burned,
            burn_rest=self.burn_rest.isChecked(),
            reason="(preview)",
            preview=True,
        )
        return replace(draft, coup=self.coup, revision=self.past.revision) if self.past else draft

    def gain_columns(self) -> list[Column[Gain]]:
        return super().gain_columns() if self.past else _payout_columns(self.link.formats)

    def _show_after(self, cards: tuple[Card, ...]) -> None:
        runs = SequenceMatcher(None, self._recorded(), cards).get_matching_blocks()
        kept = {run.b + n for run in runs for n in range(run.size)}
        self.after.show_cards(cards)
        mark_sources(self.after, ("read" if n in kept else "corrected" for n in range(len(cards))))

    def describe(self, preview: Preview) -> str:
        result, cards = super().describe(preview), words.card_names(preview.burned)
        return tr("{result}, with {cards} burned", result=result, cards=cards) if cards else result

    def show_preview(self, draft: Amendment, preview: Preview) -> None:
        super().show_preview(draft, preview)
        if not preview.beyond:
            return
        cards = words.card_names(preview.beyond)
        self.burn_rest.setText(
            tr("Burn what comes after the end of the coup: {cards}", cards=cards)
        )
        self.burn_rest.show()
        if not self.burn_rest.isChecked():
            self.previewed = None
            self.commit.setEnabled(False)
            self.problem.say(
                tr("The coup ends before your last card. Burn the rest, or take it out.")
            )

    def _withdraw_burning(self) -> None:
        """The tick was for the cards that it named, and for no others."""
        self.burn_rest.setChecked(False)
        self.burn_rest.hide()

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
        title = tr("Dropped as misread. Tick any that did leave the shoe, to burn it:")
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


def _why_no_gains(preview: Preview, *, in_play: bool) -> str:
    if not in_play:
        return tr("Nobody's money changes.")
    if preview.paid_after is None:
        return tr("These cards give no result yet. The stakes stay, and the deal goes on.")
    return tr("Each player would be paid the same.")


def _changes(preview: Preview, formats: words.Formats) -> str:
    totals = _totals(preview, formats)
    text = trn(
        "{count} player, {totals}.", "{count} players, {totals}.", preview.players, totals=totals
    )
    if len(preview.gains) < preview.players:
        shown = format_count(len(preview.gains), language())
        text += " " + tr("The {shown} largest changes are listed.", shown=shown)
    return text


def _totals(preview: Preview, formats: words.Formats) -> str:
    own = formats.gain(preview.total)
    if not preview.casinos:
        return tr("{amount} in all", amount=own)
    totals = [
        tr("{amount} at {casino}", amount=formats.of(each).gain(each.total), casino=each.casino)
        for each in preview.casinos
    ]
    if preview.total or any(gain.casino is None for gain in preview.gains):
        totals.insert(0, tr("{amount} for the table's own players", amount=own))
    return " · ".join(totals)


def _gain_columns(formats: words.Formats) -> list[Column[Gain]]:
    def prison(gain: Gain) -> str:
        return formats.of(gain).gain(gain.prison_cents) if gain.prison_cents else ""

    def balance(gain: Gain) -> str:
        return tr("At the casino") if gain.balance is None else formats.money(gain.balance)

    def balance_colour(gain: Gain) -> QColor | None:
        if gain.balance is None:
            return theme.MUTED
        return theme.DANGER if gain.balance < 0 else None

    return [
        Filler(tr("Player"), lambda gain: gain.player),
        IfAny(tr("Casino"), books_name),
        Column(tr("In prison"), prison, figure=True),
        Column(
            tr("Change"),
            lambda g: formats.of(g).gain(g.cents),
            lambda g: w.gain_colour(g.cents),
            True,
        ),
        Column(tr("New balance"), balance, balance_colour, figure=True),
    ]


def _payout_columns(formats: words.Formats) -> list[Column[Gain]]:
    """For the coup in play, which has paid nobody yet."""

    def paid(gain: Gain, cents: int | None) -> str:
        return "–" if cents is None else formats.of(gain).money(cents)

    player, casino, _, change, _ = _gain_columns(formats)
    before = Column[Gain](tr("Paid before"), lambda g: paid(g, g.paid_before), figure=True)
    after = Column[Gain](tr("Paid after"), lambda g: paid(g, g.paid_after), figure=True)
    return [player, casino, before, after, change]
