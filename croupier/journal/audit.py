"""Checking a journal from its first entry: the chain, and every result and balance anew."""

import sqlite3
from collections import Counter, deque
from collections.abc import Callable
from contextlib import closing
from typing import Final, NamedTuple

import msgspec

from croupier.errors import RefusedError
from croupier.game.cards import POINTS
from croupier.game.coup import lay_out, outcome_of_cards
from croupier.game.virtual_shoe import commitment
from croupier.journal import outbox, schema, snapshots
from croupier.journal.audit_faults import FaultError, require
from croupier.journal.audit_payments import PaymentsAuditor, UsedIds
from croupier.journal.audit_rounds import RoundsAuditor
from croupier.journal.history import decode_event
from croupier.journal.reader import JournalReader
from croupier.journal.recovery import BrokenChainError, chained_rows
from croupier.journal.schema import PUBLIC, JournalError, Row
from croupier.money import ledger
from croupier.money.accounts import Accounts, books_of, is_at_casino
from croupier.money.payments import Unpaid
from croupier.money.resettlement import finish
from croupier.money.settlement import settle_coup
from croupier.table import events as ev
from croupier.table.apply import apply
from croupier.table.corrections import resettle
from croupier.table.history import PastCoups
from croupier.table.holds import survey
from croupier.table.judgements import needs_approval
from croupier.table.state import State
from croupier.table.system import require_same_currency

PROGRESS_EVERY: Final = 4_096


class Findings(NamedTuple):
    entries: int
    coups: int
    accounts: int
    head: str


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


class Auditor:
    """Is shown each row in turn. It keeps its own books, from the postings alone."""

    def __init__(self, reader: JournalReader, ids: UsedIds) -> None:
        self.state = State()
        self.payments, self._rounds = PaymentsAuditor(ids), RoundsAuditor(ids)
        self.coups = 0
        self._reader = reader
        self._seq = 0
        self._books: Counter[tuple[str, str]] = Counter()
        self._balances: Counter[str] = Counter()
        self._due: deque[ev.Event] = deque()
        self._unpublished: tuple[int, int, tuple[str, ...]] | None = None

    def see(self, row: Row) -> None:
        if row.kind == PUBLIC:
            self._see_public(row)
            return
        event = decode_event(row.kind, row.body)
        coup = event.coup if isinstance(event, ev.CoupEvent) else None
        require((row.coup, row.ref) == (coup, event.ref), "it is filed in the wrong place")
        if self._due or isinstance(event, (ev.Settled, ev.Resettled)):
            require(self._due and event == self._due.popleft(), "it is not what the bets came to")
        self._check(event, row.position)
        self.payments.see(event, row.position, row.at_ms)
        self._rounds.see(event, row.at_ms)
        apply(self.state, event, row.at_ms)
        if isinstance(event, ledger.MONEY_EVENTS):
            self._post(event)

    def finish(self) -> None:
        require(not self._due, "a coup was not settled")
        require(self._unpublished is None, "a result was not published")
        self._rounds.finish()

    def _check(self, event: ev.Event, position: int) -> None:
        state, money = self.state, self.state.money
        match event:
            case ev.SlipAwaited():
                require(self._is_open(event.coup), "a slip was recorded while betting was not open")
            case ev.SlipAccepted():
                # A casino's was recorded earlier, and the audit of its round ties it to that entry.
                in_time = is_at_casino(event.player) or self._is_open(event.coup)
                require(in_time, "a slip was accepted while betting was not open")
                standing = money.slips.get(event.player)
                priced = (
                    sum(map(money.pay_table.cost, event.bets)),
                    standing.cost if standing else 0,
                )
                require((event.cost, event.refund) == priced, "a slip has the wrong price")
            case ev.Confirmed():
                self._check_result(event)
                self._expect(event.coup, 1, event.cards)
                self._due.extend(settle_coup(money, event.coup, outcome_of_cards(event.cards)))
            case ev.Voided():
                require(state.coup_in_play and state.coup == event.coup, "it voids no coup")
                self._expect(event.coup, 1, ())
                self._due.extend(settle_coup(money, event.coup, None))
            case ev.Revised():
                past = PastCoups(self._reader.at(position - 1))
                was = past.find(event.coup)
                if was is None or (was.revision + 1, was.cards) != (event.revision, event.before):
                    raise FaultError("it does not follow the coup's last revision")
                self._expect(event.coup, event.revision, event.cards)
                self._due.extend(finish(resettle(state, past, event)))
            case ev.PayTableSet():
                number = money.newest_pay_table.number if money.newest_pay_table else 0
                is_next = (event.number, event.first_coup) == (number + 1, state.next_coup)
                require(is_next, "it prices coups that had opened")
            case ev.SettingsChanged() if money.newest_pay_table:  # Format 1 had no such rule.
                require_same_currency(state, event.settings)
            case ev.Opened():
                require(event.coup > state.coup, "a coup's number is used twice")
                self.coups += 1
            case ev.CardDrawn():
                drawn = sum(state.gone.values()) + len(state.felt)
                is_sealed = state.seal and state.seal.cards[drawn] == event.card
                require(is_sealed, "it is not the virtual shoe's next card")
            case ev.ShoeSealed(seal=seal):
                is_bound = commitment(seal.salt, seal.cards) == state.commitment
                require(is_bound, "the shoe is not the one committed to")

    def _is_open(self, coup: int) -> bool:
        return self.state.stage == "betting" and self.state.coup == coup and not self.state.holds

    def _check_result(self, event: ev.Confirmed) -> None:
        felt = tuple(slot.card for slot in self.state.felt)
        require(felt == event.cards and set(felt) <= POINTS.keys(), "these cards were not dealt")
        coup = lay_out(felt)
        require(coup.is_complete and not coup.surplus, "its cards are not one whole coup")
        recorded = (event.black_total, event.red_total, event.winner, event.colour)
        require(recorded == coup.outcome, "its cards give another result")
        view = survey(self.state)
        is_seen = view.witness is None or view.witness.agreement == "level"
        require(is_seen, "the witness did not see these cards")
        require(not needs_approval(self.state, view), "a judgement in it was not approved")

    def _expect(self, coup: int, revision: int, cards: tuple[str, ...]) -> None:
        self.finish()
        self._unpublished = coup, revision, cards

    def _see_public(self, row: Row) -> None:
        told = _read_published(row.body)
        self._seq += 1
        require(row.seq == told.seq == self._seq, "a public event is missing before it")
        if told.type in ("result", "void"):
            cards = told.black + told.red
            require(self._unpublished == (told.coup, told.revision, cards), "it was not confirmed")
            if outcome := outcome_of_cards(cards):
                require((told.winner, told.colour) == outcome[2:], "it names the wrong winner")
            self._unpublished = None

    def _post(self, event: ev.Event) -> None:
        players = set()
        for player, _, source, target, cents in ledger.postings(event):
            players.add(player)
            for account, change in ((source, -cents), (target, cents)):
                if account == ledger.PLAYER:
                    self._balances[player] += change
                else:
                    self._books[books_of(player), account] += change
        for player in players:
            agrees = self._balances[player] == self.state.money.accounts[player].balance
            require(agrees, "a balance is not the sum of its postings")
        for name, books in self.state.money.books.items():
            for account in (ledger.CASHIER, ledger.STAKES, ledger.PRISON, ledger.HOUSE):
                require(self._books[name, account] == getattr(books, account), "the books differ")


