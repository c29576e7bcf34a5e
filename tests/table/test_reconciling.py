import pytest

from croupier.game.bets import Bet
from croupier.journal.audit import audit
from croupier.table import system
from tests.harness import BLACK_COULEUR, RED_COULEUR, REFAIT


@pytest.fixture
def restored(table):
    for player in ("ada", "ben"):
        table.bet(player, Bet("red", 10_00, prison=True))
    table.deal(REFAIT)
    table.step(decisions=system.restore(epoch=2))
    table.do("renumber", coup=10)
    table.do("new-shoe")
    yield table
    audit(table.journal)


def test_no_coup_can_free_a_stake_until_it_has_been_reconciled(restored):
    assert restored.refusal("open") == "not_reconciled"
    restored.do("clear-prison", player="ada", cents=10_00, reason="Freed in coup 2")
    restored.do("reconciled", reason="Ben's still waits")
    restored.deal(RED_COULEUR)
    assert (restored.balance("ada"), restored.balance("ben")) == (1000_00, 1000_00)
    assert not restored.told("ada")[1:]


@pytest.mark.parametrize("returned", [0, 5_00, 10_00])
@pytest.mark.parametrize(("cards", "balance"), [(RED_COULEUR, 1010_00), (BLACK_COULEUR, 990_00)])
def test_a_correction_allows_for_what_came_back(restored, returned, cards, balance):
    restored.do("clear-prison", player="ada", cents=returned, reason="From the ledger")
    restored.do("reconciled", reason="They agree")
    restored.do("correct", coup=1, cards=cards.split(), reason="Seen on the video")
    assert (restored.balance("ada"), restored.player("ada").prison) == (balance, ())
    restored.do("correct", coup=1, cards=REFAIT.split(), reason="It was right after all")
    assert (restored.balance("ada"), restored.player("ada").prison) == (990_00 + returned, ())


def test_a_forgotten_transfer_is_not_paid_again(restored):
    restored.do("forgotten-transfer", id="lost", player="ada", cents=-2000_00)
    assert restored.refusal("forgotten-transfer", id="lost", player="ada", cents=1) == "no_change"
    restored.do("adjust", id="won", player="ada", cents=1500_00, reason="Her winnings")
    restored.do("reconciled", reason="They agree")
    assert restored.do("transfer", id="lost", player="ada", cents=-2000_00).cents == -2000_00
    assert restored.refusal("cash-out", id="lost", player="ada") == "id_reused"
    assert restored.balance("ada") == 490_00


def test_both_commands_refuse_what_cannot_be(restored):
    for player, cents, code in (
        ("ada", 10_01, "bad_amount"),
        ("ada", -1, "bad_amount"),
        ("zoe", 0, "no_change"),
    ):
        assert restored.refusal("clear-prison", player=player, cents=cents, reason="x") == code
    assert restored.refusal("forgotten-transfer", id="a", player="ada", cents=0) == "bad_amount"
    restored.do("reconciled", reason="They agree")
    assert restored.refusal("clear-prison", player="ada", cents=0, reason="x") == "out_of_turn"
    assert restored.refusal("forgotten-transfer", id="a", player="ada", cents=1) == "out_of_turn"
