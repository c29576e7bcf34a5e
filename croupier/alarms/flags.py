"""The alarms for what one person did, so that another sees it."""

from typing import Final

from croupier.alarms.cause import Cause
from croupier.game.calls import result_call
from croupier.locales import ENGLISH
from croupier.locales.phrases import Phrase
from croupier.table import events as ev
from croupier.wire.queries.replies import Alarm

_TITLES: Final[dict[ev.Flag, Phrase]] = {
    "outcome_changed": Phrase("{by} changed the outcome of coup {coup}."),
    "late_void": Phrase("{by} voided coup {coup} after its first card."),
    "witness_overruled": Phrase("{by} overruled the witness in coup {coup}."),
    "witness_off": Phrase("{by} switched the witness off."),
    "picture_off": Phrase("{by} let the table deal without its picture."),
    "pin_reset": Phrase("The PIN of {by} was reset."),
    "role_changed": Phrase("The role of {by} was changed."),
}
_ADVICE: Final[dict[ev.Flag, Phrase]] = {
    "witness_overruled": Phrase(
        "They said that the felt was as shown. The timeline has both lists."
    ),
    "witness_off": Phrase("Until it is back, one reader alone decides each result."),
    "picture_off": Phrase(
        "Until it is back, players see only the drawn cards, and no coup is filmed."
    ),
    "pin_reset": Phrase("Whoever knows the new PIN can act under that name."),
    "role_changed": Phrase("The log of significant events has the roles before and after."),
}
_OTHERWISE: Final = Phrase("The coup's timeline has its cards, and the reason given.")
_OF_A_COUP: Final = ("outcome_changed", "late_void", "witness_overruled")


def title(event: ev.Flagged, language: str = ENGLISH) -> str:
    return _TITLES[event.flag](language, by=event.by, coup=event.coup)


class Flag(Cause, frozen=True):
    event: ev.Flagged

    def alarm(self, language: str) -> Alarm:
        event = self.event
        outcomes = (
            (Phrase("Before: Black {black}, Red {red}, {call}."), event.before),
            (Phrase("After: Black {black}, Red {red}, {call}."), event.after),
        )
        evidence = [
            phrase(language, black=it.black_total, red=it.red_total, call=result_call(it))
            for phrase, it in outcomes
            if it
        ]
        if event.changed_by:
            evidence.append(Phrase("{name} made the change.")(language, name=event.changed_by))
        if advice := _ADVICE.get(event.flag):
            evidence.append(advice(language))
        return self._alarm(
            event.flag,
            title(event, language),
            evidence or [_OTHERWISE(language)],
            coup=event.coup if event.flag in _OF_A_COUP else None,
            person=event.by,
        )
