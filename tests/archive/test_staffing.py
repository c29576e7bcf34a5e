"""Locks, idle tables, reliefs and names, as the archive has them."""

from functools import partial

import pytest

from croupier.archive.audit import check_index
from croupier.table import events as ev
from croupier.table import system
from croupier.table.commands import Actor
from tests.archive.archived import player
from tests.harness import RED_COULEUR, SUPERVISOR

CARL = Actor("Carl", "croupier")


def record(table, event):
    table.step(decisions=[lambda _: iter([event])])


def list_staff(table, claire="active"):
    roster = {
        "claire": f"croupier, {claire}, PIN 1",
        "Carl": "croupier, active, PIN 1",
        "simon": "supervisor, active, PIN 1",
    }
    table.step(decisions=[partial(system.change_roster, roster=roster)])


def lock(table, ms):
    record(table, ev.StaffLocked("claire", table.now + ms, "10.0.0.7"))
    list_staff(table, claire="locked")


def is_the_same_when_rebuilt(table):
    before = table.alarms()
    assert list(check_index(table.folder)) == []
    table.reopen(afresh=True)
    return table.alarms() == before


def test_a_lock_that_runs_out_stays_open_and_one_that_is_lifted_ends(table):
    lock(table, 30_000)
    table.now += 31_000
    list_staff(table)
    (first,) = table.ask("alarms", open_only=True).alarms
    assert (first.person, first.title) == ("claire", "Wrong PINs locked claire out for 30 seconds.")
    assert "The last came from 10.0.0.7." in first.evidence
    lock(table, 240_000)
    assert [alarm.is_open for alarm in table.alarms()] == [True, False]
    list_staff(table)
    assert all(alarm.ended_at for alarm in table.alarms())
    assert table.archive.open_alarms() == 0
    assert is_the_same_when_rebuilt(table)


def test_a_clash_of_roles(table):
    record(table, ev.RolesClashed("claire", "supervisor", had="croupier"))
    (alarm,) = table.ask("alarms", open_only=True).alarms
    assert (alarm.kind, alarm.person) == ("role_clash", "claire")
    assert alarm.title == "claire was a croupier here, but is a supervisor in the studio."


@pytest.mark.parametrize(("kind", "minutes"), [("unattended", 5), ("stalled", 10)])
def test_an_idle_tables_alarm_ends_and_can_still_be_acknowledged(table, kind, minutes):
    table.close_betting()
    table.core.vacant_since = table.now if kind == "unattended" else None
    table.wait(minutes * 60_000)
    (alarm,) = table.ask("alarms", open_only=True).alarms
    assert (alarm.kind, alarm.coup) == (kind, 1)
    assert alarm.title.endswith(f"for {minutes} minutes.")
    table.core.vacant_since = None
    table.scan("KD")
    page = table.ask("alarms", unacknowledged_only=True)
    assert (page.open, [each.key for each in page.alarms if each.ended_at]) == (0, [alarm.key])
    assert table.ask("alarms", open_only=True).alarms == ()
    table.do("acknowledge", alarm=alarm.key)
    assert table.ask("alarms", unacknowledged_only=True).alarms == ()
    assert table.alarms()[0].acknowledged_by == "simon"
    assert is_the_same_when_rebuilt(table)


def test_a_quiet_call_is_listed_but_never_open_and_ends_when_answered_or_replaced(table):
    table.do("signal", reason="cards")
    table.do("signal", reason="player", text="ada is rude")
    call, replaced = table.alarms("quiet_call")
    assert (call.title, call.ended_at) == ("claire called quietly, about a player.", None)
    assert call.evidence == ("ada is rude",)
    assert replaced.ended_at
    assert table.archive.open_alarms() == 0
    table.do("answer-signal")
    assert all(alarm.ended_at for alarm in table.alarms())
    assert is_the_same_when_rebuilt(table)


def test_a_coup_with_a_relief_is_found_under_both_croupiers(table):
    list_staff(table)
    table.close_betting()
    table.do("hand-over", croupier="carl", by=SUPERVISOR)
    assert table.found(croupier="claire") == table.found(croupier="CARL") == [1]
    table.scan(RED_COULEUR)
    table.do("confirm", by=CARL)
    (coup,) = table.ask("search", croupier="claire", shoe=1).coups
    assert (coup.croupier, coup.relieved) == ("Carl", ("claire",))
    assert "handed_over" in [step.kind for step in table.every("timeline", "steps", coup=1)]
    assert list(check_index(table.folder)) == []


def test_cards_keyed_before_a_relief_count_against_whoever_keyed_them(table):
    list_staff(table)
    for _ in range(20):
        table.close_betting()
        table.scan("?? " + RED_COULEUR[3:])
        table.do("card", card="KD")
        table.do("hand-over", croupier="Carl", by=SUPERVISOR)
        table.do("confirm", by=CARL)
        table.do("hand-over", croupier="claire", by=SUPERVISOR)
        table.do("new-shoe")
    assert [alarm.croupier for alarm in table.alarms("keyed_cards")] == ["claire"]


def unknown(table, ask, **fields):
    return [(it.role, it.name, it.near) for it in table.ask(ask, **fields).unknown]


@pytest.mark.parametrize("ask", ["search", "betting_list", "statement"])
def test_a_mistyped_player_is_unknown_and_one_who_never_bet_is_not(table, ask):
    table.fund("adele")
    assert unknown(table, ask, player="adele") == []
    assert unknown(table, ask, player="Adele") == [("player", "Adele", ("adele",))]
    assert unknown(table, ask, player="zoe") == [("player", "zoe", ())]
    elsewhere = {"casino": "acme", "currency": "EUR"}
    assert unknown(table, ask, player="adele", **elsewhere) == [("player", "adele", ())]


@pytest.mark.parametrize("ask", ["timeline", "coup_bets"])
def test_a_mistyped_player_is_unknown_in_a_coup(table, ask):
    table.bet("adele", red=2_00)
    table.deal(RED_COULEUR)
    assert unknown(table, ask, coup=1) == unknown(table, ask, coup=1, player="adele") == []
    assert unknown(table, ask, coup=1, player="adela") == [("player", "adela", ("adele",))]


def test_a_near_name_is_found_among_many_whichever_end_is_wrong(table, monkeypatch):
    monkeypatch.setattr("croupier.archive.names._NEIGHBOURS", 1)
    for name in ("adele", "bruno", "marcel", "xavier", "yvonne", "luc", "gaspard"):
        table.fund(name)
    for typed in ("zarcel", "marcez"):
        assert unknown(table, "search", player=typed) == [("player", typed, ("marcel",))]


def test_a_croupier_is_known_before_their_first_coup(table):
    list_staff(table)
    assert unknown(table, "search", croupier="carl") == []
    assert unknown(table, "search", croupier="karl") == [("croupier", "karl", ("Carl",))]


def test_a_player_is_told_no_names(table):
    table.fund("adele")
    assert table.ask("betting_list", player("adela")).unknown == ()
