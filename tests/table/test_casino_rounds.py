"""What a casino is asked to pay, from a slip to the end of its round."""

import pytest

from croupier.game.bets import Bet
from croupier.journal.audit import audit
from croupier.journal.migration import bring_up_to_date
from croupier.journal.snapshots import read_snapshot
from croupier.money.accounts import account_key
from croupier.table import events as ev
from croupier.table import system
from tests.harness import BLACK_COULEUR, RED_COULEUR, REFAIT, TIE_35
from tests.harness.casino import ADA, CasinoTable

DAY_MS = 24 * 3_600_000
IN_PRISON = Bet("red", 10_00, prison=True)


@pytest.fixture
def table():
    table = CasinoTable()
    with table.journal:
        yield table
        table.journal.take_snapshot(table.state)
        table.journal.commit()
        audit(table.journal)
        unpaid = [table.unpaid(status) for status in ("waiting", "refused", "held")]
        bring_up_to_date(table.journal, lambda *_: None, rebuild=True)
        assert table.journal.load() == table.state
        assert [table.unpaid(status) for status in ("waiting", "refused", "held")] == unpaid
        assert len({each.id for each in table.calls}) == len(table.calls)


def correct(table, cards, coup=1):
    table.do("correct", coup=coup, cards=cards.split(), reason="Misread")


def test_a_slip_is_accepted_only_once_it_is_debited(table):
    slip = table.place(ADA, red=10_00)
    (debit,) = table.unpaid()
    assert (debit.kind, debit.cents, debit.session) == ("debit", 10_00, "visit")
    assert (table.answers, table.view.awaited, table.view.players) == ({}, 1, 0)
    table.place(ADA, red=10_00, id=slip)
    table.answer(debit)
    assert isinstance(table.answers[slip], ev.SlipAccepted)
    assert (table.unpaid(), table.view.awaited, table.view.players) == ([], 0, 1)


@pytest.mark.parametrize(
    ("cards", "ending"),
    [
        (RED_COULEUR, ("credit", 20_00, True)),
        (BLACK_COULEUR, ("finish", 0, True)),
        (TIE_35, ("credit", 10_00, True)),
        (REFAIT, ("credit", 5_00, True)),
    ],
)
def test_settling_credits_what_the_slip_returns_or_finishes_the_round(table, cards, ending):
    table.play(ADA, red=10_00)
    table.deal(cards)
    assert table.pay() == [ending]
    assert len({each.round for each in table.calls}) == 1
    assert (table.balance(ADA), table.state.money.rounds.open) == (0, {})


def test_a_round_s_standing_debits_follow_its_slip(table):
    def calls(**bets):
        table.place(ADA, **bets)
        return [call[:2] for call in table.pay()]

    assert calls(red=10_00) == [("debit", 10_00)]
    assert calls(black=10_00) == []
    assert calls(black=15_00) == [("debit", 5_00)]
    assert calls(red=4_00) == [("debit", 4_00), ("rollback", 10_00), ("rollback", 5_00)]
    assert calls() == [("rollback", 4_00)]
    assert not any(each.finished for each in table.calls)
    table.deal(RED_COULEUR)
    assert (table.pay(), table.at_casino[ADA]) == ([("finish", 0, True)], 0)
    assert len({each.round for each in table.calls}) == 1


def test_slips_sent_together_take_turns(table):
    ids = [table.place(ADA, red=10_00), table.place(ADA, red=12_00), table.place(ADA)]
    assert [call[:2] for call in table.pay()][:2] == [("debit", 10_00), ("debit", 2_00)]
    assert all(isinstance(table.answers[each], ev.SlipAccepted) for each in ids)
    assert table.at_casino[ADA] == 0


def test_a_void_rolls_back_and_refuses_what_was_awaited(table):
    table.play(ADA, red=10_00)
    raised = table.place(ADA, red=15_00)
    table.do("cancel")
    table.wait(1)
    assert table.answers[raised].code == "wallet_unavailable"
    assert table.pay() == [("rollback", 0, False), ("rollback", 10_00, True)]


