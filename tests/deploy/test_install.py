import os
import stat

import pytest

from croupier.settings import load_settings
from tests.deploy.support import DEPLOY, certify, install, installer, run, succeed


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_a_table_is_made_as_it_was_asked_for(tmp_path):
    reader = "socket://127.0.0.1:4001"
    said = install(tmp_path, "table", "--id=salon", "--reader", reader, "--protocol", "ssi")
    folder = tmp_path / "var/lib/croupier/salon"
    settings = load_settings(folder / "table.toml")
    assert (settings.table.id, settings.shoe.port, settings.shoe.protocol) == (
        "salon",
        reader,
        "ssi",
    )
    assert settings.table.second_person
    assert (mode(folder), mode(folder / "table.toml")) == (0o700, 0o600)
    assert "Would run: systemctl enable --now croupier-table@salon\n" in said
    assert "Would run: systemctl enable --now croupier-backup@salon.timer\n" in said


def udev_knows(tmp_path, **devices):
    """Files for these devices, and an environment whose `udevadm info` gives their properties."""
    (udevadm := tmp_path / "udevadm").write_text('#!/bin/sh\ncat "${3#--name=}"\n')
    udevadm.chmod(0o755)
    for name, properties in devices.items():
        (tmp_path / name).write_text("\n".join([*properties.split(), "ID_USB_INTERFACE_NUM=00\n"]))
    return {"PATH": f"{tmp_path}:{os.environ['PATH']}"}


def test_two_adapters_with_one_serial_number_get_a_rule_for_each_socket(tmp_path):
    twin = "SUBSYSTEM=tty ID_SERIAL=CP2102_0001 ID_SERIAL_SHORT=0001 ID_PATH=usb-0:"
    env = udev_knows(tmp_path, one=f"{twin}1:1.0", two=f"{twin}2:1.0")
    readers = ("--reader", tmp_path / "one", "--witness", tmp_path / "two")
    install(tmp_path, "table", "--id=salon", *readers, "--witness-protocol=ssi", env=env)
    settings = load_settings(tmp_path / "var/lib/croupier/salon/table.toml")
    assert (settings.shoe.protocol, settings.witness.protocol) == ("line", "ssi")
    for name, reader, socket in ("salon", settings.shoe, 1), ("salon.witness", settings.witness, 2):
        rule = (tmp_path / f"etc/udev/rules.d/99-croupier-{name}.rules").read_text()
        assert 'ENV{ID_SERIAL}!="CP2102_0001", GOTO' in rule
        assert f'ENV{{ID_PATH}}!="usb-0:{socket}:1.0", GOTO' in rule
        assert f'SYMLINK+="croupier/{name}"' in rule
        assert reader.port == f"/dev/croupier/{name}"


def test_a_scanner_in_keyboard_mode_is_given_to_the_table_and_kept_from_the_console(tmp_path):
    scanner = 'SUBSYSTEM=input ID_INPUT_KEYBOARD=1 ID_SERIAL=A&B|"C" ID_PATH=usb-0:3:1.0'
    env = udev_knows(tmp_path, scanner=scanner)
    install(tmp_path, "table", "--reader", tmp_path / "scanner", env=env)
    rule = (tmp_path / "etc/udev/rules.d/99-croupier-table-1.rules").read_text()
    for part in ('SUBSYSTEM!="input"', '!="A?B??C?"', "usb-0:3:1.0", "LIBINPUT_IGNORE_DEVICE"):
        assert part in rule
    unit = tmp_path / "etc/systemd/system/croupier-table@.service"
    assert "DeviceAllow=char-input r\n" in unit.read_text()


def test_a_second_table_takes_other_ports(tmp_path):
    install(tmp_path, "table")
    install(tmp_path, "table", "--id", "table-2")
    second = load_settings(tmp_path / "var/lib/croupier/table-2/table.toml")
    listens = [each.listen for each in (second.gateway, second.staff, second.operator)]
    assert listens == ["127.0.0.1:8131", "127.0.0.1:8140", "127.0.0.1:8150"]


