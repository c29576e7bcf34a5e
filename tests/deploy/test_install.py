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
    assert (mode(folder), mode(folder / "table.toml")) == (0o700, 0o600)
    assert "Would run: systemctl enable --now croupier-table@salon\n" in said
    assert "Would run: systemctl enable --now croupier-backup@salon.timer\n" in said


def test_a_second_table_takes_other_ports(tmp_path):
    install(tmp_path, "table")
    install(tmp_path, "table", "--id", "table-2")
    second = load_settings(tmp_path / "var/lib/croupier/table-2/table.toml")
    listens = [each.listen for each in (second.gateway, second.staff, second.operator)]
    assert listens == ["127.0.0.1:8131", "127.0.0.1:8140", "127.0.0.1:8150"]


def test_running_it_again_changes_no_table_password_or_key(tmp_path):
    parts = [("table",), ("nats", "--name", "nats.example.com")]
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
    assert len(set(passwords)) == 4
    assert not any(password in said for password in passwords)
    assert f"='{passwords[1]}'\n" in (tmp_path / "etc/croupier/gateway.env").read_text()
    private = ("etc/nats/passwords.conf", "etc/nats/nats.key", "etc/croupier/gateway.env")
    assert [mode(tmp_path / name) for name in private] == [0o640, 0o640, 0o600]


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
        (["proxy", "--name", "table.example.com"], 2, "proxy needs --cert"),
        (["proxy", "--cert", "/no/such.crt"], 1, "/no/such.crt does not exist"),
        (["nats", "--name", "two words"], 2, "--name cannot be"),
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
    for part in ("table", "console", "proxy", "nats", "gateway", "program"):
        assert f"\n  {part} " in said
