from collections import Counter
from functools import cache

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from croupier.game.bets import PAY_TABLE, Bet
from croupier.game.cards import DECK, DECKS, POINTS, is_red
from croupier.game.coup import TOTALS, outcome_of
from croupier.game.odds import fresh_shoe, next_coup, remaining_after, ties_of
from croupier.game.simulation import BETS

PUBLISHED = {
    31: (0.148057777, 0.021891370),
    32: (0.137826224, 0.018976056),
    33: (0.127576652, 0.016262244),
    34: (0.116865052, 0.013647235),
    35: (0.106151668, 0.011259026),
    36: (0.094992448, 0.009013711),
    37: (0.083858996, 0.007020594),
    38: (0.072302455, 0.005213743),
    39: (0.060800856, 0.003680545),
    40: (0.051567873, 0.002634388),
}


def brute_force(shoe):
    """Every way to deal the shoe, card by card: the chance of each (Black, Red, first is red)."""

    @cache
    def deal(left, black, red):
        if red >= 31 or not left:
            return {(black, red): 1.0}
        chances = Counter()
        for points, copies in Counter(left).items():
            rows = (black + points, red) if black < 31 else (black, red + points)
            at = left.index(points)
            for totals, chance in deal(left[:at] + left[at + 1 :], *rows).items():
                chances[totals] += chance * copies / len(left)
        return chances

    chances = Counter()
    for at, first in enumerate(shoe):
        rest = tuple(sorted(POINTS[card] for card in shoe[:at] + shoe[at + 1 :]))
        for totals, chance in deal(rest, POINTS[first], 0).items():
            chances[*totals, is_red(first)] += chance / len(shoe)
    return chances


def brute_force_edge(bet, chances):
    returned = 0
    for (black, red, first_is_red), chance in chances.items():
        outcome = outcome_of(black, red, first_card_is_red=first_is_red) if red >= 31 else None
        fate, cents = PAY_TABLE.settle(bet, outcome)
        returned += chance * (bet.stake // 2 if fate == "prison" else cents)
    return 1 - returned / PAY_TABLE.cost(bet)


@pytest.mark.parametrize("total", TOTALS)
def test_a_fresh_shoe_gives_the_published_chances(total):
    odds = fresh_shoe()
    assert (round(odds.row[total], 9), round(odds.tie[total], 9)) == PUBLISHED[total]


def test_a_fresh_shoe_gives_the_published_edges():
    edge, without_pushes = fresh_shoe().edge, fresh_shoe().edge_without_pushes
    for bet in ("red", "black", "couleur", "inverse", "prison"):
        assert f"{edge[bet]:.3%} {without_pushes[bet]:.3%}" == "1.095% 1.200%"
    assert f"{edge['insured']:.3%} {without_pushes['insured']:.3%}" == "0.903% 0.990%"
    assert f"{edge['apres']:.3%}" == "1.361%"
    assert f"{edge['exact_31']:.2%} {edge['exact_40']:.2%}" == "12.43% 89.46%"


@settings(max_examples=25)
@given(st.lists(st.sampled_from(DECK), min_size=8, max_size=13))
@example(["KH"] * 4 + ["9S"] * 3 + ["5S", "4D"])
@example(["KH"] * 5 + ["7S", "5S", "3D", "2C"])
@example(["AS"] * 22 + ["2H"] * 20 + ["3D"] * 2 + ["KC"])
@example(["AH"] * 3 + ["2S"] * 2 + ["3D", "4C", "5H", "6S", "7D", "8C", "9H", "TS", "KS", "QH"])
def test_small_shoes_agree_with_dealing_every_order(shoe):
    odds, chances = next_coup(Counter(shoe)), brute_force(shoe)

    def exactly(wanted):
        total = sum(chance for (black, red, _), chance in chances.items() if wanted(black, red))
        return pytest.approx(total, abs=1e-13)

    assert odds.void == exactly(lambda _, red: red < 31)
    for total in TOTALS:
        assert odds.row[total] == exactly(lambda black, _, total=total: black == total)
        assert odds.tie[total] == exactly(lambda black, red, total=total: black == red == total)
    for name, bet in BETS.items():
        assert odds.edge[name] == pytest.approx(brute_force_edge(bet, chances), abs=1e-12)
    for bet in (*BETS.values(), Bet("couleur", 500, insured=True), Bet("inverse", 500, True)):
        assert odds.edge_of(bet) == pytest.approx(brute_force_edge(bet, chances), abs=1e-12)


@settings(max_examples=10)
@given(st.permutations(DECK * DECKS), st.integers(44, 312))
def test_a_shoe_of_any_depth_accounts_for_every_total(cards, left):
    remaining = Counter(cards[:left])
    odds = next_coup(remaining)
    assert sum(odds.row.values()) == pytest.approx(1, abs=1e-13)
    assert odds.void == 0
    assert ties_of(remaining).edges().items() <= odds.edge.items()


def test_a_shoe_of_tens_always_ties_on_forty():
    odds = next_coup({"KS": 6, "QH": 6})
    assert odds.tie[40] == pytest.approx(1)
    assert odds.edge["apres"] == pytest.approx(-8)
    assert odds.edge["exact_40"] == pytest.approx(-39)
    assert set(odds.edge_without_pushes.values()) == {0}


@pytest.mark.parametrize("remaining", [{}, {"AS": 1}, {"KS": 6, "AH": 1}])
def test_a_shoe_too_short_for_a_coup_returns_every_stake(remaining):
    odds = next_coup(remaining)
    assert odds.void == 1
    assert set(odds.edge.values()) == {0}


def test_unread_cards_and_seventh_copies_take_nothing_from_the_shoe():
    remaining = remaining_after(["??", "KD"] + ["AS"] * 7)
    assert (remaining["AS"], remaining["KD"], remaining.total()) == (0, 5, 305)
