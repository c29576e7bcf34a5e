import pytest

from croupier.game.bets import Bet
from croupier.table.commands import Actor
from croupier.table.events import Confirmed
from tests.harness import BLACK_COULEUR, CROUPIER, RED_COULEUR, REFAIT, TIE_35

PRISON = Bet("red", 10_00, prison=True)


def correct(table, cards, **fields):
    return table.do("correct", cards=cards.split(), reason="seen on video", **fields)


def refusal(table, cards, **fields):
    return table.refusal("correct", cards=cards.split(), reason="seen on video", **fields)


def test_a_preview_shows_what_each_gains_and_changes_nothing(table):
    table.bet("ada", red=10_00)
    table.bet("bob", black=5_00)
    table.deal(BLACK_COULEUR)
    position = table.journal.position
    preview = correct(table, RED_COULEUR, coup=1, preview=True)
    assert (preview.before.winner, preview.after.winner) == ("black", "red")
    assert [(gain.player, gain.cents) for gain in preview.gains] == [
        ("ada", 20_00),
        ("bob", -10_00),
    ]
    assert table.journal.position == position
    assert correct(table, RED_COULEUR, coup=1, revision=1) == preview


def test_a_list_that_does_not_fit_is_logged_only_if_it_was_meant(table):
    table.deal(BLACK_COULEUR)
    position = table.journal.position
    assert refusal(table, "AS", coup=1, preview=True) == "does_not_fit"
    assert table.journal.position == position
    assert refusal(table, "AS", coup=1) == "does_not_fit"
    assert table.journal.position == position + 1


def test_only_the_difference_is_posted_and_only_once(table):
    table.bet("ada", red=10_00)
    table.deal(BLACK_COULEUR)
    correct(table, RED_COULEUR, coup=1)
    assert refusal(table, RED_COULEUR, coup=1) == "no_change"
    assert refusal(table, TIE_35, coup=1, revision=1) == "stale_revision"
    settled = table.told("ada")[-1]
    assert (settled["revision"], settled["net"], settled["balance"]) == (2, 10_00, 1010_00)
    assert [each["revision"] for each in table.published("result")] == [1, 2]


def test_a_correction_reaches_prison_stakes_that_later_coups_decided(table):
    table.bet("ada", PRISON)
    table.deal(REFAIT)
    table.deal(BLACK_COULEUR)
    table.deal(RED_COULEUR)
    assert table.balance("ada") == 990_00
    table.do("void", coup=2, reason="a marked card")
    assert table.balance("ada") == 1000_00
    correct(table, TIE_35, coup=3)
    assert (table.balance("ada"), len(table.player("ada").prison)) == (990_00, 1)


def test_a_surrender_follows_the_corrected_coup(table):
    table.bet("ada", PRISON)
    table.deal(REFAIT)
    table.do("cash-out", id="out", player="ada")
    correct(table, BLACK_COULEUR, coup=1)
    assert table.balance("ada") == -5_00
    assert table.bet("ada", red=2_00).code == "insufficient_funds"
    assert table.refusal("cash-out", id="again", player="ada") == "insufficient_funds"


def test_the_doubling_cap_follows_the_corrected_coups(table):
    for units in (2, 4, 3, 8):
        table.bet("ada", red=units * 100)
        table.deal(BLACK_COULEUR)
    assert table.player("ada").cap is None
    table.do("void", coup=3, reason="a marked card")
    assert table.player("ada").cap == 12_00


def test_whoever_dealt_a_coup_cannot_correct_it_and_a_reason_is_needed(table):
    table.deal(REFAIT)
    promoted = Actor(CROUPIER.name, "supervisor")
    assert refusal(table, TIE_35, coup=1, by=promoted) == "dealt_it"
    assert table.refusal("void", coup=1, reason=" ") == "no_reason"
    assert refusal(table, TIE_35, coup=2) == "no_such_coup"


@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize("cards", ["KS QH JD AC TH", f"{TIE_35} 2S", "KS QH JD AC TH TS 9C 2H", ""])
def test_a_list_that_does_not_fit_is_refused_in_this_shoe_or_an_earlier_one(table, cards, fresh):
    table.scan("2H 2H 2H")
    table.do("burn")
    table.deal(REFAIT, fresh=False)
    table.deal("2H 2H 2H KD KD KD QS QS QS 5S", fresh=fresh)
    assert refusal(table, cards, coup=1) == "does_not_fit"


def test_an_earlier_shoe_s_count_remembers_its_corrections(table):
    table.deal("2H 2H 2H 2H 2H KD KD KD QS QS QS 5S", fresh=False)
    table.deal(REFAIT, fresh=False)
    table.deal(REFAIT)
    with_another = "KS QH JD AC TH TS 9C 2H"
    correct(table, with_another, coup=2)
    assert refusal(table, with_another, coup=3) == "does_not_fit"


def test_a_dropped_card_was_misread_unless_it_is_said_to_be_burned(table):
    table.close_betting()
    table.scan("KS QH 5C 6C")
    correct(table, "KS QH 6C")
    assert table.view.cards_left == 309
    assert refusal(table, "KS QH", burned=["2C"]) == "does_not_fit"
    correct(table, "KS QH", burned=["6C"])
    assert (table.view.cards_left, table.published("burned")[0]["cards"]) == (309, ["6C"])


