"""What a gateway knows of one table: its settings, its view, and its latest public events."""

import itertools
from collections import deque
from typing import Final

import msgspec

from croupier.auth.sessions import SignedIn, Verifier
from croupier.auth.tokens import load_public_key
from croupier.gateway.fan_out import frame
from croupier.wire.feed import Listing, SessionView
from croupier.wire.link import BACKLOG, Feed, Welcome, encode
from croupier.wire.times import now_ms, timestamp
from croupier.wire.views import PlayerView, PublicView

_read_view: Final = msgspec.json.Decoder(PublicView | None).decode


def now() -> str:
    return timestamp(now_ms())


class CachedView:
    """Made from the first `Feed` of a link. The last event in the backlog is `view.seq`."""

    view: PublicView

    def __init__(self, welcome: Welcome, first: Feed) -> None:
        self.info = welcome.info
        self.verifier = Verifier(
            welcome.info.id,
            [load_public_key(pem) for pem in welcome.token_keys],
            {casino: load_public_key(pem) for casino, pem in welcome.casino_keys.items()},
            welcome.currencies,
            welcome.session_s,
        )
        self._info = encode(welcome.info)
        self._fields = b""
        self._headcount = 0
        self._backlog: deque[bytes] = deque(maxlen=BACKLOG)
        self.update(first)

    def update(self, feed: Feed) -> bytes:
        """Take in a feed, and return the frames of its public events."""
        if (view := _read_view(feed.view)) is not None:
            self.view = view
            self._fields = bytes(feed.view)[1:-1]
        if feed.headcount is not None:
            self._headcount = feed.headcount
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

    def state(
        self, signed_in: SignedIn | None, player: PlayerView | None, *, resumed: bool, cut_off: bool
    ) -> bytes:
        """A framed `State`, spliced from ready bytes as thousands may be asked for at once."""
        own: dict[str, object] = {"resumed": resumed, "cut_off": cut_off, "now": now()}
        if player is not None:
            own["player"] = player
        if signed_in is not None:
            own["session"] = self.session_view(signed_in)
        return frame(
            b'{"type":"state",%b,"info":%b,%b' % (self._fields, self._info, encode(own)[1:])
        )

    def session_view(self, signed_in: SignedIn) -> SessionView:
        view = SessionView(
            timestamp(signed_in.expires_at * 1000), self.verifier.is_renewable(signed_in)
        )
        if visit := signed_in.visit:
            view.nickname, view.locale = visit.nickname, visit.locale
            view.return_url, view.deposit_url = visit.return_url, visit.deposit_url
        return view

    def listing(self, *, online: bool) -> Listing:
        info, view = self.info, self.view
        return Listing(
            id=info.id,
            name=info.name or info.id,
            online=online,
            mode=info.mode,
            currency=info.currency,
            language=info.language,
            limits=view.limits,
            phase=view.phase,
            coup=view.coup,
            paused=view.paused,
            players=self._headcount,
            recent=view.recent,
        )
