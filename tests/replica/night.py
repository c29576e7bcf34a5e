"""A night's play on two machines, of which one deals and the other is the spare.

Twenty players bet on every coup, half of them from a casino's wallet, and a cashier pays in and out
without a pause. Some players are on a remote gateway, and the table publishes to the studio's NATS.
All of them keep what they were told, for `audit.py` to hold against the journal.
"""

import asyncio
import contextlib
import itertools
import json
import shutil
import signal
import termios
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import psutil
from nats.js.errors import NotFoundError

from croupier.journal.reader import JournalReader
from croupier.money.accounts import account_key
from croupier.table import commands as cmd
from simulators.casino.server import serving_in_thread
from simulators.casino.wallet import Wallet
from tests.gateway.support import Gateway
from tests.harness import LiveTable, StaffLine, Started, croupier, start_croupier, until
from tests.harness.broker import Broker
from tests.harness.launch import SECRET, launch_token
from tests.harness.people import Dealer, Listener

FUNDS = 100_000_00
PLAYERS = 10
"""Of the house, and as many of the casino."""


class HousePlayer(Listener):
    @property
    def account(self):
        return self.name


class CasinoPlayer(Listener):
    """Its balance is told late, so the casino's books are checked instead."""

    @property
    def account(self):
        return account_key(self.name, "acme", "EUR")

    def hear(self, message):
        self.promised = None
        if message["type"] == "state" and "player" in message:
            message["player"]["balance"] = 0
        if message["type"] != "balance":
            super().hear(message)

    def _check(self, balance, when):
        pass


class Cashier:
    """Sends each transfer until it has a receipt, and the last one again to each new table."""

    account = "vault"

    def __init__(self, night):
        self.receipts, self.faults = {}, []
        self.closing = threading.Event()
        self._night = night

    def work(self):
        number = 0
        while not self.closing.is_set():
            with contextlib.suppress(OSError):
                line = StaffLine(self._night.table.staff_address, "simon")
                with contextlib.closing(line):
                    if number:
                        self._send(line, number - 1)
                    while self._send(line, number) and not self.closing.wait(0.05):
                        number += 1
            time.sleep(0.05)

    def _send(self, line, number):
        cents = -7_00 if number % 2 else 10_00
        order = cmd.Transfer(f"transfer-{number}", self.account, cents)
        if (reply := line.command(order)).ok:
            receipt = cents, json.loads(bytes(reply.data))["balance"]
            if self.receipts.setdefault(order.id, receipt) != receipt:
                self.faults.append(f"{order.id} got two receipts")
        return reply.ok


class Machine(LiveTable):
    """Its ports and its reader's cable outlast its folder."""

    follower = None

    def __exit__(self, *_):
        self.lose()
        self.unplug()

    def signal_all(self, how):
        if self.process is None or self.process.poll() is not None:
            return
        with contextlib.suppress(psutil.NoSuchProcess):
            table = psutil.Process(self.process.pid)
            for process in (table, *table.children()):
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.send_signal(how)

    def lose(self):
        self.signal_all(signal.SIGKILL)
        self.kill()
        if self.follower:
            self.follower.kill()
            self.follower.wait()
            self.follower = None
        # A child that was being started as the table died can still make a file.
        until(lambda: shutil.rmtree(self.dir, ignore_errors=True) or not self.folder.path.exists())

    def restore(self, backup):
        # A pty would keep a card that was sent to this machine the last time that it was lost.
        termios.tcflush(self._device, termios.TCIFLUSH)
        done = croupier("restore", backup, self.dir)
        assert done.returncode == 0, done.stderr
        self.configure()

    def follow(self):
        self.follower = start_croupier("follow", self.dir, log=self.log)