def audit(
    reader: JournalReader,
    *,
    head: bytes | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Findings:
    """Raises JournalError, naming the first fault. What is appended meanwhile is left out."""
    try:
        with closing(UsedIds()) as ids:
            findings = _follow(reader, Auditor(reader, ids), head, progress)
        (verdict,) = reader.database.execute("PRAGMA integrity_check(1)").fetchone()
    except BrokenChainError as error:
        raise JournalError(f"The journal's chain is broken: {error}.") from None
    except sqlite3.DatabaseError as error:
        raise schema.damaged(reader.path, error) from None
    if verdict != "ok":
        raise schema.damaged(reader.path, verdict.splitlines()[-1])
    return findings


def _follow(
    reader: JournalReader,
    auditor: Auditor,
    wanted: bytes | None,
    progress: Callable[[int, int], None],
) -> Findings:
    short_cuts = _ShortCuts(reader)
    end = short_cuts.head
    for row in chained_rows(reader):
        if row.position > end.position:
            break
        try:
            auditor.see(row)
            short_cuts.see(row)
            if row.position == end.position:
                auditor.finish()
        except (
            FaultError,
            msgspec.DecodeError,
            LookupError,
            ValueError,
            AssertionError,
            RefusedError,
        ) as fault:
            raise JournalError(
                f"Entry {row.position} ({row.kind}) is wrong: {str(fault).rstrip('.')}."
            ) from None
        if row.hash == wanted:
            wanted = None
        if row.position % PROGRESS_EVERY == 0:
            progress(row.position, end.position)
    if short_cuts.position > end.position:
        raise BrokenChainError(f"the entries after {end.position} were removed")
    if wanted is not None:
        raise JournalError(
            f"No entry has the hash {wanted.hex()}: the journal was cut short, rewritten, "
            "or restored from an older backup."
        )
    short_cuts.check(auditor.state, list(auditor.payments.unpaid.values()))
    accounts = len(auditor.state.money.accounts.in_memory)
    return Findings(end.position, auditor.coups, accounts, end.hash.hex())


class _ShortCuts:
    """The state that a start would make from the snapshot and the stored accounts; the outbox."""

    def __init__(self, reader: JournalReader) -> None:
        self._state: State | None = None
        self._outbox: list[Unpaid] | None = None
        self._is_sound = True
        reader.database.execute("BEGIN")
        try:
            self.head, self.position = reader.head(), snapshots.snapshot_position(reader)
            if snapshot := snapshots.read_snapshot(reader):
                self._state, money = snapshot.state, snapshot.state.money
                stored = snapshots.stored_accounts(reader.database)
                money.accounts = Accounts(stored | money.accounts.in_memory)
            if outbox.exists(reader.database) and not (snapshot and snapshot.rebuilding):
                self._outbox = outbox.select(reader.database, "TRUE")
                self._is_sound = outbox.is_filed_rightly(reader.database)
        except (snapshots.UnsoundSnapshotError, msgspec.DecodeError, TypeError):
            self._is_sound = False
        finally:
            reader.database.execute("ROLLBACK")

    def see(self, row: Row) -> None:
        if self._state and row.position > self.position and row.kind != PUBLIC:
            apply(self._state, decode_event(row.kind, row.body), row.at_ms)

    def check(self, true: State, unpaid: list[Unpaid]) -> None:
        if not (self._is_sound and self._state in (None, true) and self._outbox in (None, unpaid)):
            raise JournalError(
                "The entries are sound, but the snapshot, the stored accounts or the outbox "
                "differ: stop the table, and start it with `croupier serve --rebuild`."
            )
