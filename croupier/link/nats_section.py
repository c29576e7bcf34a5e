"""A section of `table.toml` that names a NATS server."""

from typing import Any

from pydantic import ValidationError

from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.link.nats import NatsConnection, client_arguments
from croupier.settings import explain


def section_connection(section: str, keys: dict[str, Any], folder: Folder) -> NatsConnection:
    """Raises CroupierError for an unknown key, a bad value or a bad file. Connects to nothing."""
    try:
        connection = NatsConnection.model_validate(keys)
    except ValidationError as error:
        joint = "." if error.errors()[0]["loc"] else ""
        raise CroupierError(f"In {folder.settings}, {section}{joint}{explain(error)}.") from None
    client_arguments(connection, folder.path)
    return connection
