"""Each alarm's key, title and evidence.

An acknowledgement is an event of the journal that names an alarm's key. So a key depends only on
the journal, and comes out the same whenever the archive is rebuilt.
"""

from typing import Final, get_args

from croupier.alarms.detectors.finding import Finding
from croupier.money.accounts import split_key
from croupier.table import events as ev
from croupier.table.state import Proof
from croupier.wire.accounts import account_fields, in_words
from croupier.wire.queries.replies import Alarm, AlarmKind
from croupier.wire.times import timestamp

PLAIN_FACTS: Final[tuple[AlarmKind, ...]] = (
    "negative_balance",
    "dispute",
    "failed_proof",
    "debt",
    "refused_payment",
    "failing_casino",
    "held_payments",
    *get_args(ev.Flag),
)
"""The kinds that follow from events alone. The others are the detectors'."""

_LABELS: Final = {
    "copies_seen": "Copies seen in each shoe",
    "copies_expected": "Copies expected in each shoe",
    "chance_missing": "Chance of being missing",
    "positions": "Places in the shoe",
    "earlier_positions": "Places in the earlier shoe",
    "score": "Weight of evidence",
    "threshold": "Weight that raises an alarm",
    "house_edge": "The house's edge",
    "favoured_coups": "Coups that favoured the player",
    "favoured_stakes_cents": "Staked on those",
    "other_stakes_cents": "Staked on the others",
}
_FRACTIONS: Final = ("chance_missing", "house_edge", "usual_rate")


def negative_balance(entry: ev.Entry, player: str, cents: int, balance: int) -> Alarm:
    coup = entry.event.coup if isinstance(entry.event, ev.CoupEvent) else None
    cause = f"The revision of coup {coup}" if coup else "An adjustment"
    return Alarm(
        key=f"negative_balance:{entry.position}:{player}",
        kind="negative_balance",
        at=timestamp(entry.at_ms),
        title=f"The balance of {player} is {money(balance)}.",
        evidence=(
            f"{cause} by {entry.actor} took {money(-cents)} from {money(balance - cents)}.",
            "They can neither bet nor cash out while it is negative.",
        ),
        coup=coup,
        player=player,
    )


def dispute(entry: ev.Entry, event: ev.Disputed) -> Alarm:
    return Alarm(
        key=f"dispute:{entry.position}",
        kind="dispute",
        at=timestamp(entry.at_ms),
        title=f"{in_words(event.player)} queries coup {event.coup}.",
        evidence=(f"They wrote: {event.text}" if event.text else "They gave no reason.",),
        coup=event.coup,
        **account_fields(event.player),
    )


def failed_proof(entry: ev.Entry, event: ev.ProofEnded) -> Alarm:
    missing, extra = len(event.proof.missing), len(event.proof.foreign_tags or event.proof.extra)
    return Alarm(
        key=f"failed_proof:{entry.position}",
        kind="failed_proof",
        at=timestamp(entry.at_ms),
        title=f"A proof of the cards found {missing} missing and {extra} extra.",
        evidence=tuple(proof_in_words(event.proof)),
        shoe=event.shoe if event.proof.scope == "rest" else None,
    )


def from_finding(finding: Finding, at_ms: int, coup: int, shoe: int) -> Alarm:
    evidence = dict(finding.evidence)
    player, croupier = evidence.pop("player", None), evidence.pop("croupier", None)
    key, title, whose = finding.key, finding.summary, {}
    if isinstance(player, str):
        casino, currency, name = split_key(player)
        title, whose = title.replace(player, in_words(player), 1), account_fields(player)
        # A key has the name last, so that no name can pass for a casino's.
        key = f"{casino}/{currency}/{key.removesuffix(player)}{name}" if casino else key
    return Alarm(
        key=key,
        kind="missing_card" if finding.kind == "missing_cards" else finding.kind,
        at=timestamp(at_ms),
        title=title,
        evidence=tuple(
            f"{_LABELS.get(name) or name.replace('_', ' ').capitalize()}: {_figure(name, value)}."
            for name, value in evidence.items()
        ),
        coup=coup or None,
        shoe=shoe or None,
        croupier=None if croupier is None else str(croupier),
        **whose,
    )


def money(cents: int) -> str:
    return f"{'-' if cents < 0 else ''}{abs(cents) // 100:,}.{abs(cents) % 100:02}"


def proof_in_words(proof: Proof) -> list[str]:
    what = "the whole shoe" if proof.scope == "full" else "the rest of the shoe"
    found = [f"A proof of {what} scanned {proof.scanned} cards."]
    if proof.missing:
        found.append(f"Missing: {' '.join(proof.missing)}.")
    if proof.extra:
        found.append(f"Extra: {' '.join(proof.extra)}.")
    if proof.missing_tags:
        tags = ", ".join(f"{tag} ({card})" for tag, card in proof.missing_tags.items())
        found.append(f"Their codes: {tags}.")
    if proof.foreign_tags:
        found.append(f"Codes that do not belong: {', '.join(proof.foreign_tags)}.")
    if proof.unknown:
        found.append(f"Never identified: {proof.unknown}.")
    return found if len(found) > 1 else [*found, "None was missing or extra."]


def _figure(name: str, value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{card} {_figure(name, its)}" for card, its in value.items())
    if isinstance(value, list):
        return ", ".join(_figure(name, each) for each in value)
    if isinstance(value, int) and name.endswith("_cents"):
        return money(value)
    return f"{value:.2%}" if name in _FRACTIONS else str(value).replace("_", " ")
