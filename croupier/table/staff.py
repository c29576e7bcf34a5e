"""Who is on the staff, and who is on duty."""

import unicodedata
from typing import NamedTuple, Self

from croupier.errors import RefusedError
from croupier.locales.phrases import Phrase
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.context import Context, Events, decides, out_of_turn
from croupier.table.state import State


class Listing(NamedTuple):
    """A person's line in the journal's roster, such as `croupier, active, PIN 2`."""

    role: str
    status: str
    pin: str

    @classmethod
    def parse(cls, line: str) -> Self:
        parts = line.split(", ")
        return cls(parts[0], ", ".join(parts[1:-1]), parts[-1])


def name_key(name: str) -> str:
    """Names that look the same are the same person."""
    plain = name.encode(errors="replace").decode()
    return unicodedata.normalize("NFKC", " ".join(plain.split())).casefold()


@decides(cmd.TakeOver)
def take_over(context: Context, _: cmd.TakeOver) -> Events:
    context.require_phase(Phrase("take over"), "idle", "closed", "proving")
    if context.state.croupier == context.actor.name:
        raise out_of_turn(Phrase("You are on duty already."))
    yield ev.DutyTaken(context.actor.name)


@decides(cmd.HandOver)
def hand_over(context: Context, command: cmd.HandOver) -> Events:
    state = context.state
    if state.timed:
        raise out_of_turn(Phrase("A timed table deals by itself."))
    croupier = _require_croupier(state, command.croupier)
    if croupier == state.croupier:
        raise out_of_turn(Phrase("{name} is on duty already."), name=croupier)
    if state.coup_in_play and state.croupier:
        yield ev.HandedOver(state.coup, croupier, relieved=state.croupier)
    else:
        yield ev.DutyTaken(croupier, handed_over=True)
    if state.signal and state.signal.reason == "relief":
        yield ev.SignalAnswered()


def _require_croupier(state: State, given: str) -> str:
    """Their name as the roster has it. A lock is no bar, since it signs nobody out."""
    name = next((each for each in state.roster if name_key(each) == name_key(given)), None)
    if name is None:
        message = Phrase("Nobody on the staff is called {name}.")
        raise RefusedError("no_such_person", message, name=given)
    listing = Listing.parse(state.roster[name])
    if listing.role != "croupier":
        raise RefusedError("not_a_croupier", Phrase("{name} is not a croupier."), name=name)
    if listing.status == "disabled":
        raise RefusedError("not_a_croupier", Phrase("{name} may no longer sign in."), name=name)
    return name
