"""Keeping to one USB adapter through any replugging, and never taking another for it.

- An adapter is known by its model, its serial number and its socket.
- It is followed to another socket only if its serial number has never been seen on a second one.
- No two readers of one table are given the same adapter.
"""

import threading
import weakref
from pathlib import Path
from typing import Final

from drivers import DriverError
from drivers.adapters import Adapter, named_by, twins

_lock: Final = threading.Lock()
_followers: Final["weakref.WeakSet[Follower]"] = weakref.WeakSet()
"""Those of this process: each reader has a thread of its own, and they share the adapters."""


class Follower:
    def __init__(self, name: str) -> None:
        self._name = name
        self._adapter: Adapter | None = None
        self._has_twin = False

    @property
    def has_adapter(self) -> bool:
        return self._adapter is not None

    def find(self, present: list[Adapter]) -> str:
        """The device to open. Raises DriverError if only a wrong or a doubtful one is there."""
        named = named_by(self._name, present)
        with _lock:
            known = self._adapter
            found = self._again(known, named, present) if known else self._first(named, present)
            if found is None:
                return self._name
            for other in self._others():
                if other._adapter and _is_same(other._adapter, found):
                    raise DriverError(
                        f"{self._name} leads to the adapter of {other._name}: give each reader "
                        "the lasting name that `croupier probe` lists."
                    )
            self._adapter = found
            self._has_twin |= bool(twins(found, present))
            _followers.add(self)
            return found.device if known else self._name

    def lost(self, present: list[Adapter]) -> None:
        """Nobody replugs at once, so the like of it in another socket is a second adapter."""
        with _lock:
            self._has_twin |= bool(self._adapter and twins(self._adapter, present))

    def release(self) -> None:
        with _lock:
            _followers.discard(self)

    def _first(self, named: Adapter | None, present: list[Adapter]) -> Adapter | None:
        if named is None or not named.identity:
            return None
        if "by-id" in Path(self._name).parts and (others := twins(named, present)):
            raise DriverError(
                f"{self._name} could be {named.device} or {others[0].device}, which no serial "
                "number tells apart: use the name of its USB socket, which `croupier probe` lists."
            )
        return named

    def _again(
        self, known: Adapter, named: Adapter | None, present: list[Adapter]
    ) -> Adapter | None:
        if in_its_socket := [each for each in present if _is_same(each, known)]:
            return named if named in in_its_socket else in_its_socket[0]
        elsewhere = twins(known, present)
        self._has_twin |= len(elsewhere) > 1 or any(
            other._adapter and other._adapter.identity == known.identity for other in self._others()
        )
        if elsewhere and known.has_serial_number and not self._has_twin:
            if named == elsewhere[0] or not _names_a_socket(self._name):
                return elsewhere[0]
        elif elsewhere:
            raise DriverError(
                f"The adapter of {self._name} has left USB socket {known.socket}, and no serial "
                f"number tells it from {elsewhere[0].device}: plug it back into that socket."
            )
        # It may be the witness, or the next table's shoe, that took the name.
        if named:
            raise DriverError(
                f"{self._name} is now a different adapter: plug the first one back in, "
                "or restart the table to use this one."
            )
        return None

    def _others(self) -> list["Follower"]:
        return [other for other in _followers if other._name != self._name]


def _is_same(one: Adapter, other: Adapter) -> bool:
    return (one.identity, one.socket) == (other.identity, other.socket)


def _names_a_socket(name: str) -> bool:
    """As the names do that deploy/udev makes."""
    return "by-path" in Path(name).parts or name.startswith("/dev/croupier/")
