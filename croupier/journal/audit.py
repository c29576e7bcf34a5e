"""Checking a journal from its first entry: the chain, and every result and balance anew."""

import sqlite3
from collections import Counter, deque
from collections.abc import Callable
from typing import Final, NamedTuple

import msgspec

from croupier.game.cards import POINTS
from croupier.game.coup import lay_out
from croupier.game.virtual_shoe import commitment
from croupier.journal import schema
from croupier.journal.reader import JournalReader, decode_event
from croupier.journal.recovery import BrokenChainError, chained_rows, read_snapshot
from croupier.journal.schema import PUBLIC, JournalError, Row
from croupier.table import events as ev
from croupier.table import ledger
from croupier.table.apply import apply
from croupier.table.history import outcome_of_cards, ref_of, standing_of
from croupier.table.resettlement import resettle
from croupier.table.settlement import settle_coup
from croupier.table.state import State

PROGRESS_EVERY: Final = 4_096


class Findings(NamedTuple):
    entries: int
    coups: int
    accounts: int
    head: str


class FaultError(Exception):
    """An entry is whole, but does not follow from those before it."""


class _Published(msgspec.Struct):
    type: str
    seq: int
    coup: int = 0
    revision: int = 0
    black: tuple[str, ...] = ()
    red: tuple[str, ...] = ()
    winner: str | None = None
    colour: str | None = None


_read_published: Final = msgspec.json.Decoder(_Published).decode


class _Past:
    """The journal as it was before a position."""

    def __init__(self, reader: JournalReader, position: int) -> None:
        self._reader, self._position = reader, position
        self.recall, self.coup_beside = reader.recall, reader.coup_beside

    def of_coup(self, coup: int, *only: type[ev.Event]) -> list[ev.Entry]:
        entries = self._reader.of_coup(coup, *only)
        return [entry for entry in entries if entry.position < self._position]


def _require(truth: object, fault: str) -> None:
    if not truth:
        raise FaultError(fault)


class Auditor:
    """Is shown each row in turn. It keeps its own books, from the postings alone."""

    def __init__(self, reader: JournalReader) -> None:
        self.state = State()
        self.coups = 0
        self._reader = reader
        self._seq = 0
        self._books: Counter[str] = Counter()
        self._balances: Counter[str] = Counter()
        self._due: deque[ev.Event] = deque()
        self._unpublished: tuple[int, int, tuple[str, ...]] | None = None

    def see(self, row: Row) -> None:
        if row.kind == PUBLIC:
            self._see_public(row)
            return
        event = decode_event(row.kind, row.body)
        coup = event.coup if isinstance(event, ev.CoupEvent) else None
        _require((row.coup, row.ref) == (coup, ref_of(event)), "it is filed in the wrong place")
        if self._due or isinstance(event, (ev.Settled, ev.Resettled)):
            _require(self._due and event == self._due.popleft(), "it is not what the bets came to")
        self._check(event, row.position)
        apply(self.state, event)
        if isinstance(event, ledger.MONEY_EVENTS):
            self._post(event)

    def finish(self) -> None:
        _require(not self._due, "a coup was not settled")
        _require(self._unpublished is None, "a result was not published")

    def _check(self, event: ev.Event, position: int) -> None:
        state = self.state
        match event:
            case ev.SlipAccepted():
                is_open = state.stage == "betting" and state.coup == event.coup and not state.holds
                _require(is_open, "a slip was accepted while betting was not open")
                standing = state.slips.get(event.player)
                priced = sum(bet.cost for bet in event.bets), standing.cost if standing else 0
                _require((event.cost, event.refund) == priced, "a slip has the wrong price")
            case ev.Confirmed():
                self._check_result(event)
                self._expect(event.coup, 1, event.cards)
                self._due.extend(settle_coup(state, outcome_of_cards(event.cards)))
            case ev.Voided():
                _require(state.coup_in_play and state.coup == event.coup, "it voids no coup")
                self._expect(event.coup, 1, ())
                self._due.extend(settle_coup(state, None))
            case ev.Revised():
                past = _Past(self._reader, position)
                was = standing_of(past, event.coup)
                if was is None or (was.revision + 1, was.cards) != (event.revision, event.before):
                    raise FaultError("it does not follow the coup's last revision")
                self._expect(event.coup, event.revision, event.cards)
                self._due.extend(resettle(state, past, was, outcome_of_cards(event.cards)))
            case ev.Opened():
                _require(event.coup > state.coup, "a coup's number is used twice")
                self.coups += 1
            case ev.CardDrawn():
                drawn = sum(state.gone.values()) + len(state.felt)
                is_next = state.seal and state.seal.cards[drawn] == event.card
                _require(is_next, "it is not the virtual shoe's next card")
            case ev.ShoeSealed(seal=seal):
                is_bound = commitment(seal.salt, seal.cards) == state.commitment
                _require(is_bound, "the shoe is not the one committed to")

    def _check_result(self, event: ev.Confirmed) -> None:
        felt = tuple(slot.card for slot in self.state.felt)
        _require(felt == event.cards and set(felt) <= POINTS.keys(), "these cards were not dealt")
        coup = lay_out(felt)
        _require(coup.is_complete and not coup.surplus, "its cards are not one whole coup")
        recorded = (event.black_total, event.red_total, event.winner, event.colour)
        _require(recorded == coup.outcome, "its cards give another result")

    def _expect(self, coup: int, revision: int, cards: tuple[str, ...]) -> None:
        self.finish()
        self._unpublished = coup, revision, cards

    def _see_public(self, row: Row) -> None:
        told = _read_published(row.body)
        self._seq += 1
        _require(row.seq == told.seq == self._seq, "a public event is missing before it")
        if told.type in ("result", "void"):
            cards = told.black + told.red
            _require(self._unpublished == (told.coup, told.revision, cards), "it was not confirmed")
            if outcome := outcome_of_cards(cards):
                _require((told.winner, told.colour) == outcome[2:], "it names the wrong winner")
            self._unpublished = None

    def _post(self, event: ev.Event) -> None:
        players = set()
        for player, _, source, target, cents in ledger.postings(event):
            players.add(player)
            for account, change in ((source, -cents), (target, cents)):
                if account == ledger.PLAYER:
                    self._balances[player] += change
                else:
                    self._books[account] += change
        for player in players:
            agrees = self._balances[player] == self.state.accounts[player].balance
            _require(agrees, "a balance is not the sum of its postings")
        books = msgspec.structs.asdict(self.state.books)
        _require(
            all(self._books[name] == cents for name, cents in books.items()), "the books differ"
        )


