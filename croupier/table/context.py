"""What every decision is given, and the checks that many share.

A decision is a generator of events. It refuses, if at all, before its first, and changes nothing
itself. So whether a move is allowed can be asked by taking that first event and dropping it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple, TypeAlias, TypeVar

from croupier.errors import RefusedError
from croupier.locales.phrases import Phrase
from croupier.locales.wording import Value, wording_of
from croupier.table.commands import SYSTEM, Actor, Command
from croupier.table.events import Event
from croupier.table.history import History
from croupier.table.holds import Survey
from croupier.table.state import FinishedCoup, Hold, Phase, Seal, State

Events: TypeAlias = Iterator[Event]
_C = TypeVar("_C", bound=Command)
_Decision: TypeAlias = Callable[["Context", _C], Events]

_PHASES: Final[dict[Phase, Phrase]] = {
    "idle": Phrase("no coup is in play"),
    "betting": Phrase("betting is open"),
    "dealing": Phrase("the Red row is not complete"),
    "dealt": Phrase("the coup awaits confirmation"),
    "closed": Phrase("the table is closed"),
    "proving": Phrase("a shoe is being proved"),
}
_HOLDS: Final[dict[Hold, Phrase]] = {
    "unread_card": Phrase("unread_card"),
    "suspected_repeat": Phrase("suspected_repeat"),
    "impossible_card": Phrase("impossible_card"),
    "stray_card": Phrase("stray_card"),
    "check_cards": Phrase("check_cards"),
    "supervisor_called": Phrase("supervisor_called"),
    "witness_disagrees": Phrase("witness_disagrees"),
    "no_picture": Phrase("no_picture"),
}
"""In English a refusal names them as scripts know them."""


class Context(NamedTuple):
    state: State
    view: Survey
    actor: Actor
    now: int
    history: History
    shuffle: Callable[[], Seal]

    def require_phase(self, doing: Phrase, *phases: Phase) -> None:
        if self.view.phase not in phases:
            message = Phrase("You cannot {doing} now: {because}.")
            raise out_of_turn(message, doing=doing, because=_PHASES[self.view.phase])

    def require_no_hold(self, doing: Phrase) -> None:
        if holds := self.view.holds:
            message = Phrase("You cannot {doing} while the table is held ({holds}).")
            named = listed(Phrase("{first}, {second}"), [_HOLDS[hold] for hold in holds])
            raise RefusedError("table_held", message, doing=doing, holds=named)

    def require_other_than_dealers(self, coup: State | FinishedCoup) -> None:
        if self.actor.name in (coup.croupier, *coup.relieved):
            raise RefusedError(
                "dealt_it", Phrase("You dealt this coup, so another supervisor must do this.")
            )

    def require_supervisor(self, message: Phrase, **values: Value) -> None:
        if self.actor.role == "croupier":
            raise RefusedError("needs_supervisor", message, **values)


SystemDecision: TypeAlias = Callable[[Context], Iterable[Event]]
"""Something that the table itself must record, such as its start or a sign-in."""


@dataclass(frozen=True)
class Attributed:
    """A system decision that is recorded under another name than the table's."""

    actor: Actor
    decision: SystemDecision

    def __call__(self, context: Context) -> Iterable[Event]:
        return self.decision(context._replace(actor=self.actor))


def actor_of(decision: SystemDecision) -> Actor:
    return decision.actor if isinstance(decision, Attributed) else SYSTEM


DECISIONS: Final[dict[type[Command], Callable[[Context, Any], Events]]] = {}


def decides(command: type[_C]) -> Callable[[_Decision[_C]], _Decision[_C]]:
    def register(decision: _Decision[_C]) -> _Decision[_C]:
        DECISIONS[command] = decision
        return decision

    return register


def out_of_turn(message: Phrase, **values: Value | Phrase) -> RefusedError:
    return RefusedError("out_of_turn", message, **values)


def listed(pair: Phrase, items: Sequence[Phrase]) -> Value | Phrase:
    """`pair` joins a `first` and a `second`."""
    first, *rest = items
    return wording_of(pair, first=first, second=listed(pair, rest)) if rest else first


def require_reason(text: str) -> str:
    if not text.strip():
        raise RefusedError("no_reason", Phrase("Give a reason."))
    return text.strip()
