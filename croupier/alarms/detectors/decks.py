"""Cards missing from the decks, or one too many, judged across shoes.

A missing card is among the unseen cards of every shoe. For any given k of the 312 cards, that
happens in an honest shoe with u cards unseen once in C(312, k) / C(u, k) times, which is
the likelihood ratio when it does. The ratio is averaged over every set of cards that could be
missing, and summed over every shoe at which they could have gone (Shiryaev-Roberts). At an honest
table that sum grows by at most one a shoe on average, so it takes at least THRESHOLD shoes, on
average, to reach THRESHOLD.
"""

from collections import Counter
from collections.abc import Iterable
from math import comb
from typing import Final, NamedTuple, TypeAlias

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace
from numpy.typing import NDArray

from croupier.alarms.detectors.finding import Finding
from croupier.game.cards import DECK, DECKS, SHOE_SIZE, Card

_Floats: TypeAlias = NDArray[np.float64]
_Counts: TypeAlias = NDArray[np.intp]

THRESHOLD: Final = 1000
SHOES_KEPT: Final = 200
MOST_SETS: Final = 50

# Unless the set is named, a fault is in every shoe, or in every other where two take turns.
_STRIDE_WEIGHTS: Final = {1: 0.7, 2: 0.3}
# The kinds of fault, whose weights together make one. More than eight missing cards show as eight.
_MISSING_WEIGHTS: Final = np.array([0, 0.3, 0.1, 0.1, 0.1, 0.2, 0.05, 0.05, 0.05])
_WHOLE_DECK_WEIGHT: Final = 0.01
_EXTRA_WEIGHT: Final = 0.04

_SIZES: Final = range(len(_MISSING_WEIGHTS))
_COPIES: Final = range(DECKS + 1)
_CHOOSE: Final = np.array([[comb(n, k) for k in _SIZES] for n in range(SHOE_SIZE + 1)], float)
_LARGEST_LOG: Final = 60  # Far past the threshold, and short of overflow.


class SeenShoe(Struct, frozen=True, array_like=True):
    number: int
    copies: bytes
    """How many of each card were seen, in the order of `DECK`."""


class DeckWatch(Struct):
    """Start a new one when the decks are replaced, or proved complete."""

    shoes: list[SeenShoe] = []
    is_one_set: bool = False

    def add_shoe(self, shoe: int, cards: Iterable[Card]) -> list[Finding]:
        """Take every card identified in a shoe that has ended, burned ones too, however few."""
        seen = Counter(cards)
        if surplus := {card: seen[card] for card in DECK if seen[card] > DECKS}:
            return [_seventh_copy(shoe, surplus)]
        copies = bytes(seen[card] for card in DECK)
        if not any(copies):
            return []
        self.shoes = [*self.shoes[1 - SHOES_KEPT :], SeenShoe(shoe, copies)]
        weights = {1: 1.0} if self.is_one_set else _STRIDE_WEIGHTS
        lanes = [_weigh(self.shoes[::-stride], stride, weights[stride]) for stride in weights]
        score = sum(lane.missing.sum() + lane.extra.sum() for lane in lanes)
        if score < THRESHOLD:
            return []
        # If nothing is done about it, the evidence builds again and brings a fresh finding.
        self.shoes = []
        lane = max(lanes, key=lambda lane: lane.missing.sum() + lane.extra.sum())
        report = _report_missing if lane.missing.sum() >= lane.extra.sum() else _report_extra
        return [report(lane, float(score))]


class SetsWatch(Struct):
    """Judges each named set of decks by its own shoes, and the shoes that name none together."""

    unnamed: DeckWatch = field(default_factory=DeckWatch)
    named: dict[str, DeckWatch] = {}
    """In the order in which they were last dealt. The case of an id does not matter."""

    def add_shoe(self, shoe: int, cards: Iterable[Card], decks: str | None) -> list[Finding]:
        if not decks:
            return self.unnamed.add_shoe(shoe, cards)
        id_ = decks.casefold()
        watch = self.named[id_] = self.named.pop(id_, DeckWatch(is_one_set=True))
        if len(self.named) > MOST_SETS:
            del self.named[next(iter(self.named))]
        findings = watch.add_shoe(shoe, cards)
        return [replace(each, evidence={"decks": decks, **each.evidence}) for each in findings]


class _Lane(NamedTuple):
    """Shoes that may share a set of decks, newest first. Index s is a fault since shoe s."""

    shoes: list[SeenShoe]
    stride: int
    weight: float
    unseen: _Counts  # [s, card]
    missing: _Floats  # [s]
    extra: _Floats  # [s, card]


def _weigh(shoes: list[SeenShoe], stride: int, weight: float) -> _Lane:
    copies = np.frombuffer(b"".join(shoe.copies for shoe in shoes), np.uint8)
    unseen = DECKS - copies.reshape(-1, len(DECK)).astype(np.intp)
    missing = weight * _missing_ratios(unseen, suspects=np.ones(len(DECK), bool))
    return _Lane(shoes, stride, weight, unseen, missing, weight * _extra_ratios(unseen))


