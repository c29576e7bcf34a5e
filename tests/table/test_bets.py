import pytest

from croupier.game.bets import LIMITS, Bet
from tests.harness import BLACK_COULEUR, BLACK_INVERSE, RED_COULEUR, RED_INVERSE, REFAIT, TIE_35

RED = Bet("red", 10_00)
INSURED = Bet("red", 10_00, insured=True)
PRISON = Bet("red", 10_00, prison=True)


def test_tie_at_31_takes_half_the_stake(table):
    table.bet("ada", red=10_00)
    table.deal(black="KS QH JD AC", red="TH TS 9C 2D")
    assert table.net("ada") == -5_00


@pytest.mark.parametrize(
    ("bets", "coup", "net"),
    [
        ([RED], RED_INVERSE, 10_00),
        ([RED], BLACK_COULEUR, -10_00),
        ([RED], TIE_35, 0),
        ([Bet("couleur", 10_00)], BLACK_COULEUR, 10_00),
        ([Bet("inverse", 10_00)], BLACK_INVERSE, 10_00),
        ([Bet("inverse", 10_00)], RED_COULEUR, -10_00),
        ([INSURED], RED_COULEUR, 9_90),
        ([INSURED], BLACK_COULEUR, -10_10),
        ([INSURED], TIE_35, 0),
        ([INSURED], REFAIT, -10),
        ([PRISON], TIE_35, 0),
        ([RED, Bet("apres", 2_00)], TIE_35, 16_00),
        ([RED, Bet("apres", 2_00)], REFAIT, 11_00),
        ([RED, Bet("apres", 2_00)], RED_COULEUR, 8_00),
        ([RED, Bet("exact", 2_00, total=35)], TIE_35, 78_00),
        ([RED, Bet("exact", 2_00, total=36)], TIE_35, -2_00),
    ],
)
def test_what_each_bet_nets(table, bets, coup, net):
    table.bet("ada", *bets)
    table.deal(coup)
    assert (table.net("ada"), table.balance("ada")) == (net, 1000_00 + net)


@pytest.mark.parametrize(("decider", "balance"), [(RED_COULEUR, 1000_00), (BLACK_COULEUR, 990_00)])
def test_prison_waits_through_everything_but_a_decided_coup(table, decider, balance):
    table.bet("ada", PRISON)
    table.deal(REFAIT)
    table.deal(TIE_35)
    table.deal(REFAIT)
    table.do("open")
    table.do("cancel")
    table.do("close-table")
    table.restart()
    table.do("open-table")
    table.do("checked")
    assert [each.stake for each in table.player("ada").prison] == [10_00]
    table.deal(decider)
    assert (table.balance("ada"), table.player("ada").prison) == (balance, ())
    assert [each["coup"] for each in table.told("ada")] == [1, 2, 3, 4, 5]


def test_a_cash_out_surrenders_prison_for_half_but_not_while_cards_can_be_seen(table):
    table.bet("ada", PRISON)
    table.deal(REFAIT)
    table.close_betting()
    assert table.refusal("cash-out", id="early", player="ada") == "coup_in_play"
    table.do("cancel")
    receipt = table.do("cash-out", id="out", player="ada")
    assert (receipt.cents, receipt.surrendered, table.player("ada").prison) == (-995_00, 10_00, ())
    assert table.do("cash-out", id="out", player="ada") == receipt


def test_a_void_returns_stakes_and_premiums(table):
    table.bet("ada", INSURED, apres=3_00)
    table.do("void", reason="a dropped card")
    assert table.balance("ada") == 1000_00


@pytest.mark.parametrize(
    ("bets", "code"),
    [
        ([Bet("red", 0)], "bad_bet"),
        ([Bet("red", -2_00)], "bad_bet"),
        ([Bet("red", 2_50)], "bad_bet"),
        ([Bet("red", 1_00)], "below_minimum"),
        ([Bet("red", 10**15)], "above_maximum"),
        ([Bet("red", 30_00), Bet("red", 30_00, insured=True)], "above_maximum"),
        ([Bet("red", 2_00, insured=True, prison=True)], "bad_bet"),
        ([Bet("red", 2_00, total=31)], "bad_bet"),
        ([RED, Bet("exact", 2_00)], "bad_bet"),
        ([RED, Bet("exact", 2_00, total=41)], "bad_bet"),
        ([RED, Bet("apres", 2_00, insured=True)], "bad_bet"),
        ([Bet("apres", 2_00), Bet("exact", 2_00, total=31)], "apres_alone"),
    ],
)
def test_a_refused_slip_moves_no_money_and_leaves_the_earlier_one(table, bets, code):
    table.bet("ada", black=2_00)
    assert table.bet("ada", *bets).code == code
    assert (table.balance("ada"), table.player("ada").slip.bets) == (998_00, (Bet("black", 2_00),))


@pytest.mark.parametrize(
    ("number", "least", "most"),
    list(
        zip(
            LIMITS, [2, 5, 10, 20, 50, 100, 200], [41, 102, 205, 410, 1020, 1550, 2100], strict=True
        )
    ),
)
def test_the_seven_limit_tables(make_table, number, least, most):
    table = make_table(limits=number)
    table.fund("ada", 5000_00)
    stakes = (least - 1, least, most, most + 1)
    codes = [getattr(table.bet("ada", red=units * 100), "code", None) for units in stakes]
    assert codes == ["below_minimum", None, None, "above_maximum"]


