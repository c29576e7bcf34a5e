"""The alarms about the table's own parts: a process that hung, and a publisher that has stopped."""

from typing import Final

from croupier.alarms.cause import Cause
from croupier.locales.phrases import Phrase
from croupier.table import events as ev
from croupier.wire.queries.replies import Alarm

_HUNG: Final[dict[ev.ChildName, Phrase]] = {
    "gateway": Phrase("The players' gateway hung, and was replaced."),
    "office": Phrase("The back office hung, and was replaced."),
    "wallet": Phrase("The process that calls the casinos hung, and was replaced."),
    "bridge": Phrase("The bridge to remote gateways hung, and was replaced."),
}


def hang_in_words(event: ev.ChildHung, language: str) -> str:
    return _HUNG[event.child](language)


def gone_in_words(event: ev.PublisherReported, language: str) -> str:
    if event.gone_at is None:
        return Phrase("The publisher {name} is no longer stopped.")(language, name=event.name)
    words = Phrase("The publisher {name} has stopped: its receiver says that it is gone.")
    return words(language, name=event.name)


class Hung(Cause, frozen=True):
    event: ev.ChildHung

    def alarm(self, language: str) -> Alarm:
        kept = Phrase("Nothing was lost: the table's own process kept the record meanwhile.")
        return self._alarm("hung_process", hang_in_words(self.event, language), [kept(language)])


class PublisherGone(Cause, frozen=True):
    event: ev.PublisherReported

    def alarm(self, language: str) -> Alarm:
        kept = Phrase(
            "Nothing is lost. It goes on from the refused message when it is resumed, "
            "or when the table next starts."
        )
        return self._alarm(
            "publisher_gone",
            gone_in_words(self.event, language),
            [self.event.fault, kept(language)],
            publisher=self.event.name,
        )
