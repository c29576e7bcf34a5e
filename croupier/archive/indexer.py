"""Reading the journal into the index. What comes out does not depend on where the batches end."""

import json
import sqlite3
from collections.abc import Callable
from datetime import time
from typing import Any, Final

from msgspec import Struct

from croupier.alarms import casinos, flags, play, processes, staffing
from croupier.alarms.cause import Cause
from croupier.alarms.clips import ClipTrouble
from croupier.alarms.picture import PictureTrouble
from croupier.archive import alarms, names, store
from croupier.archive.bookkeeper import Bookkeeper
from croupier.archive.clips import ClipBook
from croupier.archive.coup_book import CoupBook
from croupier.archive.coups import INCIDENT_BITS, CoupRow
from croupier.archive.days import HOUR_MS, DayRow, GamingDays
from croupier.archive.gathered_alarms import GatheredAlarms
from croupier.archive.keying import keyed_by
from croupier.archive.narration import TOPIC_OF, topic_of
from croupier.archive.payment_book import PaymentBook
from croupier.game.coup import Outcome, outcome_of_cards
from croupier.journal.reader import JournalReader
from croupier.journal.schema import GENESIS
from croupier.money.accounts import account_key, books_of, is_at_casino
from croupier.table import events as ev
from croupier.table.commands import SYSTEM
from croupier.table.history import PastCoups
from croupier.table.staff import Listing
from croupier.wire.queries.replies import AlarmKind

ENTRIES_A_BATCH: Final = 10_000


class Progress(Struct):
    position: int = 0
    hash: bytes = GENESIS
    hour: int | None = None
    coup: int = 0
    """The last to have opened."""
    proving: bool = False
    picture_lost: bool = False
    time_zone: str = "UTC"
    day_starts: time = time(6)
    """As the journal then had them, so that a change of settings moves no past coup's day."""
    day: DayRow = DayRow()
    turn: tuple[int, str | None, int] | None = None
    """The first coup, the croupier and the day of the turn that is going on."""
    locks: dict[str, int] = {}
    """Until when each person is locked out."""


def progress_of(database: sqlite3.Connection) -> Progress:
    return store.load(database, "index", Progress)


