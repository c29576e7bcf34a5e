"""What the table is told of each casino, for its staff and its metrics."""

from typing import Final

from croupier.journal.outbox import Tally
from croupier.wire.link import WalletReport
from croupier.wire.views import CasinoHealth

NOT_IN_SETTINGS: Final = "it has payments, but is no longer in the settings"


def wallet_report(
    faults: dict[str, str | None], tallies: dict[str, Tally], wall_clock_ms: int
) -> WalletReport:
    """`faults` has each casino that is in the settings."""
    casinos = []
    for casino in faults | tallies:
        waiting, refused, debts, held, oldest_ms = tallies.get(casino, Tally())
        oldest_s = 0 if oldest_ms is None else max(0, wall_clock_ms - oldest_ms) // 1000
        fault = faults.get(casino, NOT_IN_SETTINGS)
        casinos.append(CasinoHealth(casino, fault, waiting, refused, debts, held, oldest_s))
    return WalletReport(tuple(casinos))