def _missing_ratios(unseen: _Counts, suspects: NDArray[np.bool_]) -> _Floats:
    """[s]: the weighted likelihood ratio that some of the suspects have been missing since s."""
    # All six copies in one shoe clear a card, so in honest play few cards and shoes stay in doubt.
    in_doubt = np.logical_and.accumulate(unseen > 0) & suspects
    depth = int(in_doubt.any(axis=1).sum())
    if not depth:
        return np.zeros(1)
    hidden = unseen[:depth].sum(axis=1)
    # Each card takes a share of its shoe's factor here, which keeps the products within range.
    scale = np.log(SHOE_SIZE / hidden)[:, None] * np.array(_SIZES)
    with np.errstate(divide="ignore"):
        chosen = _CHOOSE[unseen[:depth, in_doubt[0]], : len(_COPIES)]
        by_card = np.log(chosen / _CHOOSE[DECKS, _COPIES]) + scale[:, None, _COPIES]
    by_size = np.log(_CHOOSE[SHOE_SIZE] / np.maximum(_CHOOSE[hidden], 1)) - scale
    sets = _multiply(_running_product(by_card) * _CHOOSE[DECKS, _COPIES])
    ratios: _Floats = (sets * _running_product(by_size) / _CHOOSE[SHOE_SIZE]) @ _MISSING_WEIGHTS
    if in_doubt[0].all():
        ratios += _whole_deck_ratios(unseen[:depth])
    return ratios


def _whole_deck_ratios(unseen: _Counts) -> _Floats:
    sets_unseen = np.array(
        [max(comb(hidden, len(DECK)), 1) for hidden in unseen.sum(axis=1)], float
    )
    ratios = (unseen / DECKS).prod(axis=1) * float(comb(SHOE_SIZE, len(DECK))) / sets_unseen
    with np.errstate(divide="ignore"):
        return _WHOLE_DECK_WEIGHT * _running_product(np.log(ratios))


def _multiply(factors: _Floats) -> _Floats:
    """[s, card, m] holds a polynomial for each card. Their product, up to the largest set."""
    product = np.zeros((*factors.shape[:2], len(_SIZES)))
    product[..., : factors.shape[2]] = factors
    while product.shape[1] > 1:
        half = product.shape[1] // 2
        left, right, odd_one = np.split(product, [half, 2 * half], axis=1)
        paired = np.zeros_like(left)
        for size in _SIZES:
            paired[..., size:] += left[..., size, None] * right[..., : len(_SIZES) - size]
        product = np.concatenate([paired, odd_one], axis=1)
    return product[:, 0]


def _extra_ratios(unseen: _Counts) -> _Floats:
    """[s, card]: the weighted likelihood ratio that there has been a seventh copy since s."""
    hidden = unseen.sum(axis=1, keepdims=True)
    ratios = (DECKS + 1) / (unseen + 1) * (hidden + 1) / (SHOE_SIZE + 1)
    return _EXTRA_WEIGHT / len(DECK) * _running_product(np.log(ratios))


def _running_product(logs: _Floats) -> _Floats:
    products: _Floats = np.exp(np.minimum(logs.cumsum(axis=0), _LARGEST_LOG))
    return products


def _report_missing(lane: _Lane, score: float) -> Finding:
    without = {
        card: _missing_ratios(lane.unseen, np.array(DECK) != card).sum() * lane.weight
        for card in DECK
    }
    chances = {card: float(1 - without[card] / lane.missing.sum()) for card in DECK}
    ranked = sorted(DECK, key=lambda card: -chances[card])
    suspects = [card for card in ranked if chances[card] >= 0.5] or ranked[:1]
    evidence = _evidence(lane, suspects, int(lane.missing.argmax()), score)
    evidence["chance_missing"] = {card: round(chances[card], 3) for card in suspects}
    return Finding("missing_cards", f"missing_cards:{lane.shoes[0].number}", evidence)


def _report_extra(lane: _Lane, score: float) -> Finding:
    place = int(lane.extra.sum(axis=0).argmax())
    evidence = _evidence(lane, [DECK[place]], int(lane.extra[:, place].argmax()), score)
    return Finding("extra_card", f"extra_card:{lane.shoes[0].number}", evidence)


def _seventh_copy(shoe: int, surplus: dict[Card, int]) -> Finding:
    evidence: dict[str, object] = {
        "cards": list(surplus),
        "shoes": [shoe],
        "copies_seen": {card: [copies] for card, copies in surplus.items()},
    }
    return Finding("extra_card", f"extra_card:{shoe}", evidence)


def _evidence(lane: _Lane, cards: list[Card], since: int, score: float) -> dict[str, object]:
    shoes = lane.shoes[since::-1]
    return {
        "cards": cards,
        "shoes": [shoe.number for shoe in shoes],
        "copies_seen": {card: [shoe.copies[DECK.index(card)] for shoe in shoes] for card in cards},
        "copies_expected": [round(sum(shoe.copies) / len(DECK), 1) for shoe in shoes],
        "score": float(f"{score:.3g}"),
        "threshold": THRESHOLD,
        **({"every_other_shoe": True} if lane.stride == 2 else {}),
    }
