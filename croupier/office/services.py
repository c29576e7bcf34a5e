"""What an operation of the API works with. Only commands reach the table's process."""

from typing import Final, NamedTuple

from croupier.errors import RefusedError
from croupier.office.archive_runner import ArchiveRunner
from croupier.office.table_link import TableLink
from croupier.table import commands as cmd
from croupier.wire import link as wire
from croupier.wire.queries import Query

COMMAND_TIMEOUT_S: Final = 5.0


class Services(NamedTuple):
    table: TableLink
    archive: ArchiveRunner
    key: bytes
    """The operator's."""
    origin: str
    """Of the API, as the caller reached it."""

    async def command(self, command: cmd.Command) -> bytes:
        try:
            return await self.table.request(
                lambda number: wire.Command(number, wire.raw(command)), COMMAND_TIMEOUT_S
            )
        except RefusedError as refusal:
            raise _in_the_apis_words(refusal) from None
        except TimeoutError:
            if isinstance(command, cmd.Balance):
                raise RefusedError(
                    "table_offline", "The table did not answer: try again."
                ) from None
            message = (
                "The table did not answer in time, so it is unknown whether this was done:"
                " it is safe to send the same request again to learn which."
            )
            raise RefusedError("outcome_unknown", message) from None

    async def query(self, query: Query) -> bytes:
        try:
            return await self.archive.reply_to_operator(wire.encode(query))
        except RefusedError as refusal:
            raise _in_the_apis_words(refusal) from None


def _in_the_apis_words(refusal: RefusedError) -> RefusedError:
    is_malformed = refusal.code in ("bad_query", "bad_account")
    return RefusedError("bad_request", refusal.message) if is_malformed else refusal
