"""A real MediaMTX on loopback, the simulated camera, and the reading of its bars."""

import json
import os
import shutil
import signal
import subprocess
import sys
import urllib.error
import urllib.request

import pytest

from simulators.camera import bars
from tests.harness import Started, free_port, until

MISSING = [name for name in ("mediamtx", "ffmpeg") if not shutil.which(name)]

LACKING = f"needs {' and '.join(MISSING)}"

needs_video = pytest.mark.skipif(bool(MISSING) and not os.environ.get("CI"), reason=LACKING)
"""In CI a test that bears it is never skipped, and so fails without them."""


class MediaServer(Started):
    """It records `path`, and asks for no credential. It can be stopped and started again.

    Keywords are MediaMTX's settings, and `on_path` has those of the path. `settings` is the
    table's `[video]`.
    """

    def __init__(self, parent, path="table-1", *, on_path=(), **overrides):
        self.path, self._process = path, None
        self.recordings = parent / "recordings"
        self.config, self.log = parent / "mediamtx.yml", parent / "mediamtx.log"
        self.rtsp, self.webrtc, self.hls, self.playback, self.api, self.media = (
            f"127.0.0.1:{free_port()}" for _ in range(6)
        )
        self.publish_url = f"rtsp://{self.rtsp}/{path}"
        self.settings = {
            "path": path,
            "whep_url": f"http://{self.webrtc}/{path}/whep",
            "hls_url": f"http://{self.hls}/{path}/index.m3u8",
            "playback_url": f"http://{self.playback}",
            "api_url": f"http://{self.api}",
        }
        recording = {
            "record": True,
            "recordPath": f"{self.recordings}/%path/%Y-%m-%d_%H-%M-%S-%f",
            "recordPartDuration": "200ms",
        }
        config = {
            "rtspAddress": self.rtsp,
            "rtspTransports": ["tcp"],
            "rtmp": False,
            "srt": False,
            "hlsAddress": self.hls,
            "webrtcAddress": self.webrtc,
            "webrtcLocalUDPAddress": self.media,
            "webrtcIPsFromInterfaces": False,
            "webrtcAdditionalHosts": ["127.0.0.1"],
            "playback": True,
            "playbackAddress": self.playback,
            "api": True,
            "apiAddress": self.api,
            "paths": {path: recording | dict(on_path)},
        }
        self.config.write_text(json.dumps(config | overrides))

    def __exit__(self, *_):
        self.stop(signal.SIGKILL)

    def start(self):
        with self.log.open("wb") as log:
            self._process = process = subprocess.Popen(
                ["mediamtx", self.config],
                stdout=log,
                stderr=log,
                env=os.environ | {"MTX_MOQ": "no"},
            )
        until(lambda: "[API] listener" in self.log.read_text() or process.poll() is not None)
        assert process.poll() is None, self.log.read_text()

    def send_signal(self, how):
        self._process.send_signal(how)

    def stop(self, how=signal.SIGTERM):
        if self._process:
            self.send_signal(how)
            self._process.wait(60)

    @property
    def is_live(self):
        return _get(f"http://{self.api}/v3/paths/get/{self.path}", {}).get("ready", False)

    def stretches(self):
        """What is recorded so far: each has a `start` and a `duration`."""
        return _get(f"http://{self.playback}/list?path={self.path}", [])


class Camera(Started):
    """`croupier-sim camera`, filming a `LiveTable` or else an empty felt.

    `start` waits until the server has the picture, and `stop` until it has lost it.
    """

    def __init__(self, server, table=None, *, width=320, fps=15):
        self._server, self.process = server, None
        self.log = server.config.with_name("camera.log")
        folder = [table.dir] if table else []
        self._arguments = [*folder, "--to", server.publish_url, "--width", width, "--fps", fps]

    def __exit__(self, *_):
        if self.process:
            self.process.terminate()
            self.process.wait(60)

    def start(self):
        command = [sys.executable, "-m", "simulators", "camera", *map(str, self._arguments)]
        with self.log.open("ab") as log:
            self.process = process = subprocess.Popen(command, stderr=log)
        until(lambda: self._server.is_live or process.poll() is not None)
        assert process.poll() is None, self.log.read_text()

    def stop(self):
        self.__exit__()
        until(lambda: not self._server.is_live)


def stamps(source, *, frames=None):
    """The `Stamp` of each frame of a file or a stream, or None where its bars are unreadable."""
    transport = ["-rtsp_transport", "tcp"] if str(source).startswith("rtsp:") else []
    strip = f"format=gray,crop=iw:1:0:ih*0.99,scale={bars.COUNT}:1:flags=neighbor"
    command = ["ffmpeg", "-v", "error", "-analyzeduration", "1", *transport, "-i", source]
    command += ["-fps_mode", "passthrough", "-vf", strip, "-frames:v", str(frames or 10**9)]
    read = subprocess.run([*command, "-f", "rawvideo", "-"], capture_output=True, timeout=120)
    assert read.returncode == 0, read.stderr.decode()
    rows = (read.stdout[at : at + bars.COUNT] for at in range(0, len(read.stdout), bars.COUNT))
    return [bars.from_bars([level > 127 for level in row]) for row in rows]


READ_STAMP_JS = """(video) => {
  const context = new OffscreenCanvas(64, 1).getContext("2d", { willReadFrequently: true });
  context.imageSmoothingEnabled = false;
  const row = Math.floor(video.videoHeight * 0.99);
  context.drawImage(video, 0, row, video.videoWidth, 1, 0, 0, 64, 1);
  const { data } = context.getImageData(0, 0, 64, 1);
  let bar = 0;
  const [at_ms, coup, cards, check] = [42, 8, 6, 8].map((width) => {
    let value = 0;
    for (let bit = 0; bit < width; bit++) value = 2 * value + (data[4 * bar++ + 1] > 127);
    return value;
  });
  return check === (at_ms + coup + cards + 1) % 251 ? { at_ms, coup, cards } : null;
}"""
"""The same, of the frame that a `<video>` shows."""


def _get(url, otherwise):
    try:
        with urllib.request.urlopen(url, timeout=10) as answer:
            return json.load(answer)
    except urllib.error.HTTPError as refusal:
        refusal.close()
    except OSError:
        pass
    return otherwise
