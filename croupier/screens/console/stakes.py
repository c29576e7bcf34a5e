"""The players' money: on each chance during a coup, and what was paid after it."""

import math
from typing import Final, NamedTuple

from PySide6.QtGui import QColor

from croupier.game.bets import Payoff
from croupier.locales.bet_names import bet_name
from croupier.locales.phrases import Phrase, Plural
from croupier.screens import theme
from croupier.screens.console.panel import Panel, Sketch
from croupier.screens.console.situation import Situation
from croupier.screens.painting import CENTRE, RIGHT

_PLAYERS: Final = Plural("{count} player", "{count} players")
_COUP: Final = Phrase("Coup {coup}")
_NO_PLAYER: Final = Phrase("No bets")
_PAID: Final = Phrase("Paid")
_RETURNED: Final = Phrase("Returned")
_STAKED: Final = Phrase("Staked")
_IN_PRISON: Final = Phrase("In prison")


class Money(NamedTuple):
    players: str
    total: str
    sums: tuple[tuple[str, str], ...]
    payoffs: tuple[Payoff, ...] = ()
    """Whose sums they are, during a coup."""
    settled: bool = False
    prison: tuple[str, ...] = ()
    """What is in prison on each of those chances, if anything."""
    prison_caption: str = ""


def money(now: Situation) -> Money:
    view, say = now.view, now.say
    if now.coup_in_play:
        payoffs, stakes = now.info.pay_table.payoffs, view.stakes
        sums = ((bet_name(p.on, now.language), now.money(stakes.get(p.on, 0))) for p in payoffs)
        held = (view.prison.get(payoff.on) for payoff in payoffs)
        return Money(
            _players(now, view.players),
            now.money(sum(stakes.values())),
            tuple(sums),
            payoffs,
            prison=tuple(now.money(cents) if cents else "" for cents in held),
            prison_caption=say(_IN_PRISON),
        )
    takings = view.takings
    paid = _RETURNED if view.last_void and view.last_void.coup == view.coup else _PAID
    cents = {paid: takings.paid, _STAKED: takings.staked, _IN_PRISON: view.in_prison}
    sums = ((say(name), now.money(each)) for name, each in cents.items())
    coup = say(_COUP, coup=view.coup) if view.coup else ""
    return Money(_players(now, takings.players), coup, tuple(sums), settled=True)


def _players(now: Situation, count: int) -> str:
    return now.say(_PLAYERS if count else _NO_PLAYER, count=count)


class Stakes(Panel[Money]):
    """At the side, always."""

    def describe(self, shown: Money) -> str:
        lines = [" ".join(each) for each in shown.sums]
        for index, held in enumerate(shown.prison):
            lines[index] += f", {shown.prison_caption} {held}" * bool(held)
        return "\n".join((f"{shown.players} {shown.total}", *lines))

    def paint(self, sketch: Sketch, shown: Money) -> None:
        width = sketch.width - 28
        sketch.ground(theme.PANEL)
        sketch.text((14, 8, width * 0.55, 28), shown.players, 20, bold=True)
        total = (14 + width * 0.55, 8, width * 0.45, 28)
        sketch.text(total, shown.total, 20, theme.MUTED if shown.settled else theme.GOLD, RIGHT)
        if shown.settled:
            lines = zip(shown.sums, (42, 91, 119), (46, 26, 26), strict=True)
            for (name, amount), y, height in lines:
                ink = theme.GOLD if height > 26 else theme.IVORY
                sketch.text((14, y, 90, height), name, 17, theme.MUTED)
                box = (100, y, width - 86, height)
                sketch.text(box, amount, height * 0.75, ink, RIGHT, bold=True)
            return
        columns = math.ceil(len(shown.sums) / 3)
        step = (width + 8) / columns
        for index, (name, amount) in enumerate(shown.sums):
            x, y = 14 + index % columns * step, 37 + index // columns * 38
            sketch.text((x, y, step - 8, 16), name, 13, theme.MUTED)
            sketch.text((x, y + 14, step - 8, 22), amount, 19, bold=True)
            if held := shown.prison[index]:
                tag = (x + step * 0.44, y, step * 0.5, 17)
                sketch.box(tag, theme.PRISON, 4)
                sketch.text(tag, held, 15, theme.INK, CENTRE, bold=True)


class Tableau(Stakes):
    """Large, in place of the empty rows, while betting is open."""

    def paint(self, sketch: Sketch, shown: Money) -> None:
        sketch.ground(theme.BAIZE)
        columns = math.ceil(len(shown.sums) / 2)
        width, height = (sketch.width - 20) / columns - 12, (sketch.height - 84) / 2
        sketch.text((20, 6, sketch.width / 2, 46), shown.players, 32, bold=True)
        total = (sketch.width / 2, 6, sketch.width / 2 - 20, 46)
        sketch.text(total, shown.total, 32, theme.GOLD, RIGHT, bold=True)
        for index, (name, amount) in enumerate(shown.sums):
            x, y = 16 + index // 2 * (width + 12), 56 + index % 2 * (height + 12)
            sketch.box((x, y, width, height), _fill(shown.payoffs[index]), 10, theme.GOLD)
            room = height
            if held := shown.prison[index]:
                room -= 38
                tag = (x + 8, y + room - 4, width - 16, 34)
                sketch.box(tag, theme.PRISON, 7)
                text = f"{shown.prison_caption} {held}"
                sketch.text(tag, text, 26, theme.INK, CENTRE, bold=True)
            label = (x + 8, y + room * 0.12, width - 16, room * 0.26)
            sketch.text(label, name.upper(), min(25, room * 0.26), align=CENTRE, bold=True)
            figure = (x + 12, y + room * 0.4, width - 24, room * 0.46)
            sketch.text(figure, amount, min(56, room * 0.48), align=CENTRE, bold=True)


def _fill(payoff: Payoff) -> QColor:
    rows = {"black": theme.INK, "red": theme.ALARM}
    return rows.get(payoff.winner or "", theme.BAIZE_LIT if payoff.even else theme.BAIZE)
