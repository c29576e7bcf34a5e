import pytest

from croupier.game.bets import PayTable
from croupier.journal.writer import Journal
from croupier.money.resettlement import Resettlement
from croupier.server.core import Core
from croupier.table import events
from simulators.night.night import play_night


@pytest.mark.parametrize("seed", [1, 2, 3, 4, 5, 10])
def test_a_night_keeps_every_invariant(seed):
    report = play_night(seed, 150)
    assert (report.breach, report.coups) == (None, 150)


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


@pytest.mark.parametrize(
    ("plant", "breach"),
    [
        (readings_are_dropped_with_a_failed_commit, "a reading was"),
        (commits_are_grouped_after_the_answers_have_gone, ("not recorded", "its transaction")),
        (a_resent_slip_is_judged_afresh, "one id got two answers"),
        (a_correction_forgets_the_prison_stakes_of_later_coups, (", not ", "prison")),
        (insurance_keeps_its_premium_on_every_tie, ", not "),
    ],
)
def test_a_planted_bug_is_caught(monkeypatch, plant, breach):
    plant(monkeypatch)
    caught = next(filter(None, (play_night(seed, 400).breach for seed in range(1, 20))), "")
    assert any(w in caught for w in ([breach] if isinstance(breach, str) else breach)), caught
