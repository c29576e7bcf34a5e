"""Lines of input as they arrive, however an editor or a shell encoded them."""

import codecs
import io
from collections.abc import Iterator
from typing import Final

MAX_LINE: Final = 8 * 1024


def read_lines(stream: io.BufferedReader) -> Iterator[str]:
    """Yields each line that is not blank. One that is too long is cut just past `MAX_LINE`."""
    wide = stream.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    text = io.TextIOWrapper(stream, "utf-16" if wide else "latin-1", errors="replace")
    while line := text.readline(MAX_LINE + 1):
        if len(line.rstrip("\n")) > MAX_LINE:
            yield line
            while (rest := text.readline(MAX_LINE)) and not rest.endswith("\n"):
                pass
        elif (
            tidy := (line if wide else _decoded(line.encode("latin-1"))).strip("\ufeff\x1a").strip()
        ):
            yield tidy
    text.detach()


def _decoded(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252", errors="replace")