@pytest.mark.parametrize(
    ("cause", "code"),
    [
        ("funds", "insufficient_funds"),
        ("limit", "limit_reached"),
        ("not_allowed", "player_blocked"),
        ("other", "wallet_unavailable"),
    ],
)
def test_a_refused_debit_refuses_the_slip_and_leaves_no_round(table, cause, code):
    slip = table.place(ADA, red=10_00)
    table.answer(table.unpaid()[0], cause)
    table.deal(RED_COULEUR)
    assert (table.answers[slip].code, table.pay()) == (code, [])


def test_a_refusal_after_silence_is_rolled_back(table):
    table.place(ADA, red=10_00)
    table.answer(debit := table.unpaid()[0], "other", doubtful=True)
    assert [each.original for each in table.unpaid()] == [debit.id]
    table.deal(RED_COULEUR)
    assert table.pay() == [("rollback", 0, False), ("finish", 0, True)]


@pytest.mark.parametrize(
    ("ms", "card", "plays"), [(1_990, "", True), (2_000, "", False), (1, "KS", False)]
)
def test_a_debit_counts_within_two_seconds_of_the_close_and_before_a_card(table, ms, card, plays):
    slip = table.place(ADA, red=10_00)
    (debit,) = table.unpaid()
    table.do("close")
    table.now += ms
    table.restart()
    if card:
        table.scan(card)
    table.answer(debit)
    assert isinstance(table.answers[slip], ev.SlipAccepted) == plays
    assert [(each.original, each.finished) for each in table.unpaid()] == [(debit.id, True)][plays:]


def test_a_withdrawal_behind_a_silent_debit_still_counts(table):
    table.play(ADA, red=10_00)
    table.place(ADA, red=20_00)
    table.place(ADA)
    table.deal(RED_COULEUR)
    table.pay()
    assert (table.at_casino[ADA], table.calls[-1].finished) == (0, True)


def test_prison_keeps_each_round_open_until_it_is_decided(table):
    for _ in range(2):
        table.play(ADA, IN_PRISON, apres=2_00)
        table.deal(REFAIT)
        assert table.pay() == [("credit", 18_00, False)]
    table.deal(RED_COULEUR)
    assert table.pay() == [("credit", 10_00, True)] * 2
    assert [each.round for each in table.calls[-2:]] == [table.calls[n].round for n in (0, 2)]


def test_prison_is_surrendered_when_the_table_closes_but_not_the_table_s_own(table):
    table.play(ADA, IN_PRISON)
    table.bet("ada", IN_PRISON)
    table.deal(REFAIT)
    table.do("close-table")
    assert table.pay() == [("credit", 5_00, True)]
    assert list(table.state.money.prison) == ["ada"]


def test_prison_is_surrendered_after_a_day_but_not_while_cards_are_seen(table):
    table.play(ADA, IN_PRISON)
    table.deal(REFAIT)
    table.wait(DAY_MS - 60_000)
    table.play(ADA, IN_PRISON)
    table.close_betting()
    table.wait(120_000)
    assert table.pay() == []
    table.scan(REFAIT)
    table.do("confirm")
    assert table.pay() == [("credit", 5_00, True)]
    assert [each.coup for each in table.player(ADA).prison] == [2]


def test_a_correction_replays_a_surrender_that_found_nobody(table):
    table.play(ADA, IN_PRISON)
    table.deal(BLACK_COULEUR)
    table.do("close-table")
    table.do("open-table")
    table.deal(RED_COULEUR)
    table.pay()
    correct(table, REFAIT)
    assert table.pay() == [("credit", 5_00, True)]


def test_a_correction_that_empties_prison_finishes_the_round(table):
    table.play(ADA, IN_PRISON)
    table.deal(REFAIT)
    correct(table, RED_COULEUR)
    assert table.pay() == [("finish", 0, True), ("credit", 20_00, True)]
    assert table.calls[0].round == table.calls[1].round != table.calls[2].round


