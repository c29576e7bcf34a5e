"""Each check that `verify` makes of casinos' rounds is shown to fail on a journal forged for it."""

import pytest
from msgspec.structs import replace

from croupier.game.bets import Bet
from croupier.journal import outbox
from croupier.journal.audit import audit
from croupier.journal.history import decode_event
from croupier.journal.schema import PUBLIC, JournalError
from croupier.journal.writer import Journal
from croupier.table import events as ev
from tests.harness import BLACK_COULEUR, RED_COULEUR, REFAIT, TIE_35
from tests.harness.casino import ADA, CasinoTable

IN_PRISON = Bet("red", 10_00, prison=True)


def won(table):
    table.play(ADA, red=10_00)
    table.deal(RED_COULEUR)
    table.pay()


def won_twice(table):
    won(table)
    won(table)


def raised_and_lowered(table):
    table.play(ADA, red=10_00)
    table.play(ADA, red=15_00)
    table.play(ADA, red=4_00)
    table.deal(BLACK_COULEUR)
    table.pay()


def cancelled(table):
    table.play(ADA, red=10_00)
    table.do("cancel")
    table.pay()


def debited_after_the_close(table):
    table.place(ADA, red=10_00)
    table.do("close")
    table.pay()


def unanswered(table):
    table.place(ADA, red=10_00)
    table.do("close")
    table.wait(2_000)


def surrendered(table):
    table.play(ADA, IN_PRISON, apres=2_00)
    table.deal(REFAIT)
    table.pay()
    table.do("close-table")
    table.pay()


def in_debt(table):
    won(table)
    table.do("correct", coup=1, cards=BLACK_COULEUR.split(), reason="Misread")
    table.answer(table.unpaid()[0], "funds")


def win_written_off(table):
    table.play(ADA, red=10_00)
    table.deal(RED_COULEUR)
    table.answer(credit := table.unpaid()[0], "other")
    table.do("write-off", id=credit.id, reason="Paid by hand")


def netted(table):
    in_debt(table)
    table.do("correct", coup=1, cards=TIE_35.split(), reason="Misread")
    table.pay()


def written_off_and_netted(table):
    in_debt(table)
    table.do("write-off", id=table.unpaid("refused")[0].id, reason="Goodwill")
    table.do("correct", coup=1, cards=TIE_35.split(), reason="Misread")


def find(rows, kind, nth=0):
    return [n for n, (_, event) in enumerate(rows) if isinstance(event, kind)][nth]


def change(kind, nth=0, **fields):
    def forge(rows):
        at, event = rows[n := find(rows, kind, nth)]
        rows[n] = at, replace(event, **fields)

    return forge


def misorder(nth, **fields):
    """A field may be a function of the first payment of all."""

    def forge(rows):
        first = rows[find(rows, ev.PaymentsOrdered)][1].payments[0]
        values = {name: its(first) if callable(its) else its for name, its in fields.items()}
        payments = rows[find(rows, ev.PaymentsOrdered, nth)][1].payments
        forged = (replace(payments[0], **values), *payments[1:])
        change(ev.PaymentsOrdered, nth, payments=forged)(rows)

    return forge


def drop(kind, nth=0):
    return lambda rows: rows.pop(find(rows, kind, nth))


def repeat(kind, nth=0):
    return lambda rows: rows.insert(n := find(rows, kind, nth), rows[n])


def insert(event, before):
    return lambda rows: rows.insert(n := find(rows, before), (rows[n][0], event))


def delay(kind, ms):
    def forge(rows):
        at, event = rows[n := find(rows, kind)]
        rows[n] = at + ms, event

    return forge


def overpay(rows):
    made = rows[find(rows, ev.PaymentMade, -1)][1]
    change(ev.PaymentMade, -1, payment=replace(made.payment, cents=30_00))(rows)


def keep_the_dearer_debits(rows):
    del rows[find(rows, ev.PaymentsOrdered, 3) : find(rows, ev.Closed)]


def pay_without_netting(rows):
    debt = rows[find(rows, ev.PaymentsOrdered, 2)][1].payments[0]
    credit = replace(debt, id="x", round="y", kind="credit", cents=10_00)
    n = find(rows, ev.DifferenceNetted)
    rows[n] = rows[n][0], ev.PaymentsOrdered((credit,))


def bet_in_debt(rows):
    rows += [(0, ev.Opened(2, 2)), (0, ev.SlipAwaited(2, ADA, "x", (IN_PRISON,)))]


def rewrite(rows, path):
    """A journal with a sound chain and no short cuts."""
    journal = Journal.create(path)
    for at, entry in rows:
        if isinstance(entry, bytes):
            journal.append_public(at, entry)
        else:
            journal.append(at, "someone", entry)
    journal.commit()
    return journal


