import contextlib
import json
import socket
import subprocess
import time

import pytest

from croupier.auth.roster import FIRST_LOCK_MS, MAX_WRONG_PINS, Roster
from croupier.errors import RefusedError
from croupier.journal.reader import JournalReader
from croupier.table import events as ev
from croupier.wire import link as wire
from tests.harness import PIN, LiveTable, StaffLine, command, croupier, until


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    with LiveTable(tmp_path_factory.mktemp("staff")) as table:
        yield table


@pytest.fixture
def line(live):
    with contextlib.closing(StaffLine(live.folder.address_of("staff"))) as opened:
        yield opened


def staff(live, action, *arguments, **options):
    return croupier("staff", action, live.dir, *arguments, **options)


def recorded(live, kind):
    with JournalReader.open(live.folder.journal) as reader:
        return reader.entries(0, kind)


def test_nothing_is_done_or_shown_before_signing_in(line):
    assert {member.name for member in line.welcome.staff} >= {"claire", "simon"}
    reply = line.command(command("new-shoe"), step=0)
    assert (reply.code, reply.state) == ("not_signed_in", None)


def test_each_command_is_recorded_with_who_gave_it(live):
    live.do("new-shoe", by="simon")
    assert live.attempt("pause", by="claire").code == "wrong_role"
    assert recorded(live, ev.ShoeChanged)[-1].actor == "simon"
    assert recorded(live, ev.CommandRefused)[-1].actor == "claire"


def test_wrong_pins_lock_out_until_unlocked_and_are_recorded(live, line):
    assert staff(live, "add", "Léa Roux", "--role", "croupier").returncode == 0
    codes = [line.sign_in("Léa Roux", "654321").code for _ in range(MAX_WRONG_PINS)]
    assert codes == ["wrong_pin"] * MAX_WRONG_PINS
    assert line.sign_in("Léa Roux").code == "locked"
    assert "locked    Léa Roux" in staff(live, "list").stdout
    staff(live, "unlock", "léa roux")
    assert line.sign_in("LÉA ROUX").ok
    tried = [entry.event for entry in recorded(live, ev.SignInTried)]
    assert sum(each.refusal == "wrong_pin" for each in tried) == MAX_WRONG_PINS
    (locked,) = recorded(live, ev.StaffLocked)
    assert (locked.event.name, round((locked.event.until - locked.at_ms) / 30_000)) == (
        "Léa Roux",
        1,
    )
    assert {each.address for each in tried} == {"127.0.0.1"}
    assert b"654321" not in live.folder.journal.with_name("journal.db-wal").read_bytes()


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (["disable"], "disabled"),
        (["set-pin"], "wrong_pin"),
        (["set-role", "--role", "supervisor"], ""),
    ],
)
def test_a_change_to_the_staff_signs_that_person_out(live, line, change, code):
    name = f"relief {change[0]}"
    staff(live, "add", name, "--role", "croupier")
    assert line.sign_in(name).ok
    assert staff(live, change[0], name, *change[1:], pin="999999").returncode == 0
    with contextlib.suppress(ConnectionError):
        assert line.command(command("call"), step=0).code == "not_signed_in"
    assert live.status().holds == ()
    with contextlib.closing(StaffLine(live.folder.address_of("staff"))) as again:
        assert again.sign_in(name).code == code
    until(lambda: any(name in each.event.changes[0] for each in recorded(live, ev.RosterChanged)))


@pytest.mark.parametrize(
    ("arguments", "pin", "complaint"),
    [
        (["add", "x", "--role", "croupier"], "12345", "6 to 64 digits"),
        (["add", "x", "--role", "croupier"], "abcdef", "6 to 64 digits"),
        (["add", " Claire", "--role", "supervisor"], PIN, "already"),
        (["add", "(table)", "--role", "supervisor"], PIN, "does not start"),
        (["unlock", "nobody"], PIN, "Nobody"),
    ],
)
def test_a_bad_change_to_the_staff_is_refused(live, arguments, pin, complaint):
    refused = staff(live, *arguments, pin=pin)
    assert refused.returncode == 1
    assert complaint in refused.stderr


