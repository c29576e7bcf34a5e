"""All that the table remembers: the shoe in use, the coup in play and the money on it.

Every card that has left the shoe is in exactly one place: `felt` or `strays` while it is on the
table, and `gone` once it has been confirmed or burned.
"""

from typing import Final, Literal, TypeAlias

from msgspec import Struct, field

from croupier.game.bets import LIMITS, UNIT_CENTS, Limits, doubling_cap
from croupier.game.cards import Card
from croupier.game.coup import TOTALS, Outcome, outcome_of_cards
from croupier.money.accounts import split_key
from croupier.money.state import Money

Phase: TypeAlias = Literal["idle", "betting", "dealing", "dealt", "closed", "proving"]
Hold: TypeAlias = Literal[
    "unread_card",
    "suspected_repeat",
    "impossible_card",
    "stray_card",
    "check_cards",
    "supervisor_called",
    "witness_disagrees",
    "no_picture",
]
Source: TypeAlias = Literal["read", "keyed", "named", "corrected", "virtual"]
"""How a card became known. `named` is a card keyed in for one that the reader failed to read."""
Act: TypeAlias = Literal[
    "keyed", "undo", "rescanned", "count_repeat", "dismiss", "checked", "corrected"
]
Scope: TypeAlias = Literal["full", "rest"]
Recovery: TypeAlias = Literal["none", "renumber", "reconcile"]
"""What a supervisor must do next after a backup was restored."""
StaffRole: TypeAlias = Literal["croupier", "supervisor"]
SignalReason: TypeAlias = Literal["relief", "cards", "reader", "player", "other"]
PictureFault: TypeAlias = Literal["no_camera", "no_frames", "no_recorder", "unsteady", "unwatched"]

RECENT_COUPS: Final = 20


class Rules(Struct, frozen=True):
    """The settings that decisions depend on. They enter the journal whenever they change."""

    table: str = "table-1"
    mode: Literal["live", "timed"] = "live"
    limits: int = 1
    cut: int = 52
    continuous: bool = False
    exact_totals: tuple[int, ...] = tuple(TOTALS)
    betting_ms: int = 0
    """The countdown. With 0, betting stays open until the croupier closes it."""
    last_bets_ms: int = 5_000
    pause_ms: int = 5_000
    draw_ms: int = 15_000
    currency: str = "EUR"
    currencies: dict[str, int] = {}
    """How many of each make one unit of the limits. The table's own is 1 unless it is here."""
    casinos: tuple[str, ...] = ()
    second_person: bool = False
    tags: dict[str, Card] = {}
    """The code map, if each of its codes is one physical card."""
    witness_lag_ms: int = 0
    """With 0 there is no witness."""
    witness_has_tags: bool = False
    opening_burn: int = 0
    unattended_ms: int = 0
    stalled_ms: int = 0
    """How long an open table may have no croupier, or make no progress. With 0, for ever."""
    picture: Literal["none", "watched", "required"] = "none"

    def unit_of(self, player: str) -> int:
        """In cents of that account's currency."""
        if not self.currencies:
            return UNIT_CENTS
        return UNIT_CENTS * self.currencies.get(split_key(player).currency or self.currency, 1)

    def limits_of(self, player: str) -> Limits:
        (least, most), times = LIMITS[self.limits], self.unit_of(player) // UNIT_CENTS
        return Limits(least * times, most * times)

    def cap(self, player: str, losses: tuple[int, ...]) -> int | None:
        return doubling_cap(losses, self.unit_of(player)) if len(losses) == 3 else None


class Slot(Struct, frozen=True, omit_defaults=True, gc=False):
    """A place on the table, holding a card or `??`."""

    card: Card
    order: int
    """Rises with each card read or keyed, wherever it is put."""
    source: Source = "read"
    repeat: bool = False
    """Perhaps the card before it, scanned twice. It is not counted until the croupier says so."""
    late: bool = False
    """A stray read after the close, which a correction may bring into that coup."""
    seen_before: bool = False
    """Its tag has left this shoe already."""
    moved: int = 0
    """The last `order` when it was moved here, as the rescan of an unread card."""

    @property
    def is_by_hand(self) -> bool:
        """Whether a croupier put it here, and so may take it back."""
        return bool(self.moved) or self.source in ("keyed", "named")


