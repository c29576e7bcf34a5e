"""The facts behind an alarm. The archive keeps these, and words them when it is asked.

An acknowledgement is an event of the journal that names an alarm's key. So a key depends only on
the journal, and comes out the same whenever the archive is rebuilt.
"""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from croupier.wire.queries.replies import Alarm, AlarmKind
from croupier.wire.times import timestamp


def key_of(kind: str, position: int) -> str:
    return f"{kind}:{position}"


class Cause(Struct, frozen=True, tag=True):
    position: int
    at_ms: int

    def alarm(self, language: str) -> Alarm:
        raise NotImplementedError

    def _alarm(self, kind: AlarmKind, title: str, evidence: Iterable[str], **more: Any) -> Alarm:
        fields = {"key": key_of(kind, self.position), "at": timestamp(self.at_ms), **more}
        return Alarm(kind=kind, title=title, evidence=tuple(evidence), **fields)
