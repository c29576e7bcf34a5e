"""What players may ask, and what they may not."""

import json

import pytest

from croupier.errors import RefusedError
from croupier.game.bets import Bet
from croupier.game.virtual_shoe import commitment
from croupier.table.commands import OPERATOR
from croupier.wire.queries.replies import Release
from tests.archive.archived import WATCHER, player
from tests.harness import BLACK_COULEUR, CROUPIER, RED_COULEUR, REFAIT, SUPERVISOR, TIE_35

ADA = player("ada")
PUBLIC = [{"ask": name} for name in ("coups", "statistics", "records", "help")]
OF_ADA = [{"ask": name, "player": "ada"} for name in ("betting_list", "statement")]
SUPERVISORS = [{"ask": name} for name in ("search", "alarms", "reports", "event_log")] + [
    {"ask": name, "coup": 1} for name in ("timeline", "coup_bets")
]


def refusal(table, query, actor):
    with pytest.raises(RefusedError) as refused:
        table.archive.reply_to(
            query if isinstance(query, bytes) else json.dumps(query).encode(), actor
        )
    return refused.value.code


def first_bet(table):
    entries = table.every("betting_list", "entries", ADA)
    return next(each for each in reversed(entries) if hasattr(each, "bets")).bets[0]


def test_a_stake_in_prison_shows_its_later_fate(table):
    table.bet("ada", Bet("red", 10_00, prison=True))
    table.deal(REFAIT)
    table.deal(TIE_35)
    assert (first_bet(table).release, first_bet(table).net) == (Release("waiting"), -10_00)
    table.deal(RED_COULEUR)
    assert (first_bet(table).release, first_bet(table).net) == (Release("freed", 10_00, 3), 0)
    table.do("correct", coup=3, cards=BLACK_COULEUR.split(), reason="video")
    assert first_bet(table).release == Release("forfeited", 0, 3)
    (ada,) = table.ask("coup_bets", coup=3).players
    assert (ada.slip, ada.forfeited, ada.net) == (None, 10_00, 0)


def test_a_cash_out_surrenders_the_stake_for_half(table):
    table.bet("ada", Bet("red", 10_00, prison=True))
    table.deal(REFAIT)
    table.do("cash-out", id="out", player="ada")
    table.deal(RED_COULEUR)
    assert first_bet(table).release == Release("surrendered", 5_00)
    lines = table.ask("statement", OPERATOR, player="ada", limit=2).lines
    assert [(line.reason, line.cents, line.balance, line.id) for line in lines] == [
        ("cash_out", -995_00, 0, "out"),
        ("surrendered", 5_00, 995_00, "out"),
    ]


def test_only_the_slip_that_played_is_listed(table):
    table.bet("ada", red=10_00)
    table.bet("ada", black=5_00, id="last")
    table.bet("ben", red=10_00)
    table.bet("ben")
    table.deal(RED_COULEUR)
    table.do("dispute", by=player("ben"), coup=1)
    played, _ = table.ask("betting_list", ADA).entries
    assert (played.slip, played.net, played.disputed) == ("last", -5_00, False)
    assert [each.kind for each in table.ask("betting_list", player("ben")).entries] == ["transfer"]
    table.do("dispute", by=ADA, coup=1)
    assert table.ask("betting_list", ADA).entries[0].disputed


def test_the_reason_for_an_adjustment_is_for_staff(table):
    table.fund("ada")
    table.do("adjust", id="a", player="ada", cents=1, reason="as agreed with ben")
    assert table.ask("betting_list", ADA).entries[0].reason == ""
    assert table.ask("betting_list", player="ada").entries[0].reason == "as agreed with ben"


def test_each_role_gets_only_its_own_queries(table):
    table.bet("ada", red=10_00)
    table.deal(RED_COULEUR)
    table.catch_up()
    for query in PUBLIC:
        for actor in (WATCHER, CROUPIER):
            answer = table.archive.reply_to(json.dumps(query).encode(), actor)
            assert b"ada" not in answer
            assert b"claire" not in answer
    for query in OF_ADA:
        assert refusal(table, query, WATCHER) == "not_signed_in"
        assert refusal(table, query, player("ben")) == "wrong_role"
        assert refusal(table, query, CROUPIER) == "wrong_role"
    for query in SUPERVISORS:
        is_for_the_api = query["ask"] in ("reports", "coup_bets")
        for actor in (WATCHER, ADA, CROUPIER, *(() if is_for_the_api else (OPERATOR,))):
            assert refusal(table, query, actor) == "wrong_role"


