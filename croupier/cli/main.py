"""The entry point. A command's module is imported only when it is asked for."""

import os
import sys
from collections.abc import Callable
from importlib import import_module

import typer

from croupier.errors import CroupierError

COMMANDS = (
    "demo",
    "init",
    "staff",
    "serve",
    "console",
    "supervisor",
    "ctl",
    "token",
    "probe",
    "replay",
    "odds",
    "simulate",
    "verify",
    "export",
    "check-shoe",
    "gateway",
    "backup",
    "restore",
    "doctor",
)
INTERRUPTED = 130


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("croupier"))
        raise typer.Exit


def _about(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Print the version."
    ),
) -> None:
    """Run a Trente et Quarante table."""


def _build(names: tuple[str, ...]) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_about)
    for name in names:
        module = import_module(f"croupier.cli.{name.replace('-', '_')}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name, context_settings=getattr(module, "CONTEXT", None))(module.run)
    return app


def run_plainly(command: Callable[[], object]) -> None:
    """Run a command line, turning whatever a user can get wrong into one sentence."""
    try:
        command()
    except CroupierError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        # The reader has gone, as `head` does. Keep Python from failing again on its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        subject = f"{error.filename}: " if error.filename else ""
        sys.exit(f"{subject}{error.strerror or error}.")


def main() -> None:
    asked = tuple(name for name in sys.argv[1:2] if name in COMMANDS)
    run_plainly(lambda: _build(asked or COMMANDS)(prog_name="croupier"))
