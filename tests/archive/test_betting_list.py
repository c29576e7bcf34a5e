"""A betting list explains every cent, after any history and under any search."""

from contextlib import closing
from datetime import datetime, timedelta, timezone

from hypothesis import given, settings
from hypothesis import strategies as st

from croupier.game.bets import Bet
from croupier.wire.queries.replies import DecidedStake, InPlay, Played
from tests.archive.archived import COUPS, ArchivedTable, player
from tests.archive.betting_lists import assert_adds_up, whole_list
from tests.harness import BLACK_COULEUR, RED_COULEUR, REFAIT, TIE_35

ADA = player("ada")
SYDNEY = timezone(timedelta(hours=10))
TO_PRISON = Bet("red", 10_00, prison=True)

RESULTS = st.sampled_from([*COUPS, None])
"""None is a void."""
SLIPS = st.sampled_from(
    [
        (TO_PRISON,),
        (Bet("black", 11_00, prison=True), Bet("couleur", 13_00, prison=True)),
        (Bet("inverse", 12_00, insured=True), Bet("apres", 2_00)),
        (Bet("red", 15_00),),
        (),
    ]
)
INTERRUPTIONS = st.lists(
    st.tuples(st.just("revise"), st.tuples(st.integers(0, 3), RESULTS))
    | st.tuples(st.sampled_from(["transfer", "adjust"]), st.integers(-50_00, 50_00))
    | st.tuples(st.sampled_from(["cash-out", "wait", "reopen"]), st.none()),
    max_size=2,
)
HISTORIES = st.lists(
    st.tuples(st.lists(SLIPS, max_size=2), INTERRUPTIONS, RESULTS, INTERRUPTIONS),
    min_size=1,
    max_size=8,
)


def interrupt(table, interruptions, last_ended):
    for what, how in interruptions:
        table.now += 1
        account = {"id": str(table.now), "player": "ada"}
        match what, how:
            case "revise", (back, None):
                table.attempt("void", coup=max(1, last_ended - back), reason="video")
            case "revise", (back, cards):
                coup = max(1, last_ended - back)
                table.attempt("correct", coup=coup, cards=cards.split(), reason="video")
            case "transfer", cents:
                table.attempt("transfer", cents=cents, **account)
            case "adjust", cents:
                table.attempt("adjust", cents=cents, reason="fee", **account)
            case "cash-out", _:
                table.attempt("cash-out", **account)
                table.fund("ada")
            case "wait", _:
                table.now += 15 * 3_600_000
            case "reopen", _:
                table.catch_up()
                table.reopen()


def coup_of(entry):
    return entry.coup.coup if isinstance(entry, Played) else entry.coup


def day_of(entry):
    at = datetime.fromisoformat(entry.at).astimezone(SYDNEY)
    return at.replace(hour=0, minute=0, second=0, microsecond=0)


@settings(max_examples=40, deadline=None)
@given(history=HISTORIES, limit=st.integers(1, 4))
def test_any_history_adds_up_and_a_search_finds_its_part(tmp_path_factory, history, limit):
    with closing(ArchivedTable(tmp_path_factory.mktemp("history"))) as table:
        table.fund("ada")
        for coup, (slips, during, cards, after) in enumerate(history, 1):
            table.do("open")
            for slip in slips:
                table.bet("ada", *slip)
            interrupt(table, during if coup > 1 else (), coup - 1)
            assert_adds_up(table, "ada", limit=limit)
            table.deal(cards) if cards else table.do("cancel")
            interrupt(table, after, coup)
        table.do("open")
        table.bet("ada", TO_PRISON)
        assert_adds_up(table, "ada", limit=limit)

        entries = whole_list(table, "ada")
        for coup in range(1, len(history) + 3):
            found = whole_list(table, "ada", coup=coup, limit=limit)
            assert found == [each for each in entries if coup_of(each) == coup]
        for day in set(map(day_of, entries)):
            period = {"since": day.isoformat(), "until": (day + timedelta(days=1)).isoformat()}
            found = whole_list(table, "ada", limit=limit, **period)
            assert found == [each for each in entries if day_of(each) == day]


def test_a_correction_counts_once_and_leaves_the_coups_balances_as_they_were(table):
    table.bet("ada", red=20_00)
    table.deal(BLACK_COULEUR)
    table.do("correct", coup=1, cards=RED_COULEUR.split(), reason="video")
    correction, played, _ = whole_list(table, "ada")
    assert (played.balance_before, played.change, played.balance_after) == (1000_00, -20_00, 980_00)
    assert (played.first_result.winner, played.coup.winner) == ("black", "red")
    assert (played.net, played.corrected) == (20_00, 40_00)
    assert (correction.change, correction.balance_after) == (40_00, 1020_00)


def test_a_coup_sat_out_is_listed_if_it_decides_a_stake_in_prison(table):
    table.bet("ada", TO_PRISON)
    for cards in REFAIT, TIE_35, RED_COULEUR, BLACK_COULEUR:
        table.deal(cards)
    decider, refait, _ = whole_list(table, "ada")
    assert (decider.coup.coup, decider.slip, decider.bets, decider.change) == (3, "", (), 10_00)
    assert decider.prisoners == (DecidedStake(1, "red", 10_00, "freed", 10_00),)
    assert refait.bets[0].release.coup == 3

    table.do("void", coup=3, reason="video")
    _, forfeiting, voided, _, _ = whole_list(table, "ada")
    assert forfeiting.prisoners == (DecidedStake(1, "red", 10_00, "forfeited", 0),)
    assert (forfeiting.coup.coup, forfeiting.change, forfeiting.balance_after) == (4, 0, 1000_00)
    assert (voided.prisoners, voided.change, voided.corrected) == ((), 10_00, -10_00)


def test_the_slip_in_play_comes_first_and_is_never_listed_twice(table):
    table.bet("ada", red=10_00)
    table.bet("ada", black=5_00, id="last")
    table.do("transfer", id="more", player="ada", cents=7_00)
    first = table.ask("betting_list", ADA, limit=1)
    money = {"change": -5_00, "balance_before": 1007_00, "balance_after": 1002_00}
    assert first.in_play == InPlay(first.in_play.at, 1, "last", (Bet("black", 5_00),), **money)
    assert table.ask("betting_list", ADA, cursor=first.next).in_play is None
    table.deal(RED_COULEUR)
    rest = table.ask("betting_list", ADA, cursor=first.next)
    assert [each.kind for each in rest.entries] == ["transfer"]
    assert table.ask("betting_list", ADA).in_play is None


def test_each_query_shows_its_state_and_its_answer_to_its_own_player(table):
    def queries(name):
        return [(it.text, it.state, it.answer) for it in whole_list(table, name)[0].queries]

    for name in "ada", "ben":
        table.bet(name, red=10_00)
    table.do("dispute", by=player("ben"), coup=1, text="Late?")
    assert queries("ben") == [("Late?", "open", "")]
    table.deal(BLACK_COULEUR)
    table.do("dispute", by=ADA, coup=1, text="A five?")
    table.do("answer", coup=1, player="ada", verdict="rejected", text="It was a six.")
    table.do("dispute", by=ADA, coup=1, text="Sure?")
    assert queries("ada") == [("A five?", "rejected", "It was a six."), ("Sure?", "open", "")]
    assert queries("ben") == [("Late?", "open", "")]
