"""Joining what a camera recorded before and after each of its faults."""

import asyncio
import io
import json
import subprocess
import time

import pytest

from croupier.folder import Folder
from croupier.settings import Settings
from croupier.video import clip_files, mp4
from croupier.video.clip_files import ClipFiles
from croupier.video.cutting import Cutter
from croupier.video.recorder import RecorderError
from tests.harness import milliseconds
from tests.harness.video import MediaServer, needs_video
from tests.video.evidence import film_for, filming

pytestmark = needs_video


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The camera comes back with sound and another size, and then again as it was."""
    with MediaServer(tmp_path_factory.mktemp("recorder")) as server:
        for camera in ({}, {"size": "320x180", "sound": True}, {"sound": True}):
            with filming(server, **camera):
                film_for(server, 2)
            time.sleep(0.3)  # The gap.
        yield server


def spans(server):
    starts = [(milliseconds(each["start"]), each["duration"]) for each in server.stretches()]
    return [(start, start + round(seconds * 1000)) for start, seconds in starts]


def cut(server, parent, since_ms, until_ms, **video):
    folder = Folder(parent)
    cutter = Cutter(Settings(video=server.settings | video), folder, ClipFiles(folder))
    footage, file = asyncio.run(cutter.cut(since_ms, until_ms))
    with file:
        file.seek(0)
        (parent / "cut.mp4").write_bytes(file.read())
    return footage


def decoded(path):
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_frames", path / "cut.mp4"]
    probe = subprocess.run(command, capture_output=True, check=True)
    assert probe.stderr == b""
    return json.loads(probe.stdout)["frames"]


def test_picture_and_sound_keep_their_times_across_every_gap(server, tmp_path):
    first, second, third = spans(server)
    since_ms, until_ms = first[0] - 1_000, third[1] + 1_000
    footage = cut(server, tmp_path, since_ms, until_ms)
    expected = [since_ms, *first, *second, *third, until_ms]
    assert [edge for gap in footage.gaps for edge in gap] == pytest.approx(expected, abs=250)
    frames = decoded(tmp_path)

    def times(**like):
        some = (each for each in frames if like.items() <= each.items())
        found = [footage.starts_ms + 1000 * float(each["pts_time"]) for each in some]
        return found[0], found[-1]

    assert times(width=160) == pytest.approx((first[0], third[1]), abs=350)
    assert times(width=320) == pytest.approx(second, abs=350)
    assert times(media_type="audio") == pytest.approx((second[0], third[1]), abs=350)


def test_a_clip_that_begins_in_a_gap_starts_with_the_recording(server, tmp_path):
    first, second, _ = spans(server)
    footage = cut(server, tmp_path, first[1] + 50, second[1] - 500)
    assert footage.starts_ms == pytest.approx(second[0], abs=2)
    assert [since for since, _ in footage.gaps] == [first[1] + 50]


def test_a_path_that_the_recorder_lacks_is_a_fault_and_not_a_missing_recording(server, tmp_path):
    with pytest.raises(RecorderError, match="other"):
        cut(server, tmp_path, *spans(server)[0], path="other")


def test_a_clip_leaves_the_last_of_the_disk_to_the_journal(server, tmp_path, monkeypatch):
    monkeypatch.setattr(clip_files, "RESERVE_BYTES", 1 << 60)
    with pytest.raises(OSError, match="of the disk is free"):
        cut(server, tmp_path, *spans(server)[0])


def test_a_file_that_is_cut_short_is_not_taken_for_a_clip(server, tmp_path):
    cut(server, tmp_path, *spans(server)[0])
    whole = (tmp_path / "cut.mp4").read_bytes()
    for part in (whole[:-1], whole[:100], whole[:32], b"", b"<html>"):
        with pytest.raises(mp4.Mp4Error):
            mp4.read(io.BytesIO(part), range(len(part)))


def test_a_camera_that_stalls_and_keeps_its_connection_leaves_a_gap(server, tmp_path):
    stalling = ["-vf", "select='not(between(t,1,3))'", "-fps_mode", "passthrough"]
    with filming(server, *stalling):
        film_for(server, 4)
    start_ms, end_ms = spans(server)[-1]
    ((since_ms, until_ms),) = cut(server, tmp_path, start_ms + 10, end_ms).gaps
    assert until_ms - since_ms == pytest.approx(2_200, abs=200)
