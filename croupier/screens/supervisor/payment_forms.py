"""What a supervisor may say of a payment that a casino has not made."""

import re

from PySide6.QtWidgets import QWidget

from croupier.errors import CroupierError
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.accounts import who
from croupier.screens.supervisor.dialogs import Form, required
from croupier.screens.supervisor.language import tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.table import commands as cmd
from croupier.wire.queries.replies import UnpaidPayment


def write_off(parent: QWidget, link: SupervisorLink, payment: UnpaidPayment) -> None:
    player, amount = who(payment.player, payment), link.formats.of(payment).money(payment.cents)
    if payment.is_debt:
        about = tr("The house gives up the {money} owed by {player}.", money=amount, player=player)
    elif payment.cents:
        about = tr(
            "The table will never pay this {money} to {player}. Settle it with the casino.",
            money=amount,
            player=player,
        )
    else:
        about = tr(
            "The table will never send this call for {player}. Settle it with the casino.",
            player=player,
        )
    title = tr("Write off a debt") if payment.is_debt else tr("Write off a payment")
    about += " " + tr("This cannot be undone.")
    form = Form(parent, link, title, about, tr("Write it off"), "grave")
    reason = form.field(tr("Reason"), tr("What was agreed, and with whom. It stays on the record."))
    form.ask(
        lambda: (
            cmd.WriteOff(payment.id, required(reason)),
            tr("Written off, for {player}.", player=player),
        )
    )


def mark_round(parent: QWidget, link: SupervisorLink, payment: UnpaidPayment) -> None:
    about = tr(
        "Find round {round} of {player} in the casino's own list. The table may have "
        "settled it after the backup was made.",
        round=payment.round,
        player=who(payment.player, payment),
    )
    form = Form(parent, link, tr("Mark a held round"), about, tr("Mark it"), "grave")
    marks = {None: tr("Choose…"), "settled": tr("It is settled: send nothing")}
    if payment.kind == "rollback":
        marks["rollback"] = tr("It is still open: roll its bets back")
    else:
        form.body.addWidget(w.caption(tr("If the casino lacks this payment, cancel and retry it.")))
    mark = w.Choice(marks)
    form.body.addLayout(w.captioned(tr("What the casino shows"), mark))

    def build() -> tuple[cmd.Command, str]:
        if mark.currentData() is None:
            raise CroupierError(tr("Choose what the casino shows."))
        return cmd.MarkRound(payment.round, mark.currentData()), tr("The round is marked.")

    form.ask(build)


def forgotten_round(parent: QWidget, link: SupervisorLink) -> None:
    about = tr(
        "For a round that is open in the casino's list and missing here, because it began"
        " after the backup was made. Its bets are rolled back. Copy each id exactly."
    )
    form = Form(parent, link, tr("Enter a forgotten round"), about, tr("Roll it back"), "grave")
    casino = form.field(tr("Casino"), tr("Its id in the settings"), cmd.MAX_NAME)
    currency = form.field(tr("Currency"), link.info.currency, 3)
    player = form.field(tr("Player"), tr("The casino's id for them"), cmd.MAX_NAME)
    round_id = form.field(tr("Round"), longest=cmd.MAX_NAME)
    bets = form.field(tr("Bets"), tr("The id of each, with spaces between"), 10_000)

    def build() -> tuple[cmd.Command, str]:
        command = cmd.ForgottenRound(
            casino=required(casino),
            currency=required(currency).upper(),
            player=required(player),
            round=required(round_id),
            bets=tuple(re.findall(r"[^\s,;]+", required(bets))),
        )
        return command, tr(
            "The round of {player} is being rolled back.", player=who(command.player, command)
        )

    form.ask(build)
