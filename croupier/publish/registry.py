"""The installed kinds of publisher. Built-in and third-party ones register the same way."""

import hashlib
from collections import Counter
from typing import Final, NamedTuple

from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.plugins import Plugins
from croupier.publish.interface import Publisher, PublisherOptions
from croupier.settings import PublishSettings, Settings

GROUP: Final = "croupier.publishers"
_PLUGINS: Final = Plugins(GROUP, "publisher", "kind", ("destination", "send", "close"))


class Outlet(NamedTuple):
    """One `[[publish]]` block, ready to run."""

    name: str
    keys: tuple[str, ...]
    """What its cursor is kept under: its name if it was given one, and then its destination."""
    options: PublisherOptions
    publisher: Publisher


def check_publishers(settings: Settings, folder: Folder) -> None:
    """Raises CroupierError for an unknown kind or key, or a bad value. Connects to nothing."""
    make_outlets(settings, folder)


def make_outlets(settings: Settings, folder: Folder) -> list[Outlet]:
    outlets: list[Outlet] = []
    named = zip(settings.publish, _names(settings.publish), strict=True)
    for number, (block, name) in enumerate(named, start=1):
        options = PublisherOptions(settings.table.id, block.events, folder.path, block.options)
        try:
            publisher = _PLUGINS.make(f"publish.{number}", block.kind, options)
            outlets.append(Outlet(name, _keys(block, publisher), options, publisher))
            _refuse_twins(outlets)
        except CroupierError as error:
            raise CroupierError(f"In {folder.settings}, {str(error).rstrip('.')}.") from None
    return outlets


def _names(blocks: list[PublishSettings]) -> list[str]:
    """What screens and metrics call each block. A given name has no space, so none collides."""
    given = {block.name for block in blocks}
    count: Counter[str] = Counter()
    names = []
    for block in blocks:
        stem = block.kind if block.events == "public" else f"{block.kind} ledger"
        count[stem] += block.name is None
        plain = count[stem] == 1 and stem not in given
        names.append(block.name or (stem if plain else f"{stem} {count[stem]}"))
    return names


def _keys(block: PublishSettings, publisher: Publisher) -> tuple[str, ...]:
    place = hashlib.sha256(str(publisher.destination).encode()).hexdigest()[:32]
    by_place = f"{block.events} {block.kind} {place}"
    return (f"{block.events} {block.name}", by_place) if block.name else (by_place,)


def _refuse_twins(outlets: list[Outlet]) -> None:
    *earlier, last = outlets
    for number, other in enumerate(earlier, start=1):
        pair = f"publish.{number} and publish.{len(outlets)}"
        if other.name == last.name:
            raise CroupierError(f"{pair} are both named {last.name}")
        if other.keys[-1] == last.keys[-1] and not len(other.keys) == len(last.keys) == 2:
            raise CroupierError(f"{pair} send the same events to the same place: name them both")
