import contextlib
import csv
import io
import json
import os
import subprocess
import sys
from collections import Counter

import pytest

from croupier.documents.sheets import write_csv
from croupier.game.bets import Bet
from tests.archive.archived import PLAYERS, ArchivedTable, play_night
from tests.formulas import FORMULAS
from tests.harness import RED_COULEUR, REFAIT, croupier


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """The table is still open, and its archive has read nothing."""
    with contextlib.closing(ArchivedTable(tmp_path_factory.mktemp("night"))) as table:
        play_night(table, seed=3)
        yield table


def export(table, *options):
    done = croupier("export", table.folder.path, *options)
    assert (done.returncode, done.stderr) == (0, "")
    if "csv" in options:
        return list(csv.DictReader(io.StringIO(done.stdout)))
    return [json.loads(line) for line in done.stdout.split("\n")[:-1]]


def test_each_coup_has_the_fields_of_its_latest_result(night):
    latest = {e["coup"]: e for e in night.public if e["type"] in ("result", "void")}
    rows = export(night, "--format", "jsonl")
    assert [row["coup"] for row in rows] == sorted(latest)
    assert {(row["status"], row["revision"] > 1) for row in rows} == {
        (status, revised) for status in ("confirmed", "void") for revised in (False, True)
    }
    for row in rows:
        told = dict(latest[row["coup"]])
        if told.pop("type") == "result":
            assert row.items() >= {**told, "status": "confirmed"}.items()
        else:
            assert (row["status"], row["revision"]) == ("void", told["revision"])
            assert (row["black"], row["winner"]) == ([], None)


def test_csv_has_the_same_rows(night):
    def flat(value):
        return " ".join(value) if isinstance(value, list) else "" if value is None else str(value)

    expected = [{name: flat(value) for name, value in row.items()} for row in export(night)]
    assert export(night, "--format", "csv") == expected


def test_the_ledger_and_the_bets_each_explain_every_balance(night):
    accounts, explained = Counter(), Counter()
    for row in export(night, "--what", "ledger"):
        for account, cents in ((row["source"], -row["cents"]), (row["target"], row["cents"])):
            accounts[row["player"] if account == "player" else account] += cents
            if account == "player" and row["reason"] in ("transfer", "cash_out", "adjustment"):
                explained[row["player"]] += cents
    for row in export(night, "--what", "bets"):
        explained[row["player"]] += row["net"]
    assert accounts["house"] == night.state.money.books[""].house
    for name in PLAYERS:
        assert accounts[name] == explained[name] == night.balance(name)


def test_days_divide_the_coups_as_the_reports_do(night):
    first, last = (night.every("reports", "rows")[place] for place in (4, 3))
    rows = export(night, "--from", first.label, "--to", last.label)
    assert [row["coup"] for row in rows] == [*range(first.first_coup, last.last_coup + 1)]


def test_a_new_table_exports_only_a_heading(tmp_path):
    assert croupier("init", tmp_path).returncode == 0
    assert croupier("export", tmp_path).stdout == ""
    (heading,) = croupier("export", tmp_path, "--format", "csv").stdout.splitlines()
    assert heading.startswith("table,coup,status,")


def test_the_shoe_in_use_stays_sealed(tmp_path):
    with contextlib.closing(ArchivedTable(tmp_path, mode="timed")) as table:
        table.wait(100_000)
        events = export(table, "--what", "events")
        assert {"shoe_changed", "card_drawn"} <= {row["kind"] for row in events}
        for secret in (table.state.seal.salt, "seal"):
            assert secret not in json.dumps(events)


def test_names_stay_text_and_amounts_stay_numbers(tmp_path):
    with contextlib.closing(ArchivedTable(tmp_path)) as table:
        table.bet("=1+1,é", Bet("black", 10_00, prison=True), id="@slip")
        table.deal(REFAIT)
        table.deal(RED_COULEUR)
        (row,) = export(table, "--what", "bets", "--format", "csv")
        assert (row["player"], row["slip"], row["net"]) == ("'=1+1,é", "'@slip", "-1000")
        assert (row["prison"], row["release"], row["release_coup"]) == ("true", "forfeited", "2")
        assert export(table, "--what", "bets")[0]["player"] == "=1+1,é"


@pytest.mark.parametrize(("text", "cell"), FORMULAS)
def test_no_text_becomes_a_formula(text, cell):
    out = io.StringIO()
    write_csv(out, ["name"], [[text]])
    assert list(csv.reader(io.StringIO(out.getvalue()))) == [["name"], [cell]]


@pytest.mark.parametrize(
    "options",
    [("--from", "1/3/26"), ("--from", "2026-03-02", "--to", "2026-03-01"), ("--what", "x")],
)
def test_wrong_usage(night, options):
    done = croupier("export", night.folder.path, *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    "edit", ["body = x'00' WHERE kind = 'confirmed'", "body = x'7b7d' WHERE kind = 'public'"]
)
def test_a_damaged_journal_is_one_sentence(tmp_path, edit):
    with contextlib.closing(ArchivedTable(tmp_path)) as table:
        table.deal(REFAIT)
        table.journal.database.execute("DROP TRIGGER entries_are_never_changed")
        table.journal.database.execute(f"UPDATE entries SET {edit}")
    done = croupier("export", tmp_path)
    assert done.returncode == 1
    assert done.stderr.startswith("The journal ")
    assert "is damaged" in done.stderr


def test_a_terminal_gets_a_progress_bar_and_the_rows_stay_clean(night):
    ours, theirs = os.openpty()
    arguments = [sys.executable, "-m", "croupier", "export", str(night.folder.path)]
    try:
        env = {**os.environ, "TERM": "xterm"}
        done = subprocess.run(arguments, stdout=subprocess.PIPE, stderr=theirs, env=env, check=True)
        assert b"Exporting" in os.read(ours, 65536)
    finally:
        os.close(ours)
        os.close(theirs)
    assert [json.loads(line)["coup"] for line in done.stdout.splitlines()] == [*range(1, 41)]
