"""One list from several tables, the newest first."""

import base64
import heapq
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from operator import itemgetter
from typing import Any, Final, TypeVar

import msgspec
from msgspec.structs import replace

from croupier.cli.control.parsing import UsageError
from croupier.cli.control.session import Session
from croupier.errors import CroupierError, RefusedError
from croupier.wire.queries import Alarms, Paged, Reports, Search
from croupier.wire.views import TableInfo

T = TypeVar("T")

LISTS: Final[dict[type, tuple[str, str]]] = {
    Alarms: ("alarms", "at"),
    Search: ("coups", "opened_at"),
    Reports: ("rows", "started_at"),
}
"""For each query, its reply's list and the time by which that is ordered."""


class Tables:
    def __init__(self, sessions: Sequence[Session]) -> None:
        self.sessions, self.first = sessions, sessions[0]
        self.missing: dict[str, str] = {}
        """Why each table gave no answer to the last question."""

    def ask_each(
        self, ask: Callable[[Session, TableInfo], T]
    ) -> dict[Session, tuple[TableInfo, T]]:
        """Raises the first table's error if none answers."""
        answers: dict[Session, tuple[TableInfo, T]] = {}
        errors: dict[str, Exception] = {}
        for session in self.sessions:
            try:
                info = session.info
                answers[session] = info, ask(session, info)
            except (CroupierError, RefusedError) as error:
                errors[session.where] = error
        if not answers:
            raise errors[self.first.where]
        for table, times in Counter(info.id for info, _ in answers.values()).items():
            if times > 1:
                raise UsageError(f"The table {table} is named twice, or two tables have that id.")
        self.missing = {where: str(error) for where, error in errors.items()}
        return answers


def merged_page(tables: Tables, query: Paged) -> dict[str, object]:
    """Its cursor holds each table's own, and null for a table whose list has ended."""
    name, time = LISTS[type(query)]
    cursors = dict(zip(tables.sessions, _read_cursor(query.cursor, tables), strict=True))

    def ask(session: Session, limit: int = query.limit) -> Any:
        return session.ask(replace(query, cursor=cursors[session] or None, limit=limit))

    def records_of(session: Session, page: Any) -> Sequence[Any]:
        return () if cursors[session] is None else getattr(page, name)

    # A table whose list has ended is still asked, for its count of open alarms.
    pages = tables.ask_each(lambda session, _: ask(session))
    times = (
        [(getattr(record, time), session) for record in records_of(session, page)]
        for session, (_, page) in pages.items()
    )
    newest = islice(heapq.merge(*times, key=itemgetter(0), reverse=True), query.limit)
    shares = Counter(session for _, session in newest)
    lists = []
    for session, (info, whole) in pages.items():
        if records_of(session, whole) and not shares[session]:
            continue
        # Only the table can give the cursor that follows a part of its page.
        is_part = shares[session] < len(records_of(session, whole))
        page = ask(session, shares[session]) if is_part else whole
        lists.append([_labelled(record, info, page) for record in records_of(session, page)])
        cursors[session] = None if cursors[session] is None else page.next
    more = any(cursors[session] is not None for session in pages)
    return {
        name: list(heapq.merge(*lists, key=itemgetter(time), reverse=True)),
        "next": _cursor(list(cursors.values())) if more else None,
        **_about_all(query, [page for _, page in pages.values()]),
    }


def _labelled(record: object, info: TableInfo, page: Any) -> dict[str, Any]:
    """Money is in the currency that the record or its page names, or else in the table's."""
    plain: dict[str, Any] = msgspec.to_builtins(record) | {"table": info.id}
    plain.setdefault("currency", getattr(page, "currency", None) or info.currency)
    return plain


def _about_all(query: Paged, pages: list[Any]) -> dict[str, object]:
    if isinstance(query, Alarms):
        return {"open": sum(page.open for page in pages)}
    if isinstance(query, Reports):
        return {"by": query.by, "casino": query.casino}
    unknown = []
    for each in pages[0].unknown:
        said = [other for page in pages for other in page.unknown if other.role == each.role]
        if len(said) == len(pages):
            near = dict.fromkeys(name for other in said for name in other.near)
            unknown.append(replace(each, near=tuple(near)))
    return {"unknown": unknown}


def _cursor(cursors: list[str | None]) -> str:
    return base64.urlsafe_b64encode(msgspec.json.encode(cursors)).decode()


def _read_cursor(cursor: str | None, tables: Tables) -> list[str | None]:
    if cursor is None:
        return [""] * len(tables.sessions)
    try:
        cursors = msgspec.json.decode(base64.urlsafe_b64decode(cursor), type=list[str | None])
    except (ValueError, msgspec.DecodeError):
        cursors = []
    if len(cursors) != len(tables.sessions):
        raise UsageError("That cursor is not the `next` of a list across these tables.")
    return cursors
