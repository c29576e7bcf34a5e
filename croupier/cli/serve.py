from typing import Annotated

import typer

from croupier.cli.arguments import TableFolder
from croupier.folder import Folder
from croupier.server.launch import head_start


def run(
    folder: TableFolder,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="First derive the snapshot and the accounts again.")
    ] = False,
    abandon_replica: Annotated[
        bool,
        typer.Option(
            "--abandon-replica",
            help="The settings leave a replica that is gone for good, and cannot be told so. "
            "A spare restored from it could pay twice, and no takeover there will stop this table.",
        ),
    ] = False,
) -> None:
    """Run the table, with its gateway and archive, until Ctrl-C or SIGTERM."""
    existing = Folder.existing(folder)
    with head_start() as launched:
        from croupier.server.serve import serve

        serve(existing, launched, rebuild=rebuild, abandon_replica=abandon_replica)
