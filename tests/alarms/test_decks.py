from collections import Counter
from math import comb, prod
from random import Random

import numpy as np
import pytest

from croupier.alarms.detectors import decks
from croupier.alarms.detectors.decks import MOST_SETS, SHOES_KEPT, DeckWatch, SetsWatch
from croupier.alarms.findings import summary
from croupier.game.cards import DECK, DECKS
from tests.alarms.saving import is_plain_json, reloaded

FULL = list(DECK * DECKS)


def without(cards):
    return list((Counter(FULL) - Counter(cards.split())).elements())


def first_finding(*sets, shoes, seen=265):
    random, watch = Random(1), DeckWatch()
    for shoe in range(1, shoes + 1):
        watch = reloaded(watch)
        for finding in watch.add_shoe(shoe, random.sample(sets[shoe % len(sets)], seen)):
            assert is_plain_json(finding)
            return finding
    return None


def test_honest_decks_seldom_raise_anything():
    random, watch = Random(1), DeckWatch()
    alarms = sum(len(watch.add_shoe(shoe, random.sample(FULL, 265))) for shoe in range(2000))
    assert alarms <= 5  # At 1 in 1,000, six or more would come in under 2% of such runs.


def test_one_missing_card_is_named_within_thirty_shoes():
    finding = first_finding(without("QH"), shoes=30)
    assert summary(finding) == "A card seems to be missing from the decks, most likely QH."
    assert finding.key == f"missing_cards:{finding.evidence['shoes'][-1]}"
    assert max(finding.evidence["copies_seen"]["QH"]) == 5


@pytest.mark.parametrize("cards", ["AS 5H 9D TC KC", "7D 7D 7D 7D 7D"])
def test_five_missing_cards_are_named_within_ten_shoes(cards):
    finding = first_finding(without(cards), shoes=10)
    assert set(finding.evidence["cards"]) >= set(cards.split())


def test_a_whole_deck_missing_is_found():
    finding = first_finding(list(DECK * 5), shoes=3, seen=210)
    assert summary(finding) == "A whole deck seems to be missing from the decks."


def test_a_whole_suit_missing_is_found():
    finding = first_finding(without(" ".join(DECK[:13])), shoes=10)
    assert set(finding.evidence["cards"]) & set(DECK[:13])


def test_a_complete_set_does_not_hide_a_short_one_that_it_alternates_with():
    finding = first_finding(FULL, without("QH"), shoes=60)
    assert finding.evidence["cards"] == ["QH"]
    assert {shoe % 2 for shoe in finding.evidence["shoes"]} == {1}
    assert "the set of decks that dealt shoe" in summary(finding)


def test_a_named_set_is_judged_by_its_own_shoes_in_any_order_of_dealing():
    random, watch, findings = Random(1), SetsWatch(), []
    sets = {"a": FULL, "B": without("AS 5H 9D TC KC"), "c": FULL}
    for shoe, id_ in enumerate(random.sample([*sets] * 10, 30)):
        watch = reloaded(watch)
        findings += watch.add_shoe(shoe, random.sample(sets[id_], 265), id_)
    assert {finding.evidence["decks"] for finding in findings} == {"B"}


def test_only_so_many_sets_are_remembered_whatever_their_case():
    watch = SetsWatch()
    for shoe in range(MOST_SETS + 5):
        watch.add_shoe(shoe, ["AS"], f"set {shoe}")
        watch.add_shoe(shoe, ["AS"], f"SET {shoe}")
    assert [len(each.shoes) for each in watch.named.values()] == [2] * MOST_SETS


def test_a_seventh_copy_is_reported_at_once():
    (finding,) = DeckWatch().add_shoe(4, ["2C"] * 7)
    assert (finding.key, finding.evidence["cards"]) == ("extra_card:4", ["2C"])


def test_a_card_that_comes_too_often_is_found_though_never_seen_seven_times():
    random, watch = Random(1), DeckWatch()
    others = without("2C " * 6)
    shoes = (["2C"] * 6 + random.sample(others, 100) for _ in range(12))
    (finding,) = [found for n, cards in enumerate(shoes) for found in watch.add_shoe(n, cards)]
    assert summary(finding) == "There seems to be one 2C too many in the decks."


def test_shoes_that_are_barely_or_wholly_seen_prove_nothing_and_memory_is_bounded():
    random, watch = Random(1), DeckWatch()
    for shoe in range(SHOES_KEPT + 20):
        assert watch.add_shoe(shoe, [*random.sample(FULL, 9), "??"]) == []
    assert watch.add_shoe(1000, []) == watch.add_shoe(1001, FULL) == []
    assert len(watch.shoes) == SHOES_KEPT


def test_the_ratio_is_that_of_the_hypergeometric_likelihoods():
    shoes = [Counter(Random(seed).sample(FULL, seen)) for seed, seen in ((1, 265), (2, 120))]

    def likelihood(cards):
        held = Counter(cards)
        return prod(
            prod(comb(held[card], seen[card]) for card in DECK) / comb(len(cards), seen.total())
            for seen in shoes
        )

    suspects = [card for card in DECK if all(seen[card] < 6 for seen in shoes)][:3]
    expected = 0
    for copies in np.ndindex(7, 7, 7):
        if 0 < (size := sum(copies)) <= 8:
            short = without(" ".join(f"{c} " * n for c, n in zip(suspects, copies, strict=True)))
            share = prod(comb(6, n) for n in copies) / comb(312, size)
            expected += decks._MISSING_WEIGHTS[size] * share * likelihood(short) / likelihood(FULL)
    unseen = np.array([[6 - seen[card] for card in DECK] for seen in shoes])
    assert decks._missing_ratios(unseen, np.isin(DECK, suspects))[1] == pytest.approx(expected)
