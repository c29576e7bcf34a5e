"""Which release is at the other end of a link. Both `Hello` and `Welcome` name it."""

from typing import Annotated, Final

import msgspec

FIRST_RELEASE: Final = "0.1.0"
"""Its greetings name none."""


class _Greeting(msgspec.Struct):
    type: str
    release: Annotated[str, msgspec.Meta(pattern=r"\A[0-9][0-9a-z.+]{0,30}\Z")] = FIRST_RELEASE


def release_of(line: bytes, kind: str) -> str | None:
    """None unless the line is a greeting of that kind. The rest of it need not be readable."""
    try:
        greeting = msgspec.json.decode(line, type=_Greeting)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
    return greeting.release if greeting.type == kind else None
