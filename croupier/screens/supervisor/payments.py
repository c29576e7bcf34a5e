"""The payments that casinos have not made: waiting, refused, owed, or held since a restore."""

from collections.abc import Callable
from functools import partial
from typing import Final

from msgspec.structs import replace
from PySide6.QtGui import QColor

from croupier.locales.formats import format_count
from croupier.locales.phrases import Phrase
from croupier.screens import theme
from croupier.screens.supervisor import payment_forms, words
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.accounts import books_name, who
from croupier.screens.supervisor.language import language, tr, trn
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import ROW_HEIGHT, Column, Filler, Listing, Pager, muted
from croupier.screens.supervisor.page import Page
from croupier.table.commands import Retry
from croupier.wire.link import Reply
from croupier.wire.queries import Payments
from croupier.wire.queries.replies import UnpaidPayment
from croupier.wire.views import CasinoHealth, StaffView

CASINOS_IN_SIGHT: Final = 5
_STATUSES: Final = {
    None: Phrase("All unpaid"),
    "refused": Phrase("Refused, and debts"),
    "held": Phrase("Held since a restore"),
    "waiting": Phrase("Waiting"),
}
_STANDINGS: Final = {
    "waiting": Phrase("Waiting"),
    "refused": Phrase("Refused"),
    "debt": Phrase("Debt"),
    "held": Phrase("Held"),
}
_ADVICE: Final = {
    "waiting": Phrase(
        "The table keeps sending it. It may have been made, so it cannot be written off."
    ),
    "refused": Phrase("Take it up with the casino, then retry it. It stays here until then."),
    "debt": Phrase(
        "The player cannot bet until it is collected or written off. Retry once they have it."
    ),
    "held": Phrase(
        "Nothing is sent until you have found its round in the casino's list, and marked it."
    ),
}


class PaymentsPage(Page):
    def __init__(self, link: SupervisorLink) -> None:
        super().__init__(link)
        self.casinos = Listing(_casino_columns())
        self.casino, self.status = w.Choice({None: tr("Every casino")}), w.Choice(_STATUSES)
        self.listing = Listing(self._columns(), tr("Nothing is unpaid."), wrap=True)
        self._pager = Pager(link, self.listing, lambda page: page.payments)
        self._picked: set[str] = set()
        self._retrying = False
        self.advice, self.ids = w.label(colour=theme.GOLD, wrap=True), w.caption()
        self.retry = w.button(tr("Retry"), self._retry, "main")
        self.write_off = w.button(tr("Write off…"), partial(self._open, payment_forms.write_off))
        self.mark = w.button(tr("Mark the round…"), partial(self._open, payment_forms.mark_round))
        self.to_player = w.button(tr("Open the player"), self._open_player)
        self.forgotten = w.button(
            tr("Forgotten round…"), lambda: payment_forms.forgotten_round(self, link)
        )
        self._lay_out()
        self.casino.activated.connect(self.load)
        self.status.activated.connect(self.load)
        self.listing.selectionModel().selectionChanged.connect(self._show_picked)
        self.listing.filled.connect(self._keep_picked)
        self.listing.opened.connect(self._open_coup)
        link.state_changed.connect(self._follow)
        self.load()

    def _lay_out(self) -> None:
        self.casinos.setSelectionMode(Listing.SelectionMode.NoSelection)
        self.listing.setSelectionMode(Listing.SelectionMode.ExtendedSelection)
        self.casino.setAccessibleName(tr("Casino"))
        self.casino.setMinimumWidth(180)
        self.status.setAccessibleName(tr("Standing"))
        w.let_copy(self.ids)
        self.setFocusProxy(self.listing)
        header = w.across(w.heading(tr("Unpaid")), None, self.forgotten, self.casino, self.status)
        about = w.down(self.advice, self.ids, gap=2)
        actions = w.across((about, 1), self.to_player, self.mark, self.write_off, self.retry)
        self._summary = w.panel(self.casinos)
        unpaid = w.panel(header, (self.listing, 1), actions)
        self.setLayout(w.down(self._summary, (unpaid, 1), gap=16, margin=16))

    def _columns(self) -> list[Column[UnpaidPayment]]:
        formats = self.link.formats

        def amount(payment: UnpaidPayment) -> str:
            cents = -payment.cents if payment.kind == "debit" else payment.cents
            return formats.of(payment).gain(cents) if cents else ""

        return [
            Column(tr("Since"), lambda each: formats.minute(each.ordered_at), muted),
            Column(tr("Casino"), books_name),
            Column(tr("Player"), lambda each: each.player),
            Column(tr("Coup"), lambda each: str(each.coup or ""), muted),
            Column(tr("What"), _purpose),
            Column(tr("To the player"), amount, figure=True),
            Column("", lambda _: ""),
            Column(
                tr("Standing"),
                lambda each: _STANDINGS[_standing(each)](language()),
                _standing_colour,
            ),
            Filler(tr("The casino said"), lambda each: each.message),
        ]

    def load(self) -> None:
        self._picked = set()
        casino, status = self.casino.currentData(), self.status.currentData()
        self._pager.load(Payments(casino=casino, status=status))
        self._show_actions()

    def refresh(self) -> None:
        if self.link.state is not None:
            self._show_casinos(self.link.state)
        self._pager.refresh()

    def _follow(self, view: StaffView) -> None:
        if self.isVisible() and list(view.casinos) != self.casinos.records:
            moved = _counts(view.casinos) != _counts(tuple(self.casinos.records))
            self._show_casinos(view)
            if moved:
                self.link.look_again()

    def _show_casinos(self, view: StaffView) -> None:
        self.forgotten.setVisible(view.epoch > 1)
        self._summary.setVisible(bool(view.casinos))
        self.casinos.show_records(view.casinos)
        rows = ROW_HEIGHT * min(len(view.casinos), CASINOS_IN_SIGHT)
        self.casinos.setFixedHeight(self.casinos.horizontalHeader().sizeHint().height() + rows + 2)
        for each in view.casinos:
            if self.casino.findData(each.id) < 0:
                self.casino.addItem(each.id, each.id)

    def _show_picked(self) -> None:
        self._picked = {each.id for each in self.listing.selected}
        self._show_actions()

    def _keep_picked(self) -> None:
        """No other takes the place of one that has gone, or a press could act on the wrong one."""
        self.listing.pick_all(lambda each: each.id in self._picked)
        self._show_actions()

    def _show_actions(self) -> None:
        picked = self.listing.selected
        one, due = picked[0] if len(picked) == 1 else None, len(list(filter(_can_retry, picked)))
        self.retry.setText(tr("Retry {due}", due=due) if len(picked) > 1 else tr("Retry"))
        self.retry.setEnabled(bool(due) and not self._retrying)
        self.write_off.setEnabled(bool(one and one.status == "refused"))
        self.mark.setVisible(bool(one and one.status == "held"))
        self.to_player.setEnabled(bool(one))
        self.advice.setText(_ADVICE[_standing(one)](language()) if one else "")
        hint = tr("Pick a payment, or several to retry. Ctrl+A picks all that are listed.")
        self.ids.setText(
            tr("Round {round} · payment {id}", round=one.round, id=one.id) if one else hint
        )

    def _open(self, form: Callable[[Page, SupervisorLink, UnpaidPayment], None]) -> None:
        form(self, self.link, self.listing.selected[0])

    def _open_player(self) -> None:
        payment = self.listing.selected[0]
        self.link.player_wanted.emit(who(payment.player, payment))

    def _open_coup(self, payment: UnpaidPayment) -> None:
        if payment.coup:
            self.link.coup_wanted.emit(payment.coup, who(payment.player, payment))

    def _retry(self) -> None:
        """One at a time, so that a long list keeps no card waiting."""
        due, sent = [each.id for each in self.listing.selected if _can_retry(each)], 0

        def heard(reply: Reply) -> None:
            nonlocal sent
            sent += reply.ok
            going_well = reply.ok or reply.code == "no_such_payment"
            if going_well and due:
                self.link.send(self, Retry(due.pop(0)), heard)
                return
            self._retrying = False
            self._show_actions()
            news = trn("{count} payment sent again.", "{count} payments sent again.", sent)
            self.link.told.emit(news if going_well else f"{news} {reply.message}", going_well)
            self.link.look_again()

        self._retrying = True
        self._show_actions()
        self.link.send(self, Retry(due.pop(0)), heard)


