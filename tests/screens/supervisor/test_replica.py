"""What a supervisor sees of a replica that fails, and does about it."""

import shutil

import pytest

from tests.gateway.support import get
from tests.harness import LiveTable
from tests.harness.broker import Broker
from tests.publish.manual import quoted_after
from tests.screens.supervisor.sitting import click
from tests.screens.support import wait


@pytest.fixture
def broker(tmp_path):
    (tmp_path / "nats").mkdir()
    with Broker(tmp_path / "nats") as broker:
        yield broker


def metrics(live):
    lines = get(f"{live.api}/metrics")[2].decode().splitlines()
    pairs = (line.split() for line in lines if line.startswith("croupier_replica_"))
    return {name.removeprefix("croupier_replica_"): float(value) for name, value in pairs}


def test_the_manual_lists_every_metric_of_the_replica(tmp_path, broker):
    with LiveTable(tmp_path, replica={"url": broker.url}) as live:
        served = {f"croupier_replica_{name}" for name in metrics(live)}
    listed = quoted_after("Health and metrics", 1)
    assert served == {name for name in listed if name.startswith("croupier_replica_")}


def test_without_waiting_the_lag_is_shown_and_measured(tmp_path, broker, sit):
    with LiveTable(tmp_path, replica={"url": broker.url, "wait": False}) as live:
        simon = sit(live).sign_in()
        fact = simon.tile.facts.replica.value
        wait(lambda: fact.text() == "Up to date")
        broker.stop()
        live.fund("ada")
        simon.sees("a spare would lack the latest play")
        wait(lambda: f"Failing: {live.status().replica.lag} entr" in fact.text())
        assert metrics(live) == {"lag": live.status().replica.lag, "failing": 1, "waiting": 0}
        broker.start()
        wait(lambda: fact.text() == "Up to date" and metrics(live)["lag"] == 0)


def test_a_stop_is_explained_and_a_lost_stream_is_refilled_from_the_tile(tmp_path, broker, sit):
    with LiveTable(tmp_path, replica={"url": broker.url}) as live:
        simon = sit(live).sign_in()
        broker.stop()
        simon.sees("The table has stopped. The replica cannot be reached.")
        shutil.rmtree(broker.store)
        broker.start()
        click(simon.tile, "Refill…")
        simon.commit()
        live.until(lambda view: not view.stopped and view.replica.waiting)
        wait(lambda: metrics(live) == {"lag": 0, "failing": 0, "waiting": 1})
