"""That each metric is really served is shown in test_nats.py, which has a whole studio."""

import re

from tests.deploy.support import DEPLOY, succeed, tool

HERE = DEPLOY / "prometheus"


def test_promtool_accepts_the_settings_and_the_rules():
    assert "rules found" in succeed(tool("promtool"), "check", "config", HERE / "prometheus.yml")


def test_each_alert_fires_when_it_is_due():
    succeed(tool("promtool"), "test", "rules", HERE / "alerts.test.yml")
    alerts = re.findall(r"- alert: (\w+)", (HERE / "alerts.yml").read_text())
    assert re.findall(r"- alertname: (\w+)", (HERE / "alerts.test.yml").read_text()) == alerts
