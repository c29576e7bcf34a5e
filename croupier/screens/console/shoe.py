"""How many cards are left to the cut."""

from typing import NamedTuple

from croupier.game.cards import SHOE_SIZE
from croupier.locales.phrases import Phrase
from croupier.screens import theme
from croupier.screens.console.panel import Panel, Sketch
from croupier.screens.console.situation import Situation
from croupier.screens.painting import RIGHT


class Count(NamedTuple):
    cards: str
    title: str
    caption: str
    part: float


def count(now: Situation) -> Count:
    view, to_cut = now.view, now.view.cards_to_cut
    title = now.say(Phrase("Shoe {shoe}"), shoe=view.shoe)
    if view.decks:
        title += f" · {view.decks}"
    if to_cut is None and not view.cards_left:
        return Count("–", "", now.say(Phrase("No shoe")), 0)
    if view.shoe_finished:
        return Count("0", title, now.say(Phrase("finished")), 0)
    if to_cut is None:
        left = view.cards_left
        return Count(str(left), title, now.say(Phrase("continuous")), left / SHOE_SIZE)
    caption = Phrase("to the cut") if to_cut else Phrase("last coup")
    return Count(str(to_cut), title, now.say(caption), to_cut / max(SHOE_SIZE - now.info.cut, 1))


class ShoeGauge(Panel[Count]):
    def describe(self, shown: Count) -> str:
        return f"{shown.title}: {shown.cards} {shown.caption}"

    def paint(self, sketch: Sketch, shown: Count) -> None:
        width, ink = sketch.width - 28, theme.IVORY if shown.part else theme.WARNING
        sketch.ground(theme.PANEL)
        sketch.text((14, 6, 108, 56), shown.cards, 50, ink, bold=True)
        sketch.text((124, 11, width - 110, 22), shown.title, 16, theme.MUTED, RIGHT)
        sketch.text((124, 32, width - 110, 26), shown.caption, 20, ink, RIGHT, bold=True)
        sketch.gauge((14, 65, width, 8), shown.part, theme.GOLD)
