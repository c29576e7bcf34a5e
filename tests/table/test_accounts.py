"""Only the accounts in play are in memory, and no player can fill the disk."""

from croupier.game.bets import Bet
from croupier.journal.audit import audit
from croupier.table import events as ev
from croupier.wire.private import Accepted
from tests.harness import RED_COULEUR, REFAIT


def in_memory(table):
    return sorted(table.state.money.accounts.in_memory)


def stored(table, kind):
    return len(table.journal.entries(0, kind))


def test_an_account_leaves_memory_once_its_player_has_sat_out_a_coup(table):
    for player in ("ada", "ben", "cleo"):
        table.fund(player, 100_00)
    assert in_memory(table) == []
    table.bet("ada", red=10_00)
    table.bet("ben", Bet("red", 10_00, prison=True))
    table.deal(REFAIT)
    assert in_memory(table) == ["ada", "ben"]
    table.deal(REFAIT)
    assert in_memory(table) == ["ben"]
    table.deal(RED_COULEUR)
    table.deal(RED_COULEUR)
    assert in_memory(table) == []
    table.restart()
    assert [table.balance(each) for each in ("ada", "ben", "cleo")] == [95_00, 100_00, 100_00]
    audit(table.journal)


def test_only_twenty_refusals_are_stored_whichever_coup_they_name(table):
    table.do("open")
    codes = [table.bet("ada", red=2_00, coup=n + 5).code for n in range(15)]
    table.restart()
    table.do("checked")
    codes += [table.bet("ada", red=1_00).code for _ in range(15)]
    assert codes == ["betting_closed"] * 15 + ["below_minimum"] * 5 + ["rate_limited"] * 10
    assert stored(table, ev.SlipRefused) == 20
    assert isinstance(table.bet("ada", red=2_00), Accepted)
    assert table.bet("ben", red=1_00).code == "below_minimum"
    table.deal(RED_COULEUR)
    assert table.bet("ada", red=1_00).code == "below_minimum"


def test_after_two_hundred_slips_a_player_can_only_withdraw(table):
    answers = [table.bet("ada", red=2_00, id=f"n{n}") for n in range(201)]
    assert all(isinstance(each, Accepted) for each in answers[:200])
    assert answers[200].code == "rate_limited"
    assert table.bet("ada", red=2_00, id="n7") == answers[7]
    assert table.bet("ada").balance == 1000_00
    assert table.bet("ada").code == table.bet("ada", red=2_00).code == "rate_limited"
    assert (stored(table, ev.SlipAccepted), stored(table, ev.SlipRefused)) == (201, 0)
    table.deal(RED_COULEUR)
    assert isinstance(table.bet("ada", red=2_00), Accepted)


def test_accounts_are_found_after_a_reload_with_no_usable_snapshot(table):
    table.fund("ada", 100_00)
    table.journal.database.execute("DELETE FROM snapshots")
    table.restart()
    assert (in_memory(table), table.balance("ada")) == ([], 100_00)
