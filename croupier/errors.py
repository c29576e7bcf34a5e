"""The exceptions that users see."""


class CroupierError(Exception):
    """Something that a user can put right. Its text is one plain sentence that names the cause."""


class RefusedError(Exception):
    """The table will not do what was asked, and nothing has changed."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
