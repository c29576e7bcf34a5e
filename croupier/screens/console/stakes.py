"""The players' money: on each chance during a coup, and what was paid after it."""

from typing import Final, NamedTuple

from croupier.game.bets import Chance
from croupier.screens import theme
from croupier.screens.console.panel import Panel, Sketch
from croupier.screens.console.situation import Situation
from croupier.screens.money import format_count
from croupier.screens.painting import CENTRE, RIGHT
from croupier.screens.phrases import Phrase

_CHANCES: Final[dict[Chance, Phrase]] = {
    "black": Phrase("Black", "Noir"),
    "red": Phrase("Red", "Rouge"),
    "couleur": Phrase("Couleur", "Couleur"),
    "inverse": Phrase("Inverse", "Inverse"),
    "apres": Phrase("Après", "Après"),
    "exact": Phrase("Exact", "Exact"),
}
_PLAYERS: Final = Phrase("{count} players", "{count} joueurs")
_ONE_PLAYER: Final = Phrase("1 player", "1 joueur")
_NO_PLAYER: Final = Phrase("No bets", "Aucune mise")
_PAID: Final = Phrase("Paid", "Payé")
_STAKED: Final = Phrase("Staked", "Misé")
_IN_PRISON: Final = Phrase("In prison", "En prison")


class Money(NamedTuple):
    players: str
    total: str
    sums: tuple[tuple[str, str], ...]
    settled: bool = False


def money(now: Situation) -> Money:
    view, say = now.view, now.say
    if now.coup_in_play:
        sums = ((say(name), now.money(view.stakes.get(on, 0))) for on, name in _CHANCES.items())
        return Money(_players(now, view.players), now.money(sum(view.stakes.values())), tuple(sums))
    takings = view.takings
    cents = {_PAID: takings.paid, _STAKED: takings.staked, _IN_PRISON: view.in_prison}
    sums = ((say(name), now.money(each)) for name, each in cents.items())
    coup = f"Coup {view.coup}" if view.coup else ""
    return Money(_players(now, takings.players), coup, tuple(sums), settled=True)


def _players(now: Situation, count: int) -> str:
    figure = format_count(count, now.language)
    return now.say({0: _NO_PLAYER, 1: _ONE_PLAYER}.get(count, _PLAYERS), count=figure)


class Stakes(Panel[Money]):
    """At the side, always."""

    def describe(self, shown: Money) -> str:
        return "\n".join(map(" ".join, ((shown.players, shown.total), *shown.sums)))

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
        for index, (name, amount) in enumerate(shown.sums):
            x, y = 14 + index % 2 * (width / 2 + 4), 37 + index // 2 * 38
            sketch.text((x, y, width / 2 - 4, 16), name, 13, theme.MUTED)
            sketch.text((x, y + 14, width / 2 - 4, 22), amount, 19, bold=True)


class Tableau(Stakes):
    """Large, in place of the empty rows, while betting is open."""

    def paint(self, sketch: Sketch, shown: Money) -> None:
        sketch.ground(theme.BAIZE)
        width, height = (sketch.width - 56) / 3, (sketch.height - 84) / 2
        sketch.text((20, 6, sketch.width / 2, 46), shown.players, 32, bold=True)
        total = (sketch.width / 2, 6, sketch.width / 2 - 20, 46)
        sketch.text(total, shown.total, 32, theme.GOLD, RIGHT, bold=True)
        for index, (name, amount) in enumerate(shown.sums):
            x, y = 16 + index // 2 * (width + 12), 56 + index % 2 * (height + 12)
            fill = (theme.INK, theme.ALARM, theme.BAIZE_LIT, theme.BAIZE_LIT, *[theme.BAIZE] * 2)
            sketch.box((x, y, width, height), fill[index], 10, theme.GOLD)
            label = (x + 8, y + height * 0.12, width - 16, height * 0.26)
            sketch.text(label, name.upper(), 25, theme.IVORY, CENTRE, bold=True)
            figure = (x + 12, y + height * 0.4, width - 24, height * 0.46)
            sketch.text(figure, amount, 56, theme.IVORY, CENTRE, bold=True)
