"""Launching the table's children. This imports nothing heavy, so that it can be done first."""

import contextlib
import gc
import os
import runpy
import subprocess
import sys
from collections.abc import Iterator
from typing import Final, Literal, TypeAlias

GATEWAY: Final = "croupier.gateway"
OFFICE: Final = "croupier.office"
BRIDGE: Final = "croupier.gateway.bridge"
WALLET: Final = "croupier.wallets"
NAMES: Final[dict[str, Literal["gateway", "office", "bridge", "wallet"]]] = {
    GATEWAY: "gateway",
    OFFICE: "office",
    BRIDGE: "bridge",
    WALLET: "wallet",
}

Child: TypeAlias = subprocess.Popen[bytes]


def launch(module: str) -> Child:
    """It loads its code, and then waits for its briefing."""
    # -P: a folder called `drivers` or `croupier` where the user stands must not be imported.
    command = [sys.executable, "-P", "-m", __name__, module]
    # Or numpy starts a spinning thread on each core, at a priority above the child's own.
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    if module == GATEWAY:
        # It calls no server, and aiohttp would parse every trusted certificate as it loads.
        environment["SSL_CERT_FILE"] = os.devnull
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, env=environment
    )


@contextlib.contextmanager
def head_start() -> Iterator[dict[str, Child]]:
    """Loading code is most of a restart, so the children do it while the table does."""
    with contextlib.ExitStack() as stack:
        children = {module: launch_ahead(stack, module) for module in (GATEWAY, OFFICE)}
        load_lightly()
        yield children


def launch_ahead(stack: contextlib.ExitStack, module: str) -> Child:
    child = stack.enter_context(launch(module))
    stack.callback(child.kill)
    return child


def load_lightly() -> None:
    """Loading makes a great many objects and no garbage, so collect less often."""
    gc.set_threshold(20_000)


if __name__ == "__main__":
    load_lightly()
    runpy.run_module(sys.argv[1], run_name="__main__", alter_sys=True)
