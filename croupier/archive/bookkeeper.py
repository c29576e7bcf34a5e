"""Indexing the money: each player's statement, holding and coups, and each coup's sums."""

import sqlite3
from collections import defaultdict
from functools import lru_cache
from typing import Final, cast

from msgspec import Struct
from msgspec.structs import astuple

from croupier.archive import names
from croupier.archive.coup_book import CoupBook
from croupier.archive.coups import PARTS_A_CENT
from croupier.game.bets import PAY_TABLE, Bet, PayTable
from croupier.game.odds import fresh_shoe
from croupier.journal.history import History
from croupier.money.accounts import is_at_casino
from croupier.money.ledger import PLAYER, PRISON, STAKES, postings
from croupier.money.prison import surrender_value
from croupier.table import events as ev
from croupier.wire.queries.replies import MovementKind

LINES_AN_ENTRY: Final = 2
"""The most that one entry adds to one statement. A line is numbered from its entry's position."""

_HELD: Final = {PLAYER: 0, STAKES: 1, PRISON: 2}
"""The accounts that hold a player's money, by their place among the columns of `holdings`."""
_HOLD: Final = """
INSERT INTO holdings VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET
    balance = balance + excluded.balance, at_stake = at_stake + excluded.at_stake,
    in_prison = in_prison + excluded.in_prison
"""
_RELEASE: Final = "DELETE FROM holdings WHERE player = ? AND NOT (balance OR at_stake OR in_prison)"

_OF_PLAY: Final = frozenset({"stake", "slip_replaced", "payout", "freed"})
"""The reasons that a coup's own entry in the betting list accounts for."""


class Movement(Struct, gc=False):
    """Its fields are the columns of `movements`: what moved a balance, other than play."""

    player: str
    position: int
    at_ms: int
    kind: MovementKind
    coup: int | None
    id: str | None
    balance: int | None
    at_stake: int
    cents: int = 0
    surrendered: int = 0


@lru_cache(maxsize=4_096)
def expectation(bet: Bet, pay_table: PayTable) -> int:
    """What the house expects to keep of a bet on a fresh shoe, in parts of a cent."""
    return round(fresh_shoe().edge_of(bet, pay_table) * pay_table.cost(bet) * PARTS_A_CENT)


