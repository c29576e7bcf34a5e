"""A live table's people, money and health, as a grid of figures."""

from typing import Final

from PySide6.QtWidgets import QGridLayout, QWidget

from croupier.locales.bet_names import bet_name
from croupier.locales.formats import format_count, format_units
from croupier.screens import theme
from croupier.screens.camera import camera_in_brief
from croupier.screens.supervisor.language import language, tr, trn
from croupier.screens.supervisor.widgets import Fact, across
from croupier.screens.supervisor.words import Formats, headed
from croupier.wire.views import ReplicaView, StaffView, TableInfo

_INKS: Final = {"good": theme.GOOD, "warning": theme.WARNING, "bad": theme.DANGER}


class Facts(QWidget):
    def __init__(self, *, brief: bool) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(6 if brief else 12)

        def fact(title: str) -> Fact:
            row, column = divmod(grid.count(), 4)
            made = Fact(title, 15 if brief else 17, brief=brief)
            grid.addWidget(made, row, column)
            grid.setColumnStretch(column, 1)
            return made

        self.croupier, self.shoe = fact(tr("Croupier")), fact(tr("Shoe"))
        self.at_stake, self.settled = fact(tr("At stake")), fact(tr("Last settled"))
        self.reader, self.gateways = fact(tr("Reader")), fact(tr("Players' gateways"))
        self.publishers, self.alarms = fact(tr("Publishers")), fact(tr("Alarms"))
        self.camera, self.replica = (
            Fact(title, 15 if brief else 17, brief=brief) for title in (tr("Camera"), tr("Replica"))
        )
        grid.addLayout(across((self.camera, 1), (self.replica, 3), gap=grid.spacing()), 2, 0, 1, 4)
        self.camera.hide()
        self.replica.hide()

    def show_view(self, view: StaffView, info: TableInfo, formats: Formats) -> None:
        if info.mode == "timed":
            self.croupier.show_fact(tr("Automatic"))
            self.reader.show_fact(tr("Virtual shoe"))
        else:
            self.croupier.show_fact(view.croupier or tr("Nobody yet"))
            self._show_readers(view)
        self._show_shoe(view)
        self._show_money(view, info, formats)
        self.camera.setVisible(view.picture is not None)
        if view.picture:
            sign, words = camera_in_brief(view.picture)
            self.camera.show_fact(words(language()), colour=_INKS[sign])
        self.replica.setVisible(view.replica is not None)
        if view.replica:
            self._show_replica(view.replica)
        if view.gateways:
            connected = trn("{count} connected", "{count} connected", view.gateways)
            self.gateways.show_fact(connected, colour=theme.GOOD)
        else:
            self.gateways.show_fact(tr("None connected"), colour=theme.DANGER)
        if view.archive_online:
            self._show_alarms(view)
            self._show_publishers(view)
        else:
            for fact in (self.alarms, self.publishers):
                fact.show_fact(tr("Unknown"), tr("The archive is not running."), theme.DANGER)

    def _show_readers(self, view: StaffView) -> None:
        lines = [tr("Online") if view.shoe_online else tr("Offline")]
        colour = theme.GOOD if view.shoe_online else theme.DANGER
        notes = [view.reader_note]
        if witness := view.witness:
            if witness.off:
                lines.append(tr("Witness off"))
            else:
                lines.append(tr("Witness online") if witness.online else tr("Witness offline"))
            notes.append(witness.note and tr("Witness: {note}", note=witness.note))
            if view.shoe_online and (witness.off or not witness.online):
                colour = theme.WARNING if witness.off else theme.DANGER
        detail = "\n".join(note[:90] for note in notes if note)
        self.reader.show_fact("\n".join(lines), detail, colour)

    def _show_shoe(self, view: StaffView) -> None:
        if not view.shoe:
            self.shoe.show_fact(tr("None yet"))
            return
        detail = trn("{count} card left", "{count} cards left", view.cards_left)
        if view.shoe_finished:
            detail = tr("Finished")
        elif view.cards_to_cut is not None:
            detail += ", " + tr("{cards} to the cut", cards=view.cards_to_cut)
        if view.decks:
            detail += "\n" + tr("Decks: {decks}", decks=view.decks)
        self.shoe.show_fact(tr("Number {shoe}", shoe=view.shoe), detail)

    def _show_money(self, view: StaffView, info: TableInfo, formats: Formats) -> None:
        def figure(cents: int) -> str:
            if view.casinos:
                return format_units(cents, view.unit, language())
            return formats.round_money(cents)

        payoffs = info.pay_table.payoffs
        stakes = {bet_name(p.on, language()): view.stakes.get(p.on, 0) for p in payoffs}
        stakes[tr("In prison")] = view.in_prison
        parts = [
            f"{name} {figure(cents)}".replace(" ", "\u00a0")
            for name, cents in stakes.items()
            if cents
        ]
        detail = " · ".join([trn("{count} player", "{count} players", view.players), *parts])
        total, staked, paid = sum(stakes.values()), view.takings.staked, view.takings.paid
        at_stake, house = formats.money(total), formats.gain(staked - paid)
        if view.casinos:  # Their currencies add up in the table's units, but not as money.
            at_stake = tr("{figure} units", figure=figure(total))
            house = tr("{figure} units", figure="+" * (staked > paid) + figure(staked - paid))
        self.at_stake.show_fact(at_stake, detail)
        self.settled.show_fact(
            tr("House {amount}", amount=house),
            tr("{staked} staked, {paid} paid", staked=figure(staked), paid=figure(paid)),
        )

    def _show_replica(self, replica: ReplicaView) -> None:
        behind = trn("{count} entry behind", "{count} entries behind", replica.lag)
        detail = ""
        if not replica.wait:
            detail = tr("The table does not wait for it, so a spare could lack the latest play.")
        elif not replica.waiting:
            detail = tr("It is catching up, so a spare would lack the latest play.")
        if replica.stops or replica.fault:
            text = headed(tr("Failing"), behind) if replica.lag else tr("Failing")
            self.replica.show_fact(text, colour=theme.DANGER)
        elif replica.lag and not replica.waiting:
            self.replica.show_fact(behind, detail, theme.WARNING)
        else:
            self.replica.show_fact(tr("Up to date"), detail, theme.GOOD)

    def _show_alarms(self, view: StaffView) -> None:
        if view.health.alarms:
            text = trn("{count} open", "{count} open", view.health.alarms)
            self.alarms.show_fact(text, colour=theme.WARNING)
        else:
            self.alarms.show_fact(tr("None open"), colour=theme.GOOD)

    def _show_publishers(self, view: StaffView) -> None:
        every = view.health.publishers
        if behind := [each for each in every if each.lag or each.error]:
            lines = []
            for each in behind:
                why = each.error or trn("{count} event", "{count} events", each.lag)
                lines.append(headed(each.name, why[:90]))
            colour = theme.DANGER if any(each.error for each in behind) else theme.WARNING
            lag = format_count(max(each.lag for each in behind), language())
            self.publishers.show_fact(tr("{lag} behind", lag=lag), "\n".join(lines), colour)
        elif every:
            names = ", ".join(each.name for each in every)
            self.publishers.show_fact(tr("Up to date"), names, theme.GOOD)
        else:
            self.publishers.show_fact(tr("None set up"), colour=theme.MUTED)
