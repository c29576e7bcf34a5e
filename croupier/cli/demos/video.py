"""The demo's picture: MediaMTX on loopback, and a simulated camera over the table."""

import asyncio
import contextlib
import json
import secrets
import shutil
from pathlib import Path
from typing import Final, NamedTuple

from croupier.cli.demos.children import Children
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.settings import load_settings
from croupier.video.recorder import Recorder, RecorderError
from croupier.wire.address import Address

SERVER: Final = "video server"
CAMERA_WIDTH: Final = 960
CAMERA_PATIENCE_S: Final = 60
PASSWORD_FILE: Final = "secrets/video"


def require_programs() -> None:
    if missing := [name for name in ("mediamtx", "ffmpeg") if shutil.which(name) is None]:
        raise CroupierError(
            f"The picture needs {' and '.join(missing)} on the PATH. "
            "In a checkout, `scripts/demo --video` sees to that."
        )


class DemoVideo(NamedTuple):
    folder: Folder
    path: str
    rtsp: Address
    webrtc: Address
    media: Address
    hls: Address
    playback: Address
    api: Address

    @property
    def settings(self) -> str:
        return (
            f'\n[video]\npath = "{self.path}"\n'
            f'whep_url = "http://{self.webrtc}/{self.path}/whep"\n'
            f'hls_url = "http://{self.hls}/{self.path}/index.m3u8"\n'
            f'playback_url = "http://{self.playback}"\napi_url = "http://{self.api}"\n'
            f'user = "croupier"\npassword_file = "{PASSWORD_FILE}"\n'
        )

    def start(self, children: Children) -> None:
        # Any page in the user's browser can reach loopback, and the API can run commands.
        ours, cameras = secrets.token_hex(24), secrets.token_hex(24)
        config = self.folder.path / "secrets/mediamtx.yml"
        _write_secret(config, json.dumps(self._config(ours, cameras), ensure_ascii=False))
        _write_secret(self.folder.path / PASSWORD_FILE, ours)
        # Later releases listen for MoQ on every address, and 1.17 refuses that key in its file.
        children.start_program(SERVER, "mediamtx", config, environment={"MTX_MOQ": "no"})
        to = f"rtsp://camera:{cameras}@{self.rtsp}/{self.path}"
        arguments = (self.folder.path, "--to", to, "--width", CAMERA_WIDTH)
        children.start("camera", "simulators", "camera", *arguments)

    async def until_live(self) -> None:
        async with Recorder(load_settings(self.folder.settings), self.folder) as recorder:
            try:
                async with asyncio.timeout(CAMERA_PATIENCE_S):
                    while not await _has_camera(recorder):  # noqa: ASYNC110
                        await asyncio.sleep(0.05)
            except TimeoutError:
                raise CroupierError("The demo's camera sent no picture in a minute.") from None

    def _config(self, ours: str, cameras: str) -> dict[str, object]:
        users = [
            ("croupier", ours, "api playback"),
            ("camera", cameras, "publish"),
            ("any", "", "read"),
        ]
        recording = {
            "record": True,
            "recordPath": f"{self.folder.path}/recordings/%path/%s-%f",
            "recordSegmentDuration": "10m",
            "recordDeleteAfter": "1d",
        }
        return {
            "logLevel": "warn",
            "logDestinations": ["file"],
            "logFile": str(self.folder.path / f"{SERVER}.log"),
            "authInternalUsers": [
                {"user": name, "pass": word, "permissions": [{"action": a} for a in may.split()]}
                for name, word, may in users
            ],
            "rtspAddress": str(self.rtsp),
            "rtspTransports": ["tcp"],
            "webrtcAddress": str(self.webrtc),
            "webrtcLocalUDPAddress": str(self.media),
            "webrtcIPsFromInterfaces": False,
            "webrtcAdditionalHosts": [self.media.host],
            "hlsAddress": str(self.hls),
            "hlsAlwaysRemux": True,
            "playback": True,
            "playbackAddress": str(self.playback),
            "api": True,
            "apiAddress": str(self.api),
            "rtmp": False,
            "srt": False,
            "paths": {self.path: recording},
        }


async def _has_camera(recorder: Recorder) -> bool:
    with contextlib.suppress(RecorderError):
        return (await recorder.state()).has_camera
    return False


def _write_secret(path: Path, text: str) -> None:
    path.touch(0o600)
    path.write_text(text, encoding="utf-8")