@pytest.mark.parametrize(
    "opening",
    [
        b"GET / HTTP/1.1\r\nUpgrade: websocket\r\nOrigin: http://page.example\r\n\r\n",
        b"POST / HTTP/1.1\r\nContent-Type: text/plain\r\n\r\n" + wire.line(wire.Hello()),
        wire.line(wire.SignIn(1, "claire", PIN)),
        b"x" * (wire.MAX_STAFF_LINE + 1),
        b"[" * 20_000 + b"\n",
    ],
    ids=["websocket", "form", "no hello", "endless", "nested"],
)
def test_what_a_web_page_can_send_ends_the_link_unanswered(live, opening):
    with (
        socket.create_connection(live.folder.address_of("staff"), timeout=60) as link,
        contextlib.suppress(ConnectionResetError),
    ):
        link.sendall(opening)
        assert link.recv(100) == b""
    assert live.status().table == "table-1"


def test_a_supervisor_manages_the_staff_and_no_pin_is_recorded(live, line):
    new = {"person": "Noé", "role": "croupier", "pin": "80808080"}
    assert live.attempt("add-staff", by="claire", **new).code == "wrong_role"
    listed = json.loads(bytes(live.attempt("add-staff", **new).data))["staff"]
    assert {"name": "Noé", "role": "croupier", "status": "active"}.items() <= next(
        each for each in listed if each["name"] == "Noé"
    ).items()
    added = recorded(live, ev.RosterChanged)[-1]
    assert (added.actor, len(added.event.changes)) == ("simon", 1)
    assert line.sign_in("noé", "80808080").ok
    live.do("reset-pin", person="noé", pin="90909090")
    assert recorded(live, ev.Flagged)[-1].event.changed_by == "simon"
    assert live.attempt("add-staff", **new).code == "name_taken"
    assert live.attempt("reset-pin", person="noé").code == "bad_pin"
    assert live.attempt("unlock", person="nobody").code == "no_such_person"
    written = live.folder.journal.with_name("journal.db-wal").read_bytes() + live.log.read_bytes()
    assert b"80808080" not in written
    assert b"90909090" not in written


def test_a_lock_that_runs_out_is_recorded_as_the_tables_doing(live):
    live.do("add-staff", person="Odile", role="croupier", pin=PIN)
    # By this clock, the lock has two seconds left.
    roster = Roster(live.folder.staff, lambda: int(time.time() * 1000) - FIRST_LOCK_MS + 2_000)
    for _ in range(MAX_WRONG_PINS):
        with contextlib.suppress(RefusedError):
            roster.sign_in("Odile", "000000")
    assert live.status()
    ended = ("Odile: croupier, locked, PIN 1 → croupier, active, PIN 1",)
    until(lambda: recorded(live, ev.RosterChanged)[-1].event.changes == ended)
    assert recorded(live, ev.RosterChanged)[-1].actor == "(table)"


def test_a_malformed_command_is_refused(live):
    reply = live.line("claire").request(wire.Command, wire.raw({"do": "card", "card": 7}), 0)
    assert reply.code == "bad_command"


def test_the_staff_link_can_be_encrypted_and_must_be_to_leave_loopback(tmp_path):
    table = LiveTable(tmp_path)
    loopback = table.sections["staff"]["listen"]
    table.configure(staff={"listen": "0.0.0.0:8040"})
    assert "needs tls_cert" in croupier("serve", table.dir).stderr
    certificate = table.folder.path / "staff.crt"
    subprocess.run(
        [
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "ed25519",
            "-nodes",
            "-days",
            "1",
            "-subj",
            "/CN=table",
            "-keyout",
            "staff.key",
            "-out",
            "staff.crt",
            "-addext",
            "subjectAltName=IP:127.0.0.1",
        ],
        cwd=table.dir,
        check=True,
        capture_output=True,
    )
    table.configure(staff={"listen": loopback, "tls_cert": "staff.crt", "tls_key": "staff.key"})
    with table:

        def status(*where):
            return json.loads(croupier("ctl", *where, "--as", "claire", "status").stdout)

        assert status(table.dir)["ok"]
        assert status(loopback, "--trust", certificate)["ok"]
        assert "not trusted" in status(f"tls://{loopback}")["message"]
        assert not status(loopback)["ok"]
