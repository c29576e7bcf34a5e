"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated, TypeAlias

import typer

TableFolder: TypeAlias = Annotated[Path, typer.Argument(metavar="DIR", help="The table's folder.")]
