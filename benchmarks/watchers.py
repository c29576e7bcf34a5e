"""Staff's and players' queries, while 1,000 watchers ask without a pause.

A real `croupier serve` has a copy of `long_history`'s table. The watchers are in a process of their
own, and each asks again as soon as it is answered or refused. First they ask four usual questions.
Then each question is of another range of coups, so that no answer can be used twice.

The baseline is the same table with the same watchers, connected and silent. Silence and asking take
turns, so that a change in the machine's speed tells on both alike.
"""

import asyncio
import itertools
import json
import shutil
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from functools import partial
from statistics import median
from typing import Final

import aiohttp

from benchmarks.crowd import Crowd, client_frame
from benchmarks.long_history import built
from benchmarks.stage import Stage, finish, quiet, report, running_table, verdict
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.wire.queries import Search

TARGET: Final = 2.0
COUPS: Final = 800
SAMPLES_A_TURN: Final = 20
_PAUSE_S: Final = 0.03
_LOADS: Final[dict[str, list[dict[str, object]]]] = {
    "the same questions": [{"ask": ask} for ask in ("coups", "statistics", "records", "help")],
    "varied questions": [
        {"ask": "coups", "last": last, "limit": limit}
        for limit in range(190, 201)
        for last in range(200, COUPS)
    ],
}


def _with_a_past(folder: Folder) -> None:
    past = built(COUPS)
    for name in (past.journal.name, past.archive.name):
        for file in past.path.glob(f"{name}*"):
            shutil.copy(file, folder.path)


async def _search(stage: Stage) -> None:
    if not (reply := await stage.supervisor.link.query(Search(player="ben"))).ok:
        raise CroupierError(f"A search was refused: {reply.message}")


async def _request(player: aiohttp.ClientWebSocketResponse, **request: object) -> None:
    await player.send_json({"id": 1, **request})
    while (answer := await player.receive_json())["type"] != "answer":
        pass
    if not answer["ok"]:
        raise CroupierError(f"A player's {request['type']} was refused: {answer['message']}")


async def _time(ask: Callable[[], Awaitable[None]]) -> float:
    await asyncio.sleep(_PAUSE_S)
    began = time.monotonic()
    await ask()
    return time.monotonic() - began


async def _compare(
    stage: Stage,
    crowd: Crowd,
    questions: list[dict[str, object]],
    askers: dict[str, Callable[[], Awaitable[None]]],
    rounds: int,
) -> None:
    queries = [{"type": "query", "id": 1, "query": question} for question in questions]
    frames = [client_frame(json.dumps(query).encode()) for query in queries]
    times: defaultdict[tuple[str, bool], list[float]] = defaultdict(list)
    answered, refused, seconds = 0, 0, 0.0
    for _, asking in itertools.product(range(rounds), (False, True)):
        await quiet(stage.table, *stage.table.children())
        if asking:
            crowd.keep_asking(frames)
        for _, (who, ask) in itertools.product(range(SAMPLES_A_TURN), askers.items()):
            times[who, asking].append(await _time(ask))
        if asking:
            asked = await asyncio.to_thread(crowd.stop_asking)
            answered, refused = answered + asked.answered, refused + asked.refused
            seconds += asked.seconds
    print(
        f"  they get {answered / seconds:.0f} answers and {refused / seconds:.0f} refusals a second"
    )
    for who in askers:
        report(f"{who}, quiet", times[who, False])
        report(f"{who}, loaded", times[who, True])
        ratio = median(times[who, True]) / median(times[who, False])
        print(f"  {ratio:.2f}× the quiet median, against {TARGET:g}×: {verdict(ratio <= TARGET)}")


async def _run(watchers: int, rounds: int) -> None:
    async with running_table(_with_a_past) as stage, aiohttp.ClientSession() as http:
        await stage.supervisor.until(lambda view: view.archive_online)
        player = await http.ws_connect(f"ws://{stage.address}/feed")
        await player.send_json({"type": "hello", "token": (await stage.tokens(["ada"]))[0]})
        askers: dict[str, Callable[[], Awaitable[None]]] = {
            "search": partial(_search, stage),
            "my bets": partial(_request, player, type="query", query={"ask": "betting_list"}),
        }
        with Crowd() as crowd:
            crowd.join(stage.address, [None] * watchers)
            await finish(crowd)
            for load, questions in _LOADS.items():
                print(f"{watchers:,} watchers, with {load}")
                await _compare(stage, crowd, questions, askers, rounds)


def main(quick: bool = False) -> None:
    asyncio.run(_run(watchers=1_000, rounds=1 if quick else 4))
