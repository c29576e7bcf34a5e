from typing import Annotated

import typer

from croupier.cli.arguments import TableFolder
from croupier.errors import CroupierError
from croupier.folder import Folder
from drivers.text import read_file

A_YEAR_S = 365 * 24 * 3600


def run(
    folder: TableFolder,
    player: Annotated[str, typer.Argument(metavar="PLAYER")],
    seconds: Annotated[
        int, typer.Option(min=1, max=A_YEAR_S, help="How long it is valid.")
    ] = 43200,
) -> None:
    """Print a player's sign-in token, signed with the table's own key."""
    import msgspec

    from croupier.auth.tokens import sign_token
    from croupier.settings import load_settings
    from croupier.table.commands import MAX_NAME, Name

    table = Folder.existing(folder)
    try:
        msgspec.convert(player.encode().decode(), Name)
    except (msgspec.ValidationError, UnicodeError):
        raise CroupierError(f"A player's name is 1 to {MAX_NAME} printable characters.") from None
    table_id = load_settings(table.settings).table.id
    print(sign_token(read_file(table.token_key), player, table_id, seconds))
