import re

import pytest
from msgspec.structs import replace

from croupier.game.bets import PayTable
from croupier.journal.writer import Journal
from croupier.money.resettlement import Resettlement
from croupier.server.core import Core
from croupier.table import casino_slips, decide, events
from croupier.wallets import softswiss_messages
from croupier.wallets.casino_queue import CasinoQueue
from simulators.night.night import play_night


@pytest.mark.parametrize("seed", [1, 2, 3, 4, 5, 10])
def test_a_night_keeps_every_invariant(seed):
    report = play_night(seed, 150, casinos=seed != 3)
    assert (report.breach, report.coups) == (None, 150)
    assert (report.tally["casino round"] > 100) == (seed != 3)
    assert bool(report.tally["hand-over"]) == (report.table != "timed")
    assert bool(report.tally["opening burn"]) == (seed in (1, 2, 4))


def test_a_seed_replays_exactly():
    assert play_night(7, 60) == play_night(7, 60) != play_night(11, 60)


def readings_are_dropped_with_a_failed_commit(patch):
    turn_away = Core._turn_away

    def forgetful(core, *inputs):
        core._readings.clear()
        return turn_away(core, *inputs)

    patch.setattr(Core, "_turn_away", forgetful)


def commits_are_grouped_after_the_answers_have_gone(patch):
    commit = Journal.commit
    patch.setattr(Journal, "commit", lambda journal: journal.position % 50 and commit(journal))


def a_resent_slip_is_judged_afresh(patch):
    for answer in (events.SlipAccepted, events.SlipRefused):
        patch.setattr(answer, "ref", None)


def a_correction_forgets_the_prison_stakes_of_later_coups(patch):
    play = Resettlement._play

    def up_to_the_coup(resettlement, coup):
        yield from play(resettlement, coup)
        resettlement._is_open &= coup < resettlement._coup

    patch.setattr(Resettlement, "_play", up_to_the_coup)


def insurance_keeps_its_premium_on_every_tie(patch):
    settle_tie = PayTable._settle_tie

    def keeping_the_premium(pay_table, bet, outcome):
        fate, returned = settle_tie(pay_table, bet, outcome)
        return fate, min(returned, bet.stake)

    patch.setattr(PayTable, "_settle_tie", keeping_the_premium)


def whoever_was_relieved_can_still_deal(patch):
    patch.setattr(decide, "_require_free", lambda *_: None)


@pytest.mark.parametrize(
    ("plant", "breach"),
    [
        (whoever_was_relieved_can_still_deal, "when relieved"),
        (readings_are_dropped_with_a_failed_commit, "a reading was"),
        (commits_are_grouped_after_the_answers_have_gone, ("not recorded", "its transaction")),
        (a_resent_slip_is_judged_afresh, "one id got two answers"),
        (a_correction_forgets_the_prison_stakes_of_later_coups, (", not ", "prison")),
        (insurance_keeps_its_premium_on_every_tie, ", not "),
    ],
)
def test_a_planted_bug_is_caught(monkeypatch, plant, breach):
    plant(monkeypatch)
    nights = (play_night(seed, 400, casinos=False) for seed in range(1, 20))
    caught = next(filter(None, (night.breach for night in nights)), "")
    assert any(w in caught for w in ([breach] if isinstance(breach, str) else breach)), caught


def a_debit_that_went_unanswered_is_not_rolled_back(patch):
    on_result = casino_slips.on_result

    def trusting(state, debit, result):
        return on_result(state, debit, replace(result, doubtful=False))

    patch.setattr(casino_slips, "on_result", trusting)


def a_replaced_slip_keeps_its_debits(patch):
    nothing = events.PaymentsOrdered(())
    patch.setattr(casino_slips, "_earlier_debits_rolled_back", lambda *_: nothing)


def a_win_answered_with_500_is_marked_paid(patch):
    read_answer = softswiss_messages.read_answer

    def hopeful(status, body, transaction):
        is_win = transaction and transaction.kind == "credit"
        return None if is_win and status == 500 else read_answer(status, body, transaction)

    patch.setattr(softswiss_messages, "read_answer", hopeful)


def the_balance_of_a_repeat_is_taken_as_current(patch):
    answered = CasinoQueue._answered

    def forgetful(queue, payer, call, outcome):
        call.is_repeat &= not isinstance(outcome, int)
        return answered(queue, payer, call, outcome)

    patch.setattr(CasinoQueue, "_answered", forgetful)


@pytest.mark.parametrize(
    ("plant", "breach"),
    [
        (a_debit_that_went_unanswered_is_not_rolled_back, "never ended|was taken and"),
        (a_replaced_slip_keeps_its_debits, "was taken and"),
        (a_win_answered_with_500_is_marked_paid, "never ended|the casino has"),
        (the_balance_of_a_repeat_is_taken_as_current, "stale balance"),
    ],
)
def test_a_planted_bug_with_casinos_is_caught_without_the_audit(monkeypatch, plant, breach):
    plant(monkeypatch)
    monkeypatch.setattr("simulators.night.night.audit", lambda journal: None)
    caught = next(filter(None, (play_night(seed, 80).breach for seed in range(1, 30, 4))), "")
    assert re.search(breach, caught), caught
