"""The picture on the page, from a real MediaMTX."""

import contextlib
import json
import re
import signal
import subprocess
import time

import pytest
from playwright.sync_api import expect

from tests.gateway.support import get
from tests.gateway.web.browsing import DESKTOP, PHONE
from tests.gateway.web.network import MediaNetwork
from tests.gateway.web.places import ready, restart
from tests.gateway.web.test_geometry import FAULTS, SPOTS, at_each_size
from tests.harness import RED_COULEUR, LiveTable, free_port, until
from tests.harness.video import READ_STAMP_JS, Camera, MediaServer, needs_video

pytestmark = needs_video

ON_SHOW = "#video .is-on-show"
WHEN_FIRST_DRAWN = f"""() => {{
  const watch = new MutationObserver(() => {{
    const isPaid = document.querySelector("#balance").textContent !== "€990.00";
    if (!isPaid && !document.querySelector("#rows:not(.is-past) [data-card]")) return;
    window.frameOnShow = ({READ_STAMP_JS})(document.querySelector("{ON_SHOW}"));
    watch.disconnect();
  }});
  watch.observe(document.body, {{ childList: true, subtree: true }});
}}"""
KEEP_PEER = """RTCPeerConnection = class extends RTCPeerConnection {
  constructor() { super(); window.peer = this; }
}"""
CAMERA_MS = 300
"""What a busy machine may add before MediaMTX has a frame, which the page cannot know."""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with MediaServer(tmp_path_factory.mktemp("video"), on_path={"record": False}) as media:
        yield media


@pytest.fixture(scope="module")
def filmed(tmp_path_factory, server):
    settings = {"table": {"countdown_s": 600}, "video": server.settings}
    with (
        LiveTable(tmp_path_factory.mktemp("filmed"), **settings) as table,
        Camera(server, ready(table)) as table.camera,
    ):
        yield table


@pytest.fixture
def table(filmed):
    filmed.attempt("void", reason="left in play")
    filmed.do("new-shoe")
    return filmed


@pytest.fixture
def ada(tab):
    """Not seated yet. A browser complains of each request that fails, which is no fault here."""
    seat = tab(DESKTOP)
    seat.asked = []
    seat.page.on("request", lambda request: seat.asked.append(request.url))
    yield seat
    seat.page.unroute_all(behavior="ignoreErrors")
    seat.errors[:] = [error for error in seat.errors if "Failed to load resource" not in error]


def sees(seat, state):
    expect(seat("#video")).to_have_attribute("data-state", re.compile(state), timeout=45_000)


def readers(server):
    state = json.loads(get(f"http://{server.api}/v3/paths/get/{server.path}")[2])
    return [reader["type"].lower() for reader in state["readers"]]


def sit_down(seat, table, name):
    table.fund(name)
    return seat.join(table.url, table.token(name))


@contextlib.contextmanager
def camera_with_sound(tmp_path):
    options = """-v error -re -f lavfi -i testsrc=s=160x90:r=10 -re -f lavfi -i sine -g 10
        -c:v libx264 -pix_fmt yuv420p -preset ultrafast -tune zerolatency -c:a libopus
        -f rtsp -rtsp_transport tcp"""
    turn = {"url": f"turn:127.0.0.1:{free_port()}", "username": "ada", "password": 'a,"b'}
    ice = {"webrtcICEServers2": [turn | {"clientOnly": True}]}
    with MediaServer(tmp_path, on_path={"record": False}, **ice) as server:
        command = ["ffmpeg", "-nostdin", *options.split(), server.publish_url]
        with subprocess.Popen(command) as ffmpeg:
            try:
                until(lambda: server.is_live)
                yield server
            finally:
                ffmpeg.kill()


def test_whep_plays_and_saving_data_stops_it_for_good(table, server, ada):
    ada.join(table.url)
    sees(ada, "whep")
    assert ada(ON_SHOW).evaluate(READ_STAMP_JS)
    assert ada.barriers() == []
    assert "webrtcsession" in readers(server)
    ada("#save-data").click()
    ada.shows("#video-note", "The picture is off, to save data.")
    until(lambda: "webrtcsession" not in readers(server))
    ada.asked.clear()
    ada.page.reload()
    sees(ada, "off")
    table.deal(RED_COULEUR)
    ada.cards_are(RED_COULEUR)
    assert [url for url in ada.asked if not url.startswith(table.url) or "vendor" in url] == []
    ada("#save-data").click()
    sees(ada, "whep")


def test_it_falls_back_to_hls_and_climbs_back_to_whep(table, server, ada):
    with MediaNetwork(server, ada) as network:
        network.is_open = False
        ada.join(table.url)
        sees(ada, "hls")
        assert ada(ON_SHOW).evaluate(READ_STAMP_JS)
        network.is_open = True
        sees(ada, "whep")
        expect(ada("#video video")).to_have_count(1)
        network.is_open = False
        sees(ada, "hls")


@pytest.mark.parametrize("way", ["whep", "hls"])
def test_a_frozen_picture_is_lost_and_holds_back_nothing(table, server, ada, way):
    if way == "hls":
        ada.page.route(server.settings["whep_url"], lambda route: route.abort())
    ada.join(table.url)
    sees(ada, way)
    table.camera.process.send_signal(signal.SIGSTOP)
    try:
        table.deal(RED_COULEUR)
        ada.cards_are(RED_COULEUR)
        ada.shows("#video-note", containing="No picture for now")
        ada.shows("#speech", containing="No picture for now")
        assert (ada(ON_SHOW).count(), ada("#video-badge").inner_text()) == (0, "")
    finally:
        table.camera.process.send_signal(signal.SIGCONT)
    sees(ada, way)


