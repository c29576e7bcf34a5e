"""Whatever a publisher or its files do, it goes on and says what is wrong."""

import asyncio
import contextlib
import json
import sqlite3
import sys

import pytest

from croupier.api import DeliveryError, GapError
from croupier.journal.high_water import HighWater
from tests.harness import RED_COULEUR, until
from tests.publish.conftest import fault_of


class Moody:
    def __init__(self, fit):
        self.fit, self.got = fit, []

    async def send(self, message):
        if self.fit:
            self.fit()
        self.got.append(json.loads(message.body))

    async def close(self):
        raise RuntimeError("even this")


def raising(error):
    def fit():
        raise error

    return fit


@pytest.mark.parametrize(
    ("fit", "words"),
    [
        (raising(KeyError("a secret")), "the publisher raised KeyError"),
        (raising(asyncio.CancelledError()), "the publisher raised CancelledError"),
        (sys.exit, "the publisher raised SystemExit"),
        (raising(GapError(0)), "the destination has nothing after 0"),
        (raising(DeliveryError("")), "it failed"),
        (raising(DeliveryError("\udc80" + "x" * 1000)), "?" + "x" * 299),
    ],
    ids=range(6),
)
def test_a_publisher_that_misbehaves_is_tried_again(table, publishing, receiver, fit, words):
    table.deal(RED_COULEUR)
    moody = Moody(fit)
    with publishing(receiver.block, publisher=moody) as runner:
        assert (fault_of(runner), runner.health.lag) == (words, len(table.public))
        moody.fit = None
        until(lambda: (runner.health.lag, runner.health.error) == (0, None))
    assert moody.got == table.public


def seqs_sent(table, publishing, receiver, **changes):
    """Deal a coup, run the publisher until it has caught up, and stop it."""
    receiver.taken.clear()
    table.deal(RED_COULEUR)
    with publishing(receiver.block | changes):
        until(lambda: receiver.taken and receiver.taken[-1].event == table.public[-1])
    return [post.event["seq"] for post in receiver.taken]


@pytest.mark.parametrize(
    ("before", "after", "goes_on"),
    [
        ({}, {"timeout_s": 20}, True),
        ({}, {"name": "hook"}, True),
        ({"name": "hook"}, {"name": "hook", "query": "?v=2"}, True),
        ({}, {"query": "?v=2"}, False),
    ],
)
def test_a_cursor_follows_the_name_or_else_the_address(
    table, publishing, receiver, before, after, goes_on
):
    last = seqs_sent(table, publishing, receiver, **before)[-1]
    changes = {key: value for key, value in after.items() if key != "query"}
    again = seqs_sent(
        table, publishing, receiver, url=receiver.url + after.get("query", ""), **changes
    )
    assert again == list(range(last + 1 if goes_on else 1, len(table.public) + 1))


def test_damaged_cursors_cause_repeats_and_no_gap(table, publishing, receiver, folder):
    seqs_sent(table, publishing, receiver)
    folder.cursors.write_bytes(b"not a database" * 100)
    assert seqs_sent(table, publishing, receiver) == list(range(1, len(table.public) + 1))


def test_it_waits_for_a_file_that_cannot_be_opened(table, publishing, receiver, folder):
    folder.cursors.mkdir()
    with publishing(receiver.block) as runner:
        assert fault_of(runner).startswith("cannot read the journal or its cursor")
        folder.cursors.rmdir()
        assert receiver.wait_for(len(table.public)) == table.public


def saved_cursors(folder):
    with contextlib.closing(sqlite3.connect(folder.cursors)) as database:
        return database.execute("SELECT * FROM cursors").fetchall()


def test_a_halted_table_publishes_nothing_until_it_goes_on(table, folder, publishing, receiver):
    table.deal(RED_COULEUR)
    with contextlib.closing(HighWater.open(folder, table.journal)) as high_water:
        high_water.set_halted(True)
        with publishing(receiver.block) as runner:
            until(lambda: runner.health.lag == len(table.public))
            until(lambda: saved_cursors(folder))  # It has had its turn.
            assert not receiver.posts
            high_water.set_halted(False)
            assert receiver.wait_for(len(table.public)) == table.public
