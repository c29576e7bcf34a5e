"""The alarms about the camera: its picture is lost, or is not being recorded."""

from typing import Final

from croupier.alarms.cause import Cause
from croupier.locales.phrases import Phrase
from croupier.locales.picture_faults import PICTURE_FAULTS
from croupier.table import events as ev
from croupier.wire.queries.replies import Alarm

UNRECORDED: Final = Phrase("The recorder stopped recording the picture.")


def loss_in_words(event: ev.PictureLost, language: str) -> str:
    cause = PICTURE_FAULTS[event.fault](language)
    return Phrase("The picture was lost: {cause}.")(language, cause=cause)


class PictureTrouble(Cause, frozen=True):
    event: ev.PictureLost | ev.RecordingChanged
    coup: int | None
    """That was in play."""

    def alarm(self, language: str) -> Alarm:
        if isinstance(event := self.event, ev.PictureLost):
            ending = Phrase("This alarm ends when the picture is back.")(language)
            evidence = filter(None, (event.detail, ending))
            title = loss_in_words(event, language)
            return self._alarm("no_picture", title, evidence, coup=self.coup)
        effect = Phrase("Players see it, but the coups dealt meanwhile will have no clip.")
        return self._alarm("no_recording", UNRECORDED(language), [effect(language)], coup=self.coup)
