"""Each unit is checked by systemd, and its command run as systemd would run it."""

import json
import signal
import socket
import sqlite3
import stat

import pytest

from croupier import watchdog
from tests.deploy.support import (
    DEPLOY,
    PROGRAM,
    Service,
    edit,
    install,
    run,
    start_unit,
    succeed,
    tool,
    unit_command,
    unit_settings,
)
from tests.gateway.support import get
from tests.harness import free_port

UNITS = sorted((DEPLOY / "systemd").iterdir())
SERVICES = [unit for unit in UNITS if unit.suffix == ".service"]
# The first two come to an end, and PulseAudio, NATS and MediaMTX feed no watchdog.
UNWATCHED = (
    "croupier-backup@",
    "croupier-follow@",
    "croupier-sound",
    "croupier-replica",
    "croupier-video",
)
LASTING = [unit for unit in SERVICES if unit.stem not in UNWATCHED]


def named(units):
    return pytest.mark.parametrize("unit", units, ids=lambda unit: unit.name)


def complaints(unit):
    done = run(tool("systemd-analyze"), "verify", unit)
    # It also speaks of this machine's own units.
    return done.returncode, [line for line in done.stderr.splitlines() if "croupier" in line]


@named(UNITS)
def test_systemd_has_no_complaint(unit):
    assert complaints(unit) == (0, [])


def test_systemd_would_notice_a_misspelt_setting(tmp_path):
    unit = tmp_path / "croupier-gateway.service"
    unit.write_text((DEPLOY / "systemd" / unit.name).read_text())
    edit(unit, {"WatchdogSec": "WatchdogSecs"})
    assert "WatchdogSecs" in complaints(unit)[1][0]


@named(SERVICES)
def test_systemd_rates_the_exposure_at_most_2_point_5_in_10(unit):
    succeed(tool("systemd-analyze"), "security", "--offline=true", "--threshold=25", unit)


@named(LASTING)
def test_a_service_is_watched_and_always_restarted(unit):
    assert unit_settings(unit, "Type") == ["notify"]
    assert unit_settings(unit, "WatchdogSec")
    assert unit_settings(unit, "Restart") == ["always"]
    assert unit_settings(unit, "StartLimitIntervalSec") == ["0"]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    install(root, "table", "--id", "salon")
    ports = {f':{usual}"': f':{free_port()}"' for usual in (8031, 8040, 8050)}
    changes = {"# [operator]": "[operator]", "# listen": "listen", "/dev/ttyUSB0": root / "shoe"}
    edit(root / "var/lib/croupier/salon/table.toml", ports | changes)
    return root


def addresses(root):
    return json.loads((root / "var/lib/croupier/salon/addresses.json").read_text())


def test_the_table_says_that_it_is_ready_only_once_it_is(root):
    with start_unit(root, "croupier-table@.service", "salon") as table:
        table.until_ready()
        assert get(f"http://{addresses(root)['gateway']}/readyz")[0] == 200
        assert get(f"http://{addresses(root)['operator']}/healthz")[0] == 200
        table.until_fed()
        assert table.stop() == 0
        assert (table.news()[0], table.news()[-1]) == ("READY=1", "STOPPING=1")
        # A child that fed the watchdog would hide a table that has hung.
        assert {pid for pid, _ in table.heard} == {table.process.pid}


def test_a_table_that_the_watchdog_ends_says_where_it_was(root):
    unit = root / "etc/systemd/system/croupier-table@.service"
    command, environment = unit_command(root, unit.name, "salon")
    environment |= dict(each.split("=") for each in unit_settings(unit, "Environment"))
    with Service(root, "prlimit", "--core=0", *command, env=environment) as table:
        table.until_ready().process.send_signal(signal.SIGABRT)
        assert table.process.wait(60) == -signal.SIGABRT
        assert "serve.py" in table.log.read_text()


def test_a_table_that_cannot_start_never_says_that_it_is_ready(root):
    with start_unit(root, "croupier-table@.service", "absent") as table:
        assert table.process.wait(60) == 1
        assert table.news() == []


def test_the_console_feeds_the_watchdog_even_with_no_table(root):
    install(root, "console", "--table", f"127.0.0.1:{free_port()}")
    command, environment = unit_command(root, "croupier-console.service")
    inside_cage = command[command.index("--") + 1 :]
    with Service(root, *inside_cage, env=environment | {"QT_QPA_PLATFORM": "offscreen"}) as console:
        console.until_ready().until_fed()
        assert console.stop() == 0


class TestBackup:
    @pytest.fixture
    def back_up(self, tmp_path):
        install(tmp_path, "table")
        command, environment = unit_command(tmp_path, "croupier-backup@.service", "table-1")
        return lambda spare_kb=0: run(
            *command, env=environment | {"CROUPIER_BACKUP_SPARE_KB": str(spare_kb)}
        )

    @pytest.fixture
    def shelf(self, tmp_path, back_up):
        """Eight backups, one of them from a clock that ran ahead, and someone's notes."""
        (shelf := tmp_path / "var/backups/croupier/table-1").mkdir()
        for year in (*range(2001, 2008), 2999):
            (shelf / f"backup-{year}0101T053000.000Z.db").touch()
        (shelf / "notes.txt").touch()
        return shelf

    def test_the_newest_seven_are_kept_and_one_restores(self, tmp_path, back_up, shelf):
        before = set(shelf.iterdir())
        (shelf / "backup-20080101T053000.000Z.db.draft").touch()
        assert back_up().returncode == 0
        [made] = set(shelf.iterdir()) - before
        assert sorted(path.name[7:11] for path in before - set(shelf.iterdir())) == ["2001", "2002"]
        assert stat.S_IMODE(made.stat().st_mode) == 0o600
        assert "Restored" in succeed(PROGRAM, "restore", made, tmp_path / "elsewhere")

    def test_none_is_removed_when_the_journal_is_damaged(self, tmp_path, back_up, shelf):
        before = set(shelf.iterdir())
        journal = sqlite3.connect(tmp_path / "var/lib/croupier/table-1/journal.db")
        journal.execute("PRAGMA application_id = 1")
        journal.close()
        done = back_up()
        assert (done.returncode, set(shelf.iterdir())) == (1, before)
        assert "damaged" in done.stderr

    def test_it_never_fills_the_disk(self, back_up, shelf):
        before = set(shelf.iterdir())
        done = back_up(spare_kb=10**15)
        assert (done.returncode, set(shelf.iterdir())) == (1, before)
        assert "too little room" in done.stderr


def test_a_listener_that_never_reads_cannot_block_the_watchdog(monkeypatch):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as deaf:
        deaf.bind("")
        monkeypatch.setenv("NOTIFY_SOCKET", "@" + deaf.getsockname()[1:].decode())
        for _ in range(2000):
            watchdog.notify("WATCHDOG=1")
        assert deaf.recv(64) == b"WATCHDOG=1"