def test_a_table_may_narrow_its_exact_totals_and_switch_apres_off_for_a_shoe(make_table):
    table = make_table(exact_totals=[31])
    assert table.bet("ada", RED, Bet("exact", 2_00, total=32)).code == "bad_bet"
    table.do("apres-off")
    assert table.bet("ada", RED, apres=2_00).code == "bad_bet"
    table.deal(REFAIT)
    assert table.bet("ada", RED, apres=2_00).balance == 988_00


def test_apres_taken_before_the_switch_may_stay_on_a_slip_but_not_grow(table):
    on_35 = Bet("exact", 2_00, total=35)
    table.bet("ada", RED, on_35, apres=5_00)
    table.do("apres-off")
    assert table.bet("ada", on_35, red=20_00, apres=5_00).balance == 973_00
    for more in (on_35, Bet("exact", 2_00, total=36), Bet("apres", 2_00)):
        assert table.bet("ada", RED, on_35, more, apres=5_00).code == "bad_bet"
    assert table.bet("ada", RED, apres=3_00).balance == 987_00
    assert table.bet("ada", RED, apres=5_00).code == "bad_bet"
    table.deal(TIE_35)
    assert table.net("ada") == 24_00


def test_the_premium_must_be_covered_and_a_replaced_slip_counts_towards_it(table):
    table.fund("ada", 10_00)
    assert table.bet("ada", INSURED).code == "insufficient_funds"
    assert table.bet("ada", RED).balance == 0
    assert table.bet("ada", black=10_00).balance == 0
    assert table.bet("ada").balance == 10_00
    table.deal(RED_COULEUR)
    assert table.told("ada") == []


def test_an_id_sent_again_repeats_its_answer_for_ever(table):
    first = table.bet("ada", RED, id="a")
    refused = table.bet("ada", red=1_00, id="b")
    assert table.bet("bob", RED, id="a").balance == 990_00
    table.deal(RED_COULEUR)
    table.restart()
    assert table.bet("ada", RED, id="a", coup=1) == first
    assert table.bet("ada", red=1_00, id="b", coup=1) == refused
    assert table.bet("ada", INSURED, id="a", coup=1).code == "id_reused"
    assert table.balance("ada") == 1010_00


def test_a_slip_refused_during_a_hold_does_not_play_when_it_arrives_again(table):
    table.do("open")
    table.do("call")
    table.bet("ada", RED, id="a")
    table.do("resume")
    assert table.bet("ada", RED, id="a").code == "table_held"


def test_a_delayed_slip_cannot_overwrite_a_newer_one(table):
    table.bet("ada", RED, id="a", replaces=None)
    table.bet("ada", INSURED, id="b", replaces="a")
    assert table.bet("ada", PRISON, replaces="a").code == "stale_slip"
    assert table.bet("ada", PRISON, replaces=None).code == "stale_slip"
    table.bet("ada", id="gone", replaces="b")
    assert table.bet("ada", PRISON, replaces=None).balance == 990_00


@pytest.mark.parametrize("coup", [0, 2, -1, 10**30])
def test_a_slip_for_another_coup_is_refused(table, coup):
    table.do("open")
    assert table.bet("ada", RED, coup=coup).code == "betting_closed"


def test_doubling_up_is_capped_and_pushes_do_not_reset_it(make_table):
    table = make_table(limits=2)
    for units in (10, 20, 40):
        table.bet("ada", red=units * 100)
        table.deal(BLACK_COULEUR if units < 40 else REFAIT)
        table.bet("ada", red=5_00)
        table.deal(TIE_35)
    assert table.player("ada").cap == 60_00
    assert table.player("ada").cap_stakes == (10_00, 20_00, 40_00)
    assert table.bet("ada", red=31_00, couleur=30_00).code == "progression_cap"
    table.bet("ada", red=60_00, apres=50_00)
    table.deal(RED_COULEUR)
    assert table.player("ada").cap is None
    assert table.player("ada").cap_stakes == ()


def test_a_transfer_is_made_once_and_never_overdraws(table):
    receipt = table.do("transfer", id="in", player="ada", cents=50_00)
    assert table.do("transfer", id="in", player="ada", cents=50_00) == receipt
    assert table.refusal("transfer", id="in", player="ada", cents=60_00) == "id_reused"
    assert table.refusal("transfer", id="in", player="bob", cents=50_00) == "id_reused"
    assert table.refusal("cash-out", id="in", player="ada") == "id_reused"
    assert table.refusal("transfer", id="out", player="ada", cents=-50_01) == "insufficient_funds"
    table.fund("ada", 1_00)
    assert table.refusal("transfer", id="out", player="ada", cents=-50_01) == "insufficient_funds"
    assert table.balance("ada") == 51_00


def test_a_blocked_player_cannot_bet_but_may_withdraw_a_slip(table):
    table.bet("ada", RED)
    table.do("block", player="ada")
    assert table.bet("ada", INSURED).code == "player_blocked"
    assert table.bet("ada").balance == 1000_00


def test_the_console_is_told_the_stakes_and_what_was_paid(table):
    table.bet("ada", black=5_00)
    table.bet("ada", RED)
    table.bet("bob", RED, inverse=2_00)
    assert (table.view.players, table.view.stakes) == (2, {"red": 20_00, "inverse": 2_00})
    table.deal(RED_COULEUR)
    assert (table.view.takings.staked, table.view.takings.paid) == (22_00, 40_00)
