"""The alarms that the detectors raise: each finding's title, and its figures in words."""

from collections.abc import Callable
from typing import Any, Final

from babel.numbers import format_decimal

from croupier.alarms.cause import Cause
from croupier.alarms.detectors.finding import Finding, Kind
from croupier.alarms.wording import labelled, money, percent
from croupier.game.cards import DECK
from croupier.locales import ENGLISH
from croupier.locales.phrases import Phrase
from croupier.money.accounts import split_key
from croupier.wire.accounts import account_fields, books_fields, in_words
from croupier.wire.queries.replies import Alarm, AlarmKind

_Evidence = dict[str, Any]

# A figure that has no label here is for the title alone.
_LABELS: Final = {
    "decks": Phrase("Set of decks"),
    "cards": Phrase("Cards"),
    "shoe": Phrase("Shoe"),
    "shoes": Phrase("Shoes"),
    "copies_seen": Phrase("Copies seen in each shoe"),
    "copies_expected": Phrase("Copies expected in each shoe"),
    "chance_missing": Phrase("Chance of being missing"),
    "score": Phrase("Weight of evidence"),
    "threshold": Phrase("Weight that raises an alarm"),
    "positions": Phrase("Places in the shoe"),
    "earlier_shoe": Phrase("Earlier shoe"),
    "earlier_positions": Phrase("Places in the earlier shoe"),
    "cards_left": Phrase("Cards left"),
    "house_edge": Phrase("The house's edge"),
    "staked_cents": Phrase("Staked with the edge"),
    "usual_cents": Phrase("The most lately staked on a coup against it"),
    "favoured_coups": Phrase("Coups that favoured the player"),
    "favoured_stakes_cents": Phrase("Staked on those"),
    "other_coups": Phrase("Other coups"),
    "other_stakes_cents": Phrase("Staked on the others"),
    "last_coup": Phrase("Last coup"),
    "count": Phrase("Times"),
    "out_of": Phrase("Out of"),
    "usual_rate": Phrase("Usual rate"),
}
_FRACTIONS: Final = ("chance_missing", "house_edge", "usual_rate")
_ALARM_KINDS: Final[dict[Kind, Any]] = {
    "missing_cards": "missing_card",
    "edge_staked": "player_edge",
    "corrections": "keyed_cards",
}


class Found(Cause, frozen=True):
    finding: Finding
    coup: int
    shoe: int

    def alarm(self, language: str) -> Alarm:
        finding, key = self.finding, self.finding.key
        evidence: _Evidence = finding.evidence
        whose = books_fields(evidence.get("books", ""))
        if player := evidence.get("player"):
            casino, currency, name = split_key(player)
            whose = account_fields(player)
            # A key has the name last, so that no name can pass for a casino's.
            key = f"{casino}/{currency}/{key.removesuffix(player)}{name}" if casino else key
        kind: AlarmKind = _ALARM_KINDS.get(finding.kind, finding.kind)
        figures = (
            labelled(_LABELS[name], _figure(name, value, language), language)
            for name, value in evidence.items()
            if name in _LABELS
        )
        return self._alarm(
            kind,
            summary(finding, language),
            figures,
            key=key,
            coup=self.coup or None,
            shoe=self.shoe or None,
            croupier=evidence.get("croupier"),
            person=evidence.get("supervisor"),
            quiet=finding.kind == "player_edge",
            **whose,
        )


def summary(finding: Finding, language: str = ENGLISH) -> str:
    """One sentence of plain text."""
    if title := _RATES.get(finding.kind):
        usual = percent(finding.evidence["usual_rate"], 1, language)
        return title(language, usual=usual, **finding.evidence)
    return _TITLES[finding.kind](finding.evidence, language)


def _figure(name: str, value: object, language: str) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{card} {_figure(name, its, language)}" for card, its in value.items())
    if isinstance(value, list):
        # Translators: between figures, which may have a decimal comma.
        comma = Phrase("{first}, {second}")(language, first="", second="")
        return comma.join(_figure(name, each, language) for each in value)
    if isinstance(value, int) and name.endswith("_cents"):
        return money(value, language)
    if isinstance(value, float) and name in _FRACTIONS:
        return percent(value, 2, language)
    if isinstance(value, float):
        return format_decimal(value, "0.#", locale=language)
    return str(value)


