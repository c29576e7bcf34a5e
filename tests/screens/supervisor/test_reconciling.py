from croupier.game.bets import Bet
from croupier.screens.supervisor.reconciling import ReconcileForm
from tests.harness import REFAIT, LiveTable, Table, croupier
from tests.screens.supervisor.sitting import cells, click
from tests.screens.support import wait


def test_prison_blocks_and_transfers_are_reconciled_in_one_dialog(tmp_path, sit):
    live = LiveTable(tmp_path)
    table = Table(live.folder.journal)
    table.bet("ada", Bet("red", 10_00, prison=True))
    table.deal(REFAIT)
    table.do("block", player="ben")
    table.close()
    assert croupier("backup", live.dir, tmp_path / "backup").returncode == 0
    restored = croupier("restore", tmp_path / "backup", live.dir, "--backup-only")
    assert "prison it may have decided: 1." in restored.stdout
    with live:
        live.do("renumber", coup=10)
        simon = sit(live).sign_in()
        click(simon.tile, "Reconcile…")
        form = simon.form()
        assert isinstance(form, ReconcileForm)
        wait(lambda: cells(form.listing) == [["ada", "", "€10.00"], ["ben", "Blocked", ""]])
        form.listing.selectRow(0)
        for button, fields in {
            "Take out of prison…": {"what_came_back": "10", "reason": "Freed in coup 2"},
            "Forgotten block…": {"player": "cleo", "reason": "At her own request"},
            "Forgotten transfer…": {"reference": "out-1", "player": "ada", "amount": "-400"},
        }.items():
            click(form, button)
            simon.commit(**fields)
        wait(lambda: [row[0] for row in cells(form.listing)] == ["ben", "cleo"])
        simon.commit(evidence="The platform's ledger")
        live.do("transfer", id="out-1", player="ada", cents=-400_00)
        assert live.balance("ada") == 600_00
        assert live.status().in_prison == 0
        assert croupier("verify", live.dir).returncode == 0
