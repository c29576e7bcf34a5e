"""One line of JSON for each command, whatever becomes of it."""

import sys
from collections.abc import Iterable
from typing import TypeAlias

import msgspec

from croupier.cli.control.across import LISTS, Tables, merged_page
from croupier.cli.control.catalogue import SaveClip, SavePdf, SaveReport
from croupier.cli.control.parsing import UsageError, parse, split_line
from croupier.cli.control.session import Session
from croupier.cli.pin import read_new_pin
from croupier.errors import CroupierError, RefusedError
from croupier.link.client import CutOffError
from croupier.link.staff import SignInError
from croupier.table.commands import AddStaff, Balance, Command, Request, ResetPin
from croupier.wire.link import NULL
from croupier.wire.queries import BettingList, Paged, Query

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


def answer(tables: Tables, request: Request) -> Answer:
    try:
        if isinstance(request, SaveReport) or len(tables.sessions) > 1:
            return _answer_across(tables, request)
        if isinstance(request, SavePdf):
            from croupier.cli.control.saving import save_pdf

            saved = save_pdf(tables.first, request)
            return {"ok": True, "state": tables.first.connect().state, "data": saved}
        if isinstance(request, SaveClip):
            from croupier.cli.control.saving_clips import save_clip

            saved = save_clip(tables.first, request)
            return {"ok": True, "state": tables.first.connect().state, "data": saved}
        if isinstance(request, AddStaff | ResetPin) and not request.pin:
            request = msgspec.structs.replace(request, pin=read_new_pin())
        assert isinstance(request, Command | Query)
        reply = tables.first.send(request)
    except (CroupierError, RefusedError) as error:
        return failure(error)
    if not reply.ok:
        return failure(RefusedError(reply.code, reply.message))
    if isinstance(request, Balance):
        account = msgspec.json.decode(reply.data)
        return {"ok": True, "state": reply.state, "data": account | _unknown(tables.first, request)}
    data = {} if reply.data == NULL else {"data": reply.data}
    return {"ok": True, "state": reply.state, **data}


def _unknown(session: Session, asked: Balance) -> dict[str, object]:
    """Only the archive can tell a mistyped name from an empty account, and it may be down."""
    query = BettingList(player=asked.player, casino=asked.casino, currency=asked.currency, limit=1)
    try:
        return {"unknown": session.ask(query).unknown}
    except (CroupierError, RefusedError):
        return {}


def _answer_across(tables: Tables, request: Request) -> Answer:
    if isinstance(request, SaveReport):
        from croupier.cli.control.saving import save_report

        data = save_report(tables, request)
    elif isinstance(request, Paged) and type(request) in LISTS:
        data = merged_page(tables, request)
    else:
        raise UsageError("--also is only for alarms, search, reports and save-report.")
    if tables.missing:
        gaps = " ".join(f"{where} is left out: {why}" for where, why in tables.missing.items())
        return failure(RefusedError("incomplete", gaps)) | {"data": data}
    return {"ok": True, "state": tables.first.connect().state, "data": data}


def answer_lines(tables: Tables, lines: Iterable[str | UsageError]) -> bool:
    """Return whether all succeeded. With no line at all, that is whether the sign-in did."""
    unreported: Answer | None = None
    try:
        tables.first.connect()
    except CroupierError as error:
        unreported = failure(error)
    all_done = True
    for line in lines:
        unreported = None
        all_done &= tell(_answer_line(tables, line) if isinstance(line, str) else failure(line))
    return all_done if unreported is None else tell(unreported)


def _answer_line(tables: Tables, line: str) -> Answer:
    try:
        request = parse(split_line(line), across=len(tables.sessions) > 1)
    except UsageError as error:
        return failure(error)
    return answer(tables, request)
