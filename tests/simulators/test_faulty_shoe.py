"""The simulated dealer at a real table, over a pty, with every kind of fault."""

import json

import pytest

from simulators.dealer.shift import Dealt
from simulators.dealer.trial import find_failures
from simulators.shoe.devices import DEVICES
from simulators.shoe.faults import Fault
from tests.simulators.running import run

CLEAN = Dealt(1, ("KS", "QH", "JD", "AC"), ("TH", "TS", "9C", "2D"), [], ["open", "confirm"], 0)


@pytest.mark.parametrize("protocol", DEVICES)
def test_every_confirmed_result_is_the_true_cards(protocol):
    status, output, errors = run("simulators", "trial", protocol, "--coups", 60)
    assert (status, errors) == (0, "")
    report = json.loads(output)
    assert (report["coups"], report["failures"]) == (60, 0)
    assert len(report["faults"]) >= 9


def test_the_dealer_drives_a_faulty_witness_and_has_judgements_approved():
    flags = ["--witness", "beetek", "--second-person", "--coups", 15, "--faults", 0.1]
    status, output, errors = run("simulators", "trial", "line", *flags)
    assert (status, errors) == (0, "")
    report = json.loads(output)
    assert (report["coups"], report["failures"]) == (15, 0)
    assert {} != report["witness_faults"] != report["faults"]
    assert {"checked", "approve"} <= set(report["commands"])


@pytest.mark.parametrize("results", [[], [CLEAN[:3]] * 2, [(1, CLEAN.red, CLEAN.black)]])
def test_a_trial_fails_on_a_missing_extra_or_different_result(results):
    assert not list(find_failures([CLEAN], [CLEAN[:3]]))
    assert len(list(find_failures([CLEAN], results))) == 1


def test_a_trial_fails_if_the_dealer_had_to_mend_a_coup_with_no_fault():
    mended = CLEAN._replace(commands=["open", "card", "confirm"])
    assert list(find_failures([mended], [CLEAN[:3]])) == ["Coup 1 had no fault, yet needed card."]
    assert not list(find_failures([mended._replace(faults=[Fault.DROPPED])], [CLEAN[:3]]))


def test_an_unknown_protocol_is_refused_before_any_is_dealt():
    status, output, errors = run("simulators", "trial", "line", "morse")
    assert (status, output, errors.count("\n")) == (1, "", 1)


@pytest.mark.parametrize(
    "flags",
    [
        "line --framing 7E1 --check xor --no-read FAIL --heartbeat PING*",
        "ssi --heartbeat MOTEVTHB:* --no-read ERROR",
        "line --unique-codes --faults 0",
    ],
)
def test_a_reader_s_habits_change_no_result(flags):
    status, output, errors = run("simulators", "trial", *flags.split(), "--coups", 20)
    assert (status, errors, json.loads(output)["failures"]) == (0, "", 0)
