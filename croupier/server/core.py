"""The table's core: decide, apply, commit, and only then tell anyone.

Invariants:
- No effect leaves `step` before its transaction is durable, and replicated if the table waits.
- Between steps, `state` is exactly what the journal holds, less any commit that is pending.
- A pending commit is never refused or decided again, and no other follows it until it is released.
- A reading is kept until it is durable, through any number of failed commits.
- The clock, the shuffle and the journal are passed in, so that a seed can replay a night.
"""

import contextlib
import sqlite3
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple, Protocol, TypeAlias

import msgspec
import structlog

from croupier.errors import RefusedError
from croupier.journal.history import END, History
from croupier.journal.reader import Head
from croupier.journal.schema import Row
from croupier.journal.writer import Journal
from croupier.locales.phrases import Phrase
from croupier.money.accounts import is_at_casino
from croupier.money.payments import Result
from croupier.money.resettlement import Work
from croupier.server import announcer, previews, views
from croupier.server.amendments import PLAYERS_A_STEP, Amendments
from croupier.server.casino_work import CasinoWork, FinalAnswer
from croupier.server.notices import Notices
from croupier.server.prison_tally import PrisonTally
from croupier.table import attendance, cashier, corrections, picture, readings, system, witnessing
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.apply import apply
from croupier.table.commands import READER, SYSTEM, WALLET, WITNESS, Actor, PlaceSlip
from croupier.table.context import Attributed, Context, SystemDecision, actor_of, out_of_turn
from croupier.table.decide import authorise, decide
from croupier.table.holds import survey
from croupier.table.slips import take_slip
from croupier.table.state import Camera, Seal
from croupier.wire import private
from croupier.wire.public import PublicEvent
from croupier.wire.times import timestamp
from croupier.wire.views import ReplicaView
from drivers.reading import Reading

RETRY_MS: Final = 500
MAX_DECISIONS: Final = 1_000
MAX_REPEATS: Final = 1_000

Ticket: TypeAlias = Hashable
"""Whatever the caller needs to get an answer back to whoever asked."""

_STOPPED: Final = Phrase("The table has stopped. The journal cannot be written: {cause}.")
_NO_REPLICA: Final = Phrase("The table has stopped. {cause}")
_NOT_LOST: Final = Phrase("The table has no replica that needs to be filled.")
_UNDECIDED: Final = Phrase("The table could not decide that: see its log.")

_encode: Final = msgspec.json.Encoder().encode
_log = structlog.get_logger()


class GivenCommand(NamedTuple):
    ticket: Ticket
    actor: Actor
    command: cmd.Command
    step: int | None = None


class Inputs(NamedTuple):
    """Taken in this order, with whatever deadline has passed just after the readings."""

    decisions: Sequence[SystemDecision] = ()
    readings: Sequence[Reading] = ()
    commands: Sequence[GivenCommand] = ()
    slips: Sequence[tuple[Ticket, PlaceSlip]] = ()
    card_waits: Callable[[], object] = bool
    """Once it is true no more slips are taken."""
    urgent: bool = False
    """No other work is added to this step: no correction, snapshot or storing of accounts."""
    results: Sequence[Result] = ()
    """From casinos. They are taken just before the slips, and like them give way to a card."""
    witnessed: Sequence[Reading] = ()
    """The witness's readings, which are taken just after the shoe's."""


@dataclass(slots=True)
class Effects:
    events: list[ev.Event] = field(default_factory=list)
    public: list[bytes] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    """Now durable, so that the reader may be answered."""
    witnessed: list[Reading] = field(default_factory=list)
    replies: list[tuple[Ticket, object]] = field(default_factory=list)
    """For each command, now or in a later step: its data, None, or a RefusedError. Data that takes
    long to make comes as `Work`, to be done when no card is waiting. `Seated` comes back
    as it is, once it has been allowed, since only the caller knows who is connected."""
    answers: list[tuple[Ticket, private.Private]] = field(default_factory=list)
    slips_left: int = 0
    """So many of the last slips gave way to a card, and must be offered again."""
    notices: list[Iterable[tuple[str, private.Private]]] = field(default_factory=list)
    """Those of each event that has any, made only as they are taken."""
    new_slips: list[tuple[Ticket, ev.SlipAccepted]] = field(default_factory=list)
    final_answers: list[FinalAnswer] = field(default_factory=list)
    """To casinos' players, whose slips are not in `answers` or `new_slips`."""
    results: list[Result] = field(default_factory=list)
    """The first so many, which were taken. The rest must be offered again."""
    results_pending: int = 0
    """So many were taken into a commit that is pending."""


