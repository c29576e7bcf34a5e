"""The archive's replies. Money is in cents, times are UTC, and every coup is as it now stands.

`casino` and `currency` are null for the table's own accounts. No sum crosses from one casino or
currency to another.
"""

from datetime import datetime, timedelta
from typing import Literal, TypeAlias

from msgspec import Struct

from croupier.game.bets import Bet, Chance, Fate
from croupier.game.cards import Card
from croupier.game.coup import Colour, Winner
from croupier.money.payments import PaymentKind, PaymentStatus
from croupier.wire.chat import ChatLine
from croupier.wire.views import Limits, PastCoup, Place

Span: TypeAlias = Literal["last_100", "day", "all"]
Grouping: TypeAlias = Literal["day", "turn", "shoe"]
Incident: TypeAlias = Literal[
    "void",
    "corrected",
    "keyed",
    "unread_card",
    "suspected_repeat",
    "impossible_card",
    "stray_card",
    "check_cards",
    "supervisor_called",
    "disputed",
    "noted",
    "witness_disagrees",
    "judgement",
    "no_picture",
]
Topic: TypeAlias = Literal[
    "sign_in",
    "staff",
    "settings",
    "table",
    "reader",
    "shoe",
    "correction",
    "account",
    "alarm",
    "casino",
]
MovementKind: TypeAlias = Literal[
    "transfer", "cash_out", "adjustment", "correction", "surrendered", "write_off"
]
Ending: TypeAlias = Literal["made", "declined", "unanswered", "written_off", "cancelled"]
"""Of a payment. Only a stake is `declined` or left `unanswered`: others wait in the outbox."""
AlarmKind: TypeAlias = Literal[
    "missing_card",
    "extra_card",
    "factory_order",
    "repeated_shoe",
    "failed_proof",
    "player_edge",
    "edge_follower",
    "failed_reads",
    "keyed_cards",
    "voids",
    "negative_balance",
    "dispute",
    "debt",
    "refused_payment",
    "failing_casino",
    "held_payments",
    "outcome_changed",
    "late_void",
    "witness_overruled",
    "witness_off",
    "no_picture",
    "no_recording",
    "picture_off",
    "pin_reset",
    "role_changed",
    "staff_locked",
    "role_clash",
    "unattended",
    "stalled",
    "quiet_call",
    "clip_space",
    "clips_delayed",
    "hung_process",
    "publisher_gone",
]


class CoupRecord(PastCoup, frozen=True, kw_only=True):
    at: str
    """When it first ended."""
    shoe: int


class CoupPage(Struct, frozen=True):
    coups: tuple[CoupRecord, ...]
    next: str | None


class Tally(Struct, frozen=True):
    """`coups` counts the confirmed ones, and `last_100` means the last 100 of those."""

    span: Span
    coups: int
    void: int
    red: int
    black: int
    couleur: int
    inverse: int
    ties: dict[int, int]
    """By total, 31 to 40, as are the two rows' totals."""
    black_totals: dict[int, int]
    red_totals: dict[int, int]
    day: str | None = None
    """For the span `day`: the gaming day that it is now."""


class Run(Struct, frozen=True):
    """The earliest of the longest. With a `length` of 0 there has been none."""

    length: int = 0
    first: int = 0
    last: int = 0


class RecordBook(Struct, frozen=True):
    """A void coup is passed over. An après neither lengthens nor breaks a chance's run."""

    red: Run
    black: Run
    couleur: Run
    inverse: Run
    apres: Run
    apres_wait: Run
    """The most coups in a row with no après."""
    since_apres: int


class PayLine(Struct, frozen=True):
    bet: str
    """`red`, `black`, `couleur`, `inverse`, `insured`, `prison`, `apres` or `exact`."""
    total: int | None
    pays: int
    """To one."""
    return_to_player: float
    """The fraction of its cost that it returns, on the first coup of a fresh shoe."""


class Terms(Struct, frozen=True):
    """The rules as the table is running them."""

    mode: Literal["live", "timed"]
    currency: str
    decks: int
    cut: int
    continuous: bool
    limits: Limits
    unit: int
    premium_percent: int
    exact_totals: tuple[int, ...]
    betting_ms: int
    pause_ms: int
    draw_ms: int
    pay_table: tuple[PayLine, ...]


class Revelation(Struct, frozen=True):
    """The commitment is the SHA-256 of `salt:card card …`. Coups are oldest first."""

    shoe: int
    commitment: str
    salt: str
    cards: tuple[Card, ...]
    coups: tuple[CoupRecord, ...]


