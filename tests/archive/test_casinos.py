"""Casinos' players in the archive: whose money is whose, alarms, and closing a day."""

from contextlib import closing

import pytest

from croupier.alarms.detectors.finding import Finding
from croupier.alarms.findings import Found
from croupier.archive.audit import check_index
from croupier.errors import RefusedError
from croupier.game.bets import Bet
from croupier.money.accounts import account_key
from croupier.money.payments import Result
from croupier.table import system
from croupier.wire.queries.replies import Books, CoupSums, Release, Sum
from tests.archive.archived import player
from tests.archive.casino_night import ACME, ArchivedCasinoTable
from tests.harness import BLACK_COULEUR, RED_COULEUR, REFAIT
from tests.harness.casino import ADA

YEN = account_key("ada", "b", "JPY")
DAY_MS = 24 * 3_600_000


@pytest.fixture
def table(tmp_path):
    with closing(ArchivedCasinoTable(tmp_path)) as table:
        yield table


@pytest.fixture
def three_adas(table):
    table.bet("ada", red=2_00)
    table.play(ADA, red=10_00)
    table.play(YEN, black=500_00)
    table.deal(RED_COULEUR)
    table.pay()
    return table


def refusal(table, *query, **fields):
    with pytest.raises(RefusedError) as raised:
        table.ask(*query, **fields)
    return raised.value.code


def test_no_sum_crosses_from_one_books_to_another(three_adas):
    table = three_adas
    (coup,) = table.ask("search").coups
    assert (coup.players, coup.staked, coup.paid) == (1, 2_00, 4_00)
    assert coup.casinos == (
        CoupSums("acme", "EUR", 1, 10_00, 20_00),
        CoupSums("b", "JPY", 1, 500_00, 0),
    )
    assert table.ask("books").books == (Books("acme", "EUR"), Books("b", "JPY"))
    rows = [
        table.ask("reports", **its).rows[0]
        for its in ({}, ACME, {"casino": "b", "currency": "jpy"})
    ]
    assert [(row.house, row.expected) for row in rows] == [(-2_00, 2), (-10_00, 11), (500_00, 547)]
    assert refusal(table, "reports", casino="acme") == "bad_account"


def test_a_coups_bets_and_the_search_name_whose_they_are(three_adas):
    table = three_adas
    rows = table.every("coup_bets", "players", coup=1, limit=1)
    assert [(row.player, row.casino, row.net) for row in rows] == [
        ("ada", None, 2_00),
        ("ada", "acme", 10_00),
        ("ada", "b", -500_00),
    ]
    assert table.ask("coup_bets", coup=1, player="ada").players == (rows[0],)
    assert table.ask("coup_bets", coup=1, casino="b").players == (rows[2],)
    table.play(ADA, red=2_00)
    table.deal(RED_COULEUR)
    assert (table.found(player="ada"), table.found(player="ada", **ACME)) == ([1], [2, 1])
    assert table.found(casino="b", currency="JPY") == [1]


def test_a_player_sees_only_their_own_account_and_no_balance(three_adas):
    table = three_adas
    page = table.ask("statement", player(ADA))
    assert (page.player, page.casino, page.currency) == ("ada", "acme", "EUR")
    lines = [(line.reason, line.cents, line.balance) for line in page.lines]
    assert lines == [("payout", 20_00, None), ("stake", -10_00, None)]
    assert table.ask("statement", player(ADA), player="ada") == page
    assert refusal(table, "statement", player("ada"), **ACME) == "wrong_role"
    assert refusal(table, "betting_list", player(YEN), player="ada", **ACME) == "wrong_role"
    for query in "payments", "totals", "round", "holdings", "open_rounds", "past_payments":
        assert refusal(table, query, player(ADA)) == "wrong_role"


def test_a_timeline_tells_a_players_payments_and_their_query(three_adas):
    three_adas.do("dispute", by=player(ADA), coup=1, text="why?")
    steps = three_adas.every("timeline", "steps", coup=1, player="ada", **ACME)
    assert [step.text for step in steps if "ada" in step.text] == [
        "ada (acme, EUR) asked to place 10.00 on red.",
        "The debit of 10.00 for ada (acme, EUR) in coup 1 was made.",
        "ada (acme, EUR) placed 10.00 on red.",
        "The credit of 20.00 for ada (acme, EUR) in coup 1 was made.",
        "ada (acme, EUR) queried coup 1.",
    ]
    (alarm,) = three_adas.alarms("dispute")
    (logged,) = three_adas.ask("event_log", topic="account").events
    assert {
        (steps[-1].actor, steps[-1].casino),
        (alarm.player, alarm.casino),
        (logged.actor, logged.casino),
    } == {("ada", "acme")}
    assert three_adas.ask("event_log", topic="casino").events == ()


def test_a_round_stays_open_in_prison_until_its_surrender_is_paid(table):
    def awaited():
        return [each.awaits for each in table.ask("open_rounds").rounds]

    table.bet("ada", prisoner := Bet("red", 10_00, prison=True))
    table.play(ADA, prisoner)
    assert awaited() == ["result"]
    table.deal(REFAIT)
    assert awaited() == ["prison"]
    table.do("close-table")
    (credit,) = table.unpaid()
    assert awaited() == ["payment"]
    its = table.ask("round", round=credit.round)
    assert its == table.ask("round", coup=1, player="ada", **ACME)
    assert its.bets[0].release == Release("surrendered", 5_00)
    assert [(p.kind, p.status) for p in its.payments] == [("debit", "made"), ("credit", "unpaid")]
    assert table.ask("round", coup=1, player="ada").bets[0].release == Release("waiting")
    table.pay()
    assert awaited() == []


