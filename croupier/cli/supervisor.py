"""`croupier supervisor`: the supervisor's screen."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from croupier.cli.arguments import ScreenLanguage

if TYPE_CHECKING:
    from croupier.screens.supervisor.window import SupervisorWindow


def run(
    tables: Annotated[
        list[str],
        typer.Argument(metavar="DIR|ADDRESS…", help="Each table's folder, or its HOST:PORT."),
    ],
    trust: Annotated[
        Path | None,
        typer.Option(metavar="CERT", help="The certificate to trust, for an address."),
    ] = None,
    language: ScreenLanguage = None,
) -> None:
    """Open the supervisor's screen, for one table or several."""
    from croupier.link.target import find_table
    from croupier.screens.launch import run_screen

    targets = list(dict.fromkeys(find_table(where, trust) for where in tables))

    def build() -> "SupervisorWindow":
        from croupier.screens.supervisor.window import SupervisorWindow

        return SupervisorWindow(targets, language=language)

    raise typer.Exit(run_screen(build))
