import pytest

from croupier.game.cards import DECK, POINTS, SHOE_SIZE, is_red, parse_card


def test_a_shoe_is_six_decks_of_different_cards():
    assert (len(set(DECK)), SHOE_SIZE) == (52, 312)


def test_aces_count_one_and_pictures_ten():
    assert [POINTS[rank + "C"] for rank in "A23456789TJQK"] == [*range(1, 11), 10, 10, 10]


def test_hearts_and_diamonds_are_red():
    assert [is_red("A" + suit) for suit in "SHDC"] == [False, True, True, False]


@pytest.mark.parametrize("text", ["TH", "th", "10H", "10h", "10♥", "T♡", "10♥\ufe0f", " TH\t"])
def test_a_card_is_read_however_it_is_written(text):
    assert parse_card(text) == "TH"


@pytest.mark.parametrize("text", ["", "??", "1H", "11H", "100H", "HT", "T", "THH", "T H", "0S"])
def test_anything_else_is_refused(text):
    with pytest.raises(ValueError, match="is not a card"):
        parse_card(text)
