"""The replica's messages, as a spare reads them."""

from typing import Final

from croupier.journal.schema import GENESIS, Row
from croupier.replica.errors import FormatError
from croupier.replica.messages import Assembler, Message, Record, decode, split
from fuzz.target import Target, check_message

_BETWEEN: Final = b"\n--\n"
_ROWS: Final = [
    Row(1, 1000, "claire", "opened", 1, None, None, b'{"coup":1}', b"a" * 32),
    Row(2, 1000, "", "public", None, "ref", 1, b'{"seq":1}', b"b" * 32),
]


def check_messages(data: bytes) -> None:
    assembler = Assembler()
    for each in data.split(_BETWEEN):
        try:
            message = decode(each)
            rows = assembler.add(message)
        except FormatError as refusal:
            check_message(str(refusal))
            continue
        record = message.record
        assert decode(message.encode()) == message
        if rows:
            assert (record.kind, record.part) == ("entries", record.parts)
            assert (rows[-1].position, rows[-1].hash) == (record.position, record.hash)
            assert rows[-1].position - rows[0].position == len(rows) - 1


def _sample(part_bytes: int) -> bytes:
    takeover = Record(kind="takeover", writer="w", waiting=True, position=0, hash=GENESIS)
    parts = split(_ROWS, previous=GENESIS, writer="w", waiting=True, part_bytes=part_bytes)
    return _BETWEEN.join(each.encode() for each in (parts[0], Message(takeover), *parts))


TARGETS: Final = {"replica": Target(check_messages, [_sample(1000), _sample(50)])}
