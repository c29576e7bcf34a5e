"""Notices of corrections, voids and answers, which are kept until the player has seen them."""

import msgspec
import pytest

from croupier.game.bets import Bet
from croupier.journal.audit import audit
from croupier.money.notices import MOST_NOTICES
from croupier.table.commands import Actor
from tests.harness import BLACK_COULEUR, RED_COULEUR, RED_INVERSE, REFAIT
from tests.harness.in_memory import Table

SECRET = "Internal: the croupier was asleep"


@pytest.fixture
def table():
    table = Table()
    yield table
    audit(table.journal)
    table.close()


def kept(table, player):
    return list(msgspec.to_builtins(table.core.notices.of(player)))


def gist(table, player):
    return [(each["kind"], each["coup"], each.get("difference")) for each in kept(table, player)]


def correct(table, coup, cards):
    table.do("correct", coup=coup, cards=cards.split(), reason=SECRET)


def see(table, player, notice_id):
    return table.do("seen", by=Actor(player, "player"), id=notice_id)


def query(table, player, coup):
    table.do("dispute", by=Actor(player, "player"), coup=coup, text="Look again")


def let_accounts_leave_memory(table):
    table.deal(RED_COULEUR)
    table.deal(RED_COULEUR)
    assert not table.state.money.accounts.in_memory


def test_everyone_who_bet_is_told_of_a_correction_even_if_it_changes_nothing_for_them(table):
    table.bet("ada", inverse=10_00)
    table.bet("ben", red=5_00)
    table.fund("cleo")
    table.deal(RED_COULEUR)
    let_accounts_leave_memory(table)
    table.do("correct", coup=1, cards=RED_INVERSE.split(), reason="Why not", preview=True)
    assert kept(table, "ada") == []

    correct(table, 1, RED_INVERSE)

    assert gist(table, "ada") == [("corrected", 1, 20_00)]
    assert gist(table, "ben") == [("corrected", 1, 0)]
    assert gist(table, "cleo") == []
    (notice,) = kept(table, "ada")
    assert (notice["before"]["colour"], notice["after"]["colour"]) == ("couleur", "inverse")
    assert [each["notice"] for each in table.told("ada", "notice")] == [notice]
    assert SECRET not in str(table.notices + table.public)


def test_one_whose_stake_in_prison_the_coup_decided_is_told_though_they_sat_it_out(table):
    table.bet("ada", Bet("red", 10_00, prison=True))
    table.deal(REFAIT)
    table.deal(BLACK_COULEUR)
    correct(table, 2, RED_COULEUR)
    assert gist(table, "ada") == [("corrected", 2, 10_00)]


def test_a_void_is_told_with_what_it_gave_or_took_back(table):
    table.bet("ada", red=10_00)
    table.deal(RED_COULEUR)
    table.do("void", coup=1, reason=SECRET)
    table.bet("ada", Bet("red", 20_00, insured=True))
    table.bet("ben", red=5_00)
    table.bet("ben")
    staked = 1000_00 - table.balance("ada")
    table.do("void", reason=SECRET)

    assert gist(table, "ada") == [("voided", 1, -10_00), ("voided", 2, staked)]
    assert gist(table, "ben") == []
    past, in_play = kept(table, "ada")
    assert (past["before"]["winner"], past["after"]["status"]) == ("red", "void")
    assert in_play["before"] is None
    assert [each["notice"] for each in table.told("ada", "notice")] == [past, in_play]
    assert SECRET not in str(table.notices + table.public)


def test_seen_drops_one_notice_of_ones_own_and_is_recorded_only_then(table):
    table.bet("ada", red=10_00)
    table.fund("ben")
    table.deal(RED_COULEUR)
    correct(table, 1, BLACK_COULEUR)
    correct(table, 1, RED_COULEUR)
    first, second = kept(table, "ada")

    assert see(table, "ada", first["id"]) is True
    position = table.journal.position
    assert not see(table, "ada", first["id"])
    assert not see(table, "ada", second["id"] + "0")
    assert not see(table, "ben", second["id"])
    assert not see(table, "nobody", second["id"])

    assert table.journal.position == position
    assert kept(table, "ada") == [second]
    assert table.told("ada", "notice_seen") == [{"type": "notice_seen", "id": first["id"]}]


@pytest.mark.parametrize("corrections", [3, MOST_NOTICES + 5])
def test_they_add_up_to_the_change_and_outlast_a_start_that_folds_them_in_again(table, corrections):
    """The account is stored after the snapshot, so it has the notices that the start replays."""
    table.bet("ada", red=10_00)
    table.deal(RED_COULEUR)
    let_accounts_leave_memory(table)
    table.journal.take_snapshot(table.state)
    balance = table.balance("ada")
    for turn in range(corrections):
        correct(table, 1, RED_COULEUR if turn % 2 else BLACK_COULEUR)
    notices = kept(table, "ada")
    assert len(notices) == min(corrections, MOST_NOTICES + 1)
    assert sum(each.get("count", 1) for each in notices) == corrections
    assert sum(each["difference"] for each in notices) == table.balance("ada") - balance

    see(table, "ada", notices.pop(1)["id"])
    let_accounts_leave_memory(table)
    table.restart()
    assert kept(table, "ada") == notices


def test_seeing_a_notice_does_not_dismiss_those_that_were_merged_into_it_meanwhile(table):
    for _ in range(MOST_NOTICES + 2):
        table.bet("ada", red=2_00)
        table.do("cancel")
    see(table, "ada", table.told("ada", "notice")[1]["notice"]["id"])
    assert gist(table, "ada")[0] == ("earlier", 2, 4_00)
    see(table, "ada", kept(table, "ada")[0]["id"])
    assert gist(table, "ada")[0] == ("voided", 3, 2_00)


def test_an_answer_needs_an_open_query_and_answers_all_of_that_players_on_the_coup(table):
    table.bet("ada", red=10_00)
    table.bet("ben", red=10_00)
    table.deal(BLACK_COULEUR)
    answer = {"coup": 1, "player": "ada", "verdict": "rejected", "text": "Black did win"}
    query(table, "ben", 1)
    assert table.refusal("answer", **answer) == "no_query"
    query(table, "ada", 1)
    query(table, "ada", 1)
    assert table.refusal("answer", **answer | {"coup": 9}) == "no_such_coup"
    assert table.refusal("answer", **answer | {"text": " "}) == "no_text"
    assert table.refusal("answer", **answer, casino="acme", currency="EUR") == "bad_account"
    assert table.refusal("answer", **answer, by=Actor("ada", "player")) == "wrong_role"

    table.do("answer", **answer)
    assert table.refusal("answer", **answer) == "no_query"
    query(table, "ada", 1)
    table.do("answer", **answer | {"verdict": "upheld", "text": "You were right"})

    table.restart()
    answers = [(each["kind"], each["verdict"], each["text"]) for each in kept(table, "ada")]
    assert answers == [
        ("answered", "rejected", "Black did win"),
        ("answered", "upheld", "You were right"),
    ]
    assert kept(table, "ben") == []
