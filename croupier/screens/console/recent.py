"""The last coups, newest first."""

from typing import Final, NamedTuple

from croupier.locales.bet_names import bet_name
from croupier.locales.phrases import Phrase
from croupier.screens import theme
from croupier.screens.console.panel import Panel, Sketch
from croupier.screens.painting import CENTRE, RIGHT
from croupier.screens.rows import ROW_NAMES, TIE
from croupier.wire.views import PastCoup

LINE: Final = 25

_WINNERS: Final = {
    "black": (ROW_NAMES["black"], theme.INK, theme.IVORY),
    "red": (ROW_NAMES["red"], theme.ALARM, theme.IVORY),
    "tie": (TIE, theme.IVORY, theme.INK),
    None: (Phrase("VOID"), theme.PANEL, theme.MUTED),
}


class History(NamedTuple):
    coups: tuple[PastCoup, ...]
    language: str


class Recent(Panel[History]):
    def describe(self, shown: History) -> str:
        return "\n".join(
            f"{each.coup} {_WINNERS[each.winner][0](shown.language)} {_totals(each)}"
            for each in reversed(shown.coups)
        )

    def paint(self, sketch: Sketch, shown: History) -> None:
        sketch.ground(theme.PANEL)
        if not shown.coups:
            whole = (0, 0, sketch.width, sketch.height)
            sketch.text(whole, Phrase("No coups yet")(shown.language), 18, theme.FAINT, CENTRE)
        lines = int((sketch.height - 8) / LINE)
        y = (sketch.height - lines * LINE) / 2 + 2
        for coup in shown.coups[::-1][:lines]:
            name, fill, ink = _WINNERS[coup.winner]
            sketch.text((4, y, 46, 22), str(coup.coup), 15, theme.MUTED, RIGHT)
            sketch.box((58, y, 74, 22), fill, 5, theme.LINE if ink is not theme.INK else None)
            sketch.text((58, y, 74, 22), name(shown.language), 15, ink, CENTRE, bold=True)
            sketch.text((136, y, 68, 22), _totals(coup), 18, theme.IVORY, CENTRE, bold=True)
            colour = bet_name(coup.colour, shown.language) if coup.colour else ""
            sketch.text((210, y, sketch.width - 216, 22), colour, 16, theme.MUTED)
            y += LINE


def _totals(coup: PastCoup) -> str:
    return f"{coup.black_total}–{coup.red_total}" if coup.winner else ""
