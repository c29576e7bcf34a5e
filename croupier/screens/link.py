"""A screen's link to a table, on Qt's own loop. It reconnects and signs in again by itself."""

from collections.abc import Callable
from typing import Final, Literal, TypeAlias

import msgspec
from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Signal
from PySide6.QtNetwork import QAbstractSocket, QTcpSocket

from croupier.link.session import ProtocolError, ReleaseError, Replied, Session
from croupier.link.target import Target
from croupier.locales.phrases import Phrase
from croupier.locales.wording import wording_of
from croupier.screens.sockets import Dialler
from croupier.table.commands import Command
from croupier.wire import link as wire
from croupier.wire.chat import ChatLine
from croupier.wire.views import Outline, StaffView
from drivers.backoff import Backoff

Then: TypeAlias = Callable[[wire.Reply], object]
Trouble: TypeAlias = Literal["unreachable", "silent", "untrusted", "not_a_table", "other_release"]

SILENCE_MS: Final = round(2.5 * wire.HEARTBEAT_S * 1000)

_LOST: Final = Phrase("The link to the table was lost.")
CUT_OFF: Final = wire.Reply(0, False, "cut_off", _LOST.text, wording=wording_of(_LOST))
"""The reply to a request that got none. It may or may not have been done."""
_FINAL_REFUSALS: Final = ("wrong_pin", "locked", "disabled")


def refusal_text(reply: wire.Reply, language: str) -> str:
    return reply.wording(language) if reply.wording else reply.message


