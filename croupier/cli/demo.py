"""`croupier demo`."""

import contextlib
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

COUPS_FOR_A_SCRIPT = 20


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
    studio: Annotated[
        bool,
        typer.Option(
            "--studio", help="Three tables with simulated dealers, and the supervisor's screen."
        ),
    ] = False,
    video: Annotated[
        bool, typer.Option("--video", help="Film the table. It needs MediaMTX and ffmpeg.")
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
    from croupier.cli.demos.studio import Studio
    from croupier.cli.demos.video import require_programs
    from croupier.cli.demos.window import run_with_console, run_with_supervisor
    from croupier.screens.launch import has_display

    if studio and (casino or timed or coups):
        raise typer.BadParameter(
            "it does not go with --casino, --timed or --coups", param_hint="--studio"
        )
    if video:
        require_programs()
    has_no_display = not (headless or has_display())
    # A script that gives no options counts on an end, which would leave the link dead.
    is_brief = has_no_display and not (sys.stdout.isatty() or coups or casino or studio or video)
    coups = COUPS_FOR_A_SCRIPT if is_brief else coups
    if has_no_display:
        headless = True
        how_long = f"{coups} coups" if coups else "until it is stopped"
        print(f"There is no display, so the demo deals {how_long}, headless.", file=sys.stderr)
    if is_brief:
        print("For a link to play by, run it at a terminal, or with --headless.", file=sys.stderr)
    seed = secrets.randbelow(10**9) if seed is None else seed
    plan = Plan(
        seed,
        coups,
        timed,
        window=not (headless or coups),
        as_json=as_json,
        invites=not is_brief,
        filmed=video,
    )
    with contextlib.ExitStack() as stack:
        path = directory or stack.enter_context(tempfile.TemporaryDirectory(prefix="croupier-"))
        show: Show | Studio
        if studio:
            show = Studio(Path(path), plan)
        elif casino:
            both = prepare_with_casino(
                Path(path), timed=timed, full_speed=bool(coups), filmed=video
            )
            show = Show(both.tables[0], plan, both)
        else:
            show = Show(
                prepare(Path(path), timed=timed, full_speed=bool(coups), filmed=video), plan
            )
        if not plan.window:
            asyncio.run(until_signalled(show.run()))
        elif isinstance(show, Studio):
            run_with_supervisor(show, fullscreen=fullscreen)
        else:
            run_with_console(show, fullscreen=fullscreen)
