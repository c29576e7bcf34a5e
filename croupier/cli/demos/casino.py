"""The demo with a casino: a second table, and a simulated casino that has players at both."""

import asyncio
import contextlib
import secrets
from pathlib import Path
from typing import Final, NamedTuple

import aiohttp

from croupier.cli.demos.children import Children
from croupier.cli.demos.folder import DemoTable, Wallet, free_addresses, prepare

SECOND_TABLE: Final = "timed"
SECRET_VARIABLE: Final = "CROUPIER_CASINO_SECRET"


class DemoCasino(NamedTuple):
    wallet: Wallet
    tables: tuple[DemoTable, DemoTable]

    @property
    def page(self) -> str:
        return f"http://{self.wallet.address}/"

    def start(self, children: Children) -> None:
        """All but the first table, which every demo has."""
        tables = [f"--table={each.id}=http://{each.operator}" for each in self.tables]
        arguments = ("--id", self.wallet.casino, "--listen", self.wallet.address, *tables)
        secret = {SECRET_VARIABLE: self.wallet.secret}
        children.start("casino", "simulators", "casino", *arguments, environment=secret)
        children.start("second table", "croupier", "serve", self.tables[1].folder.path)

    async def until_ready(self) -> None:
        launchers = (f"http://{each.operator}/healthz" for each in self.tables)
        for url in (self.page, *launchers):
            while not await _answers(url):  # noqa: ASYNC110
                await asyncio.sleep(0.05)


def prepare_with_casino(path: Path, *, timed: bool, full_speed: bool, filmed: bool) -> DemoCasino:
    (address,) = free_addresses(1)
    wallet = Wallet("sim", address, secrets.token_urlsafe())
    first = prepare(path, timed=timed, full_speed=full_speed, wallet=wallet, filmed=filmed)
    second = prepare(
        path / SECOND_TABLE, timed=True, full_speed=False, table_id=SECOND_TABLE, wallet=wallet
    )
    return DemoCasino(wallet, (first, second))


async def _answers(url: str) -> bool:
    with contextlib.suppress(aiohttp.ClientError):
        async with aiohttp.request("GET", url):
            return True
    return False
