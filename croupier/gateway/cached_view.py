"""What a gateway knows of one table: its settings, its view, and its latest public events."""

import itertools
import time
from collections import deque
from typing import Final

import msgspec

from croupier.auth.tokens import load_public_key
from croupier.gateway.fan_out import frame
from croupier.wire.feed import Listing
from croupier.wire.link import BACKLOG, Feed, Welcome, encode
from croupier.wire.times import timestamp
from croupier.wire.views import PlayerView, PublicView

_read_view: Final = msgspec.json.Decoder(PublicView | None).decode


def now() -> str:
    return timestamp(time.time_ns() // 1_000_000)


class CachedView:
    """Made from the first `Feed` of a link. The last event in the backlog is `view.seq`."""

    view: PublicView

    def __init__(self, welcome: Welcome, first: Feed) -> None:
        self.info = welcome.info
        self.keys = [load_public_key(pem) for pem in welcome.token_keys]
        self._info = encode(welcome.info)
        self._fields = b""
        self._backlog: deque[bytes] = deque(maxlen=BACKLOG)
        self.update(first)

    def update(self, feed: Feed) -> bytes:
        """Take in a feed, and return the frames of its public events."""
        if (view := _read_view(feed.view)) is not None:
            self.view = view
            self._fields = bytes(feed.view)[1:-1]
        frames = [frame(event) for event in feed.public]
        self._backlog.extend(frames)
        return b"".join(frames)

    def is_behind(self, after: int | None, epoch: int | None) -> bool:
        """Whether a client claims events that have not reached this gateway."""
        if epoch not in (None, self.view.epoch):
            return epoch is not None and epoch > self.view.epoch
        return after is not None and after > self.view.seq

    def since(self, after: int | None, epoch: int | None) -> bytes | None:
        """The frames of all events after `after`, or None if they cannot be given."""
        if after is None or epoch not in (None, self.view.epoch):
            return None
        missed = self.view.seq - after
        if not 0 <= missed <= len(self._backlog):
            return None
        return b"".join(reversed(list(itertools.islice(reversed(self._backlog), missed))))

    def state(self, *, resumed: bool, cut_off: bool, player: PlayerView | None) -> bytes:
        """A framed `State`, spliced from ready bytes as thousands may be asked for at once."""
        own: dict[str, object] = {"resumed": resumed, "cut_off": cut_off, "now": now()}
        if player is not None:
            own["player"] = player
        return frame(
            b'{"type":"state",%b,"info":%b,%b' % (self._fields, self._info, encode(own)[1:])
        )

    def listing(self, *, online: bool, players: int) -> Listing:
        info, view = self.info, self.view
        return Listing(
            id=info.id,
            online=online,
            mode=info.mode,
            currency=info.currency,
            language=info.language,
            limits=view.limits,
            phase=view.phase,
            coup=view.coup,
            paused=view.paused,
            players=players,
            recent=view.recent,
        )
