"""Puts changes to the staff list in the journal, each under the name of whoever made it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

from croupier.auth.roster import Person
from croupier.table import system
from croupier.table.commands import STUDIO, SYSTEM, Actor
from croupier.table.context import Context, Events, SystemDecision
from croupier.table.staff import Listing, name_key


def roster_changes(
    before: Mapping[str, Person], now: Mapping[str, Person]
) -> Iterator[tuple[Actor, SystemDecision]]:
    """The last is the table's own, for what a shell or a lock did."""
    by_author: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for name, person in now.items():
        if person.changed_by and _but_for_locks(person) != _but_for_locks(before.get(name)):
            by_author[person.changed_by][name] = _line(person)
    for author, lines in by_author.items():
        actor = STUDIO if author == STUDIO.name else Actor(author, "supervisor")
        yield actor, partial(_change_some, lines=lines)
    yield SYSTEM, partial(_change_all, lines={name: _line(each) for name, each in now.items()})


def _but_for_locks(person: Person | None) -> Person | None:
    """A lock that runs out is nobody's doing. One that is lifted shows in `changed_by`."""
    return person and person._replace(locked_until=0, wrong_pins=0)


def _line(person: Person) -> str:
    return f"{person.role}, {person.status}, PIN {person.pins}"


def _change_some(context: Context, lines: dict[str, str]) -> Events:
    return system.change_roster(context, _others(context, lines) | lines)


def _change_all(context: Context, lines: dict[str, str]) -> Events:
    """Whoever was disabled stays on record, or a later backup that has them could let them in."""
    others = _others(context, lines).items()
    disabled = {name: line for name, line in others if Listing.parse(line).status == "disabled"}
    return system.change_roster(context, disabled | lines)


def _others(context: Context, lines: dict[str, str]) -> dict[str, str]:
    keys = set(map(name_key, lines))  # The studio may spell a name otherwise.
    return {name: line for name, line in context.state.roster.items() if name_key(name) not in keys}