def test_a_day_that_is_over_never_changes(table):
    table.play(ADA, red=10_00)
    table.place(YEN, red=500_00)
    table.do("close")
    table.wait(2_500)
    table.scan(RED_COULEUR)
    table.do("confirm")
    (first,) = table.ask("totals").totals
    table.now += DAY_MS
    table.pay()
    table.correct(1, BLACK_COULEUR)
    table.pay()
    euros, yen, earlier = table.ask("totals").totals
    assert (earlier, first.bets, first.wins) == (first, Sum(1, 10_00), Sum(0, 0))
    assert euros.wins == euros.ordered_earlier.wins == Sum(1, 20_00)
    assert (euros.bets, euros.net) == (euros.corrections.bets, 0)
    assert (yen.unsure_rollbacks, yen.rollbacks) == (1, Sum(0, 0))
    day = {"since": euros.day, "until": euros.day}
    assert table.ask("totals", casino="b", **day).totals == (yen,)
    listed = table.ask("past_payments", exceptions_only=True, **day).payments
    assert sorted(each.kind for each in listed) == ["credit", "rollback"]


@pytest.mark.parametrize(
    "fields",
    [{"time_zone": "Mars"}, {"day_starts": "24:00"}, {"cursor": "x"}, {"since": "soon"}],
)
def test_totals_refuse_what_is_no_day(table, fields):
    assert refusal(table, "totals", **fields) == "bad_query"


def test_only_a_correction_that_is_refused_is_a_debt(three_adas):
    table = three_adas
    table.correct(1, BLACK_COULEUR)
    (debit,) = (each for each in table.unpaid() if each.player == ADA)
    assert table.alarms("debt") == []
    table.answer(debit, "funds", message="No funds.")
    (alarm,) = table.alarms("debt")
    assert (alarm.kind, alarm.title) == ("debt", "ada at acme owes 20.00 EUR after a correction.")
    (row,) = table.ask("payments", status="refused").payments
    assert (row.id, row.is_debt, row.message) == (debit.id, True, "No funds.")
    assert [row.casino for row in table.ask("payments", casino="b").payments] == ["b"]


def test_a_flood_of_refusals_is_one_alarm_and_none_is_signed_off_unseen(table):
    for number in range(30):
        table.play(account_key(f"p{number}", **ACME), red=2_00)
    table.deal(RED_COULEUR)
    refusals = [Result(each.player, each.id, "other") for each in table.unpaid()]
    table.step(results=refusals[:28])
    table.do("retry", id=refusals[0].id)
    table.step(results=refusals[:1])
    (seen,) = table.alarms()
    assert seen.title == "acme refused 28 payments, of 112.00 EUR in all."
    assert (len(seen.evidence), seen.evidence[-1][:12]) == (11, "And 18 more.")
    table.step(results=refusals[28:])
    table.do("acknowledge", alarm=seen.key)
    later, signed = table.alarms()
    assert (signed.title, bool(signed.acknowledged_by)) == (seen.title, True)
    assert (later.title, later.acknowledged_by) == (
        "acme refused 2 payments, of 8.00 EUR in all.",
        None,
    )
    assert list(check_index(table.folder)) == []


def test_a_wallet_that_keeps_failing_has_one_alarm(table):
    for fault in "No answer.", None, "HTTP 503.":
        table.step(
            decisions=[lambda context, fault=fault: system.report_casinos(context, {"acme": fault})]
        )
    (alarm,) = table.alarms()
    assert (alarm.title, alarm.casino) == ("The wallet of acme began to fail 2 times.", "acme")
    assert len(table.ask("event_log", topic="casino").events) == 3


def test_payments_held_after_a_restore_sound_an_alarm_and_their_marking_is_logged(table):
    table.play(ADA, red=10_00)
    table.step(decisions=system.restore(epoch=2))
    (alarm,) = table.alarms()
    assert (alarm.title, alarm.evidence[0]) == (
        "1 payment is held after the restore.",
        "acme, EUR: 1.",
    )
    (held,) = table.ask("payments", status="held").payments
    table.do("mark-round", round=held.round, mark="settled")
    table.do("forgotten-round", player="cy", round="r", bets=["x"], **ACME)
    logged = [each.kind for each in table.ask("event_log", topic="casino").events]
    assert logged == ["payments_ordered", "payment_made", "payments_held"]
    assert [each.original for each in table.ask("round", round="r").payments] == ["x"]


def test_a_finding_names_a_casinos_player_without_their_key():
    figures = ("favoured_coups", "favoured_stakes_cents", "other_coups", "other_stakes_cents")
    evidence = {"player": ADA, "shoes": [7], **dict.fromkeys(figures, 1)}
    alarm = Found(1, 0, Finding("edge_follower", f"edge_follower:7:{ADA}", evidence), 1, 7).alarm(
        "en"
    )
    assert alarm.key == "acme/EUR/edge_follower:7:ada"
    assert alarm.title.startswith("ada (acme, EUR) placed 50% of")


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE shares SET staked = 1",
        "UPDATE share_totals SET paid = 1",
        "UPDATE payment_totals SET cents = 1",
        "UPDATE holdings SET balance = 1",
        "DELETE FROM rounds",
        "DELETE FROM payments",
        "DELETE FROM books",
    ],
)
def test_verify_finds_an_edit_to_casinos_books(three_adas, edit):
    three_adas.catch_up()
    three_adas.edit_archive(edit)
    (fault,) = check_index(three_adas.folder)
    assert "\x1f" not in fault
