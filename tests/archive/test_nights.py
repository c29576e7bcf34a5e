"""After any night, the archive agrees with the table and with what it told its players."""

import itertools
from collections import Counter

import pytest

from croupier.archive import indexer, runs
from croupier.archive.audit import check_index
from croupier.wire.queries.replies import Moved, Played, Run
from tests.archive.archived import PLAYERS, ArchivedTable, play_night, player
from tests.archive.betting_lists import assert_adds_up


@pytest.fixture(scope="module", params=range(8))
def night(request, tmp_path_factory):
    """The archive reads along, in small batches and with restarts."""
    table = ArchivedTable(tmp_path_factory.mktemp("night"))
    moments = itertools.count()

    def read_along():
        if next(moments) % 7 == 0:
            table.reopen()
        for _ in range(3):
            table.archive.catch_up()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(indexer, "ENTRIES_A_BATCH", 5 + request.param)
        patch.setattr(runs, "SAVED_EVERY", 4)
        play_night(table, request.param, between=read_along)
        table.catch_up()
        patch.setattr(indexer, "ENTRIES_A_BATCH", 10_000)
        yield table
    table.close()


def standing(table):
    """Each coup's latest public word, oldest first."""
    latest = {e["coup"]: e for e in table.public if e["type"] in ("result", "void")}
    return [latest[coup] for coup in sorted(latest)]


def test_coups_are_as_last_published(night):
    listed = night.every("coups", "coups", limit=7, oldest_first=True)
    assert [(c.coup, c.revision, [*c.black], [*c.red], c.call) for c in listed] == [
        (e["coup"], e["revision"], e.get("black", []), e.get("red", []), e.get("call", ""))
        for e in standing(night)
    ]
    assert night.every("coups", "coups", limit=9) == listed[::-1]


@pytest.mark.parametrize("span", ["all", "last_100"])
def test_statistics_count_coups_as_they_now_stand(night, span):
    results = [e for e in standing(night) if e["type"] == "result"]
    tally = night.ask("statistics", span=span)
    won = Counter(e[side] for e in results for side in ("winner", "colour"))
    assert (tally.coups, tally.void) == (len(results), 40 - len(results))
    for side in ("red", "black", "couleur", "inverse"):
        assert getattr(tally, side) == won[side]
    assert +Counter(tally.ties) == Counter(e["red_total"] for e in results if not e["colour"])
    assert +Counter(tally.black_totals) == Counter(e["black_total"] for e in results)
    assert +Counter(tally.red_totals) == Counter(e["red_total"] for e in results)


def test_records_count_coups_as_they_now_stand(night):
    def longest(results, belongs):
        groups = [[e["coup"] for e in g] for yes, g in itertools.groupby(results, belongs) if yes]
        best = max(groups, key=len)
        return Run(len(best), best[0], best[-1])

    results = [e for e in standing(night) if e["type"] == "result"]
    decided = [e for e in results if e["colour"]]
    book = night.ask("records")
    for side in ("red", "black", "couleur", "inverse"):
        run = longest(decided, lambda e, side=side: side in (e["winner"], e["colour"]))
        assert getattr(book, side) == run
    assert book.apres == longest(results, lambda e: not e["colour"])
    assert book.apres_wait == longest(results, lambda e: bool(e["colour"]))
    assert book.since_apres == [e["colour"] for e in reversed(results)].index(None)


@pytest.mark.parametrize("name", PLAYERS)
def test_a_statement_runs_from_nothing_to_the_balance(night, name):
    lines = night.every("statement", "lines", player(name), limit=5, oldest_first=True)
    assert [line.balance for line in lines] == [*itertools.accumulate(x.cents for x in lines)]
    assert lines[-1].balance == night.balance(name)
    assert night.every("statement", "lines", player(name), limit=3) == lines[::-1]


@pytest.mark.parametrize("name", PLAYERS)
def test_a_betting_list_explains_the_balance(night, name):
    entries = night.every("betting_list", "entries", player(name), limit=3)
    assert_adds_up(night, name)
    played = [each for each in entries if isinstance(each, Played)]
    moved = [each for each in entries if isinstance(each, Moved) and each.kind != "correction"]
    assert sum(each.net for each in played) + sum(x.cents for x in moved) == night.balance(name)
    waiting = [
        (bet.on, bet.stake, each.coup.coup)
        for each in played
        for bet in each.bets
        if bet.release and bet.release.fate == "waiting"
    ]
    assert sorted(waiting) == sorted((p.on, p.stake, p.coup) for p in night.player(name).prison)


def test_each_coups_payouts_add_up_to_what_was_posted(night):
    for summary in night.every("search", "coups"):
        players = night.every("coup_bets", "players", coup=summary.coup, limit=1)
        assert sum(each.staked for each in players) == summary.staked
        assert sum(each.returned + each.freed for each in players) == summary.paid
        assert sum(each.slip is not None for each in players) == summary.players


@pytest.mark.parametrize("by", ["day", "turn", "shoe"])
def test_reports_add_up_to_the_books(night, by):
    rows, books = night.every("reports", "rows", by=by, limit=4), night.state.money.books[""]
    lines = [line for name in PLAYERS for line in night.every("statement", "lines", player(name))]
    adjusted = sum(line.cents for line in lines if line.reason == "adjustment")
    assert sum(row.house for row in rows) == books.house + books.prison + adjusted
    assert sum(row.coups for row in rows) == 40
    for incident in ("void", "corrected", "disputed"):
        counted = sum(row.incidents.get(incident, 0) for row in rows)
        assert counted == len(night.found(incident=incident))


def test_every_timeline_ends_on_the_cards_as_they_stand(night):
    for summary in night.every("search", "coups"):
        last = night.every("timeline", "steps", coup=summary.coup, limit=6)[-1]
        assert tuple(place.card for place in last.felt) == summary.black + summary.red


def test_the_audit_finds_no_fault(night):
    assert list(check_index(night.folder)) == []


def test_a_rebuild_gives_the_same_answers(night):
    def answers():
        return night.alarms(), night.every("reports", "rows"), night.every("event_log", "events")

    before = answers()
    night.reopen(afresh=True)
    assert answers() == before
