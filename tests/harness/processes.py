"""Running real processes, and waiting for them."""

import contextlib
import fcntl
import functools
import json
import os
import random
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.harness.cast import PIN
from tests.harness.forked import FORK_SERVER

_ports_given = set()


def until(condition, timeout=60, what=None):
    """Wait for a condition to be true, and return its value."""
    started = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - started
        assert waited < timeout, f"timed out waiting for {what or condition}"
        # Less often as the wait grows, since asking takes the processor from what is awaited.
        time.sleep(min(0.002 + waited / 10, 0.025))
    return value


def free_port():
    """Below the range that the system gives to clients, and ours until this process ends."""
    locks = _port_locks()
    while True:
        port = random.SystemRandom().randrange(10_000, 30_000)
        with socket.socket() as probe, contextlib.suppress(OSError):
            fcntl.lockf(locks, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, port)
            probe.bind(("127.0.0.1", port))
            if port not in _ports_given:
                _ports_given.add(port)
                return port


@functools.cache
def _port_locks():
    """A byte for each port, so that tests in other processes leave ours alone."""
    path = Path(tempfile.gettempdir()) / f"croupier-test-ports-{os.getuid()}"
    return os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)


def croupier(*arguments, pin=PIN, fresh=False, timeout=120, **options):
    """Run the command line to its end. With `fresh`, in a new interpreter and never a fork."""
    arguments, environment = [*map(str, arguments)], {**os.environ, "CROUPIER_PIN": pin}
    if not fresh and options.keys() <= {"input"} and FORK_SERVER.suits(environment):
        return FORK_SERVER.run(arguments, environment, timeout, **options)
    return subprocess.run(
        [sys.executable, "-m", "croupier", *arguments],
        capture_output=True,
        text=True,
        env=environment,
        timeout=timeout,
        **{"check": False, **options},
    )


def ctl(live, *words, by="simon"):
    return json.loads(croupier("ctl", live.dir, "--as", by, *map(str, words)).stdout)


def start_croupier(*arguments, log, fresh=False, **options):
    """Start the command line, with all that it says added to the file `log`."""
    arguments = [*map(str, arguments)]
    with Path(os.devnull).open("rb") as nothing, log.open("ab") as file:
        if not fresh and not options and FORK_SERVER.suits(os.environ):
            return FORK_SERVER.start(arguments, os.environ, nothing, file, file)
        command = [sys.executable, "-m", "croupier", *arguments]
        return subprocess.Popen(command, stdin=nothing, stdout=file, stderr=file, **options)


class Started:
    """`with` starts it, and a start that fails leaves no process behind."""

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self
