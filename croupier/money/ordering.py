"""Which payments a casino is due, and what comes of its answers.

Invariants:
- A round's standing debits add up to the cost of the slip that stands.
- A stake that did not play goes back by rollback, never as a credit. A credit is never rolled back.
- A debit has one rollback, whose id follows from its own, so that it cannot be refunded twice.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from croupier.event import Event
from croupier.money import payments as ev
from croupier.money.accounts import Account, is_at_casino
from croupier.money.payments import Cause, Payment, Unpaid
from croupier.money.prison import surrender_value
from croupier.money.rounds import Round
from croupier.money.state import Money


def _id(*parts: object) -> str:
    """In the form of a UUID, which casinos expect. `uuid.uuid5` takes three times as long."""
    h = hashlib.sha256(" ".join(map(str, parts)).encode()).hexdigest()
    return f"{h[:8]}-{h[8:12]}-4{h[13:16]}-8{h[17:20]}-{h[20:32]}"


def rollback_of(debit: Payment, cents: int, *, finished: bool) -> Payment:
    where = debit.player, debit.round, debit.coup
    return Payment(
        _id("rollback", debit.id), *where, "rollback", cents, finished, debit.id, debit.session
    )


def rollbacks(player: str, coup: int, round_: Round, *, finish: bool) -> list[Payment]:
    """Of all that stands in a round."""
    last = next(reversed(round_.debits), None)
    return [
        rollback_of(
            Payment(debit, player, round_.id or "", coup, "debit", session=round_.session),
            cents,
            finished=finish and debit == last,
        )
        for debit, cents in round_.debits.items()
    ]


def stake(money: Money, slip: ev.SlipAwaited, cents: int) -> Payment:
    rounds, player = money.rounds, slip.player
    round_ = rounds.open.get(player, {}).get(slip.coup)
    round_id = (round_ and round_.id) or _id(rounds.seed, "round", slip.coup, player)
    payment_id = _id(rounds.seed, rounds.ordered)
    return Payment(payment_id, player, round_id, slip.coup, "debit", cents, session=slip.session)


def endings(
    money: Money, player: str, last_ended: int, was_confirmed: Callable[[int], bool], ordered: int
) -> list[Payment]:
    """What a player's rounds are due, in the coups that are over. `ordered` numbers the first."""
    payments: list[Payment] = []
    in_prison = {prisoner.coup for prisoner in money.prison.get(player, ())}
    for coup, round_ in money.rounds.open.get(player, {}).items():
        if coup > last_ended or (coup in in_prison and not round_.owed):
            continue
        if round_.debits and not was_confirmed(coup):
            payments += rollbacks(player, coup, round_, finish=True)
            continue
        number, seed = ordered + len(payments), money.rounds.seed
        where = player, round_.id or _id(seed, "round of", number), coup
        session = round_.session or money.account(player).session
        kind: ev.PaymentKind = "credit" if round_.owed else "finish"
        finished = coup not in in_prison
        payments.append(
            Payment(_id(seed, number), *where, kind, round_.owed, finished, None, session)
        )
    return payments


def next_difference(money: Money, player: str, unpaid: Iterable[Unpaid]) -> Event | None:
    """Net the player's next difference, or order it. It waits for any that may undo it."""
    (coup, cents), account = money.rounds.differences[player][0], money.account(player)
    opposed = [
        each
        for each in unpaid
        if each.payment.correction
        and each.payment.coup == coup
        and each.payment.to_casino * cents < 0
    ]
    if any(each.status != "refused" for each in opposed):
        return None
    written_off = account.written_off.get(coup, 0)
    if opposed or written_off * cents < 0:
        return _netted(player, account, coup, cents, [each.payment for each in opposed])
    seed, number = money.rounds.seed, money.rounds.ordered
    kind: ev.PaymentKind = "credit" if cents > 0 else "debit"
    where = player, _id(seed, "round of", number), coup
    payment = Payment(
        _id(seed, number), *where, kind, abs(cents), True, None, account.session, True
    )
    return ev.PaymentsOrdered((payment,))


def _netted(
    player: str, account: Account, coup: int, cents: int, refused: list[Payment]
) -> ev.DifferenceNetted:
    cancelled = tuple(payment.id for payment in refused)
    cents += sum(payment.to_casino for payment in refused)
    written_off, recovered = account.written_off.get(coup, 0), 0
    if written_off * cents < 0:
        recovered = min(cents, -written_off, key=abs)
    after = _after(player, account, recovered, cancelled, {coup: recovered})
    return ev.DifferenceNetted(
        coup=coup, cancelled=cancelled, recovered=recovered, cents=cents - recovered, **after
    )


def made(money: Money, payment: Payment) -> ev.PaymentMade:
    account = money.account(payment.player)
    return ev.PaymentMade(
        payment=payment, **_after(payment.player, account, payment.to_casino, [payment.id])
    )


def refused(money: Money, payment: Payment, cause: Cause, message: str) -> ev.PaymentRefused:
    after = _after(payment.player, money.account(payment.player), 0)
    if payment.kind == "debit" and payment.correction:
        after["debts"] = after["debts"] | {payment.id: payment.cents}
    return ev.PaymentRefused(payment=payment, cause=cause, message=message, **after)


def written_off(money: Money, payment: Payment, reason: str) -> ev.PaymentWrittenOff:
    account, cents = money.account(payment.player), payment.to_casino
    # A correction must not take back a win that was never paid.
    of_coups = {payment.coup: cents} if payment.kind in ("debit", "credit") else {}
    after = _after(payment.player, account, cents, [payment.id], of_coups)
    return ev.PaymentWrittenOff(payment=payment, reason=reason, **after)


def finish_instead_of(payment: Payment) -> Payment | None:
    """A payment that is written off must not leave its round open at the casino."""
    if not payment.finished or payment.correction or payment.kind == "finish":
        return None
    where = payment.player, payment.round, payment.coup
    return Payment(_id("finish", payment.id), *where, "finish", 0, True, None, payment.session)


def _after(
    player: str,
    account: Account,
    cents_out: int,
    ended: Iterable[str] = (),
    write_off: dict[int, int] | None = None,
) -> dict[str, Any]:
    debts, written = account.debts, account.written_off
    if debts:
        debts = {debt: cents for debt, cents in debts.items() if debt not in ended}
    for coup, cents in (write_off or {}).items():
        written = written | {coup: written.get(coup, 0) + cents}
    balance = account.balance - cents_out
    return {"player": player, "balance": balance, "debts": debts, "written_off": written}


def surrenders(money: Money, up_to: int) -> Iterator[ev.Surrender]:
    for player, prisoners in money.prison.items():
        stakes: dict[int, int] = {}
        for prisoner in prisoners if is_at_casino(player) else ():
            if prisoner.coup <= up_to:
                stakes[prisoner.coup] = stakes.get(prisoner.coup, 0) + prisoner.stake
        if stakes:
            balance = money.account(player).balance + surrender_value(sum(stakes.values()))
            yield ev.Surrender(player, stakes, balance)
