"""The table's refusals, in the croupier's language."""

from typing import Final

from croupier.locales import ENGLISH
from croupier.locales.phrases import Phrase
from croupier.screens.link import refusal_text
from croupier.wire.link import Reply

_REFUSALS: Final = {
    "stale_step": Phrase("Not done: the table had moved on. Look again."),
    "cut_off": Phrase("The link was lost: look whether that was done."),
    "no_shoe": Phrase("Not done: there is no shoe."),
    "journal_stopped": Phrase("Not done: the table has stopped."),
    "needs_supervisor": Phrase("Not done: that needs a supervisor."),
    "needs_approval": Phrase("Not done: a supervisor must approve this coup."),
    "witness_behind": Phrase("Not done: the witness has not yet seen every card."),
    "witness_offline": Phrase("Not done: the witness is offline."),
}
_OTHER: Final = Phrase("Not done. {message}")
_UNWORDED: Final = Phrase("Not done: the table refuses.")


def explain(refusal: Reply, language: str) -> str:
    if refusal.code in _REFUSALS:
        return _REFUSALS[refusal.code](language)
    if refusal.wording is None and language != ENGLISH:
        return _UNWORDED(language)
    return _OTHER(language, message=refusal_text(refusal, language))
