from functools import partial

import pytest

from croupier.game.virtual_shoe import commitment
from croupier.table import system
from tests.harness import milliseconds


@pytest.fixture
def timed(make_table):
    table = make_table(mode="timed")
    table.wait(0)
    return table


def test_the_cycle_takes_forty_seconds(timed):
    start = timed.now
    timed.wait(80_000)

    def seconds(kind):
        return [(milliseconds(event["at"]) - start) / 1000 for event in timed.published(kind)]

    assert seconds("betting_opened") == [0, 40, 80]
    assert seconds("betting_closed") == [20, 60]
    assert seconds("cards")[0] == 25


def test_a_shoe_is_committed_to_first_and_revealed_only_when_it_ends(timed):
    salt = timed.state.seal.salt
    while not timed.published("shoe_revealed"):
        assert salt not in f"{timed.public[-20:]} {timed.view}"
        timed.wait(40_000)
    first, (revealed,) = timed.public[0], timed.published("shoe_revealed")
    assert first["commitment"] == commitment(revealed["salt"], revealed["cards"])
    results = [each for each in timed.published("result") if each["shoe"] == 1]
    dealt = [card for each in results for card in each["black"] + each["red"]]
    assert dealt == revealed["cards"][: len(dealt)]
    assert len(dealt) >= 260


def test_a_restart_finishes_the_coup_with_the_same_cards(timed):
    order = timed.state.seal.cards
    timed.bet("ada", red=10_00)
    timed.wait(26_000)
    timed.now += 3_600_000
    timed.restart()
    assert timed.view.holds == ()
    timed.wait(15_000)
    (result,) = timed.published("result")
    dealt = (*result["black"], *result["red"])
    assert dealt == order[: len(dealt)]
    assert len(timed.told("ada")) == 1


def test_a_supervisor_can_pause_void_and_close_but_nobody_deals(timed):
    assert timed.refusal("close") == "out_of_turn"
    timed.wait(26_000)
    timed.do("pause")
    timed.wait(100_000)
    assert timed.refusal("correct", cards=["AS"], reason="no") == "out_of_turn"
    timed.do("void", reason="a fault")
    timed.do("resume")
    timed.wait(15_000)
    assert (timed.view.coup, timed.view.phase) == (2, "betting")
    timed.do("close-table")
    timed.wait(200_000)
    assert (timed.view.coup, timed.view.phase) == (2, "closed")
    timed.do("open-table")
    timed.wait(0)
    assert timed.view.coup == 3


@pytest.mark.parametrize("by_ms", [3_600_000, -3_600_000])
def test_a_jump_of_the_clock_leaves_the_countdown_its_length(timed, by_ms):
    timed.wait(5_000)
    timed.now += by_ms
    timed.step(decisions=[partial(system.step_clock, by_ms=by_ms)])
    assert timed.view.countdown_ms == 15_000
