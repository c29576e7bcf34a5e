"""`croupier console`: the croupier's screen."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal, cast

import typer


class Tongue(StrEnum):
    en = "en"
    fr = "fr"


def run(
    table: Annotated[
        str, typer.Argument(metavar="DIR|ADDRESS", help="The table's folder, or its HOST:PORT.")
    ],
    fullscreen: Annotated[bool, typer.Option("--fullscreen", help="Fill the screen.")] = False,
    language: Annotated[
        Tongue | None, typer.Option(help="The language to start in, if not the table's.")
    ] = None,
    trust: Annotated[
        Path | None,
        typer.Option(metavar="CERT", help="The certificate to trust, for an address."),
    ] = None,
) -> None:
    """Open the croupier's console."""
    from croupier.link.target import find_table
    from croupier.screens.console import open_console

    target = find_table(table, trust)
    chosen = cast('Literal["en", "fr"] | None', language and language.value)
    raise typer.Exit(open_console(target, fullscreen=fullscreen, language=chosen))
