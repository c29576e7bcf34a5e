"""Whose money it is, as the screen says it."""

from croupier.documents.accounts import (
    OWN_BOOKS,
    Books,
    InBooks,
    Who,
    actor_of,
    books_name,
    books_of,
    fields_of,
    who,
)
from croupier.screens.supervisor.language import language

__all__ = [
    "Books",
    "InBooks",
    "Who",
    "actor_of",
    "books_name",
    "books_of",
    "fields_of",
    "own_books",
    "who",
]


def own_books() -> str:
    return OWN_BOOKS(language())
