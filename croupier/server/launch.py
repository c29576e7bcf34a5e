"""Launching the table's children. This imports nothing heavy, so that it can be done first."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterator
from typing import Final, TypeAlias

GATEWAY: Final = "croupier.gateway"
OFFICE: Final = "croupier.server.office"
BRIDGE: Final = "croupier.gateway.bridge"

Child: TypeAlias = subprocess.Popen[bytes]


def launch(module: str) -> Child:
    """It loads its code, and then waits for its briefing."""
    # -P: a folder called `drivers` or `croupier` where the user stands must not be imported.
    command = [sys.executable, "-P", "-m", module]
    # Or numpy starts a spinning thread on each core, at a priority above the child's own.
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, env=environment)


@contextlib.contextmanager
def head_start() -> Iterator[dict[str, Child]]:
    """Loading code is most of a restart, so the children do it while the table does."""
    with contextlib.ExitStack() as stack:
        children = {}
        for module in (GATEWAY, OFFICE):
            children[module] = stack.enter_context(launch(module))
            stack.callback(children[module].kill)
        yield children
