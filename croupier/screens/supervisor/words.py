"""How the screen names things, in its language."""

from collections.abc import Iterable
from typing import Final

from croupier.documents import words as written
from croupier.documents.words import INCIDENTS as INCIDENTS
from croupier.documents.words import Formats as Formats
from croupier.documents.words import card_names as card_names
from croupier.documents.words import raw_bytes as raw_bytes
from croupier.game.cards import UNREAD, card_name
from croupier.locales.phrases import Phrase
from croupier.screens.supervisor.language import language, tr
from croupier.table.state import Act, Judgement
from croupier.wire.queries.replies import CoupSummary, Incident, Step, Topic
from croupier.wire.views import PastCoup

TOPICS: Final[dict[Topic, Phrase]] = {
    "sign_in": Phrase("Sign-ins"),
    "staff": Phrase("Staff"),
    "settings": Phrase("Settings"),
    "table": Phrase("Table"),
    "reader": Phrase("Reader"),
    "shoe": Phrase("Shoes"),
    "correction": Phrase("Corrections"),
    "account": Phrase("Accounts"),
    "alarm": Phrase("Alarms"),
    "casino": Phrase("Casinos"),
}
_ACTS: Final[dict[Act, Phrase]] = {
    "keyed": Phrase("{by} keyed in {card} as card {place}."),
    "undo": Phrase("{by} took back {card}, card {place}."),
    "rescanned": Phrase("{by} moved {card} to be card {place}."),
    "count_repeat": Phrase("{by} counted a second {card} as card {place}."),
    "dismiss": Phrase("{by} dismissed {card}, card {place}."),
    "checked": Phrase("{by} overruled the witness."),
    "corrected": Phrase("{by} corrected the cards."),
}


def headed(head: object, text: object) -> str:
    """French sets a space before its colon."""
    return tr("{head}: {text}", head=head, text=text)


def quoted(text: str) -> str:
    return tr("“{text}”", text=text)


def lapse(seconds: int) -> str:
    if seconds < 120:
        return f"{seconds} s"
    return f"{seconds // 60} min" if seconds < 7200 else f"{seconds // 3600} h"


def result(coup: PastCoup | CoupSummary) -> str:
    return written.result(coup, language())


def judgement(made: Judgement) -> str:
    card = tr("an unread card") if made.card == UNREAD else made.card and card_name(made.card)
    return _ACTS[made.act](language(), by=made.by, card=card, place=made.place)


def standing(coup: CoupSummary) -> str:
    return written.standing(coup, language())


def incidents(kinds: Iterable[Incident]) -> str:
    present = set(kinds)
    return ", ".join(name(language()) for kind, name in INCIDENTS.items() if kind in present)


def step_text(step: Step) -> str:
    return written.step_text(step, language())


def rows(coup: PastCoup) -> str:
    return written.rows(coup, language())