@pytest.mark.parametrize(
    "query",
    [
        b"",
        b"[]",
        b'{"ask":"coups","cursor":"\xff"}',
        b"[" * 4000,
        b" " * 5000 + b'{"ask":"help"}',
        {"ask": "odds"},
        {"ask": "coups", "limit": 201},
        {"ask": "coups", "limit": 0},
        {"ask": "coups", "first": 10**30},
        {"ask": "coups", "colour": "red"},
        {"ask": "coups", "cursor": "9" * 19},
        {"ask": "coups", "cursor": "²"},
        {"ask": "alarms", "cursor": ""},
        {"ask": "betting_list"},
        {"ask": "betting_list", "player": "ada", "cursor": "12"},
        {"ask": "search", "since": "last night"},
    ],
    ids=lambda query: str(query)[:40],
)
def test_a_bad_query_is_refused(table, query):
    assert refusal(table, query, SUPERVISOR) == "bad_query"


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"ask": "coups", "a\nb": 1}, r"`a\nb`"),
        ({"ask": "search", "since": "hier", "language": "fr"}, "\u00a0:"),
    ],
)
def test_a_refusal_escapes_only_what_it_quotes(table, query, words):
    with pytest.raises(RefusedError) as refused:
        table.archive.reply_to(json.dumps(query).encode(), SUPERVISOR)
    assert words in refused.value.message


def test_the_last_100_and_the_day_leave_out_what_is_older(make_table):
    table = make_table(continuous=True, time_zone="Asia/Tokyo")
    table.do("open")
    table.do("cancel")
    table.deal(BLACK_COULEUR, fresh=False)
    table.now += 24 * 3_600_000
    assert table.ask("statistics", span="day").coups == 0
    for _ in range(100):
        table.deal(RED_COULEUR, fresh=False)
    tallies = [table.ask("statistics", span=span) for span in ("last_100", "day", "all")]
    assert [(t.red, t.black, t.void) for t in tallies] == [(100, 0, 0), (100, 0, 0), (100, 1, 1)]
    assert tallies[1].day == "2026-09-22"


def test_help_follows_the_settings(make_table):
    terms = make_table(limits=3, exact_totals=[40, 31], currency="chf").ask("help", WATCHER)
    assert (terms.limits.min, terms.limits.max, terms.currency) == (10_00, 205_00, "CHF")
    lines = {(line.bet, line.total): line for line in terms.pay_table}
    assert [total for bet, total in lines if bet == "exact"] == [31, 40]
    for bet, pays, edge in [("red", 1, 0.01095), ("insured", 1, 0.00903), ("apres", 8, 0.01361)]:
        assert lines[bet, None].pays == pays
        assert 1 - lines[bet, None].return_to_player == pytest.approx(edge, abs=5e-6)


def test_a_virtual_shoe_is_secret_until_it_ends(make_table):
    table = make_table(mode="timed")
    table.wait(100_000)
    seal = table.state.seal
    table.catch_up()
    for query in PUBLIC + OF_ADA + SUPERVISORS:
        assert seal.salt.encode() not in table.archive.reply_to(
            json.dumps(query).encode(), SUPERVISOR
        )
    for file in table.folder.path.glob("archive.db*"):
        assert seal.salt.encode() not in file.read_bytes()
    for shoe in (None, 1):
        assert refusal(table, {"ask": "revealed_shoe", "shoe": shoe}, WATCHER) == "not_found"

    while table.state.shoe == 1:
        table.wait(40_000)
    shoe = table.ask("revealed_shoe", WATCHER)
    assert (shoe.shoe, shoe.salt, shoe.cards) == (1, seal.salt, seal.cards)
    assert commitment(shoe.salt, shoe.cards) == table.published("shoe_changed")[0]["commitment"]
    dealt = tuple(card for coup in shoe.coups for card in coup.black + coup.red)
    assert len(dealt) >= 260
    assert dealt == shoe.cards[: len(dealt)]
    assert refusal(table, {"ask": "revealed_shoe", "shoe": 2}, WATCHER) == "not_found"
