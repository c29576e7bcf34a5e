"""The office when its table, its files or its own process fail."""

import resource
import signal
import socket

import psutil
import pytest

from tests.harness import RED_COULEUR, LiveTable, croupier, until
from tests.office.platform import Platform, office_of


@pytest.fixture
def live(tmp_path):
    with LiveTable(tmp_path) as table:
        yield table
    assert "Traceback" not in table.log.read_text()


def test_a_transfer_that_times_out_is_unknown_and_safe_to_retry(live, platform):
    live.process.send_signal(signal.SIGSTOP)
    try:
        answer = platform.transfer("t", "ada", 5_00)
        assert platform.get("/readyz").body["table"] == "cut_off"
        assert platform.metrics()["croupier_table_up",] == 0
        until(lambda: platform.transfer("t", "ada", 5_00).refusal == (503, "table_offline"))
        assert platform.get("/healthz").status == 200
    finally:
        live.process.send_signal(signal.SIGCONT)
    assert answer.refusal == (504, "outcome_unknown")
    assert "safe to send the same request again" in answer.body["message"]
    platform.wait()
    assert platform.transfer("t", "ada", 5_00).done["balance"] == 5_00
    assert len(platform.get("/players/ada/statement").done["lines"]) == 1


def test_answers_outlive_a_killed_office_and_a_killed_table(live, platform):
    first = platform.transfer("t", "ada", 5_00).done
    office_of(live).kill()
    live.deal(RED_COULEUR)
    platform.wait()
    assert platform.get("/coups/1").done["winner"] == "red"
    office = office_of(live)
    live.kill()
    until(lambda: not office.is_running() or office.status() == psutil.STATUS_ZOMBIE)
    live.start()
    platform.wait()
    assert platform.transfer("t", "ada", 5_00).done == first


def test_a_table_that_cannot_write_is_not_ready_and_moves_nothing(live, platform):
    table, anything = psutil.Process(live.process.pid), resource.RLIM_INFINITY
    table.rlimit(resource.RLIMIT_FSIZE, (0, anything))
    assert platform.transfer("t", "ada", 5_00).refusal == (503, "journal_stopped")
    until(lambda: platform.get("/readyz").body["table"] == "stopped")
    assert platform.get("/readyz").status == 503
    table.rlimit(resource.RLIMIT_FSIZE, (anything, anything))
    platform.wait()
    assert platform.transfer("t", "ada", 5_00).done["balance"] == 5_00


def test_money_moves_while_the_archive_cannot_be_opened(tmp_path):
    live = LiveTable(tmp_path)
    live.folder.archive.mkdir()
    with live:
        platform = Platform(live)
        assert platform.transfer("t", "ada", 5_00).status == 200
        assert platform.get("/players/ada/statement").refusal == (503, "archive_offline")
        assert platform.get("/readyz").done["archive"] == "stopped"
        live.folder.archive.rmdir()
        until(lambda: platform.get("/readyz").done["archive"] == "ready")
        assert len(platform.get("/players/ada/statement").done["lines"]) == 1


def test_the_archive_works_on_while_the_port_is_taken(live, platform):
    live.process.send_signal(signal.SIGSTOP)  # So that it starts no other office yet.
    try:
        (office := office_of(live)).kill()
        until(lambda: office.status() == psutil.STATUS_ZOMBIE and office.num_threads() == 1)
        squatter = socket.create_server(live.folder.address_of("operator"))
    finally:
        live.process.send_signal(signal.SIGCONT)
    with squatter:
        until(lambda: "port cannot be opened yet" in live.log.read_text())
        assert live.status().archive_online
    platform.wait()


def test_a_restored_table_has_transfers_wait_until_it_is_reconciled(live, platform, tmp_path):
    assert croupier("backup", live.dir, tmp_path / "backup").returncode == 0
    platform.transfer("forgotten", "ada", 9_00)
    live.stop()
    assert croupier("restore", tmp_path / "backup", live.dir, "--backup-only").returncode == 0
    live.start()
    platform.wait()
    assert platform.transfer("t", "ada", 5_00).refusal == (503, "not_reconciled")
    live.do("renumber", coup=10)
    live.do("reconciled", reason="compared")
    assert platform.transfer("t", "ada", 5_00).done["balance"] == 5_00
