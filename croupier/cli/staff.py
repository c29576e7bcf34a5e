import contextlib
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from croupier.cli.arguments import TableFolder
from croupier.cli.pin import read_pin
from croupier.errors import CroupierError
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


def _warn_if_unshared(path: Path) -> None:
    """Or someone who was disabled here would be thought to be out of every table."""
    from croupier.settings import load_settings

    folder = Folder(path)
    # Staff can be managed while the settings are still being written.
    with contextlib.suppress(CroupierError):
        if not folder.is_served() and load_settings(folder.settings).studio:
            print("This table is stopped: the studio is told when it starts.", file=sys.stderr)


def _warn_if_unsupervised(roster: "Roster") -> None:
    """It is allowed here, unlike on a screen, since whoever has this shell can also undo it."""
    if not any(each.enabled and each.role == "supervisor" for each in roster.everyone()):
        print("No supervisor can sign in now: add or enable one.", file=sys.stderr)


@app.command()
def add(folder: TableFolder, name: Name, role: RoleOption) -> None:
    """Add someone. The PIN, of 6 digits or more, comes from CROUPIER_PIN or a prompt."""
    roster = _roster(folder)
    name = roster.check_new_name(name)
    roster.add(name, role.value, read_pin(twice=True))
    print(f"Added {name} as a {role}.")
    _warn_if_unshared(folder)


@app.command("list")
def list_staff(folder: TableFolder) -> None:
    """Show each person's role, and whether they can sign in."""
    for person in _roster(folder).everyone():
        print(f"{person.role:<10}  {person.status:<8}  {person.name}")


@app.command()
def disable(folder: TableFolder, name: Name) -> None:
    """Stop someone from signing in, and sign them out."""
    roster = _roster(folder)
    roster.set_enabled(name, enabled=False)
    print(f"Disabled {name}.")
    _warn_if_unshared(folder)
    _warn_if_unsupervised(roster)


@app.command()
def enable(folder: TableFolder, name: Name) -> None:
    """Let someone who was disabled sign in again."""
    _roster(folder).set_enabled(name, enabled=True)
    print(f"Enabled {name}.")
    _warn_if_unshared(folder)


@app.command()
def set_pin(folder: TableFolder, name: Name) -> None:
    """Give someone a new PIN, and sign them out. It comes from CROUPIER_PIN or a prompt."""
    roster = _roster(folder)
    roster.require(name)
    roster.set_pin(name, read_pin(twice=True))
    print(f"Changed the PIN of {name}.")
    _warn_if_unshared(folder)


@app.command()
def set_role(folder: TableFolder, name: Name, role: RoleOption) -> None:
    """Change someone's role, and sign them out."""
    roster = _roster(folder)
    roster.set_role(name, role.value)
    print(f"{name} is now a {role}.")
    _warn_if_unshared(folder)
    _warn_if_unsupervised(roster)


@app.command()
def unlock(folder: TableFolder, name: Name) -> None:
    """Lift the lock that wrong PINs have put on someone."""
    _roster(folder).unlock(name)
    print(f"Unlocked {name}.")
