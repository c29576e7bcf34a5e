"""What players have written to the table, and muting them."""

import re
from functools import partial
from typing import Final

import msgspec
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from croupier.screens.supervisor import widgets as w
from croupier.screens.supervisor.accounts import Who, fields_of, who
from croupier.screens.supervisor.books_choice import PlayerChoice
from croupier.screens.supervisor.dialogs import Form
from croupier.screens.supervisor.language import tr
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.listing import Column, Filler, Listing, Pager, muted
from croupier.screens.supervisor.page import Page
from croupier.table import commands as cmd
from croupier.wire import queries
from croupier.wire.chat import ChatLine
from croupier.wire.link import Reply
from croupier.wire.views import PlayerView

REFRESH_MS: Final = 2_000


class ChatPage(Page):
    """The buttons are for the player whose line is picked, or else who is named in the box."""

    def __init__(self, link: SupervisorLink) -> None:
        super().__init__(link)
        self._named: Who | None = None
        self._picked: ChatLine | None = None
        self._is_muted = False
        self.name = w.entry(tr("Everyone"))
        self.name.setFixedWidth(240)
        self._whose = PlayerChoice(link, self.name, tr("Casino"))
        columns: list[Column[ChatLine]] = [
            Column(tr("Time"), lambda line: link.formats.moment(line.at), muted),
            Column(tr("Player"), lambda line: str(who(line.player, line))),
            Filler(tr("Wrote"), _breakable),
        ]
        empty = tr("No chat is kept.") if link.info.chat else tr("This table has no chat.")
        self.listing = Listing(columns, empty, wrap=True)
        self._pager = Pager(link, self.listing, lambda page: page.lines)
        self.standing = w.label(bold=True)
        self.mute, self.erase = (
            w.button(tr("Mute…"), self._mute),
            w.button(tr("Erase their chat…"), self._erase),
        )
        show = w.down(None, w.button(tr("Show"), self.load, "main"))
        asking = w.across(w.captioned(tr("Player"), self.name), self._whose.at, show, None)
        acting = w.across((self.standing, 1), self.mute, self.erase)
        self.setLayout(w.down(w.panel(asking, (self.listing, 1), acting), margin=16))
        self.name.returnPressed.connect(self.load)
        self.listing.picked.connect(self._pick)
        self.listing.filled.connect(self._keep_picked)
        self.listing.opened.connect(lambda line: link.player_wanted.emit(who(line.player, line)))
        self._timer = QTimer(self, interval=REFRESH_MS)
        self._timer.timeout.connect(self._poll)
        self._timer.start()
        self.load()

    @property
    def _player(self) -> Who | None:
        return who(self._picked.player, self._picked) if self._picked else self._named

    def load(self) -> None:
        self._named = self._whose.read()
        self._pager.load(queries.Chat(**fields_of(self._named)))
        self._pick(None)

    def refresh(self) -> None:
        self._pager.refresh()
        self._ask_standing()

    def _poll(self) -> None:
        """Not while the supervisor reads further down, or the lines would move."""
        if self.link.live and not self.listing.verticalScrollBar().value():
            self.refresh_if_shown()

    def _pick(self, line: ChatLine | None) -> None:
        if line is None or line != self._picked:
            self._picked = line
            self.standing.setText("" if self._player else tr("Pick a line, or name a player."))
            self.mute.setEnabled(False)
            self.erase.setEnabled(False)
            self._ask_standing()

    def _keep_picked(self) -> None:
        if self._picked not in (None, self.listing.current):
            self.listing.pick(lambda line: line == self._picked)

    def _ask_standing(self) -> None:
        if player := self._player:
            self.link.send(self, cmd.Balance(**player._asdict()), partial(self._show, player))

    def _show(self, player: Who, reply: Reply) -> None:
        if player != self._player:
            return
        self.mute.setEnabled(reply.ok)
        self.erase.setEnabled(reply.ok)
        if not reply.ok:
            self.standing.setText(reply.message)
            return
        self._is_muted = msgspec.json.decode(reply.data, type=PlayerView).muted
        self.standing.setText(_standing(player, is_muted=self._is_muted))
        self.mute.setText(tr("Unmute…") if self._is_muted else tr("Mute…"))

    def _mute(self) -> None:
        if player := self._player:
            _ask_to_mute(self, self.link, player, on=not self._is_muted)

    def _erase(self) -> None:
        if player := self._player:
            about = tr("All that {player} has written here will be gone for good.", player=player)
            form = Form(self, self.link, tr("Erase a player's chat"), about, tr("Erase"), "grave")
            news = tr("The chat of {player} is erased.", player=player)
            form.ask(lambda: (cmd.EraseChat(**player._asdict()), news))


def _breakable(line: ChatLine) -> str:
    """A listing cuts short a word that is wider than its column."""
    return re.sub(r"\S{40}(?=\S)", "\\g<0>\u200b", line.text)


def _standing(player: Who, *, is_muted: bool) -> str:
    if is_muted:
        return tr("{player} is muted.", player=player)
    return tr("{player} may write.", player=player)


def _ask_to_mute(parent: QWidget, link: SupervisorLink, player: Who, *, on: bool) -> None:
    if on:
        about = tr(
            "{player} will be told, and their lines will leave the console. They can still bet.",
            player=player,
        )
        form = Form(parent, link, tr("Mute a player"), about, tr("Mute"), "grave")
    else:
        about = tr("The table will again take chat from {player}.", player=player)
        form = Form(parent, link, tr("Unmute a player"), about, tr("Unmute"))
    reason, news = form.field(tr("Reason")), _standing(player, is_muted=on)
    form.ask(lambda: (cmd.Mute(on=on, reason=reason.text(), **player._asdict()), news))
