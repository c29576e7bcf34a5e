import os
from pathlib import Path

import pytest

from drivers.text import decode_text, read_text

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("text", ["10♥ K♠\r\nAS", "♥A ♠K", "李雷", "“x”", ""])
def test_every_unicode_form_reads_the_same(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize(
    "text",
    ["José", "é", "Zoë\n", "€€€", "«Été»", "'7f\\k*", "# coding: cp1252 é", "AS " * 999 + "é"],
)
def test_short_and_odd_texts_are_not_misread(text, encoding):
    assert decode_text(text.encode(encoding)) == text


def test_big_endian_text_joined_files_and_a_dos_end():
    assert decode_text("\ufeffAS\n\ufeffKH\x1a".encode("utf-16-be")) == "AS\nKH"


@pytest.mark.parametrize("data", [b"\xff\xfeA\x00S", b"A\x00S\x00", b"\x00A\x00S", b"\x81"])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(OSError, match="not text in UTF-8"):
        decode_text(data)


def test_a_pipe_or_a_device_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in (tmp_path / "pipe", tmp_path, Path("/dev/zero")):
        with pytest.raises(OSError, match="not a file"):
            read_text(path)
    with pytest.raises(OSError, match="larger than 1 MiB"):
        read_text(Path("/dev/zero"), pipe_ok=True)