class Judgement(Struct, frozen=True, omit_defaults=True):
    """Something by which a person decided a coup's cards."""

    act: Act
    by: str
    card: Card | None = None
    place: int | None = None


class Scrutiny(Struct):
    """What people have done to the cards of the coup in play."""

    as_read: list[Card] = []
    """The cards that the reader named since the close, in order, but for suspected repeats."""
    judgements: list[Judgement] = []
    outcomes: list[tuple[Outcome, Judgement]] = []
    """Each that the cards gave as a judgement was made, with the latest such, until flagged."""
    needs_approval: bool = False
    approved: tuple[Card, ...] | None = None
    read_card_burned: bool = False


class Witness(Struct):
    online: bool = False
    off: bool = False
    """By a supervisor's word, until it is back."""
    note: str = ""
    memory: str = ""
    recorded: int = 0
    """Readings since the last coup opened."""
    tags: list[str] = []
    """Those that it has read since the last close."""
    is_watching: bool = False
    """From the close to the end of the coup, unless it is off."""
    cards: list[tuple[Card, bool]] = []
    """Its list, each card with whether it may be a repeat."""
    overdue: tuple[Card, ...] = ()
    """Cards that the croupier vouched for before it had read them, and that it still may."""
    lagged: bool = False
    overruled: bool = False


class Camera(Struct, frozen=True):
    """As the office last saw it. It is not in the state, which has only what was journalled."""

    fault: PictureFault | None = None
    recording: bool | None = None
    """Of a live picture, if that is known."""
    detail: str = ""


class Picture(Struct):
    live: bool = False
    lost: PictureFault | None = None
    """After a start it may be neither, until the office has looked."""
    unrecorded: bool = False
    off: bool = False
    """By a supervisor's word, until it is back."""


class FinishedCoup(Struct, frozen=True):
    """A coup that is over, as it now stands. A void one has no cards."""

    coup: int
    revision: int
    cards: tuple[Card, ...]
    burns: tuple[Card, ...]
    shoe: int
    croupier: str | None
    refill: bool
    was_confirmed: bool
    relieved: tuple[str, ...] = ()

    @property
    def outcome(self) -> Outcome | None:
        return outcome_of_cards(self.cards)


class Proof(Struct, frozen=True):
    scope: Scope
    scanned: int
    missing: tuple[Card, ...]
    extra: tuple[Card, ...]
    unknown: int = 0
    """Cards burned unread from this shoe, which account for as many of the missing."""
    missing_tags: dict[str, Card] = {}
    """With unique codes: those of the missing cards that were not scanned."""
    foreign_tags: tuple[str, ...] = ()
    """Those that are not in the map, or that had been dealt."""

    @property
    def is_short(self) -> bool:
        """Whether more cards are missing than those that went unread can account for."""
        return len(self.missing) > self.unknown


class Seal(Struct, frozen=True):
    """A virtual shoe, secret until it ends."""

    salt: str
    cards: tuple[Card, ...]


class Message(Struct, frozen=True):
    """A line from the pit, for the console."""

    text: str
    by: str


class Signal(Struct, frozen=True):
    """The croupier's quiet call."""

    reason: SignalReason
    text: str
    by: str


class Since(Struct):
    """When things began, by the times of the entries. They move with a step of the clock."""

    phase: int = 0
    holds: dict[Hold, int] = {}
    signal: int = 0
    open: int = 0
    """When the table last opened or started."""
    progress: int = 0
    """The last change of phase or cards, end of a hold, start, or return of a croupier."""


class Delivered(Struct, frozen=True, array_like=True):
    """A publisher has delivered the entry at `position`, but for its last `left` messages."""

    position: int
    seq: int
    left: int
    epochs: tuple[tuple[int, int], ...] = ()
    """Each so far, as its first position and its number."""


