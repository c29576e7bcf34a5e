from pathlib import Path
from typing import Annotated

import typer


def run(folder: Annotated[Path, typer.Argument(metavar="DIR", help="The new folder.")]) -> None:
    """Make a table's folder, with its journal, secrets and settings."""
    from croupier.admin.new_table import make_table

    made = make_table(folder)
    print(f"Made a table in {folder}. Next, name the reader's port in {made.settings}, then run:")
    print(f"  croupier staff add {folder} NAME --role croupier")
    print(f"  croupier serve {folder}")
