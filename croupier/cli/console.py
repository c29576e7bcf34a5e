"""`croupier console`: the croupier's screen."""

from pathlib import Path
from typing import Annotated

import typer

from croupier.cli.arguments import ScreenLanguage


def run(
    table: Annotated[
        str, typer.Argument(metavar="DIR|ADDRESS", help="The table's folder, or its HOST:PORT.")
    ],
    fullscreen: Annotated[bool, typer.Option("--fullscreen", help="Fill the screen.")] = False,
    language: ScreenLanguage = None,
    trust: Annotated[
        Path | None,
        typer.Option(metavar="CERT", help="The certificate to trust, for an address."),
    ] = None,
) -> None:
    """Open the croupier's console."""
    from croupier.link.target import find_table
    from croupier.screens.console import open_console

    target = find_table(table, trust)
    raise typer.Exit(open_console(target, fullscreen=fullscreen, language=language))