@pytest.fixture
def debt(table):
    """A win of 20 was paid, and its correction refused."""
    table.play(ADA, red=10_00)
    table.deal(RED_COULEUR)
    table.pay()
    correct(table, BLACK_COULEUR)
    (debit,) = table.unpaid()
    assert table.refusal("write-off", id=debit.id, reason="Too soon") == "outcome_unknown"
    table.answer(debit, "funds")
    assert (debit.cents, debit.finished, table.player(ADA).debt) == (20_00, True, 20_00)
    return debit


def test_a_debt_blocks_bets_until_it_is_collected(table, debt):
    assert table.play(ADA, red=2_00).code == "player_blocked"
    table.do("retry", id=debt.id)
    assert table.unpaid() == [debt]
    table.pay()
    assert isinstance(table.play(ADA, red=2_00), ev.SlipAccepted)


@pytest.mark.parametrize("written_off", [False, True])
@pytest.mark.parametrize(("cards", "owed"), [(RED_COULEUR, 0), (TIE_35, 10_00)])
def test_a_later_difference_is_netted_against_a_debt(table, debt, written_off, cards, owed):
    if written_off:
        table.do("write-off", id=debt.id, reason="Goodwill")
    correct(table, cards)
    assert table.pay() == ([("debit", owed, True)] if owed and not written_off else [])
    assert (table.balance(ADA), table.player(ADA).debt, table.unpaid("refused")) == (0, 0, [])


def test_what_was_written_off_is_read_back_from_a_snapshot(table, debt):
    table.do("write-off", id=debt.id, reason="Goodwill")
    table.play(ADA, red=2_00)
    table.journal.take_snapshot(table.state)
    assert read_snapshot(table.journal).state.money.account(ADA).written_off == {1: -20_00}


def test_a_difference_waits_for_the_answer_to_one_that_it_undoes(table, debt):
    table.do("retry", id=debt.id)
    correct(table, RED_COULEUR)
    assert table.unpaid() == [debt]
    table.answer(debt, "funds")
    assert (table.pay(), table.balance(ADA)) == ([], 0)


def test_a_refused_credit_waits_for_a_supervisor(table):
    table.play(ADA, red=10_00)
    table.deal(RED_COULEUR)
    table.answer(credit := table.unpaid()[0], "not_allowed")
    table.restart()
    assert (table.unpaid(), table.unpaid("refused")) == ([], [credit])
    table.do("retry", id=credit.id)
    assert table.pay() == [("credit", 20_00, True)]
    table.step(results=[ev.Result(ADA, credit.id)])
    assert table.balance(ADA) == 0


@pytest.mark.parametrize("ending", ["credit", "rollback"])
def test_a_round_is_still_finished_if_its_last_payment_is_written_off(table, ending):
    table.play(ADA, red=10_00)
    table.deal(RED_COULEUR) if ending == "credit" else table.do("cancel")
    for kind in (ending, "finish"):
        (payment,) = table.unpaid()
        assert (payment.kind, payment.round) == (kind, table.calls[0].round)
        table.answer(payment, "not_allowed")
        table.do("write-off", id=payment.id, reason="Paid by hand")
    assert (table.unpaid(), table.balance(ADA), table.state.money.rounds.open) == ([], 0, {})


def test_each_currency_has_its_own_steps_limits_and_books(table):
    yen = account_key("ada", "b", "JPY")
    codes = [table.play(yen, red=cents).code for cents in (100_00, 250_00, 4200_00)]
    assert codes == ["below_minimum", "bad_bet", "above_maximum"]
    table.play(yen, red=4100_00)
    table.play(ADA, red=2_00)
    table.bet("ada", red=3_00)
    assert table.view.stakes == {"red": 46_00}
    table.deal(BLACK_COULEUR)
    assert sorted(each.house for each in table.state.money.books.values()) == [2_00, 3_00, 4100_00]
    preview = table.do("void", coup=1, reason="A marked card", preview=True)
    assert (preview.total, [each.total for each in preview.casinos]) == (3_00, [4100_00, 2_00])
    assert table.play(account_key("ada", "b", "USD"), red=2_00).code == "wallet_unavailable"


