"""The table's own Prometheus metrics. The archive's process serves them."""

from collections.abc import Iterator
from typing import Final, get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from croupier.server.clients import Clients
from croupier.server.core import Core, Effects
from croupier.server.table_views import picture_view
from croupier.table import events as ev
from croupier.table.state import Hold

_LATENCY_BUCKETS_S: Final = (0.0005, 0.001, 0.002, 0.004, 0.008, 0.016, 0.05, 0.1, 0.5, 2)


class _Casinos(Collector):
    """A table with no wallet process has no figure for any of these."""

    def __init__(self, core: Core, clients: Clients) -> None:
        self._core, self._clients = core, clients

    def collect(self) -> Iterator[GaugeMetricFamily]:
        casinos, wallet = self._clients.casinos, self._clients.casino_players.wallet
        linked = GaugeMetricFamily("croupier_wallet_linked", "1 if the process is")
        if casinos or self._core.state.rules.casinos:
            linked.add_metric([], wallet is not None)
        failing, payments, oldest = families = [
            GaugeMetricFamily(f"croupier_casino_{name}", meaning, labels=["casino", *more])
            for name, meaning, *more in (
                ("failing", "1 while its wallet is"),
                ("payments", "Payments not yet made", "status"),
                ("oldest_payment_seconds", "How long the oldest that is waiting has waited"),
            )
        ]
        for casino in casinos:
            failing.add_metric([casino.id], bool(casino.fault))
            oldest.add_metric([casino.id], casino.oldest_s)
            counts = casino.waiting, casino.refused, casino.debts, casino.held
            for status, count in zip(("waiting", "refused", "debt", "held"), counts, strict=True):
                payments.add_metric([casino.id, status], count)
        yield from (linked, *families)


class _Witness(Collector):
    """A table with no witness has no figure for these."""

    def __init__(self, core: Core) -> None:
        self._core = core

    def collect(self) -> Iterator[GaugeMetricFamily]:
        state = self._core.state
        for name, meaning, value in (
            ("online", "1 if it is", state.witness.online),
            ("off", "1 while a supervisor has it off", state.witness.off),
        ):
            figure = value if state.rules.witness_lag_ms else None
            yield GaugeMetricFamily(f"croupier_witness_{name}", meaning, figure)


class _Picture(Collector):
    """A table that watches no camera has no figure for these."""

    def __init__(self, core: Core) -> None:
        self._core = core

    def collect(self) -> Iterator[GaugeMetricFamily]:
        view = picture_view(self._core)
        for name, meaning in (
            ("live", "1 while the camera is"),
            ("recording", "1 while it is known to be recorded"),
            ("off", "1 while a supervisor has it off"),
        ):
            figure = bool(getattr(view, name)) if view else None
            yield GaugeMetricFamily(f"croupier_picture_{name}", meaning, figure)


class _Replica(Collector):
    """A table with no replica has no figure for these."""

    def __init__(self, core: Core) -> None:
        self._core = core

    def collect(self) -> Iterator[GaugeMetricFamily]:
        if self._core.replica is None:
            return
        view = self._core.replica.view()
        for name, meaning, figure in (
            ("lag", "Journal entries that it lacks", view.lag),
            ("failing", "1 while it cannot be written", view.stops or bool(view.fault)),
            ("waiting", "1 while nothing is shown before it has it", view.waiting),
        ):
            yield GaugeMetricFamily(f"croupier_replica_{name}", meaning, figure)


class Metrics:
    def __init__(self, core: Core, clients: Clients) -> None:
        self._registry = registry = CollectorRegistry()
        self._core, self._holds_before = core, core.state.holds
        self.card_latency = Histogram(
            "croupier_card_latency_seconds",
            "From a card's reading to its being durable and sent to the screens",
            buckets=_LATENCY_BUCKETS_S,
            registry=registry,
        )
        self._holds = Gauge("croupier_holds", "1 while it stands", ["hold"], registry=registry)
        self._raised = Counter("croupier_holds_raised", "Holds raised", ["hold"], registry=registry)
        self._slips = Counter("croupier_slips", "Slips answered", ["answer"], registry=registry)
        self._coups = Counter("croupier_coups", "Coups confirmed", registry=registry)
        self._losses = Counter("croupier_picture_losses", "Losses of picture", registry=registry)
        for hold in get_args(Hold):
            self._raised.labels(hold)
        for answer in ("accepted", "refused", "pending"):
            self._slips.labels(answer)
        registry.register(_Casinos(core, clients))
        registry.register(_Witness(core))
        registry.register(_Picture(core))
        registry.register(_Replica(core))
        gateways = clients.gateways
        for name, meaning, read in (
            ("players", "Connections signed in", lambda: sum(c.players for c in gateways.values())),
            ("watchers", "Other connections", lambda: sum(c.watchers for c in gateways.values())),
            ("gateways", "Gateways linked", lambda: len(gateways)),
            ("shoe_online", "1 if it is", lambda: core.state.shoe_online or core.state.timed),
            ("journal_stopped", "1 while it cannot be written", lambda: core.stopped is not None),
        ):
            Gauge(f"croupier_{name}", meaning, registry=registry).set_function(read)

    def count(self, effects: Effects) -> None:
        for event in effects.events:
            if isinstance(event, ev.Confirmed):
                self._coups.inc()
            elif isinstance(event, ev.PictureLost):
                self._losses.inc()
            elif isinstance(event, ev.HoldsChanged):
                for hold in set(event.holds).difference(self._holds_before):
                    self._raised.labels(hold).inc()
                self._holds_before = event.holds
        answers = [answer.__struct_config__.tag for _, answer in effects.answers]
        answers += [
            "accepted" if isinstance(each.answer, ev.SlipAccepted) else "refused"
            for each in effects.final_answers
        ]
        for answer in set(answers):
            self._slips.labels(answer).inc(answers.count(answer))

    def text(self) -> str:
        for hold in get_args(Hold):
            self._holds.labels(hold).set(hold in self._core.state.holds)
        return generate_latest(self._registry).decode()
