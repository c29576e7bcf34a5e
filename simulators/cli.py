"""`croupier-sim`. A simulator's module is imported only when it is asked for."""

import sys
from importlib import import_module

import typer

from croupier.cli.main import run_plainly
from croupier.errors import CroupierError
from drivers import DriverError

COMMANDS = {
    "shoe": "simulators.shoe.cli",
    "dealer": "simulators.dealer.cli",
    "trial": "simulators.dealer.trial",
    "players": "simulators.players",
    "night": "simulators.night.cli",
}


def _about() -> None:
    """Simulate a table's shoe, dealer and players, from outside, through its real interfaces."""


def _run() -> None:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_about)
    for name in [name for name in sys.argv[1:2] if name in COMMANDS] or COMMANDS:
        app.command(name)(import_module(COMMANDS[name]).run)
    try:
        app(prog_name="croupier-sim")
    except DriverError as error:
        raise CroupierError(str(error)) from error


def main() -> None:
    run_plainly(_run)
