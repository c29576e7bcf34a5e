"""`table.toml`. Every setting has a default, and a wrong one is an error that names it."""

from croupier.settings.loading import explain, load_settings
from croupier.settings.readers import ShoeSettings
from croupier.settings.sections import CasinoSettings, PublishSettings, Settings, TableSettings
from croupier.settings.values import WebUrl

__all__ = [
    "CasinoSettings",
    "PublishSettings",
    "Settings",
    "ShoeSettings",
    "TableSettings",
    "WebUrl",
    "explain",
    "load_settings",
]
