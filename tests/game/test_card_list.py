import pytest

from croupier.errors import CroupierError
from croupier.game.card_list import parse_card_list


@pytest.mark.parametrize(
    "text",
    [
        "AS TH KD",
        "as,10h, k♦,",
        "AS;10♥;KD;;",
        "AS\r\n\r\nTH\r\nKD\r\n\x1a",
        "AS\rTH\rKD",
        '"AS"\t"TH"\t"KD"',
        '["AS", "TH", "KD"]',
        "AS\u00a0TH\u200b KD",
        "card\nAS\nTH\nKD",
        "sep=;\nShoe 12, dealt on 2025-03-01\n\nCarte;\nAS;\nTH;\nKD;",
        'Tuesday\nNo.,Card,Note\n1,AS,\n2,TH,"bent, but read"\n,,\n3,KD,checked',
        "coup\tcards\n1\tAS TH\n2\tKD",
        "Tuesday, cards\nAS,TH\nKD",
        "# as dealt\nAS TH\n# KH was burned\nKD",
    ],
)
def test_a_list_is_read_however_it_is_written(text):
    assert parse_card_list(text).cards == ("AS", "TH", "KD")


def test_the_lines_passed_over_are_named():
    assert parse_card_list("\nTuesday\n\ncard\nAS").titles == {2: "Tuesday"}


@pytest.mark.parametrize(
    "first",
    [
        *("1H", "11H", "ZZ", "XYZ", "K", "10", "A5", "??", "#S", "KSS", "KSSS", "ASKH", "10HH"),
        *("Ace", "King", "Joker", "ace of spades", "7hearts", "ten♥", "card 1H", "cards: AS"),
        *("XXXX", "oops", "<b>KS</b>"),
    ],
)
def test_a_mistyped_first_card_is_not_a_header(first):
    with pytest.raises(CroupierError, match=r"On line 1, .* is not a card"):
        parse_card_list(f"{first}\nTH\nKD")


def test_nothing_below_the_column_heading_is_a_header():
    with pytest.raises(CroupierError, match="On line 2, 'torn' is not a card"):
        parse_card_list("card\ntorn corner\nKD")


@pytest.mark.parametrize("row", ["2,,torn", "2,KD,KX"])
def test_another_column_never_hides_a_missing_or_mistyped_card(row):
    with pytest.raises(CroupierError, match="is not a card"):
        parse_card_list(f"number,card,note\n1,AS,\n{row}")


def test_words_after_the_first_card_are_an_error_with_their_line():
    with pytest.raises(CroupierError, match="On line 4, 'card' is not a card"):
        parse_card_list("card\r\nAS\r\n\r\ncard\r\nKD")


def test_a_seventh_copy_is_an_error_with_its_line():
    assert len(parse_card_list("TH\n" * 6).cards) == 6
    with pytest.raises(CroupierError, match="On line 7, TH appears for the seventh time"):
        parse_card_list("TH\n" * 6 + "10♥")
