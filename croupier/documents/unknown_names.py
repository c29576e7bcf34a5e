"""Saying that nobody has a name, so that a mistyped one does not look like an empty record."""

from collections.abc import Sequence
from typing import Final

from croupier.locales.phrases import Phrase
from croupier.wire.queries.replies import UnknownName

MOST_SUGGESTED: Final = 4


def unknown_everywhere(answers: Sequence[Sequence[UnknownName]], language: str) -> str:
    """Each answer is one table's. A name that any of them knows is not mentioned."""
    sentences = []
    for unknown in answers[0] if answers else ():
        same = [each for answer in answers for each in answer if each.role == unknown.role]
        if len(same) < len(answers):
            continue
        if unknown.role == "player":
            sentences.append(Phrase("No player is called “{name}”.")(language, name=unknown.name))
        else:
            sentences.append(Phrase("No croupier is called “{name}”.")(language, name=unknown.name))
        if near := list(dict.fromkeys(name for each in same for name in each.near)):
            names = ", ".join(near[:MOST_SUGGESTED])
            sentences.append(Phrase("Names like it: {names}.")(language, names=names))
    return " ".join(sentences)
