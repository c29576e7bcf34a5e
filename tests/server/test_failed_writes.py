"""Fail the Nth write of a coup, for every N."""

import itertools
import sqlite3

import pytest

from croupier.errors import RefusedError
from croupier.game.bets import Bet
from croupier.journal.audit import audit
from croupier.journal.writer import Journal
from croupier.server.core import RETRY_MS
from croupier.wire.private import Pending
from tests.harness import REFAIT, Table


class FailingDisk:
    """Stands between the journal and SQLite. Each row, and each commit, is a write."""

    def __init__(self, database, fails_at):
        self._database, self._writes_left = database, fails_at

    def __getattr__(self, name):
        return getattr(self._database, name)

    @property
    def has_failed(self):
        return self._writes_left < 0

    def execute(self, statement, *values):
        if statement.startswith(("INSERT", "DELETE", "COMMIT")):
            self._writes_left -= 1
            if self._writes_left == -1:
                raise sqlite3.OperationalError("disk I/O error")
        return self._database.execute(statement, *values)

    def executemany(self, statement, rows):
        for row in rows:
            self.execute(statement, row)


def recover(table):
    if table.core.stopped:
        assert table.view.can == ()
        told = [body for _, body in table.journal.public(0, 1000)]
        assert len(table.public) == len(told), "something was shown that was not recorded"
        table.wait(RETRY_MS)
        assert table.view.holds == ("check_cards",)
        table.do("checked")


def insist(table, move):
    while isinstance(answer := move(), (RefusedError, Pending)):
        assert getattr(answer, "code", "journal_stopped") == "journal_stopped"
        recover(table)


@pytest.mark.parametrize("snapshots", [False, True])
def test_no_failed_write_loses_a_card_or_a_cent(snapshots, monkeypatch):
    if snapshots:
        monkeypatch.setattr(Journal, "snapshot_bytes", 1)
    for fails_at in itertools.count():
        table = Table()
        with table.journal:
            table.journal.database = disk = FailingDisk(table.journal.database, fails_at)
            deal_a_coup(table)
            (result,) = table.published("result")
            assert result["black"] + result["red"] == REFAIT.split()
            assert (table.balance("ada"), len(table.told("ada"))) == (85_00, 1)
            assert [event["seq"] for event in table.public] == [*range(1, table.journal.seq + 1)]
            audit(table.journal)
        if not disk.has_failed:
            break
    assert fails_at > 35


def deal_a_coup(table):
    bets = Bet("red", 10_00), Bet("black", 10_00, prison=True)
    insist(table, lambda: table.attempt("transfer", id="in", player="ada", cents=100_00))
    insist(table, lambda: table.attempt("open"))
    insist(table, lambda: table.bet("ada", *bets, id="slip"))
    insist(table, lambda: table.attempt("close"))
    for card in REFAIT.split():
        table.scan(card)
        recover(table)
    insist(table, lambda: table.attempt("confirm"))