class Night(Started):
    def __init__(self, parent, **replica):
        self._parent, self._replica = parent, replica
        self._stack, self._backups = contextlib.ExitStack(), itertools.count()
        self._plays, self._loop = {}, None
        self.casino = Wallet(SECRET)

    def start(self):
        url = self._stack.enter_context(serving_in_thread(self.casino))
        casinos = [{"id": "acme", "url": url, "secret": SECRET}]
        (home := self._parent / "studio").mkdir()
        self.studio = self._stack.enter_context(Broker(home))
        publish = [{"kind": "nats", "url": self.studio.url}]
        machines = [
            Machine(self._parent / name, publish=publish, casino=casinos, replica=self._replica)
            for name in "ab"
        ]
        self.table, self.spare = machines
        self.spare.lose()
        self.dealer, self.cashier = Dealer(self.table), Cashier(self)
        for machine in machines:
            self._stack.push(machine)
        self.table.start()
        self.table.until(lambda view: not view.stopped)
        self.back_up()
        self.gateway = self._stack.enter_context(Gateway(home, self.studio.url)).until_ready()
        self.players = [*self._house_players(), *self._casino_players()]
        self.remote_players = self.players[::4]
        self._seat()
        self._dealing, self._paying = map(self._run, (self.dealer.work, self.cashier.work))

    def __exit__(self, *_):
        self._stack.close()

    def back_up(self):
        self.backup = self._parent / f"backup-{next(self._backups)}"
        done = croupier("backup", self.table.dir, self.backup)
        assert done.returncode == 0, done.stderr

    def take_over(self):
        """The spare's first `serve`. The cards and the cable go with it."""
        self.table, self.spare = self.spare, self.table
        self.dealer.move_to(self.table)
        self.table.start()

    def send_to_table(self, players):
        """They give up the connections that they have."""
        for player in players:
            if playing := self._plays.get(player.account):
                playing.cancel()
            is_remote = any(player is each for each in self.remote_players)
            feeds = [self.gateway.feed] if is_remote else [self.table.feed, self.spare.feed]
            self._plays[player.account] = asyncio.run_coroutine_threadsafe(
                self._play(player, feeds), self._loop
            )

    def wait_for(self, kind, players=None):
        """Until most of the players have been told one more thing of this kind."""
        players = players or self.players
        before = [len(each.told(kind)) for each in players]

        def have_heard():
            for work in (self._dealing, self._paying, *self._plays.values()):
                assert not work.done(), work.result()
            told = sum(len(each.told(kind)) > n for each, n in zip(players, before, strict=True))
            return told > len(players) / 2

        until(have_heard, what=f"the players to be told `{kind}`")

    def close_the_table(self):
        """Finish the coup, and wait until everyone has been told and paid."""
        self.dealer.last_coup.set()
        self.cashier.closing.set()
        self._dealing.result(60)
        self._paying.result(60)
        self.table.do("close-table")
        with JournalReader.open(self.table.folder.journal) as journal:
            seq = journal.head().seq
        until(lambda: all(each.seq >= seq and not each.slip for each in self.players))
        until(lambda: not self.casino.ledger.open_rounds(), what="the casino's rounds to end")
        self.wait_until_published(seq)

    def wait_until_published(self, seq):
        # It first repeats all that came after the backup, so a long night needs a long wait.
        until(lambda: self._last_published() >= seq, 60 + seq / 10, "the publisher")

    def _last_published(self):
        async def ask(jetstream):
            try:
                last = await jetstream.get_last_msg("CROUPIER_EVENTS", "croupier.table-1.events")
            except NotFoundError:
                return 0
            return json.loads(last.data)["seq"]

        time.sleep(0.1)
        return self.studio.ask(ask)

    def _house_players(self):
        for name in (f"house-{number}" for number in range(PLAYERS)):
            self.table.fund(name, FUNDS)
            yield HousePlayer(name, self.table.token(name), seed=1, think_s=0.2)

    def _casino_players(self):
        for name in (f"guest-{number}" for number in range(PLAYERS)):
            self.casino.ledger.deposit(name, "EUR", FUNDS)
            yield CasinoPlayer(name, launch_token(name), seed=1, think_s=0.2)

    def _seat(self):
        runner = self._stack.enter_context(asyncio.Runner())
        self._loop = runner.get_loop()
        thread = threading.Thread(target=self._loop.run_forever)
        thread.start()
        self._stack.callback(thread.join)
        self._stack.callback(self._loop.call_soon_threadsafe, self._loop.stop)
        self.send_to_table(self.players)
        until(lambda: all(each.seated.is_set() for each in self.players))

    async def _play(self, player, feeds):
        async with aiohttp.ClientSession() as session:
            await player.play(session, feeds)

    def _run(self, work):
        pool = self._stack.enter_context(ThreadPoolExecutor(1))
        self._stack.callback(self._send_staff_home)
        return pool.submit(work)

    def _send_staff_home(self):
        self.cashier.closing.set()
        self.dealer.leaving.set()
        for machine in (self.table, self.spare):
            machine.signal_all(signal.SIGKILL)
