"""Saving a coup's clip."""

import contextlib
import hashlib
import os
import time
from pathlib import Path
from typing import Final

from msgspec.structs import asdict

from croupier.cli.control.catalogue import SaveClip
from croupier.cli.control.session import Session
from croupier.errors import CroupierError
from croupier.wire.queries.clips import PIECES_AT_ONCE, FindClip, FoundClip, pieces_of

LONGEST_WAIT_MS: Final = 10_000


def save_clip(session: Session, request: SaveClip) -> dict[str, object]:
    """The file has its name only once it is whole. Raises RefusedError if there is no clip."""
    query = FindClip(coup=request.coup, language=request.language)
    found: FoundClip = session.ask(query)
    if found.complete_in_ms:
        time.sleep(min(found.complete_in_ms, LONGEST_WAIT_MS) / 1000)
        found = session.ask(query)
    path, digest = Path(request.file).expanduser(), hashlib.sha256()
    draft, pieces = Path(f"{path}.{os.getpid()}.draft"), pieces_of(found.clip, request.language)
    try:
        if path.exists() and not path.is_file():
            raise ValueError("it is not a file")
        with draft.open("wb") as file:
            for first in range(0, len(pieces), PIECES_AT_ONCE):
                for piece in session.ask_together(pieces[first : first + PIECES_AT_ONCE]):
                    digest.update(piece.data)
                    file.write(piece.data)
        if digest.hexdigest() != found.clip.sha256:
            raise CroupierError("The clip changed while it was being read: try again.")
        draft.replace(path)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise CroupierError(f"{path} cannot be written: {cause}.") from None
    finally:
        with contextlib.suppress(OSError, ValueError):
            draft.unlink()
    about = {"source": found.source, "complete": found.complete}
    fault = {"kept_copy": found.kept_copy} if found.kept_copy else {}
    return {"file": str(path), **asdict(found.clip), **about, **fault}
