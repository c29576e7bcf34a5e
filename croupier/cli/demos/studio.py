"""The demo of a studio: three tables that deal by themselves, and share their staff over NATS."""

import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Final

from croupier.child import first_to_end
from croupier.cli.demos.children import Children
from croupier.cli.demos.folder import CROUPIER, SUPERVISOR, free_addresses, prepare
from croupier.cli.demos.show import Plan, Show, supervisor_invitation
from croupier.errors import CroupierError

TABLES: Final = (1, 2, 3)
RELIEF: Final = "relief"


class Studio:
    def __init__(self, path: Path, plan: Plan) -> None:
        if (server := shutil.which("nats-server")) is None:
            raise CroupierError("A studio needs nats-server: `apt-get install nats-server`.")
        self._server, self._plan = server, plan
        (self._nats,) = free_addresses(1)
        path.mkdir(parents=True, exist_ok=True)
        self._children = Children(path, {})
        croupiers = [f"{CROUPIER}-{number}" for number in TABLES]
        self.tables = [
            prepare(
                path / f"table-{number}",
                timed=False,
                full_speed=False,
                table_id=f"table-{number}",
                studio=self._nats,
                croupiers=(*croupiers, RELIEF),
                filmed=plan.filmed,
            )
            for number in TABLES
        ]
        # Or the PINs of all but the first table to join would be reset, each with an alarm.
        for number, table in enumerate(self.tables[1:], start=1):
            shutil.copyfile(self.tables[0].folder.staff, table.folder.staff)
            self.tables[number] = table._replace(pin=self.tables[0].pin)
        self._shows = [
            Show(table, plan._replace(seed=plan.seed + n, window=False), crew=(name, RELIEF))
            for n, (table, name) in enumerate(zip(self.tables, croupiers, strict=True))
        ]

    @property
    def sign_in(self) -> tuple[str, str]:
        return SUPERVISOR, self.tables[0].pin

    async def run(self, on_ready: Callable[[], object] = lambda: None) -> None:
        starting = set(self._shows)

        def note_ready(show: Show) -> None:
            starting.remove(show)
            if not starting:
                self._invite()
                on_ready()

        with tempfile.TemporaryDirectory(prefix="croupier-nats-") as store, self._children:
            host, port = self._nats
            arguments = (self._server, "-js", "-sd", store, "-a", host, "-p", port)
            self._children.start_program("NATS server", *arguments)
            shows = [show.run(partial(note_ready, show)) for show in self._shows]
            await self._children.beside(first_to_end(*shows))

    def _invite(self) -> None:
        self._plan.say(
            "Play, with play money:",
            *(f"  {show.table.id}: {show.link}" for show in self._shows),
            *supervisor_invitation(*self.tables),
            f"Each table's simulated dealer goes on as `{RELIEF}` if you hand over to that name.",
        )