class Release(Struct, frozen=True):
    """What became of a stake in prison."""

    fate: Literal["waiting", "freed", "forfeited", "surrendered", "cleared"]
    returned: int = 0
    coup: int | None = None
    """The coup that decided it."""


class SettledBet(Struct, frozen=True):
    on: Chance
    stake: int
    insured: bool
    prison: bool
    total: int | None
    premium: int
    fate: Fate
    returned: int
    """By its own coup."""
    net: int
    """All that came back, from prison too, less the stake and the premium."""
    release: Release | None = None


class DecidedStake(Struct, frozen=True):
    """A stake that came out of prison. `coup` is the one that sent it there."""

    coup: int
    on: Chance
    stake: int
    fate: Literal["freed", "forfeited"]
    returned: int


class CoupQuery(Struct, frozen=True):
    """A player's query about a coup. `answer` is what the supervisor wrote to them."""

    at: str
    text: str
    state: Literal["open", "upheld", "rejected"] = "open"
    answer: str = ""
    answered_at: str | None = None


class _Entry(Struct, frozen=True, kw_only=True, tag_field="entry"):
    change: int
    """What it did to the balance at the time. This is the figure to add up."""
    balance_before: int | None
    balance_after: int | None
    """Each entry starts where the last ended, so a stake leaves with its coup's entry. Both are
    null at a casino, which keeps the balance."""


class InPlay(_Entry, frozen=True, tag="in_play"):
    """The slip that stands on a coup that is not over."""

    at: str
    coup: int
    slip: str
    bets: tuple[Bet, ...]
    queries: tuple[CoupQuery, ...] = ()


class Played(_Entry, frozen=True, tag="coup"):
    """`change` is as it was first settled, and all else as it now stands.

    With no `bets` and an empty `slip`, the player sat it out and had a stake in prison.
    """

    at: str
    coup: CoupRecord
    slip: str
    bets: tuple[SettledBet, ...]
    net: int
    """Of these bets."""
    disputed: bool
    """This player has queried it."""
    queries: tuple[CoupQuery, ...] = ()
    prisoners: tuple[DecidedStake, ...] = ()
    corrected: int = 0
    """What corrections have since added to `change`. They have entries of their own."""
    first_result: PastCoup | None = None
    """If it has been revised."""


class Moved(_Entry, frozen=True, tag="money"):
    """`change` is `cents` and `surrendered`.

    The bets' `net`s already include what was surrendered, and a `correction`'s `cents`.
    """

    at: str
    kind: MovementKind
    cents: int
    balance: int | None
    """What was then left to bet with. Null at a casino, which keeps the balance."""
    id: str | None = None
    coup: int | None = None
    reason: str = ""
    """Never given to a player."""
    surrendered: int = 0
    """What came back of the stakes that were given up in prison."""


class UnknownName(Struct, frozen=True):
    """A name in a query that this table has never known. It is never sent to a player."""

    role: Literal["player", "croupier"]
    name: str
    near: tuple[str, ...] = ()
    """A few known names that are like it, the likest first."""


class BettingPage(Struct, frozen=True):
    player: str
    entries: tuple[Played | Moved, ...]
    next: str | None
    casino: str | None = None
    currency: str | None = None
    unknown: tuple[UnknownName, ...] = ()
    in_play: InPlay | None = None
    """On the first page only. It comes before `entries`, and counts in their sum."""


class StatementLine(Struct, frozen=True):
    position: int
    """In the journal. Two lines can share one."""
    at: str
    reason: str
    """stake, slip_replaced, payout, freed, correction, transfer, surrendered, cash_out or
    adjustment. At a casino there is also write_off."""
    cents: int
    balance: int | None
    """Null at a casino, which keeps the balance."""
    coup: int | None
    id: str | None
    """Of the slip, transfer, cash-out or adjustment."""


class StatementPage(Struct, frozen=True):
    player: str
    lines: tuple[StatementLine, ...]
    next: str | None
    casino: str | None = None
    currency: str | None = None
    unknown: tuple[UnknownName, ...] = ()


class CoupSums(Struct, frozen=True):
    """One casino's share of a coup, in one currency."""

    casino: str
    currency: str
    players: int
    staked: int
    paid: int


class CoupSummary(Struct, frozen=True, kw_only=True):
    """`players`, `staked` and `paid` are of the table's own accounts."""

    coup: int
    status: Literal["confirmed", "void", "in_play"]
    revision: int
    """0 while in play."""
    opened_at: str
    ended_at: str | None
    shoe: int
    croupier: str | None
    black: tuple[Card, ...]
    red: tuple[Card, ...]
    black_total: int
    red_total: int
    winner: Winner | None
    colour: Colour | None
    call: str
    players: int
    staked: int
    paid: int
    """All that it gave back to players, stakes freed from prison included."""
    incidents: tuple[Incident, ...]
    casinos: tuple[CoupSums, ...] = ()
    relieved: tuple[str, ...] = ()
    """The croupiers who dealt part of it before `croupier` took over."""


