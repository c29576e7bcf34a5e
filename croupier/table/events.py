"""What the journal records of the table. The events of money can be named from here as well."""

from typing import Literal, TypeAlias

from msgspec import Struct

from croupier.event import CoupEvent as CoupEvent
from croupier.event import Entry as Entry
from croupier.event import Event as Event
from croupier.event import kind_of as kind_of
from croupier.game.cards import Card
from croupier.game.coup import Colour, Outcome, Winner
from croupier.money.events import *  # noqa: F403
from croupier.money.payments import *  # noqa: F403
from croupier.table.state import (
    Delivered,
    Hold,
    Judgement,
    PictureFault,
    Proof,
    Rules,
    Scope,
    Seal,
    SignalReason,
    Slot,
    StaffRole,
)

VoidCause: TypeAlias = Literal["cancelled", "supervisor", "out_of_cards", "restored"]
Flag: TypeAlias = Literal[
    "outcome_changed",
    "late_void",
    "witness_overruled",
    "witness_off",
    "pin_reset",
    "role_changed",
    "picture_off",
]
Verdict: TypeAlias = Literal["upheld", "rejected"]
ChildName: TypeAlias = Literal["gateway", "office", "bridge", "wallet"]
ClipLoss: TypeAlias = Literal["no_recording", "too_large", "recorder"]
ClipDelay: TypeAlias = Literal["full", "disk", "recorder"]
ReaderNews: TypeAlias = Literal["corrupt", "cut", "notice", "online", "offline"]


def shoe_ref(shoe: int) -> str:
    return f"shoe {shoe}"


def answer_ref(last_query: int) -> str:
    return f"answer {last_query}"


def takeover_ref(writer: str) -> str:
    return f"takeover {writer}"


# The table and its staff


class Started(CoupEvent, tag="started", frozen=True):
    version: str
    deadline: int | None = None


class TookOver(CoupEvent, tag="took_over", frozen=True):
    """A spare has become the table. `writer` is its name in the replica."""

    writer: str
    whole: bool
    """The replica had all that the table before it had shown."""

    @property
    def ref(self) -> str:
        return takeover_ref(self.writer)


class JournalResumed(CoupEvent, tag="journal_resumed", frozen=True):
    """The journal takes entries again, after the table had stopped for this cause."""

    cause: str


class ReplicaRefilled(CoupEvent, tag="replica_refilled", frozen=True):
    """A supervisor said that no spare had taken over from a replica that had lost its end."""


class ReplicaAbandoned(CoupEvent, tag="replica_abandoned", frozen=True):
    """The table left a replica that could not be told so."""


class ChildHung(Event, tag="child_hung", frozen=True):
    """One of the table's processes had stopped answering, and was killed to be started again."""

    child: ChildName


class PublisherReported(Event, tag="publisher_reported", frozen=True):
    """A publisher has stopped, because its receiver says that it is gone, or no longer has."""

    name: str
    gone_at: int | None
    """The journal's position when it stopped."""
    fault: str = ""


class PublishersReached(Event, tag="publishers_reached", frozen=True):
    """For a spare, whose own cursors are as old as its backup."""

    cursors: dict[str, Delivered]


class PublisherResumed(Event, tag="publisher_resumed", frozen=True):
    name: str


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


class StaffLocked(Event, tag="staff_locked", frozen=True):
    """Wrong PINs have locked someone out, `until` that time."""

    name: str
    until: int
    address: str = ""


class RolesClashed(Event, tag="roles_clashed", frozen=True):
    """The studio has someone in another `role` than this table `had`. The studio's stands."""

    name: str
    role: StaffRole
    had: StaffRole


class CommandRefused(CoupEvent, tag="command_refused", frozen=True):
    command: str
    code: str


class ClockStepped(Event, tag="clock_stepped", frozen=True):
    by_ms: int
    deadline: int | None


class DutyTaken(Event, tag="duty_taken", frozen=True):
    croupier: str
    handed_over: bool = False
    """By a hand-over between coups."""


class HandedOver(CoupEvent, tag="handed_over", frozen=True):
    """In the coup in play."""

    croupier: str
    relieved: str


class ChatErasureOrdered(Event, tag="chat_erasure_ordered", frozen=True):
    player: str


class MessageSent(Event, tag="message_sent", frozen=True):
    text: str
    by: str


class MessageCleared(Event, tag="message_cleared", frozen=True):
    read: bool
    """The croupier dismissed it. Otherwise a supervisor took it down."""


class Signalled(Event, tag="signalled", frozen=True):
    reason: SignalReason
    by: str
    text: str = ""


class SignalAnswered(Event, tag="signal_answered", frozen=True): ...


class Unattended(Event, tag="unattended", frozen=True):
    """The table has been open for `lasted_ms` with no croupier signed in, or is so no longer."""

    on: bool
    lasted_ms: int = 0


