"""The table under examination, and what a check can say of it."""

import http.client
from functools import cached_property
from typing import Final, Literal, NamedTuple

from croupier.folder import Folder
from croupier.journal.high_water import check_not_gone_back
from croupier.journal.reader import JournalReader
from croupier.journal.recovery import check_before_use, load_state
from croupier.settings import Settings, load_settings
from croupier.table.state import State
from croupier.wire.address import Address

PATIENCE_S: Final = 10.0


class Finding(NamedTuple):
    verdict: Literal["ok", "warning", "failed"]
    message: str
    """Unless all is well, it says how to mend the fault."""


def ok(message: str) -> Finding:
    return Finding("ok", message)


def warn(message: str) -> Finding:
    return Finding("warning", message)


def fail(message: str) -> Finding:
    return Finding("failed", message)


class Context:
    """`settings` and `state` raise CroupierError if they cannot be read."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.folder.settings)

    @cached_property
    def state(self) -> State:
        with JournalReader.open(self.folder.journal) as reader:
            check_before_use(reader)
            check_not_gone_back(self.folder, reader)
            return load_state(reader)[0]

    @cached_property
    def is_running(self) -> bool:
        return self.folder.is_served()


def get(address: Address, path: str) -> tuple[int, str] | None:
    """The status and body from one of the table's own servers, or None if it does not answer."""
    connection = http.client.HTTPConnection(*address, timeout=PATIENCE_S)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read(1024 * 1024).decode(errors="replace")
    except (OSError, http.client.HTTPException):
        return None
    finally:
        connection.close()
