"""Review's clip, from a real recorder. The camera's bars say which moment is on the screen."""

import os
import subprocess
import sys
import tempfile

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from croupier.screens.supervisor.clip import fetching
from croupier.screens.supervisor.clip.span import Span
from croupier.screens.supervisor.review import ReviewPage
from croupier.wire.queries.clips import PIECES_AT_ONCE, FindClip, ReadClip
from croupier.wire.queries.replies import Gap
from croupier.wire.times import timestamp
from tests.harness import RED_INVERSE, LiveTable, milliseconds
from tests.harness.video import needs_video
from tests.screens.filmed import BROKEN, ORDINARY, UNFILMED, filmed, open_clip, stamp_on
from tests.screens.supervisor.sitting import click
from tests.screens.supervisor.test_french import Tour
from tests.screens.support import playing, wait

pytestmark = needs_video

CLOSE_MS = 700
"""Between the clock in a frame and the recorder's time for it, on a busy machine."""
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    with filmed(tmp_path_factory.mktemp("filmed")) as studio:
        yield studio


@pytest.fixture
def live(studio):
    return studio[0]


def on_show(clip, viewer=None):
    return stamp_on((viewer or clip.viewer).picture, clip.playback.image)


def shows(clip, at, viewer=None):
    """Wait for the frame of that moment, by the player's time and then by the camera's."""
    wanted = clip.playback.span.position_of(at)
    wait(lambda: abs(clip.playback.frame_position - wanted) < CLOSE_MS - 200)
    stamp = on_show(clip, viewer)
    assert abs(stamp.at_ms - milliseconds(at)) < CLOSE_MS
    return stamp


def rows_of(timeline, kind):
    return [row for row, step in enumerate(timeline.records) if step.kind == kind]


def choose(timeline, row):
    timeline.scrollTo(index := timeline.model().index(row, 0))
    QTest.mouseClick(timeline.viewport(), LEFT, pos=timeline.visualRect(index).center())
    return timeline.records[row]


def kept_file(live):
    return next(live.folder.clips.glob(f"coup-{BROKEN}-*"))


def nameless_files():
    links = (f"/proc/self/fd/{handle}" for handle in os.listdir("/proc/self/fd"))  # noqa: PTH208
    return sum(os.path.realpath(each).endswith("(deleted)") for each in links)


def test_choosing_a_card_or_a_command_shows_that_moment(simon):
    clip = open_clip(simon, ORDINARY)
    record, timeline = simon.page.record, simon.page.record.timeline
    opened_ms = milliseconds(record.summary.opened_at)
    assert abs(on_show(clip).at_ms - (opened_ms - 5_000)) < CLOSE_MS
    assert clip.viewer.source.text().startswith("The recorder's copy.")
    cards = rows_of(timeline, "card_read")
    for number in (7, 1, 4):
        stamp = shows(clip, choose(timeline, cards[number]).at)
        assert stamp.coup == ORDINARY
        assert abs(stamp.cards - number) <= 1
    for _ in range(3):
        QTest.keyClick(timeline, Qt.Key.Key_Down)
    shows(clip, timeline.records[cards[7]].at)
    shows(clip, choose(timeline, 0).at)
    frame_at = clip.playback.span.time_at(clip.playback.frame_position)
    assert clip.viewer.time.text() == frame_at[11:23]
    QTest.keyClick(clip.viewer.bar, Qt.Key.Key_End)
    wait(lambda: clip.playback.span.end - clip.playback.frame_position < CLOSE_MS)
    assert timeline.current.kind == "confirmed"


def test_playing_marks_each_step_and_goes_on_from_one_that_is_chosen(simon):
    clip = open_clip(simon, ORDINARY)
    timeline = simon.page.record.timeline
    cards = rows_of(timeline, "card_read")
    choose(timeline, cards[5])
    click(clip, "Play")
    wait(lambda: timeline.currentIndex().row() >= cards[7])
    marked = []
    timeline.picked.connect(lambda step: marked.append(timeline.records.index(step)))
    choose(timeline, cards[0])
    wait(lambda: marked[-1] in cards[2:5])
    click(clip, "Pause")
    assert marked == sorted(marked)
    shows(clip, clip.playback.span.time_at(clip.playback.position))
    click(clip, "Play")
    simon.window.tabs.setCurrentIndex(0)
    assert not clip.playback.is_playing


