import json
import shutil
import stat

import pytest
from websockets.sync.client import connect

from croupier.journal.reader import JournalReader
from tests.harness import RED_COULEUR, LiveTable, croupier


def public(folder):
    with JournalReader.open(folder.journal) as reader:
        return [json.loads(body) for _, body in reader.public(0, 1000)]


@pytest.mark.parametrize("machine", ["the same", "a new one"])
def test_a_restored_table_trusts_nothing_until_a_supervisor_has_looked(tmp_path, machine):
    backup = tmp_path / "evening.backup"
    with LiveTable(tmp_path) as live:
        live.fund("ada")
        live.deal(RED_COULEUR)
        live.open()
        live.do("close")
        live.scan("KS QH")
        assert croupier("backup", live.dir, backup).returncode == 0
        assert stat.S_IMODE(backup.stat().st_mode) == 0o600
        assert "exists already" in croupier("backup", live.dir, backup).stderr
        live.scan("JD AC TH TS 9C 2D")
        live.do("confirm")
        live.deal(RED_COULEUR)
        assert "already running" in croupier("restore", backup, live.dir).stderr
        live.stop()
        if machine == "a new one":
            shutil.rmtree(live.dir)

        restored = croupier("restore", backup, live.dir, "--backup-only")
        assert restored.returncode == 0, restored.stderr
        assert ("It reached coup 3" in restored.stdout) == (machine == "the same")
        assert croupier("verify", live.dir).returncode == 0
        news = [event for event in public(live.folder) if event["epoch"] > 1]
        assert [event["type"] for event in news] == ["table_restored", "void", "burned"]

        live.start()
        assert live.attempt("transfer", id="x", player="ada", cents=1).code == "not_reconciled"
        assert live.attempt("open").code == "not_renumbered"
        assert live.attempt("renumber", coup=2).code == "bad_number"
        live.do("renumber", coup=10)
        assert live.attempt("open").code == "no_shoe"
        live.do("new-shoe")
        assert live.open().coup == 10
        with connect(live.feed) as feed:
            feed.send(json.dumps({"type": "hello", "token": live.token("ada")}))
            assert json.loads(feed.recv(60))["epoch"] == news[0]["epoch"]
            slip = {"type": "bet", "coup": 10, "bets": [{"on": "red", "stake": 2_00}]}
            feed.send(json.dumps({**slip, "id": "a"}))
            assert json.loads(feed.recv(60))["code"] == "table_held"
            live.do("reconciled", reason="compared with the platform")
            feed.send(json.dumps({**slip, "id": "b"}))
            assert json.loads(feed.recv(60))["balance"] == 998_00
        live.deal(RED_COULEUR)
        live.do("void", coup=1, reason="across the gap in numbers")
        assert croupier("verify", live.dir).returncode == 0


@pytest.mark.parametrize("damage", ["missing", "text", "a journal", "altered"])
def test_a_bad_backup_is_refused_and_nothing_changes(tmp_path, make_table, damage):
    folder, backup = tmp_path / "table", tmp_path / "backup"
    croupier("init", folder)
    table = make_table(folder / "journal.db")
    table.deal(RED_COULEUR)
    table.close()
    if damage == "text":
        backup.write_text("hello")
    elif damage == "a journal":
        shutil.copy(table.path, backup)
    elif damage == "altered":
        croupier("backup", folder, backup)
        backup.write_bytes(backup.read_bytes().replace(b'"KD"', b'"KS"'))
    before = table.path.read_bytes()
    refused = croupier("restore", backup, folder)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert table.path.read_bytes() == before
