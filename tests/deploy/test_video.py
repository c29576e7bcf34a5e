"""MediaMTX as the installer sets it up, but moved to loopback, behind the real nginx."""

import asyncio
import base64
import http.client
import json
import re
import shutil
import tomllib
from types import SimpleNamespace
from urllib.parse import urljoin, urlsplit

import psutil
import pytest

from croupier.folder import Folder
from croupier.settings import load_settings
from croupier.video.recorder import Recorder
from tests.deploy.proxy import proxy
from tests.deploy.support import edit, install, run, start_unit
from tests.harness import free_port, until
from tests.harness.video import needs_video, stamps
from tests.simulators import running as simulator

pytestmark = needs_video

PORTS = {"rtsp": 8554, "webrtc": 8889, "media": 8189, "hls": 8888, "api": 9997, "playback": 9996}
CONFIG = "etc/croupier/video/mediamtx.yml"
# It names no candidate, so the server sends nothing anywhere.
OFFER = """v=0
o=- 1 1 IN IP4 127.0.0.1
s=-
t=0 0
a=group:BUNDLE 0
{padding}m=video 9 UDP/TLS/RTP/SAVPF 96
c=IN IP4 0.0.0.0
a=mid:0
a=ice-ufrag:test
a=ice-pwd:0123456789abcdef01234567
a=fingerprint:sha-256 {fingerprint}
a=setup:actpass
a={direction}
a=rtcp-mux
a=rtpmap:96 H264/90000
a=fmtp:96 level-asymmetry-allowed=1;packetization-mode=1;profile-level-id=42e01f
"""
CANDIDATE = """a=ice-ufrag:test
a=ice-pwd:0123456789abcdef01234567
m=video 9 UDP/TLS/RTP/SAVPF 96
a=mid:0
a=candidate:1 1 udp 1 127.0.0.1 {port} typ host
"""


def password(root, name):
    return (root / f"etc/croupier/video/{name}.password").read_text().strip()


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    """The camera of `salon` is sending, and that of `idle` is not."""
    root = tmp_path_factory.mktemp("video")
    install(root, "table", "--id", "salon")
    said = install(root, "video", "--id", "salon,idle", "--name", "127.0.0.1")
    at = {name: f"127.0.0.1:{free_port()}" for name in PORTS}
    shipped = (root / CONFIG).read_text()
    edit(root / CONFIG, {re.search(rf"\S*:{PORTS[n]}\S*", shipped)[0]: at[n] for n in PORTS})
    edit(root / CONFIG, {"FromInterfaces: true": "FromInterfaces: false"})
    studio = SimpleNamespace(root=root, said=said, shipped=shipped, **at)
    to = f"rtsp://camera:{password(root, 'camera-salon')}@{studio.rtsp}/salon"
    no_gateway = f"server 127.0.0.1:{free_port()};"
    with (
        start_unit(root, "croupier-video.service") as server,
        simulator.running("simulators", "camera", "--to", to, "--width=320", "--fps=10"),
        proxy(root, lambda _: no_gateway, webrtc=studio.webrtc, hls=studio.hls) as studio.site,
    ):
        studio.server, studio.public = server, f"https://127.0.0.1:{studio.site.secure}"
        server.until(lambda: "is publishing to path 'salon'" in server.log.read_text())
        yield studio


def ask(studio, method, url, body=None, *, by=None, headers=()):
    headers, (scheme, host, path, query, _) = dict(headers), urlsplit(url)
    if by:
        headers["Authorization"] = "Basic " + base64.b64encode(":".join(by).encode()).decode()
    connection = (
        http.client.HTTPSConnection(host, context=studio.site.trust, timeout=60)
        if scheme == "https"
        else http.client.HTTPConnection(host, timeout=60)
    )
    try:
        connection.request(method, f"{path}?{query}" if query else path, body, headers)
        response = connection.getresponse()
        response.body = response.read()
        return response
    finally:
        connection.close()


def offer(studio, url, *, headers=(), **options):
    """As long as a browser's."""
    direction = "sendonly" if url.endswith("whip") else "recvonly"
    padding, fingerprint = "a=tool:padding\n" * 700, ":".join(["AB"] * 32)
    body = OFFER.format(direction=direction, padding=padding, fingerprint=fingerprint)
    headers = {"Content-Type": "application/sdp", **dict(headers)}
    return ask(studio, "POST", url, body.replace("\n", "\r\n"), headers=headers, **options)


