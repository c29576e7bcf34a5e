"""`croupier demo`."""

import contextlib
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

COUPS_WITH_NO_DISPLAY = 20


def run(
    headless: Annotated[
        bool, typer.Option("--headless", help="No console: a simulated dealer deals.")
    ] = False,
    coups: Annotated[
        int | None, typer.Option(min=1, help="Deal this many, headless at full speed, and stop.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="The same seed gives the simulated shoe the same cards.")
    ] = None,
    directory: Annotated[
        Path | None, typer.Option("--dir", help="Keep the table in this folder.")
    ] = None,
    timed: Annotated[
        bool, typer.Option("--timed", help="The timed version, with its own secret shuffle.")
    ] = False,
    casino: Annotated[
        bool, typer.Option("--casino", help="Add a timed table, and a casino that frames both.")
    ] = False,
    fullscreen: Annotated[bool, typer.Option("--fullscreen", help="Fill the screen.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print each result as JSON.")] = False,
) -> None:
    """Run a whole table on a simulated shoe, and print each result that a player receives."""
    import asyncio
    import secrets

    from croupier.child import until_signalled
    from croupier.cli.demos.casino import prepare_with_casino
    from croupier.cli.demos.folder import prepare
    from croupier.cli.demos.show import Plan, Show
    from croupier.cli.demos.window import run_with_console
    from croupier.screens.launch import has_display

    if casino and not has_display():
        headless = True
    if not (headless or has_display()):
        coups = coups or COUPS_WITH_NO_DISPLAY
        print(
            f"There is no display, so the demo deals {coups} coups headless. "
            "With --headless alone it deals until stopped, and you can bet from a browser.",
            file=sys.stderr,
        )
    seed = secrets.randbelow(10**9) if seed is None else seed
    plan = Plan(seed, coups, timed, window=not (headless or coups), as_json=as_json)
    with contextlib.ExitStack() as stack:
        path = directory or stack.enter_context(tempfile.TemporaryDirectory(prefix="croupier-"))
        if casino:
            both = prepare_with_casino(Path(path), timed=timed, full_speed=bool(coups))
            show = Show(both.tables[0], plan, both)
        else:
            show = Show(prepare(Path(path), timed=timed, full_speed=bool(coups)), plan)
        if plan.window:
            run_with_console(show, fullscreen=fullscreen)
        else:
            asyncio.run(until_signalled(show.run()))
