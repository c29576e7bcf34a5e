"""One evening's coups at a real table, with a real recorder and a camera that fails."""

import hashlib
import shutil
import time
import urllib.error
import urllib.request
from itertools import pairwise

import pytest
from playwright.sync_api import sync_playwright

from croupier.office import round_links
from croupier.table import events as ev
from croupier.wire import link as wire
from croupier.wire.queries import Round
from croupier.wire.queries.clips import ReadClip
from tests.documents.test_pdfs import text_of
from tests.gateway.web import browsing
from tests.harness import (
    BLACK_COULEUR,
    RED_INVERSE,
    LiveTable,
    croupier,
    ctl,
    milliseconds,
    until,
)
from tests.harness.video import READ_STAMP_JS, Camera, needs_video, stamps
from tests.office.platform import Platform, bet
from tests.video.evidence import film_for, journalled

pytestmark = needs_video

UNFILMED, ORDINARY, BROKEN = 1, 2, 3
CLOSE_MS = 700
"""Between the clock in a frame and the recorder's time for it, on a busy machine."""


@pytest.fixture(scope="module")
def live(tmp_path_factory, server):
    with LiveTable(tmp_path_factory.mktemp("clips"), video=server.settings) as table:
        table.fund("ada")
        table.open()
        table.do("cancel")
        time.sleep(5)  # Until its clip is over.
        with Camera(server) as camera:
            film_for(server, 5.5)
            table.deal(RED_INVERSE, fresh=True)
            film_for(server, 11.5)
            table.open()
            bet(table, "ada", {"on": "red", "stake": 10_00})
            camera.stop()
            time.sleep(1)  # The gap.
            camera.start()
            table.deal(RED_INVERSE, fresh=True)
            table.do("correct", coup=BROKEN, cards=BLACK_COULEUR.split(), reason="video")
            table.saved_at_once = ctl(table, "clip", BROKEN, table.log.with_name("a.mp4"))["data"]
            until(lambda: journalled(table, ev.ClipKept))
        yield table
    assert "Traceback" not in table.log.read_text()


@pytest.fixture
def kept(live):
    """The kept clip's file, which is put back as it was."""
    (path,) = live.folder.clips.iterdir()
    content = path.read_bytes()
    yield path
    path.write_bytes(content)


def link_to_round(live, lasts_s=600):
    key = Platform(live).key.encode()
    return live.api + round_links.sign(key, Round(coup=BROKEN, player="ada"), lasts_s)[0]


def get(url, **headers):
    try:
        with urllib.request.urlopen(urllib.request.Request(url, headers=headers)) as answer:
            return answer.status, answer.read()
    except urllib.error.HTTPError as refusal:
        with refusal:
            return refusal.code, refusal.read()


def test_a_clip_runs_from_five_seconds_before_to_five_after(live, tmp_path):
    clip = ctl(live, "clip", ORDINARY, file := tmp_path / "a.mp4")["data"]
    coup = ctl(live, "timeline", ORDINARY)["data"]["summary"]
    assert (clip["source"], clip["gaps"], clip["complete"]) == ("recorder", [], True)
    frames = stamps(file)
    assert abs(frames[0].at_ms - (milliseconds(coup["opened_at"]) - 5_000)) < CLOSE_MS
    assert abs(frames[-1].at_ms - (milliseconds(coup["ended_at"]) + 5_000)) < CLOSE_MS
    assert milliseconds(clip["starts_at"]) == milliseconds(coup["opened_at"]) - 5_000


def test_the_clip_of_a_coup_that_has_just_ended_waits_for_its_last_seconds(live):
    assert live.saved_at_once["complete"]
    assert live.saved_at_once["sha256"] == journalled(live, ev.ClipKept)[0].footage.sha256


def test_a_gap_is_reported_and_what_follows_it_is_there(live, tmp_path):
    clip = ctl(live, "clip", BROKEN, file := tmp_path / "a.mp4")["data"]
    times = [frame.at_ms for frame in stamps(file)]
    before, after = max(pairwise(times), key=lambda pair: pair[1] - pair[0])
    (gap,) = clip["gaps"]
    assert abs(milliseconds(gap["since"]) - before) < CLOSE_MS
    assert abs(milliseconds(gap["until"]) - after) < CLOSE_MS
    assert abs(times[-1] - milliseconds(clip["until"])) < CLOSE_MS


