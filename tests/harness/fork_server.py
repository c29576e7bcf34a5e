"""Loads the product once, and forks a process for each command that `forked.py` asks for.

Loading code is most of what a command or a table costs. What is forked is a real process in every
other way: it has its own pid, files, signals and exit status, and the table has its two children.
"""

import contextlib
import gc
import importlib
import json
import os
import pkgutil
import runpy
import signal
import socket
import subprocess
import sys
import traceback
from pathlib import Path

import psutil

from croupier.server import launch

MAX_REQUEST_BYTES = 256 * 1024


def load(package):
    for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        # Qt does not survive a fork.
        if not module.name.endswith((".__main__", ".screens")):
            loaded = importlib.import_module(module.name)
            if module.ispkg:
                load(loaded)


def next_request(requests):
    """Returns only in a new process, whose parent reports its pid and then its exit status."""
    # Ctrl-C reaches the whole group, and the tests still need those reports to tidy up.
    on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
    while True:
        request, files, _, _ = socket.recv_fds(requests, MAX_REQUEST_BYTES, 4)
        reap()
        if not request:
            os._exit(0)
        if os.fork() == 0:
            break
        for file in files:
            os.close(file)
    requests.close()
    *streams, report = files
    if pid := os.fork():
        try:
            os.write(report, b"%d" % pid)
            os.write(report, b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        finally:
            os._exit(0)
    signal.signal(signal.SIGINT, on_interrupt)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    return json.loads(request)


def reap():
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def run_module(module, *arguments):
    """As `python -m` does, with the standard streams that the process has by now."""
    os.closerange(3, max(map(int, (each.name for each in Path("/proc/self/fd").iterdir()))) + 1)
    sys.stdin = os.fdopen(0, closefd=False)
    sys.stdout = os.fdopen(1, "w", closefd=False)
    sys.stderr = os.fdopen(2, "w", buffering=1, errors="backslashreplace", closefd=False)
    sys.argv = [module, *arguments]
    runpy.run_module(module, run_name="__main__", alter_sys=True)


def fork_child(module):
    """Stands in for the launch of a table's first children. Those that restart load afresh."""

    def instead_of_exec():
        gc.enable()
        # Its command line is the server's, so `LiveTable.child` goes by this.
        Path("/proc/self/comm").write_text(module.removeprefix("croupier."))
        try:
            run_module(module)
        except BaseException as error:
            if isinstance(error, SystemExit):
                print(error, file=sys.stderr)
            else:
                traceback.print_exc()
            os._exit(1)
        os._exit(0)

    return subprocess.Popen(
        [module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
        restore_signals=False,
        preexec_fn=instead_of_exec,
    )


def main():
    load(importlib.import_module("croupier"))
    load(importlib.import_module("drivers"))
    assert psutil.Process().num_threads() == 1, "a thread does not survive a fork"
    assert callable(launch.launch), "`fork_child` has nothing to stand in for"
    launch.launch = fork_child
    gc.freeze()
    request = next_request(socket.socket(fileno=int(sys.argv[1])))
    os.chdir(request["cwd"])
    os.environ.update(request["env"])
    run_module("croupier", *request["arguments"])


if __name__ == "__main__":
    main()
