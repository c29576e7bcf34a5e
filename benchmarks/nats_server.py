"""A real `nats-server` on loopback, and a table that has it for its replica."""

import contextlib
import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.stage import Stage, running_table
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.wire.address import Address
from croupier.wire.views import StaffView


class Server(NamedTuple):
    process: psutil.Process
    urls: dict[str, list[str]]

    @property
    def url(self) -> str:
        return self.urls["nats"][0]

    def address(self, kind: str = "nats") -> Address:
        return Address.parse(self.urls[kind][0].partition("://")[2])

    def make_replica_of(self, folder: Folder) -> None:
        with folder.settings.open("a") as settings:
            settings.write(f'[replica]\nurl = "{self.url}"\n')


def nats_program() -> str | None:
    return shutil.which("nats-server") or shutil.which("nats-server", path="/usr/sbin")


@contextlib.contextmanager
def nats_server(settings: str = "jetstream { store_dir: store }") -> Iterator[Server]:
    """It runs in a temporary folder."""
    if (program := nats_program()) is None:
        raise CroupierError("This benchmark needs nats-server, which is not installed.")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "nats.conf").write_text(
            f'listen: "127.0.0.1:-1"\nports_file_dir: "{folder}"\n{settings}\n'
        )
        command = [program, "-c", "nats.conf"]
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as server:
            try:
                while not (text := "".join(p.read_text() for p in Path(folder).glob("*.ports"))):
                    if server.poll() is not None:
                        raise OSError("nats-server did not start")
                    time.sleep(0.02)
                yield Server(psutil.Process(server.pid), json.loads(text))
            finally:
                server.kill()


def waits_for_replica(view: StaffView) -> bool:
    return bool(view.replica and view.replica.waiting and not view.stopped)


@contextlib.asynccontextmanager
async def replicated_table() -> AsyncIterator[Stage]:
    with nats_server() as server:
        async with running_table(server.make_replica_of) as stage:
            await stage.croupier.until(waits_for_replica)
            yield stage
