"""Who is at a table now, with their stakes and their net."""

from functools import partial
from typing import Final

import msgspec
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from croupier.locales.bet_names import bet_name
from croupier.locales.formats import format_count
from croupier.screens import theme
from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.accounts import Who, who
from croupier.screens.supervisor.language import language, tr, trn
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Column, Filler, IfAny, Listing
from croupier.table.commands import Seated
from croupier.wire.link import Reply
from croupier.wire.views import Seat, Seating

PAGE: Final = 100
REFRESH_MS: Final = 2_000


class SeatedPanel(QWidget):
    picked = Signal(object)
    """`Who` was clicked."""
    marked_changed = Signal()
    """The marked player's line is no longer what it was."""

    def __init__(self, link: SupervisorLink) -> None:
        super().__init__()
        self._link = link
        self._offset = 0
        self._asked: Seated | None = None
        self._marked: Who | None = None
        self.count, self._range = w.caption(), w.caption()
        self.listing = Listing(self._columns(), tr("Nobody is at the table."), wrap=True)
        self.previous = w.button("◀", partial(self._turn, -1))
        self.previous.setAccessibleName(tr("Previous page"))
        self.next = w.button("▶", partial(self._turn, 1))
        self.next.setAccessibleName(tr("Next page"))
        self._paging = QWidget()
        self._paging.setLayout(w.across(self._range, None, self.previous, self.next))
        self._paging.hide()
        header = w.across(w.label(tr("At the table"), 20, bold=True), None, self.count)
        hint = w.caption(tr("Net is since the player sat down."))
        self.setLayout(w.down(w.panel(header, (self.listing, 1), self._paging, hint, gap=4)))
        self.listing.picked.connect(self._tell_picked)
        self._timer = QTimer(self, interval=REFRESH_MS)
        self._timer.timeout.connect(self._poll)
        self._timer.start()

    def _columns(self) -> list[Column[Seat]]:
        of = self._link.formats.of

        def story(seat: Seat) -> str:
            notes = list(dict.fromkeys(bet_name(bet.on, language()) for bet in seat.bets))
            notes += [tr("blocked")] if seat.blocked else []
            notes += [] if seat.connected else [tr("not connected")]
            return "\n".join(filter(None, (str(_who(seat)), ", ".join(notes))))

        def colour(seat: Seat) -> QColor | None:
            return theme.DANGER if seat.blocked else None if seat.connected else theme.MUTED

        def money(seat: Seat, cents: int) -> str:
            return of(seat).round_money(cents) if cents else ""

        return [
            Filler(tr("Player"), story, colour),
            Column(tr("Stake"), lambda seat: money(seat, seat.staked), figure=True),
            IfAny(tr("In prison"), lambda seat: money(seat, seat.prison), figure=True),
            Column(tr("Net"), lambda s: of(s).gain(s.net), lambda s: w.gain_colour(s.net), True),
        ]

    def has(self, player: Who) -> bool:
        return self._seat_of(player) is not None

    def _seat_of(self, player: Who | None) -> Seat | None:
        return next((seat for seat in self.listing.records if _who(seat) == player), None)

    def mark(self, player: Who | None) -> None:
        """Keep that player's line selected, wherever it moves."""
        self._marked = player
        if not self.listing.pick(lambda seat: _who(seat) == player):
            self.listing.unpick()

    def refresh(self) -> None:
        asked = self._asked = Seated(limit=PAGE, offset=self._offset)
        self._link.send(self, asked, partial(self._show, asked))

    def _poll(self) -> None:
        if self.isVisible() and self._asked is None:
            self.refresh()

    def _turn(self, pages: int) -> None:
        self._offset = max(0, self._offset + pages * PAGE)
        self.refresh()

    def _tell_picked(self, seat: Seat) -> None:
        if _who(seat) != self._marked:
            self.picked.emit(_who(seat))

    def _show(self, asked: Seated, reply: Reply) -> None:
        if asked is not self._asked:
            return
        self._asked = None
        if not reply.ok:
            self.listing.show_records([], reply.message)
            self.count.clear()
            return
        seating = msgspec.json.decode(reply.data, type=Seating)
        if self._offset and not seating.seats:
            self._turn(-1)
            return
        self._show_counts(seating)
        if list(seating.seats) != self.listing.records or not seating.seats:
            place, was = self.listing.verticalScrollBar().value(), self._seat_of(self._marked)
            self.listing.show_records(seating.seats)
            self.mark(self._marked)
            self.listing.verticalScrollBar().setValue(place)
            if self._seat_of(self._marked) != was:
                self.marked_changed.emit()

    def _show_counts(self, seating: Seating) -> None:
        players = trn("{count} player", "{count} players", seating.total)
        watchers = trn("{count} watcher", "{count} watchers", seating.watchers)
        self.count.setText(f"{players} · {watchers}" if seating.watchers else players)
        end = self._offset + len(seating.seats)
        first, last = (format_count(number, language()) for number in (self._offset + 1, end))
        self._range.setText(tr("{first} to {last}, by stake", first=first, last=last))
        self.previous.setEnabled(self._offset > 0)
        self.next.setEnabled(end < seating.total)
        self._paging.setVisible(len(seating.seats) < seating.total)


def _who(seat: Seat) -> Who:
    return who(seat.player, seat) if seat.casino else Who(seat.player)