def api(studio, route):
    table = ("croupier", password(studio.root, "croupier"))
    return json.loads(ask(studio, "GET", f"http://{studio.api}/v3/{route}", by=table).body)


def send_by_rtsp(studio, path, by=None):
    url = f"rtsp://{':'.join(by) + '@' if by else ''}{studio.rtsp}/{path}"
    source = ("-f", "lavfi", "-i", "color=size=64x64:duration=0.2", "-c:v", "libx264")
    return run("ffmpeg", "-v", "error", *source, "-f", "rtsp", "-rtsp_transport", "tcp", url)


def strangers(studio):
    """Everyone but the camera of `salon`."""
    return [
        None,
        ("camera", "wrong"),
        ("camera", password(studio.root, "camera-idle")),
        ("croupier", password(studio.root, "croupier")),
    ]


async def refusals(attempt, everyone):
    """Together, since the server makes each wait."""
    return await asyncio.gather(*(asyncio.to_thread(attempt, each) for each in everyone))


async def test_by_rtsp_only_a_tables_own_camera_may_publish(studio):
    source = api(studio, "paths/get/salon")["source"]
    for done in await refusals(lambda by: send_by_rtsp(studio, "salon", by), strangers(studio)):
        assert "401 Unauthorized" in done.stderr
    assert api(studio, "paths/get/salon")["source"] == source
    own = ("camera", password(studio.root, "camera-idle"))
    assert send_by_rtsp(studio, "idle", own).returncode == 0
    assert send_by_rtsp(studio, "unlisted", own).returncode != 0


@pytest.mark.parametrize("way", ["direct", "proxy"])
async def test_by_whip_only_a_tables_own_camera_may_publish(studio, way):
    base = f"{studio.public}/video" if way == "proxy" else f"http://{studio.webrtc}"
    local = {"X-Forwarded-For": "127.0.0.1"}
    answers = await refusals(
        lambda by: offer(studio, f"{base}/salon/whip", by=by, headers=local), strangers(studio)
    )
    assert [each.status for each in answers] == [401] * 4
    as_obs_does = {"Authorization": f"Bearer camera:{password(studio.root, 'camera-idle')}"}
    answer = offer(studio, f"{base}/idle/whip", headers=as_obs_does)
    assert answer.status == 201
    assert ask(studio, "DELETE", urljoin(base, answer.getheader("Location"))).status == 200


def test_nothing_else_listens_and_only_two_ports_face_the_network(studio):
    sockets = psutil.Process(studio.server.process.pid).net_connections()
    listening = {f"{each.laddr.ip}:{each.laddr.port}" for each in sockets if not each.raddr}
    assert listening == {getattr(studio, name) for name in PORTS}
    addresses = dict(re.findall(r'^(\w+Address): "?([^"\s]+)', studio.shipped, re.MULTILINE))
    facing = {key for key, value in addresses.items() if not value.startswith("127.0.0.1:")}
    assert facing == {"rtspAddress", "webrtcLocalUDPAddress"}


async def test_the_api_and_the_recordings_are_closed_to_players_and_cameras(studio):
    camera = ("camera", password(studio.root, "camera-salon"))
    requests = [
        ("GET", f"http://{studio.api}/v3/paths/list"),
        ("DELETE", f"http://{studio.api}/v3/config/paths/delete/salon"),
        ("GET", f"http://{studio.playback}/list?path=salon"),
        ("GET", f"http://{studio.playback}/get?path=salon&start=2026-01-01T00:00:00Z&duration=1"),
    ]
    attempts = [(request, by) for request in requests for by in (None, camera)]
    answers = await refusals(lambda each: ask(studio, *each[0], by=each[1]), attempts)
    assert {each.status for each in answers} == {401}


@pytest.mark.parametrize(
    "path", ["v3/paths/list", "list?path=salon", "salon/", "salon/publish", "salon/whep/../publish"]
)
def test_the_proxy_passes_nothing_else_to_the_server(studio, path):
    """It goes to the gateway instead, which is down."""
    assert ask(studio, "GET", f"{studio.public}/video/{path}").status == 502


def test_a_whep_session_is_made_amended_and_ended_through_the_proxy(studio):
    answer = offer(studio, f"{studio.public}/video/salon/whep")
    assert answer.status == 201
    assert studio.media.replace(":", " ") in answer.body.decode()
    location = answer.getheader("Location")
    assert re.fullmatch(r"/video/salon/whep/[0-9a-f-]{36}", location)
    fragment = CANDIDATE.format(port=free_port()).replace("\n", "\r\n")
    kind = {"Content-Type": "application/trickle-ice-sdpfrag"}
    assert ask(studio, "PATCH", studio.public + location, fragment, headers=kind).status == 204
    assert ask(studio, "DELETE", studio.public + location).status == 200
    assert ask(studio, "DELETE", studio.public + location).status == 404
    log = studio.site.logs / "croupier.log"
    until(lambda: "DELETE /video/whep 404" in log.read_text())
    assert location[-36:] not in log.read_text()


