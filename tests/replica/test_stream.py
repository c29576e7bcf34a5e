"""The stream's client, against real servers."""

import asyncio
import contextlib
import itertools
import shutil
import signal
from pathlib import Path

import nats
import pytest

from croupier.journal.schema import GENESIS
from croupier.link.nats import NatsConnection
from croupier.replica.errors import GapError, MissingError, ReplicaError, UnreachableError
from croupier.replica.messages import split
from croupier.replica.stream import DAY_NS, End, MovedError, Stream
from tests.harness.broker import Broker, Cluster
from tests.replica.rows import append, bodies, chained, persistently, takeover

EMPTY = End(0, None)
BIG = bytes(range(256)) * 40
_tables = (f"table-{number}" for number in itertools.count(2))


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    with Broker(tmp_path_factory.mktemp("nats"), "max_payload: 4096") as broker:
        yield broker


@contextlib.asynccontextmanager
async def two_clients(server, table="table-1", timeout_s=60):
    connection = NatsConnection(url=server.url)
    async with (
        Stream(connection, Path(), table, timeout_s=timeout_s) as first,
        Stream(connection, Path(), table, timeout_s=timeout_s) as second,
    ):
        await persistently(lambda: first.create(keep_days=30))
        yield first, second


@pytest.fixture
async def clients(broker):
    async with two_clients(broker, next(_tables)) as both:
        yield both


@pytest.fixture
async def jetstream(broker):
    async with await nats.connect(broker.url) as client:
        yield client.jetstream(timeout=60)


async def test_reading_starts_at_any_position_even_within_a_commit_of_many_parts(clients):
    table, spare = clients
    commits, end = [[b"1"], [b"2", BIG, b"4"], *([b"%d" % n] for n in range(5, 45)), [BIG]], EMPTY
    for commit in commits:
        end = await append(table, end, *commit)
        end = await table.append_record(end, takeover(end, "table"))
    assert await spare.end() == end
    assert await bodies(spare) == commits
    everything = [body for commit in commits for body in commit]
    for position in (*range(6), 44, 45, 46, 20):
        assert [*itertools.chain(*await bodies(spare, position))] == everything[position:]


async def test_a_follower_is_woken_by_each_commit(clients):
    table, spare = clients
    end = EMPTY
    for position, body in enumerate([b"1", BIG, b"3"]):
        waiting = asyncio.create_task(spare.next_end(end))
        end = await append(table, end, body)
        await waiting
        assert await bodies(spare, position) == [[body]]


@pytest.mark.parametrize("commits", [0, 1])
@pytest.mark.parametrize("body", [b"late", BIG], ids=["one part", "many"])
async def test_a_replaced_writer_gets_nothing_in(clients, commits, body):
    table, spare = clients
    end = await table.end()
    for _ in range(commits):
        end = await append(table, end, b"1")
    taken = await spare.append_record(end, takeover(end))
    for _ in range(2):
        with pytest.raises(MovedError) as moved:
            await append(table, end, body)
        assert moved.value.end == taken == await spare.end()


@pytest.mark.parametrize("stored", [1, 2, 4])
async def test_after_an_unclear_answer_only_the_rest_is_sent(clients, jetstream, stored):
    table, spare = clients
    await table.end()
    parts = split(chained([BIG]), previous=GENESIS, writer="table", waiting=True, part_bytes=3328)
    for part in parts[:stored]:
        await jetstream.publish(table.subject, part.encode())
    assert await append(table, EMPTY, BIG) == End(4, parts[-1].record) == await spare.end()
    assert await bodies(spare) == [[BIG]]


async def test_a_commit_without_its_last_part_is_never_read(clients, jetstream):
    table, spare = clients
    end = await append(table, EMPTY, b"1")
    rows = chained([BIG], end.record)
    first, *_ = split(rows, previous=end.record.hash, writer="table", waiting=True, part_bytes=99)
    await jetstream.publish(table.subject, first.encode())
    end = await spare.end()
    assert (end.record.position, await bodies(spare)) == (1, [[b"1"]])
    await append(spare, await spare.append_record(end, takeover(end)), b"2", writer="spare")
    assert await bodies(table) == [[b"1"], [b"2"]]


async def test_entries_of_another_history_are_not_appended(clients):
    table, _ = clients
    end = await append(table, EMPTY, b"1")
    other = chained([b"other", b"2"])
    with pytest.raises(ReplicaError, match="another history"):
        await table.append_entries(end, other[1:], previous=other[0].hash, writer="t", waiting=True)
    assert await table.end() == end


