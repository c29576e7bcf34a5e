"""Fuzzing runs by hand. This only keeps its targets in step with the product."""

import pytest

from fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_each_target_passes_its_own_samples(name):
    check, samples = TARGETS[name]
    assert samples
    for sample in samples:
        check(sample)


def test_a_countdown_that_ends_beside_a_refused_preview_is_no_finding():
    previews = [b"void --coup 2 --reason misdeal --preview"] * 10
    TARGETS["ctl"].check(b"\n".join([b"last-bets", *previews]))


def test_a_preview_that_is_answered_in_a_later_step_is_no_finding():
    slip = b'${"type":"bet","id":"a","coup":1,"bets":[{"on":"red","stake":1000}]}'
    TARGETS["ctl"].check(slip + b"\nvoid --coup 1 --reason misdeal --preview")
