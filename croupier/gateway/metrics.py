"""A gateway's figures for Prometheus, read from its own counts when they are asked for."""

from collections.abc import Callable, Iterator
from typing import Final

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, ProcessCollector
from prometheus_client import generate_latest as as_text
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from croupier.gateway.site import Site
from croupier.gateway.table_session import TableSession
from croupier.wire.feed import CloseCode

_Family = type[GaugeMetricFamily] | type[CounterMetricFamily]
BY_TABLE: Final[list[tuple[_Family, str, str, Callable[[TableSession], int]]]] = [
    (GaugeMetricFamily, "online", "1 while linked to the table.", lambda s: s.online),
    (GaugeMetricFamily, "players", "Signed-in connections.", lambda s: s.attendance.players),
    (
        GaugeMetricFamily,
        "watchers",
        "Connections that only watch.",
        lambda s: s.attendance.watchers,
    ),
    (GaugeMetricFamily, "slips_in_flight", "Slips not yet answered.", lambda s: len(s.slips)),
    (CounterMetricFamily, "slips", "Slips sent to the table.", lambda s: s.slips.forwarded),
    (CounterMetricFamily, "pending", "Slips sent and left pending.", lambda s: s.slips.unanswered),
]


class _Figures(Collector):
    def __init__(self, site: Site) -> None:
        self._site = site

    def collect(self) -> Iterator[Metric]:
        for kind, name, meaning, read in BY_TABLE:
            family = kind(f"croupier_gateway_{name}", meaning, labels=["table"])
            for table, session in self._site.sessions.items():
                family.add_metric([table], int(read(session)))
            yield family
        sockets = self._site.sockets
        yield GaugeMetricFamily("croupier_gateway_connections", "Open WebSockets.", sockets.count)
        yield CounterMetricFamily(
            "croupier_gateway_turned_away", "Refused as the gateway was full.", sockets.turned_away
        )
        closed = CounterMetricFamily(
            "croupier_gateway_closed", "Connections that the gateway closed.", labels=["reason"]
        )
        for code in (CloseCode.NO_HELLO, CloseCode.TOO_SLOW, CloseCode.SILENT, CloseCode.FLOOD):
            closed.add_metric([code.name.lower()], sockets.closed_for(code))
        yield closed


def routes(site: Site) -> list[web.RouteDef]:
    registry = CollectorRegistry()
    registry.register(_Figures(site))
    ProcessCollector(registry=registry)

    async def metrics(request: web.Request) -> web.Response:
        return web.Response(body=as_text(registry), headers={"Content-Type": CONTENT_TYPE_LATEST})

    return [web.get("/metrics", metrics), *site.probes()]