def test_low_latency_hls_plays_through_the_proxy(studio):
    base = f"{studio.public}/video/salon/"
    index = until(lambda: (got := ask(studio, "GET", base + "index.m3u8")).status == 200 and got)
    assert index.getheader("Access-Control-Allow-Origin") == "*"
    playlist = base + index.body.decode().split()[-1]
    listed = ask(studio, "GET", playlist).body.decode()
    # The server holds this request until it has that segment, if the query reaches it.
    first = int(re.search(r"MEDIA-SEQUENCE:(\d+)", listed)[1])
    awaited = first + listed.count("#EXTINF") + 1
    listed = ask(studio, "GET", f"{playlist}?_HLS_msn={awaited}&_HLS_part=0").body.decode()
    assert f"seg{awaited - 1}.mp4" in listed
    names = re.search(r'MAP:URI="(.+?)"', listed)[1], re.findall(r"^\w+\.mp4", listed, re.M)[-1]
    (film := studio.root / "segment.mp4").write_bytes(
        b"".join(ask(studio, "GET", base + name).body for name in names)
    )
    assert stamps(film)[0].cards == 0


def test_the_table_reaches_its_recordings_with_the_settings_that_were_printed(studio):
    folder = Folder(studio.root / "var/lib/croupier/salon")
    block = re.search(r"\[video]\n(.+\n)+", studio.said)[0]
    assert tomllib.loads(block)["video"]["whep_url"] == "https://127.0.0.1/video/salon/whep"
    with folder.settings.open("a") as settings:
        settings.write(block)
    edit(folder.settings, {"127.0.0.1:9996": studio.playback, "127.0.0.1:9997": studio.api})

    async def look():
        async with Recorder(load_settings(folder.settings), folder) as recorder:
            state = await recorder.state()
            configuration = await recorder.configuration(state.conf_name)
            return await recorder.stretches(1) and (state.has_camera, configuration.retention_s)

    assert until(lambda: asyncio.run(look())) == (True, 7 * 86_400)
    assert list((studio.root / "var/lib/croupier-video/salon").iterdir())


def test_a_table_is_added_and_a_password_changed_without_cutting_the_picture(studio):
    source = api(studio, "paths/get/salon")["source"]
    old = ("camera", password(studio.root, "camera-idle"))
    (studio.root / "etc/croupier/video/camera-idle.password").unlink()
    install(studio.root, "video", "--id", "idle,third")
    until(lambda: "name" in api(studio, "paths/get/third"))
    for path in ("idle", "third"):
        new = ("camera", password(studio.root, f"camera-{path}"))
        assert send_by_rtsp(studio, path, new).returncode == 0
    assert "401 Unauthorized" in send_by_rtsp(studio, "idle", old).stderr
    assert api(studio, "paths/get/salon")["source"] == source


def test_the_simulated_camera_says_that_its_password_is_wrong_and_does_not_show_it(studio):
    to = f"rtsp://camera:mistaken@{studio.rtsp}/salon"
    status, _, errors = simulator.run("simulators", "camera", "--to", to, "--width=320")
    assert status == 1
    assert errors == f"rtsp://{studio.rtsp}/salon refused the camera's name or password.\n"


def test_running_it_again_keeps_the_retention_the_passwords_and_changes_by_hand(tmp_path):
    said = install(tmp_path, "video", "--keep-days=30", "--mediamtx", shutil.which("mediamtx"))
    edit(tmp_path / CONFIG, {'"table-1": {}': "table-1:\n    maxReaders: 500"})
    files = list((tmp_path / "etc/croupier/video").iterdir())
    before = [path.read_text() for path in files]
    said += install(tmp_path, "video", "--id", "table-1")
    assert [path.read_text() for path in files] == before
    assert "recordDeleteAfter: 30d" in (config := (tmp_path / CONFIG).read_text())
    for name in ("croupier", "camera-table-1"):
        assert password(tmp_path, name) not in said + config
    assert sorted(path.stat().st_mode & 0o777 for path in files) == [0o600, 0o600, 0o640]
