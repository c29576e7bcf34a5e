"""Slips that casinos must debit, at a real `croupier serve`.

Each casino is the simulated one, with its strict ledger, in a process of its own on loopback. A
slip's time runs from its first byte sent to `accepted` read. The baseline is a bare aiohttp client
that makes the same signed calls to the same casino, as many at once, and records nothing. A card's
time runs from the reader's port to a staff link. The credits that wait are written straight into
the outbox, each for a different player.
"""

import asyncio
import contextlib
import multiprocessing
import os
import time
import uuid
from collections.abc import AsyncIterator, Iterator
from multiprocessing.connection import Connection
from statistics import median
from typing import Final

import aiohttp
import psutil

from benchmarks.crowd import Crowd
from benchmarks.stage import COUP, Stage, cpu_s, do, finish, quiet, report, running_table, verdict
from croupier.auth.launch_tokens import Visit, launch_key, sign_launch
from croupier.event import Entry
from croupier.folder import Folder
from croupier.journal import outbox, schema
from croupier.money.accounts import account_key
from croupier.money.payments import Payment, PaymentsOrdered
from croupier.table import commands as cmd
from croupier.wallets.casino_queue import MOST_CALLS
from croupier.wallets.interface import Transaction, WalletAccount
from croupier.wallets.softswiss_messages import request
from simulators.casino.faults import Fault, Switch
from simulators.casino.server import serving
from simulators.casino.wallet import SIGNATURE_HEADER, Wallet, sign

SECRET: Final = "a secret for the benchmark"
LATENCY_S: Final = 0.1
RATIO_TARGET: Final = 2.0
RATE_TARGET: Final = 1_000
LONE_TARGET_S: Final = 0.02
NOISE: Final = 1.2
"""Within this, one time is no slower than another."""
FLAT: Final = 1.1


def _serve_casino(pipe: Connection, players: int, switches: list[Switch]) -> None:
    wallet = Wallet(SECRET)
    wallet.switches.on += switches
    for number in range(players):
        wallet.ledger.deposit(f"player-{number}", "EUR", 10**9)

    async def serve() -> None:
        async with serving(wallet) as url:
            pipe.send(url)
            await asyncio.Event().wait()

    asyncio.run(serve())


@contextlib.contextmanager
def _casino(players: int, *switches: Switch) -> Iterator[str]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve_casino, args=(theirs, players, switches), daemon=True)
    process.start()
    theirs.close()
    try:
        yield ours.recv()
    finally:
        process.kill()
        process.join()
        ours.close()