def test_after_a_restore_nothing_is_sent_until_each_round_is_marked(table):
    ben = account_key("ben", "acme", "EUR")
    table.play(ben, IN_PRISON)
    table.deal(REFAIT)
    table.play(ADA, red=10_00)
    table.step(decisions=system.restore(epoch=2))
    held = {each.player: each for each in table.unpaid("held")}
    assert table.unpaid() == []
    assert {each.round for each in held.values()} == {each.round for each in table.calls}
    assert table.refusal("mark-round", round=held[ben].round, mark="rollback") == "out_of_turn"
    table.do("mark-round", round=held[ben].round, mark="settled")
    table.do("mark-round", round=held[ADA].round, mark="rollback")
    lost = {"player": "cy", "casino": "acme", "currency": "EUR", "round": "r", "bets": ["x", "y"]}
    table.do("forgotten-round", **lost)
    assert table.pay() == [("rollback", 10_00, True), ("rollback", 0, False), ("rollback", 0, True)]
    assert (table.unpaid("held"), table.balance(ben), table.balance(ADA)) == ([], 0, 0)


def test_a_void_does_not_take_back_a_win_that_was_written_off(table):
    table.play(ADA, red=10_00)
    table.deal(RED_COULEUR)
    (win,) = table.unpaid()
    table.answer(win, "not_allowed")
    table.do("write-off", id=win.id, reason="The account is closed")
    table.do("void", coup=1, reason="A marked card")
    assert (table.pay(), table.balance(ADA)) == ([("finish", 0, True)], 0)


def test_a_preview_ranks_gains_in_the_units_of_the_limits(table):
    table.play(account_key("ada", "b", "JPY"), red=200_00)
    table.play(ADA, red=3_00)
    table.deal(BLACK_COULEUR)
    preview = table.do("void", coup=1, reason="A marked card", preview=True)
    assert [each.currency for each in preview.gains] == ["EUR", "JPY"]


@pytest.mark.parametrize(("casino", "currency"), [("acne", "EUR"), ("acme", "EUT")])
def test_a_misspelt_casino_or_currency_is_refused(table, casino, currency):
    table.step(decisions=system.restore(epoch=2))
    who = {"player": "ada", "casino": casino, "currency": currency}
    assert table.refusal("block", **who) == table.refusal("balance", **who) == "bad_account"
    assert table.refusal("forgotten-round", round="r", bets=["x"], **who) == "bad_account"


def test_neither_a_win_nor_a_bet_in_play_can_be_entered_as_forgotten(table):
    table.play(ADA, red=10_00)
    table.deal(RED_COULEUR)
    table.step(decisions=system.restore(epoch=2))
    (win,) = table.unpaid("held")
    ada = {"player": "ada", "casino": "acme", "currency": "EUR"}
    assert table.refusal("forgotten-round", round=win.round, bets=[win.id], **ada) == "out_of_turn"
    table.do("renumber", coup=10)
    table.do("reconciled", reason="They agree")
    table.do("new-shoe")
    table.play(ADA, red=10_00)
    bet = table.calls[-1]
    for round, bets in ((bet.round, ["x"]), ("r", [bet.id])):
        assert table.refusal("forgotten-round", round=round, bets=bets, **ada) == "out_of_turn"


def test_in_mid_coup_only_a_player_with_nothing_at_stake_can_cash_out(table):
    table.fund("ben")
    table.bet("ada", red=2_00)
    table.close_betting()
    assert table.refusal("cash-out", id="a", player="ada") == "coup_in_play"
    assert table.do("cash-out", id="b", player="ben").cents == -1000_00
