import pytest

from drivers import DriverError
from drivers.code_map import format_code_map, load_code_map

CLEAN = "0101,AS\n0210,TH\nA413,KD\n0999,CUT\n"
EXPECTED = {"0101": "AS", "0210": "TH", "A413": "KD", "0999": "CUT"}


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "deck.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_code_map(path)

    return load


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.lower(),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n,,,\n\n"),
        "sep=;\nDeck 7, bought in May;\n;\nCode;Card\n" + CLEAN.replace(",", ";"),
        ("Jeu numéro 7\ncode-barres,carte\n" + CLEAN).encode("cp1252"),
        "code,card\n" + CLEAN + "code,card\n" + CLEAN,
        '"card", "code"\n"A♠", "0101"\n"10 h","0210"\n"K♦️","A413"\n"Cut card","0999"\n',
        'n,card,barcode\n1,AS,="0101"\n2,TH,\'0210\n3,KD,]C0A413\n4,CUT, 0999 \n',
        "0101,♠A\n0210,♥ 10\nA413,DK\n0999,CUT\n",
        format_code_map(EXPECTED),
    ],
)
def test_a_map_as_people_save_it_reads_as_a_clean_one(load, content):
    assert load(content) == EXPECTED


def test_a_header_decides_when_the_codes_look_like_cards_too(load):
    assert load("card,code\nAS,2C\n") == load("2C,AS\n") == {"2C": "AS"}


def test_codes_may_be_uneven_when_no_zero_can_have_been_lost(load):
    assert load("0042,AS\n42,KH\n") == {"0042": "AS", "42": "KH"}
    assert load("'9,AS\n'10,KH\n") == {"9": "AS", "10": "KH"}


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (CLEAN + "0101,2S\n", "0101 to two cards: AS on line 1 and 2S on line 5"),
        ("101,AS\n1001,TS\n", "lost its leading zeros, as 101 on line 1"),
        ("1.23457E+12,AS\n", "rewrote as a number"),
        ("0100,1S\n" + CLEAN, "'1S', which is not a card on line 1"),
        ("0100,\n" + CLEAN, "no card on line 1"),
        (CLEAN + "0555,Joker\n", "'Joker', which is not a card on line 5"),
        (CLEAN + ",2S\n", "no code for 2S on line 5"),
        (CLEAN + "NR,2S\n", "failed read"),
        (CLEAN + '"A\t1",2S\n', "stray byte in the code on line 5"),
        ("1,0101,AS\n", "no clear column"),
        ("", "has no row"),
        (b"PK\x03\x04", "save it as CSV"),
        pytest.param(CLEAN * 40_000, "larger than 1 MB", id="huge"),
    ],
)
def test_a_bad_map_is_refused_with_the_cause(load, content, complaint):
    with pytest.raises(DriverError, match=complaint):
        load(content)


def test_a_code_that_ends_in_an_apostrophe_survives_being_written(load):
    assert load(format_code_map({"A'": "AS", "'B": "KH"})) == {"A'": "AS", "'B": "KH"}


def test_a_code_is_compared_in_the_form_in_which_it_was_loaded(load):
    assert load("]C0]A0X1,AS\n") == {"X1": "AS"}


def test_a_missing_map_is_named(tmp_path):
    with pytest.raises(DriverError, match=r"none\.csv cannot be read"):
        load_code_map(tmp_path / "none.csv")


@pytest.mark.parametrize("content", ["SA,AS\nH10,TH\n", "AS,SA\nTH,H10\n", "♠A,SA\n♥10,H10\n"])
def test_codes_that_put_the_suit_first_are_still_the_codes(load, content):
    assert load(content) == {"SA": "AS", "H10": "TH"}


def test_a_tag_is_one_code_however_it_is_spaced(load):
    assert load("04 a2 3b 1c,AS\n04:A2:3B:1D,AS\n") == {"04A23B1C": "AS", "04A23B1D": "AS"}
    with pytest.raises(DriverError, match="to two cards"):
        load("04 A2 3B 1C,AS\n04A23B1C,KH\n")
