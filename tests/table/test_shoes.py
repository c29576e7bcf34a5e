import pytest

from croupier.game.cards import DECK, DECKS
from croupier.table import events as ev
from tests.harness import RED_COULEUR, SUPERVISOR

WHOLE = list(DECK * DECKS)


def prove(table, cards):
    table.do("prove")
    table.scan(" ".join(cards))


def test_the_opening_burn_is_drawn_before_the_first_coup_and_holds_nothing(make_table):
    table = make_table(opening_burn=3)
    table.scan("AS")
    table.do("card", card="2S")
    refusal = table.attempt("open")
    assert (refusal.code, refusal.message) == (
        "burn_due",
        "Draw 1 more card for the opening burn first.",
    )
    table.scan("3S")
    assert [each["cards"] for each in table.published("burned")] == [["AS"], ["2S"], ["3S"]]
    assert (table.view.cards_left, table.published("paused")) == (309, [])
    table.deal(RED_COULEUR)
    assert table.state.burn_due == 3


def test_a_card_in_doubt_holds_up_the_opening_burn_and_one_too_many_is_a_stray(make_table):
    table = make_table(opening_burn=2)
    table.scan("?? 2S 3S")
    assert table.state.burn_due == 2
    table.do("card", card="AS")
    assert [each["cards"] for each in table.published("burned")] == [["AS", "2S"]]
    assert (table.view.holds, table.view.strays[0].card) == (("stray_card",), "3S")


def test_cards_of_the_opening_burn_are_no_part_of_the_coup_before(make_table):
    table = make_table(opening_burn=1)
    table.scan("AS")
    table.deal(RED_COULEUR)
    table.scan("AH")
    assert table.state.recent[-1].burns == ()


@pytest.mark.parametrize("setting", [{"mode": "timed"}, {"continuous": True}])
def test_only_a_real_shoe_has_an_opening_burn(make_table, setting):
    with pytest.raises(ValueError, match="opening_burn is for a real shoe"):
        make_table(opening_burn=1, **setting)


def test_the_id_of_the_decks_is_for_one_shoe_and_is_not_published(table):
    for decks in (" Blue  2", " ", None):
        table.do("new-shoe", decks=decks)
    changes = [each.event.decks for each in table.journal.entries(0, ev.ShoeChanged)]
    assert changes == [None, "Blue 2", None, None]
    assert "Blue" not in str(table.public)


@pytest.mark.parametrize(
    ("cards", "is_short"), [(WHOLE, False), (["??", *WHOLE[1:]], False), (WHOLE[1:], True)]
)
def test_a_missing_card_calls_for_other_decks_until_the_next_shoe(table, cards, is_short):
    prove(table, cards)
    table.do("end-proof")
    assert table.state.change_decks == is_short
    table.do("new-shoe")
    assert not table.state.change_decks


def test_with_a_second_person_no_way_round_a_short_proof_spares_the_supervisor(make_table):
    table = make_table(second_person=True)
    prove(table, WHOLE[1:])
    assert table.refusal("new-shoe") == "needs_supervisor"
    table.do("end-proof")
    assert table.refusal("open") == "shoe_finished"
    prove(table, WHOLE)
    table.do("end-proof")
    table.restart()
    assert table.refusal("new-shoe") == "needs_supervisor"
    table.do("new-shoe", by=SUPERVISOR)
    table.do("new-shoe")
