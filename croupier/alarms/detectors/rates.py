"""Mishaps that have become too common: failed reads, keyed cards, voids and corrections.

Each is a Bernoulli CUSUM of the usual rate against RISE times that rate. The usual rate is learned,
between a floor, so that one mishap at a flawless table is no alarm, and a ceiling, so that a slow
decline is never accepted as usual.
"""

from collections.abc import Collection, Iterable
from math import log, sqrt
from typing import Final, NamedTuple

from msgspec import Struct, field

from croupier.alarms.detectors.finding import Finding, Kind

THRESHOLD: Final = 11.0
RISE: Final = 4
MOST_CROUPIERS: Final = 200


class Norm(NamedTuple):
    floor: float
    ceiling: float
    memory: int
    """About how many trials the usual rate looks back over."""


FAILED_READS: Final = Norm(floor=0.002, ceiling=0.02, memory=20_000)
KEYED_COUPS: Final = Norm(floor=0.02, ceiling=0.15, memory=5_000)
VOID_COUPS: Final = Norm(floor=0.003, ceiling=0.02, memory=5_000)
CORRECTED_COUPS: Final = Norm(floor=0.01, ceiling=0.02, memory=5_000)


class Rate(Struct):
    past_trials: float = 0.0
    past_mishaps: float = 0.0
    score: float = 0.0
    # The stretch since the score was last zero.
    usual: float = 0.0
    trials: int = 0
    mishaps: int = 0
    reported: bool = False

    def add(self, mishap: bool, norm: Norm, peers: Iterable["Rate"]) -> bool:
        """Count one trial, against the peers' past. True once, until the rate has come down."""
        if mishap and not self.score:
            self.usual, self.trials, self.mishaps = _usual_rate(norm, peers), 0, 0
            self.reported = False
        fading = 1 - 1 / norm.memory
        self.past_trials = self.past_trials * fading + 1
        self.past_mishaps = self.past_mishaps * fading + mishap
        if not (mishap or self.score):
            return False
        self.trials += 1
        self.mishaps += mishap
        step = log(RISE if mishap else (1 - RISE * self.usual) / (1 - self.usual))
        # The cap lets the score come down soon after the fault is mended.
        self.score = min(max(self.score + step, 0.0), THRESHOLD)
        if self.score < THRESHOLD or self.reported:
            return False
        self.reported = True
        return True

    def evidence(self) -> dict[str, object]:
        return {"count": self.mishaps, "out_of": self.trials, "usual_rate": round(self.usual, 5)}


def _usual_rate(norm: Norm, peers: Iterable[Rate]) -> float:
    # With no past to go by, start from the ceiling: two imagined mishaps at that rate.
    mishaps, trials = 2.0, 2 / norm.ceiling
    for peer in peers:
        mishaps += peer.past_mishaps
        trials += peer.past_trials
    # A standard error is added, or a lucky start would make ordinary play look like a rise.
    return min(max((mishaps + sqrt(mishaps)) / trials, norm.floor), norm.ceiling)


class ReaderWatch(Struct):
    """Compares a reader with its own past."""

    reads: int = 0
    failures: Rate = field(default_factory=Rate)

    def add_read(self, *, failed: bool) -> list[Finding]:
        """Take each card that the reader reported, whether or not it could name it."""
        self.reads += 1
        rate = self.failures
        if not rate.add(failed, FAILED_READS, peers=[rate]):
            return []
        return [Finding("failed_reads", f"failed_reads:{self.reads}", rate.evidence())]


class Record(Struct):
    keyed: Rate = field(default_factory=Rate)
    voids: Rate = field(default_factory=Rate)


class CroupierWatch(Struct):
    """Compares each croupier with the others at the table."""

    records: dict[str, Record] = {}
    """In the order in which they last dealt."""

    def add_coup(self, coup: int, croupier: str, *, keyed: bool, void: bool) -> list[Finding]:
        """Take each coup as it ends. `keyed`: it had a card keyed in, outside manual mode.

        Coups are counted and not cards, since one fault of the reader can lose several cards.
        """
        own = self.records.pop(croupier, None) or Record()
        others = list(self.records.values())
        self.records[croupier] = own
        if len(self.records) > MOST_CROUPIERS:
            del self.records[next(iter(self.records))]
        findings = []
        if own.keyed.add(keyed, KEYED_COUPS, (other.keyed for other in others)):
            findings.append(_report("keyed_cards", coup, croupier, own.keyed))
        if own.voids.add(void, VOID_COUPS, (other.voids for other in others)):
            findings.append(_report("voids", coup, croupier, own.voids))
        return findings


def _report(kind: Kind, coup: int, croupier: str, rate: Rate) -> Finding:
    evidence = {"croupier": croupier, "last_coup": coup, **rate.evidence()}
    return Finding(kind, f"{kind}:{coup}", evidence)


class SupervisorWatch(Struct):
    """Compares the share of the table's coups that each supervisor corrects with the others'."""

    rates: dict[str, Rate] = {}
    """In the order in which they last corrected one."""

    def add_coup(self, coup: int, corrected_by: Collection[str]) -> list[Finding]:
        """Take each coup as it ends, and again if it is corrected later."""
        for name in corrected_by:
            self.rates[name] = self.rates.pop(name, Rate())
        while len(self.rates) > MOST_CROUPIERS:
            del self.rates[next(iter(self.rates))]
        findings = []
        for name, rate in self.rates.items():
            others = (other for other in self.rates.values() if other is not rate)
            if rate.add(name in corrected_by, CORRECTED_COUPS, others):
                evidence = {"supervisor": name, "last_coup": coup, **rate.evidence()}
                findings.append(Finding("corrections", f"corrections:{coup}:{name}", evidence))
        return findings
