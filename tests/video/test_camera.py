"""A table that requires its picture, with a real recorder and camera."""

import contextlib
import json
import signal
import urllib.request

import psutil
import pytest

from croupier.admin.doctor import video
from croupier.admin.doctor.context import Context
from croupier.journal.reader import JournalReader
from croupier.table import events as ev
from croupier.video.recorder import Recorder
from croupier.wire import link as wire
from croupier.wire import queries as q
from tests.harness import LiveTable, free_port, until
from tests.harness.video import Camera, MediaServer, needs_video

pytestmark = needs_video
COUP = "KD QS JS 5H TD TH 9S 4D"
HELD = ("no_picture",)


@pytest.fixture(scope="module")
def camera(server):
    with Camera(server, fps=10) as camera:
        yield camera


@pytest.fixture(scope="module")
def table(tmp_path_factory, server, camera):
    settings = server.settings | {"required": True}
    with LiveTable(tmp_path_factory.mktemp("table"), video=settings) as table:
        yield table


def losses(table):
    with JournalReader.open(table.folder.journal) as journal:
        return [each.event.fault for each in journal.entries(0, ev.PictureLost)]


def ask(table, query):
    reply = table.line("simon").request(wire.Query, wire.raw(query))
    assert reply.ok, reply.message
    return json.loads(bytes(reply.data))


def open_alarms(table):
    return [each["kind"] for each in ask(table, q.Alarms())["alarms"] if not each["ended_at"]]


def metrics(table):
    with urllib.request.urlopen(f"{table.api}/metrics") as answer:
        return answer.read().decode().splitlines()


def doctor(table):
    return "\n".join(f"{verdict}: {text}" for verdict, text in video.check(Context(table.folder)))


def until_held(table, cause):
    table.until(lambda view: [each.cause for each in view.hold_details] == [cause])


def until_well(table):
    table.until(lambda view: view.picture.recording and not view.holds)


@contextlib.contextmanager
def frozen(*processes):
    for each in processes:
        each.suspend()
    try:
        yield
    finally:
        for each in processes:
            each.resume()


def test_an_ordinary_start_is_no_loss_and_can_open_at_once(table):
    table.deal(COUP)
    until_well(table)
    assert losses(table) == []
    assert {"croupier_picture_live 1.0", "croupier_picture_recording 1.0"} <= set(metrics(table))


def test_doctor_finds_all_well(table):
    found = doctor(table)
    assert [line.partition(":")[0] for line in found.splitlines()] == ["ok"] * 5, found


def test_a_coup_that_loses_its_picture_is_finished_and_then_the_table_waits(table, camera):
    coup = table.open().coup
    camera.stop()
    assert table.until(lambda view: view.picture.fault).holds == ()
    assert table.deal(COUP).holds == HELD
    until(lambda: "no_picture" in open_alarms(table))
    assert "failed: The camera is not connected" in doctor(table)
    camera.start()
    until_well(table)
    until(lambda: "no_picture" not in open_alarms(table))
    told = [each["text"] for each in ask(table, q.Timeline(coup=coup))["steps"]]
    assert "The picture was lost: the camera is not connected." in told
    assert "The picture came back." in told
    incidents = {each["coup"]: each["incidents"] for each in ask(table, q.Search())["coups"]}
    assert incidents == {coup: ["no_picture"], coup - 1: []}


def test_a_camera_that_sends_nothing_is_lost(table, camera):
    with frozen(*psutil.Process(camera.process.pid).children()):
        until_held(table, "no_frames")
    until_well(table)


def test_a_recorder_that_hangs_is_a_loss(table, server):
    server.send_signal(signal.SIGSTOP)
    try:
        until_held(table, "no_recorder")
    finally:
        server.send_signal(signal.SIGCONT)
    until_well(table)


def test_an_office_that_hangs_leaves_no_stale_picture(table):
    with frozen(table.child("croupier.office")):
        until_held(table, "unwatched")
    until_well(table)


def test_a_recorder_that_writes_nothing_is_not_said_to_record(table, server):
    aside = server.recordings.rename(server.recordings.with_name("aside"))
    view = table.until(lambda view: view.picture.recording is False)
    assert (view.picture.live, view.holds) == (True, ())
    until(lambda: "no_recording" in open_alarms(table))
    aside.rename(server.recordings)
    until_well(table)


def test_doctor_sets_the_recorder_s_clock_against_ours(table, monkeypatch):
    clock_ms = Recorder.clock_ms

    async def slow(recorder):
        return await clock_ms(recorder) - 60_000

    monkeypatch.setattr(Recorder, "clock_ms", slow)
    assert "s behind ours" in doctor(table).partition("failed: The recorder's clock")[2]


@pytest.mark.parametrize(
    ("on_path", "changes", "said"),
    [
        (
            {"recordDeleteAfter": "10m", "recordSegmentDuration": "1m"},
            {},
            "failed: The recorder's retention is 10 minutes",
        ),
        ({"record": False}, {}, "failed: MediaMTX does not record table-1"),
        ({}, {"path": "table-2"}, "failed: MediaMTX has no path table-2"),
        ({}, {"api_url": None}, "refused the connection"),
    ],
)
def test_doctor_names_what_is_wrong(tmp_path, on_path, changes, said):
    changes = {key: value or f"http://127.0.0.1:{free_port()}" for key, value in changes.items()}
    with MediaServer(tmp_path, on_path=on_path) as server:
        table = LiveTable(tmp_path, shoe={"port": "none"}, video=server.settings | changes)
        assert said in doctor(table)
