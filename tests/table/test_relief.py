from functools import partial

import pytest

from croupier.table import events as ev
from croupier.table import system
from croupier.table.commands import STUDIO, Actor
from croupier.table.context import Attributed
from tests.harness import BLACK_COULEUR, CROUPIER, RED_COULEUR, SUPERVISOR

ZOE = Actor("Zoé Marin", "croupier")
ROSTER = {
    CROUPIER.name: "croupier, active, PIN 1",
    ZOE.name: "croupier, active, PIN 1",
    "gone": "croupier, disabled, PIN 1",
    SUPERVISOR.name: "supervisor, active, PIN 1",
}


@pytest.fixture
def table(make_table):
    table = make_table(second_person=True)
    table.step(decisions=[partial(system.change_roster, roster=ROSTER)])
    return table


def hand_over(table, to=ZOE.name):
    table.do("hand-over", by=SUPERVISOR, croupier=to)


def test_after_a_hand_over_in_mid_coup_only_the_relief_can_act_even_after_a_restart(table):
    table.bet("ada", red=10_00)
    table.close_betting()
    table.scan(RED_COULEUR)
    hand_over(table, " ZOE\u0301  marin")
    table.restart()
    assert table.view.croupier == ZOE.name
    assert table.refusal("checked") == "not_on_duty"
    assert table.refusal("hand-over", by=ZOE, croupier=CROUPIER.name) == "wrong_role"
    table.do("checked", by=ZOE)
    table.do("confirm", by=ZOE)
    (confirmed,) = table.journal.entries(0, ev.Confirmed)
    assert (confirmed.event.croupier, confirmed.event.relieved) == (ZOE.name, (CROUPIER.name,))
    assert table.net("ada") == 10_00
    for command in ("open", "cancel"):
        assert table.refusal("open") == "not_on_duty"
        table.do(command, by=ZOE)
    assert table.refusal("open") == "not_on_duty"


def test_between_coups_whoever_was_relieved_must_take_over_before_acting(table):
    table.deal(RED_COULEUR)
    hand_over(table)
    assert table.refusal("open") == table.refusal("new-shoe") == "not_on_duty"
    table.do("take-over")
    table.do("open")


def test_a_hand_over_ends_when_the_table_closes(table):
    hand_over(table)
    table.do("close-table")
    table.do("open-table")
    table.do("open")
    assert table.view.croupier == CROUPIER.name


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("zoe", "no_such_person"),
        ("gone", "not_a_croupier"),
        (SUPERVISOR.name, "not_a_croupier"),
        (CROUPIER.name, "out_of_turn"),
    ],
)
def test_the_table_goes_only_to_another_croupier_who_may_work(table, name, code):
    table.do("open")
    assert table.refusal("hand-over", by=SUPERVISOR, croupier=name) == code
    assert table.view.croupier == CROUPIER.name


def test_a_timed_table_has_nobody_to_relieve(make_table):
    timed = make_table(mode="timed")
    assert timed.refusal("hand-over", by=SUPERVISOR, croupier="claire") == "out_of_turn"


@pytest.mark.parametrize("dealer", [CROUPIER, ZOE])
def test_nobody_who_dealt_part_of_a_coup_may_judge_it_once_promoted(table, dealer):
    promoted = {"by": Actor(dealer.name, "supervisor")}
    table.close_betting()
    table.scan(RED_COULEUR[:-3])
    hand_over(table)
    table.do("card", by=ZOE, card="5D")
    assert table.refusal("approve", **promoted) == "dealt_it"
    assert table.refusal("void", reason="x", **promoted) == "dealt_it"
    table.do("approve")
    table.do("confirm", by=ZOE)
    correction = {"coup": 1, "cards": BLACK_COULEUR.split(), "reason": "x"}
    assert table.refusal("correct", **correction, **promoted) == "dealt_it"
    table.do("take-over")
    table.deal(BLACK_COULEUR)
    assert table.state.recent[-1].relieved == ()


def test_a_hand_over_answers_a_call_for_relief_and_no_other(table):
    table.do("open")
    table.do("signal", reason="relief")
    hand_over(table)
    assert table.state.signal is None
    table.do("signal", by=ZOE, reason="reader")
    hand_over(table, CROUPIER.name)
    assert table.state.signal.reason == "reader"


def test_whoever_reset_a_pin_cannot_sign_off_its_alarm(table):
    roster = ROSTER | {ZOE.name: "croupier, active, PIN 2"}
    table.step(decisions=[Attributed(SUPERVISOR, partial(system.change_roster, roster=roster))])
    (flagged,) = table.journal.entries(0, ev.Flagged)
    alarm = f"pin_reset:{flagged.position}"
    assert table.refusal("acknowledge", alarm=alarm) == "own_alarm"
    table.do("acknowledge", by=Actor("sara", "supervisor"), alarm=alarm)


def test_a_block_from_the_studio_is_recorded_once_even_for_a_stranger(table):
    block = Attributed(STUDIO, partial(system.take_block, player="eve", on=True))
    table.step(decisions=[block, block])
    assert len(list(table.journal.entries(0, ev.Blocked))) == 1
    assert table.bet("eve", red=2_00).code == "player_blocked"
