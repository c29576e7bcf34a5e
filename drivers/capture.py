"""A capture: what a reader sent, in hex, one read a line. `# +1.250` is a pause in seconds."""

import re
from pathlib import Path
from typing import Final, NamedTuple

from drivers import DriverError
from drivers.text import read_text

MAX_FILE_BYTES: Final = 50_000_000

_PAUSE: Final = re.compile(r"# \+(\d{1,6}\.\d+)")


class Read(NamedTuple):
    pause_s: float
    data: bytes


def format_read(read: Read) -> str:
    return f"# +{read.pause_s:.3f}\n{read.data.hex(' ').upper()}\n"


def load_capture(path: Path) -> list[Read]:
    lines = read_text(path, MAX_FILE_BYTES, pipe_ok=True).splitlines()
    reads = []
    pause_s = 0.0
    for number, line in enumerate(lines, 1):
        if pause := _PAUSE.fullmatch(line.strip()):
            pause_s += float(pause[1])
        try:
            data = bytes.fromhex(line.partition("#")[0])
        except ValueError:
            raise DriverError(
                f"Line {number} of {path} is not bytes in hex, as 41 53 0D."
            ) from None
        if data:
            reads.append(Read(pause_s, data))
            pause_s = 0.0
    return reads
