"""How a supervisor's client gets a coup's clip: `FindClip`, then `ReadClip` for each piece.

The office answers these itself, and the table passes each piece on unread. A piece is small, so
that a card waits for one at most. Besides a query's usual refusals, they have the codes
`no_video`, `no_recording`, `recorder_offline`, `clip_too_large`, `clip_altered`, `clip_failed`
and `clip_expired`.
"""

from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

from croupier.table.commands import Number
from croupier.wire.queries import Query
from croupier.wire.queries.replies import Clip

PIECE_BYTES: Final = 96 * 1024
PIECES_AT_ONCE: Final = 8
"""How many a client should have asked for and not yet had."""


class FoundClip(Struct, frozen=True, kw_only=True):
    clip: Clip
    source: Literal["kept", "recorder"]
    kept_copy: Literal["absent", "altered"] | None = None
    """Why it is from the recorder, although one was kept."""
    complete: bool = True
    """False if the coup's last seconds have yet to be recorded. The clip stops short of them."""
    complete_in_ms: int | None = None
    """If so, when to ask again. Null while the coup is in play."""


class ClipPiece(Struct, frozen=True):
    offset: int
    data: bytes


class FindClip(Query, tag="find_clip", frozen=True, kw_only=True):
    """The kept copy if there is one, or else a clip that is cut from the recording now."""

    reply = FoundClip
    coup: Number


class ReadClip(Query, tag="read_clip", frozen=True, kw_only=True):
    """`PIECE_BYTES` of a clip that was just found, or what is left of it, in any order."""

    reply = ClipPiece
    sha256: Annotated[str, Meta(max_length=64)]
    offset: Annotated[int, Meta(ge=0, le=2**40)]


def pieces_of(clip: Clip, language: str) -> list[ReadClip]:
    offsets = range(0, clip.size, PIECE_BYTES)
    return [ReadClip(sha256=clip.sha256, offset=at, language=language) for at in offsets]
