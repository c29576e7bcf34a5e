"""The words while casinos confirm the last bets."""

import pytest
from msgspec.structs import replace

from croupier.screens.console.guidance import guide
from croupier.screens.console.waits import CasinoWait
from croupier.wire.views import Place
from tests.screens.console.scenes import stage


@pytest.fixture
def now():
    return stage("awaiting_casinos")[0]


@pytest.fixture
def waiting(qapp):
    waiting = CasinoWait(qapp)
    yield waiting
    waiting.deleteLater()


def test_a_short_wait_says_neither_wait_nor_deal(now, waiting):
    said = guide(now._replace(casino_wait=waiting.follow(now.view)))
    assert (said.kind, said.advice) == ("call", "")
    assert waiting.follow(replace(now.view, awaited=0)) == "none"


def test_once_told_it_stays_long_enough_to_be_read(now, waiting, qtbot):
    with qtbot.waitSignal(waiting.changed):
        waiting.follow(now.view)
    assert waiting.follow(now.view) == "told"
    over = replace(now.view, awaited=0)
    with qtbot.waitSignal(waiting.changed):
        assert waiting.follow(over) == "told"
    assert waiting.follow(over) == "none"


def test_there_is_no_wait_while_betting_or_once_a_card_is_out(now, waiting):
    assert waiting.follow(replace(now.view, phase="betting")) == "none"
    assert waiting.follow(replace(now.view, felt=(Place("KS", "read", "black"),))) == "none"