@pytest.mark.parametrize("when", ["stray", "burned", "confirmed", "after confirming"])
def test_an_added_card_comes_from_the_coup_s_strays_or_burns(table, when):
    table.close_betting()
    table.scan(REFAIT)
    if when == "after confirming":
        table.do("confirm")
    table.scan("5H")
    if when in ("burned", "confirmed"):
        table.do("burn")
    if when == "confirmed":
        table.do("confirm")
    correct(table, "KS QH JD AC TH TS 9C 5H", coup=1)
    assert (table.view.cards_left, table.view.holds) == (304, ())


def test_a_card_burned_before_the_close_never_joins_the_coup(table):
    table.do("open")
    table.scan("5H")
    table.do("burn")
    table.deal(REFAIT, fresh=False)
    correct(table, "KS QH JD AC TH TS 9C 5H", coup=1)
    assert table.state.gone["5H"] == 2


def test_a_stray_that_a_correction_does_not_mention_is_not_lost(table):
    table.close_betting()
    table.scan(f"{REFAIT} 5H")
    correct(table, "KS QH JD AC TH TS 9C 2H")
    assert (table.view.holds, table.view.cards_left) == (("stray_card",), 303)


@pytest.mark.parametrize(("burned", "left"), [([], 304), (["2D"], 303)])
def test_giving_the_rows_as_they_are_strikes_off_the_surplus(table, burned, left):
    table.close_betting()
    table.scan(f"{REFAIT} 2D")
    correct(table, REFAIT, burned=burned)
    assert (table.view.holds, table.view.cards_left) == ((), left)


def test_a_void_burns_the_cards_and_only_a_once_confirmed_coup_can_return(table):
    table.close_betting()
    table.scan("KS ?? QH")
    table.do("void", reason="cards on the floor")
    assert (table.view.holds, table.view.cards_left) == ((), 309)
    assert "floor" not in str(table.public)
    assert refusal(table, REFAIT, coup=1) == "out_of_turn"
    table.deal(REFAIT, fresh=False)
    table.do("void", coup=2, reason="a mistake")
    correct(table, REFAIT, coup=2)
    assert (table.published("result")[-1]["revision"], table.view.cards_left) == (3, 301)


def test_naming_the_coup_in_play_does_not_escape_the_step(table):
    table.close_betting()
    step = table.state.step
    table.scan("KS")
    assert table.refusal("void", coup=1, reason="late", step=step) == "stale_step"


def test_an_adjustment_is_made_once(table):
    table.fund("ada", 10_00)
    for _ in range(2):
        table.do("adjust", id="a", player="ada", cents=5_00, reason="goodwill")
    assert table.balance("ada") == 15_00
    assert table.refusal("adjust", id="b", player="adda", cents=1, reason="x") == "no_account"


def test_cards_beyond_the_end_are_refused_but_offered_for_burning(table):
    table.bet("ada", red=10_00)
    table.deal(BLACK_COULEUR, fresh=False)
    cards = f"{RED_COULEUR} 2C 3C"
    assert refusal(table, cards, coup=1) == "does_not_fit"
    preview = correct(table, cards, coup=1, preview=True)
    assert preview.beyond == preview.burned == ("2C", "3C")
    assert correct(table, cards, coup=1, burn_rest=True) == preview
    assert table.published("burned")[-1]["cards"] == ["2C", "3C"]
    assert (table.balance("ada"), table.view.cards_left) == (1010_00, 312 - 10)
    assert refusal(table, cards, coup=1, burn_rest=True) == "no_change"


@pytest.mark.parametrize("burned_before", [False, True])
def test_a_card_beyond_the_end_that_was_a_stray_leaves_the_shoe_once(table, burned_before):
    table.deal(BLACK_COULEUR, fresh=False)
    table.scan("2C")
    if burned_before:
        table.do("burn")
    correct(table, f"{RED_COULEUR} 2C", coup=1, burn_rest=True)
    assert [each["cards"] for each in table.published("burned")] == [["2C"]]
    assert (table.view.holds, table.view.cards_left) == ((), 312 - 9)
    assert table.state.recent[-1].burns == ("2C",)


@pytest.mark.parametrize(("burn_rest", "holds"), [(True, ()), (False, ("stray_card",))])
def test_in_play_cards_beyond_the_end_are_strays_unless_they_are_burned(table, burn_rest, holds):
    table.close_betting()
    table.scan(BLACK_COULEUR)
    correct(table, f"{RED_COULEUR} 2C", burn_rest=burn_rest)
    assert (table.view.holds, table.view.cards_left) == (holds, 312 - 9)


def test_no_seventh_copy_can_be_burned_beyond_the_end(table):
    cards = RED_COULEUR + " 2C" * 7
    table.close_betting()
    table.scan(BLACK_COULEUR)
    assert refusal(table, cards, burn_rest=True) == "does_not_fit"
    table.do("confirm")
    assert refusal(table, cards, coup=1, burn_rest=True) == "does_not_fit"


def test_the_result_tells_a_supervisor_s_cards_from_the_croupier_s(table):
    table.close_betting()
    table.scan("KD QS 9H 7S")
    correct(table, "KD QS 9H 7C")
    table.scan("JH JC 8S")
    table.do("card", card="5D")
    table.do("confirm")
    (confirmed,) = table.journal.entries(0, Confirmed)
    assert (confirmed.event.keyed, confirmed.event.corrected) == ((3, 7), (3,))
