"""All that the console knows at one moment. Every part of the window is drawn from it."""

from typing import Final, NamedTuple

from croupier.locales import ENGLISH
from croupier.locales.formats import format_money
from croupier.locales.phrases import Phrase
from croupier.screens.console.menus import Dialogue
from croupier.screens.console.recall import Recall
from croupier.screens.console.waits import Stage
from croupier.wire.views import LastVoid, Place, StaffView, TableInfo

_READER_NOTE: Final = Phrase("The reader has reported something: the supervisor can see what.")
_READER_OFFLINE: Final = Phrase("The reader does not answer.")


class Situation(NamedTuple):
    view: StaffView
    info: TableInfo
    me: str
    language: str = ENGLISH
    trouble: str = ""
    """Why the console is cut off, while it is. The view is then out of date."""
    simulated: bool = False
    """Whether a key draws from a simulated shoe."""
    asking: Dialogue | None = None
    """The question that is open, which the keys answer."""
    casino_wait: Stage = "none"
    witness_wait: Stage = "none"
    age_ms: int = 0
    """Of the view, and so to be added to its durations."""
    recall: Recall = Recall()
    audible: bool = True
    """Whether the console has a loudspeaker to sound a hold."""

    @property
    def places(self) -> tuple[Place, ...]:
        """The cards that the croupier's commands now act on."""
        return self.view.felt if self.view.phase in ("dealing", "dealt") else self.view.strays

    @property
    def coup_in_play(self) -> bool:
        return self.view.phase in ("betting", "dealing", "dealt")

    @property
    def timed(self) -> bool:
        return self.info.mode == "timed"

    @property
    def relieving(self) -> bool:
        """Another croupier is on duty."""
        return not self.timed and self.view.croupier not in (None, self.me)

    @property
    def by_hand(self) -> bool:
        """The next card must be keyed in."""
        view = self.view
        return view.phase == "dealing" and (view.manual or not view.shoe_online)

    @property
    def shoe_spent(self) -> bool:
        return self.view.shoe_finished or not self.view.cards_left

    @property
    def needs_shoe(self) -> bool:
        return self.view.phase == "idle" and self.shoe_spent

    @property
    def void(self) -> LastVoid | None:
        """While it is news."""
        void = self.view.last_void
        return None if void is None or void.coup == self.recall.void_done else void

    @property
    def reader_note(self) -> str:
        """A driver's words are English, so another language only says that there are some."""
        note = self.view.reader_note
        if self.language == ENGLISH or not note:
            return note
        return self.say(_READER_NOTE if self.view.shoe_online else _READER_OFFLINE)

    def can(self, command: str) -> bool:
        """The table's word, which in mid-coup is meant for the croupier on duty."""
        is_out = self.coup_in_play or (self.view.handed_over and command != "take-over")
        onlooker = self.relieving and is_out and command != "call"
        return command in self.view.can and not (self.trouble or onlooker)

    def say(self, phrase: Phrase, **values: object) -> str:
        return phrase(self.language, **values)

    def money(self, cents: int) -> str:
        return format_money(cents, self.info.currency, self.language, short=True)
