"""No picture, no new coup."""

import sqlite3

import pytest

from croupier.journal.audit import audit
from croupier.server.core import RETRY_MS
from croupier.server.table_views import public_view
from croupier.settings import Settings
from croupier.table import events as ev
from croupier.table.state import Camera

COUP = "KD QS JS 5H TD TH 9S 4D"
HELD = ("no_picture",)
WATCHED = {"api_url": "http://recorder.invalid"}
REQUIRED = {"video": WATCHED | {"required": True}}
LIVE, LOST = Camera(recording=True), Camera("no_camera")


@pytest.fixture
def table(make_table):
    table = make_table(sections=REQUIRED)
    table.see(LIVE)
    yield table
    audit(table.journal)
    assert table.journal.load() == table.state


def recorded(table, kind):
    return [each.event for each in table.journal.entries(0, kind)]


def test_a_loss_between_coups_holds_the_table_until_the_picture_is_back(table):
    table.see(LOST)
    table.see(Camera("no_recorder"))
    assert (table.state.holds, table.refusal("open")) == (HELD, "table_held")
    assert public_view(table.core).pause_cause == table.public[-1]["cause"] == "no_picture"
    table.see(LIVE)
    assert table.public[-1]["type"] == "resumed"
    table.do("open")
    assert recorded(table, ev.PictureLost) == [ev.PictureLost(0, "no_camera")]


def test_a_coup_is_finished_from_its_betting_on(table):
    table.do("open")
    table.see(LOST)
    table.do("close")
    table.scan(COUP)
    assert table.state.holds == ()
    table.do("confirm")
    assert table.state.holds == HELD


def test_other_holds_and_a_new_shoe_come_and_go_beside_it(table):
    table.do("pause")
    table.see(LOST)
    table.scan("KD")
    assert table.state.holds == ("stray_card", "supervisor_called", "no_picture")
    table.do("burn")
    table.do("new-shoe")
    table.see(LIVE)
    assert table.state.holds == ("supervisor_called",)
    assert [each.get("cause") for each in table.published("paused")] == [None, "no_picture", None]
    table.see(LOST)
    table.do("resume")
    assert table.state.holds == HELD


def test_a_closed_table_is_not_held_until_it_opens(table):
    table.do("close-table")
    table.see(LOST)
    assert table.state.holds == ()
    table.do("open-table")
    assert table.state.holds == HELD


def test_a_start_is_no_loss_but_opens_nothing_before_the_camera_is_seen(table):
    table.restart()
    table.do("checked")
    assert (table.state.holds, table.refusal("open")) == ((), "picture_unknown")
    table.see(LIVE)
    table.do("open")
    assert not recorded(table, ev.PictureLost)


def test_a_loss_outlasts_a_restart_but_not_the_setting(table):
    table.see(LOST)
    table.restart()
    table.do("checked")
    assert table.state.holds == HELD
    table.settings = Settings()
    table.restart()
    assert "no_picture" not in table.state.holds


def test_a_loss_while_the_table_is_stopped_shows_and_holds_it_as_it_goes_on(table, monkeypatch):
    def fail():
        raise sqlite3.OperationalError("disk I/O error")

    with monkeypatch.context() as disk:
        disk.setattr(table.journal, "commit", fail)
        table.see(LOST)
    assert table.view.stopped
    assert table.view.picture.fault == "no_camera"
    table.wait(RETRY_MS)
    assert table.state.holds == ("check_cards", "no_picture")


def test_a_supervisor_deals_on_without_it_until_it_is_back(table):
    table.see(LOST)
    assert table.refusal("picture", on=True) == "out_of_turn"
    table.do("picture", on=False)
    assert (table.state.holds, table.flags()) == ((), ["picture_off"])
    table.do("picture", on=True)
    assert table.state.holds == HELD
    table.do("picture", on=False)
    table.see(LIVE)
    table.see(LOST)
    assert table.state.holds == HELD


def test_a_timed_table_finishes_its_coup_and_waits(make_table):
    table = make_table(mode="timed", sections=REQUIRED)
    table.wait(60_000)
    assert table.state.coup == 0
    table.see(LIVE)
    table.see(LOST)
    table.wait(600_000)
    assert (table.state.last_ended, table.state.coup, table.state.holds) == (1, 1, HELD)
    table.see(LIVE)
    table.wait(20_000)
    assert table.state.coup == 2


def test_without_required_a_loss_is_only_recorded(make_table):
    table = make_table(sections={"video": WATCHED})
    for camera in (Camera(recording=False), Camera(), LIVE, LOST):
        table.see(camera)
    table.do("open")
    assert table.refusal("picture", on=False) == "out_of_turn"
    assert [each.on for each in recorded(table, ev.RecordingChanged)] == [False, True]
    assert len(recorded(table, ev.PictureLost)) == 1
