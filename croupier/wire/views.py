"""The table as it stands, as players and staff may see it."""

from functools import lru_cache
from typing import Literal, TypeAlias

from msgspec import UNSET, Struct, UnsetType, field

from croupier.game.bets import Bet, Chance, PayTable
from croupier.game.calls import result_call
from croupier.game.cards import UNREAD, Card
from croupier.game.coup import Colour, Row, Winner, lay_out
from croupier.money.state import Takings
from croupier.table import events as ev
from croupier.table.state import (
    Hold,
    Judgement,
    Phase,
    PictureFault,
    Proof,
    Recovery,
    Scope,
    Source,
)
from croupier.table.witness import Agreement


class PastCoup(Struct, frozen=True):
    """A coup that is over, as it now stands. A void one has no cards and no winner."""

    coup: int
    revision: int
    status: Literal["confirmed", "void"]
    black: tuple[Card, ...] = ()
    red: tuple[Card, ...] = ()
    black_total: int = 0
    red_total: int = 0
    winner: Winner | None = None
    colour: Colour | None = None
    call: str = ""


@lru_cache(maxsize=64)
def past_coup(coup: int, revision: int, cards: tuple[Card, ...]) -> PastCoup:
    """Cards in their rows. From an unread card on, all stay in the row that was in play."""
    if not cards:
        return PastCoup(coup, revision, "void")
    rows = lay_out(cards[: cards.index(UNREAD)] if UNREAD in cards else cards)
    if rows.is_complete:
        call = result_call(rows.outcome)
        return PastCoup(coup, revision, "confirmed", rows.black, rows.red, *rows.outcome, call=call)
    split = len(cards) if rows.row_in_play == "black" else len(rows.black)
    totals = rows.black_total, rows.red_total
    return PastCoup(coup, revision, "confirmed", cards[:split], cards[split:], *totals)


def before_and_after(event: ev.Amended | ev.Voided) -> tuple[PastCoup, PastCoup]:
    """The coup in play has revision 0."""
    if isinstance(event, ev.Voided):
        return past_coup(event.coup, 0, event.cards), past_coup(event.coup, 1, ())
    revision = event.revision if isinstance(event, ev.Revised) else 0
    before = past_coup(event.coup, max(0, revision - 1), event.before)
    return before, past_coup(event.coup, revision, event.cards)


class Limits(Struct, frozen=True):
    """For each bet, in cents."""

    min: int
    max: int


class TableInfo(Struct, frozen=True):
    """The settings that a player's page needs."""

    id: str
    mode: Literal["live", "timed"]
    currency: str
    language: str
    time_zone: str
    limits: Limits
    exact_totals: tuple[int, ...]
    cut: int
    continuous: bool
    betting_ms: int
    pause_ms: int
    draw_ms: int
    login_url: str | None
    cashier_url: str | None
    video_url: str | None
    video_delay_ms: int
    pay_table: PayTable
    name: str = ""
    frame_origins: tuple[str, ...] = ()
    unit: int = 100
    """The step of a stake, in cents of the table's own currency."""
    whep_url: str | None = None
    hls_url: str | None = None
    camera_delay_ms: int = 0
    """From the table to MediaMTX, which a browser cannot measure."""
    chat: bool = False
    """Whether players may write to the table."""

    @property
    def title(self) -> str:
        """A table of the first release sends no `name`."""
        return self.name or self.id


class PublicView(Struct, kw_only=True):
    """True as of the public event `seq`. Between coups the rows are empty: see `recent`."""

    table: str
    epoch: int
    seq: int
    phase: Literal["idle", "betting", "dealing", "dealt", "closed"]
    coup: int
    black: tuple[Card, ...]
    red: tuple[Card, ...]
    closes_at: str | None
    paused: bool
    stopped: bool
    """The table cannot record anything, and so has stopped."""
    manual: bool
    apres_off: bool
    shoe: int
    commitment: str | None
    limits: Limits
    recent: tuple[PastCoup, ...]
    """Oldest first."""
    pause_cause: Literal["no_picture"] | None = None


