"""The supervisor's search, timelines, reports and log."""

import pytest

from croupier.alarms.wording import money
from croupier.errors import RefusedError
from croupier.game.bets import Bet
from croupier.game.odds import fresh_shoe, remaining_after, ties_of
from croupier.server.core import GivenCommand
from croupier.settings import Settings
from croupier.table import events as ev
from croupier.table.commands import Actor, PlaceSlip
from croupier.wire.queries.replies import Change
from croupier.wire.times import timestamp
from tests.harness import BLACK_COULEUR, RED_COULEUR, REFAIT, TIE_35, command, milliseconds

COLIN = Actor("colin", "croupier")
HOUR = 3_600_000


@pytest.fixture
def evening(table):
    """Coups 1 and 2 by claire; a day later, 3 by colin and 4 in play."""
    table.bet("ada", red=10_00)
    table.deal(RED_COULEUR, fresh=False)
    table.bet("ben", red=10_00)
    table.scan("2H")
    table.do("burn")
    table.deal(BLACK_COULEUR)
    table.now += 24 * HOUR
    table.do("open", by=COLIN)
    table.bet("ada", black=20_00)
    table.do("cancel", by=COLIN)
    table.do("open", by=COLIN)
    return table


@pytest.mark.parametrize(
    ("conditions", "coups"),
    [
        ({}, [4, 3, 2, 1]),
        ({"coup": 2}, [2]),
        ({"coup": 9}, []),
        ({"shoe": 1}, [2, 1]),
        ({"croupier": "Colin"}, [4, 3]),
        ({"player": "ada"}, [3, 1]),
        ({"player": "%"}, []),
        ({"incident": "stray_card"}, [2]),
        ({"incident": "any"}, [3, 2]),
        ({"incident": "any", "player": "ada", "croupier": "colin", "shoe": 2}, [3]),
        ({"incident": "void", "player": "ben"}, []),
        ({"since": "2026-09-22"}, [4, 3]),
        ({"until": "2026-09-21", "player": "ada"}, [1]),
        ({"since": "2027-01-01"}, []),
        ({"until": "2020-01-01"}, []),
    ],
)
def test_search(evening, conditions, coups):
    assert evening.found(limit=1, **conditions) == coups


def test_a_search_by_time_survives_a_clock_that_went_back(table):
    for hours in (5, -4, 4, 3):
        table.now += hours * HOUR
        table.deal(REFAIT)
    since, until = (timestamp(table.now - hours * HOUR) for hours in (4, 2))
    assert table.found(since=since, until=until) == [3, 1]


def test_the_coup_in_play_can_be_reviewed(evening):
    evening.bet("ben", red=5_00)
    summary = evening.ask("timeline", coup=4).summary
    assert (summary.status, summary.players, summary.staked) == ("in_play", 1, 5_00)
    with pytest.raises(RefusedError, match="no coup 5"):
        evening.ask("timeline", coup=5)


def felt(step):
    return " ".join(f"{place.card}:{place.place[0]}" for place in step.felt)


def test_a_timeline_replays_the_felt_and_names_who_did_what(table):
    table.close_betting()
    table.scan("KD ?? 9H")
    table.do("card", card="QS")
    table.scan("7C JH JC 8S 5D 2H")
    table.do("burn")
    table.do("confirm")
    table.do("correct", coup=1, cards=REFAIT.split(), reason="=video")
    table.do("note", coup=1, text="told ada")
    steps = table.every("timeline", "steps", coup=1, limit=4)
    assert [(step.actor, step.text, felt(step)) for step in steps[2:8]] == [
        ("(reader)", "KD was read.", "KD:b"),
        ("(reader)", "The reader failed to read a card.", "KD:b ??:w"),
        ("(table)", "The table was held for an unread card.", "KD:b ??:w"),
        ("(reader)", "9H was read.", "KD:b ??:w 9H:w"),
        ("claire", "The unread card was keyed in as QS.", "KD:b QS:b 9H:b"),
        ("(table)", "The hold was cleared.", "KD:b QS:b 9H:b"),
    ]
    assert bytes.fromhex(steps[2].raw) == b"KD\r"
    by_kind = {step.kind: step for step in steps}
    assert felt(by_kind["card_read"]).endswith("5D:r 2H:s")
    confirmed, revised = by_kind["confirmed"], by_kind["revised"]
    assert felt(confirmed) == "KD:b QS:b 9H:b 7C:b JH:r JC:r 8S:r 5D:r"
    assert [place.card for place in confirmed.felt if place.completes_row] == ["7C", "5D"]
    assert (revised.actor, revised.reason, revised.red_total) == ("simon", "=video", 31)
    assert (revised.before.winner, revised.after.call) == ("red", "Un après")
    assert by_kind["noted"].reason == "told ada"
    summary = table.ask("timeline", coup=1).summary
    assert summary.incidents == (
        "corrected",
        "keyed",
        "unread_card",
        "stray_card",
        "noted",
        "judgement",
    )


