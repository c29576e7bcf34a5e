"""Feeding the detectors.

They cost far more than the index does, so they read the journal behind it, from a position of
their own. A rebuilt archive answers queries while they are still catching up.
"""

import sqlite3
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any, Final

from msgspec import Struct, field

from croupier.alarms import edges
from croupier.alarms.detectors.decks import DeckWatch, SetsWatch
from croupier.alarms.detectors.edge import FollowerWatch, StakeWatch
from croupier.alarms.detectors.finding import Finding
from croupier.alarms.detectors.order import OrderWatch
from croupier.alarms.detectors.rates import CroupierWatch, ReaderWatch, SupervisorWatch
from croupier.alarms.edges import ShoeCount
from croupier.alarms.findings import Found
from croupier.archive import alarms, edge_turns, store
from croupier.archive.bookkeeper import expectation
from croupier.archive.coup_book import CoupBook
from croupier.archive.coups import PARTS_A_CENT
from croupier.archive.keying import keyed_by
from croupier.game.bets import Bet, PayTable
from croupier.game.cards import UNREAD, Card
from croupier.journal.reader import JournalReader
from croupier.money.accounts import books_of
from croupier.table import events as ev
from croupier.table.history import PastCoups
from croupier.table.state import Rules

SECONDS_A_BATCH: Final = 0.025

_ENTRIES_A_READ: Final = 500
_MOST_COUPS_A_SHOE: Final = 40
_STAKED: Final = "staked"


class _Place(Struct):
    position: int = 0
    coup: int = 0
    rules: Rules = Rules()
    manual: bool = False
    corrected_by: list[str] = []
    """The supervisors who have corrected the coup in play."""
    shoe: ShoeCount = field(default_factory=ShoeCount)
    reader: ReaderWatch = field(default_factory=ReaderWatch)


