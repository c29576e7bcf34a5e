import pytest

from croupier.errors import RefusedError
from croupier.wire.chat import plain_line

FAMILY = "👨\u200d👩\u200d👧\u200d👦"
SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


def refusal(text):
    with pytest.raises(RefusedError) as refused:
        plain_line(text)
    return refused.value.code


@pytest.mark.parametrize("one", ["a", "é", "q\u0323\u0307", "語", "👍🏽", "🇫🇷", FAMILY, "क्षि", "❤️"])
def test_characters_are_counted_as_a_reader_would(one):
    assert plain_line(one * 200) == one * 200
    assert refusal(one * 201) == "too_long"


def test_the_bytes_are_bounded_too():
    assert plain_line(SCOTLAND) == SCOTLAND
    assert refusal("a" + "\U000e0067" * 2000) == "too_long"


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("  two\r\nlines\u2028and\ta tab ", "two lines and a tab"),
        ("\x1b[2Jred\x07\x00\x7f\x9b", "[2Jred"),
        ("\u202eevil\u202c \u2066a\u2069\u200f\ufeff", "evil a"),
        ("e\u0301", "é"),
        ("x" + "\u0346" * 50, "x" + "\u0346" * 4),
        ("<b>[red]&amp;", "<b>[red]&amp;"),
        ("می\u200cخواهم", "می\u200cخواهم"),
    ],
)
def test_a_line_is_made_plain(typed, shown):
    assert plain_line(typed) == shown


@pytest.mark.parametrize("text", ["", " \n", "\u202e\u200b", "\u3164\u2800", "\u200d \ufe0f"])
def test_a_line_with_nothing_to_read_is_refused(text):
    assert refusal(text) == "empty_text"
