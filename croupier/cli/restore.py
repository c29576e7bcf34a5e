import time
from pathlib import Path
from typing import Annotated

import typer

from croupier.cli.arguments import TableFolder
from croupier.cli.progress import progress_bar
from croupier.folder import Folder


def run(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file that `backup` made.")],
    folder: TableFolder,
) -> None:
    """Put a backup in place of a stopped table's journal, or into a new folder."""
    from croupier.admin.backup import restore

    with progress_bar("Verifying the backup") as progress:
        done = restore(file, Folder(folder), time.time_ns() // 1_000_000, progress)
    print(f"Restored up to coup {done.last_coup}, as epoch {done.epoch}. The shoe is abandoned.")
    if done.set_aside is not None:
        reached = f" It reached coup {done.last_coup_replaced}." if done.last_coup_replaced else ""
        print(f"The journal that was there is now in {done.set_aside}.{reached}")
    print("Start the table. A supervisor must then give two commands:")
    print("  renumber N                 with N above every coup that players have seen")
    print("  reconciled --reason TEXT   once the balances agree with the operator's records")
