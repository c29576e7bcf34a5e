"""`croupier` as a process forked from `fork_server.py`, which spares it a second of imports."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

_READ_WHEN_USED = ("CROUPIER_PIN", "PYTEST_CURRENT_TEST", "QT_")
"""How the names begin of the variables that nothing reads while the server loads."""


class Forked:
    """As much of `subprocess.Popen` as a process with no pipes needs."""

    def __init__(self, arguments, reports):
        self.args, self.returncode, self._reports = arguments, None, reports
        self.pid = int(reports.recv(16))

    def wait(self, timeout=None):
        if self.returncode is None:
            self._reports.settimeout(timeout)
            try:
                self.returncode = int(self._reports.recv(16))
            except (TimeoutError, BlockingIOError):
                raise subprocess.TimeoutExpired(self.args, timeout) from None
            self._reports.close()
        return self.returncode

    def poll(self):
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self.wait(0)
        return None

    def send_signal(self, number):
        if self.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


class ForkServer:
    """Used only within `serving`, so benchmarks and pictures start their processes afresh."""

    def __init__(self):
        self._environment = self._process = self._requests = None

    @contextlib.contextmanager
    def serving(self):
        """The server itself starts with the first request."""
        self._environment = _at_load(os.environ)
        try:
            yield
        finally:
            if self._process:
                self._requests.close()
                self._process.wait()
            self._environment = self._process = self._requests = None

    def suits(self, environment):
        """Python and libraries read some variables as they load, so a change needs a new start."""
        return sys.platform == "linux" and _at_load(environment) == self._environment

    def start(self, arguments, environment, stdin, stdout, stderr):
        if self._process is None:
            self._launch()
        request = {
            "arguments": arguments,
            "cwd": str(Path.cwd()),
            "env": dict(environment),
        }
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            files = [each.fileno() for each in (stdin, stdout, stderr, theirs)]
            socket.send_fds(self._requests, [json.dumps(request).encode()], files)
        return Forked(arguments, ours)

    def run(self, arguments, environment, timeout, input=""):
        """As `subprocess.run` does, with the output captured as text."""
        with contextlib.ExitStack() as stack:
            files = [stack.enter_context(tempfile.TemporaryFile("w+")) for _ in range(3)]
            files[0].write(input)
            files[0].seek(0)
            process = self.start(arguments, environment, *files)
            try:
                process.wait(timeout)
            finally:
                process.kill()
                process.wait()
            for file in files:
                file.seek(0)
            output, errors = (file.read() for file in files[1:])
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    def _launch(self):
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        server = Path(__file__).with_name("fork_server.py")
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", server, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=self._environment | {"OPENBLAS_NUM_THREADS": "1"},
            )


def _at_load(environment):
    return {name: environment[name] for name in environment if not name.startswith(_READ_WHEN_USED)}


FORK_SERVER = ForkServer()