async def test_entries_that_have_aged_out_are_a_gap(clients, jetstream):
    table, spare = clients
    end = EMPTY
    for body in (b"1", BIG, b"3"):
        end = await append(table, end, body)
    config = (await jetstream.stream_info(table.name)).config
    await jetstream.update_stream(config.evolve(max_msgs=3, discard="old"))
    assert await bodies(spare, 2) == [[b"3"]]
    with pytest.raises(GapError, match="no longer has entries 1 to 2"):
        await bodies(spare)


async def test_a_stream_that_has_aged_out_altogether_keeps_its_fence(clients, jetstream):
    table, spare = clients
    end = await append(table, EMPTY, b"1")
    config = (await jetstream.stream_info(table.name)).config
    await jetstream.update_stream(config.evolve(max_age=0.2, duplicate_window=0.1))
    assert await asyncio.wait_for(spare.next_end(end), 60) == End(1, None)
    with pytest.raises(MovedError):
        await spare.append_record(EMPTY, takeover(EMPTY))
    assert (await append(table, end, b"2")).sequence == 2


async def test_the_stream_cannot_be_cut_and_follows_its_settings(clients, jetstream):
    table, _ = clients
    end = await append(table, EMPTY, b"1")
    assert "Nats-Msg-Id" not in (await jetstream.get_msg(table.name, 1)).headers
    for cut in (jetstream.purge_stream(table.name), jetstream.delete_msg(table.name, 1)):
        with pytest.raises(nats.js.errors.APIError, match="not permitted"):
            await cut
    await table.create(keep_days=7)
    await table.configure(keep_days=9)
    assert (await table.info()).config["max_age"] == 9 * DAY_NS
    assert await table.end() == end


async def test_a_deleted_stream_is_missing_and_is_not_made_again(clients, jetstream):
    table, _ = clients
    end = await append(table, EMPTY, b"1")
    await jetstream.delete_stream(table.name)
    with pytest.raises(MissingError, match=table.name):
        await persistently(lambda: append(table, end, b"2"))


async def test_a_frozen_server_that_stores_a_commit_late_stores_it_once(tmp_path):
    with Broker(tmp_path) as broker:
        async with two_clients(broker, timeout_s=0.5) as (table, spare):
            end = await persistently(lambda: append(table, EMPTY, b"1"))
            broker.send_signal(signal.SIGSTOP)
            with pytest.raises(UnreachableError, match="did not answer in time"):
                await append(table, end, b"2")
            broker.send_signal(signal.SIGCONT)
            assert (await persistently(lambda: append(table, end, b"2"))).sequence == 2
            assert await persistently(lambda: bodies(spare)) == [[b"1"], [b"2"]]


async def test_a_writer_is_fenced_though_a_new_stream_has_reached_the_same_sequence(tmp_path):
    with Broker(tmp_path) as broker:
        async with two_clients(broker) as (table, spare):
            end = await append(table, EMPTY, b"1")
            broker.stop(signal.SIGKILL)
            shutil.rmtree(broker.store)
            broker.start()
            await spare.create(keep_days=30)
            await spare.append_record(EMPTY, takeover(EMPTY))
            with pytest.raises(MovedError):
                await persistently(lambda: append(table, end, b"2"))


async def test_a_cluster_keeps_three_copies_and_its_fence_when_it_loses_its_leader(tmp_path):
    with contextlib.ExitStack() as stack:
        cluster = await asyncio.to_thread(stack.enter_context, Cluster(tmp_path))
        async with two_clients(cluster, timeout_s=1) as (table, spare):
            assert (await persistently(table.info)).config["num_replicas"] == 3
            first = await persistently(lambda: append(table, EMPTY, b"1", BIG * 200))
            (await asyncio.to_thread(cluster.leader)).stop(signal.SIGKILL)
            end = await persistently(lambda: append(table, first, b"3"))
            taken = await persistently(lambda: spare.append_record(end, takeover(end)))
            with pytest.raises(MovedError):
                await persistently(lambda: append(table, end, b"late"))
            await persistently(lambda: append(spare, taken, b"4", writer="spare"))
            assert await persistently(lambda: bodies(spare)) == [[b"1", BIG * 200], [b"3"], [b"4"]]
