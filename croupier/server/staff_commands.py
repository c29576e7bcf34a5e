"""A supervisor's commands about the staff. They may hold a PIN, so they never reach the core."""

from collections.abc import Container, Iterable
from functools import reduce
from operator import or_
from typing import Final

import msgspec

from croupier.auth.roster import Person, Roster
from croupier.table import commands as cmd
from croupier.wire import link as wire
from croupier.wire.staff import Listed, StaffList
from croupier.wire.times import timestamp

_KINDS: Final = reduce(or_, cmd.kinds_of(cmd.StaffCommand))
_decode: Final = msgspec.json.Decoder[cmd.StaffCommand](_KINDS).decode


def read(message: wire.Command, actor: cmd.Actor) -> cmd.StaffCommand | None:
    """None for any other command, and for one that the core is to refuse in its usual way."""
    if actor.role not in cmd.StaffCommand.roles:
        return None
    try:
        return _decode(message.command)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


def carry_out(roster: Roster, command: cmd.StaffCommand, by: str) -> None:
    """It blocks, to hash and to write."""
    match command:
        case cmd.AddStaff():
            roster.add(command.person, command.role, command.pin, by)
        case cmd.EnableStaff():
            roster.set_enabled(command.person, enabled=command.on, by=by)
        case cmd.Unlock():
            roster.unlock(command.person, by)
        case cmd.ResetPin():
            roster.set_pin(command.person, command.pin, by)
        case cmd.SetRole():
            roster.set_role(command.person, command.role, by)


def staff_list(people: Iterable[Person], signed_in: Container[str]) -> StaffList:
    def listed(person: Person) -> Listed:
        until = timestamp(person.locked_until) if person.locked_until else None
        return Listed(person.name, person.role, person.status, until, person.name in signed_in)

    return StaffList(tuple(map(listed, people)))