@contextlib.asynccontextmanager
async def _table(credits: int = 0, **urls: str) -> AsyncIterator[Stage]:
    """The credits are for the last casino."""

    def prepare(folder: Folder) -> None:
        with folder.settings.open("a") as settings:
            for casino, url in urls.items():
                settings.write(f'[[casino]]\nid = "{casino}"\nurl = "{url}"\nsecret = "{SECRET}"\n')
        with contextlib.closing(schema.connect(folder.journal, write=True)) as journal:
            journal.execute("BEGIN")
            for number in range(credits):
                player = account_key(f"winner-{number}", [*urls][-1], "EUR")
                credit = Payment(str(uuid.uuid4()), player, str(uuid.uuid4()), 1, "credit", 1, True)
                ordered = PaymentsOrdered((credit,))
                outbox.keep_up(journal, Entry(0, time.time_ns() // 10**6, "system", ordered))
            journal.execute("COMMIT")

    async with running_table(prepare) as stage:
        await stage.supervisor.until(lambda view: not any(each.fault for each in view.casinos))
        yield stage


def _wallet_process(stage: Stage) -> psutil.Process:
    return next(p for p in stage.table.children() if p.cmdline()[-1] == "croupier.wallets")


async def _seat(stage: Stage, crowd: Crowd, casino: str, players: int) -> None:
    key, visit = launch_key(casino, SECRET), Visit("EUR", str(uuid.uuid4()))
    tokens = await asyncio.to_thread(
        lambda: [sign_launch(key, casino, f"player-{n}", visit, 3600) for n in range(players)]
    )
    crowd.join(stage.address, tokens)
    await finish(crowd)


async def _settle(stage: Stage) -> None:
    await stage.deal()
    await stage.confirm()
    await _rest(stage)


async def _rest(stage: Stage) -> None:
    await quiet(stage.table, *stage.table.children())
    await stage.supervisor.until(lambda view: not view.casinos[0].waiting)


async def _bare_client(url: str, players: int) -> float:
    numbers, visit = iter(range(players)), str(uuid.uuid4())

    async def debit_some() -> None:
        for number in numbers:
            debit = Transaction(str(uuid.uuid4()), "debit", str(uuid.uuid4()), 17_05)
            path, body = request("table-1", WalletAccount(f"player-{number}", "EUR", visit), debit)
            headers = {SIGNATURE_HEADER: sign(SECRET, body), "Content-Type": "application/json"}
            async with session.post(f"{url}/{path}", data=body, headers=headers) as response:
                response.raise_for_status()
                await response.read()

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        began = time.monotonic()
        await asyncio.gather(*(debit_some() for _ in range(min(players, MOST_CALLS["stake"]))))
        return time.monotonic() - began


async def _rush(players: int, rounds: int, *switches: Switch) -> tuple[float, float]:
    """Everyone bets at once. Gives our seconds and the bare client's."""
    played = []
    with _casino(players, *switches) as url, Crowd() as crowd:
        async with _table(acme=url) as stage:
            await _seat(stage, crowd, "acme", players)
            processes = stage.table, stage.gateway, _wallet_process(stage)
            for _ in range(rounds):
                coup = await stage.open()
                await _rest(stage)
                before = [cpu_s(each) for each in processes]
                crowd.bet(coup)
                seconds = (await finish(crowd)).seconds
                spent = [cpu_s(each) - was for each, was in zip(processes, before, strict=True)]
                await _settle(stage)
                began_cpu_s = time.process_time()
                bare_s = await _bare_client(url, players)
                played.append((seconds, bare_s, *spent, time.process_time() - began_cpu_s))
    ours, bare, *cpu = map(median, zip(*played, strict=True))
    table, gateway, wallet, client = (round(each / players * 1e6) for each in cpu)
    print(
        f"  {players:,} slips accepted {ours * 1e3:6.0f} ms, {players / ours:,.0f} a second   "
        f"bare client {bare * 1e3:.0f} ms   {ours / bare:.2f}×\n"
        f"  CPU for each, in µs: table {table}, gateway {gateway}, wallet process {wallet}; "
        f"bare client {client}",
        flush=True,
    )
    return ours, bare


async def _lone_slip(times: int, slow: Switch) -> float:
    """Gives how much longer than the casino's own time it usually takes."""
    ours, bare = [], []
    with _casino(1, slow) as url, Crowd() as crowd:
        async with _table(acme=url) as stage:
            await _seat(stage, crowd, "acme", 1)
            for _ in range(times):
                crowd.bet(await stage.open())
                ours.append((await finish(crowd)).seconds)
                await stage.deal()
                await stage.confirm()
                bare.append(await _bare_client(url, 1))
    report("a lone slip", ours)
    report("bare client", bare)
    return median(ours) - LATENCY_S


async def _beside(players: int, coups: int, *, hangs: bool) -> tuple[float, float]:
    """Gives the usual time of one casino's slips, and a card's p99, as another's players bet."""
    others, slips, cards = players // 4, [], []
    hang = [Switch(Fault.TIMEOUT_BEFORE)] if hangs else []
    with _casino(players) as acme, _casino(others, *hang) as other, Crowd() as ours, Crowd() as its:
        async with _table(10 * players if hangs else 0, acme=acme, other=other) as stage:
            await _seat(stage, ours, "acme", players)
            await _seat(stage, its, "other", others)
            for _ in range(coups):
                its.bet(coup := await stage.open(), answer="refused" if hangs else "accepted")
                ours.bet(coup)
                slips.append((await finish(ours)).seconds)
                await do(stage.croupier, cmd.Close())
                await finish(its)
                cards += [await _time_card(stage, card) for card in COUP.split()]
                await stage.confirm()
                await _rest(stage)
    print("  the other hangs" if hangs else "  both answer")
    report(f"{players:,} slips", slips)
    return median(slips), report("a card", cards)


async def _time_card(stage: Stage, card: str) -> float:
    await asyncio.sleep(0.02)
    before, began = len(stage.croupier.state.felt), time.monotonic()
    os.write(stage.pty, f"{card}\r".encode())
    await stage.croupier.until(lambda view: len(view.felt) > before)
    return time.monotonic() - began


async def _memory(credits: int, for_s: int) -> int:
    """The most that the table and the wallet process hold while every credit is answered 500."""
    with _casino(0, Switch(Fault.ERROR_BEFORE)) as url:
        async with _table(credits, acme=url) as stage:
            assert stage.supervisor.state.casinos[0].waiting == credits
            processes, most = (stage.table, _wallet_process(stage)), [0, 0]
            for _ in range(for_s):
                await asyncio.sleep(1)
                most = [max(m, p.memory_info().rss) for m, p in zip(most, processes, strict=True)]
    table, wallet = (each / 2**20 for each in most)
    print(f"  {credits:7,} credits: table {table:.1f} MiB, wallet process {wallet:.1f} MiB")
    return sum(most)


async def _measure(quick: bool) -> None:
    players, rounds = (500, 2) if quick else (10_000, 3)
    print(f"A casino that answers at once, median of {rounds} coups")
    ours, bare = await _rush(players, rounds)
    print(f"A casino that takes {LATENCY_S * 1e3:.0f} ms over each stake")
    slow = Switch(Fault.SLOW, on="bet", delay_s=LATENCY_S)
    slow_s, _ = await _rush(players, rounds, slow)
    added_s = await _lone_slip(5 if quick else 50, slow)
    print("Two casinos")
    size = (100, 2) if quick else (1_000, 25)
    calm, hung = [await _beside(*size, hangs=hangs) for hangs in (False, True)]
    print("Memory while a casino fails")
    sizes, for_s = ((1_000, 10_000), 2) if quick else ((1_000, 100_000), 30)
    few, many = [await _memory(credits, for_s) for credits in sizes]
    if not quick:
        for target, met in (
            (f"Within {RATIO_TARGET:.0f}× a bare client", ours <= RATIO_TARGET * bare),
            (f"{RATE_TARGET:,} slips a second", players / slow_s >= RATE_TARGET),
            (f"A lone slip within {LONE_TARGET_S * 1e3:.0f} ms", added_s <= LONE_TARGET_S),
            (f"Slips within {NOISE}× beside a casino that hangs", hung[0] <= NOISE * calm[0]),
            (f"A card's p99 within {NOISE}× beside it", hung[1] <= NOISE * calm[1]),
            (f"Memory within {FLAT}×", many <= FLAT * few),
        ):
            print(f"{target}: {verdict(met)}")


def main(quick: bool = False) -> None:
    asyncio.run(_measure(quick))