class _Detectors(Struct):
    """The larger states, which are saved only when a coup or a shoe has changed them."""

    decks: SetsWatch = field(default_factory=SetsWatch)
    order: OrderWatch = field(default_factory=OrderWatch)
    followers: FollowerWatch = field(default_factory=FollowerWatch)
    stakes: StakeWatch = field(default_factory=StakeWatch)
    croupiers: CroupierWatch = field(default_factory=CroupierWatch)
    supervisors: SupervisorWatch = field(default_factory=SupervisorWatch)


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
            ev.SlipAccepted: self._slip_accepted,
            ev.Closed: self._closed,
            ev.CardRead: self._card_read,
            ev.ReaderReported: self._reader_reported,
            ev.Burned: self._burned,
            ev.Confirmed: self._ended,
            ev.Voided: self._ended,
            ev.FeltCorrected: self._amended,
            ev.Revised: self._amended,
        }
        self._pay_table = PastCoups(reader).pay_table(self._place.coup)
        self._apres_bets: dict[str, list[Bet]] = {}
        """By player, those that stand in the latest coup. Exact totals are among them."""
        for entry in reader.at(self.position).of_coup(self._place.coup, ev.SlipAccepted):
            self._folds[ev.SlipAccepted](entry, entry.event)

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
                changed |= not isinstance(entry.event, (ev.CardRead, ev.Opened, ev.SlipAccepted))
                if time.monotonic() > deadline:
                    last = entry.position
                    break
            place.position = last
            if last == limit or time.monotonic() > deadline:
                break
        self._coups.flush()
        store.save(self._database, "watch", place)
        if changed:
            store.save(self._database, "detectors", self._detectors)

    def _sound(
        self, findings: Iterable[Finding], entry: ev.Entry, subject: str | None = None
    ) -> None:
        for finding in findings:
            where = self._place.coup, self._place.shoe.number
            alarms.sound(
                self._database, Found(entry.position, entry.at_ms, finding, *where), subject
            )

    def _review_edge(self, entry: ev.Entry) -> None:
        """The quiet alarms are about the next coup. The one that sounds lasts out the shoe."""
        place, shoe = self._place, self._place.shoe
        is_offered = shoe.in_use and not shoe.apres_off
        if not is_offered:
            alarms.end(self._database, _STAKED, entry.at_ms)
        if shoe.is_shown:
            left = shoe.left if is_offered and any(shoe.gone) else ()
            where = entry.position, entry.at_ms, place.coup, shoe.number
            edge_turns.queue(
                self._database, edge_turns.Count(*where, left, place.rules.exact_totals)
            )

    def _end_shoe(self, entry: ev.Entry) -> None:
        self._place.shoe.in_use = False
        self._review_edge(entry)

    def _settings_changed(self, entry: ev.Entry, event: ev.SettingsChanged) -> None:
        self._place.manual &= event.rules.mode == self._place.rules.mode
        self._place.rules = event.rules
        self._review_edge(entry)

    def _manual_set(self, _: ev.Entry, event: ev.ManualSet) -> None:
        self._place.manual = event.on

    def _shoe_changed(self, entry: ev.Entry, event: ev.ShoeChanged) -> None:
        self._end_shoe(entry)
        self._place.shoe = ShoeCount(
            event.shoe,
            real=event.commitment is None,
            in_use=True,
            decks=event.decks,
            is_shown=edge_turns.is_wanted(self._database, event.shoe),
        )

    def _shoe_ended(self, entry: ev.Entry, event: ev.ShoeEnded) -> None:
        self._end_shoe(entry)
        shoe, findings = self._place.shoe, self._detectors.followers.end_shoe()
        if shoe.real and not self._place.rules.continuous:
            seen = [card for card, copies in event.seen.items() for _ in range(copies)]
            findings += self._detectors.decks.add_shoe(event.shoe, seen, shoe.decks)
        self._sound(findings, entry)

    def _proof_ended(self, entry: ev.Entry, event: ev.ProofEnded) -> None:
        self._end_shoe(entry)
        proof = event.proof
        # A proof does not say which set it was of, so it clears no named one.
        if proof.scope == "full" and not (proof.missing or proof.extra):
            self._detectors.decks.unnamed = DeckWatch()

    def _apres_switched_off(self, entry: ev.Entry, _: ev.ApresSwitchedOff) -> None:
        self._place.shoe.apres_off = True
        self._review_edge(entry)

    def _opened(self, _: ev.Entry, event: ev.Opened) -> None:
        self._place.coup = event.coup
        self._place.shoe.at_opening = self._place.shoe.left
        self._pay_table, self._apres_bets = PastCoups(self._reader).pay_table(event.coup), {}

    def _slip_accepted(self, _: ev.Entry, event: ev.SlipAccepted) -> None:
        if bets := [bet for bet in event.bets if not self._pay_table.of[bet.on].even]:
            self._apres_bets[event.player] = bets
        else:
            self._apres_bets.pop(event.player, None)

    def _closed(self, entry: ev.Entry, _: ev.Closed) -> None:
        self._watch_stakes(entry)

    def _watch_stakes(self, entry: ev.Entry) -> None:
        shoe, stakes = self._place.shoe, defaultdict[str, Counter[str]](Counter)
        if shoe.apres_off or not shoe.in_use:
            return
        for player, bets in self._apres_bets.items():
            for bet in bets:
                stakes[books_of(player)][edges.name_of(bet)] += bet.stake
        for books, cents in sorted(stakes.items()):
            offered = edges.offered(shoe.at_opening, self._place.rules.exact_totals)
            findings = self._detectors.stakes.add_stakes(shoe.number, offered, books, cents)
            self._sound(findings, entry, _STAKED)

    def _card_read(self, entry: ev.Entry, event: ev.CardRead) -> None:
        if findings := self._place.reader.add_read(failed=event.card == UNREAD):
            self._sound(findings, entry)

    def _reader_reported(self, entry: ev.Entry, event: ev.ReaderReported) -> None:
        if event.news == "corrupt":
            self._sound(self._place.reader.add_read(failed=True), entry)

    def _burned(self, entry: ev.Entry, event: ev.Burned) -> None:
        self._left_the_shoe(entry, event.cards)
        self._review_edge(entry)

    def _left_the_shoe(self, entry: ev.Entry, cards: tuple[Card, ...]) -> None:
        shoe, order = self._place.shoe, self._detectors.order
        if self._place.rules.continuous or not shoe.in_use:
            return
        shoe.count((card, 1) for card in cards)
        if shoe.real:
            findings = [found for card in cards for found in order.add_card(shoe.number, card)]
            self._sound(findings, entry)

    def _ended(self, entry: ev.Entry, event: ev.Ended) -> None:
        if isinstance(event, ev.Confirmed) and not event.refill:
            self._weigh_stakes(entry, event)
        self._left_the_shoe(entry, event.cards)
        self._place.shoe.in_use &= not event.shoe_finished
        self._review_edge(entry)
        keyers = set[str]()
        if isinstance(event, ev.Confirmed) and not self._place.manual:
            keyers = keyed_by(self._reader, entry, event)
        void = isinstance(event, ev.Voided) and event.cause in ("cancelled", "supervisor")
        for name in sorted(keyers | {event.croupier} if event.croupier else keyers):
            is_theirs = void and name == event.croupier
            self._judge_croupier(entry, event.coup, name, keyed=name in keyers, void=is_theirs)
        corrected_by, self._place.corrected_by = self._place.corrected_by, []
        self._sound(self._detectors.supervisors.add_coup(event.coup, corrected_by), entry)

    def _amended(self, entry: ev.Entry, event: ev.FeltCorrected | ev.Revised) -> None:
        place = self._place
        counts_now = isinstance(event, ev.FeltCorrected) or event.counts_now
        if counts_now and event.recount and not place.rules.continuous:
            place.shoe.count(event.recount.items())
            self._review_edge(entry)
        if isinstance(event, ev.FeltCorrected):
            place.corrected_by = sorted({*place.corrected_by, entry.actor})
        elif event.cards:
            self._sound(self._detectors.supervisors.add_coup(event.coup, [entry.actor]), entry)
        elif event.croupier is not None:
            self._judge_croupier(entry, event.coup, event.croupier, keyed=False, void=True)

    def _judge_croupier(
        self, entry: ev.Entry, coup: int, name: str, *, keyed: bool, void: bool
    ) -> None:
        self._sound(self._detectors.croupiers.add_coup(coup, name, keyed=keyed, void=void), entry)

    def _weigh_stakes(self, entry: ev.Entry, event: ev.Confirmed) -> None:
        """Set the Après stakes against the edge that they had, for reports and for followers."""
        shoe, stakes = self._place.shoe, dict[str, int]()
        # A casino may have confirmed a stake since the close.
        self._watch_stakes(entry)
        for player, bets in self._apres_bets.items():
            stakes[player] = sum(bet.stake for bet in bets)
            sums = self._coups.sums(event.coup, player)
            sums.drift += sum(_drift(shoe.at_opening, bet, self._pay_table) for bet in bets)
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
            self._sound(findings, entry)


def _drift(values: edges.Values, bet: Bet, pay_table: PayTable) -> int:
    """What these cards add to the house's expectation of the bet on a fresh shoe."""
    edge = edges.ties_with(values).edge_of(bet, pay_table)
    return round(edge * pay_table.cost(bet) * PARTS_A_CENT) - expectation(bet, pay_table)
