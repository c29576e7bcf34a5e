"""One line of JSON for each command, whatever becomes of it."""

import sys
from collections.abc import Iterable
from typing import TypeAlias

import msgspec

from croupier.cli.control.catalogue import SavePdf
from croupier.cli.control.parsing import UsageError, parse, split_line
from croupier.cli.control.session import Session
from croupier.errors import CroupierError, RefusedError
from croupier.link.client import CutOffError
from croupier.link.staff import SignInError
from croupier.table.commands import Command, Request
from croupier.wire.link import NULL
from croupier.wire.queries import Query

Answer: TypeAlias = dict[str, object]


def tell(answer: Answer) -> bool:
    """Print the answer, and return whether it is a success."""
    sys.stdout.buffer.write(msgspec.json.encode(answer) + b"\n")
    sys.stdout.buffer.flush()
    return answer["ok"] is True


def failure(error: CroupierError | RefusedError) -> Answer:
    match error:
        case SignInError() | RefusedError():
            code = error.code
        case UsageError():
            code = "bad_command"
        case CutOffError():
            code = "cut_off"
        case _:
            code = "failed"
    message = str(error).encode(errors="replace").decode()
    return {"ok": False, "code": code, "message": message}


def answer(session: Session, request: Request) -> Answer:
    try:
        if isinstance(request, SavePdf):
            from croupier.cli.control.pdf import save_pdf

            path = save_pdf(session, request)
            return {"ok": True, "state": session.connect().state, "data": {"file": str(path)}}
        assert isinstance(request, Command | Query)
        reply = session.send(request)
    except (CroupierError, RefusedError) as error:
        return failure(error)
    if not reply.ok:
        return failure(RefusedError(reply.code, reply.message))
    data = {} if reply.data == NULL else {"data": reply.data}
    return {"ok": True, "state": reply.state, **data}


def answer_lines(session: Session, lines: Iterable[str | UsageError]) -> bool:
    """Return whether all succeeded. With no line at all, that is whether the sign-in did."""
    unreported: Answer | None = None
    try:
        session.connect()
    except CroupierError as error:
        unreported = failure(error)
    all_done = True
    for line in lines:
        unreported = None
        all_done &= tell(_answer_line(session, line) if isinstance(line, str) else failure(line))
    return all_done if unreported is None else tell(unreported)


def _answer_line(session: Session, line: str) -> Answer:
    try:
        request = parse(split_line(line))
    except UsageError as error:
        return failure(error)
    return answer(session, request)
