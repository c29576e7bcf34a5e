"""The one exception that users see."""


class CroupierError(Exception):
    """Something that a user can put right. Its text is one plain sentence that names the cause."""
