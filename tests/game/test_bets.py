import pytest

from croupier.game.bets import (
    LIMITS,
    PAY_TABLE,
    Bet,
    doubling_cap,
    extend_losses,
)
from croupier.game.coup import outcome_of

RED_COULEUR = outcome_of(36, 33, first_card_is_red=True)
BLACK_INVERSE_ON_31 = outcome_of(31, 36, first_card_is_red=True)
TIE_38 = outcome_of(38, 38, first_card_is_red=True)
REFAIT = outcome_of(31, 31, first_card_is_red=True)
VOID = None


@pytest.mark.parametrize(
    ("bet", "nets"),
    [
        (Bet("red", 10_00), [10_00, -10_00, 0, -5_00, 0]),
        (Bet("couleur", 10_00), [10_00, -10_00, 0, -5_00, 0]),
        (Bet("black", 10_00), [-10_00, 10_00, 0, -5_00, 0]),
        (Bet("inverse", 3_00), [-3_00, 3_00, 0, -1_50, 0]),
        (Bet("red", 10_00, insured=True), [9_90, -10_10, 0, -10, 0]),
        (Bet("red", 10_00, prison=True), [10_00, -10_00, 0, -10_00, 0]),
        (Bet("apres", 10_00), [-10_00, -10_00, 80_00, 80_00, 0]),
        (Bet("exact", 10_00, total=38), [-10_00, -10_00, 390_00, -10_00, 0]),
        (Bet("exact", 10_00, total=31), [-10_00, -10_00, -10_00, 390_00, 0]),
    ],
)
def test_each_bet_nets_what_the_rules_say(bet, nets):
    outcomes = [RED_COULEUR, BLACK_INVERSE_ON_31, TIE_38, REFAIT, VOID]
    assert [PAY_TABLE.settle(bet, outcome)[1] - PAY_TABLE.cost(bet) for outcome in outcomes] == nets


def test_a_refait_halves_spares_or_imprisons_the_stake():
    bets = [Bet("red", 2_00), Bet("red", 2_00, insured=True), Bet("red", 2_00, prison=True)]
    assert [PAY_TABLE.settle(bet, REFAIT)[0] for bet in bets] == ["halved", "insured", "prison"]


def test_the_limits_are_in_cents():
    assert (list(LIMITS), LIMITS[1], LIMITS[7]) == (
        [*range(1, 8)],
        (2_00, 41_00),
        (200_00, 2100_00),
    )


@pytest.mark.parametrize(
    ("outcome", "gain"),
    [(RED_COULEUR, 6_00), (BLACK_INVERSE_ON_31, -6_00), (TIE_38, 0), (REFAIT, -4_00), (VOID, 0)],
)
def test_doubling_looks_only_at_the_even_chances_without_their_premiums(outcome, gain):
    slip = [Bet("red", 10_00, insured=True), Bet("black", 4_00, prison=True), Bet("apres", 2_00)]
    assert (PAY_TABLE.even_stake(slip), PAY_TABLE.even_gain(slip, outcome)) == (14_00, gain)


@pytest.mark.parametrize(
    ("coups", "cap"),
    [
        ([(10, -1), (20, -1), (40, -1)], 60_00),
        ([(2, -1), (5, -1), (11, -1)], 16_00),
        ([(10, -1), (20, -1), (99, 0), (40, -1)], 60_00),
        ([(50, -1), (10, -1), (20, -1), (40, -1)], 60_00),
        ([(10, -1), (20, -1)], None),
        ([(10, -1), (19, -1), (40, -1)], None),
        ([(10, -1), (20, -1), (39, -1)], None),
        ([(10, -1), (20, -1), (40, -1), (60, 1)], None),
        ([(10, -1), (20, -1), (40, -1), (60, -1)], None),
    ],
)
def test_three_doubled_losses_cap_the_next_stake(coups, cap):
    losses = ()
    for units, gain in coups:
        losses = extend_losses(losses, units * 100, gain)
    assert doubling_cap(losses) == cap
