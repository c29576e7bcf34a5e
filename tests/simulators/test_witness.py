import pytest

from croupier.table import holds
from croupier.table.witness import Comparison
from simulators.witness.trial import Conditions, run_trial


@pytest.mark.parametrize("witness", ["line", "beetek", "ssi", "angel-eye"])
def test_no_card_that_one_reader_got_wrong_is_confirmed(witness):
    tally = run_trial(1, 100, Conditions("line", witness, 0.03, 3_000))
    assert tally["wrong"] == 0
    assert 20 < tally["held and voided"] <= tally["with a fault"] < 80


def test_a_witness_that_is_only_late_holds_nothing():
    assert run_trial(2, 100, Conditions("beetek", "line", 0, 3_000)) == {"coups": 100}


def test_the_trial_sees_a_witness_that_agrees_with_anything(monkeypatch):
    monkeypatch.setattr(holds, "compare", lambda _, coup: Comparison("level", coup.cards, 0))
    assert run_trial(1, 100, Conditions("line", "beetek", 0.03, 3_000))["wrong"] > 5
