"""Gaming days, and the periods that people ask about."""

import re
from datetime import date, datetime, time, timedelta
from typing import Final, NamedTuple
from zoneinfo import ZoneInfo

from croupier.locales import ENGLISH
from croupier.locales.phrases import Phrase
from croupier.locales.wording import wording_of

END_OF_TIME: Final = 2**62
HOUR_MS: Final = 3_600_000

_ERAS: Final = 10**6
_DAY: Final = timedelta(days=1)
_MOMENT: Final = re.compile(r"\d{4}-\d\d-\d\d([Tt ]\d\d:\d\d.*)?", re.ASCII)


class PeriodError(ValueError):
    """Its text is in English, and `wording` gives it in any language."""

    def __init__(self, phrase: Phrase, /, **values: str) -> None:
        self.wording = wording_of(phrase, **values)
        super().__init__(self.wording(ENGLISH))


class Period(NamedTuple):
    since_ms: int = -END_OF_TIME
    until_ms: int = END_OF_TIME
    """The first moment that is outside it."""

    def holds(self, at_ms: int) -> bool:
        return self.since_ms <= at_ms < self.until_ms


class DayRow(NamedTuple):
    """A row of the report by day. A change of settings can make a date name a second day."""

    ordinal: int = 0
    era: int = 0
    """How many changes of the settings have ended a row early."""
    began_ms: int = 0

    @property
    def key(self) -> int:
        return self.ordinal * _ERAS + self.era


def day_of_key(key: int) -> date:
    return date.fromordinal(key // _ERAS)


class GamingDays:
    """A gaming day is named after the date on which it starts."""

    def __init__(self, time_zone: str, day_starts: time) -> None:
        self.zone = ZoneInfo(time_zone)
        self.starts = day_starts
        self._day = date.min
        self._its_period = Period(0, 0)

    def day_of(self, at_ms: int) -> date:
        if not self._its_period.holds(at_ms):
            day = datetime.fromtimestamp(at_ms // 1000, self.zone).date() + _DAY
            while self._start_ms(day) > at_ms:
                day -= _DAY
            self._day = day
            self._its_period = self.period_of(day)
        return self._day

    def period_of(self, day: date) -> Period:
        return Period(self._start_ms(day), self._start_ms(day + _DAY))

    def row_for(self, at_ms: int, last: DayRow) -> DayRow:
        """The last row goes on only if it began in this same day, as days now run."""
        moved = bool(last.ordinal) and self.day_of(last.began_ms).toordinal() != last.ordinal
        row = DayRow(self.day_of(at_ms).toordinal(), last.era + moved, at_ms)
        return last if row.key == last.key else row

    def period(self, since: str | None, until: str | None) -> Period:
        """Raises PeriodError for what is not a day or a time."""
        period = Period(
            -END_OF_TIME if since is None else self._moment_ms(since, days_on=0),
            END_OF_TIME if until is None else self._moment_ms(until, days_on=1),
        )
        if period.until_ms <= period.since_ms:
            message = Phrase("The period from {since} to {until} ends before it starts.")
            raise PeriodError(message, since=str(since), until=str(until))
        return period

    def _start_ms(self, day: date) -> int:
        return round(datetime.combine(day, self.starts, self.zone).timestamp() * 1000)

    def _moment_ms(self, text: str, *, days_on: int) -> int:
        try:
            if not (match := _MOMENT.fullmatch(text.strip())):
                raise ValueError
            if not match[1]:
                return self._start_ms(date.fromisoformat(match[0]) + days_on * _DAY)
            moment = datetime.fromisoformat(match[0].upper())
            return round(moment.replace(tzinfo=moment.tzinfo or self.zone).timestamp() * 1000)
        except (ValueError, OverflowError):
            message = Phrase("{text} is not a day or a time: write 2026-03-01 or 2026-03-01T21:30.")
            raise PeriodError(message, text=repr(text[:40])) from None
