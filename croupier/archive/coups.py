"""The index's row for each coup."""

import sqlite3
from collections.abc import Sequence
from typing import Final, get_args

from msgspec import Struct
from msgspec.structs import asdict

from croupier.game.cards import Card
from croupier.game.coup import Colour, Outcome, Winner
from croupier.wire.queries.replies import CoupRecord, CoupSummary, CoupSums, Incident
from croupier.wire.times import timestamp
from croupier.wire.views import past_coup

INCIDENT_BITS: Final[dict[Incident, int]] = {
    incident: 1 << place for place, incident in enumerate(get_args(Incident))
}
PARTS_A_CENT: Final = 1_000
"""Expectations are kept as whole parts, so that totals do not depend on the order of adding."""


class CoupRow(Struct, gc=False):
    """Its fields are the columns of `coups`, in order. Its money is of the table's own accounts."""

    coup: int
    shoe: int
    croupier: str | None
    opened_ms: int
    ended_ms: int | None = None
    position: int = 0
    """Of its ending."""
    cleared: int | None = None
    """The position at which the cards on the table next belonged to another shoe, or a proof."""
    day: int = 0
    turn: int = 0
    """The first coup of its croupier's turn."""
    revision: int = 0
    cards: str = ""
    black_total: int = 0
    red_total: int = 0
    winner: Winner | None = None
    colour: Colour | None = None
    players: int = 0
    staked: int = 0
    paid: int = 0
    bought_out: int = 0
    """Paid after it for stakes that were surrendered from prison."""
    expected: int = 0
    """The house's expectation on a fresh shoe."""
    drift: int = 0
    """What the cards that had really gone add to `expected`."""
    incidents: int = 0
    relieved: str = ""
    """Those who dealt part of it before `croupier`, one to a line."""

    def pass_to(self, croupier: str | None) -> None:
        earlier = dict.fromkeys(name for name in self.croupiers if name != croupier)
        self.croupier, self.relieved = croupier, "\n".join(earlier)

    @property
    def croupiers(self) -> list[str]:
        return [name for name in (*self.relieved.split("\n"), self.croupier) if name]

    def stand(self, cards: Sequence[Card], outcome: Outcome | None) -> None:
        """It now stands with these cards, or is void."""
        self.revision += 1
        self.cards = " ".join(cards)
        self.black_total, self.red_total, self.winner, self.colour = outcome or (0, 0, None, None)
        self.incidents &= ~INCIDENT_BITS["void"]
        if outcome is None:
            self.incidents |= INCIDENT_BITS["void"]

    @property
    def outcome(self) -> Outcome | None:
        if self.winner is None:
            return None
        return Outcome(self.black_total, self.red_total, self.winner, self.colour)

    @property
    def its_incidents(self) -> tuple[Incident, ...]:
        return tuple(name for name, bit in INCIDENT_BITS.items() if self.incidents & bit)

    def record(self) -> CoupRecord:
        at = timestamp(self.ended_ms or self.opened_ms)
        shown = past_coup(self.coup, self.revision, tuple(self.cards.split()))
        return CoupRecord(**asdict(shown), at=at, shoe=self.shoe)

    def summary(self, casinos: tuple[CoupSums, ...]) -> CoupSummary:
        shown = asdict(past_coup(self.coup, self.revision, tuple(self.cards.split())))
        if self.ended_ms is None:
            shown["status"] = "in_play"
        return CoupSummary(
            **shown,
            opened_at=timestamp(self.opened_ms),
            ended_at=None if self.ended_ms is None else timestamp(self.ended_ms),
            shoe=self.shoe,
            croupier=self.croupier,
            players=self.players,
            staked=self.staked,
            paid=self.paid,
            incidents=self.its_incidents,
            casinos=casinos,
            relieved=tuple(name for name in self.croupiers if name != self.croupier),
        )


def find_coup(database: sqlite3.Connection, coup: int) -> CoupRow | None:
    row = database.execute("SELECT * FROM coups WHERE coup = ?", (coup,)).fetchone()
    return CoupRow(*row) if row else None