def test_running_it_again_changes_no_table_password_or_key(tmp_path):
    parts = [("table",), ("nats", "--name", "nats.example.com"), ("replica", "--name", "a")]
    for part in parts:
        install(tmp_path, *part)
    with (tmp_path / "var/lib/croupier/table-1/table.toml").open("a") as settings:
        settings.write("# Mine.\n")
    before = contents(tmp_path)
    for part in parts:
        install(tmp_path, *part)
    assert contents(tmp_path) == before


def test_secrets_are_kept_from_other_users_and_from_the_screen(tmp_path):
    said = install(tmp_path, "nats", "--name", "nats.example.com")
    passwords = (tmp_path / "etc/nats/passwords.conf").read_text().split('"')[1::2]
    gateway = ("gateway", "--nats", "tls://nats.example.com:4222", "--id", "table-1")
    said += install(tmp_path, *gateway, stdin=None, input=f"{passwords[1]}\r\n")
    assert len(set(passwords)) == 5
    assert not any(password in said for password in passwords)
    assert f"='{passwords[1]}'\n" in (tmp_path / "etc/croupier/gateway.env").read_text()
    private = ("etc/nats/passwords.conf", "etc/nats/nats.key", "etc/croupier/gateway.env")
    assert [mode(tmp_path / name) for name in private] == [0o640, 0o640, 0o600]


def test_a_console_gets_a_font_for_the_chat_s_emoji(tmp_path):
    assert " fonts-noto-color-emoji " in install(tmp_path, "console")


def test_a_console_on_another_machine_gets_the_certificate(tmp_path):
    cert, _ = certify(tmp_path)
    install(tmp_path, "console", "--table", "table.example.com:8040", "--trust", cert)
    assert (tmp_path / "etc/croupier/staff.crt").read_text() == cert.read_text()
    assert (tmp_path / "etc/croupier/console.env").read_text() == (
        "CONSOLE_OPTIONS=table.example.com:8040 --trust /etc/croupier/staff.crt\n"
    )


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["tables"], 2, "Name a part"),
        (["table", "--name", "x"], 2, "table does not take --name"),
        (["table", "salon"], 2, "table does not take salon"),
        (["table", "--id"], 2, "--id needs a value"),
        (["table", "--id", "../up"], 2, "--id cannot be"),
        (["table", "--id", "one,two"], 2, "A table has one --id"),
        (["table", "--reader", "COM3"], 2, "--reader cannot be"),
        (["table", "--reader", "/no/such/port"], 1, "plug the reader in"),
        (["table", "--witness", "/no/such/port"], 1, "leave --witness out"),
        (["table", "--reader", "/dev/null", "--witness", "/dev/./null"], 1, "the same device"),
        (["table", "--witness-protocol", "ssi"], 2, "table needs --witness"),
        (["proxy", "--name", "table.example.com"], 2, "proxy needs --cert"),
        (["proxy", "--cert", "/no/such.crt"], 1, "/no/such.crt does not exist"),
        (["nats", "--name", "two words"], 2, "--name cannot be"),
        (["replica", "--name", "a", "--servers", "a,b"], 2, "--servers cannot be"),
        (["replica", "--name", "a", "--servers", "a,b,b"], 2, "names one twice"),
        (["replica", "--name", "d", "--servers", "a,b,c"], 2, "must include --name"),
        (["replica", "--name", "b", "--servers", "a,b,c"], 1, "Install a first"),
        (["replica", "--name", "a", "--secrets", "/dev"], 1, "has no passwords.conf"),
        (["video", "--keep-days", "0"], 2, "--keep-days cannot be"),
        (["video", "--id", "salon,all"], 2, "that is every path"),
        (["video", "--mediamtx", "/dev/null"], 1, "/dev/null does not run"),
        (["spare"], 2, "spare needs --backup"),
        (["gateway", "--nats", "tls://127.0.0.1:1", "--id", "a"], 1, "A password is needed"),
    ],
)
def test_a_mistake_gets_one_sentence_and_installs_nothing(tmp_path, arguments, status, words):
    done = run(*installer(tmp_path, *arguments), env={"CROUPIER_NATS_PASSWORD": ""})
    assert (done.returncode, done.stderr.count("\n")) == (status, 1)
    assert words in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_the_help_names_every_part():
    said = succeed(DEPLOY / "install", "--help")
    parts = ("table", "spare", "console", "proxy", "video", "nats", "replica", "gateway", "program")
    for part in parts:
        assert f"\n  {part} " in said
