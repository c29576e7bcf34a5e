"""A correction is worked out a little at a time, while play goes on."""

import sqlite3

import pytest

from croupier.game.bets import Bet
from croupier.journal.audit import audit
from croupier.money import resettlement
from croupier.server.core import GivenCommand
from croupier.table import commands as cmd
from tests.harness import BLACK_COULEUR, RED_COULEUR, REFAIT, SUPERVISOR, TIE_35

CROWD = [f"player {number}" for number in range(40)]


@pytest.fixture
def table(table):
    """The crowd has lost coup 1, on stakes that a refait would have sent to prison."""
    table.players_a_step = 5
    table.restart()
    table.do("checked")
    for player in CROWD:
        table.bet(player, Bet("red", 10_00, prison=True))
    table.deal(BLACK_COULEUR)
    return table


def begin(table, cards, **more):
    correct = cmd.Correct(coup=1, cards=tuple(cards.split()), reason="Misread", **more)
    return table.step(commands=[GivenCommand("mine", SUPERVISOR, correct)]).replies


def finish(table):
    replies = []
    while table.core.has_work:
        replies += table.step().replies
    return [resettlement.finish(reply) for _, reply in replies]


def test_nothing_changes_until_all_does_and_then_to_the_accounts_as_they_stand(table):
    assert begin(table, RED_COULEUR) == []
    table.fund(CROWD[0], 5_00)
    table.bet(CROWD[1], black=4_00)
    assert {table.balance(each) for each in CROWD[2:]} == {990_00}
    (preview,) = finish(table)
    assert (preview.players, preview.total) == (40, 800_00)
    assert [table.balance(each) for each in CROWD[:3]] == [1015_00, 1006_00, 1010_00]
    audit(table.journal)


def test_coups_and_cash_outs_that_come_meanwhile_decide_the_prison_that_it_fills(table):
    begin(table, REFAIT)
    table.deal(TIE_35)
    table.do("cash-out", id="leaves", player=CROWD[0])
    table.bet(CROWD[1], red=4_00)
    table.deal(RED_COULEUR)
    assert table.state.recent[0].revision == 1
    finish(table)
    assert [table.balance(each) for each in CROWD[:3]] == [5_00, 1004_00, 1000_00]
    assert table.state.money.prison == {}
    audit(table.journal)


def test_play_with_no_pause_does_not_starve_it(table):
    begin(table, REFAIT)
    for _ in range(40):
        table.bet(CROWD[0], red=2_00)
        table.do("cancel")
    assert table.player(CROWD[5]).prison[0].stake == 10_00
    audit(table.journal)


def test_an_urgent_step_does_none_of_it(table):
    begin(table, RED_COULEUR)
    assert not any(table.step(urgent=True).replies for _ in range(200))
    assert len(finish(table)) == 1


def test_two_at_once_take_turns_and_the_second_finds_the_coup_revised(table):
    begin(table, RED_COULEUR, revision=1)
    begin(table, TIE_35, revision=1)
    replies = []
    while table.core.has_work:
        replies += [reply for _, reply in table.step().replies]
    assert (resettlement.finish(replies[0]).total, replies[1].code) == (800_00, "stale_revision")


def test_a_preview_changes_nothing(table):
    head = table.journal.hash
    begin(table, RED_COULEUR, preview=True)
    assert (finish(table)[0].total, table.journal.hash) == (800_00, head)


def test_a_journal_that_stops_meanwhile_refuses_it_whole(table, monkeypatch):
    def full():
        raise sqlite3.OperationalError("database or disk is full")

    begin(table, RED_COULEUR)
    monkeypatch.setattr(table.journal, "commit", full)
    ((ticket, refusal),) = table.step().replies
    assert (ticket, refusal.code, table.balance(CROWD[0])) == ("mine", "journal_stopped", 990_00)


def test_the_preview_of_a_void_shows_the_cards_that_wait_behind_an_unread_one(table):
    table.close_betting()
    table.scan("KS ?? 5H 9C")
    preview = table.do("void", reason="A card fell", preview=True)
    assert preview.before.black == preview.burned == ("KS", "??", "5H", "9C")
