"""Waiting while Qt runs, and a player on the real feed."""

import contextlib
import itertools
import json

from PySide6.QtTest import QTest
from websockets.sync.client import connect

from tests.harness import until

_ids = itertools.count(1)


def wait(condition):
    """Let Qt run until the condition holds, and return its value."""

    def holds():
        QTest.qWait(1)
        return condition()

    return until(holds, what=condition.__code__)


class Player:
    def __init__(self, feed):
        self._feed = feed

    def next(self, *kinds):
        while (message := json.loads(self._feed.recv(60)))["type"] not in kinds:
            pass
        return message

    def send(self, kind, **fields):
        self._feed.send(json.dumps({"type": kind, "id": f"m{next(_ids)}", **fields}))

    def bet(self, coup, **stakes):
        self.send("bet", coup=coup, bets=[{"on": on, "stake": n} for on, n in stakes.items()])
        return self.next("accepted", "refused")

    def query(self, coup, text):
        self.send("dispute", coup=coup, text=text)
        assert self.next("answer")["ok"]

    def say(self, text):
        self.send("chat", text=text)
        assert self.next("answer")["ok"]


@contextlib.contextmanager
def playing(table, name, cents=100_00):
    table.fund(name, cents)
    with signed_in(table, table.token(name)) as player:
        yield player


@contextlib.contextmanager
def signed_in(table, token):
    table.until(lambda view: view.gateways)
    with connect(table.feed, max_queue=None, proxy=None) as feed:
        player = Player(feed)
        feed.send(json.dumps({"type": "hello", "token": token}))
        player.next("state")
        yield player
