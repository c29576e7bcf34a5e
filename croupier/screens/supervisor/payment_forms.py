"""What a supervisor may say of a payment that a casino has not made."""

import re

from PySide6.QtWidgets import QWidget

from croupier.errors import CroupierError
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.accounts import who
from croupier.screens.supervisor.dialogs import Form, required
from croupier.screens.supervisor.link import SupervisorLink
from croupier.table import commands as cmd
from croupier.wire.queries.replies import UnpaidPayment


def write_off(parent: QWidget, link: SupervisorLink, payment: UnpaidPayment) -> None:
    player, amount = who(payment.player, payment), link.formats.of(payment).money(payment.cents)
    if payment.is_debt:
        about = f"The house gives up the {amount} owed by {player}."
    elif payment.cents:
        about = f"The table will never pay this {amount} to {player}. Settle it with the casino."
    else:
        about = f"The table will never send this call for {player}. Settle it with the casino."
    title = f"Write off a {'debt' if payment.is_debt else 'payment'}"
    form = Form(parent, link, title, f"{about} This cannot be undone.", "Write it off", "grave")
    reason = form.field("Reason", "What was agreed, and with whom. It stays on the record.")
    form.ask(lambda: (cmd.WriteOff(payment.id, required(reason)), f"Written off, for {player}."))


def mark_round(parent: QWidget, link: SupervisorLink, payment: UnpaidPayment) -> None:
    about = (
        f"Find round {payment.round} of {who(payment.player, payment)} in the casino's own list. "
        "The table may have settled it after the backup was made."
    )
    form = Form(parent, link, "Mark a held round", about, "Mark it", "grave")
    marks = {None: "Choose…", "settled": "It is settled: send nothing"}
    if payment.kind == "rollback":
        marks["rollback"] = "It is still open: roll its bets back"
    else:
        form.body.addWidget(w.caption("If the casino lacks this payment, cancel and retry it."))
    mark = w.Choice(marks)
    form.body.addLayout(w.captioned("What the casino shows", mark))

    def build() -> tuple[cmd.Command, str]:
        if mark.currentData() is None:
            raise CroupierError("Choose what the casino shows.")
        return cmd.MarkRound(payment.round, mark.currentData()), "The round is marked."

    form.ask(build)


def forgotten_round(parent: QWidget, link: SupervisorLink) -> None:
    about = (
        "For a round that is open in the casino's list and missing here, because it began after "
        "the backup was made. Its bets are rolled back. Copy each id exactly."
    )
    form = Form(parent, link, "Enter a forgotten round", about, "Roll it back", "grave")
    casino = form.field("Casino", "Its id in the settings", cmd.MAX_NAME)
    currency = form.field("Currency", link.info.currency, 3)
    player = form.field("Player", "The casino's id for them", cmd.MAX_NAME)
    round_id = form.field("Round", longest=cmd.MAX_NAME)
    bets = form.field("Bets", "The id of each, with spaces between", 10_000)

    def build() -> tuple[cmd.Command, str]:
        command = cmd.ForgottenRound(
            casino=required(casino),
            currency=required(currency).upper(),
            player=required(player),
            round=required(round_id),
            bets=tuple(re.findall(r"[^\s,;]+", required(bets))),
        )
        return command, f"The round of {who(command.player, command)} is being rolled back."

    form.ask(build)
