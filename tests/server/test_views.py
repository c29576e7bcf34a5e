import contextlib
from functools import partial

import pytest

from croupier.game.bets import Bet
from croupier.money.accounts import account_key
from croupier.server.table_views import outline
from croupier.table import system
from croupier.wire.views import LastVoid, PrisonDecided, SignalView
from tests.harness import BLACK_COULEUR, RED_COULEUR, RED_INVERSE, REFAIT, SUPERVISOR, TIE_35
from tests.harness.casino import CasinoTable


def imprison(table):
    table.bet("ada", Bet("red", 10_00, prison=True), Bet("inverse", 6_00, prison=True))
    table.bet("bob", Bet("red", 20_00, prison=True))
    table.deal(REFAIT)


def preview(table, cards):
    return table.do("correct", cards=cards.split(), reason="misread", preview=True)


def test_each_row_is_called_as_it_ends(table):
    table.close_betting()
    calls = []
    for cards in ("KD QS 9H", "7C", "JH JC 8S", "5D"):
        table.scan(cards)
        calls.append((table.view.black_call, table.view.red_call))
    assert calls == [("", ""), ("Six", ""), ("Six", ""), ("Six", "Trois")]
    table.do("confirm")
    assert (table.view.black_call, table.view.red_call) == ("", "")


def test_stakes_in_prison_are_shown_on_their_chance_through_a_tie_and_a_restart(table):
    imprison(table)
    assert table.view.prison == {"red": 30_00, "inverse": 6_00}
    table.deal(TIE_35)
    assert table.view.prison_decided is None
    table.restart()
    assert table.view.prison == {"red": 30_00, "inverse": 6_00}


def test_what_prison_freed_and_lost_is_shown_until_the_next_coup_opens(table):
    imprison(table)
    table.deal(RED_COULEUR)
    assert table.view.prison == {}
    assert table.view.prison_decided == PrisonDecided(2, {"red": 30_00}, {"inverse": 6_00})
    table.do("open")
    assert table.view.prison_decided is None


def test_prison_follows_corrections_and_cash_outs(table):
    imprison(table)
    table.deal(RED_COULEUR)
    table.do("void", coup=2, reason="marked card")
    assert (table.view.prison, table.view.prison_decided) == ({"red": 30_00, "inverse": 6_00}, None)
    table.do("cash-out", id="out", player="ada")
    assert table.view.prison == {"red": 20_00}
    table.do("void", coup=1, reason="marked card")
    assert table.view.prison == {}


def test_casinos_stakes_in_prison_count_in_units_until_they_are_surrendered():
    with contextlib.closing(CasinoTable()) as table:
        table.play(account_key("yui", "acme", "JPY"), Bet("black", 1000_00, prison=True))
        table.deal(REFAIT)
        assert table.view.prison == {"black": 10_00}
        table.do("close-table")
        table.pay()
        assert table.view.prison == {}


def test_a_void_is_shown_with_its_cards_until_the_next_coup_opens(table):
    table.close_betting()
    table.scan("KD QS")
    table.do("void", reason="a card fell")
    assert table.view.last_void == LastVoid(1, "supervisor", ("KD", "QS"))
    table.restart()
    assert table.view.last_void == LastVoid(1, "supervisor", ("KD", "QS"))
    if table.view.holds:
        table.do("checked")
    table.do("open")
    assert table.view.last_void is None


def test_a_void_of_the_coup_just_confirmed_has_no_cards_to_discard(table):
    table.deal(RED_COULEUR)
    table.deal(RED_INVERSE)
    table.do("void", coup=1, reason="marked card")
    assert table.view.last_void is None
    table.do("void", coup=2, reason="marked card")
    assert table.view.last_void == LastVoid(2, "supervisor", ())


def test_a_preview_of_the_coup_in_play_shows_what_would_be_paid(table):
    imprison(table)
    table.bet("cleo", black=20_00)
    table.bet("dan", apres=5_00)
    table.close_betting()
    table.scan(RED_COULEUR)
    seen = preview(table, BLACK_COULEUR)
    assert (seen.paid_before, seen.paid_after, seen.total) == (30_00, 40_00, 10_00)
    assert [(g.player, g.paid_before, g.paid_after, g.cents) for g in seen.gains] == [
        ("cleo", 0, 40_00, 40_00),
        ("bob", 20_00, 0, -20_00),
        ("ada", 10_00, 0, -10_00),
    ]
    table.do("correct", cards=BLACK_COULEUR.split(), reason="misread")
    table.do("confirm")
    assert table.view.takings.paid == seen.paid_after


@pytest.mark.parametrize(
    ("read", "given", "paid"),
    [
        ("KD QS", RED_COULEUR, (None, 20_00)),
        (RED_COULEUR, "KD QS", (20_00, None)),
        ("KD ?? 9H 7C JH JC 8S 5D", RED_COULEUR, (None, 20_00)),
    ],
)
def test_cards_that_give_no_result_would_pay_nothing_yet(table, read, given, paid):
    table.bet("ada", red=10_00)
    table.close_betting()
    table.scan(read)
    seen = preview(table, given)
    assert (seen.paid_before, seen.paid_after) == paid


def test_a_preview_shows_a_stake_that_would_go_to_prison(table):
    table.bet("ada", Bet("black", 10_00, prison=True))
    table.close_betting()
    table.scan(RED_COULEUR)
    (gain,) = preview(table, REFAIT).gains
    assert (gain.cents, gain.prison_cents) == (0, 10_00)


def test_a_preview_offers_the_cards_beyond_the_end_of_the_coup(table):
    table.deal(RED_COULEUR)
    cards = [*BLACK_COULEUR.split(), "2C"]
    assert table.do("correct", coup=1, cards=cards, reason="x", preview=True).beyond == ("2C",)


def test_the_phase_each_hold_and_the_quiet_call_say_how_long_they_have_lasted(table):
    table.do("open")
    table.wait(9_999)
    table.do("call")
    table.wait(4_999)
    table.do("signal", reason="player", text="ada is rude")
    table.wait(2_000)
    view = table.view
    assert (view.phase_ms, view.hold_details[0].lasted_ms) == (17_000, 7_000)
    assert view.signal == SignalView("player", "ada is rude", "claire", 2_000)
    seen = outline(table.core, lambda since: table.now - since)
    assert (seen.phase_ms, seen.holds) == (17_000, view.hold_details)
    assert seen.signal == SignalView("player", lasted_ms=2_000)


def test_after_a_hand_over_between_coups_the_new_croupier_can_open(table):
    roster = dict.fromkeys(("claire", "colin"), "croupier, active, PIN 1")
    table.step(decisions=[partial(system.change_roster, roster=roster)])
    table.do("hand-over", croupier="colin", by=SUPERVISOR)
    assert (table.view.croupier, table.view.handed_over) == ("colin", True)
    assert {"open", "take-over"} <= set(table.view.can)


def test_a_table_that_makes_no_progress_is_stalled_until_it_does(make_table):
    table = make_table(stalled_s=60)
    table.do("open")
    table.wait(59_999)
    assert not table.view.stalled
    table.wait(1)
    assert table.view.stalled
    table.do("close")
    assert not table.view.stalled


def test_a_step_of_the_clock_does_not_make_a_table_unattended(make_table):
    table = make_table(unattended_s=60)
    table.core.vacant_since = table.now
    table.now += 3_600_000
    table.step(decisions=[partial(system.step_clock, by_ms=3_600_000)])
    table.wait(59_000)
    assert not table.view.unattended
    table.wait(1_000)
    assert table.view.unattended
