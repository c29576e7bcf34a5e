import json
import subprocess
import urllib.error
import urllib.request

import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect

from tests.harness import RED_COULEUR, until
from tests.office.platform import bet
from tests.publish.manual import quoted_after


@pytest.mark.parametrize("path", ["/healthz", "/readyz", "/metrics", "/openapi.json"])
def test_probes_need_no_key(platform, path):
    assert platform.call("GET", path, Authorization=None).status == 200


@pytest.mark.parametrize("path", ["/metrics", "/openapi.json", "/players/ada/balance"])
def test_the_players_port_has_none_of_it(live, path):
    with pytest.raises(urllib.error.HTTPError, match="404") as refusal:
        urllib.request.urlopen(live.url + path)
    refusal.value.close()


def test_metrics_follow_the_table(live, platform):
    live.fund("ada")
    live.open()
    bet(live, "ada", {"on": "red", "stake": 2_00})
    live.deal(RED_COULEUR)
    live.do("call")
    with connect(live.feed) as feed:
        feed.send(json.dumps({"type": "hello", "token": live.token("ada")}))
        until(lambda: platform.metrics()["croupier_players",] == 1)
    metrics = platform.metrics()
    live.do("resume")
    assert metrics["croupier_slips_total", "accepted"] == metrics["croupier_coups_total",] == 1
    assert metrics["croupier_holds", "supervisor_called"] == metrics["croupier_table_up",] == 1
    assert metrics["croupier_card_latency_seconds_count",] >= 1
    assert metrics["croupier_disk_free_bytes",] > 0


def test_an_alarm_reaches_the_screens_and_the_metrics(live, platform):
    live.fund("bea", 1_00)
    live.do("adjust", id="a", player="bea", cents=-2_00, reason="paid twice")
    live.until(lambda view: view.health.alarms == 1)
    assert platform.metrics()["croupier_alarms_open",] == 1


def test_prometheus_finds_no_fault_and_the_manual_lists_every_metric(platform):
    text = platform.get("/metrics").done
    subprocess.run(["promtool", "check", "metrics"], input=text, text=True, check=True)
    served = {
        family.name + "_total" * (family.type == "counter")
        for family in text_string_to_metric_families(text)
        if not family.name.endswith("_created")
    }
    listed = quoted_after("Health and metrics", 1)
    # This table has no replica.
    assert served == {name for name in listed if not name.startswith(("/", "croupier_replica_"))}
