"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated, TypeAlias

import typer

from croupier.locales import LANGUAGES


def _offered(language: str | None) -> str | None:
    if language not in (None, *LANGUAGES):
        raise typer.BadParameter(f"{language!r} is not one of {', '.join(LANGUAGES)}.")
    return language


TableFolder: TypeAlias = Annotated[Path, typer.Argument(metavar="DIR", help="The table's folder.")]
ScreenLanguage: TypeAlias = Annotated[
    str | None,
    typer.Option(
        metavar="|".join(LANGUAGES),
        callback=_offered,
        help="The language to start in, if not the table's.",
    ),
]
