import contextlib
import subprocess

from croupier.journal.reader import JournalReader
from tests.harness import until


def journalled(live, *kinds):
    with JournalReader.open(live.folder.journal) as journal:
        return [entry.event for entry in journal.entries(0, *kinds)]


def film_for(server, seconds):
    until(lambda: (made := server.stretches()) and made[-1]["duration"] >= seconds)


@contextlib.contextmanager
def filming(server, *options, size="160x90", kbps=100, sound=False):
    """A plain camera, whose rate is constant."""
    command = f"ffmpeg -nostdin -v error -re -f lavfi -i testsrc=s={size}:r=10"
    command += " -re -f lavfi -i sine=r=48000 -c:a libopus" * sound
    command += " -pix_fmt yuv420p -c:v libx264 -preset ultrafast -tune zerolatency -g 10"
    command += f" -b:v {kbps}k -maxrate {kbps}k -bufsize {kbps // 4}k -nal-hrd cbr"
    command += f" {' '.join(options)} -f rtsp -rtsp_transport tcp {server.publish_url}"
    earlier = len(server.stretches())
    with subprocess.Popen(command.split()) as camera:
        try:
            until(lambda: len(server.stretches()) > earlier)
            yield camera
        finally:
            camera.kill()
    until(lambda: not server.is_live)
