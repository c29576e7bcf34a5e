"""`kill -9` at random moments, while a croupier deals and players bet."""

import asyncio
import contextlib
import json
import os
import random
import subprocess
import sys
import time
from collections import Counter

import aiohttp
import psutil
import pytest

from croupier.journal.reader import JournalReader
from croupier.table import events as ev
from simulators.night.model import Model
from tests.harness import PIN, LiveTable, croupier, until
from tests.harness.people import Dealer, Listener

KILLS = int(os.environ.get("CROUPIER_TEST_KILLS", "12"))
FUNDS = 100_000_00
CONSOLE = f"""
import sys
from croupier.link.target import find_table
from croupier.screens.console import open_console
sys.exit(open_console(find_table(sys.argv[1]), sign_in=("claire", "{PIN}")))
"""


class Killer:
    def __init__(self, live):
        self.killed = Counter()
        self._live, self._dice = live, random.Random(1)
        self._console = self._open_console()

    def work(self):
        victims = [self._table, self._gateway, self._table, self._screen] * KILLS
        for kill in victims[:KILLS]:
            time.sleep(self._dice.uniform(0, 1.5))
            kill()
            self.killed[kill.__name__.strip("_")] += 1

    def close(self):
        self._console.kill()
        self._console.wait()

    def _table(self):
        self._live.kill()
        if self._dice.random() < 0.2:
            self._live.launch()
            time.sleep(self._dice.uniform(0, 1))
            self._live.kill()
            self.killed["table, while starting"] += 1
        self._live.start()

    def _gateway(self):
        until(lambda: self._live.child("croupier.gateway")).kill()

    def _screen(self):
        console = psutil.Process(self._console.pid)
        until(lambda: self._console.poll() is not None or console.net_connections("tcp"))
        assert self._console.poll() is None, "the console ended by itself"
        self.close()
        self._console = self._open_console()

    def _open_console(self):
        return subprocess.Popen([sys.executable, "-c", CONSOLE, self._live.dir])


async def play_the_night(live, players, dealer, killer):
    async with aiohttp.ClientSession() as session:
        playing = [asyncio.create_task(each.play(session, [live.feed])) for each in players]
        await asyncio.gather(*(each.seated.wait() for each in players))
        dealing = asyncio.create_task(asyncio.to_thread(dealer.work))
        try:
            await asyncio.to_thread(killer.work)
        finally:
            dealer.last_coup.set()
            await dealing
        with JournalReader.open(live.folder.journal) as journal:
            seq = journal.head().seq
        await asyncio.to_thread(until, lambda: all(p.seq >= seq and not p.slip for p in players))
        for task in playing:
            task.cancel()
        await asyncio.wait(playing)


@pytest.mark.timeout(300 + 10 * KILLS)
async def test_no_kill_loses_a_slip_or_an_event_or_pays_twice(tmp_path):
    with LiveTable(tmp_path, fresh=True) as live, contextlib.closing(Killer(live)) as killer:
        players = [Listener(f"p{n}", live.token(f"p{n}"), seed=1, think_s=0.2) for n in range(20)]
        for player in players:
            live.fund(player.name, FUNDS)
        dealer = Dealer(live)
        await play_the_night(live, players, dealer, killer)
        balances = {player.name: live.balance(player.name) for player in players}
    with JournalReader.open(live.folder.journal) as journal:
        public = {seq: json.loads(body) for seq, body in journal.public(0, 10**9)}
        slips, settled = (
            [entry.event for entry in journal.entries(0, kind)]
            for kind in (ev.SlipAccepted, ev.Settled)
        )
    results = {each["coup"]: each for each in public.values() if each["type"] == "result"}
    assert results
    assert all(tuple(r["black"] + r["red"]) == dealer.cards[coup] for coup, r in results.items())

    for player in players:
        assert player.faults == []
        events = [each for each in player.heard if "seq" in each and each["type"] != "state"]
        assert events == [public[seq] for seq in range(1, len(public) + 1)]
        acknowledged = {each["id"] for each in player.told("accepted")}
        assert acknowledged
        assert acknowledged == {slip.id for slip in slips if slip.player == player.name}

    paid = Counter((each.coup, payout.player) for each in settled for payout in each.payouts)
    assert set(paid.values()) == {1}
    model = Model()
    for coup in sorted(results):
        model.slips = {slip.player: slip.bets for slip in slips if slip.coup == coup}
        model.result(coup, dealer.cards[coup])
    assert balances == {name: FUNDS + model.balance(name) for name in balances}
    assert croupier("verify", live.dir).returncode == 0
    print(
        f"killed {dict(killer.killed)} in {len(results)} coups: {len(slips)} slips, "
        f"{len(public)} events, {dealer.keyed} cards keyed in after a restart"
    )
