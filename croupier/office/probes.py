"""`/healthz`, `/readyz` and `/metrics`. They name no player and no sum, and need no key."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Final

import msgspec
from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from croupier.errors import RefusedError
from croupier.office.archive_runner import ArchiveRunner
from croupier.office.table_link import TableLink
from croupier.wire import link as wire
from croupier.wire.views import Health

TABLE_TIMEOUT_S: Final = 2.0


class _Scrape(Collector):
    def __init__(self, metrics: Iterable[Metric]) -> None:
        self._metrics = metrics

    def collect(self) -> Iterable[Metric]:
        return self._metrics


class Probes:
    def __init__(
        self, table: TableLink, archive: ArchiveRunner, health: Callable[[], Health], folder: Path
    ) -> None:
        self.journal_stopped = False
        self._table, self._archive, self._health, self._folder = table, archive, health, folder

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/healthz", self._liveness),
            web.get("/readyz", self._readiness),
            web.get("/metrics", self._metrics),
        ]

    async def _liveness(self, request: web.Request) -> web.Response:
        return web.json_response(body=wire.encode({"ok": True}))

    async def _readiness(self, request: web.Request) -> web.Response:
        """Ready while money can move. Neither the archive nor a publisher is needed for that."""
        is_up = await self._measure() is not None
        table = "cut_off" if not is_up else "stopped" if self.journal_stopped else "ready"
        is_behind = self._archive.behind > self._archive.most_behind
        archive = "stopped" if self._archive.fault else "catching_up" if is_behind else "ready"
        ready = table == "ready"
        body = {"ok": ready, "table": table, "archive": archive}
        return web.json_response(body=wire.encode(body), status=200 if ready else 503)

    async def _metrics(self, request: web.Request) -> web.Response:
        of_table = await self._measure()
        ours = generate_latest(_Scrape(self._figures(table_up=of_table is not None)))
        body = (of_table or "").encode() + ours
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})

    def _figures(self, *, table_up: bool) -> Iterator[Metric]:
        health, archive = self._health(), self._archive
        for name, meaning, value in (
            ("table_up", "1 if the table answered this scrape", table_up),
            ("alarms_open", "Alarms and queries that are open", health.alarms),
            ("archive_behind", "Journal entries not yet indexed", archive.behind),
            ("archive_failing", "1 while it cannot index", archive.fault is not None),
            ("disk_free_bytes", "Room on the journal's disk", _free_bytes(self._folder)),
        ):
            yield GaugeMetricFamily(f"croupier_{name}", meaning, value)
        by = ["publisher"]
        lag = GaugeMetricFamily("croupier_publisher_lag", "Messages not yet delivered", labels=by)
        failing = GaugeMetricFamily("croupier_publisher_failing", "1 while it is", labels=by)
        for publisher in health.publishers:
            lag.add_metric([publisher.name], publisher.lag)
            failing.add_metric([publisher.name], publisher.error is not None)
        yield from (lag, failing)

    async def _measure(self) -> str | None:
        try:
            data = await self._table.request(wire.Measure, TABLE_TIMEOUT_S)
        except (RefusedError, TimeoutError):
            return None
        return msgspec.json.decode(data, type=str)


def _free_bytes(folder: Path) -> int:
    try:
        return shutil.disk_usage(folder).free
    except OSError:
        return 0
