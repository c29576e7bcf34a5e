"""`table.toml`. Every setting has a default, and a wrong one is an error that names it."""

from croupier.settings.loading import explain, load_settings
from croupier.settings.readers import ShoeSettings
from croupier.settings.sections import (
    CasinoSettings,
    PublishSettings,
    ReplicaSettings,
    Settings,
    StudioSettings,
    TableSettings,
    VideoSettings,
)
from croupier.settings.values import WebUrl

__all__ = [
    "CasinoSettings",
    "PublishSettings",
    "ReplicaSettings",
    "Settings",
    "ShoeSettings",
    "StudioSettings",
    "TableSettings",
    "VideoSettings",
    "WebUrl",
    "explain",
    "load_settings",
]
