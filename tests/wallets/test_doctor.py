from datetime import UTC, datetime

import pytest

from croupier.admin.backup import back_up
from croupier.admin.doctor import casinos, permissions
from croupier.admin.doctor.context import Context
from croupier.admin.restore import restore
from croupier.folder import Folder
from simulators.casino.ledger import Ledger
from tests.harness import LiveTable, free_port
from tests.harness.launch import SECRET
from tests.wallets.beexar_casino import serving_beexar


@pytest.fixture
def stopped(tmp_path):
    table = LiveTable(tmp_path)
    yield table
    table.unplug()


def findings(table, *blocks, check=casinos.check):
    table.casino[:] = blocks
    table.configure()
    return [f"{verdict} {message}" for verdict, message in check(Context(table.folder))]


def test_each_casinos_address_and_secret_are_tried_with_a_balance_alone(stopped, casino):
    with serving_beexar(Ledger(), SECRET) as url:
        found = findings(
            stopped,
            casino.block,
            {"id": "right", "url": url, "secret": SECRET},
            {"id": "wrong", "url": url, "secret": "hunter2"},
            {"id": "lost", "url": f"{casino.block['url']}/no", "secret": SECRET},
            {"id": "gone", "url": f"http://127.0.0.1:{free_port()}", "secret": SECRET},
        )
    assert [each.partition(". ")[0] for each in found] == [
        "ok acme answers, and accepts our secret.",
        "ok right answers, and accepts our secret.",
        "failed wrong: it refuses our signature: check the secret.",
        "failed lost: it answered 404",
        "failed gone: it refused the connection",
    ]
    assert casino.calls == {"balance": 1}


def test_a_secret_file_is_private_and_backed_up_or_doctor_says_so(stopped, casino, tmp_path):
    block = {"id": "acme", "url": casino.block["url"], "secret_file": str(tmp_path / "acme")}
    (tmp_path / "acme").write_text(SECRET)
    (tmp_path / "acme").chmod(0o644)
    assert "is in no backup" in findings(stopped, block)[1]
    assert "acme is open to other users" in findings(stopped, block, check=permissions.check)[0]
    (tmp_path / "acme").rename(stopped.folder.secrets / "acme")
    assert len(findings(stopped, block | {"secret_file": "secrets/acme"})) == 1
    back_up(stopped.folder, tmp_path / "backup", lambda *_: None)
    now_ms = round(datetime.now(UTC).timestamp() * 1000)
    restore(tmp_path / "backup", Folder(tmp_path / "new"), now_ms, lambda *_: None)
    assert (tmp_path / "new/secrets/acme").read_text() == SECRET
