import base64
import contextlib
import http.server
import json
import os
import select
import shutil
import socket
import subprocess
import threading
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from croupier.admin.doctor import examine, machine, set_up
from croupier.auth.roster import Roster
from tests.deploy.support import certify
from tests.drivers.support import Pty
from tests.harness import RED_COULEUR, LiveTable, Table, croupier, free_port, until

SECRET = "whsec_c2VjcmV0LXNlY3JldC1zZWNyZXQtc2VjcmV0"


@pytest.fixture(autouse=True)
def roomy_disk(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**11))
    monkeypatch.setattr(machine, "is_synchronised", lambda: True)


@pytest.fixture
def stopped(tmp_path):
    table = LiveTable(tmp_path)
    yield table
    table.unplug()


def found(table, verdict="failed"):
    """Each check that gave this verdict, with its words."""
    words = {}
    for check, finding in examine(table.folder):
        if finding.verdict == verdict:
            words[check] = f"{words.get(check, '')} {finding.message}".strip()
    return words


def only(table, check):
    failed = found(table)
    assert list(failed) == [check], failed
    return failed[check]


@contextlib.contextmanager
def webhook(status):
    """A receiver's `[[publish]]` block, and the ids of all that is posted to it."""
    posted = []

    class Receiver(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            posted.append(self.headers["webhook-id"])
            self.send_response(status)
            self.end_headers()

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            url = f"http://127.0.0.1:{server.server_port}/"
            yield {"kind": "webhook", "url": url, "secret": SECRET}, posted
        finally:
            server.shutdown()


def test_a_sound_table_passes_every_check(stopped):
    done = croupier("doctor", stopped.dir, "--json")
    findings = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, done.stderr) == (0, "")
    assert " ".join(dict.fromkeys(each["check"] for each in findings)) == (
        "settings staff keys permissions journal reader ports disk clock "
        "publishers studio replica casinos video"
    )


def test_one_fault_does_not_hide_the_next(stopped):
    stopped.unplug()
    stopped.folder.token_key.chmod(0o644)
    done = croupier("doctor", stopped.dir)
    assert (done.returncode, done.stderr) == (1, "To be mended: permissions, reader.\n")
    assert "plug the reader in" in done.stdout


