"""The table's refusals, in the croupier's language."""

from typing import Final

from croupier.screens.phrases import Language, Phrase
from croupier.wire.link import Reply

_REFUSALS: Final = {
    "stale_step": Phrase(
        "Not done: the table had moved on. Look again.",
        "Rien n’a été fait : la table avait changé. Regardez de nouveau.",
    ),
    "cut_off": Phrase(
        "The link was lost: look whether that was done.",
        "La liaison a été coupée : regardez si cela a été fait.",
    ),
    "no_shoe": Phrase("Not done: there is no shoe.", "Rien n’a été fait : il n’y a pas de sabot."),
    "journal_stopped": Phrase(
        "Not done: the table has stopped.", "Rien n’a été fait : la table est arrêtée."
    ),
    "needs_supervisor": Phrase(
        "Not done: that needs a supervisor.", "Rien n’a été fait : il faut le chef de table."
    ),
}
_OTHER: Final = Phrase("Not done. {message}", "La table refuse ({message})")


def explain(refusal: Reply, language: Language) -> str:
    return _REFUSALS.get(refusal.code, _OTHER)(language, message=refusal.message)
