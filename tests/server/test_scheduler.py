from types import SimpleNamespace

from croupier.game.bets import Bet
from croupier.server.scheduler import Scheduler
from croupier.table import events as ev
from croupier.table.commands import PlaceSlip
from drivers.reading import Reading


async def test_a_card_cuts_a_batch_of_slips_short_and_none_is_lost(table, monkeypatch):
    table.fund("ada")
    table.do("open")
    scheduler, take = Scheduler(table.core), table.core._take_slip

    def take_and_be_interrupted(ticket, slip, now):
        take(ticket, slip, now)
        if slip.id == "s2":
            scheduler.hear([Reading("card", "AS")])

    monkeypatch.setattr(table.core, "_take_slip", take_and_be_interrupted)
    position, bets = table.journal.position, (Bet("red", 5_00),)
    scheduler.place(SimpleNamespace(), [(n, PlaceSlip("ada", f"s{n}", 1, bets)) for n in range(5)])
    for _ in range(3):
        scheduler.step()
    kinds = (ev.SlipAccepted, ev.SlipRefused, ev.CardRead)
    events = [e.event for e in table.journal.entries(position) if isinstance(e.event, kinds)]
    assert [getattr(e, "id", "card") for e in events] == ["s0", "s1", "s2", "card", "s3", "s4"]
