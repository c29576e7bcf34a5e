"""Whether a stream's end is still this table's own. This is the fence, as the table sees it."""

from croupier.journal.history import History
from croupier.replica.errors import ReplicaError
from croupier.replica.stream import End

_RESTORE = "use `croupier restore` with the latest backup, which makes this folder a spare"


class ReplacedError(ReplicaError):
    """Another table has written after this one, which may never deal again."""

    def __init__(self, by: str) -> None:
        machine = by.partition("/")[0]
        super().__init__(
            f"A spare{f' on {machine}' if machine else ''} has taken over, so this table may not "
            f"deal again: {_RESTORE}."
        )
        self.by = by


class ForeignError(ReplicaError):
    """This folder has never written to the stream, and another has."""

    def __init__(self, where: str, writer: str) -> None:
        super().__init__(
            f"The replica at {where} was written by another table with this id ({writer}). "
            f"To take its place, {_RESTORE}. Otherwise, change table.id or delete that stream."
        )


class LostError(ReplicaError):
    """The stream lacks what it once had, and so could also have lost a spare's takeover."""

    def __init__(self, where: str, end: End | None) -> None:
        fault = "has lost its end" if end and end.record else "is gone"
        super().__init__(
            f"The replica at {where} {fault}. Once sure that no spare has taken over, "
            "a supervisor can fill it from the journal, with `refill-replica`."
        )
        self.end = end


def check_own(
    end: End | None, where: str, journal: History, *, writer: str, sequence: int, position: int
) -> None:
    """`end` is None if there is no stream. It once had so many messages and entries, at least."""
    if end is None or end.record is None:
        if sequence:
            raise LostError(where, end)
        return
    record = end.record
    if record.writer != writer and not sequence:
        raise ForeignError(where, record.writer)
    # A copy of this folder writes under the same name, so the history is compared as well.
    if journal.hash_at(record.position) != record.hash:
        raise ReplacedError(record.writer)
    if record.writer != writer and end.sequence >= sequence:
        raise ReplacedError(record.writer)
    if end.sequence < sequence or record.position < position:
        raise LostError(where, end)
