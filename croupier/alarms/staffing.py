"""The alarms about the staff: locked out, in two roles, absent, not dealing, or calling."""

from datetime import timedelta
from typing import Final

from babel.dates import format_timedelta

from croupier.alarms.cause import Cause
from croupier.locales.phrases import Phrase
from croupier.table import events as ev
from croupier.table.state import SignalReason
from croupier.wire.queries.replies import Alarm

_SIGNALS: Final[dict[SignalReason, Phrase]] = {
    "relief": Phrase("{name} called quietly, to be relieved."),
    "cards": Phrase("{name} called quietly, about the cards."),
    "reader": Phrase("{name} called quietly, about the reader."),
    "player": Phrase("{name} called quietly, about a player."),
    "other": Phrase("{name} called quietly."),
}


def call_in_words(event: ev.Signalled, language: str) -> str:
    return _SIGNALS[event.reason](language, name=event.by)


def _duration(ms: int, language: str) -> str:
    return format_timedelta(timedelta(milliseconds=max(ms, 1000)), threshold=2, locale=language)


class Lock(Cause, frozen=True):
    event: ev.StaffLocked

    def alarm(self, language: str) -> Alarm:
        event = self.event
        title = Phrase("Wrong PINs locked {name} out for {duration}.")
        duration = _duration(event.until - self.at_ms, language)
        evidence = [
            Phrase("The lock ends by itself, and a supervisor can lift it sooner.")(language),
            Phrase("If they did not type those PINs, somebody else tried their name.")(language),
        ]
        if event.address:
            evidence.append(
                Phrase("The last came from {address}.")(language, address=event.address)
            )
        return self._alarm(
            "staff_locked",
            title(language, name=event.name, duration=duration),
            evidence,
            person=event.name,
        )


class RoleClash(Cause, frozen=True):
    event: ev.RolesClashed

    def alarm(self, language: str) -> Alarm:
        if self.event.role == "supervisor":
            title = Phrase("{name} was a croupier here, but is a supervisor in the studio.")
        else:
            title = Phrase("{name} was a supervisor here, but is a croupier in the studio.")
        advice = Phrase(
            "The studio's role now stands. If these are two people, one needs a new name."
        )
        name = self.event.name
        return self._alarm(
            "role_clash", title(language, name=name), [advice(language)], person=name
        )


class Idle(Cause, frozen=True):
    event: ev.Unattended | ev.Stalled
    coup: int | None
    """That was in play."""

    def alarm(self, language: str) -> Alarm:
        if is_stalled := isinstance(self.event, ev.Stalled):
            title = Phrase("Play has stalled: the table made no progress for {duration}.")
            ending = Phrase("This alarm ends when play goes on, or the table is closed.")
        else:
            title = Phrase("The table was left open with no croupier for {duration}.")
            ending = Phrase("This alarm ends when a croupier signs in, or the table is closed.")
        return self._alarm(
            "stalled" if is_stalled else "unattended",
            title(language, duration=_duration(self.event.lasted_ms, language)),
            [ending(language)],
            coup=self.coup,
        )


class QuietCall(Cause, frozen=True):
    """Never open: the call itself shows on the supervisor's screen until it is answered."""

    event: ev.Signalled

    def alarm(self, language: str) -> Alarm:
        event = self.event
        evidence = [event.text] if event.text else []
        title = call_in_words(event, language)
        return self._alarm("quiet_call", title, evidence, person=event.by, quiet=True)
