"""`scripts/bench [NAME…] [--quick]`."""

import os
import platform
import sqlite3
from importlib import import_module
from typing import Annotated

import typer

from croupier.cli.main import run_plainly

NAMES = (
    "card_to_paint",
    "video_and_chat",
    "corrections",
    "accounts",
    "slips",
    "wallets",
    "fan_out",
    "watchers",
    "gateway_memory",
    "history",
    "supervisor",
    "first_frame",
    "twenty_tables",
    "alarms",
    "replica_card",
    "replica_paint",
    "replica_slips",
    "replica_takeover",
    "picture",
)


def run(
    names: Annotated[list[str] | None, typer.Argument(help=f"Of: {', '.join(NAMES)}.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Use small sizes.")] = False,
) -> None:
    """Run the named benchmarks, or all of them."""
    if unknown := [name for name in names or () if name not in NAMES]:
        raise typer.BadParameter(f"there is no benchmark {unknown[0]}")
    print(
        f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    )
    for name in names or NAMES:
        print(f"\n== {name} ==", flush=True)
        import_module(f"benchmarks.{name}").main(quick=quick)


if __name__ == "__main__":
    run_plainly(lambda: typer.run(run))
