"""Lines of input as they arrive, however an editor or a shell encoded them."""

import io
from collections.abc import Iterator
from typing import Final

from croupier.cli.control.parsing import UsageError
from drivers.text import charset_of, decode_text

MAX_LINE: Final = 8 * 1024


def read_lines(stream: io.BufferedReader) -> Iterator[str | UsageError]:
    """Yields each line that is not blank, or else why it cannot be read."""
    # In UTF-16 and UTF-32 even a line's end must be decoded. Other lines pass through Latin-1
    # unchanged and are decoded one by one, since the first may well be plain ASCII.
    start = charset_of(stream.peek(4)[:4])
    wide = start.encoding if start and start.encoding in ("utf_16", "utf_32") else None
    text = io.TextIOWrapper(stream, wide or "latin-1", errors="replace")
    while line := text.readline(MAX_LINE + 1):
        if len(line.rstrip("\n")) > MAX_LINE:
            yield UsageError(f"A line is at most {MAX_LINE} characters long.")
            while (rest := text.readline(MAX_LINE)) and not rest.endswith("\n"):
                pass
            continue
        try:
            if (
                tidy := decode_text(line.encode("utf-8" if wide else "latin-1"))
                .strip("\x1a")
                .strip()
            ):
                yield tidy
        except OSError as error:
            yield UsageError(f"The line cannot be read: {error.strerror}.")
    text.detach()