class Indexer:
    """Its caller holds the transaction. After a failed one, make a new indexer."""

    def __init__(self, database: sqlite3.Connection, reader: JournalReader) -> None:
        self.progress = progress = progress_of(database)
        self._database, self._reader = database, reader
        self._days = GamingDays(progress.time_zone, progress.day_starts)
        self._coups = CoupBook(database)
        self._money = money = Bookkeeper(database, self._coups)
        self._payments = PaymentBook(database)
        self._clips = ClipBook(database, self._coups, money.had_stake)
        self._gathered = GatheredAlarms(database, reader)
        money.open_coup(PastCoups(reader).pay_table(progress.coup))
        money.recall_slips(reader.at(progress.position), progress.coup)
        self._folds: dict[type[ev.Event], Callable[[ev.Entry, Any], None]] = {
            ev.SettingsChanged: self._settings_changed,
            ev.RosterChanged: self._roster_changed,
            ev.DutyTaken: self._duty_taken,
            ev.HandedOver: self._duty_taken,
            ev.StaffLocked: self._staff_locked,
            ev.RolesClashed: self._roles_clashed,
            ev.ChildHung: self._child_hung,
            ev.PublisherReported: self._publisher_reported,
            ev.Unattended: self._idle,
            ev.Stalled: self._idle,
            ev.PictureLost: self._picture_changed,
            ev.PictureLive: self._picture_changed,
            ev.RecordingChanged: self._recording_changed,
            ev.Signalled: self._signalled,
            ev.SignalAnswered: self._signalled,
            ev.Blocked: self._blocked,
            ev.TableClosed: self._turn_ended,
            ev.ShoeChanged: self._cleared,
            ev.ProofStarted: self._cleared,
            ev.ShoeEnded: self._shoe_ended,
            ev.ProofEnded: self._proof_ended,
            ev.Opened: self._opened,
            ev.HoldsChanged: self._holds_changed,
            ev.Confirmed: self._confirmed,
            ev.Voided: self._voided,
            ev.FeltCorrected: self._felt_corrected,
            ev.Revised: self._revised,
            ev.Judged: self._judged,
            ev.Flagged: self._flagged,
            ev.Noted: self._noted,
            ev.Disputed: self._disputed,
            ev.DisputeAnswered: self._answered,
            ev.ClipSpaceLow: self._clip_trouble,
            ev.ClipsDelayed: self._clip_trouble,
            ev.AlarmAcknowledged: self._acknowledged,
            ev.SlipAccepted: money.slip_accepted,
            ev.Settled: money.settled,
            ev.Resettled: self._resettled,
            ev.Transferred: money.moved,
            ev.Adjusted: self._adjusted,
            ev.CashedOut: money.cashed_out,
            ev.PrisonCleared: money.prison_cleared,
            ev.Surrendered: money.surrendered,
            ev.PaymentsOrdered: self._payments.ordered,
            ev.PaymentMade: self._payment_made,
            ev.PaymentRefused: self._payment_refused,
            ev.PaymentWrittenOff: self._written_off,
            ev.DifferenceNetted: self._netted,
            ev.PaymentsHeld: self._payments_held,
            ev.CasinoReported: self._casino_reported,
        }
        self._kinds = tuple({*TOPIC_OF, *self._folds, *ClipBook.KINDS})

    def advance(self, limit: int) -> None:
        """Index one batch, up to a position that the journal has."""
        progress, database = self.progress, self._database
        last = min(limit, progress.position + ENTRIES_A_BATCH)
        logged = []
        for entry in self._reader.at(last).entries(progress.position, *self._kinds):
            if (hour := entry.at_ms // HOUR_MS) != progress.hour:
                progress.hour = hour
                mark = entry.position, hour, progress.coup
                database.execute("INSERT INTO hours VALUES (?, ?, ?)", mark)
            kind = type(entry.event)
            if fold := self._folds.get(kind):
                fold(entry, entry.event)
            if kind in ClipBook.KINDS:
                self._clips.note(entry)
            if kind in TOPIC_OF and (topic := topic_of(entry)):
                logged.append((entry.position, entry.at_ms, topic))
        database.executemany("INSERT INTO log VALUES (?, ?, ?)", logged)
        self._money.flush()
        self._coups.flush()
        self._payments.flush()
        self._gathered.flush()
        self._clips.flush()
        progress.position, progress.hash = last, self._reader.hash_at(last) or b""
        store.save(database, "index", progress)

    def _settings_changed(self, entry: ev.Entry, event: ev.SettingsChanged) -> None:
        progress, settings = self.progress, event.settings
        if event.rules.picture == "none":
            progress.picture_lost = False
            for subject in ("picture", "recording"):
                alarms.end(self._database, subject, entry.at_ms)
        if "table.time_zone" in settings:
            progress.time_zone = json.loads(settings["table.time_zone"])
            progress.day_starts = time.fromisoformat(json.loads(settings["table.day_starts"]))
            self._days = GamingDays(progress.time_zone, progress.day_starts)

    def _sound(
        self,
        entry: ev.Entry,
        cause: Callable[..., Cause],
        *facts: object,
        subject: str | None = None,
    ) -> None:
        alarms.sound(self._database, cause(entry.position, entry.at_ms, *facts), subject)

    def _roster_changed(self, entry: ev.Entry, event: ev.RosterChanged) -> None:
        locks = self.progress.locks
        for name, line in event.roster.items():
            listing = Listing.parse(line)
            if listing.role == "croupier":
                names.remember(self._database, "croupier", [name])
            # A lock that only ran out may have been seen by nobody, so its alarm stays open.
            if listing.status != "locked" and entry.at_ms < locks.pop(name, 0):
                alarms.end(self._database, f"locked {name}", entry.at_ms)

    def _staff_locked(self, entry: ev.Entry, event: ev.StaffLocked) -> None:
        self.progress.locks[event.name], subject = event.until, f"locked {event.name}"
        alarms.end(self._database, subject, entry.at_ms)
        self._sound(entry, staffing.Lock, event, subject=subject)

    def _roles_clashed(self, entry: ev.Entry, event: ev.RolesClashed) -> None:
        self._sound(entry, staffing.RoleClash, event)

    def _child_hung(self, entry: ev.Entry, event: ev.ChildHung) -> None:
        alarms.end(self._database, subject := f"hung {event.child}", entry.at_ms)
        self._sound(entry, processes.Hung, event, subject=subject)

    def _publisher_reported(self, entry: ev.Entry, event: ev.PublisherReported) -> None:
        alarms.end(self._database, subject := f"publisher {event.name}", entry.at_ms)
        if event.gone_at is not None:
            self._sound(entry, processes.PublisherGone, event, subject=subject)

    def _idle(self, entry: ev.Entry, event: ev.Unattended | ev.Stalled) -> None:
        alarms.end(self._database, subject := ev.kind_of(type(event)), entry.at_ms)
        if event.on:
            self._sound(entry, staffing.Idle, event, self._coup_in_play(), subject=subject)

    def _coup_in_play(self) -> int | None:
        row = self._coups.edit(self.progress.coup)
        return row.coup if row.coup and row.ended_ms is None else None

    def _picture_changed(self, entry: ev.Entry, event: ev.PictureLost | ev.PictureLive) -> None:
        alarms.end(self._database, "picture", entry.at_ms)
        self.progress.picture_lost = isinstance(event, ev.PictureLost)
        if self.progress.picture_lost:
            self._sound(entry, PictureTrouble, event, self._coup_in_play(), subject="picture")
            self._note_no_picture()

    def _note_no_picture(self) -> None:
        if self.progress.picture_lost and (coup := self._coup_in_play()):
            self._coups.edit(coup).incidents |= INCIDENT_BITS["no_picture"]

    def _recording_changed(self, entry: ev.Entry, event: ev.RecordingChanged) -> None:
        alarms.end(self._database, "recording", entry.at_ms)
        if not event.on:
            self._sound(entry, PictureTrouble, event, self._coup_in_play(), subject="recording")

    def _signalled(self, entry: ev.Entry, event: ev.Signalled | ev.SignalAnswered) -> None:
        alarms.end(self._database, "quiet_call", entry.at_ms)
        if isinstance(event, ev.Signalled):
            self._sound(entry, staffing.QuietCall, event, subject="quiet_call")

    def _blocked(self, _: ev.Entry, event: ev.Blocked) -> None:
        names.remember(self._database, "player", [event.player])
        self._database.execute("DELETE FROM blocks WHERE player = ?", (event.player,))
        if event.on:
            self._database.execute("INSERT INTO blocks VALUES (?)", (event.player,))

    def _duty_taken(self, _: ev.Entry, event: ev.DutyTaken | ev.HandedOver) -> None:
        self.progress.turn = None
        names.remember(self._database, "croupier", [event.croupier])
        if (row := self._coups.edit(self.progress.coup)).ended_ms is None:
            row.pass_to(event.croupier)

    def _turn_ended(self, _: ev.Entry, __: ev.Event) -> None:
        self.progress.turn = None

    def _cleared(self, entry: ev.Entry, event: ev.Event) -> None:
        self.progress.proving = isinstance(event, ev.ProofStarted)
        row = self._coups.edit(self.progress.coup)
        row.cleared = row.cleared or entry.position

    def _shoe_ended(self, entry: ev.Entry, event: ev.ShoeEnded) -> None:
        if event.seal is not None:
            shoe = event.shoe, entry.position
            self._database.execute("INSERT INTO revealed VALUES (?, ?)", shoe)

    def _proof_ended(self, entry: ev.Entry, event: ev.ProofEnded) -> None:
        self.progress.proving, proof = False, event.proof
        if proof.scanned and (
            proof.extra or proof.foreign_tags or len(proof.missing) > proof.unknown
        ):
            self._sound(entry, play.FailedProof, event)

    def _opened(self, entry: ev.Entry, event: ev.Opened) -> None:
        self.progress.coup = event.coup
        self._money.open_coup(PastCoups(self._reader).pay_table(event.coup))
        croupier = None if entry.actor == SYSTEM.name else entry.actor
        self._coups.add(CoupRow(event.coup, event.shoe, croupier, entry.at_ms))
        self._note_no_picture()

    def _holds_changed(self, _: ev.Entry, event: ev.HoldsChanged) -> None:
        for hold in () if self.progress.proving else event.holds:
            if hold != "no_picture":  # It comes between coups, and says nothing of the last.
                self._coups.edit(event.coup).incidents |= INCIDENT_BITS[hold]

    def _confirmed(self, entry: ev.Entry, event: ev.Confirmed) -> None:
        row = self._ended(entry, event)
        row.stand(
            event.cards, Outcome(event.black_total, event.red_total, event.winner, event.colour)
        )
        if keyed_by(self._reader, entry, event):
            row.incidents |= INCIDENT_BITS["keyed"]
            self._clips.keyed(entry, event)

    def _voided(self, entry: ev.Entry, event: ev.Voided) -> None:
        self._ended(entry, event).stand((), None)

    def _ended(self, entry: ev.Entry, event: ev.Ended) -> CoupRow:
        progress, row = self.progress, self._coups.edit(event.coup)
        row.ended_ms, row.position = entry.at_ms, entry.position
        row.pass_to(event.croupier)
        progress.day = self._days.row_for(entry.at_ms, progress.day)
        row.day = progress.day.key
        if progress.turn is None or progress.turn[1:] != (row.croupier, row.day):
            progress.turn = row.coup, row.croupier, row.day
        row.turn = progress.turn[0]
        return row

    def _felt_corrected(self, _: ev.Entry, event: ev.FeltCorrected) -> None:
        self._coups.edit(event.coup).incidents |= INCIDENT_BITS["corrected"]

    def _revised(self, _: ev.Entry, event: ev.Revised) -> None:
        row = self._coups.edit(event.coup)
        row.stand(event.cards, outcome_of_cards(event.cards))
        if event.cards:
            row.incidents |= INCIDENT_BITS["corrected"]

    def _judged(self, _: ev.Entry, event: ev.Judged) -> None:
        if event.judgement.act != "corrected":
            self._coups.edit(event.coup).incidents |= INCIDENT_BITS["judgement"]

    def _flagged(self, entry: ev.Entry, event: ev.Flagged) -> None:
        self._sound(entry, flags.Flag, event)

    def _noted(self, _: ev.Entry, event: ev.Noted) -> None:
        self._coups.edit(event.coup).incidents |= INCIDENT_BITS["noted"]

    def _disputed(self, entry: ev.Entry, event: ev.Disputed) -> None:
        self._coups.edit(event.coup).incidents |= INCIDENT_BITS["disputed"]
        self._sound(entry, play.Dispute, event)

    def _answered(self, entry: ev.Entry, event: ev.DisputeAnswered) -> None:
        for query in event.queries:
            alarms.answer(self._database, entry, query)

    def _clip_trouble(self, entry: ev.Entry, event: ev.ClipSpaceLow | ev.ClipsDelayed) -> None:
        subject = ev.kind_of(type(event))
        alarms.end(self._database, subject, entry.at_ms)
        if event.on if isinstance(event, ev.ClipSpaceLow) else event.cause:
            self._sound(entry, ClipTrouble, event, subject=subject)

    def _acknowledged(self, entry: ev.Entry, event: ev.AlarmAcknowledged) -> None:
        alarms.acknowledge(self._database, entry.position, event.alarm)
        self._gathered.acknowledged(event.alarm)

    def _resettled(self, entry: ev.Entry, event: ev.Resettled) -> None:
        self._money.resettled(entry, event)
        for difference in event.differences:
            self._watch_balance(entry, difference)

    def _adjusted(self, entry: ev.Entry, event: ev.Adjusted) -> None:
        self._money.moved(entry, event)
        self._watch_balance(entry, event)

    def _watch_balance(self, entry: ev.Entry, change: ev.Difference | ev.Adjusted) -> None:
        if change.cents < 0 and change.balance < 0 and not is_at_casino(change.player):
            coup = entry.event.coup if isinstance(entry.event, ev.CoupEvent) else None
            money = change.player, change.cents, change.balance
            self._sound(entry, play.NegativeBalance, *money, entry.actor, coup)

    def _payment_made(self, entry: ev.Entry, event: ev.PaymentMade) -> None:
        self._payments.ended(entry, event)
        self._money.paid(event)

    def _payment_refused(self, entry: ev.Entry, event: ev.PaymentRefused) -> None:
        self._payments.ended(entry, event)
        if not (payment := event.payment).is_stake:
            kind: AlarmKind = "debt" if payment.kind == "debit" else "refused_payment"
            books = books_of(payment.player)
            self._gathered.add(entry.position, kind, books, payment.id, payment.cents)

    def _written_off(self, entry: ev.Entry, event: ev.PaymentWrittenOff) -> None:
        self._payments.ended(entry, event)
        self._money.written_off(entry, event)

    def _netted(self, entry: ev.Entry, event: ev.DifferenceNetted) -> None:
        self._payments.ended(entry, event)
        self._money.netted(entry, event)

    def _payments_held(self, entry: ev.Entry, _: ev.PaymentsHeld) -> None:
        if counts := self._payments.count_unpaid():
            self._sound(entry, casinos.HeldPayments, counts)

    def _casino_reported(self, entry: ev.Entry, event: ev.CasinoReported) -> None:
        if event.fault:
            books = account_key("", event.casino, "")
            self._gathered.add(entry.position, "failing_casino", books, str(entry.position))
