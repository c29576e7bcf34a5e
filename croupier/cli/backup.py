from pathlib import Path
from typing import Annotated

import typer

from croupier.cli.arguments import TableFolder
from croupier.cli.progress import progress_bar
from croupier.folder import Folder


def run(
    folder: TableFolder,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The backup to make.")],
) -> None:
    """Copy the journal, settings and secrets into one verified file. Safe while dealing."""
    from croupier.admin.backup import back_up

    with progress_bar("Verifying the copy") as progress:
        backup = back_up(Folder.existing(folder), file, progress)
    print(f"Backed up and verified {backup.coups} coups in {file}. It holds the table's secrets.")
    for note in backup.notes:
        print(note)
