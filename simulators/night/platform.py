"""The operator's platform, fed by a real outbox that is cut off and restarted at random."""

from typing import Literal

import msgspec

from croupier.publish.cursors import Cursor
from croupier.publish.outbox import LONGEST_WAIT_S, Outbox
from simulators.night.breach import require
from simulators.night.model import PLAYERS
from simulators.night.studio import Studio


class _LedgerLine(msgspec.Struct):
    player: str
    balance: int
    casino: str | None = None


class Platform:
    def __init__(self, studio: Studio, events: Literal["public", "ledger"]) -> None:
        self._studio, self._dice, self._events = studio, studio.dice, events
        self._received: list[tuple[str, bytes]] = []
        self._saved = Cursor()
        self._now_s = 0.0
        self._restart()

    def _restart(self) -> None:
        journal, table = self._studio.journal, self._studio.rules.table
        self._outbox = Outbox(journal, table, self._events, self._saved, self._dice.random)

    def listen(self) -> None:
        """Take messages until there is none, or something goes wrong."""
        outbox, dice = self._outbox, self._dice
        self._now_s += LONGEST_WAIT_S
        outbox.committed(self._studio.journal.position)
        while message := outbox.due(self._now_s):
            chance = dice.random()
            if chance > 0.002:
                self._receive(message.seq, message.id, message.body)
            if chance < 0.004:
                self._studio.tally["publisher fault"] += 1
                outbox.failed(self._now_s, "The request, or its answer, was lost.")
                return
            outbox.delivered()
        if dice.random() < 0.1:
            self._restart()
        else:
            self._saved = outbox.cursor

    def _receive(self, seq: int, name: str, body: bytes) -> None:
        if seq == len(self._received) + 1:
            self._received.append((name, body))
        require(seq <= len(self._received), f"the {self._events} publisher skipped a message")
        require(self._received[seq - 1] == (name, body), "a message changed when it was sent again")

    def reconcile(self) -> None:
        """At the end of the night, the platform must know all that the table does."""
        self.listen()
        while self._outbox.lag or self._outbox.cursor != self._saved:
            self.listen()
        bodies = [body for _, body in self._received]
        if self._events == "public":
            require(bodies == self._studio.inspector.public, "the publisher and the feed differ")
            return
        lines = [msgspec.json.decode(body, type=_LedgerLine) for body in bodies]
        told = {line.player: line.balance for line in lines if not line.casino}
        for player in PLAYERS:
            account = self._studio.core.state.money.account(player)
            require(told.get(player, 0) == account.balance, "the ledger's publisher is out of step")
