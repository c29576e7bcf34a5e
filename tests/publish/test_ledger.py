import json
from collections import Counter
from typing import get_args

import msgspec
import pytest

from croupier.game.bets import Bet
from croupier.wire.ledger import AnyLedgerEntry, LedgerEntry
from tests.harness import BLACK_COULEUR, RED_COULEUR, REFAIT
from tests.publish.manual import blocks, quoted_after
from tests.publish.test_outbox import drain, outbox_of


def ledger_of(table):
    return [json.loads(message.body) for message in drain(outbox_of(table, "ledger"))]


@pytest.fixture
def night(table):
    """Every way in which money moves, and two refusals, which move none."""
    table.bet("ada", red=5_00)
    table.bet("ada", Bet("red", 10_00, prison=True))
    table.bet("bea", Bet("black", 20_00, insured=True), apres=2_00)
    table.bet("bea", red=1)
    table.deal(REFAIT)
    table.bet("bea", red=4_00)
    table.deal(RED_COULEUR)
    table.do("correct", coup=2, cards=BLACK_COULEUR.split(), reason="misread")
    table.bet("bea", red=4_00)
    table.do("close")
    table.do("void", reason="misdeal")
    table.bet("ada", Bet("red", 6_00, prison=True))
    table.deal(REFAIT)
    table.do("cash-out", id="out", player="ada")
    table.refusal("transfer", id="no", player="ada", cents=-1)
    table.do("adjust", id="sorry", player="bea", cents=3_00, reason="goodwill")
    return table


def test_every_movement_of_a_players_money_is_an_entry(night):
    hers = [(e["type"], e["cents"]) for e in ledger_of(night) if e["player"] == "ada"]
    assert hers == [
        ("transfer", 1000_00),
        ("stake", -5_00),
        ("stake", -5_00),
        ("settlement", 0),
        ("settlement", 10_00),
        ("correction", -10_00),
        ("stake", -6_00),
        ("settlement", 0),
        ("cash_out", -984_00),
    ]


def test_a_platform_can_keep_the_books_from_it_alone(night):
    balances, accounts = Counter(), Counter()
    for seq, entry in enumerate(ledger_of(night), start=1):
        msgspec.json.decode(json.dumps(entry), type=AnyLedgerEntry)
        balances[entry["player"]] += entry["cents"]
        assert (entry["seq"], entry["balance"]) == (seq, balances[entry["player"]])
        for posting in entry["postings"]:
            accounts[posting["from"]] -= posting["cents"]
            accounts[posting["to"]] += posting["cents"]
    assert dict(balances) == {"ada": 0, "bea": night.balance("bea")}
    assert (accounts["stakes"], accounts["prison"], accounts["player"]) == (0, 0, balances.total())
    assert accounts["cashier"] == -2000_00 + 987_00


def test_the_manual_has_every_type_and_field():
    kinds = get_args(AnyLedgerEntry)
    own = {name for kind in kinds for name in kind.__struct_fields__}
    own -= {*LedgerEntry.__struct_fields__}
    tags = {kind.__struct_config__.tag for kind in kinds}
    assert quoted_after("Ledger entries", 1) == {"type", *tags}
    assert quoted_after("Ledger entries", 3) == own


def test_the_manuals_entry_is_what_such_a_slip_makes(table):
    table.fund("ada", 50_00)
    table.bet("ada", red=10_00, id="s1")
    anywhere = {"id": None, "at": None, "position": None}
    assert ledger_of(table)[1] | anywhere == json.loads(blocks("json")[0]) | anywhere
