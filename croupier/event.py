"""What all the journal's events have in common.

They are a stored format: add to them, and never change a tag or a meaning. They carry outcomes, so
that folding them in runs no rule again. Times are milliseconds since 1970, UTC. Between coups,
`coup` is the number of the last one, or 0 before the first.
"""

from msgspec import Struct


class Event(Struct, frozen=True, tag_field="kind", omit_defaults=True, gc=False):
    @property
    def ref(self) -> str | None:
        """The id under which it is looked up again. The journal takes each id once only."""
        return None


class CoupEvent(Event, frozen=True):
    """An event that is filed under a coup."""

    coup: int


class Entry(Struct, frozen=True, gc=False):
    """An event, with its place in the journal and who caused it."""

    position: int
    at_ms: int
    actor: str
    event: Event


def kind_of(event_type: type[Event]) -> str:
    return str(event_type.__struct_config__.tag)
