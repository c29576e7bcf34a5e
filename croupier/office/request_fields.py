"""The fields that the API's requests share."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from croupier.table.commands import Name
from croupier.wire import queries as q

Player: TypeAlias = Annotated[
    Name, Meta(description="The `sub` of the player's token, or a casino's id of their account.")
]
Casino: TypeAlias = Annotated[Name | None, Meta(description="The `id` of a `[[casino]]`.")]
Currency: TypeAlias = Annotated[Name | None, Meta(description="Such as EUR. It needs `casino`.")]
Since: TypeAlias = Annotated[
    q.Moment | None, Meta(description="A gaming day, such as 2026-03-01, or an RFC 3339 time.")
]
Until: TypeAlias = Annotated[
    q.Moment | None, Meta(description="A gaming day, which is included, or a time, which is not.")
]


class Request(Struct, kw_only=True, forbid_unknown_fields=True): ...


class Paged(Request, kw_only=True):
    cursor: Annotated[q.Cursor | None, Meta(description="The `next` of the page before.")] = None
    limit: Annotated[int, Meta(ge=1, le=q.MAX_PAGE, description="The most on one page.")] = 50


class OfBooks(Paged, kw_only=True):
    casino: Casino = None
    currency: Currency = None


class OfPeriod(OfBooks, kw_only=True):
    since: Since = None
    until: Until = None
