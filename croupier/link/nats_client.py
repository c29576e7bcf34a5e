"""nats-py's client, mended so that it always finishes closing. It is slow to import.

Only this module touches nats-py's private attributes, for which pyproject.toml bounds its version.
"""

from nats.aio.client import Client


class ClosingClient(Client):
    def abort(self) -> None:
        """Drop the socket, with whatever is unsent."""
        self._pending, self._pending_data_size = [], 0
        if writer := getattr(self._transport, "_bare_io_writer", None):
            writer.transport.abort()

    async def _close(self, status: int, do_cbs: bool = True) -> None:
        # nats-py flushes first, which raises if the server is dead and hangs if it is frozen.
        # Either way `closed_cb` would never be called, and so nobody would connect again.
        if self.last_error is not None:
            self.abort()
        await super()._close(status, do_cbs)
