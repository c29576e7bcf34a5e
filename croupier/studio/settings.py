"""The `[studio]` section."""

from croupier.folder import Folder
from croupier.link.nats import NatsConnection
from croupier.link.nats_section import section_connection
from croupier.settings import Settings


def studio_options(settings: Settings, folder: Folder) -> NatsConnection | None:
    """Raises CroupierError for an unknown key, a bad value or a bad file. Connects to nothing."""
    if settings.studio is None:
        return None
    return section_connection("studio", settings.studio.options, folder)
