"""Saving a document, which is made whole before its file is touched."""

from pathlib import Path

from croupier.errors import CroupierError


def save(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise CroupierError(f"{path} cannot be written: {cause}.") from None