class Stalled(Event, tag="stalled", frozen=True):
    """The table has been open for `lasted_ms` with no progress in play, or is so no longer."""

    on: bool
    lasted_ms: int = 0


class ManualSet(CoupEvent, tag="manual_set", frozen=True):
    on: bool


class ClosingAsked(CoupEvent, tag="closing_asked", frozen=True):
    on: bool


class TableClosed(Event, tag="table_closed", frozen=True): ...


class TableOpened(Event, tag="table_opened", frozen=True): ...


class Restored(Event, tag="restored", frozen=True):
    epoch: int
    last_coup: int = 0
    """The highest that the replaced journal showed, whose number must not be used again."""


class Renumbered(Event, tag="renumbered", frozen=True):
    next_coup: int


class AccountsReconciled(Event, tag="accounts_reconciled", frozen=True):
    reason: str


# The shoe


class ShoeChanged(Event, tag="shoe_changed", frozen=True):
    shoe: int
    commitment: str | None = None
    decks: str | None = None
    opening_burn: int = 0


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
    """Every stray leaves play, and so does all on the felt after its first `keep` cards.

    If it is of the `opening` burn of a shoe, only so many strays leave, and nothing was amiss.
    """

    shoe: int
    cards: tuple[Card, ...]
    keep: int
    burns: tuple[Card, ...]
    """All that a correction may now take back into this coup."""
    opening: bool = False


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

    `by` did it. For a PIN or a role it is whose, and `changed_by` is the supervisor who did it
    at this table, if one did.
    """

    flag: Flag
    by: str
    before: Outcome | None = None
    after: Outcome | None = None
    changed_by: str = ""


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


# The camera


class PictureLost(CoupEvent, tag="picture_lost", frozen=True):
    fault: PictureFault
    detail: str = ""


class PictureLive(CoupEvent, tag="picture_live", frozen=True):
    after_loss: bool
    """Otherwise it is the first sight of it since the table started."""


class RecordingChanged(CoupEvent, tag="recording_changed", frozen=True):
    """A live picture was found not to be recorded, or to be recorded again."""

    on: bool


class PictureSet(CoupEvent, tag="picture_set", frozen=True):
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
    relieved: tuple[str, ...] = ()
    """Any others who dealt some of it, before a hand-over."""


class Confirmed(Ended, tag="confirmed", frozen=True, kw_only=True):
    black_total: int
    red_total: int
    winner: Winner
    colour: Colour | None
    keyed: tuple[int, ...] = ()
    """The indexes of the cards that a person entered."""
    corrected: tuple[int, ...] = ()
    """Those of `keyed` that a supervisor gave, in a correction."""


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
    beyond: tuple[Card, ...] = ()
    """The cards that were given after the end of the coup."""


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


class DisputeAnswered(CoupEvent, tag="dispute_answered", frozen=True):
    """`text` is for the player to read. `queries` are the positions of those that it answers."""

    player: str
    verdict: Verdict
    text: str
    queries: tuple[int, ...]

    @property
    def ref(self) -> str:
        return answer_ref(self.queries[-1])


class AlarmAcknowledged(Event, tag="alarm_acknowledged", frozen=True):
    alarm: str
    note: str = ""


# Clips


class Footage(Struct, frozen=True):
    """An MP4 of the time from `since_ms` to `until_ms`, less its `gaps`."""

    sha256: str
    size: int
    since_ms: int
    until_ms: int
    starts_ms: int
    """The time of the file's first moment. It runs with the clock from there, gaps included."""
    gaps: tuple[tuple[int, int], ...]


class ClipKept(CoupEvent, tag="clip_kept", frozen=True):
    footage: Footage

    @property
    def name(self) -> tuple[int, str]:
        """What tells its file from any other."""
        return self.coup, self.footage.sha256


class ClipDropped(CoupEvent, tag="clip_dropped", frozen=True):
    """To make room for another."""

    sha256: str


class ClipLost(CoupEvent, tag="clip_lost", frozen=True):
    """It was due to be kept, and can no longer be."""

    cause: ClipLoss


class ClipSpaceLow(Event, tag="clip_space_low", frozen=True):
    on: bool
    used_mib: int
    room_mib: int
    """Their bound, or what the disk allows if that is less."""


class ClipsDelayed(Event, tag="clips_delayed", frozen=True):
    """Clips that are due cannot be kept just now. With no `cause`, they can again."""

    cause: ClipDelay | None
    detail: str = ""


def _leaves(event_type: type[Event]) -> list[type[Event]]:
    children = event_type.__subclasses__()
    return [leaf for child in children for leaf in _leaves(child)] if children else [event_type]


EVENT_TYPES = {kind_of(event_type): event_type for event_type in _leaves(Event)}
