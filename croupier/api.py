"""The whole of Croupier's public Python API. Any other module may change without notice."""

from croupier.publish.interface import (
    DeliveryError,
    GapError,
    GoneError,
    Message,
    Publisher,
    PublisherOptions,
)
from croupier.wallets.interface import (
    CredentialsError,
    DeclinedError,
    Transaction,
    Wallet,
    WalletAccount,
    WalletError,
    WalletOptions,
)
from drivers.reading import Codec, CodecOptions, Reading

__all__ = [
    "Codec",
    "CodecOptions",
    "CredentialsError",
    "DeclinedError",
    "DeliveryError",
    "GapError",
    "GoneError",
    "Message",
    "Publisher",
    "PublisherOptions",
    "Reading",
    "Transaction",
    "Wallet",
    "WalletAccount",
    "WalletError",
    "WalletOptions",
]
