"""The installed protocols. Built-in and third-party drivers register the same way."""

from importlib.metadata import entry_points
from typing import Final

from drivers import DriverError
from drivers.reading import Codec, CodecOptions

GROUP: Final = "croupier.drivers"
_INTERFACE: Final = ("baud", "opened", "feed", "tick", "closed")


def protocols() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


def make_codec(protocol: str, options: CodecOptions) -> Codec:
    installed = entry_points(group=GROUP)
    if protocol not in installed.names:
        raise DriverError(f"There is no protocol {protocol!r}: use {', '.join(protocols())}.")
    try:
        codec: Codec = installed[protocol].load()(options)
    except DriverError:
        raise
    except Exception as error:
        raise DriverError(f"The driver for {protocol!r} could not start: {error}.") from error
    if missing := [name for name in _INTERFACE if not hasattr(codec, name)]:
        raise DriverError(f"The driver for {protocol!r} lacks {', '.join(missing)}.")
    return codec
