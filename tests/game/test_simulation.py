from collections import Counter
from itertools import islice
from random import Random

import pytest

from croupier.game.coup import outcome_of
from croupier.game.odds import fresh_shoe
from croupier.game.simulation import deal_outcomes, deal_shoe, estimate_returns


@pytest.mark.parametrize("seed", range(5))
def test_a_shoe_ends_with_the_first_coup_to_reach_the_cut(seed):
    coups = deal_shoe(Random(seed))
    dealt = [card for coup in coups for card in coup.cards]
    assert all(coup.is_complete for coup in coups)
    assert len(dealt) - len(coups[-1].cards) < 312 - 52 <= len(dealt)
    assert max(Counter(dealt).values()) <= 6


def test_the_returns_come_near_the_exact_ones():
    estimates = estimate_returns(islice(deal_outcomes(Random(1)), 40_000))
    assert estimates.keys() == fresh_shoe().edge.keys()
    for name, (returned, low, high) in estimates.items():
        assert low < returned < high
        assert returned == pytest.approx(1 - fresh_shoe().edge[name], abs=high - low)
    assert estimates["red"].high - estimates["red"].low == pytest.approx(0.0186, abs=2e-4)


@pytest.mark.parametrize(
    ("totals", "units_returned"),
    [
        ([(31, 31), (35, 35), (31, 31), (36, 33)], 1 + 1 + 1 + 2),
        ([(31, 31), (33, 36), (36, 33)], 0 + 0 + 2),
        ([(31, 31)], 0.5),
    ],
)
def test_a_stake_in_prison_waits_for_the_next_decided_coup(totals, units_returned):
    outcomes = [outcome_of(black, red, first_card_is_red=True) for black, red in totals]
    returned = estimate_returns(outcomes)["prison"].returned
    assert returned * len(totals) == pytest.approx(units_returned)


def test_one_coup_proves_little():
    estimates = estimate_returns([outcome_of(36, 33, first_card_is_red=True)])
    assert all(low < 1 < high for _, low, high in estimates.values())