@pytest.fixture
def table():
    table = CasinoTable()
    with table.journal:
        yield table


def first_id(first):
    return first.id


@pytest.mark.parametrize(
    ("play", "forge", "fault"),
    [
        (won, drop(ev.SlipAwaited), "no slip calls for that debit"),
        (won, change(ev.SlipAwaited, bets=(Bet("black", 10_00),)), "was not recorded while"),
        (won, insert(ev.Closed(1), before=ev.SlipAwaited), "recorded while betting was not open"),
        (won, drop(ev.PaymentMade), "answered before its debit"),
        (won, lambda rows: [drop(ev.PaymentsOrdered)(rows), drop(ev.PaymentMade)(rows)], "not deb"),
        (won, repeat(ev.PaymentMade, -1), "never ordered, or is over"),
        (won, overpay, "not the payment as ordered"),
        (won, repeat(ev.PaymentsOrdered), "two things"),
        (won, misorder(1, cents=19_00), "not what its round came to"),
        (won, misorder(1, kind="finish", cents=0), "finished and not paid"),
        (won, misorder(1, round="another"), "two ids"),
        (won, misorder(1, kind="rollback", cents=10_00, original=first_id), "that played is"),
        (won, misorder(1, coup=0), "pays for no coup"),
        (won, misorder(1, correction=True), "no correction calls for it"),
        (won_twice, misorder(2, id=first_id), "two things"),
        (won_twice, misorder(3, coup=1), "not open"),
        (raised_and_lowered, keep_the_dearer_debits, "debits are not the cost of its slip"),
        (raised_and_lowered, misorder(3, cents=9_00), "differs from every debit"),
        (raised_and_lowered, misorder(3, finished=True), "while it is in play"),
        (cancelled, misorder(1, kind="credit", original=None), "comes back as a win"),
        (cancelled, misorder(1, kind="finish", cents=0), "stake is kept"),
        (debited_after_the_close, delay(ev.PaymentMade, 2_001), "too late"),
        (debited_after_the_close, insert(ev.CardRead(1, "KS", ""), ev.PaymentMade), "first card"),
        (unanswered, drop(ev.PaymentsOrdered, 1), "was not rolled back"),
        (unanswered, misorder(1, cents=10_00), "differs from its debit"),
        (surrendered, misorder(1, finished=True), "with a stake in prison"),
        (surrendered, change(ev.Surrendered, up_to=0), "not the stakes that were in prison"),
        (surrendered, insert(ev.Surrendered(0, 0, ()), ev.Confirmed), "cards could be seen"),
        (win_written_off, drop(ev.PaymentsOrdered, 2), "left its round open"),
        (in_debt, misorder(2, cents=10_00), "not the difference"),
        (in_debt, misorder(2, finished=False), "leaves its round open"),
        (in_debt, misorder(2, round=lambda first: first.round), "two things"),
        (in_debt, change(ev.PaymentRefused, debts={}), "wrong debts"),
        (in_debt, bet_in_debt, "in debt"),
        (netted, pay_without_netting, "was not netted"),
        (netted, change(ev.DifferenceNetted, cents=-20_00), "netted wrongly"),
        (netted, change(ev.DifferenceNetted, cancelled=()), "cancels the wrong"),
        (netted, drop(ev.PaymentRefused), "cancels a payment of unknown outcome"),
        (written_off_and_netted, drop(ev.PaymentRefused), "unknown outcome is written off"),
        (written_off_and_netted, change(ev.DifferenceNetted, recovered=0), "netted wrongly"),
        (written_off_and_netted, change(ev.PaymentWrittenOff, written_off={}), "wrong sums"),
    ],
)
def test_a_forged_round_is_found(table, tmp_path, monkeypatch, play, forge, fault):
    play(table)
    audit(table.journal)
    stored = table.journal.database.execute("SELECT at_ms, kind, body FROM entries")
    rows = [(at, body if kind == PUBLIC else decode_event(kind, body)) for at, kind, body in stored]
    forge(rows)
    monkeypatch.setattr(outbox, "CHANGED_BY", ())
    with rewrite(rows, tmp_path / "forged.db") as forged, pytest.raises(JournalError, match=fault):
        audit(forged)


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM payments",
        "UPDATE payments SET status = 'waiting'",
        "UPDATE payments SET player = 'ben'",
        "UPDATE payments SET payment = CAST(replace(payment, '2000', '200') AS BLOB)",
        "UPDATE payments SET payment = x'00'",
    ],
)
def test_an_outbox_that_the_entries_do_not_give_is_found(table, statement):
    in_debt(table)
    table.journal.database.execute(statement)
    with pytest.raises(JournalError, match=r"outbox differ.*--rebuild"):
        audit(table.journal)
