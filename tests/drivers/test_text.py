import pytest

from drivers.text import decode_text


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_every_unicode_form_reads_the_same(encoding):
    assert decode_text("10♥ K♠\r\nAS".encode(encoding)) == "10♥ K♠\r\nAS"


def test_windows_text_and_broken_text_are_read():
    assert decode_text("Après €".encode("cp1252")) == "Après €"
    assert decode_text(b"\xff\xfeA\x00S") == "A\ufffd"
    assert decode_text(b"") == ""