def test_gaps_are_shown_as_gaps_and_played_through(simon):
    clip = open_clip(simon, BROKEN)
    viewer, timeline = clip.viewer, simon.page.record.timeline
    assert viewer.source.text().startswith("Kept copy, SHA-256 checked.")
    assert "gaps, of" in viewer.source.text()
    # A busy machine may stall the camera, and so add short ones.
    for gap in [gap for gap in clip.playback.span.gaps if gap.end - gap.start > 500][:2]:
        spot = QPoint(round(viewer.bar.x_of((gap.start + gap.end) // 2)), 6)
        assert viewer.bar.grab().toImage().pixelColor(spot).red() > 150
        QTest.mouseClick(viewer.bar, LEFT, pos=spot)
        assert viewer.picture.notice.startswith("Gap in the recording, from")
        assert viewer.time.text() == ""
    clip.playback.go_to(gap.start - 300)
    clip.playback.play()
    wait(lambda: gap.start + 500 < clip.playback.position and viewer.picture.notice)
    wait(lambda: not viewer.picture.notice)
    clip.playback.pause()
    assert shows(clip, choose(timeline, rows_of(timeline, "card_read")[4]).at).coup == BROKEN


def test_a_file_whose_first_frame_is_late_keeps_to_the_clock(simon, tmp_path):
    """As the recorder gives, if the camera had stalled at the clip's start."""
    clip = open_clip(simon, ORDINARY)
    whole, playback = clip.fetch.found.clip, clip.playback
    clip.fetch.file.save(tmp_path / "a.mp4", simon.window.link)
    simon.sees("is saved as")
    delay = "-i a.mp4 -vf setpts=PTS+3/TB -fps_mode passthrough -enc_time_base 1:1000"
    delay += " -preset ultrafast late.mp4"
    subprocess.run(["ffmpeg", "-v", "error", *delay.split()], cwd=tmp_path, check=True)
    early = timestamp(milliseconds(whole.starts_at) - 3_000)
    late = replace(whole, since=early, starts_at=early, gaps=(Gap(early, whole.starts_at, 3),))
    playback.close()
    playback.open(str(tmp_path / "late.mp4"), Span(late, 0), is_whole=True)
    wait(lambda: playback.is_ready)
    assert (playback.frame_position, clip.viewer.picture.notice) == (3_000, "")
    timeline = simon.page.record.timeline
    shows(clip, choose(timeline, rows_of(timeline, "card_read")[2]).at)
    delayed = Span(late, camera_delay_ms=400)
    assert delayed.position_of(whole.starts_at) == 3_400
    assert milliseconds(delayed.time_at(3_400)) == milliseconds(whole.starts_at)


def test_a_step_outside_the_clip_and_each_refusal_are_said(simon, studio):
    clip = open_clip(simon, ORDINARY)
    picture, timeline = clip.viewer.picture, simon.page.record.timeline
    choose(timeline, len(timeline.records) - 1)
    assert picture.notice.startswith("This step is outside the clip")
    assert on_show(clip) is None
    open_clip(simon, UNFILMED)
    assert "no recording of coup 1" in picture.notice
    assert (clip.playback.image, clip.save.isEnabled()) == (None, False)
    studio[1].stop()
    try:
        open_clip(simon, ORDINARY)
        assert "cannot be had just now" in picture.notice
    finally:
        studio[1].start()
    click(clip, "Fetch again")
    wait(lambda: on_show(clip))


# The spoilt beginning may reach the player before the whole can be checked.
@pytest.mark.qt_log_ignore("Could not open media", extend=True)
def test_an_altered_copy_is_named_and_one_spoilt_on_the_way_is_not_shown(simon, live, monkeypatch):
    path = kept_file(live)
    content = path.read_bytes()
    path.write_bytes(content + b"!")
    try:
        clip = open_clip(simon, BROKEN)
    finally:
        path.write_bytes(content)
    assert "the kept one has been altered" in clip.viewer.source.text()
    add = fetching.ClipFile.add
    monkeypatch.setattr(fetching, "BEGINNING_BYTES", 1)
    monkeypatch.setattr(
        fetching.ClipFile, "add", lambda file, it: add(file, replace(it, data=it.data[::-1]))
    )
    open_clip(simon, ORDINARY)
    assert "does not match its SHA-256" in clip.viewer.picture.notice
    assert clip.playback.image is None


def test_a_full_disk_is_said(simon, monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda: open("/dev/full", "wb"))  # noqa: PTH123, SIM115
    assert "No space left" in open_clip(simon, ORDINARY).viewer.picture.notice


def test_a_large_clip_shows_its_first_frame_before_the_rest_has_come(simon, monkeypatch):
    link, held = simon.window.link, []
    ask = link.query

    def hold_back(query, then):
        is_later = isinstance(query, ReadClip) and query.offset
        held.append((query, then)) if is_later else ask(query, then)

    monkeypatch.setattr(fetching, "BEGINNING_BYTES", 1)
    monkeypatch.setattr(link, "query", hold_back)
    record = simon.open(ReviewPage).record
    simon.window.open_coup(link, BROKEN)
    clip = wait(lambda: record.clip)
    wait(lambda: on_show(clip))
    assert clip.viewer.source.text().startswith("Fetching")
    assert not clip.save.isEnabled()
    step = choose(record.timeline, rows_of(record.timeline, "card_read")[6])
    assert clip.viewer.picture.notice.startswith("Fetching")
    monkeypatch.undo()
    for request in reversed(held):
        ask(*request)
    shows(clip, step.at)


def test_hurrying_through_coups_and_tables_mixes_and_leaves_nothing(
    live, sit, tmp_path, monkeypatch
):
    with LiveTable(tmp_path, table={"id": "table-2"}) as other:
        other.open()
        other.deal(RED_INVERSE)
        simon = sit(live, other).sign_in()
        wait(lambda: all(each.live for each in simon.window.links))
        link, waiting, before = simon.window.link, [], nameless_files()
        ask = link.query

        def count(query, then):
            waiting.append(type(query))
            assert waiting.count(FindClip) <= 1
            assert waiting.count(ReadClip) <= PIECES_AT_ONCE
            ask(query, lambda reply: (waiting.remove(type(query)), then(reply)))

        monkeypatch.setattr(link, "query", count)
        clip, page = open_clip(simon, ORDINARY), simon.page
        page.clear()
        wait(lambda: len(page.results.records) >= 4)
        for turn in range(60):
            page.results.selectRow(turn % 4)
            assert clip.playback.image is None or turn == 0
            QTest.qWait(turn % 7 * 15)
            clip.playback.play()
            if found := clip.fetch.found:
                assert (page.record.link, page.record.coup) == (link, found.clip.coup)
        assert open_clip(simon, BROKEN, link).fetch.found.clip.coup == BROKEN
        assert nameless_files() - before <= 2  # Ours, and the player's.
        clip.playback.play()
        clip.enlarge()
        click(simon.window, "Lock")
        wait(lambda: nameless_files() == before)


def test_it_is_saved_as_it_was_kept(simon, live, tmp_path):
    clip = open_clip(simon, BROKEN)
    for path, news in ((tmp_path / "a.mp4", "is saved as"), (tmp_path, "cannot be written")):
        click(clip, "MP4…")
        (chooser,) = [each for each in clip.findChildren(QFileDialog) if each.isVisible()]
        chooser.fileSelected.emit(str(path))
        chooser.close()
        simon.sees(news)
    (saved,) = tmp_path.iterdir()
    assert saved.read_bytes() == kept_file(live).read_bytes()
    assert not tmp_path.with_suffix(".draft").exists()


def test_the_larger_view_steps_and_magnifies(simon):
    clip = open_clip(simon, ORDINARY)
    timeline, picture = simon.page.record.timeline, clip.large.picture
    choose(timeline, rows_of(timeline, "card_read")[3])
    click(clip, "Enlarge")
    click(clip.larger, "Next step")
    shows(clip, timeline.current.at, clip.large)
    assert "7H was read" in clip.step.text()
    assert picture.width() > 1200
    whole = picture.grab().toImage()
    QTest.mouseClick(picture, LEFT)
    assert picture.grab().toImage() != whole
    QTest.mouseClick(picture, LEFT)
    assert picture.grab().toImage() == whole


def test_a_coup_in_play_gets_the_rest_of_its_clip_and_then_the_kept_copy(simon, live):
    with playing(live, "ada") as ada:
        live.do("new-shoe")
        coup = live.open().coup
        ada.bet(coup, red=10_00)
        clip = open_clip(simon, coup)
        assert "The coup so far" in clip.viewer.source.text()
        live.deal(RED_INVERSE)
        wait(lambda: clip.fetch.found.complete and clip.playback.is_ready)
        ended_ms = milliseconds(simon.page.record.summary.ended_at)
        assert milliseconds(clip.fetch.found.clip.until) == ended_ms + 5_000
        ada.query(coup, "Was that a seven?")
    wait(lambda: simon.page.refresh() or QTest.qWait(200) or clip.fetch.found.source == "kept")


def test_it_fits_the_smallest_window_in_french(live, sit, painted):
    simon = sit(live, language="fr").sign_in()
    simon.window.resize(1280, 720)
    live.do("call")
    clip, tour = open_clip(simon, BROKEN), Tour(simon, painted)
    clip.enlarge()
    for row in (0, 1, len(simon.page.record.timeline.records) - 1):
        simon.page.record.timeline.selectRow(row)
        tour.read(clip)
    assert tour.not_french == {}
    assert simon.window.banner.isVisible()
    assert simon.window.size().toTuple() == (1280, 720)
    assert clip.viewer.picture.height() >= 120
    assert clip.viewer.picture.geometry().bottom() < clip.viewer.bar.y()


REVIEW = """
import sys
from types import SimpleNamespace
from PySide6.QtWidgets import QApplication
from croupier.screens.supervisor.review import ReviewPage
from tests.screens.supervisor.sitting import Sitting, wait
application = QApplication([])
record = Sitting(SimpleNamespace(dir=sys.argv[1])).sign_in().open(ReviewPage).record
wait(lambda: record.summary)
print(record.clip, [name for name in sys.modules if "supervisor.clip" in name])
"""


def test_a_table_with_no_recorder_loads_none_of_it(tmp_path):
    with LiveTable(tmp_path) as plain:
        plain.open()
        command = [sys.executable, "-c", REVIEW, plain.dir]
        assert subprocess.check_output(command, text=True, timeout=120) == "None []\n"
