"""From the croupier's `confirm` to the result at the last of 10,000 clients.

Three senders each have a crowd of their own on loopback, and take turns in every round:
- a real `croupier serve`, timed from giving `confirm`, so with the durable commit;
- a bare loop of `socket.send` over the bytes that a client of that table has just read;
- `nats-server`'s own WebSocket, timed from publishing those bytes to it.
First the table's clients only watch. Then each has a slip, and the time runs to its own `settled`.
All is done at a tenth of the size too, to show how time grows. Times are medians of the rounds,
and CPU times are means: for the table, its process and its gateway's together.
"""

import asyncio
import contextlib
import socket
import time
from statistics import fmean, median
from typing import Final, NamedTuple

from benchmarks.crowd import WAVE, Crowd, client_frame, of_type
from benchmarks.nats_server import nats_program, nats_server
from benchmarks.stage import Stage, cpu_s, finish, quiet, running_table, verdict
from croupier.child import raise_file_limit
from croupier.gateway.serving import SPARE_FILES
from croupier.wire.address import Address

WATCHERS_TARGET: Final = 1.15
PLAYERS_TARGET: Final = 4.0
NATS_SETTINGS: Final = """
ping_interval: "1h"
websocket { listen: "127.0.0.1:-1", no_tls: true, compression: false }
"""


class Cost(NamedTuple):
    seconds: float
    cpu_s: float

    def __str__(self) -> str:
        return f"{self.seconds * 1e3:7.1f} ms   sender's CPU {self.cpu_s * 1e3:6.1f} ms"


class Figures(NamedTuple):
    watchers: Cost
    bare: Cost
    nats: Cost | None
    players: Cost
    bare_beside_players: Cost


class BareLoop:
    def __init__(self, crowd: Crowd, size: int, stack: contextlib.ExitStack) -> None:
        self._crowd = crowd
        raise_file_limit(size + SPARE_FILES)
        with socket.create_server(("127.0.0.1", 0), backlog=2 * WAVE) as listener:
            crowd.connect(Address(*listener.getsockname()), None, [b""] * size, b"")
            self._sockets = [stack.enter_context(listener.accept()[0]) for _ in range(size)]
        for each in self._sockets:
            each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        crowd.wait()

    def send(self, data: bytes) -> Cost:
        self._crowd.expect(of_type("result"))
        began, before = time.monotonic(), time.thread_time()
        for each in self._sockets:
            each.send(data)
        spent = time.thread_time() - before
        return Cost(self._crowd.wait().ended - began, spent)


class NatsWebSocket:
    def __init__(self, crowd: Crowd, size: int, stack: contextlib.ExitStack) -> None:
        self._crowd = crowd
        server = stack.enter_context(nats_server(NATS_SETTINGS))
        self._server, plain, web = server.process, server.address(), server.address("websocket")
        greeting = b'CONNECT {"verbose":false}\r\n'
        subscribe = client_frame(greeting + b"SUB r 1\r\nPING\r\n", binary=True)
        crowd.connect(web, "/", [subscribe] * size, b"PONG")
        crowd.wait()
        self._publisher = stack.enter_context(socket.create_connection(plain))
        self._publisher.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._publisher.sendall(greeting)

    def send(self, data: bytes) -> Cost:
        text = data[data.index(of_type("result")) :]
        self._crowd.expect(of_type("result"))
        before, began = cpu_s(self._server), time.monotonic()
        self._publisher.sendall(b"PUB r %d\r\n%b\r\n" % (len(text), text))
        return Cost(self._crowd.wait().ended - began, cpu_s(self._server) - before)


async def _confirm(stage: Stage, crowd: Crowd, *, betting: bool) -> tuple[Cost, bytes]:
    senders, everyone = (stage.table, stage.gateway), (stage.table, *stage.table.children())
    coup = await stage.open()
    if betting:
        crowd.bet(coup)
        await finish(crowd)
    await stage.deal()
    await quiet(*everyone)
    crowd.expect(of_type("settled" if betting else "result"))
    before = cpu_s(*senders)
    began = await stage.confirm()
    timing = await finish(crowd)
    cost = Cost(timing.ended - began, cpu_s(*senders) - before)
    await quiet(*everyone)
    return cost, timing.sample


def _usual(costs: list[Cost]) -> Cost:
    return Cost(median(cost.seconds for cost in costs), fmean(cost.cpu_s for cost in costs))


async def _measure(size: int, rounds: int) -> Figures:
    watchers, bare, nats, players, bare_later = [], [], [], [], []
    with contextlib.ExitStack() as stack:
        loop = BareLoop(stack.enter_context(Crowd()), size, stack)
        broker = nats_program() and NatsWebSocket(stack.enter_context(Crowd()), size, stack)
        async with running_table() as stage:
            with Crowd() as crowd:
                crowd.join(stage.address, [None] * size)
                await finish(crowd)
                for _ in range(rounds):
                    cost, sent = await _confirm(stage, crowd, betting=False)
                    watchers.append(cost)
                    bare.append(loop.send(sent))
                    if broker:
                        await asyncio.sleep(0.15)
                        nats.append(broker.send(sent))
            with Crowd() as crowd:
                await quiet(stage.gateway)
                await stage.seat(crowd, size)
                for _ in range(rounds // 3):
                    players.append((await _confirm(stage, crowd, betting=True))[0])
                    bare_later.append(loop.send(sent))
    brokered = _usual(nats) if nats else None
    return Figures(_usual(watchers), _usual(bare), brokered, _usual(players), _usual(bare_later))


def _show(size: int, figures: Figures) -> None:
    print(f"{size:,} clients")
    for name, cost, loop in (
        ("bare socket loop", figures.bare, figures.bare),
        ("nats-server's WebSocket", figures.nats, figures.bare),
        ("confirm to result, watchers", figures.watchers, figures.bare),
        ("the loop, in players' rounds", figures.bare_beside_players, figures.bare_beside_players),
        ("confirm to settled, players", figures.players, figures.bare_beside_players),
    ):
        ratio = cost and f"{cost}   {cost.seconds / loop.seconds:.2f}x the loop"
        print(f"  {name:30}{ratio or 'not measured: nats-server is not installed'}", flush=True)


def main(quick: bool = False) -> None:
    size, rounds = (2_000, 6) if quick else (10_000, 45)
    _show(size // 10, few := asyncio.run(_measure(size // 10, rounds)))
    _show(size, many := asyncio.run(_measure(size, rounds)))
    growth = (
        many.watchers.seconds / few.watchers.seconds,
        many.players.seconds / few.players.seconds,
        many.bare.seconds / few.bare.seconds,
    )
    print(
        "Ten times the clients take {:.1f}x, or {:.1f}x betting; the loop {:.1f}x".format(*growth)
    )
    if quick:
        return
    for name, cost, loop, target in (
        ("Watchers", many.watchers, many.bare, WATCHERS_TARGET),
        ("Players", many.players, many.bare_beside_players, PLAYERS_TARGET),
    ):
        met = verdict(cost.seconds <= target * loop.seconds)
        print(f"{name} within {target:g}x the loop: {met}")
    if many.nats is not None:
        print(f"Ahead of nats-server: {verdict(many.watchers.seconds < many.nats.seconds)}")
    print(f"Time grows no more than in proportion: {verdict(max(growth[:2]) <= 10)}")
