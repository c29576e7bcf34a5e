"""The whole of Croupier's public Python API. Any other module may change without notice."""

from croupier.publish.interface import (
    DeliveryError,
    GapError,
    Message,
    Publisher,
    PublisherOptions,
)
from drivers.reading import Codec, CodecOptions, Reading

__all__ = [
    "Codec",
    "CodecOptions",
    "DeliveryError",
    "GapError",
    "Message",
    "Publisher",
    "PublisherOptions",
    "Reading",
]
