"""The demo's child processes, none of which outlives it."""

import asyncio
import contextlib
import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Container, Coroutine, Mapping
from pathlib import Path
from typing import Final, NoReturn, Self

from croupier.child import first_to_end
from croupier.errors import CroupierError

GRACE_S: Final = 10
_PR_SET_PDEATHSIG: Final = 1


class Children:
    """Each logs to a file of its own. They end last first."""

    def __init__(self, log_folder: Path, environment: Mapping[str, str]) -> None:
        self._log_folder = log_folder
        self._environment = {**os.environ, **environment, "NOTIFY_SOCKET": ""}
        self._running: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for child in reversed(self._running.values()):
            with contextlib.suppress(BrokenPipeError), child:
                child.terminate()
                try:
                    child.wait(GRACE_S)
                except subprocess.TimeoutExpired:
                    child.kill()

    def start(self, name: str, *arguments: object, environment: Mapping[str, str] = {}) -> None:
        """A module of Python's."""
        self.start_program(name, sys.executable, "-P", "-m", *arguments, environment=environment)

    def start_program(
        self, name: str, *command: object, environment: Mapping[str, str] = {}
    ) -> None:
        with self._log(name).open("wb") as log:
            self._running[name] = subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=log,
                bufsize=0,
                env={**self._environment, **environment},
                # Out of the reach of Ctrl-C, so that the demo can stop them in order.
                start_new_session=sys.platform == "linux",
                preexec_fn=_ending_with_us(),
            )

    def tell(self, name: str, line: str) -> None:
        if pipe := self._running[name].stdin:
            with contextlib.suppress(BrokenPipeError):
                pipe.write(f"{line}\n".encode())

    async def beside(
        self, work: Coroutine[None, None, None], *, dispensable: Container[str] = ()
    ) -> None:
        """Do `work`, unless a child that it needs fails first."""
        await first_to_end(work, self._watch(dispensable))

    async def _watch(self, dispensable: Container[str]) -> NoReturn:
        """Raise CroupierError, in the child's own words, when one fails or the table stops."""
        while True:
            for name, child in self._running.items():
                has_failed = child.poll() or (name.endswith("table") and child.returncode == 0)
                if has_failed and name not in dispensable:
                    lines = self._log(name).read_text(errors="replace").splitlines()
                    words = lines[-1] if lines and not lines[-1].startswith("{") else ""
                    raise CroupierError(f"The {name} stopped. {words}".strip())
            await asyncio.sleep(0.1)

    def _log(self, name: str) -> Path:
        return self._log_folder / f"{name}.log"


def _ending_with_us() -> Callable[[], object] | None:
    """Linux can end a child even when its parent is killed outright."""
    if sys.platform != "linux":
        return None
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
