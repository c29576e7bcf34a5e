"""After a restore: going through the stakes in prison, the blocks and the forgotten transfers."""

import re

from PySide6.QtWidgets import QWidget

from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.accounts import Who, who
from croupier.screens.supervisor.dialogs import Form, required
from croupier.screens.supervisor.language import tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Column, Filler, Listing, Pager
from croupier.screens.supervisor.typed import read_cents
from croupier.table import commands as cmd
from croupier.wire.queries import Reconciliation
from croupier.wire.queries.replies import ToReconcile


class ReconcileForm(Form):
    def __init__(self, parent: QWidget, link: SupervisorLink) -> None:
        about = tr(
            "The table may have forgotten what happened after its backup. Compare these stakes in "
            "prison and these blocks with the platform's records, and enter the transfers that it "
            "lacks. Then compare each balance, and adjust those that differ on the Players page."
        )
        title, verb = tr("Are the accounts reconciled?"), tr("Take bets again")
        super().__init__(parent, link, title, about, verb, "grave")
        self.setMinimumWidth(720)
        self.listing = Listing(self._columns(), tr("No stake is in prison, and nobody is blocked."))
        self.listing.setMinimumHeight(170)
        self._pager = Pager(link, self.listing, lambda page: page.accounts)
        self.clear = w.button(tr("Take out of prison…"), self._clear_prison)
        block = w.button(tr("Forgotten block…"), self._block)
        transfer = w.button(tr("Forgotten transfer…"), self._transfer)
        self.body.addWidget(self.listing, 1)
        self.body.addLayout(w.across(self.clear, None, block, transfer))
        reason = self.field(tr("Evidence"), tr("What you compared them with"))
        self.listing.picked.connect(self._offer)
        link.changed.connect(self._load)
        self._load()
        self.ask(lambda: (cmd.Reconciled(required(reason)), tr("The table takes bets again.")))

    def _columns(self) -> list[Column[ToReconcile]]:
        money = self.link.formats.money
        return [
            Filler(tr("Player"), lambda it: str(who(it.player, it))),
            Column(tr("Betting"), lambda it: tr("Blocked") if it.blocked else ""),
            Column(
                tr("In prison"), lambda it: money(it.in_prison) * bool(it.in_prison), None, True
            ),
        ]

    def _load(self) -> None:
        self._pager.load(Reconciliation())
        self._offer(None)

    def _offer(self, account: ToReconcile | None) -> None:
        self.clear.setEnabled(bool(account and account.in_prison))

    def _clear_prison(self) -> None:
        if (account := self.listing.current) is None:
            return
        player = account.player
        about = tr(
            "{player} has {money} in prison. Take it out if a lost coup decided it, or a cash-out "
            "surrendered it. What came back is added to the balance.",
            player=player,
            money=self.link.formats.money(account.in_prison),
        )
        form = Form(self, self.link, tr("Take out of prison"), about, tr("Take it out"), "grave")
        amount = form.field(tr("What came back"), tr("0 if it was lost"), 30)
        reason = form.field(tr("Reason"))

        def build() -> tuple[cmd.Command, str]:
            text = required(amount)
            cents = 0 if re.fullmatch(r"0+([.,]0+)?", text) else read_cents(text)
            news = tr("{player} has nothing in prison.", player=player)
            return cmd.ClearPrison(player, cents, required(reason)), news

        form.ask(build)

    def _block(self) -> None:
        about = tr("Block a player whom the platform shows as blocked, and this list does not.")
        form = Form(self, self.link, tr("Block a player"), about, tr("Block"), "grave")
        name = form.field(tr("Player"), longest=cmd.MAX_NAME)
        casino = form.field(tr("Casino"), tr("Only for a casino's player"), cmd.MAX_NAME)
        currency = form.field(tr("Currency"), tr("Only for a casino's player"), cmd.MAX_NAME)
        reason = form.field(tr("Reason"))

        def build() -> tuple[cmd.Command, str]:
            books = (field.text().strip() or None for field in (casino, currency))
            player = Who(required(name), *books)
            news = tr("{player} is blocked.", player=player)
            return cmd.Block(reason=required(reason), **player._asdict()), news

        form.ask(build)

    def _transfer(self) -> None:
        about = tr(
            "Enter a transfer or a cash-out that was made after the backup. It changes the "
            "balance, and the table will not pay it again if the platform retries it."
        )
        form = Form(self, self.link, tr("Enter a forgotten transfer"), about, tr("Enter it"))
        id_ = form.field(tr("Reference"), tr("The id that the platform gave it"), cmd.MAX_NAME)
        name = form.field(tr("Player"), longest=cmd.MAX_NAME)
        amount = form.field(tr("Amount"), tr("25.00 to add, -25.00 to take away"), 30)

        def build() -> tuple[cmd.Command, str]:
            transfer = cmd.ForgottenTransfer(
                required(id_), required(name), read_cents(amount.text())
            )
            return transfer, tr("The transfer {id} is entered.", id=transfer.id)

        form.ask(build)
