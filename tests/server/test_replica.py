"""A served table and its replica, on a real nats-server."""

import asyncio
import shutil
import signal

import pytest
from msgspec.structs import replace

from croupier.journal.high_water import read_mark
from croupier.journal.reader import JournalReader
from croupier.link.nats import NatsConnection
from croupier.replica.folder_file import recall
from croupier.replica.stream import Stream
from croupier.replica.writer import NEARLY_LEVEL
from croupier.table import events as ev
from tests.harness import CROUPIER, RED_INVERSE, Table, until
from tests.harness.broker import Broker
from tests.harness.live import LiveTable


@pytest.fixture
def broker(tmp_path):
    (tmp_path / "nats").mkdir()
    with Broker(tmp_path / "nats") as broker:
        yield broker


@pytest.fixture
def table(tmp_path, broker):
    with LiveTable(tmp_path, replica={"url": broker.url}) as table:
        yield table


def on_stream(broker, act):
    async def run():
        async with Stream(NatsConnection(url=broker.url), broker.store, "table-1") as stream:
            return await act(stream, await stream.end())

    return asyncio.run(run())


def last_record(broker):
    async def last(_, end):
        return end.record

    return on_stream(broker, last)


def take_over(broker):
    def append(stream, end):
        return stream.append_record(end, replace(end.record, kind="takeover", writer="spare-1/00"))

    on_stream(broker, append)


def assert_level(table, broker):
    async def read(stream, end):
        return [row async for rows in stream.read(0, end) for row in rows]

    with JournalReader.open(table.folder.journal) as journal:
        until(lambda: on_stream(broker, read) == list(journal.rows()))


def recorded(table, kind):
    with JournalReader.open(table.folder.journal) as journal:
        return journal.entries(0, kind)


def refusal_to_start(table):
    table.log.unlink()
    table.launch()
    assert table.process.wait(60) == 1
    table.process = None
    return table.log.read_text()


def test_a_table_stops_with_its_replica_and_goes_on_with_it(table, broker):
    table.open()
    table.do("close")
    assert last_record(broker).waiting
    assert last_record(broker).position >= read_mark(table.folder).position > 0
    first, second, *rest = RED_INVERSE.split()
    broker.send_signal(signal.SIGSTOP)
    table.send(first)
    view = table.until(lambda view: view.stopped)
    assert ("replica" in view.stopped, view.felt, view.can) == (True, (), ())
    assert read_mark(table.folder).halted
    table.send(second)
    assert table.attempt("pause").code == "journal_stopped"
    broker.send_signal(signal.SIGCONT)
    view = table.until(lambda view: not view.stopped)
    assert (view.black, view.holds) == ((first, second), ("check_cards",))
    table.do("checked")
    table.scan(" ".join(rest))
    table.do("confirm")
    assert not read_mark(table.folder).halted
    assert_level(table, broker)


def test_a_commit_stays_pending_through_a_restart(table, broker):
    table.open()
    table.do("close")
    broker.send_signal(signal.SIGSTOP)
    table.send("AS")
    table.until(lambda view: view.replica.lag)
    table.kill()
    broker.stop(signal.SIGKILL)
    table.start()
    view = table.status()
    assert (bool(view.stopped), view.felt) == (True, ())
    broker.start()
    assert table.until(lambda view: not view.stopped).black == ("AS",)
    assert_level(table, broker)


@pytest.mark.parametrize("wait", [True, False])
def test_an_idle_table_finds_that_it_was_replaced_and_never_deals_again(tmp_path, broker, wait):
    with LiveTable(tmp_path, replica={"url": broker.url, "wait": wait}) as table:
        table.until(lambda view: not view.replica.lag)
        take_over(broker)
        view = table.until(lambda view: view.replica.replaced and view.stopped)
        assert "A spare on spare-1 has taken over" in view.stopped
        assert not table.attempt("refill-replica").ok
        assert read_mark(table.folder).halted
        table.stop()
        broker.stop()
        del table.sections["replica"]
        table.configure()
        assert "croupier restore" in refusal_to_start(table)