class SearchPage(Struct, frozen=True):
    coups: tuple[CoupSummary, ...]
    next: str | None
    unknown: tuple[UnknownName, ...] = ()


class Step(Struct, frozen=True, kw_only=True):
    position: int
    at: str
    actor: str
    kind: str
    """The kind of the journal's event, such as `card_read`, `holds_changed` or `revised`."""
    text: str
    """One plain sentence."""
    card: Card | None = None
    raw: str = ""
    """The reader's bytes, in hexadecimal."""
    reason: str = ""
    """What a person wrote: a reason, a note or a player's query."""
    incident: bool = False
    before: PastCoup | None = None
    after: PastCoup | None = None
    """With `before`, for a correction or a void. In play, the rows may be incomplete."""
    felt: tuple[Place, ...] = ()
    """Every card on the table after this step, strays included."""
    black_total: int = 0
    red_total: int = 0
    casino: str | None = None
    currency: str | None = None
    """With `casino`, of the actor, if that is a casino's player."""
    answers: tuple[int, ...] = ()
    """For an answer to a player: the positions of the queries that it answers."""


class Gap(Struct, frozen=True):
    """A time of which there is no recording."""

    since: str
    until: str
    seconds: float


class Clip(Struct, frozen=True, kw_only=True):
    """An MP4 of a coup, from `since` to `until`, less its `gaps`.

    The file begins at `starts_at` and runs with the clock. A gap at either end is left off it,
    and through any other the last frame stays.
    """

    coup: int
    sha256: str
    size: int
    since: str
    until: str
    starts_at: str
    gaps: tuple[Gap, ...]

    def position_ms(self, at: str) -> int:
        """How far into the file that time is. It may be outside the file."""
        after = datetime.fromisoformat(at) - datetime.fromisoformat(self.starts_at)
        return after // timedelta(milliseconds=1)


class TimelinePage(Struct, frozen=True):
    summary: CoupSummary
    steps: tuple[Step, ...]
    next: str | None
    unknown: tuple[UnknownName, ...] = ()
    clip: Clip | None = None
    """If one is kept."""


class PlayerBets(Struct, frozen=True):
    player: str
    slip: str | None
    """None for a player who had only a stake in prison, which this coup decided."""
    bets: tuple[SettledBet, ...]
    staked: int
    returned: int
    freed: int
    forfeited: int
    net: int
    """What this coup did to the balance: `returned` and `freed`, less `staked`."""
    casino: str | None = None
    currency: str | None = None
    first_paid: int | None = None
    """If the coup has been revised: what it returned and freed when it first ended."""
    corrected: int = 0
    """What its revisions then added to the balance, their effect on later coups included."""


class BetsPage(Struct, frozen=True):
    coup: int
    players: tuple[PlayerBets, ...]
    next: str | None
    unknown: tuple[UnknownName, ...] = ()


class Alarm(Struct, frozen=True, kw_only=True):
    """It is open until it is acknowledged or has ended. A quiet one never is."""

    key: str
    """What the `acknowledge` command takes."""
    kind: AlarmKind
    at: str
    title: str
    evidence: tuple[str, ...]
    """Plain sentences."""
    coup: int | None = None
    shoe: int | None = None
    player: str | None = None
    croupier: str | None = None
    acknowledged_by: str | None = None
    acknowledged_at: str | None = None
    note: str = ""
    casino: str | None = None
    currency: str | None = None
    table: str = ""
    person: str | None = None
    """The member of staff whom it is about, unless that is as a coup's `croupier`."""
    ended_at: str | None = None
    """When its cause went away."""
    quiet: bool = False
    """It is for information, and is not to be sounded."""
    publisher: str | None = None

    @property
    def is_open(self) -> bool:
        return self.acknowledged_by is None and self.ended_at is None and not self.quiet


class AlarmPage(Struct, frozen=True):
    alarms: tuple[Alarm, ...]
    open: int
    next: str | None


class ReportRow(Struct, frozen=True, kw_only=True):
    label: str
    """The day as `2026-03-01`, the croupier's name, or the shoe's number."""
    started_at: str
    ended_at: str
    first_coup: int
    last_coup: int
    coups: int
    """Void ones included."""
    void: int
    staked: int
    """With premiums, and without the void coups."""
    paid: int
    house: int
    """`staked` less `paid`. So a stake in prison is the house's until it comes back."""
    expected: int
    incidents: dict[Incident, int]
    """How many coups had each."""


