"""The installer's spare, from a backup to its takeover."""

import pytest

from croupier.folder import Folder
from croupier.replica.folder_file import recall
from tests.deploy.support import install, installer, run, start_unit
from tests.harness import LiveTable, croupier
from tests.harness.broker import Broker


@pytest.fixture
def backup(tmp_path):
    """Of a table whose machine is lost, and whose replica is still there."""
    file = tmp_path / "backup.db"
    with Broker(tmp_path) as broker:
        with LiveTable(tmp_path, replica={"url": broker.url}) as table:
            table.fund("ada", 100_00)
            assert croupier("backup", table.dir, file).returncode == 0
        yield file


def test_a_spare_follows_and_takes_over_only_when_that_is_meant(tmp_path, backup):
    root = tmp_path / "spare"
    folder = Folder(root / "var/lib/croupier/table-1")
    for _ in range(2):
        said = install(root, "spare", "--backup", backup)
    assert "systemctl disable croupier-table@table-1" in said
    assert "systemctl enable croupier-follow@table-1" in said
    assert list((root / "var/backups/croupier").iterdir()) == []
    with start_unit(root, "croupier-follow@.service", "table-1") as follower:
        follower.until(lambda: "the spare is level" in follower.log.read_text())
        refused = run(*installer(root, "table"))
        assert (refused.returncode, refused.stdout) == (1, "")
        assert "--take-over" in refused.stderr
        assert "disable --now croupier-follow@table-1" in install(root, "table", "--take-over")
        with start_unit(root, "croupier-table@.service", "table-1") as table:
            table.until_ready()
            assert recall(folder).role == "table"
        # Or systemd would start it again.
        assert follower.process.wait(60) == 0
    refused = run(*installer(root, "spare", "--backup", backup))
    assert (refused.returncode, "has a table" in refused.stderr) == (1, True)
