"""The stream's messages. Nothing here does any I/O.

A message is one line of JSON, its `Record`, and then a part of a commit's rows in MessagePack.

Invariants:
- The last record alone says who writes the stream, how far it has got, and whether anything
  beyond that can have been shown.
- `position` counts only whole commits, so it never falls from one message to the next.
"""

from collections.abc import Sequence
from typing import Annotated, Final, Literal, NamedTuple

import msgspec

from croupier.journal.schema import Row
from croupier.replica.errors import FormatError

FORMAT: Final = 1
RECORD_BYTES: Final = 512
"""No record is longer, with its line break."""

_Count = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]


class Record(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    kind: Literal["entries", "takeover", "mode"]
    """`mode` changes only `waiting`, or nothing: an idle table repeats it to outlast retention."""
    writer: Annotated[str, msgspec.Meta(max_length=100)]
    waiting: bool
    """The writer shows nothing that the stream lacks."""
    position: _Count
    """Of the last entry of the last whole commit, counting this message."""
    hash: Annotated[bytes, msgspec.Meta(min_length=32, max_length=32)]
    """That entry's."""
    part: _Count = 1
    parts: _Count = 1

    def __post_init__(self) -> None:
        if not 1 <= self.part <= self.parts:
            raise ValueError(f"there is no part {self.part} of {self.parts}")


class Message(NamedTuple):
    record: Record
    payload: bytes = b""

    def encode(self) -> bytes:
        return b"%b\n%b" % (_encode_record(self.record), self.payload)


class _Format(msgspec.Struct):
    format: int


_encode_record: Final = msgspec.json.Encoder().encode
_decode_record: Final = msgspec.json.Decoder(Record).decode
_decode_format: Final = msgspec.json.Decoder(_Format).decode
_encode_rows: Final = msgspec.msgpack.Encoder().encode
_decode_rows: Final = msgspec.msgpack.Decoder(list[Row]).decode


def decode(data: bytes) -> Message:
    line, _, payload = data.partition(b"\n")
    if len(line) >= RECORD_BYTES:
        raise _damaged("it does not begin with a record")
    try:
        if (found := _decode_format(line).format) != FORMAT:
            raise FormatError(
                f"The replica has a message of format {found}, "
                f"and this release reads format {FORMAT}: upgrade Croupier."
            )
        return Message(_decode_record(line), payload)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise _damaged(error) from None


def split(
    rows: Sequence[Row], *, previous: bytes, writer: str, waiting: bool, part_bytes: int
) -> list[Message]:
    """One or more whole commits, which readers will take together or not at all.

    `previous` is the hash of the entry before them. A cut can fall within a row.
    """
    packed = _encode_rows(rows)
    starts = range(0, len(packed), part_bytes)
    before, after = (rows[0].position - 1, previous), (rows[-1].position, rows[-1].hash)
    messages = []
    for part, start in enumerate(starts, start=1):
        position, last_hash = after if part == len(starts) else before
        record = Record(
            kind="entries",
            writer=writer,
            waiting=waiting,
            position=position,
            hash=last_hash,
            part=part,
            parts=len(starts),
        )
        messages.append(Message(record, packed[start : start + part_bytes]))
    return messages


class Assembler:
    """Is given the stream's messages in order, and gives back only whole commits."""

    def __init__(self) -> None:
        self._parts: list[Message] = []

    def add(self, message: Message) -> list[Row]:
        """The rows that this message completes, if any. Their chain is for the caller to check."""
        record = message.record
        if record.part == 1 or not self._is_next(record):
            # Their writer died before the last part, and sends them again if it comes back.
            self._parts.clear()
        if record.kind != "entries" or record.part != len(self._parts) + 1:
            return []
        self._parts.append(message)
        if record.part < record.parts:
            return []
        packed = b"".join(each.payload for each in self._parts)
        self._parts.clear()
        return _unpack(packed, record)

    def _is_next(self, record: Record) -> bool:
        if not self._parts:
            return False
        last = self._parts[-1].record
        return (last.writer, last.part + 1, last.parts) == (
            record.writer,
            record.part,
            record.parts,
        )


def _unpack(packed: bytes, record: Record) -> list[Row]:
    try:
        rows = _decode_rows(packed)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise _damaged(error) from None
    positions = range(record.position - len(rows) + 1, record.position + 1)
    if not rows or rows[-1].hash != record.hash or [row.position for row in rows] != [*positions]:
        raise _damaged(f"the entries up to {record.position} are not those that it names")
    return rows


def _damaged(fault: object) -> FormatError:
    return FormatError(f"The replica has a message that is damaged or is not a table's ({fault}).")