class Bookkeeper:
    def __init__(self, database: sqlite3.Connection, coups: CoupBook) -> None:
        self._database = database
        self._coups = coups
        self._pay_table = PAY_TABLE
        self._slips: dict[str, tuple[int, ev.SlipAccepted]] = {}
        """Each slip that stands and is not yet settled, with its position."""
        self._lines: list[tuple[str, int, int, str, int, int | None, int | None, str | None]] = []
        self._held = defaultdict[str, list[int]](lambda: [0, 0, 0])
        self._plays: list[tuple[str, int, int | None, int, int | None, int]] = []
        """`first_net` is null for a coup that, as first settled, left the player's money alone."""
        self._movements: dict[tuple[str, int], Movement] = {}

    def open_coup(self, pay_table: PayTable) -> None:
        self._slips, self._pay_table = {}, pay_table

    def recall_slips(self, journal: History, coup: int) -> None:
        for entry in journal.of_coup(coup, ev.SlipAccepted, ev.Settled):
            if isinstance(entry.event, ev.SlipAccepted):
                self._stand(entry, entry.event)
            elif isinstance(entry.event, ev.Settled):
                for payout in entry.event.payouts:
                    self._slips.pop(payout.player, None)

    def slip_accepted(self, entry: ev.Entry, event: ev.SlipAccepted) -> None:
        row = self._coups.sums(event.coup, event.player)
        row.players += bool(event.bets) - (event.player in self._slips)
        for bet in self._slips[event.player][1].bets if event.player in self._slips else ():
            row.expected -= expectation(bet, self._pay_table)
        self._stand(entry, event)
        for bet in event.bets:
            row.expected += expectation(bet, self._pay_table)
        row.staked += event.cost - event.refund
        self._post(entry, {event.player: event.balance}, event.coup, event.id)

    def settled(self, entry: ev.Entry, event: ev.Settled) -> None:
        for payout in event.payouts:
            self._coups.sums(event.coup, payout.player).paid += payout.returned + payout.freed
            slip, _ = self._slips.pop(payout.player, (None, None))
            had_part = slip or payout.freed or payout.forfeited
            first_net = payout.net if had_part else None
            self._plays.append(
                (payout.player, event.coup, slip, payout.net, first_net, payout.balance)
            )
        self._post(entry, {each.player: each.balance for each in event.payouts}, event.coup)

    def resettled(self, entry: ev.Entry, event: ev.Resettled) -> None:
        self.flush()
        for difference in event.differences:
            by_coups = sum(
                self._restate(difference.player, coup, net) for coup, net in difference.nets.items()
            )
            # What the coups do not explain is a change in what was surrendered.
            sums = self._coups.sums(event.coup, difference.player)
            sums.bought_out += difference.cents - by_coups
        self._post(entry, {each.player: each.balance for each in event.differences}, event.coup)

    def moved(self, entry: ev.Entry, event: ev.Transferred | ev.Adjusted) -> None:
        self._post(entry, {event.player: event.balance}, None, event.id)

    def cashed_out(self, entry: ev.Entry, event: ev.CashedOut) -> None:
        self._coups.edit(event.coup).bought_out += surrender_value(event.surrendered)
        self._post(entry, {event.player: 0}, None, event.id)

    def prison_cleared(self, entry: ev.Entry, event: ev.PrisonCleared) -> None:
        self._post(entry, {event.player: event.balance}, None)

    def surrendered(self, entry: ev.Entry, event: ev.Surrendered) -> None:
        for each in event.surrenders:
            cents = surrender_value(sum(each.stakes.values()))
            self._coups.sums(event.coup, each.player).bought_out += cents
        self._post(entry, {each.player: each.balance for each in event.surrenders}, None)

    def paid(self, event: ev.PaymentMade) -> None:
        """It is on no statement: the stake or the payout that it carries already is."""
        self._held[event.player][_HELD[PLAYER]] -= event.payment.to_casino

    def written_off(self, entry: ev.Entry, event: ev.PaymentWrittenOff) -> None:
        payment = event.payment
        self._post(entry, {event.player: event.balance}, payment.coup or None, payment.id)

    def netted(self, entry: ev.Entry, event: ev.DifferenceNetted) -> None:
        self._post(entry, {event.player: event.balance}, event.coup)

    def had_stake(self, player: str, coup: int) -> bool:
        """In a coup that is settled: by a slip, or in prison."""
        self.flush()
        query = "SELECT 1 FROM plays WHERE player = ? AND coup = ?"
        return bool(self._database.execute(query, (player, coup)).fetchone())

    def flush(self) -> None:
        held = [(player, *cents) for player, cents in self._held.items() if any(cents)]
        self._database.executemany(_HOLD, held)
        self._database.executemany(_RELEASE, [row[:1] for row in held])
        names.remember(self._database, "player", self._held)
        self._held.clear()
        self._database.executemany("INSERT INTO plays VALUES (?, ?, ?, ?, ?, ?)", self._plays)
        self._database.executemany("INSERT INTO lines VALUES (?, ?, ?, ?, ?, ?, ?, ?)", self._lines)
        movements = map(astuple, self._movements.values())
        self._database.executemany(f"INSERT INTO movements VALUES (?{', ?' * 9})", movements)
        self._movements.clear()
        self._plays.clear()
        self._lines.clear()

    def _stand(self, entry: ev.Entry, event: ev.SlipAccepted) -> None:
        if event.bets:
            self._slips[event.player] = entry.position, event
        else:
            self._slips.pop(event.player, None)

    def _restate(self, player: str, coup: int, net: int) -> int:
        """Gives the change in the player's net."""
        query = "SELECT net FROM plays WHERE player = ? AND coup = ?"
        (before,) = self._database.execute(query, (player, coup)).fetchone() or (0,)
        self._database.execute(
            "INSERT INTO plays (player, coup, net) VALUES (?, ?, ?)"
            " ON CONFLICT DO UPDATE SET net = excluded.net",
            (player, coup, net),
        )
        self._coups.sums(coup, player).paid += net - before
        return int(net - before)

    def _post(
        self, entry: ev.Entry, balances: dict[str, int], coup: int | None, id_: str | None = None
    ) -> None:
        """An event gives only the final balances, so its postings are taken backwards."""
        first_line, later = entry.position * LINES_AN_ENTRY, None
        for player, reason, source, target, cents in reversed(list(postings(entry.event))):
            held = self._held[player]
            if source in _HELD:
                held[_HELD[source]] -= cents
            if target in _HELD:
                held[_HELD[target]] += cents
            if source == PLAYER:
                cents = -cents
            elif target != PLAYER:
                continue
            line = first_line + (player != later)
            balance = None if is_at_casino(player) else balances[player]
            self._lines.append((player, line, entry.at_ms, reason, cents, balance, coup, id_))
            if reason not in _OF_PLAY:
                at_stake = self._slips[player][1].cost if player in self._slips else 0
                what = player, entry.position, entry.at_ms, cast("MovementKind", reason), coup, id_
                self._move(Movement(*what, balance, at_stake), cents)
            balances[player] -= cents
            later = player

    def _move(self, movement: Movement, cents: int) -> None:
        """What was surrendered on cashing out joins the cash-out, which is posted after it."""
        whole = self._movements.setdefault((movement.player, movement.position), movement)
        if movement.kind == "surrendered":
            whole.surrendered += cents
        else:
            whole.cents += cents
