"""Feeding the detectors.

They cost far more than the index does, so they read the journal behind it, from a position of
their own. A rebuilt archive answers queries while they are still catching up.
"""

import sqlite3
import time
from collections.abc import Callable, Iterable
from typing import Any, Final

from msgspec import Struct, field

from croupier.alarms import edges, wording
from croupier.alarms.detectors.decks import DeckWatch
from croupier.alarms.detectors.edge import EdgeWatch, FollowerWatch
from croupier.alarms.detectors.finding import Finding
from croupier.alarms.detectors.order import OrderWatch
from croupier.alarms.detectors.rates import CroupierWatch, ReaderWatch
from croupier.alarms.edges import ShoeCount
from croupier.archive import alarms, store
from croupier.archive.bookkeeper import expectation
from croupier.archive.coup_book import CoupBook
from croupier.archive.coups import PARTS_A_CENT
from croupier.game.bets import Bet, PayTable
from croupier.game.cards import UNREAD, Card
from croupier.journal.reader import JournalReader
from croupier.table import events as ev
from croupier.table.history import PastCoups
from croupier.table.state import Rules

SECONDS_A_BATCH: Final = 0.025

_ENTRIES_A_READ: Final = 500
_MOST_COUPS_A_SHOE: Final = 40


class _Place(Struct):
    position: int = 0
    coup: int = 0
    rules: Rules = Rules()
    manual: bool = False
    shoe: ShoeCount = field(default_factory=ShoeCount)
    reader: ReaderWatch = field(default_factory=ReaderWatch)


class _Detectors(Struct):
    """The larger states, which are saved only when a coup or a shoe has changed them."""

    decks: DeckWatch = field(default_factory=DeckWatch)
    order: OrderWatch = field(default_factory=OrderWatch)
    followers: FollowerWatch = field(default_factory=FollowerWatch)
    croupiers: CroupierWatch = field(default_factory=CroupierWatch)


