"""A client's frame as a message, or else as the refusal that it gets."""

import re
from typing import Any, Final

import msgspec

from croupier.table.commands import MAX_NAME
from croupier.wire import feed

_read: Final = msgspec.json.Decoder[feed.ClientMessage](feed.ClientMessage).decode
_FAULTS: Final = (msgspec.DecodeError, UnicodeError, RecursionError)
_LONGEST_CAUSE: Final = 200
_HALF_PAIR: Final = re.compile(r"\\u[dD][89abAB]..(?!\\u[dD][c-fC-F])")
"""What is left of an emoji that a client cut in two. Its message is still owed an answer."""


class _Envelope(msgspec.Struct):
    """As much as can be made of any JSON object."""

    type: Any = None
    id: Any = None
    token: Any = None


def read(text: str | bytes) -> feed.ClientMessage | feed.Refused | feed.Answer:
    if isinstance(text, bytes):
        return feed.Refused(None, "bad_bet", "Send JSON in a text frame, not a binary one.")
    try:
        return _read(text)
    except _FAULTS as fault:
        return _salvage(text, str(fault)[:_LONGEST_CAUSE])


def _salvage(text: str, cause: str) -> feed.Hello | feed.Refused | feed.Answer:
    try:
        envelope = msgspec.json.decode(_HALF_PAIR.sub(r"\\ufffd", text), type=_Envelope)
    except _FAULTS:
        # It may have been meant as a slip, and its sender must learn that none was placed.
        return feed.Refused(None, "bad_bet", "A frame must hold one JSON object.")
    given_id = _fit_to_repeat(envelope.id)
    match envelope.type:
        case "bet":
            return feed.Refused(given_id, "bad_bet", f"That slip is malformed: {cause}.")
        case "hello":
            # A place that makes no sense is not resumed, and a token that is not text is invalid.
            token = envelope.token
            return feed.Hello(token if token is None or isinstance(token, str) else "invalid")
        case "query" | "dispute" | "chat" if given_id is not None:
            message = f"That {envelope.type} is malformed: {cause}."
            return feed.Answer(given_id, ok=False, code=f"bad_{envelope.type}", message=message)
    return feed.Refused(given_id, "bad_message", f"That message is not understood: {cause}.")


def _fit_to_repeat(given_id: object) -> str | int | None:
    if isinstance(given_id, str):
        return given_id if len(given_id) <= 8 * MAX_NAME else None
    return given_id if type(given_id) is int and abs(given_id) < 2**53 else None
