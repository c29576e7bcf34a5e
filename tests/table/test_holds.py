import pytest

from croupier.table.clearing import MAX_SLOTS
from drivers.reading import Reading
from tests.harness import REFAIT, SUPERVISOR


def rows(table):
    return " ".join(table.view.black), " ".join(table.view.red)


def test_a_card_drawn_during_betting_never_joins_the_coup(table):
    table.do("open")
    table.scan("5H")
    assert table.view.holds == ("stray_card",)
    assert table.refusal("close") == "table_held"
    assert table.bet("ada", red=10_00).code == "table_held"
    table.do("burn")
    assert [event["type"] for event in table.public[-3:]] == ["paused", "burned", "resumed"]
    assert table.published("burned")[0]["cards"] == ["5H"]
    table.do("close")
    assert (rows(table), table.view.cards_left) == (("", ""), 311)


def test_an_overdraw_holds_the_confirmation(table):
    table.close_betting()
    table.scan(f"{REFAIT} 5H")
    assert table.refusal("confirm") == "table_held"
    table.do("burn")
    table.do("confirm")
    assert table.view.cards_left == 303


def test_more_than_three_strays_need_a_supervisor(table):
    table.scan("2H 3H 4H 5H")
    assert table.refusal("burn") == table.refusal("new-shoe") == "needs_supervisor"
    table.do("burn", by=SUPERVISOR)
    assert table.view.holds == ()


def test_cards_after_an_unread_one_wait_unpublished(table):
    table.close_betting()
    table.scan("KS ?? JD AC TH")
    assert (rows(table), table.view.holds) == (("KS ??", ""), ("unread_card",))
    assert table.published("cards")[-1]["black"] == ["KS"]
    table.do("card", card="QH")
    assert (rows(table), table.view.holds) == (("KS QH JD AC", "TH"), ())
    table.do("undo")
    assert (rows(table), table.view.holds) == (("KS ??", ""), ("unread_card",))


def test_a_rescan_moves_the_last_card_into_the_gap(table):
    table.close_betting()
    table.scan("KS ??")
    assert table.refusal("rescanned") == "out_of_turn"
    table.scan("JD QH")
    table.do("rescanned")
    assert (rows(table), table.view.cards_left) == (("KS QH JD", ""), 309)


def test_a_failed_read_with_no_card_is_dismissed(table):
    table.close_betting()
    table.scan("KS ?? JD")
    table.do("dismiss")
    assert (rows(table), table.view.cards_left) == (("KS JD", ""), 310)


def test_a_stray_must_be_named_before_it_is_burned(table):
    table.scan("?? 5H")
    assert table.refusal("burn") == "out_of_turn"
    table.do("card", card="4H")
    table.do("burn")
    assert table.published("burned")[0]["cards"] == ["4H", "5H"]


@pytest.mark.parametrize(("cure", "black"), [("count-repeat", "KS KS 2D"), ("dismiss", "KS 2D")])
def test_a_suspected_repeat_is_settled_with_one_command(table, cure, black):
    table.close_betting()
    table.scan("KS KS? 2D")
    assert (rows(table)[0], table.view.holds) == ("KS", ("suspected_repeat",))
    table.do(cure)
    assert (rows(table)[0], table.view.cards_left) == (black, 312 - len(black.split()))


def test_a_missed_card_goes_in_its_place_and_only_a_keyed_card_can_be_undone(table):
    table.close_betting()
    table.scan("KS JD AC TH TS")
    assert table.refusal("undo") == "out_of_turn"
    assert table.refusal("card", card="QH", at=7) == "bad_place"
    assert table.refusal("card", card="1X") == "bad_card"
    table.do("card", card="QH", at=2)
    assert rows(table) == ("KS QH JD AC", "TH TS")
    table.do("undo")
    assert rows(table) == ("KS JD AC TH", "TS")


def test_a_seventh_copy_needs_a_supervisor(table):
    table.close_betting()
    table.scan("AS " * 7)
    assert (table.view.holds, len(table.view.black)) == (("impossible_card",), 6)
    table.do("correct", cards=["AS"] * 6 + ["AH"], reason="misread")
    assert (table.view.holds, table.view.cards_left) == ((), 305)
    table.scan("AS")
    table.do("void", reason="a foreign card")
    assert table.view.holds == ("impossible_card",)
    assert table.refusal("new-shoe") == "needs_supervisor"
    table.do("new-shoe", by=SUPERVISOR)
    assert table.view.holds == ()


@pytest.mark.parametrize(("kind", "cause"), [("offline", "link_lost"), ("corrupt", "corrupt")])
def test_a_fault_on_the_line_calls_for_a_check(table, kind, cause):
    table.hear(Reading(kind))
    assert [(each.hold, each.cause) for each in table.view.hold_details] == [("check_cards", cause)]
    table.do("checked")
    assert table.view.holds == ()


def test_no_check_is_due_once_the_shoe_is_finished(make_table):
    table = make_table(cut=310)
    table.deal(REFAIT, fresh=False)
    table.restart()
    assert table.view.holds == ()


def test_a_restart_keeps_the_cards_and_calls_for_a_check(table):
    table.close_betting()
    table.scan("KS QH ??")
    table.restart()
    assert (rows(table)[0], table.view.holds) == ("KS QH ??", ("unread_card", "check_cards"))


def test_cards_are_still_recorded_while_a_supervisor_is_called(table):
    table.close_betting()
    table.do("call")
    table.scan(REFAIT)
    assert table.refusal("confirm") == "table_held"
    table.do("resume")
    table.do("confirm")


@pytest.mark.parametrize(
    "chatter",
    [
        lambda n: Reading("corrupt", raw=b"x"),
        lambda n: Reading("notice", detail=str(n)),
        lambda n: Reading("card", "AS"),
        lambda n: Reading("cut"),
        lambda n: Reading("reply", memory=str(n)),
    ],
)
def test_a_chattering_reader_stops_adding_to_the_journal(table, chatter):
    table.hear(*map(chatter, range(2 * MAX_SLOTS)))
    position = table.journal.position
    table.hear(*map(chatter, range(100)))
    assert table.journal.position == position
    table.do("new-shoe", by=SUPERVISOR)
    table.do("open")
