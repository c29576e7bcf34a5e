"""`croupier-sim`. A simulator's module is imported only when it is asked for."""

from croupier.cli.main import command_line, run_plainly
from croupier.errors import CroupierError
from drivers import DriverError

COMMANDS = {
    "shoe": "simulators.shoe.cli",
    "dealer": "simulators.dealer.cli",
    "trial": "simulators.dealer.trial",
    "players": "simulators.players.cli",
    "casino": "simulators.casino.cli",
    "camera": "simulators.camera.cli",
    "night": "simulators.night.cli",
    "witness": "simulators.witness.cli",
}


def _about() -> None:
    """Simulate a table's shoe, dealer, players, casino and camera, through its real interfaces."""


def _run() -> None:
    try:
        command_line(_about, COMMANDS)(prog_name="croupier-sim")
    except DriverError as error:
        raise CroupierError(str(error)) from error


def main() -> None:
    run_plainly(_run)
