"""The installed kinds of wallet. Built-in and third-party ones register the same way."""

from typing import Final

from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.plugins import Plugins
from croupier.settings import Settings
from croupier.wallets.interface import Wallet, WalletOptions
from croupier.wallets.secret import casino_secret

GROUP: Final = "croupier.wallets"
_PLUGINS: Final = Plugins(GROUP, "wallet", "wallet", ("balance", "transact", "close"))


def make_wallets(settings: Settings, folder: Folder) -> dict[str, Wallet]:
    """By casino. Raises CroupierError for an unknown kind or key, or a bad value."""
    wallets: dict[str, Wallet] = {}
    for number, casino in enumerate(settings.casino, start=1):
        secret = casino_secret(casino, folder)
        options = WalletOptions(settings.table.id, casino.id, folder.path, secret, casino.options)
        try:
            wallets[casino.id] = _PLUGINS.make(f"casino.{number}", casino.wallet, options)
        except CroupierError as error:
            raise CroupierError(f"In {folder.settings}, {str(error).rstrip('.')}.") from None
    return wallets
