"""The `[replica]` section."""

from typing import Any

from croupier.folder import Folder
from croupier.link.nats import NatsConnection
from croupier.link.nats_section import section_connection


def replica_connection(keys: dict[str, Any], folder: Folder) -> NatsConnection:
    """Of the section's `options`, or of those that the folder remembers. Raises CroupierError."""
    return section_connection("replica", keys, folder)