def test_a_folder_with_no_table_is_refused(tmp_path):
    done = croupier("doctor", tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert "croupier init" in done.stderr


def test_a_wrong_setting_is_named_once(stopped):
    stopped.configure(table={"limit": 3})
    assert "table.limit is not a setting (perhaps table.limits)" in only(stopped, "settings")
    assert "under 'settings' first" in found(stopped, "warning")["reader"]


@pytest.mark.parametrize(
    ("shoe", "words"),
    [
        ({"protocol": "morse"}, "morse"),
        ({"code_map": "absent.csv"}, "absent.csv"),
        ({"port": "ftp://box"}, "is not a port"),
        ({"port": "/dev/null"}, "not a serial port"),
    ],
)
def test_a_reader_that_is_set_up_wrongly(stopped, shoe, words):
    stopped.configure(shoe=shoe)
    assert words in only(stopped, "reader")


def test_each_of_two_readers_is_checked(stopped, tmp_path):
    witness = Pty(tmp_path / "witness")
    stopped.configure(witness={"port": witness.name})
    assert f"witness.port: {witness.name} does not exist" in only(stopped, "reader")
    witness.plug()
    assert found(stopped, "ok")["reader"].count(" opens.") == 2
    witness.unplug()
    witness.path.symlink_to(stopped.sections["shoe"]["port"])
    assert "another name for the shoe's port" in only(stopped, "reader")


def test_a_second_person_is_advised_and_not_required(stopped):
    assert found(stopped) == {}
    assert "second_person = true" in found(stopped, "warning")["staff"]
    stopped.configure(table={"second_person": True})
    assert "staff" not in found(stopped, "warning")


def test_a_timed_table_needs_no_reader(stopped):
    stopped.unplug()
    stopped.configure(table={"mode": "timed"})
    assert found(stopped) == {}


def test_a_card_that_waits_in_the_port_is_left_there(stopped):
    stopped.send("AS")
    assert found(stopped) == {}
    with open(stopped.sections["shoe"]["port"], "rb", 0, opener=_as_no_terminal) as port:
        assert select.select([port], [], [], 60)[0]
        assert port.read(3) == b"AS\r"


def _as_no_terminal(path, flags):
    return os.open(path, flags | os.O_NOCTTY)


def test_two_settings_that_name_one_port(stopped):
    stopped.configure(gateway=stopped.sections["staff"])
    assert "change gateway.listen" in only(stopped, "ports")


@pytest.mark.parametrize("name", ["secrets", "secrets/token.key", "secrets/staff.db", "journal.db"])
def test_the_cure_for_an_exposed_secret_works_as_it_is_printed(tmp_path, name):
    table = LiveTable(tmp_path / "a studio's PC", table={"mode": "timed"})
    table.unplug()
    (table.folder.path / name).chmod(0o750)
    subprocess.run(only(table, "permissions").split("`")[1], shell=True, check=True)
    assert found(table) == {}


def test_settings_must_be_private_only_if_they_hold_a_secret(stopped):
    stopped.folder.settings.chmod(0o644)
    assert found(stopped) == {}
    with webhook(200) as (block, _):
        stopped.publish = [block]
        stopped.configure()
        assert f"chmod 600 {stopped.folder.settings}" in only(stopped, "permissions")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_journal_left_to_root_by_sudo(stopped):
    for path in stopped.folder.path.rglob("*"):
        os.chown(path, 0 if path.name == "journal.db" else 4321, -1)
    assert f"chown 4321 {stopped.folder.journal}`" in only(stopped, "permissions")


@pytest.mark.parametrize("name", ["token.key", "operator.key"])
def test_a_key_that_is_lost_or_spoilt(stopped, name):
    (key := stopped.folder.secrets / name).write_text("oops")
    assert name in only(stopped, "keys")
    key.unlink()
    assert "put it back" in only(stopped, "keys")


def test_the_staff_links_certificate_is_watched(stopped, monkeypatch):
    cert, key = certify(stopped.folder.secrets, days=10)
    stopped.configure(staff={"tls_cert": str(cert), "tls_key": str(key)})
    assert found(stopped) == {}
    assert "expires on" in found(stopped, "warning")["keys"]
    later = datetime.now(UTC) + timedelta(days=11)
    monkeypatch.setattr(set_up, "datetime", SimpleNamespace(now=lambda _: later))
    assert "expired on" in only(stopped, "keys")


def test_a_role_that_nobody_has_is_only_a_warning(stopped):
    Roster(stopped.folder.staff).set_enabled("simon", enabled=False)
    assert found(stopped) == {}
    assert "--role supervisor" in found(stopped, "warning")["staff"]


def test_a_damaged_journal_is_left_as_it_is(stopped):
    stopped.folder.journal.write_bytes(rubbish := b"not a journal" * 500)
    assert "croupier restore" in only(stopped, "journal")
    assert stopped.folder.journal.read_bytes() == rubbish


def test_a_restored_table_is_told_its_next_step(stopped, tmp_path):
    assert croupier("backup", stopped.dir, tmp_path / "copy").returncode == 0
    assert croupier("restore", tmp_path / "copy", stopped.dir).returncode == 0
    assert "renumber" in found(stopped, "warning")["journal"]


@pytest.mark.parametrize(("free", "verdict"), [(10**7, "failed"), (10**9, "warning")])
def test_a_disk_that_is_filling(stopped, monkeypatch, free, verdict):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
    assert "move backups" in found(stopped, verdict)["disk"]


def test_the_file_system_is_that_of_the_nearest_mount(tmp_path):
    (mounts := tmp_path / "mounts").write_text(
        "/dev/sda1 / ext4 rw 0 0\nnas:/ /srv/the\\040nas nfs4 rw 0 0\n"
    )
    root = type(tmp_path)("/srv")
    assert machine.file_system(root / "the nas/table", mounts) == "nfs4"
    assert machine.file_system(root / "the nasty", mounts) == "ext4"


def test_a_clock_that_has_gone_back(stopped):
    with contextlib.closing(Table(stopped.folder.journal)) as earlier:
        earlier.now = 4_000_000_000_000
        earlier.fund("ada")
    assert "before the journal's last entry at 2096" in only(stopped, "clock")


def test_a_clock_with_no_time_service_is_only_a_warning(stopped, monkeypatch):
    monkeypatch.setattr(machine, "is_synchronised", lambda: False)
    assert found(stopped) == {}
    assert "set-ntp" in found(stopped, "warning")["clock"]


def test_publishers_that_are_down_are_named_without_their_secrets(stopped):
    stopped.publish = [
        {"kind": "webhook", "url": f"http://127.0.0.1:{free_port()}/hush", "secret": SECRET},
        {"kind": "nats", "url": f"nats://table:hush@127.0.0.1:{free_port()}"},
    ]
    stopped.configure()
    words = only(stopped, "publishers")
    assert "refused the connection" in words
    assert "nothing listens there" in words
    assert "hush" not in words


@pytest.mark.parametrize(("size", "fault"), [(23, "short"), (24, None), (64, None), (65, "long")])
def test_a_webhooks_secret_of_an_odd_size_is_a_warning(stopped, size, fault):
    odd = "whsec_" + base64.b64encode(bytes(size)).decode()
    with webhook(200) as (block, _):
        stopped.publish = [block | {"secret": [SECRET, odd]}]
        stopped.configure()
        warning = found(stopped, "warning").get("publishers")
    assert f"too {fault}: {size} bytes" in warning if fault else warning is None


def test_a_webhook_is_sent_nothing(stopped):
    with webhook(200) as (block, posted):
        stopped.publish = [block]
        stopped.configure()
        assert "can be reached" in found(stopped, "ok")["publishers"]
    assert posted == []


class TestWhileTheTableRuns:
    def test_it_takes_no_card_and_writes_nothing(self, tmp_path):
        with LiveTable(tmp_path) as table:
            table.open()
            table.do("close")
            for card in RED_COULEUR.split():
                table.send(card)
                assert found(table) == {}
            view = table.until(lambda view: view.phase == "dealt")
            assert (" ".join(view.black + view.red), view.holds) == (RED_COULEUR, ())
            before = croupier("verify", table.dir).stdout
            assert croupier("doctor", table.dir).returncode == 0
            assert croupier("verify", table.dir).stdout == before != ""

            table.configure(table={"cut": 10})
            assert "table.cut changed" in found(table, "warning")["settings"]
            table.unplug()
            table.until(lambda view: not view.shoe_online)
            assert table.sections["shoe"]["port"] in only(table, "reader")

    def test_a_witness_that_is_offline_is_named(self, tmp_path):
        witness = Pty(tmp_path / "witness").plug()
        with LiveTable(tmp_path, witness={"port": witness.name}) as table:
            until(lambda: found(table) == {})
            witness.unplug()
            assert witness.name in until(lambda: found(table).get("reader"))

    def test_it_never_connects_to_a_network_reader(self, tmp_path):
        with socket.create_server(("127.0.0.1", 0)) as box:
            port = f"socket://127.0.0.1:{box.getsockname()[1]}"
            with LiveTable(tmp_path, shoe={"port": port}) as table, box.accept()[0]:
                table.until(lambda view: view.shoe_online)
                assert found(table) == {}
                assert select.select([box], [], [], 0)[0] == []

    def test_a_webhook_that_refuses_what_it_is_sent(self, tmp_path):
        with webhook(401) as (block, posted), LiveTable(tmp_path, publish=[block]) as table:
            table.open()
            table.until(lambda view: any(each.error for each in view.health.publishers))
            assert "cannot deliver" in only(table, "publishers")
            assert len(set(posted)) == 1

    def test_a_table_that_crashed_is_not_taken_for_running(self, tmp_path):
        with LiveTable(tmp_path) as table:
            table.kill()
            assert "not running" in until(lambda: found(table, "ok").get("ports"))