def test_a_correction_in_play_shows_the_unread_card_that_it_replaced(table):
    table.close_betting()
    table.scan("KD ?? 9H")
    table.do("correct", cards=["KD", "QS"], reason="video")
    table.do("void", reason="cards fell")
    steps = {step.kind: step for step in table.ask("timeline", coup=1).steps}
    assert steps["felt_corrected"].before.black == ("KD", "??", "9H")
    assert felt(steps["felt_corrected"]) == "KD:b QS:b"
    assert (steps["voided"].after.status, steps["voided"].felt) == ("void", ())


def test_a_proof_after_a_coup_is_not_part_of_it(table):
    table.deal(RED_COULEUR, fresh=False)
    table.do("prove")
    table.scan("AS 2S ?? 3S")
    table.do("dismiss")
    table.do("end-proof")
    timeline = table.ask("timeline", coup=1)
    assert (timeline.steps[-1].kind, timeline.summary.incidents) == ("confirmed", ())


def test_a_timeline_can_show_one_players_slips(table):
    table.bet("ada", Bet("red", 10_00, insured=True), Bet("exact", 2_00, total=35))
    table.bet("ben", red=10_00)
    table.close_betting()
    table.bet("ada", red=20_00, coup=1)
    texts = [step.text for step in table.ask("timeline", coup=1, player="ada").steps]
    assert texts[1:3] == ["ada placed 10.00 on red (insured), 2.00 on exact 35.", "Betting closed."]
    assert texts[3].startswith("A slip from ada was refused (betting_closed)")
    assert len(table.ask("timeline", coup=1).steps) == 2


def test_a_page_is_cut_short_rather_than_grow_too_large(table):
    table.close_betting()
    table.scan("?? " + "AS " * 300)
    assert len(table.ask("timeline", coup=1, limit=200).steps) < 200
    steps = table.every("timeline", "steps", coup=1, limit=200)
    assert sum(step.kind == "card_read" for step in steps) == 301


def test_a_crowded_coup_is_paged_by_name(table):
    names = [f"player {number:04}" for number in range(1_100)]
    transfers = [command("transfer", id=name, player=name, cents=10_00) for name in names]
    table.step(commands=[GivenCommand(0, Actor("simon", "supervisor"), each) for each in transfers])
    table.do("open")
    table.step(slips=[(0, PlaceSlip(name, "s", 1, (Bet("red", 2_00),))) for name in names[::-1]])
    table.deal(RED_COULEUR)
    players = table.every("coup_bets", "players", coup=1, limit=200)
    assert [(each.player, each.net) for each in players] == [(name, 2_00) for name in names]
    assert len(table.ask("coup_bets", coup=1, player=names[700]).players) == 1
    assert table.ask("search").coups[0].paid == 1_100 * 4_00


@pytest.mark.parametrize(
    ("by", "labels"),
    [("day", ["2026-09-22", "2026-09-21"]), ("turn", ["colin", "claire"]), ("shoe", ["2", "1"])],
)
def test_reports(evening, by, labels):
    later, first = evening.ask("reports", by=by).rows
    assert [later.label, first.label] == labels
    assert (later.coups, later.void, later.staked, later.expected) == (1, 1, 0, 0)
    assert (first.coups, first.staked, first.paid, first.house) == (2, 20_00, 20_00, 0)
    assert (first.expected, first.incidents) == (22, {"stray_card": 1})
    assert evening.ask("reports", by=by, until="2026-09-21").rows == (first,)
    assert evening.ask("reports", by=by, since="2026-09-22").rows == (later,)


def test_an_apres_stake_is_expected_to_lose_by_the_cards_that_were_left(make_table):
    table = make_table(limits=7)
    table.fund("ada", 10**7)
    table.deal(TIE_35, fresh=False)
    table.bet("ada", red=200_00, apres=2000_00)
    table.deal(RED_COULEUR)
    edge = ties_of(remaining_after(TIE_35.split())).edges()["apres"]
    expected = 200_00 * fresh_shoe().edge["red"] + 2000_00 * edge
    assert abs(edge - fresh_shoe().edge["apres"]) * 2000_00 > 10
    assert table.ask("reports").rows[0].expected == round(expected)


