"""One person cannot change a result unseen."""

from collections import Counter
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from croupier.errors import RefusedError
from croupier.game.cards import DECK
from croupier.game.coup import lay_out
from croupier.journal.audit import audit
from croupier.table import events as ev
from croupier.table import system
from croupier.table.commands import Actor
from drivers.reading import Reading
from tests.harness import BLACK_COULEUR, CROUPIER, RED_COULEUR, SUPERVISOR, Table

RED_WINS = "KD QS JS 5H TD TH 9S 4D"
SHOE = f"{RED_WINS} 9C 2H 7S KC AD 8H 3C QD 6S 5C JH 4S TC 7D".split() * 2
SUE = Actor("sue", "supervisor")


@pytest.fixture
def table(make_table):
    table = make_table(second_person=True)
    table.close_betting()
    yield table
    audit(table.journal)


def test_a_card_that_was_read_cannot_be_thrown_away_for_another(table):
    table.scan(RED_WINS)
    table.do("card", card="AH", at=1)
    assert table.flags() == ["outcome_changed"]
    table.do("burn")
    assert table.refusal("undo") == "needs_supervisor"
    assert "undo" not in table.view.can


def test_nor_by_a_keyed_card_that_only_held_a_place(table):
    table.scan("KD QS JS 5H TD TH 9S")
    table.do("card", card="2C")
    table.scan("4D")
    table.do("burn")
    assert table.refusal("undo") == "needs_supervisor"


@pytest.mark.parametrize(
    ("cards", "command", "fields", "more"),
    [
        ("KD QS JS 5H TD TH 9S", "card", {"card": "4D"}, ""),
        ("KD ?? JS", "card", {"card": "QS"}, "5H TD TH 9S 4D"),
        ("KD ?? JS QS", "rescanned", {}, "5H TD TH 9S 4D"),
        ("KD KD?", "count-repeat", {}, "JS 5H TD TH 9S 4D"),
        ("KD KD?", "dismiss", {}, "QS JS 5H TD TH 9S 4D"),
        ("KD ??", "dismiss", {}, "QS JS 5H TD TH 9S 4D"),
    ],
)
def test_each_judgement_needs_approval_but_raises_no_alarm(table, cards, command, fields, more):
    table.scan(cards)
    table.do(command, **fields)
    table.scan(more)
    table.restart()
    table.do("checked")
    assert table.refusal("confirm") == "needs_approval"
    assert len(table.view.approval.judgements) == 1
    assert table.refusal("approve", by=Actor(CROUPIER.name, "supervisor")) == "dealt_it"
    table.do("approve")
    assert table.view.approval is None
    table.do("confirm")
    assert table.flags() == []


def test_a_card_scanned_again_at_once_or_a_stray_is_no_judgement(table):
    table.scan("KD ?? QS")
    table.do("rescanned")
    table.scan("JS 5H TD TH 9S 4D ??")
    table.do("dismiss")
    assert table.refusal("approve") == "out_of_turn"
    table.do("confirm")


def test_it_is_off_unless_it_is_set(make_table):
    table = make_table()
    table.close_betting()
    table.scan("KD QS JS 5H TD TH 9S")
    table.do("card", card="4D")
    table.do("confirm")


def test_a_later_change_cancels_the_approval_but_a_burned_stray_does_not(table):
    table.scan("KD QS JS 5H TD TH 9S")
    table.do("card", card="4D")
    table.do("approve")
    table.do("undo")
    table.do("card", card="4D")
    assert table.refusal("confirm") == "needs_approval"
    table.do("approve")
    table.scan("?? 2C")
    table.do("dismiss")
    table.do("burn")
    table.do("confirm")


@pytest.mark.parametrize("online", [False, True])
def test_manual_mode_is_its_own_approval_only_while_the_shoe_is_offline(table, online):
    table.do("manual", on=True)
    if not online:
        table.hear(Reading("offline"))
        table.do("checked")
    for card in RED_WINS.split():
        table.do("card", card=card)
    assert isinstance(table.attempt("confirm"), RefusedError) == online


def test_a_rescan_says_what_it_would_move_and_can_be_undone(table):
    table.scan("?? QS JS 5H TD TH 9S 4D KD")
    rescan, felt = table.view.rescan, table.view.felt
    assert (rescan.card, rescan.at, rescan.into) == ("KD", 9, 1)
    table.do("rescanned")
    assert table.flags() == ["outcome_changed"]
    table.do("undo")
    assert table.view.felt == felt


def test_a_supervisor_s_changes_raise_alarms_that_only_another_can_acknowledge(table):
    table.scan(RED_COULEUR)
    table.do("correct", cards=BLACK_COULEUR.split(), reason="Misread")
    table.do("confirm")
    table.do("new-shoe")
    table.do("correct", coup=1, cards=RED_COULEUR.split(), reason="No, it was right")
    table.do("void", coup=1, reason="A marked card")
    table.do("open")
    table.do("void", reason="Before any card")
    table.close_betting()
    table.scan("KD")
    table.do("void", reason="After one")
    assert table.flags() == ["outcome_changed"] * 2 + ["late_void"] * 2
    for entry in table.journal.entries(0, ev.Flagged):
        alarm = f"{entry.event.flag}:{entry.position}"
        assert table.refusal("acknowledge", alarm=alarm, by=SUPERVISOR) == "own_alarm"
        table.do("acknowledge", alarm=alarm, by=SUE)


