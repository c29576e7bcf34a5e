"""One table as the supervisor's pages see it: its link, its formats, and where to go next."""

from collections.abc import Callable
from typing import Any, Final

import msgspec
from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal
from shiboken6 import isValid

from croupier.link.target import Target
from croupier.screens.link import TableLink, refusal_text
from croupier.screens.supervisor.accounts import Books, books_of
from croupier.screens.supervisor.language import language
from croupier.screens.supervisor.words import Formats
from croupier.table.commands import Command
from croupier.wire import queries
from croupier.wire.link import Reply, Welcome
from croupier.wire.queries import Query, replies
from croupier.wire.views import TableInfo

ARCHIVE_LAG_MS: Final = 400


class SupervisorLink(TableLink):
    """A request names its `owner`, and the answer is dropped if that widget has gone."""

    info: TableInfo

    told = Signal(str, bool)
    """A sentence for the supervisor, and whether it is good news."""
    changed = Signal()
    """The records may differ from what a page shows."""
    coup_wanted = Signal(object, object)
    """A coup, and `Who` played the part in it that matters, or None."""
    proof_wanted = Signal()
    player_wanted = Signal(object)
    payments_wanted = Signal()
    books_listed = Signal()
    moved = Signal()
    """Its view, its outline, its connection or who is signed in has changed."""
    pin_given = Signal(str, str)

    def __init__(self, target: Target, parent: QObject) -> None:
        super().__init__(target, parent)
        self.books: list[Books] = []
        """The casinos and currencies that have played."""
        self._archive_online = False
        self._settling = QTimer(self, singleShot=True, interval=ARCHIVE_LAG_MS)
        self._settling.timeout.connect(self.changed)
        self.welcomed.connect(self._learn_table)
        self.signed_in.connect(self.changed)
        self.state_changed.connect(self._watch_archive)
        self.changed.connect(self.list_books)
        for signal in (
            self.welcomed,
            self.signed_in,
            self.signed_out,
            self.state_changed,
            self.outline_changed,
            self.cut_off,
        ):
            signal.connect(self.moved)

    @property
    def formats(self) -> Formats:
        return Formats(self.info, language())

    @property
    def title(self) -> str:
        return self.welcome.info.title if self.welcome else str(self.target.address)

    @property
    def age_ms(self) -> int:
        """Of the view, or else of the outline: what to add to each of its durations."""
        return self.state_age_ms if self.live else self.outline_age_ms

    @property
    def alarms(self) -> int:
        """How many are open."""
        if self.state is not None:
            return self.state.health.alarms
        return self.outline.alarms if self.outline else 0

    @property
    def has_payments(self) -> bool:
        """A casino that is taken out of the settings is reported on while it has some."""
        return bool(self.state and self.state.casinos)

    def list_books(self) -> None:
        def note_books(answer: replies.BooksList) -> None:
            self.books = list(map(books_of, answer.books))
            self.books_listed.emit()

        # If the archive is not running, the page on show says so.
        if self.live:
            self.ask(self, queries.Books(), note_books, lambda _: None)

    def staff(self, role: str) -> list[str]:
        members = self.welcome.staff if self.welcome else ()
        return sorted((each.name for each in members if each.role == role), key=str.casefold)

    def sign_in(self, name: str, pin: str) -> None:
        self.pin_given.emit(name, pin)
        super().sign_in(name, pin)

    def ask(
        self,
        owner: QObject,
        query: Query,
        then: Callable[[Any], object],
        failed: Callable[[str], object],
    ) -> None:
        def heard(reply: Reply) -> None:
            if not isValid(owner):
                return
            if reply.ok:
                then(msgspec.json.decode(reply.data, type=query.reply))
            else:
                failed(refusal_text(reply, language()))

        self.query(replace(query, language=language()), heard)

    def send(
        self,
        owner: QObject,
        command: Command,
        then: Callable[[Reply], object],
        *,
        step: int | None = None,
    ) -> None:
        """A refusal's `message` is in the screen's language."""

        def heard(reply: Reply) -> None:
            if isValid(owner):
                then(replace(reply, message=refusal_text(reply, language())))

        self.command(command, heard, step=step)

    def do(self, command: Command, news: str, *, step: int | None = None) -> None:
        """Give a command that needs no form, and say how it went."""
        self.send(
            self,
            command,
            lambda reply: self.announce(news) if reply.ok else self.told.emit(reply.message, False),
            step=step,
        )

    def announce(self, news: str) -> None:
        self.told.emit(news, True)
        self.look_again()

    def look_again(self) -> None:
        """The archive may trail the table, so pages look twice."""
        self.changed.emit()
        self._settling.start()

    def _learn_table(self, welcome: Welcome) -> None:
        self.info = welcome.info

    def _watch_archive(self) -> None:
        was_online = self._archive_online
        self._archive_online = self.state is not None and self.state.archive_online
        if self._archive_online and not was_online and self.live:
            self.changed.emit()