def test_a_change_of_time_zone_moves_no_past_coup(table):
    table.deal(REFAIT)
    table.settings = Settings.model_validate({"table": {"time_zone": "Pacific/Honolulu"}})
    table.restart()
    table.do("checked")
    table.deal(REFAIT)
    table.reopen(afresh=True)
    assert [row.label for row in table.ask("reports").rows] == ["2026-09-21", "2026-09-20"]
    (changed, _, _) = table.ask("event_log", topic="settings").events
    assert changed.changes == (Change("table.time_zone", '"UTC"', '"Pacific/Honolulu"'),)


@pytest.mark.parametrize(
    ("change", "hours", "rows"),
    [
        ({"time_zone": "Pacific/Honolulu"}, 25, [("23", 3, 3), ("22", 4, 4), ("22", 1, 2)]),
        ({"day_starts": "23:00"}, 25, [("23", 3, 3), ("22", 4, 4), ("22", 1, 2)]),
        ({"time_zone": "Pacific/Honolulu"}, 22, [("22", 4, 4), ("22", 1, 3)]),
        ({"time_zone": "Europe/Monaco"}, 2, [("22", 1, 4)]),
    ],
)
def test_a_change_of_settings_gives_no_row_of_two_days(table, change, hours, rows):
    morning = milliseconds("2026-09-22T07:00:00Z")

    def deal_at(hour):
        table.now = morning + hour * 3_600_000
        table.deal(REFAIT)

    for hour in (0, 1, hours):
        deal_at(hour)
    table.settings = Settings.model_validate({"table": change})
    table.restart()
    table.do("checked")
    deal_at(hours + 3)
    for afresh in (False, True):
        table.reopen(afresh=afresh)
        found = table.ask("reports").rows
        assert [(row.label[-2:], row.first_coup, row.last_coup) for row in found] == rows
        today = next(row for row in found if row.last_coup == 4)
        assert table.ask("statistics", span="day").coups == today.coups


def test_the_log_has_sign_ins_and_corrections_with_before_and_after(evening):
    tried = [ev.SignInTried("simon", "wrong_pin"), ev.SignInTried("simon")]
    evening.step(decisions=[lambda turn: iter(tried)])
    evening.do("correct", coup=1, cards=REFAIT.split(), reason="video")
    assert [
        each.text for each in evening.every("event_log", "events", topic="sign_in", limit=1)
    ] == [
        "simon signed in.",
        "A sign-in as simon was refused: the name or the PIN was wrong.",
    ]
    corrected = evening.ask("event_log").events[0]
    assert (corrected.actor, corrected.coup, corrected.reason) == ("simon", 1, "video")
    assert corrected.changes == (
        Change("cards", RED_COULEUR, REFAIT),
        Change(
            "result", "Black 36, Red 33: Rouge gagne et la couleur", "Black 31, Red 31: Un après"
        ),
    )
    first_day = evening.every("event_log", "events", until="2026-09-21")
    second_day = evening.every("event_log", "events", since="2026-09-22")
    assert second_day + first_day == evening.every("event_log", "events")
    assert {each.at[:10] for each in second_day} == {"2026-09-22"}


@pytest.mark.parametrize(("cents", "text"), [(-5, "-0.05"), (123456789, "1,234,567.89")])
def test_money_in_words(cents, text):
    assert money(cents) == text


def test_a_revised_coups_bets_have_the_first_payment_and_the_difference(table):
    table.bet("ada", red=10_00)
    table.deal(RED_COULEUR)
    (ada,) = table.ask("coup_bets", coup=1).players
    assert (ada.first_paid, ada.corrected, ada.returned) == (None, 0, 20_00)
    table.do("correct", coup=1, cards=REFAIT.split(), reason="video")
    (ada,) = table.ask("coup_bets", coup=1).players
    assert (ada.first_paid, ada.corrected, ada.returned) == (20_00, -15_00, 5_00)


def test_the_timeline_and_the_log_are_in_the_language_asked_for(table):
    table.deal(RED_COULEUR)
    table.do("void", coup=1, reason="video")
    for ask, items, fields in ("timeline", "steps", {"coup": 1}), ("event_log", "events", {}):
        english, french = (
            {each.text for each in table.every(ask, items, language=language, **fields)}
            for language in ("en", "fr")
        )
        assert english
        assert english.isdisjoint(french)
