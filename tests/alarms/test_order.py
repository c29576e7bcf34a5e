from random import Random

import pytest

from croupier.alarms.detectors.order import OrderWatch
from croupier.alarms.findings import summary
from croupier.game.cards import DECK, DECKS
from tests.alarms.saving import is_plain_json, reloaded


def shuffled(seed):
    return Random(seed).sample(DECK * DECKS, 265)


def findings(*shoes):
    watch, found = OrderWatch(), []
    for shoe, cards in enumerate(shoes, start=1):
        for position, card in enumerate(cards):
            if position % 103 == 0:
                watch = reloaded(watch)
            found += watch.add_card(shoe, card)
    assert all(map(is_plain_json, found))
    return found


def test_shuffled_shoes_raise_nothing():
    assert findings(*map(shuffled, range(30))) == []


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize(
    "run",
    [
        "AS 2S 3S 4S 5S 6S",
        "9H TH JH QH KH AH",
        "JC QC KC KD QD JD TD",
        "JS QS KS AH 2H 3H 4H",
        "QD KD AD 2C 3C 4C 5C",
        "3H 4H ?? 5H 6H 7H 8H 9H",
        "2S 7D 3S 8D 4S 9D 5S TD 6S JD 7S QD 8S KD 9S",
    ],
)
def test_the_order_of_a_new_deck_is_found_in_either_direction(run, way):
    (finding,) = findings(shuffled(1)[:100] + ["??"] * 4 + run.split()[::way])
    assert finding.key == "factory_order:1"
    assert set(finding.evidence["cards"]) <= set(run.split())


@pytest.mark.parametrize(
    "run", ["AS 2S 3S 4S 5S", "5H 6H " * 6, "AS 2H 3D 4C 5S 6H 7D", "?? " * 20]
)
def test_lesser_coincidences_are_let_be(run):
    assert findings(run.split(), run.split()[:6]) == []


def test_an_unshuffled_shoe_is_one_finding():
    (finding,) = findings(DECK * DECKS)
    assert summary(finding) == "Shoe 1 dealt AS 2S 3S 4S 5S 6S in the order of a new deck."


@pytest.mark.parametrize(("way", "earlier"), [(1, range(101, 108)), (-1, range(130, 123, -1))])
@pytest.mark.parametrize("between", [[], [shuffled(2)]])
def test_a_stretch_of_either_of_the_last_two_shoes_is_found(way, earlier, between):
    (finding,) = findings(shuffled(1), *between, shuffled(1)[100:130][::way])
    assert finding.kind == "repeated_shoe"
    assert finding.evidence["earlier_shoe"] == 1
    assert finding.evidence["positions"] == [1, 2, 3, 4, 5, 6, 7]
    assert finding.evidence["earlier_positions"] == list(earlier)


def test_memory_is_bounded():
    watch = OrderWatch()
    for shoe in range(1, 5):
        for card in shuffled(shoe) * 3:
            watch.add_card(shoe, card)
    assert (len(watch.cards), len(watch.earlier)) == (624, 2)
