"""Random commands and cards, from staff who know nothing of the rules."""

import copy
import random

from hypothesis import given, settings
from hypothesis import strategies as st

from croupier.errors import RefusedError
from croupier.game.bets import Bet
from croupier.game.cards import UNREAD
from croupier.journal.audit import audit
from croupier.journal.history import decode_event
from croupier.table import events as ev
from croupier.table.apply import apply
from croupier.table.decide import DEALING_COMMANDS
from croupier.table.state import State
from drivers.reading import Reading
from tests.harness import REFAIT, SUPERVISOR, TIE_35, Table, command

# Few kinds of card, so that seventh copies are common.
CARDS = st.sampled_from(["KS", "KH", "TD", "9C", "AS", "5H"])
PLAIN = [each.name for each in DEALING_COMMANDS if each.name != "card"]
COMMANDS = st.one_of(
    st.tuples(
        st.sampled_from([*PLAIN, "pause", "resume", "close-table", "open-table"]), st.just({})
    ),
    st.tuples(st.sampled_from(["open", "close", "confirm", "burn"]), st.just({})),
    st.tuples(
        st.just("card"), st.fixed_dictionaries({"card": CARDS}, optional={"at": st.integers(1, 9)})
    ),
    st.tuples(st.just("manual"), st.fixed_dictionaries({"on": st.booleans()})),
    st.tuples(
        st.just("void"),
        st.fixed_dictionaries({"reason": st.just("x")}, optional={"coup": st.integers(1, 3)}),
    ),
    st.tuples(
        st.just("correct"),
        st.fixed_dictionaries(
            {
                "reason": st.just("x"),
                "cards": st.lists(CARDS, max_size=10)
                | st.sampled_from([REFAIT.split(), TIE_35.split(), [*TIE_35.split(), "KS"]]),
            },
            optional={
                "coup": st.integers(1, 3),
                "burned": st.lists(CARDS, max_size=1),
                "burn_rest": st.booleans(),
            },
        ),
    ),
)
SCANS = st.lists(CARDS | CARDS | CARDS | st.sampled_from(["??", "KS?"]), min_size=1, max_size=9)
MOVES = st.one_of(
    st.tuples(st.just("command"), COMMANDS),
    st.tuples(st.just("command"), COMMANDS),
    st.tuples(st.just("scan"), SCANS),
    st.tuples(st.just("hear"), st.sampled_from(["corrupt", "offline", "online", "cut"])),
    st.tuples(st.sampled_from(["restart", "bet", "wait", "begin", "begin"]), st.none()),
)
PLAYS = st.lists(MOVES, min_size=10, max_size=60)
OPENING_BURNS = st.sampled_from([0, 0, 3])


def play(table, move):
    match move:
        case "command", (name, fields):
            reply = table.attempt(name, **fields)
            assert getattr(reply, "code", None) != "internal_error"
        case "scan", cards:
            table.scan(" ".join(cards))
        case "hear", kind:
            table.hear(Reading(kind))
        case "restart", _:
            table.restart()
        case "bet", _:
            table.bet("ada", Bet("red", 2_00, prison=True), coup=table.state.coup)
        case "wait", _:
            table.wait(6_000)
        case "begin", _:
            for name in ("confirm", "checked", "open", "close"):
                table.attempt(name)


def seen(table):
    view = table.view
    return view.phase, view.coup, view.shoe, view.felt, view.strays, view.holds


@settings(max_examples=150)
@given(PLAYS, OPENING_BURNS)
def test_the_journal_only_grows_and_the_state_derives_from_it(moves, opening_burn):
    table = Table(opening_burn=opening_burn)
    with table.journal:
        rows = []
        for move in moves:
            play(table, move)
            earlier, rows = rows, list(table.journal.rows())
            assert rows[: len(earlier)] == earlier
        rebuilt = State()
        for row in rows:
            if row.seq is None:
                apply(rebuilt, decode_event(row.kind, row.body), row.at_ms)
        assert rebuilt == table.state
        assert audit(table.journal).entries == len(rows)


@settings(max_examples=250)
@given(PLAYS, OPENING_BURNS)
def test_every_card_that_left_the_shoe_is_in_exactly_one_place(moves, opening_burn):
    """The cards that went in, less those struck off, against those that anyone can see."""
    table = Table(opening_burn=opening_burn)
    with table.journal:
        out = 0
        for move in moves:
            if move[0] == "command" and move[1][0] in ("new-shoe", "prove", "correct"):
                continue
            before, position = table.view, table.journal.position
            play(table, move)
            out += (
                sum(not card.endswith("?") or card == UNREAD for card in move[1])
                if move[0] == "scan"
                else 0
            )
            for entry in table.journal.entries(position):
                match entry.event:
                    case ev.CardKeyed():
                        out += move[1][1].get("at") is not None or "unread_card" not in before.holds
                    case ev.RepeatCounted():
                        out += 1
                    case (
                        ev.CardRescanned()
                        | ev.KeyingUndone(named=False)
                        | ev.DoubtDismissed(card="??")
                    ):
                        out -= 1
            view = table.view
            confirmed = sum(len(each["black"] + each["red"]) for each in table.published("result"))
            burned = sum(len(each["cards"]) for each in table.published("burned"))
            on_table = [each for each in view.felt + view.strays if each.doubt != "repeat"]
            assert out == confirmed + burned + len(on_table)
            assert view.cards_left == max(0, 312 - out)
            assert view.holds or all(each.place in ("black", "red") for each in on_table)


@settings(max_examples=150)
@given(PLAYS, st.sampled_from(PLAIN))
def test_the_step_rises_with_what_is_seen_and_a_stale_command_does_nothing(moves, late):
    table = Table()
    with table.journal:
        for move in moves:
            step, before = table.state.step, seen(table)
            play(table, move)
            if seen(table) != before:
                assert table.state.step > step
            elif move[0] in ("bet", "wait", "hear", "restart"):
                assert table.state.step == step
            if table.state.step != step and command(late).needs_step:
                state = copy.deepcopy(table.state)
                assert isinstance(table.attempt(late, step=step), RefusedError)
                assert table.state == state


@settings(max_examples=250)
@given(PLAYS, st.booleans())
def test_every_state_has_a_way_back_to_dealing(moves, continuous):
    table = Table(continuous=continuous, cut=random.Random(len(moves)).choice([0, 52, 300]))
    with table.journal:
        for move in moves:
            play(table, move)
        if table.state.coup_in_play:
            table.do("void", reason="start again")
        table.do("new-shoe", by=SUPERVISOR)
        table.attempt("resume")
        table.attempt("open-table")
        table.do("manual", on=True)
        table.deal(REFAIT)
        assert table.published("result")[-1]["call"] == "Un après"


@settings(max_examples=100)
@given(PLAYS, st.sampled_from(PLAIN))
def test_the_console_is_offered_exactly_what_the_table_would_take(moves, name):
    table = Table()
    with table.journal:
        for move in moves:
            play(table, move)
        offered = name in table.view.can
        if name != "take-over":
            assert offered == (not isinstance(table.attempt(name), RefusedError))