class StandingSlip(Struct, gc=False):
    id: str
    coup: int
    bets: tuple[Bet, ...]


class InPrison(Struct, gc=False):
    on: Chance
    stake: int
    coup: int


class _Notice(Struct, tag_field="kind", gc=False):
    id: str
    coup: int
    at: str


class _RevisionNotice(_Notice):
    revision: int
    before: PastCoup | None
    after: PastCoup
    difference: int


class CorrectedNotice(_RevisionNotice, tag="corrected"):
    """`difference` is what it did to the balance, with its effects on later coups."""


class VoidedNotice(_RevisionNotice, tag="voided"):
    """For the coup in play `before` is null, and `difference` is the stakes that came back."""


class AnsweredNotice(_Notice, tag="answered"):
    """A supervisor's answer to the player's query."""

    verdict: ev.Verdict
    text: str


class EarlierNotices(_Notice, tag="earlier"):
    """The oldest of too many, added together. `coup` and `at` are those of the newest of them."""

    count: int
    difference: int


AnyNotice: TypeAlias = CorrectedNotice | VoidedNotice | AnsweredNotice | EarlierNotices


class PlayerView(Struct, gc=False):
    name: str
    balance: int | None
    """For a casino's player it is the casino's, and null while that is not known."""
    slip: StandingSlip | None
    prison: tuple[InPrison, ...]
    cap: int | None
    """The most that the rule against doubling up allows on even chances, while it applies."""
    blocked: bool
    currency: str
    unit: int
    """Stakes are multiples of so many cents."""
    limits: Limits
    casino: str | None = None
    debt: int = 0
    """What a correction took back and the casino would not. They cannot bet while there is any."""
    notices: tuple[AnyNotice, ...] | UnsetType = UNSET
    """On the feed only: those that the player has not `seen`, oldest first."""
    cap_stakes: tuple[int, ...] = ()
    """While there is a `cap`: the three lost stakes that led to it, oldest first."""
    muted: bool = False
    """Their chat is refused."""


class Place(Struct, frozen=True):
    """A card on the table and the validator's verdict on it."""

    card: Card
    source: Source
    place: Literal["black", "red", "stray", "waiting"]
    doubt: Literal["unread", "repeat", "impossible"] | None = None
    completes_row: bool = False


class HoldView(Struct, frozen=True):
    hold: Hold
    cards: tuple[Card, ...] = ()
    cause: str = ""
    """For `check_cards`: restart, link_lost, corrupt, journal_stop or overflow.
    For `supervisor_called`: call or pause. For `impossible_card`: seventh_copy, too_many or
    tag_again. For `witness_disagrees`: differs, or that the witness is ahead or behind.
    For `no_picture`: its `PictureFault`."""
    lasted_ms: int = 0
    """How long it had stood as this was sent. A client counts on from there."""


class PitMessage(Struct, frozen=True):
    """A line from a supervisor, for the console."""

    text: str
    by: str


class SignalView(Struct, frozen=True):
    """The croupier's quiet call, which holds nothing. An outline has no `text` or `by`."""

    reason: str
    text: str = ""
    by: str = ""
    lasted_ms: int = 0


class PrisonDecided(Struct, frozen=True):
    """What the last coup did with the stakes that were in prison, by their chance."""

    coup: int
    freed: dict[Chance, int]
    lost: dict[Chance, int]


class LastVoid(Struct, frozen=True):
    coup: int
    cause: ev.VoidCause
    cards: tuple[Card, ...]
    """Those that were on the felt. They count as burned, and are to be discarded."""


class Cure(Struct, frozen=True):
    """The likeliest way to end a disagreement, which is only ever offered.

    `card` keys in one that the shoe missed. `checked` suits a slip of the witness's, and `call`
    a card that only a supervisor can change.
    """

    do: Literal["card", "checked", "call"]
    card: Card | None = None
    at: int | None = None


class WitnessView(Struct, frozen=True):
    online: bool
    off: bool
    note: str
    agreement: Agreement | None = None
    """While it is watching a coup: whether it is level with the shoe, behind, ahead, or differs."""
    cards: tuple[Card, ...] = ()
    agreed: int = 0
    """How many of the first cards are the same in both lists."""
    cure: Cure | None = None


