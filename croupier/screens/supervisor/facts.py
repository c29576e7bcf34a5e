"""A live table's people, money and health, as eight figures."""

from PySide6.QtWidgets import QGridLayout, QWidget

from croupier.screens import theme
from croupier.screens.bet_names import bet_name
from croupier.screens.formats import format_count, format_units
from croupier.screens.supervisor.widgets import Fact
from croupier.screens.supervisor.words import Formats, count
from croupier.wire.views import StaffView, TableInfo

_TITLES = (
    ("Croupier", "Shoe", "At stake", "Last settled"),
    ("Reader", "Players' gateways", "Publishers", "Alarms"),
)


class Facts(QWidget):
    def __init__(self, *, brief: bool) -> None:
        super().__init__()
        self.of: dict[str, Fact] = {}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(6 if brief else 12)
        for row, titles in enumerate(_TITLES):
            for column, title in enumerate(titles):
                self.of[title] = Fact(title, 15 if brief else 17, brief=brief)
                grid.addWidget(self.of[title], row, column)
                grid.setColumnStretch(column, 1)

    def show_view(self, view: StaffView, info: TableInfo, formats: Formats) -> None:
        virtual = info.mode == "timed"
        self.of["Croupier"].show_fact("Automatic" if virtual else view.croupier or "Nobody yet")
        self._show_shoe(view)
        self._show_money(view, info, formats)
        if virtual:
            self.of["Reader"].show_fact("Virtual shoe")
        else:
            self._show_readers(view)
        gateways = f"{view.gateways} connected" if view.gateways else "None connected"
        colour = theme.GOOD if view.gateways else theme.DANGER
        self.of["Players' gateways"].show_fact(gateways, colour=colour)
        self._show_archive(view)

    def _show_readers(self, view: StaffView) -> None:
        text, colour = ("Online", theme.GOOD) if view.shoe_online else ("Offline", theme.DANGER)
        notes = [view.reader_note]
        if witness := view.witness:
            state = "off" if witness.off else "online" if witness.online else "offline"
            text += f"\nWitness {state}"
            notes.append(witness.note and f"Witness: {witness.note}")
            if view.shoe_online and state != "online":
                colour = theme.WARNING if witness.off else theme.DANGER
        self.of["Reader"].show_fact(text, "\n".join(note[:90] for note in notes if note), colour)

    def _show_shoe(self, view: StaffView) -> None:
        if not view.shoe:
            self.of["Shoe"].show_fact("None yet")
            return
        cut = "" if view.cards_to_cut is None else f", {view.cards_to_cut} to the cut"
        detail = "Finished" if view.shoe_finished else f"{count(view.cards_left, 'card')} left{cut}"
        self.of["Shoe"].show_fact(f"Number {view.shoe}", detail)

    def _show_money(self, view: StaffView, info: TableInfo, formats: Formats) -> None:
        def figure(cents: int) -> str:
            if view.casinos:
                return format_units(cents, view.unit)
            return formats.round_money(cents)

        stakes = {bet_name(p.on): view.stakes.get(p.on, 0) for p in info.pay_table.payoffs}
        stakes["In prison"] = view.in_prison
        parts = [
            f"{name} {figure(cents)}".replace(" ", "\u00a0")
            for name, cents in stakes.items()
            if cents
        ]
        detail = " · ".join([count(view.players, "player"), *parts])
        total, staked, paid = sum(stakes.values()), view.takings.staked, view.takings.paid
        at_stake, house = formats.money(total), formats.gain(staked - paid)
        if view.casinos:  # Their currencies add up in the table's units, but not as money.
            at_stake = f"{figure(total)} units"
            house = f"{'+' * (staked > paid)}{figure(staked - paid)} units"
        self.of["At stake"].show_fact(at_stake, detail)
        self.of["Last settled"].show_fact(
            f"House {house}", f"{figure(staked)} staked, {figure(paid)} paid"
        )

    def _show_archive(self, view: StaffView) -> None:
        alarms, publishers = self.of["Alarms"], self.of["Publishers"]
        if not view.archive_online:
            for fact in (alarms, publishers):
                fact.show_fact("Unknown", "The archive is not running.", theme.DANGER)
            return
        if view.health.alarms:
            alarms.show_fact(f"{view.health.alarms} open", colour=theme.WARNING)
        else:
            alarms.show_fact("None open", colour=theme.GOOD)
        every = view.health.publishers
        behind = [each for each in every if each.lag or each.error]
        if behind:
            lines = [
                f"{each.name}: {(each.error or count(each.lag, 'event'))[:90]}" for each in behind
            ]
            colour = theme.DANGER if any(each.error for each in behind) else theme.WARNING
            lag = max(each.lag for each in behind)
            publishers.show_fact(f"{format_count(lag)} behind", "\n".join(lines), colour)
        elif every:
            publishers.show_fact("Up to date", ", ".join(each.name for each in every), theme.GOOD)
        else:
            publishers.show_fact("None set up", colour=theme.MUTED)
