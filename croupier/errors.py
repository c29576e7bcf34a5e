"""The exceptions that users see."""

from croupier.locales import ENGLISH
from croupier.locales.phrases import Phrase
from croupier.locales.wording import Value, Wording, wording_of


class CroupierError(Exception):
    """Something that a user can put right. Its text is one plain sentence that names the cause."""


class RefusedError(Exception):
    """The table will not do what was asked, and nothing has changed.

    `message` is in English. Given as a `Phrase` and its values, it can be put in any language.
    """

    def __init__(self, code: str, message: str | Phrase, /, **values: Value | Phrase) -> None:
        self.code = code
        self.wording: Wording | None = None
        if isinstance(message, Phrase):
            self.wording = wording_of(message, **values)
            message = self.wording(ENGLISH)
        self.message = message
        super().__init__(message)
