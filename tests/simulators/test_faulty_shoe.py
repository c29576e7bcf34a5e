"""The simulated dealer at a real table, over a pty, with every kind of fault."""

import json
import os
from collections import Counter

import pytest

from croupier.journal.reader import JournalReader
from simulators.shoe.devices import DEVICES
from tests.harness import PIN, LiveTable
from tests.simulators.running import run

COUPS = int(os.environ.get("CROUPIER_TEST_COUPS", "60"))
STAFF = ("--as", "claire", "--supervisor", "simon")


def results_in(folder):
    with JournalReader.open(folder.journal) as journal:
        events = [json.loads(body) for _, body in journal.public(0, 10**9)]
    return [event for event in events if event["type"] == "result"]


def rows(coups):
    return [(each["coup"], each["black"], each["red"]) for each in coups]


@pytest.mark.parametrize("protocol", DEVICES)
def test_every_confirmed_result_is_the_true_cards(tmp_path, protocol):
    shoe = {"port": str(tmp_path / "reader"), "protocol": protocol}
    with LiveTable(tmp_path, shoe=shoe) as table:
        options = ("--fast", "--coups", COUPS, "--faults", 0.05)
        status, output, errors = run(
            "simulators", "dealer", table.dir, *STAFF, *options, CROUPIER_PIN=PIN
        )
    assert (status, errors) == (0, "")
    truth = [json.loads(line) for line in output.splitlines()]
    assert len(truth) == COUPS
    assert rows(results_in(table.folder)) == rows(truth)
    faults = Counter(fault for coup in truth for fault in coup["faults"])
    print(faults.total(), Counter(name for coup in truth for name in coup["commands"]))
    assert len(faults) >= 9