class State(Struct):
    rules: Rules = Rules()
    settings: dict[str, str] = field(default_factory=dict)
    roster: dict[str, str] = field(default_factory=dict)
    step: int = 0
    epoch: int = 1
    recovery: Recovery = "none"

    stage: Literal["idle", "betting", "dealing", "closed", "proving"] = "idle"
    """The phase, except that `dealt` is derived from the felt."""
    closing: bool = False
    """Closed, or to close when the coup in play ends."""
    manual: bool = False
    croupier: str | None = None
    relieved: tuple[str, ...] = ()
    """Any others who have dealt some of the coup in play."""
    handed_over: bool = False
    """Only `croupier` may deal, until another takes over or the table closes."""
    deadline: int | None = None
    frozen_ms: int | None = None
    """What was left until the deadline when a hold began."""
    cycle_ends: int = 0
    debits_until: int = 0
    failing_casinos: tuple[str, ...] = ()
    gone_publishers: dict[str, int] = {}
    """Those that have stopped, each with its `gone_at`."""
    delivered: dict[str, Delivered] = {}
    """Under the keys of publishers' cursors. Only a table that has a replica records it."""

    holds: tuple[Hold, ...] = ()
    check_cause: str | None = None
    call_cause: str | None = None

    message: Message | None = None
    signal: Signal | None = None
    unattended: bool = False
    stalled: bool = False
    since: Since = field(default_factory=Since)
    last_phase: Phase = "idle"
    """Kept only to tell when the phase changes."""
    has_progressed: bool = False
    """Since it was found stalled."""

    shoe: int = 0
    shoe_in_use: bool = False
    """False before the first shoe, and once a shoe is finished."""
    shoe_ended: bool = True
    cut_card_seen: bool = False
    apres_off: bool = False
    gone: dict[Card, int] = field(default_factory=dict)
    seal: Seal | None = None
    commitment: str | None = None
    proof_scope: Scope = "full"
    proof: Proof | None = None
    change_decks: bool = False
    """A proof has found cards missing since the last shoe was started."""
    decks: str | None = None
    burn_due: int = 0
    """Cards of the opening burn that are still to be drawn."""

    shoe_online: bool = False
    reader_note: str = ""
    reader_memory: str = ""
    reader_noise: int = 0

    coup: int = 0
    """The coup in play, or else the last one."""
    coup_shoe: int = 0
    next_coup: int = 1
    last_ended: int = 0
    order: int = 0
    felt: list[Slot] = field(default_factory=list)
    strays: list[Slot] = field(default_factory=list)
    burns: tuple[Card, ...] = ()
    """Cards burned since this coup's close, which a correction may bring into it."""
    recent: list[FinishedCoup] = field(default_factory=list)

    last_closed: int = 0
    tags: dict[str, int] = field(default_factory=dict)
    """Those that have left the shoe, each with what `last_closed` was when it was last counted."""
    tag_again: Card | None = None
    """One has left it twice."""
    proof_tags: list[str] = field(default_factory=list)
    scrutiny: Scrutiny = field(default_factory=Scrutiny)
    witness: Witness = field(default_factory=Witness)
    picture: Picture = field(default_factory=Picture)

    money: Money = field(default_factory=Money)

    @property
    def prison_is_in_doubt(self) -> bool:
        """A coup that a restore lost may have freed these stakes, so no other may yet."""
        return self.recovery != "none" and bool(self.money.prison)

    @property
    def awaits_picture(self) -> bool:
        """No coup may open for want of one."""
        return self.rules.picture == "required" and not (self.picture.live or self.picture.off)

    @property
    def coup_in_play(self) -> bool:
        return self.stage in ("betting", "dealing")

    @property
    def timed(self) -> bool:
        return self.rules.mode == "timed"

    @property
    def slots(self) -> list[Slot]:
        """Where the next card goes."""
        return self.felt if self.stage in ("dealing", "proving") else self.strays