def _decks(evidence: _Evidence, language: str) -> str:
    if "decks" in evidence:
        return Phrase("the set of decks {id}")(language, id=evidence["decks"])
    if "every_other_shoe" in evidence:
        phrase = Phrase("the set of decks that dealt shoe {shoe}")
        return phrase(language, shoe=evidence["shoes"][-1])
    return Phrase("the decks")(language)


def _missing(evidence: _Evidence, language: str) -> str:
    cards = evidence["cards"]
    if len(cards) == len(DECK):
        title = Phrase("A whole deck seems to be missing from {decks}.")
    elif len(cards) == 1:
        title = Phrase("A card seems to be missing from {decks}, most likely {cards}.")
    else:
        title = Phrase("Cards seem to be missing from {decks}, most likely {cards}.")
    return title(language, decks=_decks(evidence, language), cards=" ".join(cards))


def _extra(evidence: _Evidence, language: str) -> str:
    if "score" in evidence:
        title = Phrase("There seems to be one {card} too many in {decks}.")
        return title(language, card=evidence["cards"][0], decks=_decks(evidence, language))
    counts = ", ".join(
        Phrase("{card} {copies} times")(language, card=card, copies=copies)
        for card, (copies,) in evidence["copies_seen"].items()
    )
    title = Phrase("Shoe {shoe} dealt {counts}, but six decks hold only six of a card.")
    return title(language, shoe=evidence["shoes"][0], counts=counts)


def _in_order(evidence: _Evidence, language: str) -> str:
    earlier = evidence.get("earlier_positions")
    if earlier is None:
        title = Phrase("Shoe {shoe} dealt {run} in the order of a new deck.")
    elif earlier[0] < earlier[-1]:
        title = Phrase("Shoe {shoe} dealt {run} in the same order as shoe {earlier_shoe}.")
    else:
        title = Phrase(
            "Shoe {shoe} dealt {run} in the reverse of their order in shoe {earlier_shoe}."
        )
    return title(language, run=" ".join(evidence["cards"]), **evidence)


def _edge(evidence: _Evidence, language: str) -> str:
    total = evidence["bet"].partition("_")[2]
    name = Phrase("exact Après on {total}")(language, total=total) if total else "Après"
    if "staked_cents" in evidence:
        title = Phrase(
            "Stakes follow the count in shoe {shoe}:"
            " they rose as {name} favoured the player by {by}."
        )
    else:
        title = Phrase(
            "With {cards_left} cards left in shoe {shoe}, {name} favours the player by {by}."
        )
    return title(language, name=name, by=percent(-evidence["house_edge"], 2, language), **evidence)


def _follower(evidence: _Evidence, language: str) -> str:
    def share(favoured: str, other: str) -> str:
        return percent(evidence[favoured] / (evidence[favoured] + evidence[other]), 0, language)

    return Phrase(
        "{player} placed {stakes} of their Après stakes on the {coups} of coups"
        " that favoured the player, over {shoes} shoes."
    )(
        language,
        player=in_words(evidence["player"]),
        stakes=share("favoured_stakes_cents", "other_stakes_cents"),
        coups=share("favoured_coups", "other_coups"),
        shoes=len(evidence["shoes"]),
    )


_TITLES: Final[dict[Kind, Callable[[_Evidence, str], str]]] = {
    "missing_cards": _missing,
    "extra_card": _extra,
    "factory_order": _in_order,
    "repeated_shoe": _in_order,
    "player_edge": _edge,
    "edge_staked": _edge,
    "edge_follower": _follower,
}
_RATES: Final[dict[Kind, Phrase]] = {
    "failed_reads": Phrase(
        "The reader failed {count} of its last {out_of} reads, where {usual} is usual."
    ),
    "keyed_cards": Phrase(
        "{croupier} keyed in cards in {count} of their last {out_of} coups, where {usual} is usual."
    ),
    "voids": Phrase(
        "{croupier} had a void in {count} of their last {out_of} coups, where {usual} is usual."
    ),
    "corrections": Phrase(
        "{supervisor} corrected the cards of {count} of the last {out_of} coups,"
        " where {usual} is usual."
    ),
}
