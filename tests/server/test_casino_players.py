"""When a casino's player is told their balance. No clock runs, so nothing here is a time-out."""

import json

import pytest

from croupier.money.payments import Result
from croupier.server.clients import Clients
from croupier.server.table_views import table_info
from croupier.settings import Settings
from croupier.wire import link as wire
from tests.harness import BLACK_COULEUR, RED_COULEUR
from tests.harness.casino import ADA, CasinoTable


class Gateway:
    def __init__(self):
        self.told = []

    def send(self, message):
        if isinstance(message, wire.Feed):
            self.told += [json.loads(bytes(notice)) for _, notice, _ in message.notices]

    def write(self, line):
        self.send(wire.read_from_table(line))


class ToldTable(CasinoTable):
    clients = None

    def step(self, **inputs):
        effects = super().step(**inputs)
        if self.clients:
            for final in effects.final_answers:
                final.tickets.clear()
            self.clients.feeds.tell(list(self.clients.gateways), effects, wire.NULL)
        return effects

    def told(self):
        """The type and the balance of each message since last time."""
        self.clients.casino_players.flush()
        (gateway,) = self.clients.gateways
        told, gateway.told = gateway.told, []
        return [(each["type"], each["balance"]) for each in told if each["type"] != "notice"]


@pytest.fixture
def table():
    table = ToldTable()
    with table.journal:
        table.play(ADA, red=10_00)
        table.deal(RED_COULEUR)
        table.unpaid()
        table.clients = Clients(table.core, lambda: table.now)
        table.clients.gateways[Gateway()] = wire.Census(0, 0)
        yield table


async def test_a_credit_that_is_stuck_does_not_delay_a_sign_in(table):
    done = []
    table.clients.casino_players.refresh(ADA, "visit", lambda: done.append(True))
    table.step(results=[Result(ADA, balance=90_00)])
    assert (done, table.told()) == ([True], [("balance", 90_00)])


async def test_a_refused_credit_does_not_delay_the_answer_to_a_slip(table):
    table.answer(*table.unpaid(), "not_allowed")
    table.place(ADA, red=10_00)
    table.answer(*table.unpaid(), balance=80_00)
    assert table.told()[0] == ("accepted", 80_00)


async def test_a_debt_is_told_at_once_and_never_with_an_old_balance(table):
    table.answer(*table.unpaid(), balance=110_00)
    table.told()
    table.do("correct", coup=1, cards=BLACK_COULEUR.split(), reason="Misread")
    (debt,) = table.unpaid()
    assert table.told() == []
    table.answer(debt, "funds", balance=5_00)
    assert set(table.told()) == {("settled", 5_00), ("balance", 5_00)}
    table.do("retry", id=debt.id)
    table.answer(debt, balance=1_00)
    assert set(table.told()) == {("balance", 1_00)}


async def test_a_loser_is_told_the_balance_that_comes_with_the_rounds_end(table):
    table.answer(*table.unpaid(), balance=110_00)
    table.place(ADA, red=10_00)
    table.answer(*table.unpaid(), balance=100_00)
    table.told()
    table.deal(BLACK_COULEUR)
    table.answer(*table.unpaid(), balance=70_00)
    assert table.told() == [("settled", 70_00)]


def test_staff_see_each_casino_though_the_wallet_process_never_starts(table):
    casinos = table.clients.staff_view().casinos
    assert [each.id for each in casinos if "not started" in each.fault] == ["acme", "b"]


def test_a_watcher_is_told_the_step_of_the_tables_own_currency():
    settings = Settings.model_validate({"table": {"currency": "JPY"}, "currencies": {"JPY": 100}})
    assert table_info(settings).unit == 100_00
