"""The entry point. A command's module is imported only when it is asked for."""

import os
import sys
from collections.abc import Callable, Mapping
from importlib import import_module

import typer

from croupier import __version__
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
    "follow",
    "doctor",
)
INTERRUPTED = 130


def _show_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


def _about(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Print the version."
    ),
) -> None:
    """Run a Trente et Quarante table."""


def command_line(about: Callable[..., None], modules: Mapping[str, str]) -> typer.Typer:
    """A command for each module, which has either a `run` or an `app` of its own."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # Its boxes break a message's lines, and give each flag a value.
    )
    app.callback()(about)
    for name in [name for name in sys.argv[1:2] if name in modules] or modules:
        module = import_module(modules[name])
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            # Given outright, or the list of commands cuts it off at the margin.
            summary = (module.run.__doc__ or "").partition("\n\n")[0]
            context = getattr(module, "CONTEXT", None)
            app.command(name, short_help=summary, context_settings=context)(module.run)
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
    modules = {name: f"croupier.cli.{name.replace('-', '_')}" for name in COMMANDS}
    run_plainly(lambda: command_line(_about, modules)(prog_name="croupier"))
