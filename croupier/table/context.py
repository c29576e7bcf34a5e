"""What every decision is given, and the checks that many share.

A decision is a generator of events. It refuses, if at all, before its first, and changes nothing
itself. So whether a move is allowed can be asked by taking that first event and dropping it.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Final, NamedTuple, TypeAlias, TypeVar

from croupier.errors import RefusedError
from croupier.table.commands import Actor, Command
from croupier.table.events import Event
from croupier.table.history import History
from croupier.table.holds import Survey
from croupier.table.state import Phase, Seal, State

Events: TypeAlias = Iterator[Event]
_C = TypeVar("_C", bound=Command)
_Decision: TypeAlias = Callable[["Context", _C], Events]

_PHASES: Final[dict[Phase, str]] = {
    "idle": "no coup is in play",
    "betting": "betting is open",
    "dealing": "the Red row is not complete",
    "dealt": "the coup awaits confirmation",
    "closed": "the table is closed",
    "proving": "a shoe is being proved",
}


class Context(NamedTuple):
    state: State
    view: Survey
    actor: Actor
    now: int
    history: History
    shuffle: Callable[[], Seal]

    def require_phase(self, doing: str, *phases: Phase) -> None:
        if self.view.phase not in phases:
            raise out_of_turn(f"You cannot {doing} now: {_PHASES[self.view.phase]}.")

    def require_no_hold(self, doing: str) -> None:
        if holds := self.view.holds:
            message = f"You cannot {doing} while the table is held ({', '.join(holds)})."
            raise RefusedError("table_held", message)

    def require_other_than(self, croupier: str | None) -> None:
        if croupier == self.actor.name:
            raise RefusedError(
                "dealt_it", "You dealt this coup, so another supervisor must do this."
            )

    def require_supervisor(self, message: str) -> None:
        if self.actor.role == "croupier":
            raise RefusedError("needs_supervisor", message)


SystemDecision: TypeAlias = Callable[[Context], Iterable[Event]]
"""Something that the table itself must record, such as its start or a sign-in."""


DECISIONS: Final[dict[type[Command], Callable[[Context, Any], Events]]] = {}


def decides(command: type[_C]) -> Callable[[_Decision[_C]], _Decision[_C]]:
    def register(decision: _Decision[_C]) -> _Decision[_C]:
        DECISIONS[command] = decision
        return decision

    return register


def out_of_turn(message: str) -> RefusedError:
    return RefusedError("out_of_turn", message)


def require_text(text: str, what: str = "reason") -> str:
    if not text.strip():
        raise RefusedError(f"no_{what}", f"Give a {what}.")
    return text.strip()
