import pytest
from msgspec.structs import replace

from croupier.game.cards import DECK
from croupier.table.commands import Actor
from drivers.reading import Reading
from tests.harness import CROUPIER, RED_COULEUR, REFAIT, SUPERVISOR


def test_a_coup_goes_through_its_phases_with_the_calls(table):
    seen = []
    for move in ("open", "close", "KD QS 9H 7C", "JH JC 8S 5D", "confirm"):
        table.scan(move) if " " in move else table.do(move)
        seen.append((table.view.phase, table.view.call))
    assert seen == [
        ("betting", "Faites vos jeux"),
        ("dealing", "Rien ne va plus"),
        ("dealing", "Six"),
        ("dealt", "Rouge gagne et la couleur"),
        ("idle", ""),
    ]
    (result,) = table.published("result")
    assert (result["black"], result["red"]) == (["KD", "QS", "9H", "7C"], ["JH", "JC", "8S", "5D"])
    assert (result["winner"], result["colour"], result["revision"]) == ("red", "couleur", 1)
    assert [event["seq"] for event in table.public] == list(range(1, len(table.public) + 1))


def test_the_validator_says_where_each_card_goes(table):
    table.close_betting()
    table.scan(f"{REFAIT} 4S")
    verdicts = [(each.place, each.completes_row) for each in table.view.felt]
    black, red = [("black", False)] * 3, [("red", False)] * 3
    assert verdicts == [*black, ("black", True), *red, ("red", True), ("stray", False)]


def test_nothing_is_a_result_until_confirmed(table):
    table.close_betting()
    table.scan(REFAIT)
    assert table.published("result") == []


@pytest.mark.parametrize("name", ["close", "confirm", "cancel", "last-bets", "burn", "undo"])
def test_a_command_out_of_turn_changes_nothing(table, name):
    before, began = table.view, table.now
    assert table.refusal(name) == "out_of_turn"
    assert table.view == replace(before, phase_ms=before.phase_ms + table.now - began)


def test_a_double_press_does_nothing(table):
    step = table.state.step
    table.do("new-shoe", step=step)
    assert table.refusal("new-shoe", step=step) == "stale_step"
    assert table.view.shoe == 2


def test_slips_and_transfers_do_not_move_the_step(table):
    table.do("open")
    step = table.state.step
    table.bet("ada", red=10_00)
    table.do("close", step=step)


def test_roles_are_checked_by_the_table(table):
    assert table.refusal("open", by=SUPERVISOR) == "wrong_role"
    table.do("open")
    assert table.refusal("void", by=CROUPIER, reason="why not") == "wrong_role"


def test_one_croupier_deals_a_coup_and_the_next_takes_over_between_coups(table):
    relief = Actor("rita", "croupier")
    table.do("open")
    assert table.refusal("close", by=relief) == "not_on_duty"
    assert table.refusal("take-over", by=relief) == "not_on_duty"
    table.deal(REFAIT)
    table.do("take-over", by=relief)
    assert table.view.croupier == "rita"


def test_cancel_voids_a_coup_only_before_its_first_card(table):
    table.close_betting()
    table.do("cancel")
    assert table.published("void")[0]["coup"] == 1
    table.close_betting()
    table.scan("AS")
    assert table.refusal("cancel") == "needs_supervisor"
    assert table.view.coup == 2


@pytest.mark.parametrize(("cut", "finished"), [(303, False), (304, True)])
def test_the_shoe_is_finished_when_a_coup_ends_at_the_cut(make_table, cut, finished):
    table = make_table(cut=cut)
    table.deal(REFAIT, fresh=False)
    assert (table.view.cards_left, table.view.shoe_finished) == (304, finished)
    if finished:
        assert table.view.call == "Les cartes passent"
        assert table.refusal("open") == "shoe_finished"


def test_the_cut_card_finishes_the_shoe_after_its_coup(table):
    table.close_betting()
    table.hear(Reading("cut"))
    table.scan(REFAIT)
    assert not table.view.shoe_finished
    table.do("confirm")
    assert table.view.shoe_finished


def test_a_coup_that_runs_out_of_cards_is_void(make_table):
    table = make_table(cut=0)
    cards = DECK * 6
    table.scan(" ".join(cards[:-2]))
    table.do("burn", by=SUPERVISOR)
    table.bet("ada", red=10_00)
    table.do("close")
    table.scan(" ".join(cards[-2:]))
    assert table.published("void")[0]["code"] == "out_of_cards"
    assert (table.view.phase, table.view.shoe_finished, table.net("ada")) == ("idle", True, 0)
    table.scan("AS")
    assert table.view.hold_details[0].cause == "too_many"


def test_a_continuous_shuffler_starts_every_coup_from_a_full_shoe(make_table):
    table = make_table(continuous=True)
    for _ in range(50):
        table.deal(REFAIT, fresh=False)
    assert (table.view.cards_left, table.view.cards_to_cut, table.view.shoe) == (312, None, 1)


def test_the_countdown_closes_betting_and_a_hold_freezes_it(make_table):
    table = make_table(countdown_s=10)
    table.do("open")
    assert "closes_at" in table.published("betting_opened")[0]
    table.wait(3_999)
    table.do("call")
    table.wait(60_000)
    assert (table.view.phase, table.view.countdown_ms) == ("betting", 6_000)
    table.do("resume")
    assert "closes_at" in table.published("resumed")[0]
    table.wait(5_999)
    assert table.view.phase == "betting"
    table.wait(1)
    assert table.view.phase == "dealing"


def test_last_bets_never_lengthens_the_countdown(table):
    table.do("open")
    table.do("last-bets")
    assert table.refusal("last-bets") == "out_of_turn"
    table.wait(5_000)
    assert table.view.phase == "dealing"


def test_with_the_shoe_offline_only_manual_mode_deals(table):
    table.hear(Reading("offline"))
    table.do("checked")
    assert table.refusal("open") == "shoe_offline"
    table.do("manual", on=True)
    assert table.published("manual_mode")[0]["on"] is True
    table.close_betting()
    for card in RED_COULEUR.split():
        table.do("card", card=card.lower())
    assert {each.source for each in table.view.felt} == {"keyed"}
    table.do("confirm")


def test_the_table_closes_after_the_coup_in_play(table):
    table.do("open")
    table.do("close-table")
    assert (table.view.phase, table.view.closing) == ("betting", True)
    table.deal(REFAIT, fresh=False)
    assert [event["type"] for event in table.public[-2:]] == ["result", "table_closed"]
    assert table.refusal("open") == "out_of_turn"
    table.do("open-table")
    table.do("open")


def test_proving_names_what_is_missing_or_extra_and_players_see_none_of_it(table):
    cards = [*(DECK * 6)[2:], "KD"]
    told = len(table.public)
    table.do("prove")
    table.scan(f"?? {' '.join(cards)}")
    table.do("dismiss")
    assert (table.view.proving.scanned, table.view.holds) == (311, ())
    table.do("end-proof")
    assert (table.view.proof.missing, table.view.proof.extra) == (("AS", "2S"), ("KD",))
    assert len(table.public) == told


def test_proving_the_rest_counts_what_was_dealt(table):
    table.deal(REFAIT, fresh=False)
    rest = list(DECK * 6)
    for card in [*REFAIT.split(), "5H"]:
        rest.remove(card)
    table.do("prove", scope="rest")
    table.scan(" ".join(rest))
    table.do("end-proof")
    assert (table.view.proof.missing, table.view.proof.extra) == (("5H",), ())
    assert table.refusal("open") == "shoe_finished"
