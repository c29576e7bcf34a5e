"""Keeping clips within their bound, and through the faults of the recorder and the office."""

import contextlib
import json

import pytest
from websockets.sync.client import connect

from croupier.server.clips import is_overtaken
from croupier.table import events as ev
from croupier.table.commands import Actor
from croupier.wire import link as wire
from tests.harness import RED_INVERSE, LiveTable, Table, croupier, ctl, until
from tests.harness.video import needs_video
from tests.office.platform import bet, office_of
from tests.video.evidence import film_for, filming, journalled

pytestmark = needs_video

COUPS = 5
KBPS = 235
"""So three clips fit in a mebibyte, and take over four fifths of it."""


@pytest.fixture(scope="module")
def live(tmp_path_factory, server):
    """Its tests follow one another."""
    video = server.settings | {"clips_mib": 1}
    with LiveTable(tmp_path_factory.mktemp("keeping"), video=video) as table:
        table.fund("ada")
        with filming(server, kbps=KBPS):
            film_for(server, 5.5)
            for _ in range(COUPS):
                table.open()
                bet(table, "ada", {"on": "red", "stake": 10_00})
                table.deal(RED_INVERSE, fresh=True)
            film_for(server, server.stretches()[-1]["duration"] + 6)
        yield table
    assert "Traceback" not in table.log.read_text()
    assert croupier("verify", table.dir).returncode == 0


def query(live, coup):
    before = len(journalled(live, ev.Disputed))
    with connect(live.feed) as feed:
        feed.send(json.dumps({"type": "hello", "token": live.token("ada")}))
        feed.recv(60)
        feed.send(json.dumps({"type": "dispute", "id": "q", "coup": coup, "text": "why?"}))
        until(lambda: len(journalled(live, ev.Disputed)) > before)


def answer(live, coup):
    live.do("answer", coup=coup, player="ada", verdict="rejected", text="It stands")


def on_disk(live):
    return sorted(int(path.name.split("-")[1]) for path in live.folder.clips.glob("*.mp4"))


def until_kept(live, *coups):
    def standing():
        last = {event.coup: event for event in journalled(live, ev.ClipKept, ev.ClipDropped)}
        return sorted(coup for coup, event in last.items() if isinstance(event, ev.ClipKept))

    until(lambda: on_disk(live) == standing() == list(coups))


def open_alarms(live):
    alarms = ctl(live, "alarms", "--open-only")["data"]["alarms"]
    return {each["kind"] for each in alarms if "clip" in each["kind"]}


def test_a_clip_waits_for_the_recorder_and_outlasts_the_office(live, server):
    server.stop()
    query(live, 1)
    until(lambda: "a clip cannot be kept yet" in live.log.read_text())
    office_of(live).kill()
    server.start()
    until_kept(live, 1)
    assert (journalled(live, ev.ClipLost), open_alarms(live)) == ([], set())


def test_the_alarm_comes_before_the_space_runs_out(live):
    for coup in (2, 3):
        query(live, coup)
    until_kept(live, 1, 2, 3)
    until(lambda: open_alarms(live) == {"clip_space"})
    assert journalled(live, ev.ClipDropped) == []


def test_when_every_case_is_open_none_is_dropped_and_the_new_clip_waits(live):
    query(live, 4)
    until(lambda: "clips_delayed" in open_alarms(live))
    assert (on_disk(live), journalled(live, ev.ClipsDelayed)[-1].cause) == ([1, 2, 3], "full")
    answer(live, 2)
    until_kept(live, 1, 3, 4)
    until(lambda: "clips_delayed" not in open_alarms(live))


def test_the_oldest_closed_case_goes_first(live):
    for coup in (4, 3):
        answer(live, coup)
    live.do("void", coup=5, reason="video")
    until_kept(live, 1, 4, 5)
    assert [event.coup for event in journalled(live, ev.ClipDropped)] == [2, 3]
    assert sum(path.stat().st_size for path in live.folder.clips.iterdir()) <= 1 << 20


def test_a_start_finishes_a_drop_and_fetches_again_what_an_open_query_lacks(live):
    live.stop()
    with contextlib.closing(Table(live.folder.journal)) as stopped:
        stopped.step(
            decisions=[lambda _: [ev.ClipDropped(*journalled(live, ev.ClipKept)[-1].name)]]
        )
    for path in live.folder.clips.glob("coup-[14]-*"):
        path.unlink()
    live.start()
    until(lambda: on_disk(live) == [1])


def test_the_table_refuses_a_drop_that_a_query_has_overtaken():
    with contextlib.closing(Table()) as table:
        table.fund("ada")
        table.deal(RED_INVERSE)
        drop = wire.ClipNews(1, ev.ClipDropped(1, "ab" * 32), seen=table.journal.position)
        assert not is_overtaken(table.core, drop)
        table.do("dispute", by=Actor("ada", "player"), coup=1, text="why?")
        assert is_overtaken(table.core, drop)