def test_a_table_that_was_replaced_while_it_was_down_does_not_start(table, broker):
    table.stop()
    take_over(broker)
    with JournalReader.open(table.folder.journal) as journal:
        before = journal.head()
        assert "has taken over" in refusal_to_start(table)
        assert journal.head() == before
    assert recall(table.folder).role == "replaced"


def test_a_folder_that_never_wrote_the_stream_does_not_start(table):
    table.stop()
    table.folder.replica.unlink()
    assert "written by another table" in refusal_to_start(table)


@pytest.mark.parametrize("loss", ["all", "its end"])
def test_a_stream_that_lost_entries_waits_for_a_supervisor(table, broker, tmp_path, loss):
    assert table.attempt("refill-replica").code == "out_of_turn"
    broker.stop()
    shutil.copytree(broker.store, tmp_path / "earlier")
    broker.start()
    until(lambda: table.attempt("transfer", id="in", player="ada", cents=5_00).ok)
    broker.stop()
    shutil.rmtree(broker.store)
    if loss == "its end":
        shutil.copytree(tmp_path / "earlier", broker.store)
    broker.start()
    table.until(lambda view: view.replica.needs_refill and "refill-replica" in (view.stopped or ""))
    assert table.attempt("refill-replica", by=CROUPIER.name).code == "wrong_role"
    table.do("refill-replica")
    table.until(lambda view: not view.stopped and view.replica.waiting)
    assert [entry.actor for entry in recorded(table, ev.ReplicaRefilled)] == ["simon"]
    assert_level(table, broker)


@pytest.mark.parametrize("change", ["no waiting", "no replica"])
def test_the_stream_is_told_before_the_table_deals_without_it(table, broker, change):
    table.stop()
    table.sections["replica"]["wait"] = False
    if change == "no replica":
        del table.sections["replica"]
    table.configure()
    broker.stop()
    assert "--abandon-replica" in refusal_to_start(table)
    broker.start()
    table.start()
    assert not last_record(broker).waiting
    broker.stop()
    table.fund("ada")
    if change == "no waiting":
        assert table.until(lambda view: view.replica.fault).replica.lag > 0
    table.stop()
    broker.start()
    table.configure(replica={"url": broker.url, "wait": True})
    table.start()
    assert last_record(broker).waiting
    assert_level(table, broker)


def test_a_replica_that_is_gone_for_good_can_be_abandoned(table, broker):
    table.stop()
    broker.stop()
    del table.sections["replica"]
    table.configure()
    table.start("--abandon-replica")
    table.fund("ada")
    assert "could pay twice" in table.log.read_text()
    table.stop()
    table.start()
    assert len(recorded(table, ev.ReplicaAbandoned)) == 1


def test_a_table_can_move_to_another_replica(table, broker, tmp_path):
    (tmp_path / "other").mkdir()
    with Broker(tmp_path / "other") as other:
        table.stop()
        table.configure(replica={"url": other.url})
        table.start()
        assert (last_record(broker).waiting, last_record(other).waiting) == (False, True)
        assert_level(table, other)


def test_a_table_with_history_says_that_it_waits_only_once_it_is_level(tmp_path, broker):
    async def records(stream, end):
        return [(await stream._get(n)).record for n in range(1, end.sequence + 1)]

    live = LiveTable(tmp_path, replica={"url": broker.url})
    live.folder.journal.unlink()
    past = Table(live.folder.journal)
    with past.journal:
        for at_ms in range(3 * NEARLY_LEVEL):
            past.journal.append(at_ms // 7, "", ev.SignInTried("claire"))
        past.journal.commit()
    with live:
        live.until(lambda view: view.replica.waiting)
        assert_level(live, broker)
        claims = [each.position for each in on_stream(broker, records) if each.waiting]
        assert min(claims) >= past.journal.position
