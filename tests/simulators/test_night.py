import pytest

from croupier.game import bets
from croupier.journal.writer import Journal
from croupier.server.core import Core
from croupier.table import resettlement, slips
from simulators.night.night import play_night


@pytest.mark.parametrize("seed", [1, 2, 3, 4, 5, 10])
def test_a_night_keeps_every_invariant(seed):
    report = play_night(seed, 150)
    assert (report.breach, report.coups) == (None, 150)


def test_a_seed_replays_exactly():
    assert play_night(7, 60) == play_night(7, 60) != play_night(11, 60)


def readings_are_dropped_with_a_failed_commit(patch):
    turn_away = Core._turn_away

    def forgetful(core, inputs):
        core._readings.clear()
        return turn_away(core, inputs)

    patch.setattr(Core, "_turn_away", forgetful)


def commits_are_grouped_after_the_answers_have_gone(patch):
    commit = Journal.commit
    patch.setattr(Journal, "commit", lambda journal: journal.position % 50 and commit(journal))


def a_resent_slip_is_judged_afresh(patch):
    patch.setattr(slips, "slip_ref", lambda player, slip_id: "")
    patch.setattr("croupier.journal.writer.ref_of", lambda event: None)


def a_correction_forgets_the_prison_stakes_of_later_coups(patch):
    stretch = resettlement._stretch

    def up_to_the_coup(state, history, coup, was, now):
        return [each for each in stretch(state, history, coup, was, now) if each <= coup]

    patch.setattr(resettlement, "_stretch", up_to_the_coup)


def insurance_keeps_its_premium_on_every_tie(patch):
    settle_tie = bets._settle_tie

    def keeping_the_premium(bet, outcome):
        fate, returned = settle_tie(bet, outcome)
        return fate, min(returned, bet.stake)

    patch.setattr(bets, "_settle_tie", keeping_the_premium)


@pytest.mark.parametrize(
    ("plant", "breach"),
    [
        (readings_are_dropped_with_a_failed_commit, "a reading was"),
        (commits_are_grouped_after_the_answers_have_gone, ("not recorded", "its transaction")),
        (a_resent_slip_is_judged_afresh, "one id got two answers"),
        (a_correction_forgets_the_prison_stakes_of_later_coups, (", not ", "in prison")),
        (insurance_keeps_its_premium_on_every_tie, ", not "),
    ],
)
def test_a_planted_bug_is_caught(monkeypatch, plant, breach):
    plant(monkeypatch)
    caught = next(filter(None, (play_night(seed, 400).breach for seed in range(1, 20))), "")
    assert any(words in caught for words in ([breach] if isinstance(breach, str) else breach))
