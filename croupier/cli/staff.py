from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from croupier.cli.arguments import TableFolder
from croupier.cli.pin import read_pin
from croupier.folder import Folder

if TYPE_CHECKING:
    from croupier.auth.roster import Roster

app = typer.Typer(no_args_is_help=True, help="Manage who may sign in, even while the table runs.")


class Role(StrEnum):
    croupier = "croupier"
    supervisor = "supervisor"


Name = Annotated[str, typer.Argument(metavar="NAME")]
RoleOption = Annotated[Role, typer.Option()]


def _roster(folder: Path) -> "Roster":
    from croupier.auth.roster import Roster

    return Roster(Folder.existing(folder).staff)


@app.command()
def add(folder: TableFolder, name: Name, role: RoleOption) -> None:
    """Add someone. The PIN, of 6 digits or more, comes from CROUPIER_PIN or a prompt."""
    roster = _roster(folder)
    name = roster.check_new_name(name)
    roster.add(name, role.value, read_pin(twice=True))
    print(f"Added {name} as a {role}.")


@app.command("list")
def list_staff(folder: TableFolder) -> None:
    """Show each person's role, and whether they can sign in."""
    for person in _roster(folder).everyone():
        print(f"{person.role:<10}  {person.status:<8}  {person.name}")


@app.command()
def disable(folder: TableFolder, name: Name) -> None:
    """Stop someone from signing in, and sign them out."""
    _roster(folder).set_enabled(name, enabled=False)
    print(f"Disabled {name}.")


@app.command()
def enable(folder: TableFolder, name: Name) -> None:
    """Let someone who was disabled sign in again."""
    _roster(folder).set_enabled(name, enabled=True)
    print(f"Enabled {name}.")


@app.command()
def set_pin(folder: TableFolder, name: Name) -> None:
    """Give someone a new PIN, and sign them out. It comes from CROUPIER_PIN or a prompt."""
    roster = _roster(folder)
    roster.require(name)
    roster.set_pin(name, read_pin(twice=True))
    print(f"Changed the PIN of {name}.")


@app.command()
def set_role(folder: TableFolder, name: Name, role: RoleOption) -> None:
    """Change someone's role, and sign them out."""
    _roster(folder).set_role(name, role.value)
    print(f"{name} is now a {role}.")


@app.command()
def unlock(folder: TableFolder, name: Name) -> None:
    """End a lock-out after wrong PINs."""
    _roster(folder).unlock(name)
    print(f"Unlocked {name}.")
