"""What the journal records of the table. The events of money can be named from here as well."""

from typing import Literal, TypeAlias

from croupier.event import CoupEvent as CoupEvent
from croupier.event import Entry as Entry
from croupier.event import Event as Event
from croupier.event import kind_of as kind_of
from croupier.game.cards import Card
from croupier.game.coup import Colour, Outcome, Winner
from croupier.money.events import *  # noqa: F403
from croupier.money.payments import *  # noqa: F403
from croupier.table.state import Hold, Judgement, Proof, Rules, Scope, Seal, Slot

VoidCause: TypeAlias = Literal["cancelled", "supervisor", "out_of_cards", "restored"]
Flag: TypeAlias = Literal[
    "outcome_changed", "late_void", "witness_overruled", "witness_off", "pin_reset", "role_changed"
]
ReaderNews: TypeAlias = Literal["corrupt", "cut", "notice", "online", "offline"]


def shoe_ref(shoe: int) -> str:
    return f"shoe {shoe}"


# The table and its staff


class Started(CoupEvent, tag="started", frozen=True):
    version: str
    deadline: int | None = None


class JournalResumed(CoupEvent, tag="journal_resumed", frozen=True):
    """The journal takes entries again, after the table had stopped for this cause."""

    cause: str


class SettingsChanged(Event, tag="settings_changed", frozen=True):
    rules: Rules
    settings: dict[str, str]
    before: dict[str, str | None]
    """The earlier value of each setting that changed. Secrets appear as fingerprints."""


class RosterChanged(Event, tag="roster_changed", frozen=True):
    roster: dict[str, str]
    changes: tuple[str, ...]


class SignInTried(Event, tag="sign_in_tried", frozen=True):
    name: str
    refusal: str | None = None
    address: str = ""
    """Of the machine from which it was tried."""


class CommandRefused(CoupEvent, tag="command_refused", frozen=True):
    command: str
    code: str


class ClockStepped(Event, tag="clock_stepped", frozen=True):
    by_ms: int
    deadline: int | None


class DutyTaken(Event, tag="duty_taken", frozen=True):
    croupier: str


class ManualSet(CoupEvent, tag="manual_set", frozen=True):
    on: bool


class ClosingAsked(CoupEvent, tag="closing_asked", frozen=True):
    on: bool


class TableClosed(Event, tag="table_closed", frozen=True): ...


class TableOpened(Event, tag="table_opened", frozen=True): ...


class Restored(Event, tag="restored", frozen=True):
    epoch: int


class Renumbered(Event, tag="renumbered", frozen=True):
    next_coup: int


class AccountsReconciled(Event, tag="accounts_reconciled", frozen=True):
    reason: str


# The shoe


class ShoeChanged(Event, tag="shoe_changed", frozen=True):
    shoe: int
    commitment: str | None = None


class ShoeSealed(Event, tag="shoe_sealed", frozen=True):
    """The order of a virtual shoe. This event must never leave the journal."""

    seal: Seal


class ShoeEnded(Event, tag="shoe_ended", frozen=True):
    shoe: int
    seen: dict[Card, int]
    seal: Seal | None = None
    commitment: str | None = None

    @property
    def ref(self) -> str:
        return shoe_ref(self.shoe)


class ProofStarted(Event, tag="proof_started", frozen=True):
    scope: Scope


class ProofEnded(Event, tag="proof_ended", frozen=True):
    shoe: int
    proof: Proof


class ApresSwitchedOff(CoupEvent, tag="apres_switched_off", frozen=True):
    shoe: int


# Cards. An `index` is a place among the slots where cards are then going.


class CardRead(CoupEvent, tag="card_read", frozen=True):
    card: Card
    raw: str
    """The reader's bytes, in hexadecimal."""
    repeat: bool = False
    late: bool = False
    detail: str = ""
    proving: bool = False
    tag: str = ""
    seen_before: bool = False


class CardDrawn(CoupEvent, tag="card_drawn", frozen=True):
    """From a virtual shoe."""

    card: Card
    deadline: int


class CardKeyed(CoupEvent, tag="card_keyed", frozen=True):
    card: Card
    index: int
    names: bool = False
    """It takes the place of the `??` there, rather than going in before it."""
    late: bool = False


class KeyingUndone(CoupEvent, tag="keying_undone", frozen=True):
    card: Card
    index: int
    named: bool = False


class CardRescanned(CoupEvent, tag="card_rescanned", frozen=True):
    card: Card
    index: int
    into: int


class RescanUndone(CoupEvent, tag="rescan_undone", frozen=True):
    """The card at `index` goes back to `into`, and leaves a `??` again."""

    card: Card
    index: int
    into: int


class DoubtDismissed(CoupEvent, tag="doubt_dismissed", frozen=True):
    card: Card
    index: int


class RepeatCounted(CoupEvent, tag="repeat_counted", frozen=True):
    card: Card
    index: int


class Burned(CoupEvent, tag="burned", frozen=True):
    """Every stray leaves play, and so does all on the felt after its first `keep` cards."""

    shoe: int
    cards: tuple[Card, ...]
    keep: int
    burns: tuple[Card, ...]
    """All that a correction may now take back into this coup."""


