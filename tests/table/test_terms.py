"""The pay table and the currency are those of the journal, whatever a later release has."""

import pytest
from msgspec.structs import replace

from croupier.errors import RefusedError
from croupier.game.bets import PAY_TABLE, Bet, PayTable
from croupier.journal.audit import audit
from croupier.settings import Settings
from tests.harness import RED_COULEUR, TIE_35

MEANER = PayTable(
    tuple(replace(each, pays=5) if each.on == "apres" else each for each in PAY_TABLE.payoffs), 2
)


def back_the_tie(table):
    table.bet("ada", Bet("red", 10_00, insured=True), apres=2_00)


def test_a_coup_keeps_the_pay_table_under_which_it_opened(table):
    back_the_tie(table)
    table.pay_table = MEANER
    table.restart()
    table.do("checked")
    table.deal(TIE_35)
    assert table.net("ada") == 16_00
    back_the_tie(table)
    table.deal(TIE_35)
    assert table.net("ada") == 10_00
    audit(table.journal)


def test_a_correction_prices_each_coup_by_its_own_pay_table(table):
    for table.pay_table in (PAY_TABLE, MEANER, PAY_TABLE):
        table.restart()
        table.do("checked")
        back_the_tie(table)
        table.deal(RED_COULEUR)
    assert [each["net"] for each in table.told("ada")] == [7_90, 7_80, 7_90]
    for coup in (1, 2):
        table.do("correct", coup=coup, cards=TIE_35.split(), reason="Misread")
    assert [each["net"] for each in table.told("ada")[3:]] == [16_00, 10_00]
    audit(table.journal)


def test_a_bet_that_the_coup_s_pay_table_lacks_is_refused(table):
    table.pay_table = PayTable(PAY_TABLE.payoffs[:4], 1)
    table.restart()
    table.do("checked")
    assert table.bet("ada", red=2_00, apres=2_00).code == "bad_bet"


def test_the_currency_changes_only_until_money_has_moved(table):
    table.settings = Settings.model_validate({"table": {"currency": "CHF"}})
    table.restart()
    table.fund("ada")
    table.do("cash-out", id="all", player="ada")
    table.settings = Settings.model_validate({"table": {"currency": "JPY"}})
    with pytest.raises(RefusedError, match=r"is in CHF.*cannot become JPY"):
        table.restart()
