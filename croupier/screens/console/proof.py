"""Proving a shoe: the count so far, and then which cards are missing or extra."""

from typing import Final, NamedTuple

from croupier.game.cards import Card, card_name
from croupier.locales.phrases import Phrase, Plural
from croupier.screens import theme
from croupier.screens.cards import ASPECT
from croupier.screens.console.panel import Panel, Sketch
from croupier.screens.console.signs import Sign, draw_sign
from croupier.screens.console.situation import Situation
from croupier.screens.painting import CENTRE
from croupier.table.state import Proof

CARDS_SHOWN: Final = 20
CARD_HEIGHT: Final = 116
CODES_SHOWN: Final = 4
CODES_LINE: Final = 28

_SCANNED: Final = Plural("{count} of {expected} scanned", "{count} of {expected} scanned")
_LATEST: Final = Phrase("Last read")
_WHOLE: Final = Plural("The one card is there", "All {count} cards are there")
_WRONG: Final = Phrase("The cards do not match")
_MISSING: Final = Plural("{count} missing", "{count} missing")
_UNKNOWN: Final = Plural("{count} burned unread", "{count} burned unread")
_EXTRA: Final = Plural("{count} extra", "{count} extra")


class Tally(NamedTuple):
    headline: str
    lists: tuple[tuple[str, tuple[Card, ...]], ...]
    sign: Sign | None = None
    part: float | None = None
    codes: tuple[str, ...] = ()


def tally(now: Situation) -> Tally | None:
    view, say, proof = now.view, now.say, now.view.proof
    if proving := view.proving:
        headline = say(_SCANNED, count=proving.scanned, expected=proving.expected)
        latest = (say(_LATEST), tuple(place.card for place in view.felt))
        return Tally(headline, (latest,), part=proving.scanned / max(proving.expected, 1))
    if proof is None:
        return None
    if not (proof.missing or proof.extra or proof.foreign_tags):
        return Tally(say(_WHOLE, count=proof.scanned), (), "good")
    missing = say(_MISSING, count=len(proof.missing))
    if proof.unknown:
        missing += f", {say(_UNKNOWN, count=proof.unknown)}"
    lists = (missing, proof.missing), (say(_EXTRA, count=len(proof.extra)), proof.extra)
    found = tuple((name, cards) for name, cards in lists if cards)
    return Tally(say(_WRONG), found, "warning", codes=_codes(now, proof))


def _codes(now: Situation, proof: Proof) -> tuple[str, ...]:
    missing = [f"{card_name(card)} {code}" for code, card in proof.missing_tags.items()]
    kinds = (
        (Phrase("Codes missing: {codes}"), missing),
        (Phrase("Codes that do not belong: {codes}"), proof.foreign_tags),
    )
    return tuple(
        now.say(phrase, codes=", ".join(codes[:CODES_SHOWN]))
        + (f" +{len(codes) - CODES_SHOWN}" if codes[CODES_SHOWN:] else "")
        for phrase, codes in kinds
        if codes
    )


class ProofSheet(Panel[Tally]):
    def describe(self, shown: Tally) -> str:
        lists = (f"{name}: {' '.join(cards[:CARDS_SHOWN])}" for name, cards in shown.lists)
        return "\n".join((shown.headline, *lists, *shown.codes))

    def paint(self, sketch: Sketch, shown: Tally) -> None:
        sketch.ground(theme.BAIZE)
        x = 24
        if shown.sign:
            ink = theme.GOOD if shown.sign == "good" else theme.WARNING
            draw_sign(sketch, shown.sign, x, 22, 48, ink)
            x += 70
        sketch.text((x, 14, sketch.width - x - 24, 64), shown.headline, 46, bold=True)
        if shown.part is not None:
            sketch.gauge((24, 84, sketch.width - 48, 14), shown.part, theme.GOLD)
        foot = sketch.height - 6 - CODES_LINE * len(shown.codes)
        for line, codes in enumerate(shown.codes):
            sketch.text((24, foot + line * CODES_LINE, sketch.width - 48, CODES_LINE), codes, 21)
        room = (foot - 104) / max(len(shown.lists), 1)
        height = min(room - 42, CARD_HEIGHT)
        width, right = height * ASPECT, sketch.width - 94
        for line, (name, cards) in enumerate(shown.lists):
            y = 104 + line * room
            sketch.text((24, y, sketch.width - 48, 34), name, 24, theme.GOLD, bold=True)
            step = min(width + 6, (right - 24 - width) / max(len(cards[:CARDS_SHOWN]) - 1, 1))
            for index, card in enumerate(cards[:CARDS_SHOWN]):
                sketch.card(24 + index * step, y + 36, card, height)
            if (more := len(cards) - CARDS_SHOWN) > 0:
                box = (right, y + 36, 90, height)
                sketch.text(box, f"+{more}", 26, theme.IVORY, CENTRE, bold=True)
