"""After a night of casinos' faults, every record agrees with the table and with the casinos."""

import json
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime

import msgspec
import pytest

from croupier.archive.audit import check_index
from croupier.archive.days import Period
from croupier.archive.export import SHEETS, Export
from croupier.journal.reader import JournalReader
from croupier.money.accounts import account_key, books_of, split_key
from croupier.money.prison import held
from croupier.publish.sources import LedgerSource
from croupier.wire.ledger import AnyLedgerEntry
from tests.archive.betting_lists import assert_adds_up
from tests.archive.casino_night import KEYS, ArchivedCasinoTable, play_casino_night
from tests.harness import croupier

RAW_KEY = b"\\u001f"


@pytest.fixture(scope="module", params=[1, 2, 3])
def night(request, tmp_path_factory):
    with closing(ArchivedCasinoTable(tmp_path_factory.mktemp("night"))) as table:
        play_casino_night(table, request.param, between=table.catch_up)
        table.catch_up()
        yield table


def key_of(row):
    row = row if isinstance(row, dict) else msgspec.to_builtins(row)
    return account_key(row.get("player", ""), row.get("casino"), row.get("currency"))


def named(key):
    return {name: part or None for name, part in split_key(key)._asdict().items()}


def sheet(table, name):
    with JournalReader.open(table.folder.journal) as journal:
        export = Export(journal.at(journal.head().position), Period(), "t", lambda *_: None)
        return [dict(zip(SHEETS[name].columns, r, strict=True)) for r in SHEETS[name].rows(export)]


def test_an_archive_built_in_one_go_is_the_same(night):
    assert list(check_index(night.folder)) == []


def test_each_report_is_the_sum_of_its_own_players_bets(night):
    for books in {"", *map(books_of, KEYS)}:
        bets = [row for row in sheet(night, "bets") if books_of(key_of(row)) == books]
        staked = sum(bet["stake"] + bet["premium"] for bet in bets if bet["fate"] != "void")
        for by in "day", "turn", "shoe":
            fields = {name: part for name, part in named(books).items() if part}
            rows = night.every("reports", "rows", by=by, **fields)
            assert sum(row.staked for row in rows) == staked > 0
            assert sum(row.house for row in rows) == -sum(bet["net"] for bet in bets)


def test_a_statement_adds_up_to_what_the_casino_moved_and_is_still_owed(night):
    for key in KEYS:
        lines = night.every("statement", "lines", **named(key))
        assert sum(line.cents for line in lines) == night.at_casino[key] + night.balance(key)
        assert {line.balance for line in lines} == {None}


def test_a_betting_list_adds_up_to_what_the_casino_moved_and_is_still_owed(night):
    for key in KEYS:
        assert_adds_up(night, key, night.at_casino[key])


def test_holdings_and_open_rounds_are_the_tables(night):
    money = night.state.money
    held_for = {
        k: (money.account(k).balance, held(money.prison.get(k, ()))) for k in ("ada", *KEYS)
    }
    rows = night.every("holdings", "accounts", limit=1)
    assert {key_of(row): (row.balance, row.in_prison) for row in rows} == {
        key: cents for key, cents in held_for.items() if any(cents)
    }
    ending = {p.round for p in night.unpaid() + night.unpaid("refused") if p.finished}
    in_prison = {each.id for rounds in money.rounds.open.values() for each in rounds.values()}
    rounds = night.every("open_rounds", "rounds", limit=2)
    assert {each.round for each in rounds} == ending | in_prison - {None}


def test_totals_by_a_casinos_own_day_are_what_it_booked(night):
    booked = Counter()
    for at_ms, payment in night.made:
        day = str(datetime.fromtimestamp(at_ms / 1000, UTC).date())
        booked[day, books_of(payment.player), payment.kind] += payment.cents
    told = Counter()
    for row in night.every("totals", "totals", time_zone="UTC", day_starts="00:00", limit=3):
        for kind, its in ("debit", row.bets), ("credit", row.wins), ("rollback", row.rollbacks):
            told[row.day, key_of(row), kind] += its.cents
    assert +told == +booked


def test_the_sheet_of_payments_has_each_once(night):
    rows, unpaid = sheet(night, "payments"), night.every("payments", "payments", limit=2)
    assert len({row["id"] for row in rows}) == len(rows)
    made = [(row["id"], row["round"], key_of(row)) for row in rows if row["status"] == "made"]
    assert made == [(each.id, each.round, each.player) for each in night.calls]
    left = [(row["id"], row["status"]) for row in rows if row["ended_at"] is None]
    assert left == [(each.id, each.status) for each in unpaid]
    ended = [(r["id"], r["status"]) for r in rows if r["ended_at"] and r["status"] != "cancelled"]
    assert ended == [(each.id, each.status) for each in night.every("past_payments", "payments")]


def test_a_days_sheet_of_payments_adds_up_to_its_totals(night):
    day = night.ask("totals", limit=4).totals[-1]
    period = ["--from", day.day, "--to", day.day]
    lines = croupier("export", night.folder.path, "--what", "payments", *period).stdout
    rows = [row for row in map(json.loads, lines.splitlines()) if row["status"] == "made"]
    signs = {"debit": 1, "credit": -1, "rollback": -1, "finish": 0}
    its = (row for row in rows if books_of(key_of(row)) == key_of(day))
    assert sum(signs[row["kind"]] * row["cents"] for row in its) == day.net


def test_the_published_ledger_keeps_each_account(night):
    balances, entries = Counter(), []
    with JournalReader.open(night.folder.journal) as journal:
        source = LedgerSource(journal, "t")
        for row in journal.rows(0, source.kinds):
            entries += (message.body for message in source.messages(row, 1, len(entries)))
        assert source.count(0, journal.head().position) == len(entries)
    for body in entries:
        msgspec.json.decode(body, type=AnyLedgerEntry)
        entry = json.loads(body)
        balances[key_of(entry)] += entry["cents"]
        assert entry["balance"] == balances[key_of(entry)]
        assert RAW_KEY not in body
        assert entry.get("casino", "absent") is not None
    assert {"payment", "write_off", "surrender"} <= {json.loads(body)["type"] for body in entries}
    assert dict(balances) == {key: night.balance(key) for key in ("ada", *KEYS)}


def test_no_key_is_in_any_sheet_or_reply(night):
    records = [sheet(night, name) for name in SHEETS]
    records += night.alarms(), night.every("event_log", "events"), night.every("search", "coups")
    for key in KEYS:
        records.append(night.ask("betting_list", **named(key)))
        for coup in range(1, 20):
            records += (
                night.ask("timeline", coup=coup, **named(key)),
                night.ask("coup_bets", coup=coup, limit=2),
            )
    assert RAW_KEY not in msgspec.json.encode(records)
