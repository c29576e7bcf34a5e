import pytest
from hypothesis import given
from hypothesis import strategies as st

from croupier.game.cards import DECK, POINTS
from croupier.game.coup import lay_out, split_coups


@pytest.mark.parametrize(
    ("black", "red", "outcome"),
    [
        ("KS QH JD 3C", "TH TS 9C 7D", (33, 36, "black", "couleur")),
        ("KH QH JD 3C", "TS TS 9C 7D", (33, 36, "black", "inverse")),
        ("KH QH JD 6C", "TS TS 9C 4D", (36, 33, "red", "couleur")),
        ("KS QH JD 6C", "TH TS 9C 4D", (36, 33, "red", "inverse")),
        ("KS QH JD KC", "TH TS TC TD", (40, 40, "tie", None)),
    ],
)
def test_the_lower_row_wins_and_blacks_first_card_decides_the_colour(black, red, outcome):
    coup = lay_out(f"{black} {red}".split())
    assert (" ".join(coup.black), " ".join(coup.red), coup.outcome) == (black, red, outcome)


@pytest.mark.parametrize(
    ("cards", "refait"),
    [
        ("KS QH JD AC TH TS 9C 2D", True),
        ("KS QH JD AC TH TS 9C 3D", False),
        ("KS QH JD 2C TH TS 9C 3D", False),
    ],
)
def test_only_both_rows_on_31_is_a_refait(cards, refait):
    assert lay_out(cards.split()).outcome.is_refait is refait


def test_the_row_in_play_moves_on_at_31_and_not_at_30():
    rows = [lay_out(["KS"] * count).row_in_play for count in range(9)]
    assert rows == ["black"] * 4 + ["red"] * 4 + [None]


def test_an_unfinished_coup_has_no_outcome():
    with pytest.raises(ValueError, match="no outcome"):
        _ = lay_out(["KS"] * 7).outcome


@given(st.lists(st.sampled_from(DECK), max_size=60))
def test_every_card_is_in_one_place_and_no_row_takes_a_card_too_many(cards):
    coup = lay_out(cards)
    assert [*coup.black, *coup.red, *coup.surplus] == cards
    for row, total in ((coup.black, coup.black_total), (coup.red, coup.red_total)):
        assert sum(POINTS[card] for card in row) == total
        assert sum(POINTS[card] for card in row[:-1]) < 31
    assert coup.is_complete or not coup.surplus


@given(st.lists(st.sampled_from(DECK), min_size=20, max_size=120))
def test_a_run_of_cards_splits_into_whole_coups_and_a_rest(cards):
    coups, rest = split_coups(cards)
    assert [card for coup in coups for card in coup.cards] + list(rest) == cards
    assert all(coup.is_complete and not coup.surplus for coup in coups)
    assert not lay_out(rest).is_complete
