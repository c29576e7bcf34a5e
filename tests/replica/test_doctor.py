"""What `doctor` says of a replica."""

import asyncio

import pytest

from croupier.admin.doctor import replica
from croupier.admin.doctor.context import Context
from croupier.journal.reader import JournalReader
from croupier.link.nats import NatsConnection
from croupier.replica.folder_file import Remembered, remember
from croupier.replica.messages import Record
from croupier.replica.stream import End, Stream
from tests.harness import LiveTable, croupier, free_port
from tests.harness.broker import Broker


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    with Broker(tmp_path_factory.mktemp("nats")) as broker:
        yield broker


@pytest.fixture
def table(tmp_path, broker):
    table = LiveTable(tmp_path, table={"id": tmp_path.name}, replica={"url": broker.url})
    yield table
    table.unplug()


def said(table):
    return [f"{verdict}: {words}" for verdict, words in replica.check(Context(table.folder))]


def write(table, broker, **changes):
    """Make the stream, ending where the journal does unless that is changed."""
    with JournalReader.open(table.folder.journal) as journal:
        position, _, last_hash = journal.head()
    fields = {"writer": "us", "waiting": True, "position": position, "hash": last_hash} | changes

    async def run():
        table_id = Context(table.folder).settings.table.id
        async with Stream(NatsConnection(url=broker.url), table.dir, table_id) as stream:
            await stream.create(keep_days=2)
            await stream.append_record(End(0, None), Record(kind="mode", **fields))

    asyncio.run(run())


@pytest.mark.parametrize(
    ("folder", "stream", "verdict", "words"),
    [
        (None, None, "ok", "will make the stream"),
        ({}, {}, "ok", "of the journal's"),
        ({}, None, "failed", "is gone: if no spare has taken over, use `refill-replica`"),
        ({"sequence": 2}, {}, "failed", "has lost its end"),
        ({}, {"writer": "them"}, "failed", "written by 'them'"),
        (None, {}, "failed", "an id of its own"),
        ({}, {"position": 99}, "failed", "an entry 99 that this journal has not"),
        ({"role": "spare"}, {"writer": "them", "position": 99}, "ok", "of the replica's 99"),
        ({"role": "spare"}, {"hash": b"x" * 32}, "failed", "that this journal has not"),
        ({"role": "replaced"}, {}, "failed", "A spare has taken over"),
    ],
)
def test_it_says_where_the_folder_stands(table, broker, folder, stream, verdict, words):
    if folder is not None:
        usual = {"role": "table", "writer": "us", "table": "t", "connection": {}, "sequence": 1}
        remember(table.folder, Remembered(**usual | folder))
    if stream is not None:
        write(table, broker, **stream)
    first = said(table)[0]
    assert first.startswith(verdict), first
    assert words in first


def test_it_warns_of_a_lone_server_and_of_not_waiting_and_makes_no_stream(table, broker):
    table.configure(replica={"url": broker.url, "wait": False})
    said(table)
    first, *others = said(table)
    assert "will make the stream" in first
    assert others[0].startswith("warning: With wait = false")
    assert others[1].startswith("warning: The replica is on a lone server")


def test_a_replica_that_is_down_is_named_without_its_password(table):
    table.configure(replica={"url": f"nats://replica:hush@127.0.0.1:{free_port()}"})
    [words] = said(table)
    assert words.startswith("failed: ")
    assert "nothing listens there" in words
    assert "hush" not in words


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"wiat": True}, "replica.wiat is not a setting"),
        ({"wait": "no"}, "replica.wait is wrong"),
        ({"keep_days": 0}, "replica.keep_days is wrong"),
        ({"url": "http://a"}, "replica.url is wrong"),
    ],
)
def test_a_wrong_key_is_named_before_the_table_starts(table, broker, keys, words):
    table.configure(replica={"url": broker.url} | keys)
    done = croupier("serve", table.dir)
    assert done.returncode == 1
    assert words in done.stderr