class ReportPage(Struct, frozen=True):
    by: Grouping
    rows: tuple[ReportRow, ...]
    next: str | None
    casino: str | None = None
    currency: str | None = None


class Books(Struct, frozen=True):
    casino: str
    currency: str


class BooksList(Struct, frozen=True):
    books: tuple[Books, ...]


class _Payment(Struct, frozen=True, kw_only=True):
    id: str
    """As the casino was sent it, as is `round`. `retry` and `write-off` take it."""
    round: str
    coup: int | None
    """Null for a round that was forgotten in a restore."""
    kind: PaymentKind
    cents: int
    """For a rollback, 0 unless the bet was confirmed."""
    original: str | None = None
    """The bet that a rollback undoes."""
    correction: bool
    player: str
    casino: str
    currency: str
    ordered_at: str


class UnpaidPayment(_Payment, frozen=True, kw_only=True):
    status: PaymentStatus
    is_debt: bool
    """A correction that the casino refused to take from the player."""
    message: str
    """The casino's refusal, if there was one."""


class PaymentPage(Struct, frozen=True):
    payments: tuple[UnpaidPayment, ...]
    next: str | None


class PaymentRecord(_Payment, frozen=True, kw_only=True):
    """Only one that was `made` moved money at the casino."""

    status: Literal[Ending, "unpaid"]
    ended_at: str | None


class PastPaymentPage(Struct, frozen=True):
    payments: tuple[PaymentRecord, ...]
    next: str | None


class Sum(Struct, frozen=True):
    count: int
    cents: int


class Turnover(Struct, frozen=True):
    bets: Sum
    wins: Sum
    rollbacks: Sum


class DayTotals(Struct, frozen=True, kw_only=True):
    """The payments that a casino confirmed from `since` to just before `until`.

    `net` is the bets, less the wins and the rollbacks. `corrections` and `ordered_earlier` are
    parts of those sums: the casino may have booked the latter before this day. `unsure_rollbacks`
    counts rollbacks of bets that it never confirmed: neither they nor those bets are in any sum.
    """

    day: str
    casino: str
    currency: str
    since: str
    until: str
    bets: Sum
    wins: Sum
    rollbacks: Sum
    net: int
    corrections: Turnover
    ordered_earlier: Turnover
    unsure_rollbacks: int


class TotalsPage(Struct, frozen=True):
    totals: tuple[DayTotals, ...]
    next: str | None


class OpenRound(Struct, frozen=True):
    """It awaits its coup's `result`, the deciding of a stake in `prison`, or a `payment`."""

    round: str
    coup: int | None
    opened_at: str
    awaits: Literal["result", "prison", "payment"]
    player: str
    casino: str
    currency: str


class RoundPage(Struct, frozen=True):
    rounds: tuple[OpenRound, ...]
    next: str | None


class RoundRecord(Struct, frozen=True, kw_only=True):
    """One player's play in one coup, with its corrections. In play, it has no result or bets."""

    player: str
    casino: str | None
    currency: str | None
    coup: int | None
    result: CoupRecord | None
    bets: tuple[SettledBet, ...]
    payments: tuple[PaymentRecord, ...]
    clip: Clip | None = None
    """If one is kept."""


class Holding(Struct, frozen=True):
    """At a casino, `balance` is what the table has yet to pay there, or if negative to collect."""

    balance: int
    at_stake: int
    in_prison: int
    player: str
    casino: str | None
    currency: str | None


class HoldingPage(Struct, frozen=True):
    accounts: tuple[Holding, ...]
    next: str | None


class ToReconcile(Struct, frozen=True):
    in_prison: int
    blocked: bool
    player: str
    casino: str | None
    currency: str | None


class ReconciliationPage(Struct, frozen=True):
    accounts: tuple[ToReconcile, ...]
    next: str | None


class Change(Struct, frozen=True):
    what: str
    before: str
    after: str


class Logged(Struct, frozen=True, kw_only=True):
    position: int
    at: str
    actor: str
    topic: Topic
    kind: str
    text: str
    coup: int | None = None
    reason: str = ""
    changes: tuple[Change, ...] = ()
    casino: str | None = None
    currency: str | None = None
    """With `casino`, of the player or the casino that it concerns."""


class ChatPage(Struct, frozen=True):
    lines: tuple[ChatLine, ...]
    next: str | None


class LogPage(Struct, frozen=True):
    events: tuple[Logged, ...]
    next: str | None
