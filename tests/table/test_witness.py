"""A second reader's list is set against the shoe's."""

import pytest

from croupier.journal.audit import audit
from croupier.table import events as ev
from drivers.reading import Reading

COUP = "KD QS JS 5H TD TH 9S 4D"
HELD = ("witness_disagrees",)


@pytest.fixture
def table(make_table):
    table = make_table(second_person=True, sections={"witness": {"port": "/dev/ttyUSB1"}})
    table.close_betting()
    yield table
    audit(table.journal)
    assert table.journal.load() == table.state


def test_confirm_waits_for_a_late_witness_which_raises_no_hold(table):
    cards = COUP.split()
    for second in range(len(cards) + 3):
        table.scan(" ".join(cards[second : second + 1]))
        if second == len(cards):
            assert table.refusal("confirm") == "witness_behind"
        table.witness(" ".join(cards[max(0, second - 3) : max(0, second - 2)]))
        table.wait(1_000)
    table.do("confirm")
    assert table.published("paused") == []


@pytest.mark.parametrize(
    ("shoe", "witness", "cure"),
    [
        ("KD JS 5H", "KD QS JS 5H", ("card", "QS", 2)),
        ("KD QS JS 5H", "KD JS 5H", ("checked", None, None)),
        ("KD QS JS", "KD KD QS JS", ("checked", None, None)),
        ("KD QS", "KD ??", ("checked", None, None)),
        ("KD KD QS JS", "KD QS JS", ("call", None, None)),
        ("KD 2S JS", "KD QS JS", ("call", None, None)),
        ("KD JS QS 5H", "KD QS JS 5H", ("call", None, None)),
    ],
)
def test_lists_that_differ_hold_the_table_and_a_cure_is_only_offered(table, shoe, witness, cure):
    table.scan(shoe)
    table.witness(witness)
    view = table.view.witness
    assert (table.view.holds, view.agreement, view.agreed) == (HELD, "differs", 1)
    assert (view.cure.do, view.cure.card, view.cure.at) == cure
    assert [each.card for each in table.view.felt] == shoe.split()


def test_a_keyed_card_that_the_witness_bears_out_needs_no_approval(table):
    table.scan("KD JS 5H TD TH 9S 4D")
    table.witness(COUP)
    table.do("card", card="QS", at=2)
    table.do("confirm")
    assert table.flags() == []


@pytest.mark.parametrize("first", ["scan", "witness"])
def test_a_list_that_stays_ahead_holds_until_the_other_catches_up(table, first):
    ahead, behind = (table.scan, table.witness)[:: 1 if first == "scan" else -1]
    ahead("KD QS")
    table.wait(4_990)
    assert table.view.holds == ()
    table.wait(20)
    behind("KD")
    assert table.view.holds == HELD
    behind("QS")
    ahead("JS")
    assert table.view.holds == ()


def test_the_lag_does_not_run_in_manual_mode_or_under_another_hold(table):
    table.scan("KD")
    for begin, end in (
        (("pause", {}), ("resume", {})),
        (("manual", {"on": True}), ("manual", {"on": False})),
    ):
        table.do(begin[0], **begin[1])
        table.wait(60_000)
        table.do(end[0], **end[1])
        assert table.view.holds == ()
    table.wait(5_000)
    assert table.view.holds == HELD


@pytest.mark.parametrize("late", ["", "QS"])
def test_checked_raises_an_alarm_and_comparing_goes_on_from_the_next_card(table, late):
    table.scan("KD QS")
    table.witness("KD")
    table.wait(5_000)
    table.hear(Reading("corrupt"))
    table.do("checked")
    assert (table.view.holds, table.flags()) == (HELD, [])
    table.do("checked")
    assert (table.view.holds, table.flags()) == ((), ["witness_overruled"])
    table.scan("JS 5H TD TH 9S 4D")
    table.witness(f"{late} JS 5H TD TH 9S 4D")
    assert table.refusal("confirm") == "needs_approval"
    table.do("approve")
    table.do("confirm")


def test_what_it_reads_outside_a_coup_or_past_its_end_is_only_journalled(table):
    table.scan(COUP)
    table.witness(f"{COUP} 2C")
    table.do("confirm")
    table.witness("3C")
    table.close_betting()
    table.wait(60_000)
    assert (table.view.holds, table.view.witness.cards) == ((), ())
    assert [e.event.card for e in table.journal.entries(0, ev.WitnessRead)][-2:] == ["2C", "3C"]


@pytest.mark.parametrize("shoe", ["KD QS", "KD KD QS"])
def test_its_suspected_repeat_counts_only_if_the_shoe_has_two(table, shoe):
    table.witness("KD KD? QS")
    table.scan(shoe)
    assert table.view.witness.agreement == "level"


def test_with_it_offline_no_coup_opens_until_a_supervisor_says_so(table):
    table.do("cancel")
    table.step(witnessed=[Reading("offline")])
    assert table.refusal("open") == "witness_offline"
    table.do("witness", on=False)
    table.deal(COUP)
    assert table.flags() == ["witness_off"]
    table.step(witnessed=[Reading("online")])
    table.close_betting()
    table.scan(COUP)
    assert table.refusal("confirm") == "witness_behind"


def test_cancelling_a_coup_whose_cards_only_it_read_raises_an_alarm(table):
    table.witness(COUP)
    table.do("cancel")
    table.do("open")
    table.do("cancel")
    assert table.flags() == ["late_void"]


def test_its_chatter_cannot_fill_the_disk(table):
    table.do("cancel")
    table.step(witnessed=[Reading("card", "KD"), Reading("corrupt")] * 2_000)
    assert len(table.journal.entries(0, ev.WitnessRead, ev.WitnessReported)) < 900
