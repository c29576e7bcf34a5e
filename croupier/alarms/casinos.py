"""The wording of alarms about casinos' wallets."""

from collections.abc import Mapping, Sequence
from typing import Final

from croupier.alarms.wording import money
from croupier.money.accounts import split_key
from croupier.table import events as ev
from croupier.wire.accounts import books_fields, in_words
from croupier.wire.queries.replies import Alarm, AlarmKind
from croupier.wire.times import timestamp

GATHERED: Final[tuple[AlarmKind, ...]] = ("debt", "refused_payment", "failing_casino")
LISTED: Final = 10
"""The most cases that one alarm spells out."""


def key_of(kind: str, position: int) -> str:
    return f"{kind}:{position}"


def payment_in_words(payment: ev.Payment) -> str:
    what = f"{'correcting ' if payment.correction else ''}{payment.kind}"
    amount = f" of {money(payment.cents)}" if payment.cents else ""
    coup = f" in coup {payment.coup}" if payment.coup else ""
    return f"{what}{amount} for {in_words(payment.player)}{coup}"


def gathered(
    kind: AlarmKind, books: str, newest: Sequence[ev.Entry], count: int, cents: int
) -> Alarm:
    """`newest` has the last few of its `count` cases, the last first."""
    event, evidence = newest[0].event, [_case(entry) for entry in newest]
    payment = event.payment if isinstance(event, ev.PaymentRefused) and count == 1 else None
    if count > len(newest):
        where = "The log has" if kind == "failing_casino" else "The log and `payments` have"
        evidence.append(f"And {count - len(newest):,} more. {where} each of them.")
    if kind == "debt":
        evidence.append("A player in debt cannot bet until it is collected or written off.")
    return Alarm(
        key=key_of(kind, newest[0].position),
        kind=kind,
        at=timestamp(newest[0].at_ms),
        title=_title(kind, books, payment, count, cents),
        evidence=tuple(evidence),
        coup=(payment.coup or None) if payment else None,
        player=split_key(payment.player).player if payment else None,
        **books_fields(books),
    )


def held_payments(entry: ev.Entry, counts: Mapping[str, int]) -> Alarm:
    total = sum(counts.values())
    held = "1 payment is" if total == 1 else f"{total:,} payments are"
    each = ("{}, {}: {:,}.".format(*split_key(books)[:2], n) for books, n in counts.items())
    return Alarm(
        key=key_of("held_payments", entry.position),
        kind="held_payments",
        at=timestamp(entry.at_ms),
        title=f"{held} held after the restore.",
        evidence=(*each, "None is sent until its round is marked, from the casino's own list."),
    )


def _title(kind: AlarmKind, books: str, only: ev.Payment | None, count: int, cents: int) -> str:
    casino, currency, _ = split_key(books)
    amount = f"{money(cents)} {currency}"
    if kind == "failing_casino":
        return f"The wallet of {casino} began to fail{f' {count:,} times' if count > 1 else ''}."
    if only and kind == "debt":
        return f"{split_key(only.player).player} at {casino} owes {amount} after a correction."
    if only:
        return f"{casino} refused a {payment_in_words(only)}."
    if kind == "debt":
        return f"Players at {casino} owe {count:,} debts after corrections, {amount} in all."
    return f"{casino} refused {count:,} payments, of {amount} in all."


def _case(entry: ev.Entry) -> str:
    event = entry.event
    if isinstance(event, ev.CasinoReported):
        return f"{timestamp(entry.at_ms)}: {event.fault}"
    assert isinstance(event, ev.PaymentRefused), "a case is one or the other"
    said = event.message or event.cause.replace("_", " ")
    return f"The {payment_in_words(event.payment)}, with the id {event.payment.id}: {said}"