class PictureView(Struct, frozen=True):
    required: bool
    off: bool
    live: bool = False
    fault: PictureFault | None = None
    """Just after a start it is neither live nor at fault."""
    recording: bool | None = None
    """Null while that is not known."""


class Rescan(Struct, frozen=True):
    """What `rescanned` would do. Places count from 1, in `felt` or else in `strays`."""

    card: Card
    at: int
    into: int


class Undoing(Struct, frozen=True):
    """What `undo` would take back."""

    card: Card
    moved: bool
    """By `rescanned`. Otherwise it was keyed in."""


class Approval(Struct, frozen=True):
    """The coup in play waits for a supervisor's `approve`."""

    judgements: tuple[Judgement, ...]
    as_read: PastCoup
    """The cards that the reader named, in its order."""
    now: PastCoup


class PublisherHealth(Struct, frozen=True):
    name: str
    lag: int
    """Events not yet delivered."""
    error: str | None = None
    gone_at: int | None = None
    """While it is stopped because its receiver is gone: the journal's position when it stopped."""


class Health(Struct, frozen=True):
    """What the archive's process reports to the table."""

    publishers: tuple[PublisherHealth, ...] = ()
    alarms: int = 0
    """Alarms and players' queries that nobody has acknowledged."""


class CasinoHealth(Struct, frozen=True):
    """What the wallet process reports. The counts are of payments."""

    id: str
    fault: str | None = None
    """Why its wallet is failing, while it is."""
    waiting: int = 0
    refused: int = 0
    debts: int = 0
    held: int = 0
    oldest_s: int = 0
    """How long the oldest of those waiting has waited."""


class Proving(Struct, frozen=True):
    scope: Scope
    scanned: int
    expected: int


class ReplicaView(Struct, frozen=True, kw_only=True):
    wait: bool
    """The setting."""
    waiting: bool
    """The replica has all that was shown. With `wait`, this is false only while it catches up."""
    lag: int
    """How many of the journal's entries it lacks."""
    fault: str | None = None
    stops: bool = False
    """It is why the table has stopped."""
    needs_refill: bool = False
    replaced: bool = False
    """A spare has taken over."""


class StaffView(Struct, kw_only=True):
    table: str
    step: int
    phase: Phase
    coup: int
    black: tuple[Card, ...]
    red: tuple[Card, ...]
    """An unread card keeps its place in its row, as `??`."""
    black_total: int
    red_total: int
    row_in_play: Row | None
    felt: tuple[Place, ...]
    """The coup's cards in order. `card --at N` counts these, passing over suspected repeats."""
    strays: tuple[Place, ...]
    holds: tuple[Hold, ...]
    hold_details: tuple[HoldView, ...]
    call: str
    """What to say aloud now, if anything."""
    outcome: PastCoup | None
    """What `confirm` would publish."""
    can: tuple[str, ...]
    """The dealing commands that the croupier on duty may give now."""
    countdown_ms: int | None
    """What was left as this was sent. It is frozen while a hold stands."""
    shoe: int
    shoe_finished: bool
    cards_left: int
    cards_to_cut: int | None
    shoe_online: bool
    reader_note: str
    manual: bool
    closing: bool
    apres_off: bool
    croupier: str | None
    stopped: str | None
    """Why the journal cannot be written, while it cannot."""
    recovery: Recovery
    epoch: int
    proving: Proving | None
    proof: Proof | None
    players: int
    """How many have a slip on this coup."""
    stakes: dict[Chance, int]
    in_prison: int
    takings: Takings
    recent: tuple[PastCoup, ...]
    """Oldest first."""
    unit: int = 100
    """`stakes`, `in_prison` and `takings` add every currency up in units, of so many cents."""
    awaited: int = 0
    """How many players' slips await their casinos. No card should be drawn until none does."""
    casinos: tuple[CasinoHealth, ...] = ()
    witness: WitnessView | None = None
    picture: PictureView | None = None
    rescan: Rescan | None = None
    undo: Undoing | None = None
    approval: Approval | None = None
    gateways: int = 0
    archive_online: bool = False
    health: Health = field(default_factory=Health)
    phase_ms: int = 0
    """How long the phase had lasted as this was sent."""
    black_call: str = ""
    red_call: str = ""
    """Each row's point, once the row has ended. Red's is said just before the result's `call`."""
    message: PitMessage | None = None
    signal: SignalView | None = None
    prison: dict[Chance, int] = {}
    """`in_prison`, by chance."""
    prison_decided: PrisonDecided | None = None
    last_void: LastVoid | None = None
    """This and `prison_decided` last until the next coup opens."""
    change_decks: bool = False
    """A proof found cards missing, and no new shoe has been started since."""
    burn_due: int = 0
    """Cards of the opening burn that are still to be drawn."""
    decks: str | None = None
    handed_over: bool = False
    """Only `croupier` may deal, unless another takes over between coups."""
    relieved: tuple[str, ...] = ()
    """Those who dealt some of the coup in play before `croupier`."""
    unattended: bool = False
    stalled: bool = False
    replica: ReplicaView | None = None


