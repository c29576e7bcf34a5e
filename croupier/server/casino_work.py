"""The core's work for casinos' players: slips, wallets' answers, and ending their rounds.

All that it must do can be found again from the state, so none of it is lost with the process.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import cache
from itertools import islice
from typing import Final, NamedTuple

from croupier.journal.writer import Journal
from croupier.money import ordering
from croupier.money.payments import Payment, Result
from croupier.money.settlement import in_entries
from croupier.table import casino_slips, casinos
from croupier.table import events as ev
from croupier.table.slips import Answer
from croupier.table.state import State

MAX_COPIES: Final = 8
"""Of one slip, waiting for its answer. The earlier ones have been told that it is pending."""
_OF_PRISON: Final = (ev.Settled, ev.Resettled, ev.Surrendered, ev.TableOpened)


class FinalAnswer(NamedTuple):
    answer: Answer
    tickets: list[Hashable]
    """Of each copy of the slip that awaits it. After a restart there are none."""
    is_new: bool


class CasinoWork:
    """`record` journals and applies events that change no card, hold or phase."""

    def __init__(
        self, state: State, journal: Journal, record: Callable[[Iterable[ev.Event]], None]
    ) -> None:
        self._state, self._journal, self._record = state, journal, record
        self._rounds = rounds = state.money.rounds
        self._tickets: dict[tuple[str, str], list[Hashable]] = {}
        self._to_review = dict.fromkeys((*rounds.open, *rounds.differences))
        """The players who may be due a payment."""
        self._surrender = casinos.next_surrender(state, journal)
        self._prison_changed = self._restored = False

    @property
    def has_work(self) -> bool:
        return bool(self._to_review)

    def next_deadline(self) -> int | None:
        state = self._state
        if self._rounds.awaited and state.stage != "betting":
            return state.debits_until if state.stage == "dealing" else 0
        return self._surrender[0] if self._surrender and state.stage != "dealing" else None

    def notice(self, event: ev.Event) -> None:
        """Told of each event that did not come from here, once it has been applied."""
        if not self._rounds.seed:
            return
        self._restored |= isinstance(event, ev.Restored)
        self._prison_changed |= isinstance(event, _OF_PRISON)
        if isinstance(event, ev.Ended):
            self._to_review |= dict.fromkeys(self._rounds.open)
        elif isinstance(event, ev.Resettled):
            self._review(each.player for each in event.differences)
        elif isinstance(event, ev.Surrendered):
            self._review(each.player for each in event.surrenders)
        elif isinstance(event, ev.AccountChange):
            self._review([event.player])

    def review_prison(self) -> None:
        if self._prison_changed:
            self._surrender = casinos.next_surrender(self._state, self._journal)
        self._prison_changed = False

    def hold_after_a_restore(self, now: int) -> None:
        """Every round ends, but nothing is sent: the lost entries may have ended it another way."""
        if self._restored:
            self.refuse_overdue(now)
            self.order_payments()
            self._record([ev.PaymentsHeld()])
        self._restored = False

    def due_surrender(self, now: int) -> Iterable[ev.Event]:
        """Never between a close and its settlement, when the cards can be seen."""
        if self._surrender and self._surrender[0] <= now and self._state.stage != "dealing":
            return casinos.surrender(self._state, self._surrender[1])
        return ()

    def await_answer(self, ticket: Hashable, player: str, slip_id: str, now: int) -> None:
        tickets = self._tickets.setdefault((player, slip_id), [])
        tickets[:] = [*tickets[1 - MAX_COPIES :], ticket]
        self._advance(player, now)

    def tickets_of(self, answer: Answer) -> list[Hashable]:
        return self._tickets.pop((answer.player, answer.id), [])

    def take_result(self, result: Result, now: int) -> None:
        """One that is late, or comes twice, changes nothing."""
        state, player = self._state, result.player
        if (debit := self._rounds.debits.get(player)) and debit.id == result.id:
            if not casino_slips.is_overdue(state, debit.coup, now):
                self._record(casino_slips.on_result(state, debit, result))
            self._advance(player, now)
            return
        for unpaid in self._journal.unpaid(player, result.id) if result.id else ():
            if unpaid.status == "waiting" and result.refusal is None:
                self._record([ordering.made(state.money, unpaid.payment)])
            elif unpaid.status == "waiting" and result.refusal:
                self._record(
                    [ordering.refused(state.money, unpaid.payment, result.refusal, result.message)]
                )
            if player in self._rounds.differences:
                self._review([player])

    def refuse_overdue(self, now: int, most: int | None = None) -> None:
        state, awaited = self._state, self._rounds.awaited
        if awaited and state.stage != "betting" and casino_slips.is_overdue(state, state.coup, now):
            players = list(islice(reversed(awaited), most))
            for player in players:
                self._advance(player, now)
            self._review(players)

    def order_payments(self, most: int | None = None) -> None:
        if not self._to_review:
            return
        state, money, rounds = self._state, self._state.money, self._rounds
        count = len(self._to_review) if most is None else min(most, len(self._to_review))
        players = [self._to_review.popitem()[0] for _ in range(count)]
        was_confirmed = cache(lambda coup: bool(self._journal.of_coup(coup, ev.Confirmed)))
        payments: list[Payment] = []
        for player in players:
            # A round with a slip still to be refused is reviewed again after that.
            if not (slips := rounds.awaited.get(player)) or slips[0].coup > state.last_ended:
                ordered = rounds.ordered + len(payments)
                payments += ordering.endings(
                    money, player, state.last_ended, was_confirmed, ordered
                )
        self._record(ev.PaymentsOrdered(some) for some in in_entries(payments))
        for player in players:
            while player in rounds.differences and (
                event := ordering.next_difference(money, player, self._journal.unpaid(player))
            ):
                self._record([event])

    def _advance(self, player: str, now: int) -> None:
        while player in self._rounds.awaited and (
            events := casino_slips.next_step(self._state, player, now)
        ):
            self._record(events)

    def _review(self, players: Iterable[str]) -> None:
        rounds = self._rounds
        self._to_review |= {p: None for p in players if p in rounds.open or p in rounds.differences}