def audit(
    reader: JournalReader,
    *,
    head: bytes | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Findings:
    """Raises JournalError, naming the first fault. What is appended meanwhile is left out."""
    try:
        findings = _follow(reader, head, progress)
        (verdict,) = reader.database.execute("PRAGMA integrity_check(1)").fetchone()
    except BrokenChainError as error:
        raise JournalError(f"The journal's chain is broken: {error}.") from None
    except sqlite3.DatabaseError as error:
        raise schema.damaged(reader.path, error) from None
    if verdict != "ok":
        raise schema.damaged(reader.path, verdict.splitlines()[-1])
    return findings


def _follow(
    reader: JournalReader, wanted: bytes | None, progress: Callable[[int, int], None]
) -> Findings:
    snapshot_at, snapshot = _snapshot(reader)
    end = reader.head()
    auditor = Auditor(reader)
    for row in chained_rows(reader):
        if row.position > end.position:
            break
        try:
            auditor.see(row)
            if row.position == snapshot_at:
                _require(auditor.state == snapshot, "the snapshot taken after it differs")
            if row.position == end.position:
                auditor.finish()
        except (FaultError, msgspec.DecodeError, LookupError, ValueError, AssertionError) as fault:
            raise JournalError(f"Entry {row.position} ({row.kind}) is wrong: {fault}.") from None
        if row.hash == wanted:
            wanted = None
        if row.position % PROGRESS_EVERY == 0:
            progress(row.position, end.position)
    if snapshot_at > end.position:
        raise BrokenChainError(f"the entries after {end.position} were removed")
    if wanted is not None:
        raise JournalError(
            f"No entry has the hash {wanted.hex()}: the journal was cut short, rewritten, "
            "or restored from an older backup."
        )
    return Findings(end.position, auditor.coups, len(auditor.state.accounts), end.hash.hex())


def _snapshot(reader: JournalReader) -> tuple[int, State | None]:
    """The stored snapshot's position, and its state if it is sound."""
    reader.database.execute("BEGIN")
    try:
        (position,) = reader.database.execute("SELECT max(position) FROM snapshots").fetchone()
        return read_snapshot(reader) or (position or 0, None)
    finally:
        reader.database.execute("ROLLBACK")
