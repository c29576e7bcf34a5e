"""Card readers: a codec for each protocol, with no I/O in it, and one serial link."""


class DriverError(Exception):
    """Something that a user can put right. Its text is one plain sentence that names the cause."""
