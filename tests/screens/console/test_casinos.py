"""The real console, at a table with casinos."""

import contextlib

from simulators.casino.faults import Fault, Switch
from tests.harness import PIN
from tests.screens.casinos import with_casinos
from tests.screens.console.seat import Seat


def test_the_croupier_waits_for_a_silent_casino_and_then_deals(tmp_path):
    with (
        with_casinos(tmp_path) as studio,
        contextlib.closing(Seat(studio.table, sign_in=("claire", PIN))) as seat,
    ):
        table = studio.table
        seat.sees("Salon <b>Rouge · claire", seat.page.lamps)
        seat.sees("Casinos’ wallets: Online", seat.page.lamps)
        studio.acme.switches.on.append(Switch(Fault.TIMEOUT_BEFORE, on="bet"))
        studio.adas[0].send("bet", coup=table.open().coup, bets=[{"on": "red", "stake": 10_00}])
        table.until(lambda view: view.awaited)
        table.do("close")
        seat.sees("Do not draw yet")
        seat.sees("Deal to Black.")
        assert not seat.view.awaited

        table.child("croupier.wallets").kill()
        seat.sees("Casinos’ wallets: Offline", seat.page.lamps)
