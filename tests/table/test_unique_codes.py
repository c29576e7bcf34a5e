"""Where each code is one physical card."""

from croupier.game.cards import DECK, DECKS
from drivers.reading import Reading
from tests.harness import SUPERVISOR

TAGS = {f"{card}-{copy}": card for card in DECK for copy in range(DECKS)}
COUP = [f"{card}-0" for card in ["KD", "QS", "JS", "5H", "TD", "TH", "9S", "4D"]]


def tags(table, *codes, **how):
    kinds = ("card" if code in TAGS else "unread" for code in codes)
    table.hear(*(Reading(k, TAGS.get(c), code=c, **how) for k, c in zip(kinds, codes, strict=True)))


def dealt(make_table, **settings):
    table = make_table(tags=TAGS, **settings)
    table.close_betting()
    for code in COUP:
        tags(table, code, code, COUP[0])
    table.do("confirm")
    tags(table, COUP[1])
    table.close_betting()
    return table


def test_a_tag_counts_once_and_later_in_the_shoe_is_impossible(make_table):
    table = dealt(make_table)
    tags(table, COUP[-1], lingering=True)
    table.restart()
    table.do("checked")
    tags(table, COUP[-1], lingering=True, just_opened=True)
    tags(table, "KD-1", lingering=True, just_opened=True)
    assert (table.view.black, table.view.holds) == (("KD",), ())
    tags(table, COUP[1], COUP[1])
    assert (table.view.black, table.view.holds) == (("KD",), ("impossible_card",))
    assert (len(table.view.felt), table.view.hold_details[0].cause) == (2, "tag_again")
    table.do("correct", cards=["KD"], reason="It was brushed against the reader")
    assert table.view.holds == ()


def test_a_croupier_cannot_burn_it_away_and_a_new_shoe_forgets_it(make_table):
    table = dealt(make_table)
    table.do("cancel")
    tags(table, COUP[0])
    table.do("burn")
    assert table.refusal("new-shoe") == "needs_supervisor"
    table.do("new-shoe", by=SUPERVISOR)
    table.close_betting()
    tags(table, *COUP)
    table.do("confirm")


def test_a_shuffler_forgets_them_at_each_close_but_not_one_that_lies_near(make_table):
    table = dealt(make_table, continuous=True)
    tags(table, COUP[-1], lingering=True)
    tags(table, *COUP)
    table.do("confirm")


def test_a_proof_has_its_own_list_and_names_the_very_cards(make_table):
    table = dealt(make_table)
    table.do("cancel")
    table.do("prove")
    tags(table, *(code for code in TAGS if code != "7H-3"), "KD-0", "stranger", "stranger")
    table.do("end-proof")
    proof = table.view.proof
    assert (proof.scanned, proof.missing, proof.extra) == (311, ("7H",), ())
    assert (proof.missing_tags, proof.foreign_tags) == ({"7H-3": "7H"}, ("stranger",))