def _can_retry(payment: UnpaidPayment) -> bool:
    """To send a held rollback is to mark its round, which is done one round at a time."""
    return (payment.status, payment.kind) != ("held", "rollback")


def _purpose(payment: UnpaidPayment) -> str:
    kinds = {
        "debit": tr("Stake"),
        "credit": tr("Win"),
        "rollback": tr("Stake back"),
        "finish": tr("End of round"),
    }
    return tr("Correction") if payment.correction else kinds[payment.kind]


def _standing(payment: UnpaidPayment) -> str:
    return "debt" if payment.is_debt else payment.status


def _standing_colour(payment: UnpaidPayment) -> QColor:
    return {"waiting": theme.MUTED, "held": theme.WARNING}.get(payment.status, theme.DANGER)


def _counts(casinos: tuple[CasinoHealth, ...]) -> list[CasinoHealth]:
    return [replace(each, oldest_s=0) for each in casinos]


def _casino_columns() -> list[Column[CasinoHealth]]:
    def counted(title: str, of: Callable[[CasinoHealth], int], ink: QColor) -> Column[CasinoHealth]:
        return Column(
            title,
            lambda c: format_count(of(c), language()),
            lambda c: ink if of(c) else theme.FAINT,
            True,
        )

    return [
        Column(tr("Casino"), lambda each: each.id),
        Filler(
            tr("Its wallet"),
            lambda each: tr("Failing: {fault}", fault=each.fault) if each.fault else tr("Online"),
            lambda each: theme.DANGER if each.fault else theme.GOOD,
        ),
        Column(
            tr("Longest wait"), lambda c: words.lapse(c.oldest_s) if c.waiting else "", muted, True
        ),
        counted(tr("Waiting"), lambda each: each.waiting, theme.IVORY),
        counted(tr("Refused"), lambda each: each.refused, theme.DANGER),
        counted(tr("Debts"), lambda each: each.debts, theme.DANGER),
        counted(tr("Held"), lambda each: each.held, theme.WARNING),
    ]
