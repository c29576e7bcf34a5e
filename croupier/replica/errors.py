"""What can be wrong with a replica."""

from croupier.errors import CroupierError


class ReplicaError(CroupierError):
    """The replica cannot be used as it is."""


class UnreachableError(ReplicaError):
    """No clear answer came. Whatever was being appended may have been stored, or may yet be."""


class MissingError(ReplicaError):
    """NATS answers, and has no stream for this table."""


class GapError(ReplicaError):
    """The stream lacks the entries that were asked for: most likely they have aged out."""


class FormatError(ReplicaError):
    """A message is damaged, is not a table's, or is from a newer release."""
