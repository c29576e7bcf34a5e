"""Answering queries. Each is answered from one view of the index, and the journal as of then.

A query's handler is the public function here that takes `Sources` and names that query's class.
"""

from collections.abc import Callable
from inspect import getmembers, isfunction
from typing import Any, Final

from msgspec import Struct

from croupier.archive.queries import (
    accounts,
    betting_list,
    casinos,
    day_totals,
    oversight,
    public,
    review,
    search,
)
from croupier.archive.queries.sources import Sources
from croupier.table.commands import kinds_of
from croupier.wire.queries import Query

HANDLERS: Final[dict[type[Query], Callable[[Sources, Any], Struct]]] = {
    kind: function
    for module in (accounts, betting_list, casinos, day_totals, oversight, public, review, search)
    for name, function in getmembers(module, isfunction)
    for kind in function.__annotations__.values()
    if not name.startswith("_") and kind in kinds_of(Query)
}