def test_it_comes_back_after_the_server_does_and_moves_no_spot(table, server, ada):
    def places():
        found = {}
        for size in at_each_size(ada):
            assert ada.page.evaluate(FAULTS) == [], size
            found[size] = ada.page.evaluate(SPOTS)
        return found

    sit_down(ada, table, "ada")
    table.open()
    ada.bet(red=10)
    sees(ada, "whep")
    at_first = places()
    server.stop(signal.SIGKILL)
    try:
        sees(ada, "lost")
        assert places() == at_first
    finally:
        server.start()
    sees(ada, "whep")
    table.deal(RED_COULEUR)
    ada.shows("#balance", "€1,010.00")
    assert places() == at_first
    ada("#save-data").click()
    assert places() == at_first


def wins_no_sooner_than_the_picture(seat, table):
    seat.bet(red=10)
    seat.shows("#balance", "€990.00")
    seat.page.evaluate(WHEN_FIRST_DRAWN)
    table.do("close")
    expect(seat.spot("red")).to_be_disabled()
    dealt_at_ms = time.time() * 1000
    table.scan(RED_COULEUR)
    table.do("confirm")
    seat.shows("#balance", "€1,010.00")
    assert seat.page.evaluate("frameOnShow.at_ms") > dealt_at_ms - CAMERA_MS


def test_cards_and_money_wait_for_a_slow_whep(table, server, ada):
    with MediaNetwork(server, ada) as network:
        network.delay_s = 2
        ada.page.route(server.settings["hls_url"], lambda route: route.abort())
        sit_down(ada, table, "bea")
        table.open()
        sees(ada, "whep")
        ada.shows("#detail", re.compile("Picture [23] s late: go by the countdown"))
        wins_no_sooner_than_the_picture(ada, table)


def test_cards_and_money_wait_for_hls(table, server, ada):
    ada.page.route(server.settings["whep_url"], lambda route: route.abort())
    sit_down(ada, table, "cleo")
    table.open()
    sees(ada, "hls")
    wins_no_sooner_than_the_picture(ada, table)


@pytest.mark.parametrize("way", ["whep", "hls"])
def test_it_starts_muted_and_can_be_heard(tmp_path, ada, way):
    with camera_with_sound(tmp_path) as server:
        old = {"gateway": {"video_url": server.settings["hls_url"]}}
        with LiveTable(tmp_path, **({"video": server.settings} if way == "whep" else old)) as table:
            ada.page.add_init_script(KEEP_PEER)
            ada.join(table.url)
            sees(ada, way)
            if way == "whep":
                (turn,) = ada.page.evaluate("peer.getConfiguration().iceServers")
                assert (turn["username"], turn["credential"]) == ("ada", 'a,"b')
            expect(ada(ON_SHOW)).to_have_js_property("muted", True)
            ada("#sound").click()
            expect(ada(ON_SHOW)).to_have_js_property("muted", False)
            has_sound = "v => v.srcObject?.getAudioTracks().length ?? v.webkitAudioDecodedByteCount"
            until(lambda: ada(ON_SHOW).evaluate(has_sound))
            expect(ada(ON_SHOW)).to_have_js_property("paused", False)
            ada.page.goto("about:blank")


def test_a_page_older_than_the_camera_asks_to_be_reloaded(tmp_path, filmed, server, ada):
    with LiveTable(tmp_path) as table:
        ada.page.set_viewport_size(PHONE)
        ada.join(table.url)
        expect(ada("#video")).to_be_hidden()
        restart(table, video=server.settings)
        ada.shows("#video-note", "Reload the page to see the picture.")
        ada.page.reload()
        ada.errors.clear()
        sees(ada, "whep")
        ada.page.goto("about:blank")


def recorded(tmp_path, seat, name, options=""):
    """The `[gateway]` of a table whose `video_url` is a recording, which the test itself serves."""
    film = "ffmpeg -v error -f lavfi -i testsrc=s=160x90:r=10:d=60 -pix_fmt yuv420p -g 10"
    subprocess.run([*film.split(), *options.split(), tmp_path / name], check=True)
    seat.page.route(
        "https://video.test/*",
        lambda route: route.fulfill(path=tmp_path / route.request.url.rpartition("/")[2]),
    )
    return {"video_url": f"https://video.test/{name}", "video_delay_ms": 4000}


@pytest.mark.parametrize(("name", "way"), [("a.mp4", "file"), ("a.m3u8", "hls")])
def test_a_video_url_with_no_dates_is_as_late_as_the_setting_says(tmp_path, ada, name, way):
    with LiveTable(tmp_path, gateway=recorded(tmp_path, ada, name)) as table:
        ada.join(table.url)
        sees(ada, way)
        ada.shows("#video-badge", "4 s late")
        ada.page.goto("about:blank")


def test_a_playlist_that_has_stopped_growing_is_never_shown(tmp_path, ada):
    stale = recorded(tmp_path, ada, "a.m3u8", "-hls_time 1 -hls_flags omit_endlist")
    with LiveTable(tmp_path, video={"hls_url": stale["video_url"]}) as table:
        ada.join(table.url)
        until(lambda: ada("#video video").evaluate("video => video.played.length"))
        until(lambda: ada("#video video").evaluate("v => v.played.end(0) - v.played.start(0) > 1"))
        assert ada(ON_SHOW).count() == 0
        ada.page.goto("about:blank")
