"""A forked command must be no different from one that Python starts afresh."""

import json
import os
import signal

import psutil
import pytest

from croupier.screens.theme import apply_theme
from tests.harness import LiveTable, croupier, free_port
from tests.harness.forked import FORK_SERVER


@pytest.mark.parametrize(
    ("arguments", "typed", "status"),
    [
        (["replay", "-"], "Shoe 12\nKS QH JD AC 10♥ TS 9C 2D 5H", 0),
        (["replay", "absent\udcff.txt"], "", 1),
        (["replay", "--no-such-flag"], "", 2),
    ],
)
def test_a_command_says_the_same_and_ends_the_same(arguments, typed, status):
    forked, fresh = (croupier(*arguments, input=typed, fresh=each) for each in (False, True))
    assert (forked.returncode, fresh.returncode) == (status, status)
    assert (forked.stdout, forked.stderr) == (fresh.stdout, fresh.stderr)


@pytest.mark.parametrize("fresh", [False, True])
def test_a_table_has_its_children_and_its_exit_status(tmp_path, fresh):
    with LiveTable(tmp_path, fresh=fresh) as live:
        table = psutil.Process(live.process.pid)
        assert ("serve" in table.cmdline()) == fresh
        children = {live.child("croupier.gateway"), live.child("croupier.office")}
        assert children == set(table.children())
        assert live.stop() == 0
        live.start()
        assert live.stop(signal.SIGKILL) == -signal.SIGKILL
    assert all(json.loads(line)["level"] != "error" for line in live.log.read_text().splitlines())


def test_a_changed_environment_gets_a_fresh_start(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    assert "import time" in croupier("--version").stderr


def test_no_port_is_given_twice():
    assert len({free_port() for _ in range(500)}) == 500


def test_setting_up_the_screens_does_not_stop_later_tables_being_forked(qapp):
    apply_theme(qapp)
    assert FORK_SERVER.suits(os.environ)


def test_a_table_is_still_reported_on_after_ctrl_c(tmp_path):
    assert FORK_SERVER.suits(os.environ), "or the parent is pytest itself"
    with LiveTable(tmp_path) as live:
        psutil.Process(live.process.pid).parent().send_signal(signal.SIGINT)
        assert live.stop(signal.SIGINT) == 0
