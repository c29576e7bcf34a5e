"""The installer, aimed at a folder of the test's own, and stand-ins for what systemd does."""

import contextlib
import os
import shlex
import shutil
import socket
import struct
import subprocess
import sys
from pathlib import Path

from tests.harness import until

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
PROGRAM = Path(sys.executable).with_name("croupier")
PATIENCE_S = 60


def tool(name):
    found = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin:/sbin")
    assert found, f"these tests need {name}, which scripts/test installs"
    return found


def run(*command, env=None, **options):
    options = {"stdin": subprocess.DEVNULL, "timeout": 240} | options
    environment = os.environ | (env or {})
    return subprocess.run(
        list(map(str, command)), capture_output=True, text=True, env=environment, **options
    )


def succeed(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def installer(root, part, *options):
    return [DEPLOY / "install", part, "--root", root, "--program", PROGRAM, *options]


def install(root, part, *options, **how):
    return succeed(*installer(root, part, *options), **how)


def edit(path, changes):
    text = path.read_text()
    for old, new in changes.items():
        assert old in text, f"{path} has no {old!r}"
        text = text.replace(old, str(new))
    path.write_text(text)


def certify(parent, days=365):
    """A self-signed certificate for 127.0.0.1, and its key."""
    cert, key = parent / "own.crt", parent / "own.key"
    succeed(
        *(tool("openssl"), "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"),
        *("-nodes", "-days", days, "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"),
        *("-out", cert, "-keyout", key),
    )
    return cert, key


class Service:
    """A process, with a notification socket such as systemd gives it."""

    def __init__(self, parent, *command, env=None, watchdog_s=0.3):
        self.log = Path(parent) / f"service-{os.urandom(4).hex()}.log"
        self.heard = []
        self._command = list(map(str, command))
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        self._socket.bind("")
        self._socket.setblocking(False)
        self._env = os.environ | (env or {})
        self._env["NOTIFY_SOCKET"] = "@" + self._socket.getsockname()[1:].decode()
        self._env["WATCHDOG_USEC"] = str(round(watchdog_s * 1e6)) if watchdog_s else ""

    def __enter__(self):
        with self.log.open("wb") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self.process = subprocess.Popen(
                self._command, env=self._env, cwd=self.log.parent, **streams
            )
        return self

    def __exit__(self, *_):
        self.stop()
        self._socket.close()

    def stop(self):
        """Returns the exit status."""
        self.process.terminate()
        until(lambda: self.news() is None or self.process.poll() is not None)
        return self.process.returncode

    def news(self):
        """All that the process itself has said. `heard` has its children's words too."""
        with contextlib.suppress(BlockingIOError):
            while True:
                words, [(_, _, sender)], _, _ = self._socket.recvmsg(256, 256)
                self.heard.append((struct.unpack("3i", sender)[0], words.decode()))
        return [words for pid, words in self.heard if pid == self.process.pid]

    def until(self, condition):
        until(lambda: self.news() is None or condition() or self.process.poll() is not None)
        assert condition(), self.log.read_text()

    def until_ready(self):
        self.until(lambda: "READY=1" in self.news())
        return self

    def until_fed(self):
        before = self.news().count("WATCHDOG=1")
        self.until(lambda: self.news().count("WATCHDOG=1") >= before + 2)


def unit_settings(path, key):
    lines = path.read_text().splitlines()
    return [line.removeprefix(f"{key}=") for line in lines if line.startswith(f"{key}=")]


def unit_command(root, unit, instance=""):
    """The command and environment of an installed unit, with its paths moved under `root`."""
    path = root / "etc/systemd/system" / unit
    environment = {"PATH": f"{root}/usr/local/bin:/usr/bin:/bin"}
    for file in unit_settings(path, "EnvironmentFile"):
        for line in Path(f"{root}{file}").read_text().splitlines():
            name, _, value = line.partition("=")
            environment[name] = " ".join(shlex.split(value))
    [start] = unit_settings(path, "ExecStart")
    command = []
    for word in start.replace("%i", instance).split():
        if word.startswith("$"):
            command += environment[word[1:]].split()
        else:
            command.append(f"{root}{word}" if word.startswith(("/etc/", "/var/")) else word)
    return command, environment


def start_unit(root, unit, instance=""):
    command, environment = unit_command(root, unit, instance)
    return Service(root, *command, env=environment)