class Outline(Struct, frozen=True, kw_only=True):
    """What a screen may know with nobody signed in: no card, name, money or free text."""

    phase: Phase
    coup: int
    phase_ms: int = 0
    holds: tuple[HoldView, ...] = ()
    """Without their cards. A call is the hold `supervisor_called`, with the cause `call`."""
    signal: SignalView | None = None
    stopped: bool = False
    recovery: Recovery = "none"
    shoe_online: bool = True
    manual: bool = False
    witness_offline: bool = False
    """There is a witness, which does not answer and has not been switched off."""
    witness_off: bool = False
    picture: PictureView | None = None
    approval: bool = False
    change_decks: bool = False
    unattended: bool = False
    stalled: bool = False
    wallet_failing: bool = False
    alarms: int = 0


class Seat(Struct, frozen=True, gc=False):
    """A player at the table. Sums are in cents of the player's own currency."""

    player: str
    currency: str
    casino: str | None
    connected: bool
    bets: tuple[Bet, ...]
    staked: int
    """On the coup in play, with premiums."""
    prison: int
    net: int
    """On the coups settled since they sat down, or since the table started if that was later."""
    balance: int | None
    blocked: bool


class Seating(Struct, frozen=True):
    """A page of those at the table: by their stakes, the largest first, and then by name."""

    coup: int
    seats: tuple[Seat, ...]
    total: int
    """On all the pages."""
    watchers: int


class Gain(Struct, frozen=True):
    player: str
    cents: int
    balance: int | None
    prison_cents: int = 0
    casino: str | None = None
    currency: str | None = None
    paid_before: int | None = None
    paid_after: int | None = None
    """As in `Preview`, but in the player's own currency. With them there is no `balance`."""


class CasinoTotal(Struct, frozen=True):
    casino: str
    currency: str
    total: int


class Preview(Struct, frozen=True):
    """What a correction or a void changes. For the coup in play the rows may be incomplete."""

    before: PastCoup
    after: PastCoup
    burned: tuple[Card, ...]
    players: int
    total: int
    """Of the table's own accounts."""
    gains: tuple[Gain, ...]
    """Each player whose money changes, the largest first, in the units of the limits."""
    casinos: tuple[CasinoTotal, ...] = ()
    beyond: tuple[Card, ...] = ()
    """Cards given beyond the end of the coup. The correction is refused unless it burns them."""
    paid_before: int | None = None
    paid_after: int | None = None
    """For the coup in play: what confirming it would pay out, as it stands and as corrected, in the
    units of the limits. Null where the cards give no result yet. `gains` is the difference, with
    no result counted as nothing paid. Only a preview has these, and not the correction itself."""


class Receipt(Struct, frozen=True):
    """The answer to a transfer, a cash-out or an adjustment. Negative cents left the balance."""

    id: str
    player: str
    cents: int
    balance: int
    surrendered: int = 0
    at_stake: int = 0
