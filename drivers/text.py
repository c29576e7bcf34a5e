"""Text files, as editors and spreadsheets save them. One that will not do is an OSError."""

import errno
import stat
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Final

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

MAX_BYTES: Final = 1024 * 1024


def read_file(path: Path, max_bytes: int = MAX_BYTES, *, pipe_ok: bool = False) -> bytes:
    """A pipe or a device may never answer, so only a command's own argument should be one."""
    if not (pipe_ok or stat.S_ISREG(path.stat().st_mode)):
        raise OSError(errno.EINVAL, "it is a folder, a pipe or a device, not a file", str(path))
    with path.open("rb") as file:
        return read_stream(file, str(path), max_bytes)


def read_stream(stream: BinaryIO, name: str, max_bytes: int = MAX_BYTES) -> bytes:
    if len(data := stream.read(max_bytes + 1)) > max_bytes:
        limit = f"{max_bytes / 10**6:g} MB" if max_bytes % 2**20 else f"{max_bytes // 2**20} MiB"
        raise OSError(errno.EFBIG, f"it is larger than {limit}", name)
    return data


def read_text(path: Path, max_bytes: int = MAX_BYTES, *, pipe_ok: bool = False) -> str:
    return decode_text(read_file(path, max_bytes, pipe_ok=pipe_ok), str(path))


def decode_text(data: bytes, name: str | None = None) -> str:
    """Line ends are left as they are."""
    if (match := charset_of(data)) is None or "\0" in (text := str(match)):
        cause = "it is not text in UTF-8, Windows-1252, or UTF-16 or UTF-32 with a byte order mark"
        raise OSError(errno.EILSEQ, cause, name)
    # Files joined end to end have a mark in the middle, and DOS tools end a file with Ctrl-Z.
    return text.replace("\ufeff", "").removesuffix("\x1a")


def charset_of(data: bytes) -> "CharsetMatch | None":
    from charset_normalizer import from_bytes

    # Names, codes and passwords are not prose. With a sample of one character and no threshold
    # nothing is judged by its looks, but only by its mark and by whether all of it decodes.
    return from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        preemptive_behaviour=False,
    ).best()
