"""The alarms for what one person did, so that another sees it."""

from typing import Final

from croupier.game.calls import result_call
from croupier.game.coup import Outcome
from croupier.table import events as ev
from croupier.wire.queries.replies import Alarm
from croupier.wire.times import timestamp

_TITLES: Final[dict[ev.Flag, str]] = {
    "outcome_changed": "{by} changed the outcome of coup {coup}.",
    "late_void": "{by} voided coup {coup} after its first card.",
    "witness_overruled": "{by} overruled the witness in coup {coup}.",
    "witness_off": "{by} switched the witness off.",
    "pin_reset": "The PIN of {by} was reset.",
    "role_changed": "The role of {by} was changed.",
}
_ADVICE: Final[dict[ev.Flag, str]] = {
    "witness_overruled": "They said that the felt was as shown. The timeline has both lists.",
    "witness_off": "Until it is back, one reader alone decides each result.",
    "pin_reset": "Whoever knows the new PIN can act under that name.",
    "role_changed": "The log of significant events has the roles before and after.",
}
_OF_A_COUP: Final = ("outcome_changed", "late_void", "witness_overruled")


def title(event: ev.Flagged) -> str:
    return _TITLES[event.flag].format(by=event.by, coup=event.coup)


def alarm(entry: ev.Entry, event: ev.Flagged) -> Alarm:
    outcomes = ("Before", event.before), ("After", event.after)
    evidence = [f"{when}: {_in_words(outcome)}." for when, outcome in outcomes if outcome]
    if advice := _ADVICE.get(event.flag):
        evidence.append(advice)
    return Alarm(
        key=f"{event.flag}:{entry.position}",
        kind=event.flag,
        at=timestamp(entry.at_ms),
        title=title(event),
        evidence=tuple(evidence or ["The coup's timeline has its cards, and the reason given."]),
        coup=event.coup if event.flag in _OF_A_COUP else None,
    )


def _in_words(outcome: Outcome) -> str:
    return f"Black {outcome.black_total}, Red {outcome.red_total}, {result_call(outcome)}"
