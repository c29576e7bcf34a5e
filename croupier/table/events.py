"""What the journal records. These are a stored format: add to them, and never change a meaning.

Events carry outcomes, so that folding them in runs no rule again. Times are milliseconds since
1970, UTC. Between coups, `coup` is the number of the last one, or 0 before the first.
"""

from typing import Literal, TypeAlias

from msgspec import Struct

from croupier.game.bets import Bet
from croupier.game.cards import Card
from croupier.game.coup import Colour, Winner
from croupier.table.state import Hold, Prisoner, Proof, Rules, Scope, Seal, Slot

VoidCause: TypeAlias = Literal["cancelled", "supervisor", "out_of_cards", "restored"]
ReaderNews: TypeAlias = Literal["corrupt", "cut", "notice", "online", "offline"]


class Event(Struct, frozen=True, tag_field="kind", omit_defaults=True, gc=False): ...


class CoupEvent(Event, frozen=True):
    """An event that is filed under a coup."""

    coup: int


class Entry(Struct, frozen=True, gc=False):
    """An event, with its place in the journal and who caused it."""

    position: int
    at_ms: int
    actor: str
    event: Event


def kind_of(event_type: type[Event]) -> str:
    return str(event_type.__struct_config__.tag)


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


# Money. `balance` is always the player's balance after the event.


class SlipAccepted(CoupEvent, tag="slip_accepted", frozen=True):
    """Of a player's slips for a coup, the last plays. One with no bets is a withdrawal."""

    player: str
    id: str
    bets: tuple[Bet, ...]
    cost: int
    balance: int
    refund: int = 0
    """The cost of the slip that it replaces."""
    previous: str | None = None
    """The player's slip in the last coup that they played before this one."""


class SlipRefused(CoupEvent, tag="slip_refused", frozen=True):
    player: str
    id: str
    bets: tuple[Bet, ...]
    code: str
    message: str


class Payout(Struct, frozen=True, array_like=True, gc=False):
    player: str
    staked: int
    """This coup's stakes and premiums."""
    returned: int
    freed: int
    forfeited: int
    """`freed` and `forfeited` are stakes that were in prison from earlier coups."""
    imprisoned: tuple[Prisoner, ...]
    losses: tuple[int, ...]
    balance: int

    @property
    def net(self) -> int:
        return self.returned + self.freed - self.staked


class Settled(CoupEvent, tag="settled", frozen=True):
    """Follows `Confirmed` or `Voided` in the same transaction, as often as the players need."""

    payouts: tuple[Payout, ...]


class Difference(Struct, frozen=True, omit_defaults=True, gc=False):
    player: str
    cents: int
    balance: int
    nets: dict[int, int]
    """The net, as it now stands, of the revised coup and of each later one that it changed."""
    prison_cents: int = 0
    prison: tuple[Prisoner, ...] = ()
    losses: tuple[int, ...] = ()


class Resettled(CoupEvent, tag="resettled", frozen=True):
    """Follows `Revised` in the same transaction, as often as the players need."""

    revision: int
    differences: tuple[Difference, ...]


class Transferred(Event, tag="transferred", frozen=True):
    id: str
    player: str
    cents: int
    balance: int


class CashedOut(CoupEvent, tag="cashed_out", frozen=True):
    """`coup` is the last that had ended. Half of `surrendered` is part of the `cents` paid out."""

    id: str
    player: str
    cents: int
    surrendered: int = 0
    at_stake: int = 0


class Adjusted(Event, tag="adjusted", frozen=True):
    id: str
    player: str
    cents: int
    balance: int
    reason: str


class TransferRefused(Event, tag="transfer_refused", frozen=True):
    id: str
    player: str
    cents: int | None
    """None for a cash-out."""
    code: str
    message: str


class Blocked(Event, tag="blocked", frozen=True):
    player: str
    on: bool
    reason: str = ""


def _leaves(event_type: type[Event]) -> list[type[Event]]:
    children = event_type.__subclasses__()
    return [leaf for child in children for leaf in _leaves(child)] if children else [event_type]


EVENT_TYPES = {kind_of(event_type): event_type for event_type in _leaves(Event)}
