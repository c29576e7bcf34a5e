"""Running real processes, and waiting for them."""

import contextlib
import os
import random
import socket
import subprocess
import sys
import time

from tests.harness.cast import PIN


def until(condition, timeout=60, what=None):
    """Wait for a condition to be true, and return its value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what or condition}"
        time.sleep(0.005)
    return value


def free_port():
    """Below the range that the system gives to clients, so that it stays free."""
    while True:
        port = random.SystemRandom().randrange(10_000, 30_000)
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port


def croupier(*arguments, pin=PIN, **options):
    """Run the command line to its end."""
    return subprocess.run(
        [sys.executable, "-m", "croupier", *map(str, arguments)],
        capture_output=True,
        text=True,
        env={**os.environ, "CROUPIER_PIN": pin},
        **{"timeout": 120, "check": False, **options},
    )


class Started:
    """`with` starts it, and a start that fails leaves no process behind."""

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self
