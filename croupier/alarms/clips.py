"""The alarms and the words for kept clips."""

from math import ceil
from typing import Final

from croupier.alarms.cause import Cause
from croupier.locales.formats import format_count
from croupier.locales.phrases import Phrase, Plural
from croupier.table import events as ev
from croupier.wire.queries.replies import Alarm

_DELAYS: Final[dict[ev.ClipDelay | None, Phrase]] = {
    "full": Phrase("No more clips can be kept: their space is taken by those of open queries."),
    "disk": Phrase("No more clips can be kept: the disk will not take them."),
    "recorder": Phrase("Clips cannot be kept: the recorder does not give them."),
    None: Phrase("Clips are being kept again."),
}
_LOSSES: Final[dict[ev.ClipLoss, Phrase]] = {
    "no_recording": Phrase("No clip of coup {coup} was kept: there is no recording of it."),
    "too_large": Phrase("No clip of coup {coup} was kept: it is too large."),
    "recorder": Phrase("No clip of coup {coup} was kept: the recorder failed for too long."),
}


def in_words(event: ev.Event, language: str) -> str | None:
    match event:
        case ev.ClipKept(coup=coup, footage=footage):
            kept = Phrase("The clip of coup {coup} was kept, with SHA-256 {hash}.")
            gaps = Plural(
                "It has {count} gap, of {seconds} s.", "It has {count} gaps, of {seconds} s in all."
            )
            seconds = ceil(sum(until - since for since, until in footage.gaps) / 1000)
            text = kept(language, coup=coup, hash=footage.sha256)
            if footage.gaps:
                text += " " + gaps(language, count=len(footage.gaps), seconds=seconds)
            return text
        case ev.ClipDropped():
            dropped = Phrase("The clip of coup {coup} was dropped, to make room for another.")
            return dropped(language, coup=event.coup)
        case ev.ClipLost():
            return _LOSSES[event.cause](language, coup=event.coup)
        case ev.ClipSpaceLow():
            if event.on:
                space = Phrase("Space for clips is running out: they take {used} of {room} MiB.")
            else:
                space = Phrase("There is space for clips again: they take {used} of {room} MiB.")
            used, room = (format_count(n, language) for n in (event.used_mib, event.room_mib))
            return space(language, used=used, room=room)
        case ev.ClipsDelayed():
            return _DELAYS[event.cause](language)
    return None


class ClipTrouble(Cause, frozen=True):
    event: ev.ClipSpaceLow | ev.ClipsDelayed

    def alarm(self, language: str) -> Alarm:
        title = in_words(self.event, language) or ""
        if isinstance(self.event, ev.ClipSpaceLow):
            then = Phrase("At video.clips_mib, the oldest clips with no open query are dropped.")
            return self._alarm("clip_space", title, [then(language)])
        then = Phrase("A clip that waits is lost once the recorder has deleted its recording.")
        return self._alarm(
            "clips_delayed", title, filter(None, [self.event.detail, then(language)])
        )
