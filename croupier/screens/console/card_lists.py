"""Lists of cards, one above the other, in each of which a card may be marked."""

from typing import Final, NamedTuple

from croupier.game.cards import Card, card_name
from croupier.locales.phrases import Phrase
from croupier.screens import theme
from croupier.screens.cards import ASPECT
from croupier.screens.console.holds import leading_hold
from croupier.screens.console.panel import Panel, Sketch
from croupier.screens.console.situation import Situation
from croupier.screens.painting import CENTRE

CARD_HEIGHT: Final = 116
TITLES: Final = 150
MARGIN: Final = 9


class CardList(NamedTuple):
    title: str
    cards: tuple[Card, ...]
    marked: int = -1
    """An index, which is past the end if it is a card's absence that is marked, or -1."""


def card_lists(now: Situation) -> tuple[CardList, ...]:
    """For the question before `rescanned`, a disagreement with the witness, and a void."""
    view, say = now.view, now.say
    # Only the last few cards of a proof are in the view.
    if now.asking == "rescan?" and (move := view.rescan) and not view.proving:
        cards = tuple(place.card for place in now.places)
        at, into = move.at - 1, move.into - 1
        after = (*cards[:into], move.card, *cards[into + 1 : at], *cards[at + 1 :])
        return CardList(say(Phrase("Now")), cards, at), CardList(say(Phrase("After")), after, into)
    hold = leading_hold(view)
    if hold and hold.hold == "witness_disagrees" and (witness := view.witness):
        cards = tuple(place.card for place in view.felt if place.doubt != "repeat")
        return (
            CardList(say(Phrase("Shoe reader")), cards, witness.agreed),
            CardList(say(Phrase("Witness")), witness.cards, witness.agreed),
        )
    if (void := now.void) and void.cards:
        return (CardList(say(Phrase("To discard")), void.cards),)
    return ()


class CardLists(Panel[tuple[CardList, ...]]):
    def describe(self, shown: tuple[CardList, ...]) -> str:
        lines = []
        for title, cards, marked in shown:
            names = [*map(card_name, cards), *["–"] * (marked >= len(cards))]
            if marked >= 0:
                names[marked] = f"[{names[marked]}]"
            lines.append(f"{title}: {' '.join(names)}")
        return "\n".join(lines)

    def paint(self, sketch: Sketch, shown: tuple[CardList, ...]) -> None:
        sketch.ground(theme.BAIZE)
        room = sketch.height / len(shown)
        count = max(max(len(each.cards), each.marked + 1) for each in shown)
        # The cards shrink to half their size, and only then are some left out.
        span = sketch.width - TITLES - 50
        fitting = (span / count - MARGIN) / ASPECT
        height = min(room - 48, CARD_HEIGHT, max(fitting, CARD_HEIGHT / 2))
        width = height * ASPECT
        step = width + MARGIN
        fit = int(span / step + 0.01)
        for line, (title, cards, marked) in enumerate(shown):
            first = max(0, min(marked - fit // 2, count - fit))
            y = line * room + (room - height) / 2 + 10
            sketch.text((18, y, TITLES - 30, height), title, 24, bold=True, wrap=True)
            for index in range(first, min(first + fit, max(len(cards), marked + 1))):
                x = TITLES + (index - first) * step
                if index == marked:
                    sketch.box((x - 6, y - 27, width + 12, height + 33), theme.WARNING, 9)
                ink = theme.INK if index == marked else theme.MUTED
                sketch.text((x, y - 26, width, 24), str(index + 1), 19, ink, CENTRE, bold=True)
                if index < len(cards):
                    sketch.card(x, y, cards[index], height)
                else:
                    sketch.box((x, y, width, height), theme.BAIZE)
            if (more := len(cards) - first - fit) > 0:
                sketch.text((TITLES + span, y, 46, height), f"+{more}", 20, bold=True)
