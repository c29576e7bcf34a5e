"""What a decision may look up in the past, which the state does not keep."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count, takewhile
from typing import Protocol, TypeVar

from msgspec.structs import replace

from croupier.game.bets import PayTable
from croupier.money.prison import is_decided
from croupier.money.resettlement import Work, finish
from croupier.money.settlement import Settlement
from croupier.table import events as ev
from croupier.table.state import FinishedCoup

_E = TypeVar("_E", bound=ev.Event)


class History(Protocol):
    def recall(self, ref: str) -> ev.Event | None: ...

    def entry_of(self, ref: str) -> ev.Entry: ...

    def find(self, position: int) -> ev.Event | None: ...

    def of_coup(self, coup: int, *only: type[ev.Event]) -> list[ev.Entry]: ...

    def events_of(self, coup: int, kind: type[_E], after: int = 0) -> Iterator[tuple[int, _E]]: ...

    def coup_beside(self, coup: int, *, later: bool) -> int | None: ...

    def unpaid(self, player: str, payment_id: str | None = None) -> list[ev.Unpaid]: ...

    def unpaid_of(self, payment_or_round: str) -> list[ev.Unpaid]: ...


def as_ended(event: ev.Ended) -> FinishedCoup:
    cards = event.cards if isinstance(event, ev.Confirmed) else ()
    dealt = event.shoe, event.croupier, event.refill
    return FinishedCoup(event.coup, 1, cards, event.burns, *dealt, bool(cards), event.relieved)


def as_changed(finished: FinishedCoup, event: ev.Event) -> FinishedCoup:
    if isinstance(event, ev.Revised) and event.coup == finished.coup:
        return replace(finished, revision=event.revision, cards=event.cards, burns=event.burns)
    return replace(finished, burns=event.burns) if isinstance(event, ev.Burned) else finished


class PastCoups:
    """The finished coups. It remembers outcomes, so make a new one after any revision."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._settlements: dict[int, Settlement] = {}

    def find(self, coup: int) -> FinishedCoup | None:
        entries = self._history.of_coup(coup, ev.Confirmed, ev.Voided, ev.Revised, ev.Burned)
        finished = None
        for entry in entries:
            if isinstance(entry.event, ev.Ended):
                finished = as_ended(entry.event)
            elif finished:
                finished = as_changed(finished, entry.event)
        return finished

    def pay_table(self, coup: int) -> PayTable:
        in_force = [each.pay_table for each in self._pay_tables if each.first_coup <= coup]
        return in_force[-1] if in_force else ev.FORMAT_1_PAY_TABLE

    def settlement(self, coup: int) -> Settlement:
        if coup not in self._settlements:
            outcome = finished.outcome if (finished := self.find(coup)) else None
            self._settlements[coup] = Settlement(coup, outcome, self.pay_table(coup))
        return self._settlements[coup]

    def after(self, coup: int) -> int:
        """The next coup's number, or 0 if it has not ended."""
        later = self._history.coup_beside(coup, later=True)
        return later if later and self._history.of_coup(later, ev.Confirmed, ev.Voided) else 0

    def undecided_before(self, coup: int) -> list[int]:
        """The ties and void coups just before this one, oldest first."""
        coups: list[int] = []
        while coup := self._history.coup_beside(coup, later=False) or 0:
            if is_decided(self.settlement(coup).outcome):
                break
            coups.append(coup)
        return coups[::-1]

    def slips(self, coup: int) -> dict[str, ev.SlipAccepted]:
        """The slip that played for each player."""
        return finish(self.read_slips(coup))

    def read_slips(self, coup: int) -> Work[dict[str, ev.SlipAccepted]]:
        last = {}
        for _, slip in self._history.events_of(coup, ev.SlipAccepted):
            last[slip.player] = slip
            yield 1
        return {player: slip for player, slip in last.items() if slip.bets}

    def slip(self, player: str, slip_id: str) -> ev.SlipAccepted:
        slip = self._history.recall(ev.slip_ref(player, slip_id))
        assert isinstance(slip, ev.SlipAccepted), "every slip that played is in the journal"
        return slip

    def cash_outs(self, coup: int, after: int = 0) -> Iterator[tuple[int, str]]:
        for position, event in self._history.events_of(coup, ev.CashedOut, after):
            yield position, event.player

    def clearings(self, coup: int, after: int = 0) -> Iterator[tuple[int, ev.PrisonCleared]]:
        return self._history.events_of(coup, ev.PrisonCleared, after)

    def surrendered_up_to(self, coup: int) -> int:
        events = self._history.events_of(coup, ev.Surrendered)
        return max((event.up_to for _, event in events), default=0)

    @cached_property
    def _pay_tables(self) -> list[ev.PayTableSet]:
        recalled = (self._history.recall(ev.pay_table_ref(number)) for number in count(1))
        return [each for each in takewhile(bool, recalled) if isinstance(each, ev.PayTableSet)]
