"""The alarms about casinos' wallets."""

from typing import Final

from croupier.alarms.cause import Cause
from croupier.alarms.wording import money
from croupier.locales import ENGLISH
from croupier.locales.formats import format_count
from croupier.locales.phrases import Phrase, Plural
from croupier.money.accounts import split_key
from croupier.table import events as ev
from croupier.wire.accounts import books_fields, in_words
from croupier.wire.queries.replies import Alarm, AlarmKind
from croupier.wire.times import timestamp

GATHERED: Final[tuple[AlarmKind, ...]] = ("debt", "refused_payment", "failing_casino")
LISTED: Final = 10
"""The most cases that one alarm spells out."""

_PAYMENTS: Final = {
    "debit": Phrase("debit{amount}"),
    "credit": Phrase("credit{amount}"),
    "rollback": Phrase("rollback{amount}"),
    "finish": Phrase("finish{amount}"),
}


def payment_in_words(payment: ev.Payment, language: str = ENGLISH) -> str:
    """It has no article, and in French is masculine."""
    amount = Phrase(" of {cents}")(language, cents=money(payment.cents, language))
    what = _PAYMENTS[payment.kind](language, amount=amount if payment.cents else "")
    if payment.correction:
        what = Phrase("correcting {payment}")(language, payment=what)
    if payment.coup:
        whole = Phrase("{payment} for {player} in coup {coup}")
    else:
        whole = Phrase("{payment} for {player}")
    return whole(language, payment=what, player=in_words(payment.player), coup=payment.coup)


class Gathered(Cause, frozen=True):
    kind: AlarmKind
    books: str
    newest: tuple[tuple[int, ev.PaymentRefused | ev.CasinoReported], ...]
    """The last few of its `count` cases, each with its time, the last first."""
    count: int
    cents: int

    def alarm(self, language: str) -> Alarm:
        event, evidence = self.newest[0][1], [_case(*case, language) for case in self.newest]
        only = event.payment if isinstance(event, ev.PaymentRefused) and self.count == 1 else None
        if more := self.count - len(self.newest):
            if self.kind == "failing_casino":
                where = Phrase("And {more} more. The log has each of them.")
            else:
                where = Phrase("And {more} more. The log and `payments` have each of them.")
            evidence.append(where(language, more=format_count(more, language)))
        if self.kind == "debt":
            barred = Phrase("A player in debt cannot bet until it is collected or written off.")
            evidence.append(barred(language))
        return self._alarm(
            self.kind,
            self._title(only, language),
            evidence,
            coup=(only.coup or None) if only else None,
            player=split_key(only.player).player if only else None,
            **books_fields(self.books),
        )

    def _title(self, only: ev.Payment | None, language: str) -> str:
        casino, currency, _ = split_key(self.books)
        values = {"casino": casino, "amount": f"{money(self.cents, language)} {currency}"}
        if self.kind == "failing_casino":
            return Plural(
                "The wallet of {casino} began to fail.",
                "The wallet of {casino} began to fail {count} times.",
            )(language, count=self.count, **values)
        if only and self.kind == "debt":
            title = Phrase("{player} at {casino} owes {amount} after a correction.")
            return title(language, player=split_key(only.player).player, **values)
        if only:
            title = Phrase("{casino} refused a {payment}.")
            return title(language, payment=payment_in_words(only, language), **values)
        if self.kind == "debt":
            title = Phrase(
                "Players at {casino} owe {cases} debts after corrections, {amount} in all."
            )
        else:
            title = Phrase("{casino} refused {cases} payments, of {amount} in all.")
        return title(language, cases=format_count(self.count, language), **values)


class HeldPayments(Cause, frozen=True):
    counts: dict[str, int]
    """By the name of the books."""

    def alarm(self, language: str) -> Alarm:
        title = Plural(
            "{count} payment is held after the restore.",
            "{count} payments are held after the restore.",
        )
        line = Phrase("{casino}, {currency}: {held}.")
        each = (
            line(language, held=format_count(count, language), **books_fields(books))
            for books, count in self.counts.items()
        )
        advice = Phrase("None is sent until its round is marked, from the casino's own list.")
        return self._alarm(
            "held_payments",
            title(language, count=sum(self.counts.values())),
            (*each, advice(language)),
        )


def _case(at_ms: int, event: ev.PaymentRefused | ev.CasinoReported, language: str) -> str:
    if isinstance(event, ev.CasinoReported):
        return f"{timestamp(at_ms)}: {event.fault}"
    return Phrase("The {payment}, with the id {id}: {said}")(
        language,
        payment=payment_in_words(event.payment, language),
        id=event.payment.id,
        said=event.message or event.cause.replace("_", " "),
    )
