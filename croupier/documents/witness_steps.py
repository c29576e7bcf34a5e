"""The witness's readings would double a timeline, so its plain ones are gathered together."""

from collections.abc import Iterable

from msgspec.structs import replace

from croupier.documents.words import card_names
from croupier.locales.phrases import Phrase
from croupier.wire.queries.replies import Step


def gather_readings(steps: Iterable[Step], language: str) -> list[Step]:
    """Each run stands where its last reading did. Any step but a card's ends a run."""
    kept: list[Step] = []
    cards: list[str] = []
    last = 0
    for step in steps:
        # A reading that failed, was doubted or was not compared says more than this.
        if step.kind == "witness_read" and step.card and step.text.endswith(f" {step.card}."):
            if cards:
                del kept[last]
            cards.append(step.card)
            last = len(kept)
            text = Phrase("The witness read {cards}.")(language, cards=card_names(cards))
            kept.append(replace(step, text=text, raw=""))
        else:
            kept.append(step)
            if step.kind != "card_read":
                cards = []
    return kept
