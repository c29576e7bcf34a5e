"""Tables for tests: one in this process on a clock of its own, and one as real processes."""

from tests.harness.cast import (
    BLACK_COULEUR,
    BLACK_INVERSE,
    CROUPIER,
    PIN,
    RED_COULEUR,
    RED_INVERSE,
    REFAIT,
    SUPERVISOR,
    TIE_35,
    command,
)
from tests.harness.in_memory import Table, milliseconds
from tests.harness.live import LiveTable, StaffLine
from tests.harness.processes import Started, croupier, ctl, free_port, start_croupier, until

__all__ = [
    "BLACK_COULEUR",
    "BLACK_INVERSE",
    "CROUPIER",
    "PIN",
    "RED_COULEUR",
    "RED_INVERSE",
    "REFAIT",
    "SUPERVISOR",
    "TIE_35",
    "LiveTable",
    "StaffLine",
    "Started",
    "Table",
    "command",
    "croupier",
    "ctl",
    "free_port",
    "milliseconds",
    "start_croupier",
    "until",
]