def test_only_the_corrected_coup_is_kept_and_it_outlasts_the_recorder(live, server, tmp_path):
    (event,) = journalled(live, ev.ClipKept)
    server.stop()
    try:
        clip = ctl(live, "clip", BROKEN, file := tmp_path / "a.mp4")["data"]
        refusal = ctl(live, "clip", ORDINARY, tmp_path / "b.mp4")
    finally:
        server.start()
    assert event.name == (BROKEN, hashlib.sha256(file.read_bytes()).hexdigest())
    assert (clip["source"], refusal["code"]) == ("kept", "recorder_offline")
    assert list(tmp_path.iterdir()) == [file]


def test_no_recording_is_said_and_is_journalled_once(live, tmp_path):
    refusal = ctl(live, "clip", UNFILMED, tmp_path / "a.mp4")
    assert (refusal["code"], "no recording of coup 1" in refusal["message"]) == (
        "no_recording",
        True,
    )
    assert journalled(live, ev.ClipLost) == [ev.ClipLost(UNFILMED, "no_recording")]


def test_what_cannot_be_saved_is_refused(live, tmp_path):
    assert ctl(live, "clip", 99, tmp_path / "a.mp4")["code"] == "not_found"
    assert ctl(live, "clip", BROKEN, tmp_path / "a.mp4", by="claire")["code"] == "wrong_role"
    for path in (tmp_path, tmp_path / "no" / "a.mp4"):
        assert "cannot be written" in ctl(live, "clip", BROKEN, path)["message"]
    unopened = wire.raw(ReadClip(sha256="0" * 64, offset=0))
    assert live.line("simon").request(wire.Query, unopened).code == "clip_expired"
    assert list(tmp_path.iterdir()) == []


def test_an_altered_clip_is_named_and_never_shown_but_an_absent_one_is_no_fault(
    live, kept, tmp_path
):
    assert "1 match the journal, 0 are not here" in croupier("verify", live.dir).stdout
    kept.write_bytes(kept.read_bytes()[:-1] + b"!?")
    verdict = croupier("verify", live.dir)
    assert (verdict.returncode, kept.name in verdict.stderr) == (1, True)
    clip = ctl(live, "clip", BROKEN, tmp_path / "a.mp4")["data"]
    assert (clip["source"], clip["kept_copy"]) == ("recorder", "altered")
    assert b"has been altered" in get(link := link_to_round(live))[1]
    assert get(f"{link}&clip")[0] == 404
    kept.unlink()
    verdict = croupier("verify", live.dir)
    assert (verdict.returncode, "0 match the journal, 1 are not" in verdict.stdout) == (0, True)


def test_a_rounds_link_gives_any_part_of_its_clip_until_it_expires(live, kept):
    part = get(f"{link_to_round(live)}&clip", Range="bytes=100-199")
    assert part == (206, kept.read_bytes()[100:200])
    assert get(f"{link_to_round(live, -1)}&clip")[0] == 410
    assert get(f"{link_to_round(live)[:-5]}&clip")[0] == 403


def test_a_rounds_page_plays_its_clip_in_step_with_the_clock_after_the_gap(live):
    footage = journalled(live, ev.ClipKept)[0].footage
    with sync_playwright() as playwright, browsing.launch(playwright) as browser:
        desk = browsing.Seat(browser)
        desk.page.goto(link_to_round(live))
        video = desk.page.locator("video")
        for at_ms in (footage.until_ms - 2_000, footage.since_ms + 2_000):
            seek = """(video, to) => new Promise((done) => {
              video.onseeked = done;
              video.currentTime = to;
            })"""
            video.evaluate(seek, (at_ms - footage.starts_ms) / 1000)
            until(lambda at=at_ms: abs(video.evaluate(READ_STAMP_JS)["at_ms"] - at) < CLOSE_MS)
        text = desk.page.inner_text("main")
        assert footage.sha256 in text
        assert "Gap in the recording" in text
        assert desk.barriers() == []


def test_the_coups_record_names_the_hash_and_the_gap(live, tmp_path):
    ctl(live, "pdf", BROKEN, file := tmp_path / "a.pdf", "--player", "ada")
    text = text_of(file)
    assert journalled(live, ev.ClipKept)[0].footage.sha256 in text
    assert "The recording has 1 gap" in text


def test_a_backup_leaves_the_clips_out_and_is_restored_without_them(live, tmp_path):
    backup, restored = tmp_path / "backup.db", tmp_path / "restored"
    assert croupier("backup", live.dir, backup).returncode == 0
    assert b"ftypisom" not in backup.read_bytes()
    assert croupier("restore", backup, restored).returncode == 0
    assert "1 are not here" in croupier("verify", restored).stdout
    shutil.copytree(live.folder.clips, restored / "clips")
    assert "1 match the journal" in croupier("verify", restored).stdout
