"""`croupier-sim players`: seeded players who bet through the real feed and check their own money.

Each keeps a purse by its own arithmetic, which shares nothing with the table's, and compares it
with every balance that it is told. It also checks that it gets each `seq` once.
"""

import asyncio
import contextlib
import itertools
import json
import random
import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Final, TypeAlias

import aiohttp
import typer
from yarl import URL

from croupier.child import until_signalled
from croupier.cli.pin import read_pin
from croupier.client.staff import signed_in
from croupier.client.target import find_table
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.gateway.serving import SPARE_FILES, raise_file_limit
from croupier.settings import load_settings
from croupier.table.commands import Transfer
from croupier.wire.tokens import sign_token

Json: TypeAlias = dict[str, Any]

EVEN_CHANCES: Final = ("red", "black", "couleur", "inverse")
RETRY_S: Final = 0.25
PATIENCE_S: Final = 30
TOKEN_LIFETIME_S: Final = 30 * 24 * 3600


@dataclass(frozen=True)
class Purse:
    balance: int
    coup: int = 0
    bets: Sequence[Json] = ()
    prison: Sequence[Json] = ()

    def placing(self, coup: int, bets: Sequence[Json]) -> "Purse":
        balance = self.balance + sum(map(_cost, self.bets)) - sum(map(_cost, bets))
        return replace(self, balance=balance, coup=coup, bets=bets)

    def after(self, ending: Json) -> "Purse":
        """`ending` is the `result` or `void` of the coup in play."""
        bets = self.bets if self.coup == ending["coup"] else ()
        if ending["type"] == "void":
            return Purse(self.balance + sum(map(_cost, bets)), prison=self.prison)
        balance = self.balance + sum(_returned(bet, ending) for bet in bets)
        if ending["winner"] != "tie":
            winners = (ending["winner"], ending["colour"])
            return Purse(balance + sum(b["stake"] for b in self.prison if b["on"] in winners))
        held = [bet for bet in bets if bet.get("prison") and ending["black_total"] == 31]
        return Purse(balance, prison=[*self.prison, *held])


def _cost(bet: Json) -> int:
    return int(bet["stake"] * 101 // 100 if bet.get("insured") else bet["stake"])


def _returned(bet: Json, result: Json) -> int:
    stake: int = bet["stake"]
    if result["winner"] != "tie":
        return 2 * stake if bet["on"] in (result["winner"], result["colour"]) else 0
    if bet["on"] == "apres":
        return 9 * stake
    if bet["on"] == "exact":
        return 40 * stake if bet["total"] == result["black_total"] else 0
    if result["black_total"] != 31:
        return _cost(bet)
    return stake if bet.get("insured") else 0 if bet.get("prison") else stake // 2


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
                if (slip := await self.outbox.get()) is self.slip:
                    await socket.send_json(slip)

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


def run(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="A running table's folder.")],
    count: Annotated[int, typer.Option(min=1, max=100_000, help="How many players.")] = 5,
    seed: Annotated[int, typer.Option(help="The same seed gives the same bets.")] = 1,
    coups: Annotated[int | None, typer.Option(min=1, help="Stop after this many coups.")] = None,
    supervisor: Annotated[
        str | None,
        typer.Option("--as", help="A supervisor, who funds the players. The PIN is as for `ctl`."),
    ] = None,
    fund: Annotated[
        int, typer.Option(min=1, max=10**12, help="The cents that --as gives each, once.")
    ] = 10_000_00,
    think: Annotated[
        float, typer.Option(min=0, max=600, help="Each bets within this many seconds.")
    ] = 2,
    gateway: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="Play through these gateways, not the table's own."),
    ] = None,
) -> None:
    """Seat players named sim-1, sim-2… who bet on every coup and check their balances.

    Prints a line of JSON when all are seated, and a tally at the end. Exits 1 if a check failed.
    """
    folder = Folder.existing(directory)
    table = load_settings(folder.settings).table.id
    feeds = [_feed(url, table) for url in gateway or [_own_gateway(folder)]]
    if raise_file_limit(count + SPARE_FILES) < count + SPARE_FILES:
        raise CroupierError(f"This process may not open {count} connections: raise `ulimit -n`.")
    key, names = folder.token_key.read_bytes(), [f"sim-{n}" for n in range(1, count + 1)]
    players = [Player(n, sign_token(key, n, table, TOKEN_LIFETIME_S), seed, think) for n in names]
    if supervisor is not None:
        asyncio.run(_fund(directory, supervisor, read_pin(), names, fund))
    asyncio.run(until_signalled(_play(players, feeds, coups)))
    faults = [fault for player in players for fault in player.faults]
    tally = sum((player.tally for player in players), Counter[str]())
    tally["coups"] = min(player.tally["coups"] for player in players)
    counts = {name: tally[name] for name in ("coups", "accepted", "refused", "resent", "settled")}
    print(json.dumps({"players": count, **counts, "faults": len(faults)}))
    if faults:
        raise CroupierError(f"{len(faults)} checks failed, the first because {faults[0]}.")


def _own_gateway(folder: Folder) -> str:
    if (address := folder.address_of("gateway")) is None:
        raise CroupierError(f"No table runs in {folder.path}: start it with `croupier serve`.")
    return str(address)


def _feed(gateway: str, table: str) -> str:
    with contextlib.suppress(ValueError):
        url = URL(gateway if "://" in gateway else f"ws://{gateway}")
        if url.host and url.scheme in ("ws", "wss", "http", "https"):
            path = url.path.rstrip("/").removesuffix("/feed") + "/feed"
            return str(url.with_path(path).with_query(table=table))
    raise typer.BadParameter(f"{gateway!r} is not a gateway's address", param_hint="--gateway")


async def _fund(directory: Path, name: str, pin: str, players: Sequence[str], cents: int) -> None:
    async with signed_in(find_table(str(directory)), name, pin) as staff:
        for player in players:
            reply = await staff.order(Transfer(f"fund-{player}-{cents}", player, cents))
            if not reply.ok:
                raise CroupierError(reply.message)


async def _play(players: Sequence[Player], feeds: Sequence[str], coups: int | None) -> None:
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        tasks = [asyncio.create_task(_watch_over(players, feeds, coups))]
        for number, player in enumerate(players):
            first = number % len(feeds)
            tasks.append(
                asyncio.create_task(player.play(session, [*feeds[first:], *feeds[:first]]))
            )
        try:
            await next(iter(asyncio.as_completed(tasks)))
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


async def _watch_over(players: Sequence[Player], feeds: Sequence[str], coups: int | None) -> None:
    try:
        for player in players:
            await asyncio.wait_for(player.seated.wait(), PATIENCE_S)
    except TimeoutError:
        raise CroupierError(f"No gateway at {', '.join(feeds)} seated the players.") from None
    print(json.dumps({"seated": len(players)}), flush=True)
    while coups is None or any(player.tally["coups"] < coups for player in players):  # noqa: ASYNC110
        await asyncio.sleep(RETRY_S)
    await asyncio.sleep(RETRY_S)  # The last `settled` follows its result.
