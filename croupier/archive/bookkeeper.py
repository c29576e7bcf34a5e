"""Indexing the money: each player's statement, the coups that they played, and each coup's sums."""

import sqlite3
from collections.abc import Iterable
from functools import lru_cache
from typing import Final

from croupier.archive.coup_book import CoupBook
from croupier.archive.coups import PARTS_A_CENT
from croupier.game.bets import PAY_TABLE, Bet, PayTable
from croupier.game.odds import fresh_shoe
from croupier.money.ledger import PLAYER, postings
from croupier.money.prison import surrender_value
from croupier.table import events as ev

LINES_AN_ENTRY: Final = 2
"""The most that one entry adds to one statement. A line is numbered from its entry's position."""

Slips = dict[str, tuple[int, tuple[Bet, ...]]]


@lru_cache(maxsize=4_096)
def expectation(bet: Bet, pay_table: PayTable) -> int:
    """What the house expects to keep of a bet on a fresh shoe, in parts of a cent."""
    return round(fresh_shoe().edge_of(bet, pay_table) * pay_table.cost(bet) * PARTS_A_CENT)


class Bookkeeper:
    def __init__(self, database: sqlite3.Connection, coups: CoupBook) -> None:
        self._database = database
        self._coups = coups
        self._pay_table = PAY_TABLE
        self.slips: Slips = {}
        """The position and the bets of each slip that stands in the latest coup."""
        self._lines: list[tuple[str, int, int, str, int, int, int | None, str | None]] = []
        self._plays: list[tuple[str, int, int | None, int]] = []

    def open_coup(self, pay_table: PayTable) -> None:
        self.slips, self._pay_table = {}, pay_table

    def recall_slips(self, entries: Iterable[ev.Entry]) -> None:
        for entry in entries:
            if isinstance(entry.event, ev.SlipAccepted):
                self._stand(entry, entry.event)

    def slip_accepted(self, entry: ev.Entry, event: ev.SlipAccepted) -> None:
        row = self._coups.edit(event.coup)
        for bet in self.slips[event.player][1] if event.player in self.slips else ():
            row.expected -= expectation(bet, self._pay_table)
        self._stand(entry, event)
        for bet in event.bets:
            row.expected += expectation(bet, self._pay_table)
        row.players = len(self.slips)
        row.staked += event.cost - event.refund
        self._post(entry, {event.player: event.balance}, event.coup, event.id)

    def settled(self, entry: ev.Entry, event: ev.Settled) -> None:
        row = self._coups.edit(event.coup)
        for payout in event.payouts:
            row.paid += payout.returned + payout.freed
            slip = self.slips.get(payout.player)
            self._plays.append((payout.player, event.coup, slip[0] if slip else None, payout.net))
        self._post(entry, {each.player: each.balance for each in event.payouts}, event.coup)

    def resettled(self, entry: ev.Entry, event: ev.Resettled) -> None:
        self.flush()
        for difference in event.differences:
            by_coups = sum(
                self._restate(difference.player, coup, net) for coup, net in difference.nets.items()
            )
            # What the coups do not explain is a change in what a cash-out surrendered.
            self._coups.edit(event.coup).bought_out += difference.cents - by_coups
        self._post(entry, {each.player: each.balance for each in event.differences}, event.coup)

    def moved(self, entry: ev.Entry, event: ev.Transferred | ev.Adjusted) -> None:
        self._post(entry, {event.player: event.balance}, None, event.id)

    def cashed_out(self, entry: ev.Entry, event: ev.CashedOut) -> None:
        self._coups.edit(event.coup).bought_out += surrender_value(event.surrendered)
        self._post(entry, {event.player: 0}, None, event.id)

    def flush(self) -> None:
        self._database.executemany("INSERT INTO plays VALUES (?, ?, ?, ?)", self._plays)
        self._database.executemany("INSERT INTO lines VALUES (?, ?, ?, ?, ?, ?, ?, ?)", self._lines)
        self._plays.clear()
        self._lines.clear()

    def _stand(self, entry: ev.Entry, event: ev.SlipAccepted) -> None:
        if event.bets:
            self.slips[event.player] = entry.position, event.bets
        else:
            self.slips.pop(event.player, None)

    def _restate(self, player: str, coup: int, net: int) -> int:
        """Gives the change in the player's net."""
        query = "SELECT net FROM plays WHERE player = ? AND coup = ?"
        (before,) = self._database.execute(query, (player, coup)).fetchone() or (0,)
        self._database.execute(
            "INSERT INTO plays VALUES (?, ?, NULL, ?) ON CONFLICT DO UPDATE SET net = excluded.net",
            (player, coup, net),
        )
        self._coups.edit(coup).paid += net - before
        return int(net - before)

    def _post(
        self, entry: ev.Entry, balances: dict[str, int], coup: int | None, id_: str | None = None
    ) -> None:
        """An event gives only the final balances, so its postings are taken backwards."""
        first_line, later = entry.position * LINES_AN_ENTRY, None
        for player, reason, source, target, cents in reversed(list(postings(entry.event))):
            if source == PLAYER:
                cents = -cents
            elif target != PLAYER:
                continue
            line = first_line + (player != later)
            self._lines.append(
                (player, line, entry.at_ms, reason, cents, balances[player], coup, id_)
            )
            balances[player] -= cents
            later = player