class Watch:
    """Its caller holds the transaction. After a failed one, make a new watch."""

    def __init__(self, database: sqlite3.Connection, reader: JournalReader) -> None:
        self._database, self._reader = database, reader
        self._coups = CoupBook(database)
        self._place = store.load(database, "watch", _Place)
        self._detectors = store.load(database, "detectors", _Detectors)
        self._folds: dict[type[ev.Event], Callable[[ev.Entry, Any], None]] = {
            ev.SettingsChanged: self._settings_changed,
            ev.ManualSet: self._manual_set,
            ev.ShoeChanged: self._shoe_changed,
            ev.ShoeEnded: self._shoe_ended,
            ev.ProofEnded: self._proof_ended,
            ev.ApresSwitchedOff: self._apres_switched_off,
            ev.Opened: self._opened,
            ev.CardRead: self._card_read,
            ev.ReaderReported: self._reader_reported,
            ev.Burned: self._burned,
            ev.Confirmed: self._ended,
            ev.Voided: self._ended,
            ev.FeltCorrected: self._amended,
            ev.Revised: self._amended,
            ev.AlarmAcknowledged: self._acknowledged,
        }

    @property
    def position(self) -> int:
        return self._place.position

    def advance(self, limit: int) -> None:
        """Go on for one batch, up to a position that the index has reached."""
        place, deadline = self._place, time.monotonic() + SECONDS_A_BATCH
        kinds, changed = tuple(self._folds), False
        while True:
            last = min(limit, place.position + _ENTRIES_A_READ)
            for entry in self._reader.at(last).entries(place.position, *kinds):
                self._folds[type(entry.event)](entry, entry.event)
                changed |= not isinstance(entry.event, (ev.CardRead, ev.Opened))
                if time.monotonic() > deadline:
                    last = entry.position
                    break
            place.position = last
            if last == limit or time.monotonic() > deadline:
                break
        if place.position == limit:
            self._sound_edge()
        self._coups.flush()
        store.save(self._database, "watch", place)
        if changed:
            store.save(self._database, "detectors", self._detectors)

    def _sound(self, findings: Iterable[Finding], position: int, at_ms: int) -> None:
        for finding in findings:
            alarm = wording.from_finding(finding, at_ms, self._place.coup, self._place.shoe.number)
            alarms.sound(self._database, position, alarm)

    def _sound_edge(self) -> None:
        """This alarm is about the next coup. Unless acknowledged, it goes when the edge does."""
        shoe, rules = self._place.shoe, self._place.rules
        alarms.lapse_edges(self._database)
        if shoe.in_use and any(shoe.gone) and not shoe.apres_off:
            offered = edges.offered(shoe.left, rules.exact_totals)
            self._sound(
                EdgeWatch().before_coup(shoe.number, sum(shoe.left), offered), *shoe.counted
            )

    def _acknowledged(self, _: ev.Entry, event: ev.AlarmAcknowledged) -> None:
        if event.alarm.startswith("player_edge:"):
            self._sound_edge()

    def _settings_changed(self, _: ev.Entry, event: ev.SettingsChanged) -> None:
        self._place.manual &= event.rules.mode == self._place.rules.mode
        self._place.rules = event.rules

    def _manual_set(self, _: ev.Entry, event: ev.ManualSet) -> None:
        self._place.manual = event.on

    def _shoe_changed(self, _: ev.Entry, event: ev.ShoeChanged) -> None:
        self._place.shoe = ShoeCount(event.shoe, real=event.commitment is None, in_use=True)

    def _shoe_ended(self, entry: ev.Entry, event: ev.ShoeEnded) -> None:
        shoe = self._place.shoe
        shoe.in_use = False
        findings = self._detectors.followers.end_shoe()
        if shoe.real and not self._place.rules.continuous:
            seen = [card for card, copies in event.seen.items() for _ in range(copies)]
            findings += self._detectors.decks.add_shoe(event.shoe, seen)
        self._sound(findings, entry.position, entry.at_ms)

    def _proof_ended(self, _: ev.Entry, event: ev.ProofEnded) -> None:
        self._place.shoe.in_use = False
        proof = event.proof
        if proof.scope == "full" and not (proof.missing or proof.extra):
            self._detectors.decks = DeckWatch()

    def _apres_switched_off(self, _: ev.Entry, __: ev.ApresSwitchedOff) -> None:
        self._place.shoe.apres_off = True

    def _opened(self, _: ev.Entry, event: ev.Opened) -> None:
        self._place.coup = event.coup
        self._place.shoe.at_opening = self._place.shoe.left

    def _card_read(self, entry: ev.Entry, event: ev.CardRead) -> None:
        if findings := self._place.reader.add_read(failed=event.card == UNREAD):
            self._sound(findings, entry.position, entry.at_ms)

    def _reader_reported(self, entry: ev.Entry, event: ev.ReaderReported) -> None:
        if event.news == "corrupt":
            self._sound(self._place.reader.add_read(failed=True), entry.position, entry.at_ms)

    def _burned(self, entry: ev.Entry, event: ev.Burned) -> None:
        self._left_the_shoe(entry, event.cards)

    def _left_the_shoe(self, entry: ev.Entry, cards: tuple[Card, ...]) -> None:
        shoe, order = self._place.shoe, self._detectors.order
        if self._place.rules.continuous or not shoe.in_use:
            return
        shoe.count((card, 1) for card in cards)
        shoe.counted = entry.position, entry.at_ms
        if shoe.real:
            findings = [found for card in cards for found in order.add_card(shoe.number, card)]
            self._sound(findings, *shoe.counted)

    def _ended(self, entry: ev.Entry, event: ev.Ended) -> None:
        if isinstance(event, ev.Confirmed) and not event.refill:
            self._weigh_stakes(entry, event)
        self._left_the_shoe(entry, event.cards)
        self._place.shoe.in_use &= not event.shoe_finished
        keyed = isinstance(event, ev.Confirmed) and bool(event.keyed) and not self._place.manual
        void = isinstance(event, ev.Voided) and event.cause in ("cancelled", "supervisor")
        self._judge_croupier(entry, event, keyed=keyed, void=void)

    def _amended(self, entry: ev.Entry, event: ev.FeltCorrected | ev.Revised) -> None:
        counts_now = isinstance(event, ev.FeltCorrected) or event.counts_now
        if counts_now and event.recount and not self._place.rules.continuous:
            self._place.shoe.count(event.recount.items())
            self._place.shoe.counted = entry.position, entry.at_ms
        if isinstance(event, ev.Revised) and not event.cards:
            self._judge_croupier(entry, event, keyed=False, void=True)

    def _judge_croupier(
        self, entry: ev.Entry, event: ev.Ended | ev.Revised, *, keyed: bool, void: bool
    ) -> None:
        if event.croupier is not None:
            croupiers = self._detectors.croupiers
            findings = croupiers.add_coup(event.coup, event.croupier, keyed=keyed, void=void)
            self._sound(findings, entry.position, entry.at_ms)

    def _weigh_stakes(self, entry: ev.Entry, event: ev.Confirmed) -> None:
        """Set the Après stakes against the edge that they had, for reports and for followers."""
        shoe, stakes = self._place.shoe, dict[str, int]()
        past = PastCoups(self._reader)
        pay_table = past.pay_table(event.coup)
        for player, slip in past.slips(event.coup).items():
            for bet in slip.bets:
                if not pay_table.of[bet.on].even:
                    stakes[player] = stakes.get(player, 0) + bet.stake
                    sums = self._coups.sums(event.coup, player)
                    sums.drift += _drift(shoe.at_opening, bet, pay_table)
        if shoe.apres_off:
            return
        if shoe.unweighed is not None and not stakes:
            shoe.unweighed = [*shoe.unweighed[-_MOST_COUPS_A_SHOE:], shoe.at_opening]
            return
        coups = [(values, dict[str, int]()) for values in shoe.unweighed or ()]
        shoe.unweighed = None
        for values, its_stakes in [*coups, (shoe.at_opening, stakes)]:
            offered = edges.offered(values, self._place.rules.exact_totals)
            findings = self._detectors.followers.add_coup(shoe.number, offered, its_stakes)
            self._sound(findings, entry.position, entry.at_ms)


def _drift(values: edges.Values, bet: Bet, pay_table: PayTable) -> int:
    """What these cards add to the house's expectation of the bet on a fresh shoe."""
    edge = edges.ties_with(values).edge_of(bet, pay_table)
    return round(edge * pay_table.cost(bet) * PARTS_A_CENT) - expectation(bet, pay_table)