class TableLink(QObject):
    """Call `start` once the signals are connected. Each request's `then` is called exactly once,
    after any state that came with the reply, unless the link is closed first."""

    welcomed = Signal(object)
    """A `Welcome`, on each connection, and whenever the list of staff changes."""
    signed_in = Signal(object)
    """A `Member`, after each sign-in, automatic ones included. `state` is set by then."""
    signed_out = Signal(object)
    """The `Reply` that refused a sign-in, or None after `sign_out`."""
    state_changed = Signal(object)
    """A `StaffView`. Of a burst, only the last."""
    outline_changed = Signal(object)
    """An `Outline`, signed in or not. It comes again on each connection."""
    cut_off = Signal(str)
    """A `Trouble`, once for each outage and again if its cause changes."""

    def __init__(self, target: Target, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.target = target
        self.welcome: wire.Welcome | None = None
        self.member: wire.Member | None = None
        self.state: StaffView | None = None
        """The last view, which is kept while cut off."""
        self.live = False
        """Connected and signed in, so `state` is true."""
        self.outline: Outline | None = None
        """The last outline. It is true unless there is `trouble`."""
        self.chat: list[ChatLine] = []
        """For a croupier: the lines that the table offers."""
        self.trouble: Trouble | None = None
        self.table_release = ""
        """For the trouble `other_release`."""
        self._state_age, self._outline_age = QElapsedTimer(), QElapsedTimer()
        self._dialler = Dialler(target)
        self._socket: QTcpSocket | None = None
        self._session = Session[Then | None]()
        self._credentials: tuple[str, str] | None = None
        self._backoff = Backoff(first_s=0.1, longest_s=0.5)
        self._redial = self._timer(self.start)
        self._silence = self._timer(lambda: self._lose("silent"))

    @property
    def state_age_ms(self) -> int:
        """How long ago `state` came, which is to be added to each of its durations."""
        return self._state_age.elapsed() if self._state_age.isValid() else 0

    @property
    def outline_age_ms(self) -> int:
        return self._outline_age.elapsed() if self._outline_age.isValid() else 0

    @property
    def is_waiting(self) -> bool:
        return self._session.is_waiting

    def start(self) -> None:
        self._hang_up()
        self._session = Session()
        socket = self._socket = self._dialler.socket(self)
        socket.connected.connect(self._greet)
        socket.readyRead.connect(self._read)
        socket.errorOccurred.connect(self._fail)
        self._silence.start(SILENCE_MS)
        self._dialler.dial(socket)

    def close(self) -> None:
        self._session.close()
        self._hang_up()

    def sign_in(self, name: str, pin: str) -> None:
        """Answered by `signed_in` or `signed_out`. If cut off, it is sent on reconnection."""
        self._credentials = (name, pin)
        if self.member is not None:
            self.member = self.state = None
            self.start()
        elif self._session.state == "open":
            self._present_credentials()

    def sign_out(self) -> None:
        """The table signs out whoever hangs up."""
        self._forget(None)

    def command(
        self, command: Command, then: Then | None = None, *, step: int | None = None
    ) -> None:
        """Give a command, naming the step of the latest view unless told another."""
        self._request(lambda: self._session.command(then, command, step), then)

    def query(self, query: object, then: Then) -> None:
        self._request(lambda: self._session.query(then, query), then)

    def _request(self, request: Callable[[], bytes], then: Then | None) -> None:
        if self.live:
            self._write(request())
        elif then is not None:
            QTimer.singleShot(0, self, lambda: then(CUT_OFF))

    def _write(self, data: bytes) -> None:
        assert self._socket is not None
        self._socket.write(data)
        self._socket.flush()

    def _greet(self) -> None:
        assert self._socket is not None
        self._socket.setSocketOption(QAbstractSocket.SocketOption.LowDelayOption, 1)
        self._socket.write(self._session.hello(wire.Hello(outline=True, chat=True)))

    def _present_credentials(self) -> None:
        assert self._credentials is not None
        self._write(self._session.sign_in(self._hear_verdict, *self._credentials))

    def _hear_verdict(self, reply: wire.Reply) -> None:
        if reply.ok:
            self.member = msgspec.json.decode(reply.data, type=wire.Member)
            self.live, self.trouble = True, None
            self._backoff.reset()
            self.signed_in.emit(self.member)
        elif self.member is None or reply.code in _FINAL_REFUSALS:
            # Only a PIN that the table has accepted is ever sent twice: more could lock it.
            self._forget(reply)
        elif reply is not CUT_OFF:
            self._lose("unreachable")

    def _forget(self, refusal: wire.Reply | None) -> None:
        self._credentials = self.member = self.state = None
        if refusal is not CUT_OFF:
            self.start()
        self.signed_out.emit(refusal)

    def _read(self) -> None:
        assert self._socket is not None
        self._silence.start(SILENCE_MS)
        session = self._session
        session.receive_data(bytes(self._socket.readAll().data()))
        try:
            is_greeting = session.state == "greeting"
            while event := session.next_event():
                if isinstance(event, wire.Shown):
                    self.state = event.state
                    self._state_age.start()
                    self.state_changed.emit(event.state)
                elif isinstance(event, wire.Outlined):
                    self.outline = event.outline
                    self._outline_age.start()
                    self.outline_changed.emit(event.outline)
                elif isinstance(event, wire.ChatShown):
                    self.chat = event.lines
                elif isinstance(event, wire.Welcome):
                    self._be_welcomed(event, is_first=is_greeting)
                    is_greeting = False
                elif isinstance(event, Replied) and event.waiter:
                    event.waiter(event.reply)
        except ReleaseError as error:
            self.table_release = error.release
            self._lose("other_release")
        except ProtocolError:
            self._lose("not_a_table")

    def _be_welcomed(self, welcome: wire.Welcome, *, is_first: bool) -> None:
        self.welcome = welcome
        if self.member is None:
            self.trouble = None
        if is_first and self._credentials is not None:
            self._present_credentials()
        self.welcomed.emit(welcome)

    def _fail(self, error: QAbstractSocket.SocketError) -> None:
        untrusted = error == QAbstractSocket.SocketError.SslHandshakeFailedError
        self._lose("untrusted" if untrusted else "unreachable")

    def _lose(self, trouble: Trouble) -> None:
        known, self.trouble = self.trouble, trouble
        self._hang_up()
        if self._socket is None:
            self._redial.start(round(1000 * self._backoff.next_s()))
        if trouble != known:
            self.cut_off.emit(trouble)

    def _hang_up(self) -> None:
        self._redial.stop()
        self._silence.stop()
        self.live, self.chat = False, []
        socket, self._socket = self._socket, None
        if socket is not None:
            socket.blockSignals(True)
            # Not `abort`: this may run inside one of the socket's own signals.
            socket.deleteLater()
        for then in filter(None, self._session.close()):
            then(CUT_OFF)

    def _timer(self, then: Callable[[], None]) -> QTimer:
        timer = QTimer(self, singleShot=True)
        timer.timeout.connect(then)
        return timer
