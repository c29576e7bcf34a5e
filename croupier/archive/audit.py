"""Checking the archive's tables against the journal, by deriving them again and comparing."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import zip_longest
from typing import Final

import msgspec

from croupier.archive import store
from croupier.archive.coups import CoupRow
from croupier.archive.indexer import Indexer, progress_of
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.journal.reader import JournalReader
from croupier.wire.accounts import in_words

_COUP_COLUMNS: Final = ", ".join(name for name in CoupRow.__struct_fields__ if name != "drift")
_SHARE_COLUMNS: Final = "coup, books, players, staked, paid, bought_out, expected"
_TOTAL_COLUMNS: Final = "croupier, started_ms, ended_ms, first_coup, last_coup, counts"
_IS_FOUND: Final = "json_extract(CAST(cause AS TEXT), '$.type') = 'Found'"

# What the detectors found, and the drift that they add, are opinions and not records.
_COMPARED: Final = {
    "coup {0}": f"SELECT {_COUP_COLUMNS} FROM coups ORDER BY 1",
    "the totals of {0} {1}": f"SELECT grouping, key, {_TOTAL_COLUMNS} FROM totals ORDER BY 1, 2",
    "the coups dealt by {0}": "SELECT * FROM dealt ORDER BY 1, 2",
    "the name of the {0} {3}": "SELECT * FROM names ORDER BY 1, 2, 3, 4",
    "the records at coup {0}": "SELECT * FROM runs ORDER BY 1",
    "the play of {0} in coup {1}": "SELECT * FROM plays ORDER BY 1, 2",
    "the statement of {0}": "SELECT * FROM lines ORDER BY 1, 2",
    "the betting list of {0}": "SELECT * FROM movements ORDER BY 1, 2",
    "the holding of {0}": "SELECT * FROM holdings ORDER BY 1",
    "the books of {0}": "SELECT * FROM books ORDER BY 1",
    "the share of {1} in coup {0}": f"SELECT {_SHARE_COLUMNS} FROM shares ORDER BY 1, 2",
    "the totals of {0} for {1} {2}": (
        "SELECT books, grouping, key, staked, paid, expected FROM share_totals ORDER BY 1, 2, 3"
    ),
    "the round {0}": "SELECT * FROM rounds ORDER BY 1",
    "the open round {0}": "SELECT * FROM open_rounds ORDER BY 1",
    "the unpaid payment {0}": "SELECT * FROM unpaid ORDER BY 1",
    "the payment of entry {0}": "SELECT * FROM payments ORDER BY 1",
    "the sums paid by {1}": "SELECT * FROM payment_totals ORDER BY 1, 2, 3, 4, 5",
    "the alarm of entry {0}": "SELECT * FROM cases ORDER BY 1",
    "the clip of coup {0}": "SELECT * FROM clips ORDER BY 1",
    "the opening of shoe {0}": "SELECT * FROM revealed ORDER BY 1",
    "the log of entry {0}": "SELECT * FROM log ORDER BY 1",
    "the hour of entry {0}": "SELECT * FROM hours ORDER BY 1",
    "the alarm {0}": f"SELECT * FROM alarms WHERE NOT {_IS_FOUND} ORDER BY 1",
    "the acknowledgement of {0}": "SELECT * FROM acknowledgements ORDER BY 1, 2",
}


def check_index(
    folder: Folder, on_progress: Callable[[int, int], None] | None = None
) -> Iterator[str]:
    """Each table's first fault, as a clause. A missing archive, or another version's, has none.

    `on_progress` is told how many of how many entries are done.
    """
    if not folder.archive.exists():
        return
    try:
        # A database with no name is a temporary file, so neither of these is held in memory.
        with closing(_scratch()) as found, JournalReader.open(folder.journal) as journal:
            with closing(store.connect(folder.archive)) as live:
                live.backup(found)
            if store.is_current(found):
                yield from _faults(found, journal, on_progress)
    except (sqlite3.Error, msgspec.DecodeError) as error:
        if not store.is_damage(error):
            raise CroupierError(f"{folder.archive} could not be checked ({error}).") from None
        yield f"it is damaged: {error}"


def _scratch() -> sqlite3.Connection:
    return sqlite3.connect("", isolation_level=None)


def _faults(
    found: sqlite3.Connection,
    journal: JournalReader,
    on_progress: Callable[[int, int], None] | None,
) -> Iterator[str]:
    progress = progress_of(found)
    if journal.hash_at(progress.position) != progress.hash:
        yield f"the journal was cut short or replaced since its entry {progress.position} was read"
        return
    (verdict,) = found.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        yield f"it is damaged: {verdict.splitlines()[-1]}"
        return
    with closing(_scratch()) as derived:
        store.prepare(derived)
        indexer = Indexer(derived, journal)
        while indexer.progress.position < progress.position:
            derived.execute("BEGIN")
            indexer.advance(progress.position)
            derived.execute("COMMIT")
            if on_progress:
                on_progress(indexer.progress.position, progress.position)
        if indexer.progress != progress:
            yield "in where it has got to"
        for subject, query in _COMPARED.items():
            for has, should in zip_longest(found.execute(query), derived.execute(query)):
                if has != should:
                    names = (
                        in_words(it).strip() if isinstance(it, str) else it for it in should or has
                    )
                    yield f"in {subject.format(*names)}"
                    break
