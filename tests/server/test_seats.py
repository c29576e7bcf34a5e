import asyncio

import pytest

from croupier.game.bets import Bet
from croupier.server.seats import AWAY_MS, MAX_PAGES_WAITING, Seats
from croupier.wire.link import Census
from tests.harness import BLACK_COULEUR, RED_COULEUR, REFAIT, Table


class SeatedTable(Table):
    seats = None

    def step(self, **inputs):
        effects = super().step(**inputs)
        if self.seats:
            self.seats.notice(effects.events)
        return effects

    def come(self, *players, gateway="one"):
        self.seats.hear(gateway, Census(len(players), 2, arrived=list(players)))

    def go(self, *players, gateway="one"):
        self.seats.hear(gateway, Census(0, 0, left=list(players)))

    def ask(self, limit=100, offset=0):
        reply = asyncio.get_running_loop().create_future()
        self.seats.page(limit, offset, reply.set_result)
        return reply

    async def seen(self, field):
        return {seat.player: getattr(seat, field) for seat in (await self.ask()).seats}


@pytest.fixture
def table():
    table = SeatedTable()
    with table.journal:
        table.seats = Seats(table.core, lambda: table.now, lambda _: None)
        yield table


async def test_those_at_the_table_are_connected_or_have_money_on_it(table):
    table.fund("absent")
    table.bet("prisoner", Bet("red", 10_00, prison=True))
    table.deal(REFAIT)
    table.come("Watching", "bob")
    table.bet("bob", red=5_00)
    table.bet("dropped", black=20_00)
    seating = await table.ask()
    assert [(s.player, s.connected, s.staked, s.prison, s.balance) for s in seating.seats] == [
        ("dropped", False, 20_00, 0, 980_00),
        ("bob", True, 5_00, 0, 995_00),
        ("prisoner", False, 0, 10_00, 990_00),
        ("Watching", True, 0, 0, 0),
    ]
    assert (seating.coup, seating.total, seating.watchers) == (2, 4, 2)


async def test_the_headcount_has_each_player_once_on_whatever_gateways(table):
    async def headcount():
        await table.ask()
        return table.seats.headcount

    table.come("ada", "bob")
    table.come("ada", *(f"p{n}" for n in range(900)), gateway="two")
    assert await headcount() == 902
    table.go("ada", "never-came")
    table.come("bob")
    assert await headcount() == 902
    table.come("p1")
    table.seats.forget("two")
    assert await headcount() == 2


async def test_net_adds_up_the_coups_and_their_corrections(table):
    table.come("ada")
    for cards in (RED_COULEUR, RED_COULEUR):
        table.bet("ada", red=10_00)
        table.deal(cards)
    assert await table.seen("net") == {"ada": 20_00}
    table.do("correct", coup=1, cards=BLACK_COULEUR.split(), reason="misread")
    assert await table.seen("net") == {"ada": 0}


async def test_net_counts_the_half_that_a_surrender_gives_back(table):
    table.come("ada")
    table.bet("ada", Bet("red", 10_00, prison=True))
    table.deal(REFAIT)
    table.do("cash-out", id="out", player="ada")
    assert await table.seen("net") == {"ada": -5_00}


@pytest.mark.parametrize(("away_ms", "net"), [(AWAY_MS - 1, 10_00), (AWAY_MS, 0)])
async def test_a_sitting_outlasts_a_dropped_line_but_not_a_long_absence(table, away_ms, net):
    table.come("ada")
    table.bet("ada", red=10_00)
    table.deal(RED_COULEUR)
    table.go("ada")
    assert await table.seen("net") == {}
    table.now += away_ms
    table.come("ada")
    assert await table.seen("net") == {"ada": net}


async def test_a_player_is_connected_while_any_gateway_has_them(table):
    table.come("ada", "bob")
    table.come("ada", gateway="two")
    table.seats.forget("one")
    assert await table.seen("connected") == {"ada": True}


async def test_pages_of_a_crowd_leave_nobody_out(table):
    names = [f"p{number:04}" for number in range(1_200)]
    table.come(*names)
    pages = [await table.ask(500, offset) for offset in (0, 500, 1_000, 1_500)]
    assert [seat.player for page in pages for seat in page.seats] == names
    assert {page.total for page in pages} == {1_200}


async def test_only_so_many_pages_may_wait(table):
    *answered, refused = await asyncio.gather(*(table.ask() for _ in range(MAX_PAGES_WAITING + 1)))
    assert ({each.total for each in answered}, refused.code) == ({0}, "busy")
    assert (await table.ask()).total == 0