class ReaderReported(CoupEvent, tag="reader_reported", frozen=True):
    news: ReaderNews
    raw: str = ""
    detail: str = ""


class ReaderRemembered(Event, tag="reader_remembered", frozen=True):
    memory: str


# A second pair of eyes


class Judged(CoupEvent, tag="judged", frozen=True):
    """It follows the event that it is about. `outcome` is what the cards drawn gave before it."""

    judgement: Judgement
    outcome: Outcome | None = None
    needs_approval: bool = False


class Approved(CoupEvent, tag="approved", frozen=True):
    cards: tuple[Card, ...]


class Flagged(CoupEvent, tag="flagged", frozen=True):
    """It raises an alarm, whose key is the flag and this entry's position.

    `by` did it. For a PIN or a role, which are changed from outside the table, it is whose.
    """

    flag: Flag
    by: str
    before: Outcome | None = None
    after: Outcome | None = None


class WitnessRead(CoupEvent, tag="witness_read", frozen=True):
    card: Card
    raw: str
    repeat: bool = False
    compared: bool = False
    """It joins the witness's list. That is compared as far as the coup's last card."""
    tag: str = ""


class WitnessReported(CoupEvent, tag="witness_reported", frozen=True):
    news: ReaderNews
    raw: str = ""
    detail: str = ""


class WitnessRemembered(Event, tag="witness_remembered", frozen=True):
    memory: str


class WitnessLagged(CoupEvent, tag="witness_lagged", frozen=True):
    """One list has stayed ahead of the other for too long."""


class WitnessOverruled(CoupEvent, tag="witness_overruled", frozen=True):
    """The croupier says that the felt has these `cards`, where the witness has `seen` others."""

    cards: tuple[Card, ...]
    seen: tuple[Card, ...]


class WitnessSet(CoupEvent, tag="witness_set", frozen=True):
    on: bool


# Holds


class CheckRaised(CoupEvent, tag="check_raised", frozen=True):
    cause: str


class CardsChecked(CoupEvent, tag="cards_checked", frozen=True): ...


class SupervisorCalled(CoupEvent, tag="supervisor_called", frozen=True):
    cause: str


class PlayResumed(CoupEvent, tag="play_resumed", frozen=True): ...


class HoldsChanged(CoupEvent, tag="holds_changed", frozen=True):
    holds: tuple[Hold, ...]
    deadline: int | None = None
    frozen_ms: int | None = None


# A coup


class Opened(CoupEvent, tag="opened", frozen=True):
    shoe: int
    deadline: int | None = None
    refill: bool = False
    """A continuous shuffler has taken every card back."""


class LastBetsCalled(CoupEvent, tag="last_bets_called", frozen=True):
    deadline: int


class Closed(CoupEvent, tag="closed", frozen=True):
    deadline: int | None = None
    cycle_ends: int = 0
    debits_until: int = 0
    """Casinos may confirm the stakes that are awaited until then, or until the first card."""


class Ended(CoupEvent, frozen=True, kw_only=True):
    shoe: int
    croupier: str | None
    cards: tuple[Card, ...]
    burns: tuple[Card, ...] = ()
    shoe_finished: bool = False
    refill: bool = False
    deadline: int | None = None


class Confirmed(Ended, tag="confirmed", frozen=True, kw_only=True):
    black_total: int
    red_total: int
    winner: Winner
    colour: Colour | None
    keyed: tuple[int, ...] = ()
    """The indexes of the cards that a person entered."""


class Voided(Ended, tag="voided", frozen=True, kw_only=True):
    """The coup in play is void, and its `cards` are burned."""

    cause: VoidCause
    reason: str = ""


class Amended(CoupEvent, frozen=True, kw_only=True):
    reason: str
    before: tuple[Card, ...]
    cards: tuple[Card, ...]
    burned: tuple[Card, ...] = ()
    burns: tuple[Card, ...] = ()
    recount: dict[Card, int]
    """The change to its shoe's count of cards confirmed or burned."""
    strays: tuple[Slot, ...] | None = None
    """The strays that are left, if they changed."""


class FeltCorrected(Amended, tag="felt_corrected", frozen=True, kw_only=True):
    """A correction of the coup in play."""

    felt: tuple[Slot, ...]


class Revised(Amended, tag="revised", frozen=True, kw_only=True):
    """A coup that was over now stands with these `cards`, or is void if there are none."""

    shoe: int
    croupier: str | None
    revision: int
    counts_now: bool = False
    """Whether `recount` concerns the shoe that is being counted now."""


class Noted(CoupEvent, tag="noted", frozen=True):
    text: str


class Disputed(CoupEvent, tag="disputed", frozen=True):
    player: str
    text: str


class AlarmAcknowledged(Event, tag="alarm_acknowledged", frozen=True):
    alarm: str
    note: str = ""


def _leaves(event_type: type[Event]) -> list[type[Event]]:
    children = event_type.__subclasses__()
    return [leaf for child in children for leaf in _leaves(child)] if children else [event_type]


EVENT_TYPES = {kind_of(event_type): event_type for event_type in _leaves(Event)}
