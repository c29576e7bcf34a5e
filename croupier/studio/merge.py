"""What one entry must become, given the table's, the studio's, and what they last agreed.

    Since they agreed               The entry
    only one side has it            is that side's
    neither, or one, has changed    is the changed one: the only way that a bar is lifted
    both have changed               is the studio's, with a role or PIN that only the table changed
    the studio has gone back        is the table's
    they never agreed               is the studio's, and other roles are a clash

In the last three, a bar (blocked, or disabled) on either side wins. No clock has a say. A change
counts even if it left the entry as it was, so blocking someone again outlasts an unblock that was
given without knowing of it.
"""

from typing import Generic, NamedTuple, TypeVar

from msgspec.structs import replace

from croupier.studio.entries import Block, Entry, Member
from croupier.table.state import StaffRole

E = TypeVar("E", Member, Block)


class Held(NamedTuple, Generic[E]):
    """The table's. Its `mark` rises with each change that is made there, and with no other."""

    entry: E
    mark: int


class Shared(NamedTuple, Generic[E]):
    """The studio's."""

    entry: E
    revision: int


class Agreed(NamedTuple, Generic[E]):
    entry: E
    mark: int
    revision: int


class Merged(NamedTuple, Generic[E]):
    entry: E
    must_share: bool = False
    clashing_role: StaffRole | None = None
    """The table's, which gives way."""


def merge(ours: Held[E] | None, theirs: Shared[E] | None, agreed: Agreed[E] | None) -> Merged[E]:
    """At least one side must have the entry."""
    if theirs is None:
        assert ours is not None
        return Merged(ours.entry, must_share=True)
    if ours is None:
        return Merged(theirs.entry)
    # A mark that has fallen is that of an older staff list, put back by hand.
    if agreed is None or ours.mark < agreed.mark:
        return _join(ours.entry, theirs.entry)
    changed_here = ours.mark != agreed.mark
    if theirs == Shared(agreed.entry, agreed.revision):
        return Merged(ours.entry, must_share=True) if changed_here else Merged(theirs.entry)
    if theirs.revision <= agreed.revision:
        return Merged(_with_any_bar(ours.entry, theirs.entry), must_share=True)
    if not changed_here:
        return Merged(theirs.entry)
    both = _with_our_changes(theirs.entry, ours.entry, agreed.entry)
    return Merged(_with_any_bar(both, ours.entry), must_share=True)


def _join(ours: E, theirs: E) -> Merged[E]:
    entry = _with_any_bar(theirs, ours)
    return Merged(entry, entry != theirs, _clashing_role(ours, theirs))


def _clashing_role(ours: Entry, theirs: Entry) -> StaffRole | None:
    if isinstance(ours, Member) and isinstance(theirs, Member) and ours.role != theirs.role:
        return ours.role
    return None


def _with_our_changes(theirs: E, ours: E, agreed: E) -> E:
    if not (isinstance(theirs, Member) and isinstance(ours, Member) and isinstance(agreed, Member)):
        return theirs
    return replace(
        theirs,
        role=ours.role if theirs.role == agreed.role else theirs.role,
        pin_hash=ours.pin_hash if theirs.pin_hash == agreed.pin_hash else theirs.pin_hash,
    )


def _with_any_bar(entry: E, other: E) -> E:
    return entry.barred_as(other) if other.is_barred and not entry.is_barred else entry
