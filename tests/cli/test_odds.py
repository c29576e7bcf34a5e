import json

import pytest

from croupier.game.cards import DECK, POINTS
from tests.harness import croupier


def odds(*arguments, dealt=()):
    done = croupier("odds", *arguments, input=" ".join(dealt))
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_fresh_shoe_as_json():
    report = json.loads(odds("--json"))
    assert report["cards_left"] == 312
    assert report["row"]["31"] == pytest.approx(0.148057777, abs=5e-10)
    assert report["tie"]["40"] == pytest.approx(0.002634388, abs=5e-10)
    edges = [report["edge"][bet] for bet in ("red", "insured", "apres")]
    assert edges == pytest.approx([0.01095, 0.00903, 0.01361], abs=5e-6)


def test_a_fresh_shoe_as_a_table():
    lines = [" ".join(line.split()) for line in odds().splitlines()]
    assert "31 0.148057777 0.021891370" in lines
    assert "Red, insured 0.903% 0.990%" in lines


def test_dealt_cards_leave_the_shoe():
    all_but_tens = [card for card in DECK * 6 if POINTS[card] < 10]
    lines = [
        " ".join(line.split()) for line in odds("--dealt", "-", dealt=all_but_tens).split("\n")
    ]
    assert lines[0] == "Cards in the shoe: 96"
    assert "Après -800.000% favours the player" in lines


def test_an_empty_shoe_voids_the_coup():
    assert "voids the coup: 1.000000000" in odds("--dealt", "-", dealt=DECK * 6)