class Replica(Protocol):
    def offer(self, head: int, rows: Sequence[Row], previous: bytes) -> None:
        """The journal now ends at `head`. It blocks, briefly, if the table waits for it.

        `rows` are the last commit's, if known, and `previous` is the hash before them.
        """

    def obstacle(self) -> str | None:
        """Why the table may not go on, nor release what it last offered."""

    def allow_refill(self) -> None: ...

    def view(self) -> ReplicaView: ...


class Core:
    def __init__(
        self, journal: Journal, shuffle: Callable[[], Seal], players_a_step: int = PLAYERS_A_STEP
    ) -> None:
        self.journal = journal
        self.on_release: Callable[[Head], None] = lambda _: None
        """Told where each commit ends, before any of its effects leaves."""
        self.stopped: str | None = None
        """Why the journal or the replica cannot be written, while it cannot."""
        self.replica: Replica | None = None
        self.vacant_since: int | None = None
        """When the last croupier signed out, unless one is signed in."""
        self.camera: Camera | None = None
        """The latest word of it, which each step brings the journal level with."""
        self._shuffle, self._players_a_step = shuffle, players_a_step
        self._decisions: list[SystemDecision] = []
        self._readings: list[Reading] = []
        self._witnessed: list[Reading] = []
        self.stop_refusal = RefusedError("journal_stopped", _STOPPED, cause="")
        self._retry_at = self._now = 0
        self._effects = Effects()
        self._pending: Effects | None = None
        """Of the commit that the replica has yet to acknowledge."""
        self._repeats: deque[GivenCommand] = deque(maxlen=MAX_REPEATS)
        """Those that ask again for what is pending."""
        self._load()
        self._released = journal.position

    def attach(self, replica: Replica, released: int, now: int) -> None:
        """Entries beyond `released` are pending, until the replica has them."""
        self.replica, self._released = replica, released
        replica.offer(self.journal.position, (), b"")
        if (obstacle := replica.obstacle()) and released < self.journal.position:
            self._stop_for_replica(obstacle, now)
            self._hold_back(Effects())
        else:
            self._release()

    def context(self, actor: Actor, now: int) -> Context:
        return Context(self.state, self.view, actor, now, self.journal, self._shuffle)

    def next_deadline(self) -> int | None:
        """When `step` must next be called, with inputs or without."""
        if self.stopped:
            return self._retry_at
        deadlines = (
            system.next_deadline(self.state),
            attendance.next_review(self.state, self.vacant_since),
            self._casinos.next_deadline(),
            self._lag_ends,
        )
        return min((each for each in deadlines if each is not None), default=None)

    @property
    def has_work(self) -> bool:
        """Whether `step` should be called again at once."""
        is_due = self.state.money.accounts.idle or self.journal.is_snapshot_due(self.state)
        return not self.stopped and bool(self._amendments or is_due or self._casinos.has_work)

    @property
    def unrecorded(self) -> Sequence[Reading]:
        """The shoe's readings that are in no commit, and would be lost with this process."""
        return self._readings

    def step(self, inputs: Inputs, now: int) -> Effects:
        self._decisions += inputs.decisions[: MAX_DECISIONS - len(self._decisions)]
        self._readings += inputs.readings
        self._witnessed += inputs.witnessed
        if self.stopped and self._retry_at - RETRY_MS <= now < self._retry_at:
            return self._turn_away(inputs)
        if self.replica and (obstacle := self.replica.obstacle()):
            self._stop_for_replica(obstacle, now)
            return self._turn_away(inputs, self._amendments.give_up())
        if self._pending is not None:
            return self._release_pending(self._pending, inputs, now)
        self._effects = effects = Effects()
        self._now, under_way, previous = now, self._amendments.tickets(), self.journal.hash
        try:
            self._work(inputs, now)
            self.journal.commit()
        except sqlite3.Error as error:
            self.stopped = f"The journal cannot be written: {error}."
            self.stop_refusal = RefusedError("journal_stopped", _STOPPED, cause=str(error))
            self._retry_at = now + RETRY_MS
            self._load()
            if self.replica and self.journal.position > self._released:  # It was stored after all.
                self.replica.offer(self.journal.position, (), b"")
                self._hold_back(Effects())
            return self._turn_away(inputs, under_way)
        effects.readings, effects.witnessed = self._readings, self._witnessed
        self.stopped, self._decisions, self._readings, self._witnessed = None, [], [], []
        self._repeats.clear()
        if self.replica and self.journal.last_commit:
            self.replica.offer(self.journal.position, self.journal.last_commit, previous)
            if obstacle := self.replica.obstacle():
                self._stop_for_replica(obstacle, now)
                return self._leave_pending(effects, inputs)
        self._release()
        return effects

    def _release(self) -> None:
        self._released = self.journal.position
        self.on_release(Head(self.journal.position, self.journal.seq, self.journal.hash))

    def _stop_for_replica(self, obstacle: str, now: int) -> None:
        self.stopped, self._retry_at = obstacle, now + RETRY_MS
        self.stop_refusal = RefusedError("journal_stopped", _NO_REPLICA, cause=obstacle)

    def _hold_back(self, effects: Effects) -> None:
        self._pending = effects
        self._load(self._released)

    def _leave_pending(self, effects: Effects, inputs: Inputs) -> Effects:
        """What may be said meanwhile. Its own commands are answered when it is released."""
        looking = [given for given in inputs.commands if given.command == cmd.Status()]
        tickets = {given.ticket for given in looking}
        effects.replies = [reply for reply in effects.replies if reply[0] not in tickets]
        meanwhile = self._turn_away(inputs._replace(commands=looking), self._amendments.give_up())
        meanwhile.results_pending = len(effects.results)
        self._hold_back(effects)
        return meanwhile

    def _release_pending(self, effects: Effects, inputs: Inputs, now: int) -> Effects:
        """A step of its own, so that no snapshot or stored account is of a pending commit."""
        meanwhile = self._turn_away(inputs._replace(slips=()))
        self._pending, self._retry_at = None, now
        self._load()
        self._release()
        effects.replies += meanwhile.replies
        effects.slips_left = len(inputs.slips)
        return effects

    def _load(self, until: int = END) -> None:
        self.state = self.journal.load(until)
        self.view = survey(self.state)
        self._glance = announcer.glance(self.state, self.view)
        self._amendments = Amendments(self._players_a_step)
        self.prison = PrisonTally(self.state)
        self.notices = Notices(self.state.money, self.journal)
        self.voided = self._last_voided()
        """How the last coup ended, whenever that was by a void."""
        self._waiting_at: int | None = None
        self._lag_ends: int | None = None
        self._casinos = CasinoWork(self.state, self.journal, self._record)

    def _last_voided(self) -> ev.Voided | None:
        if not self.state.recent or self.state.recent[-1].was_confirmed:
            return None
        voids = self.journal.events_of(self.state.recent[-1].coup, ev.Voided)
        return next((event for _, event in voids), None)

    def _turn_away(self, inputs: Inputs, under_way: Iterable[Ticket] = ()) -> Effects:
        replies: list[tuple[Ticket, object]] = [(ticket, self.stop_refusal) for ticket in under_way]
        for given in inputs.commands:
            if self._repeats_the_pending(given):
                self._repeats.append(given)
            else:
                replies.append((given.ticket, self._reply_while_stopped(given)))
        return Effects(
            replies=replies,
            # Not refused: an earlier copy of the slip may stand, and a refusal must be recorded.
            answers=[(ticket, private.Pending(slip.id)) for ticket, slip in inputs.slips],
        )

    def _repeats_the_pending(self, given: GivenCommand) -> bool:
        command = given.command
        if self._pending is None or not isinstance(command, cashier.MoneyCommand):
            return False
        ref, whole = cashier.ref_of(command), History(self.journal.database, self.journal.path)
        with contextlib.suppress(sqlite3.Error):
            return self.journal.recall(ref) is None and whole.recall(ref) is not None
        return False

    def _reply_while_stopped(self, given: GivenCommand) -> RefusedError | None:
        if isinstance(given.command, cmd.RefillReplica):
            try:
                authorise(self.context(given.actor, self._now), given.command)
                events = self._allow_refill()
            except RefusedError as refusal:
                return refusal
            self._decisions.append(Attributed(given.actor, lambda _: events))
            return None
        return None if given.command == cmd.Status() else self.stop_refusal

    def _allow_refill(self) -> list[ev.Event]:
        if not (self.replica and self.replica.view().needs_refill):
            raise out_of_turn(_NOT_LOST)
        self.replica.allow_refill()
        return [ev.ReplicaRefilled(self.state.coup)]

    def _work(self, inputs: Inputs, now: int) -> None:
        if self.replica:  # What is stored must be as released, and this commit may not be.
            self._store_idle_accounts(inputs)
        if not inputs.urgent and self.journal.is_snapshot_due(self.state):
            self.journal.take_snapshot(self.state)
        for decision in self._decisions:
            actor = actor_of(decision)
            self._happen(actor, decision(self.context(actor, now)), now)
        self._casinos.hold_after_a_restore(now)
        if self.stopped:
            self._happen(
                SYSTEM, system.resume_journal(self.context(SYSTEM, now), self.stopped), now
            )
        for reading in self._readings:
            self._happen(READER, readings.read(self.state, reading), now)
        for reading in self._witnessed:
            self._happen(WITNESS, witnessing.read(self.state, reading), now)
        if self.camera is not None:
            self._happen(SYSTEM, picture.review(self.state, self.camera), now)
        if self._lag_ends is not None and self._lag_ends <= now:
            self._happen(SYSTEM, [ev.WitnessLagged(self.state.coup)], now)
        deadline = system.next_deadline(self.state)
        if deadline is not None and deadline <= now:
            self._casinos.refuse_overdue(now)
            self._happen(SYSTEM, system.on_deadline(self.context(SYSTEM, now)), now)
        if self._amendments and not inputs.urgent:
            self._amendments.advance(self._effects.replies.append)
        for given in (*self._repeats, *inputs.commands):
            self._obey(given, now)
        self._happen(SYSTEM, attendance.review(self.context(SYSTEM, now), self.vacant_since), now)
        self._take_from_players(inputs, now)
        if not (inputs.urgent or inputs.card_waits()):
            self._casinos.refuse_overdue(now, self._players_a_step // 3 + 1)
            self._happen(SYSTEM, self._casinos.due_surrender(now), now)
            self._casinos.order_payments(self._players_a_step // 3 + 1)
        if not self.replica:
            self._store_idle_accounts(inputs)

    def _store_idle_accounts(self, inputs: Inputs) -> None:
        # A correction brings in the accounts that it needs, so they must stay until it is done.
        if not (inputs.urgent or self._amendments):
            self.journal.store_idle_accounts(self.state)

    def _take_from_players(self, inputs: Inputs, now: int) -> None:
        for result in inputs.results:
            self._casinos.take_result(result, now)
            self._effects.results.append(result)
            if inputs.card_waits():
                break
        if inputs.slips:
            self.journal.expect([ev.slip_ref(slip.player, slip.id) for _, slip in inputs.slips])
        for taken, (ticket, slip) in enumerate(inputs.slips, start=1):
            self._take_slip(ticket, slip, now)
            if inputs.card_waits():
                self._effects.slips_left = len(inputs.slips) - taken
                break

    def _obey(self, given: GivenCommand, now: int) -> None:
        if isinstance(given.command, (cmd.Confirm, cmd.Open)):
            self._casinos.refuse_overdue(now)  # Each slip is answered within its coup.
        context, replies = self.context(given.actor, now), self._effects.replies
        try:
            authorise(context, given.command)
            decided = self._consider(context, given)
        except Exception as error:
            decided = [], self._refusal(given, error)
        if decided is not None:
            self._happen(given.actor, decided[0], now)
            replies.append((given.ticket, decided[1]))
        elif len(self._amendments) == 1:  # Most are small, and need no further step.
            self._amendments.advance(replies.append)

    def _consider(
        self, context: Context, given: GivenCommand
    ) -> tuple[list[ev.Event], object] | None:
        """The events and the reply, or None if they are left to be worked out."""
        command = given.command
        if isinstance(command, cmd.Status):
            return [], None
        if isinstance(command, cmd.RefillReplica):
            return self._allow_refill(), None
        if isinstance(command, cmd.Seated):
            return [], command
        if isinstance(command, cmd.Balance):
            player = cashier.require_known_account(self.state, command.account)
            return [], views.player_view(self.state, player)
        if isinstance(command, cashier.MoneyCommand):
            if earlier := cashier.earlier_receipt(self.journal, command):
                return [], views.receipt(earlier)
            (receipt,) = decide(context, command, given.step)
            assert isinstance(receipt, cashier.Receipt)
            return [receipt], views.receipt(receipt)
        if isinstance(command, cmd.Amendment) and corrections.needs_work(self.state, command):
            self._amendments.add(given.ticket, self._amend(given, command))
            return None
        events = decide(context, command, given.step)
        if isinstance(command, cmd.Seen):
            return events, bool(events)
        if isinstance(command, cmd.EraseChat):
            return events, command  # It is answered once the office has done it.
        is_amendment = isinstance(command, cmd.Amendment)
        return events, previews.preview(events, self.state.rules) if is_amendment else None

    def _amend(self, given: GivenCommand, command: cmd.Amendment) -> Work[object]:
        try:
            events = yield from corrections.work_out(
                lambda: self.context(given.actor, self._now), command
            )
        except Exception as error:
            return self._refusal(given, error)
        if not command.preview:
            self._happen(given.actor, events, self._now)
        elif isinstance(events[0], ev.FeltCorrected):
            return previews.preview_in_play(events[0], self.state)
        return previews.preview(events, self.state.rules)

    def _refusal(self, given: GivenCommand, error: Exception) -> RefusedError:
        command = given.command
        if isinstance(error, sqlite3.Error):
            raise error
        if not isinstance(error, RefusedError):
            # Deciding changes nothing, so a fault in it need not stop the table.
            _log.exception("a command could not be decided", command=command.name)
            return RefusedError("internal_error", _UNDECIDED)
        # A screen previews each pause in the typing, which is no attempt to change anything.
        only_looking = isinstance(command, cmd.Amendment) and command.preview
        if given.actor.role != "player" and (error.code == "wrong_role" or not only_looking):
            refused = ev.CommandRefused(self.state.coup, command.name, error.code)
            self._happen(given.actor, [refused], self._now)
        return error

    def _take_slip(self, ticket: Ticket, slip: PlaceSlip, now: int) -> None:
        """The short way, since a slip changes no card or hold and is no public news."""
        effects = self._effects
        event, is_new = take_slip(self.state, slip, self.journal)
        if is_new:
            self.journal.append(now, slip.player, event)
            apply(self.state, event, now)
            effects.events.append(event)
        if isinstance(event, ev.SlipAwaited):
            self._casinos.await_answer(ticket, slip.player, slip.id, now)
        elif is_at_casino(slip.player):
            effects.final_answers.append(FinalAnswer(event, [ticket], is_new=False))
        elif isinstance(event, ev.SlipRefused):
            effects.answers.append((ticket, announcer.answer_to(event, None)))
        else:
            effects.answers.append((ticket, announcer.answer_to(event, event.balance)))
            if is_new:
                effects.new_slips.append((ticket, event))

    def _record(self, decision: Iterable[ev.Event]) -> None:
        """The short way too, for what the table does with casinos."""
        for event in list(decision):
            self.journal.append(self._now, WALLET.name, event)
            apply(self.state, event, self._now)
            self._effects.events.append(event)
            self.prison.notice(event)
            if isinstance(event, (ev.SlipAccepted, ev.SlipRefused)):
                tickets = self._casinos.tickets_of(event)
                self._effects.final_answers.append(FinalAnswer(event, tickets, is_new=True))
            elif notices := announcer.notices(event, self.state):
                self._effects.notices.append(notices)

    def _happen(self, actor: Actor, decision: Iterable[ev.Event], now: int) -> None:
        """Record a decision's events, and then whatever the table must do on account of them."""
        events = list(decision)
        if not events:
            return
        kept = []
        while events:
            for event in events:
                self.journal.append(now, actor.name, event)
                apply(self.state, event, now)
                if notices := announcer.notices(event, self.state):
                    self._effects.notices.append(notices)
                if notices := self.notices.news(event):
                    kept.append(notices)
                self._casinos.notice(event)
                self.prison.notice(event)
                if isinstance(event, ev.ClockStepped):
                    self._waiting_at = None
                    self.vacant_since = self.vacant_since and self.vacant_since + event.by_ms
                elif isinstance(event, ev.Voided):
                    self.voided = event
            for event in events:
                self._publish(announcer.announce(event, self.journal.hash), now)
            self._effects.events += events
            self.view = survey(self.state)
            actor, events = SYSTEM, list(system.follow_up(self.context(SYSTEM, now)))
        self._effects.notices += kept  # After the balances that they explain.
        self._casinos.review_prison()
        self._time_the_witness(now)
        before, self._glance = self._glance, announcer.glance(self.state, self.view)
        self._publish(announcer.changes(before, self._glance, self.state), now)

    def _time_the_witness(self, now: int) -> None:
        """Each card has the whole lag, from when the one before it was agreed."""
        if (waiting_at := witnessing.waiting_at(self.state, self.view)) != self._waiting_at:
            self._waiting_at = waiting_at
            self._lag_ends = None if waiting_at is None else now + self.state.rules.witness_lag_ms

    def _publish(self, news: Iterable[PublicEvent], now: int) -> None:
        for event in news:
            event.table, event.epoch = self.state.rules.table, self.state.epoch
            event.seq, event.at = self.journal.seq + 1, timestamp(now)
            body = _encode(event)
            self.journal.append_public(now, body)
            self._effects.public.append(body)
