"""One player on the feed, who checks every balance told, and that each `seq` comes once."""

import asyncio
import contextlib
import itertools
import json
import random
import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Final

import aiohttp

from croupier.errors import CroupierError
from simulators.players.purse import Json, Purse

EVEN_CHANCES: Final = ("red", "black", "couleur", "inverse")
RETRY_S: Final = 0.25
REMARKS: Final = (
    "Good evening!",
    "Bonsoir, madame.",
    "Red again, surely?",
    "What happens to my stake at 31 all?",
    "Merci, et bonne soirée.",
    "Could you show the last card once more?",
)


def choose_bets(dice: random.Random, info: Json) -> list[Json]:
    def stake() -> int:
        return int(min(info["limits"]["min"] * dice.choice((1, 1, 2, 3, 5)), info["limits"]["max"]))

    covers: list[Json] = [{}, {}, {"insured": True}, {"prison": True}]
    sides = dice.sample(EVEN_CHANCES, dice.choice((1, 1, 2)))
    bets = [{"on": side, "stake": stake(), **dice.choice(covers)} for side in sides]
    if dice.random() < 0.2:
        bets.append({"on": "apres", "stake": info["limits"]["min"]})
    if dice.random() < 0.1 and info["exact_totals"]:
        total = dice.choice(info["exact_totals"])
        bets.append({"on": "exact", "stake": info["limits"]["min"], "total": total})
    return bets


@dataclass
class Player:
    """While a slip is unanswered there are two purses: `purse` without it and `hoped` with it."""

    name: str
    token: str
    seed: int
    think_s: float = 0
    chat_chance: float = 0
    """Of writing to the table, at each coup."""
    tally: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)
    seated: asyncio.Event = field(default_factory=asyncio.Event)
    purse: Purse | None = None
    hoped: Purse | None = None
    slip: Json | None = None
    seq: int | None = None
    epoch: int | None = None
    info: Json = field(default_factory=dict)
    outbox: asyncio.Queue[Json] = field(default_factory=asyncio.Queue)
    open_coup: int | None = None
    last_coup: int = 0
    promised: int | None = None
    """The balance that the unanswered slip leaves, if it is accepted."""

    async def play(self, session: aiohttp.ClientSession, feeds: Sequence[str]) -> None:
        """Play until cancelled, moving to the next gateway whenever one drops."""
        for feed in itertools.cycle(feeds):
            with contextlib.suppress(aiohttp.ClientError, OSError):
                async with session.ws_connect(feed) as socket:
                    await self._converse(socket)
            await asyncio.sleep(RETRY_S * random.uniform(0.5, 1))

    def hear(self, message: Json) -> None:
        kind = message["type"]
        if kind == "state":
            self._see_state(message)
        elif "seq" in message:
            self._see_event(message)
        elif kind in ("accepted", "refused", "pending"):
            self._see_answer(message)
        elif kind == "settled" and message["revision"] == 1:
            self.tally["settled"] += 1
            self._check(message["balance"], f"coup {message['coup']} was settled")
        elif kind in ("settled", "balance") and self.purse:
            self._adopt(replace(self.purse, balance=message["balance"], prison=_prison(message)))

    async def _converse(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self.tally["connections"] += 1
        place = {"after": self.seq, "epoch": self.epoch}
        await socket.send_json({"type": "hello", "token": self.token, **place})
        speaking = asyncio.create_task(self._speak(socket))
        try:
            async for frame in socket:
                if frame.type is aiohttp.WSMsgType.TEXT:
                    self.hear(json.loads(frame.data))
        finally:
            speaking.cancel()

    async def _speak(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        with contextlib.suppress(aiohttp.ClientError, OSError):
            while True:
                message = await self.outbox.get()
                if message is self.slip or message["type"] == "chat":
                    await socket.send_json(message)

    def _see_state(self, state: Json) -> None:
        if self.seq is not None and not state["resumed"]:
            self.tally["not_resumed"] += 1
            self.purse = self.hoped = None
        elif self.seq not in (None, state["seq"]):
            self.faults.append(f"{self.name} held seq {self.seq} when told of {state['seq']}")
        self.seq, self.epoch, self.info = state["seq"], state["epoch"], state["info"]
        self.open_coup = state["coup"] if state["phase"] == "betting" else None
        if account := state.get("player"):
            self._check(account["balance"], "it was sent its state")
            if self.purse is None:
                slip = account["slip"] or {"coup": 0, "bets": []}
                self.purse = Purse(account["balance"], slip["coup"], slip["bets"], _prison(account))
                self.hoped = self.slip = None
            self.seated.set()
            if self.slip:
                self.outbox.put_nowait(self.slip)
            self._bet()

    def _see_event(self, event: Json) -> None:
        if self.seq is not None and event["seq"] != self.seq + 1:
            self.faults.append(f"{self.name} got seq {event['seq']} after {self.seq}")
        self.seq, self.epoch = event["seq"], event["epoch"]
        if event["type"] in ("betting_opened", "betting_closed"):
            self.open_coup = event["coup"] if event["type"] == "betting_opened" else None
            self._bet()
        elif event["type"] in ("result", "void") and event["revision"] == 1:
            self.tally["coups"] += 1
            self.purse = self.purse and self.purse.after(event)
            self.hoped = self.hoped and self.hoped.after(event)

    def _see_answer(self, answer: Json) -> None:
        if answer.get("reason"):
            raise CroupierError(f"The gateway refused {self.name}'s token: {answer['message']}")
        if self.slip is None or answer["id"] != self.slip["id"]:
            return
        if answer["type"] == "pending" or answer.get("code") == "rate_limited":
            self.tally["resent"] += 1
            asyncio.get_running_loop().call_later(RETRY_S, self.outbox.put_nowait, self.slip)
            return
        self.tally[answer["type"]] += 1
        if answer["type"] == "accepted":
            self.purse = self.hoped
            if self.promised not in (None, told := answer["balance"]):
                self.faults.append(f"{self.name}'s slip left {told} cents, not {self.promised}")
        self.slip = self.hoped = None
        self._bet()  # The answer may have come only after the next coup was opened.

    def _bet(self) -> None:
        coup = self.open_coup
        if self.purse is None or self.slip is not None or coup is None or coup == self.last_coup:
            return
        dice = random.Random(f"{self.seed} {self.name} {coup}")
        bets = choose_bets(dice, self.info)
        self.slip = {"type": "bet", "id": secrets.token_hex(8), "coup": coup, "bets": bets}
        self.hoped = self.purse.placing(coup, bets)
        self.last_coup, self.promised = coup, self.hoped.balance
        delay_s = dice.uniform(0, self.think_s)
        asyncio.get_running_loop().call_later(delay_s, self.outbox.put_nowait, self.slip)
        if dice.random() < self.chat_chance:
            remark = {"type": "chat", "id": secrets.token_hex(8), "text": dice.choice(REMARKS)}
            self.outbox.put_nowait(remark)

    def _check(self, balance: int, when: str) -> None:
        if self.purse and balance not in (self.purse.balance, self.hoped and self.hoped.balance):
            expected, self.purse = self.purse.balance, replace(self.purse, balance=balance)
            self.faults.append(f"{self.name} had {balance} cents, not {expected}, when {when}")

    def _adopt(self, purse: Purse) -> None:
        """A transfer or a correction is taken on trust."""
        self.purse, self.promised = purse, None
        if self.slip and self.hoped:
            self.hoped = purse.placing(self.slip["coup"], self.slip["bets"])


def _prison(message: Json) -> list[Json]:
    return list(message.get("prison", ()))
