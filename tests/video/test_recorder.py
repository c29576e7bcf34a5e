"""A recorder that is set up as for another machine: with TLS and a password."""

import asyncio
import subprocess

import pytest

from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.settings import Settings
from croupier.video.recorder import Recorder
from tests.deploy.support import certify
from tests.harness import until
from tests.harness.video import MediaServer, needs_video

pytestmark = needs_video

PASSWORD = "s3cret"


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    parent = tmp_path_factory.mktemp("guarded")
    cert, key = map(str, certify(parent))
    for name, text in (("right", f"{PASSWORD}\n"), ("wrong", "guess"), ("empty", "")):
        (parent / name).write_text(text)
    reading = [{"action": "api"}, {"action": "playback"}]
    guards = {
        "authInternalUsers": [
            {"user": "any", "permissions": [{"action": "publish"}]},
            {"user": "croupier", "pass": PASSWORD, "permissions": reading},
        ]
    }
    for name in ("api", "playback"):
        guards |= {f"{name}Encryption": True, f"{name}ServerCert": cert, f"{name}ServerKey": key}
    with MediaServer(parent, **guards) as server:
        video = {
            "api_url": f"https://{server.api}",
            "playback_url": f"https://{server.playback}",
            "user": "croupier",
            "password_file": "right",
            "tls_ca": "own.crt",
        }

        def ask(question, **changes):
            async def asking():
                settings = Settings.model_validate({"video": video | changes})
                async with Recorder(settings, Folder(parent)) as recorder:
                    return await question(recorder)

            return asyncio.run(asking())

        yield server, ask


def test_it_is_watched_and_gives_clips(guarded):
    server, ask = guarded

    async def first_bytes(recorder):
        if not (made := await recorder.stretches(0)):
            return None
        async with recorder.clip(made[0].start_ms, made[0].end_ms) as chunks:
            return b"".join([chunk async for chunk in chunks])[4:8]

    command = "ffmpeg -nostdin -v error -re -f lavfi -i testsrc=s=160x90:r=10 -c:v libx264 -g 10"
    command += f" -tune zerolatency -f rtsp -rtsp_transport tcp {server.publish_url}"
    with subprocess.Popen(command.split()) as camera:
        try:
            until(lambda: ask(Recorder.state).has_camera)
            assert until(lambda: ask(first_bytes)) == b"ftyp"
        finally:
            camera.kill()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"password_file": "wrong"}, "does not admit video.user and its password"),
        ({"user": None, "password_file": None}, "does not admit us without a video.user"),
        ({"password_file": "empty"}, "it is empty"),
        ({"password_file": "absent"}, "no such file"),
        ({"tls_ca": None}, "certificate that is not trusted"),
        ({"tls_ca": "right"}, "not a certificate in PEM"),
    ],
)
def test_a_fault_is_named_and_the_password_is_not(guarded, changes, cause):
    with pytest.raises(CroupierError, match=cause) as refusal:
        guarded[1](lambda recorder: recorder.stretches(0), **changes)
    assert PASSWORD not in str(refusal.value)