@pytest.mark.parametrize("unread", [False, True])
def test_an_outcome_that_was_keyed_and_taken_back_cannot_be_returned_to_unseen(table, unread):
    table.scan("KD QS JS 5H TD TH 9S")
    table.do("card", card="7D")
    table.do("undo")
    table.scan("?? 4D" if unread else "4D")
    assert table.flags() == []
    table.do("card", card="7D", at=None if unread else 8)
    assert table.flags() == ["outcome_changed"]


def test_what_is_done_behind_a_card_that_can_be_undone_is_a_judgement(table):
    table.scan("KD QS JS 5H TD TH 9S")
    table.do("card", card="2C")
    table.scan("??")
    table.do("dismiss")
    table.scan("9C")
    table.do("undo")
    assert [each.act for each in table.view.approval.judgements] == ["keyed", "dismiss", "undo"]


def test_a_correction_is_its_supervisor_s_though_the_croupier_finishes_the_coup(table):
    table.scan(RED_WINS)
    table.do("correct", cards=RED_WINS.split()[:-1], reason="Never drawn")
    table.do("card", card="9C")
    (entry,) = table.journal.entries(0, ev.Flagged)
    assert (entry.event.flag, entry.event.by) == ("outcome_changed", SUPERVISOR.name)


@pytest.mark.parametrize(("command", "fields"), [("cancel", {}), ("void", {"reason": "None"})])
def test_striking_off_every_card_does_not_hide_a_void(table, command, fields):
    table.scan(RED_WINS)
    table.do("correct", cards=[], reason="Never drawn")
    table.do(command, **fields)
    assert table.flags() == ["late_void"]


@pytest.mark.parametrize("taken_back_by", ["undo", "dismiss"])
def test_nor_does_taking_every_card_back(table, taken_back_by):
    for card in RED_WINS.split():
        table.do("card", card=card) if taken_back_by == "undo" else table.scan("??")
    for _ in RED_WINS.split():
        table.do(taken_back_by)
    table.do("cancel")
    assert table.flags() == ["late_void"]


def test_nor_does_using_up_the_shoe_with_keyed_strays(table):
    drawn, keyed = ["KD", "QS", "JS", "5H", "TD", "TH"], ["AH", "KH"]
    table.scan(" ".join(drawn))
    for card in keyed:
        table.do("card", card=card)
    for number, card in enumerate((Counter(DECK * 6) - Counter(drawn + keyed)).elements()):
        table.do("card", card=card)
        if number % 3 == 0:
            table.do("burn")
    table.do("undo")
    table.do("undo")
    table.do("card", card="KH", at=4)
    table.do("card", card="AH")
    assert (table.view.phase, table.flags()) == ("idle", ["late_void"])


def test_a_stray_that_a_correction_left_is_a_card_that_was_read(table):
    table.scan(f"{RED_WINS} 9C")
    table.do("correct", cards=RED_WINS.split()[:-1], reason="Never drawn")
    table.do("card", card="2C")
    table.do("burn")
    assert table.refusal("undo") == "needs_supervisor"


def test_a_reset_pin_and_a_changed_role_raise_alarms_but_a_new_name_does_not(table):
    for line in ("croupier, active, PIN 1", "croupier, locked, PIN 2", "supervisor, active, PIN 2"):
        table.step(decisions=[partial(system.change_roster, roster={"colin": line})])
    assert table.flags() == ["pin_reset", "role_changed"]


MOVES = st.one_of(
    st.sampled_from(["draw"] * 6 + ["fail", "twice", "undo", "undo", "burn", "burn"]),
    st.sampled_from(["rescanned", "dismiss", "count-repeat", "cancel", "checked"]),
    st.tuples(st.sampled_from(["AH", "2H", "KH"]), st.none() | st.integers(1, 9)),
)


@settings(max_examples=300)
@given(st.integers(0, 8), st.lists(MOVES, max_size=16))
def test_no_sequence_of_one_croupier_s_commands_changes_a_result_unseen(first, moves):
    table, read, shown = Table(second_person=True), [], []

    def make(move):
        before = table.view.outcome
        if move == "draw":
            read.append(SHOE[len(read)])
            table.scan(read[-1])
        elif move in ("fail", "twice"):
            table.scan(f"{read[-1]}?" if read and move == "twice" else "??")
        elif isinstance(move, tuple):
            table.attempt("card", card=move[0], at=move[1])
        else:
            table.attempt(move)
        if before and move != "undo" and table.view.outcome != before:
            shown.append(before)

    with table.journal:
        table.close_betting()
        for move in ["draw"] * first + moves:
            if table.state.coup_in_play:
                make(move)
        if not table.state.coup_in_play:
            assert not read
            return
        for _ in range(30):
            if table.view.holds or table.view.phase == "dealing":
                is_doubtful = {"unread_card", "suspected_repeat"} & set(table.view.holds)
                make("dismiss" if is_doubtful else "burn" if table.view.holds else "draw")
        kept = [each.card for each in table.view.felt if each.source == "read"]
        result, refusal = table.view.outcome, table.attempt("confirm")
        cards = result.black + result.red
        if cards != tuple(read[: len(cards)]):
            assert refusal.code in ("needs_approval", "table_held")
            if any(
                lay_out(each.black + each.red).outcome != lay_out(cards).outcome for each in shown
            ):
                assert "outcome_changed" in table.flags()
        if not table.journal.entries(0, ev.RepeatCounted, ev.CardRescanned):
            assert kept == read[: len(kept)], "a card that was read was passed over for a later one"
