"""The dispatcher over a real outbox, with the test as the table, the casinos and the clock."""

import itertools
from pathlib import Path

import pytest

from croupier.api import CredentialsError, DeclinedError, WalletError
from croupier.event import Entry
from croupier.journal import outbox
from croupier.journal.outbox import Outbox, Tally
from croupier.journal.writer import Journal
from croupier.money import payments as ev
from croupier.money.accounts import account_key
from croupier.money.payments import Payment, Result
from croupier.wallets import casino_queue
from croupier.wallets.casino_queue import MOST_CALLS
from croupier.wallets.dispatcher import Dispatcher
from croupier.wire.link import BalancesWanted, PaymentsDue
from tests.harness.casino import ADA

SILENCE = WalletError("it answered 500")


def players(count, casino="acme"):
    return [account_key(f"player-{number}", casino, "EUR") for number in range(count)]


class Bench:
    def __init__(self, database):
        self.database, self.now, self.results, self.abandoned = database, 1_000, [], []
        self.outbox, self._positions = Outbox(database), itertools.count(1)
        self.link()
        assert self.calls() == []

    def link(self):
        entry = "INSERT INTO entries VALUES (?, 0, '', '', 1, NULL, NULL, '', '')"
        self.database.execute(entry, [next(self._positions)])
        self.dispatcher = Dispatcher(self.outbox, ["acme", "b"], lambda: 1.0, self.now)

    def write(self, event):
        outbox.keep_up(self.database, Entry(next(self._positions), self.now, "", event))

    def order(self, id, kind="credit", player=ADA, round=None, **more):
        payment = Payment(id, player, round or id, 1, kind, 1_00, **more)
        self.write(ev.PaymentsOrdered((payment,)))
        self.tell([player], [player] if payment.is_stake else [])
        return payment

    def tell(self, changed=(), hurried=(), recorded=()):
        due = PaymentsDue(list(changed), list(hurried), list(recorded))
        self.dispatcher.payments_due(due, self.now)

    def want_balance(self):
        self.dispatcher.balances_wanted(BalancesWanted([(ADA, "visit")]), self.now)

    def calls(self, after_ms=0):
        self.now += after_ms
        step = self.dispatcher.step(self.now)
        self.results += step.results
        self.abandoned += step.abandoned
        return step.calls

    def call(self, id, after_ms=0):
        """The only one that starts. With no id it is for a balance."""
        (call,) = self.calls(after_ms)
        assert (call.payment and call.payment.id) == id
        return call

    def hear(self, call, outcome):
        self.dispatcher.hear(call, outcome, self.now)

    def answer(self, call, outcome=0):
        """And record it."""
        self.hear(call, outcome)
        if payment := call.payment:
            fields = {"player": call.player, "balance": 0, "payment": payment}
            if isinstance(outcome, WalletError):
                self.write(ev.PaymentRefused(**fields, cause="other", message=""))
            else:
                self.write(ev.PaymentMade(**fields))
            self.tell([call.player], recorded=[(call.player, payment.id)])

    def until_a_call(self):
        while not (calls := self.calls()):
            self.now = max(self.now, self.dispatcher.next_deadline())
        return calls


@pytest.fixture
def bench():
    with Journal.create(Path(":memory:")) as journal:
        yield Bench(journal.database)


def test_a_players_payments_go_in_order_each_once_the_last_is_recorded(bench):
    first, _ = bench.order("first"), bench.order("second")
    bench.hear(bench.call("first"), 7_00)
    bench.write(ev.PaymentMade(player=ADA, balance=0, payment=first))
    bench.tell([ADA], [ADA])
    bench.want_balance()
    assert bench.calls(60_000) == []
    assert bench.results == [Result(ADA, "first", balance=7_00)]
    bench.tell(recorded=[(ADA, "first")])
    bench.call("second")


@pytest.mark.parametrize(("kind", "longest_ms"), [("debit", 400), ("credit", 15_000)])
def test_what_is_unanswered_goes_again_first_within_100_ms(bench, kind, longest_ms):
    bench.order("it", kind)
    call, waits = bench.call("it"), []
    for _ in range(12):
        bench.hear(call, SILENCE)
        began, (call,) = bench.now, bench.until_a_call()
        waits.append(bench.now - began)
    assert waits == sorted(waits)
    assert (waits[0] < 100, waits[-1], call.payment.id) == (True, longest_ms, "it")
    bench.hear(call, SILENCE)
    bench.tell(hurried=[ADA])
    bench.call("it")


def test_a_stakes_lost_answer_is_asked_for_again_in_time_and_a_late_one_is_ignored(bench):
    bench.order("stake", "debit")
    lost, began = bench.call("stake"), bench.now
    (again,) = bench.until_a_call()
    assert bench.abandoned == [lost]
    assert bench.now - began < 1_100
    bench.hear(lost, 1)
    bench.answer(again, DeclinedError("no", "funds", 5))
    bench.answer(bench.call(None), 6)
    bench.calls()
    assert bench.results == [Result(ADA, "stake", "funds", "no", True), Result(ADA, balance=6)]


def test_a_stake_is_given_longer_at_a_casino_that_is_usually_slow(bench):
    for number in range(20):
        bench.order(f"stake-{number}", "debit")
        call = bench.call(f"stake-{number}")
        bench.now += 900
        bench.answer(call)
    assert call.deadline_ms - call.started_ms > 1_500


def test_a_stake_is_dropped_when_its_row_goes(bench):
    stake = bench.order("stake", "debit")
    bench.hear(bench.call("stake"), SILENCE)
    bench.write(ev.PaymentRefused(player=ADA, balance=0, payment=stake, cause="other", message=""))
    bench.tell([ADA])
    assert bench.calls(60_000) == []


def test_what_an_earlier_process_may_have_sent_is_doubtful_and_gives_no_balance(bench):
    bench.order("stake", "debit")
    bench.link()
    bench.answer(bench.call("stake"), DeclinedError("no", "funds", 5))
    bench.call(None)
    assert bench.results == [Result(ADA, "stake", "funds", "no", doubtful=True)]


@pytest.mark.parametrize("before", [1, 30])
def test_a_stake_overtakes_after_one_fresh_attempt_at_what_is_before_it(bench, before):
    for number in range(before):
        bench.order(f"credit-{number}")
    bench.hear(bench.call("credit-0"), SILENCE)
    bench.order("stake", "debit")
    bench.hear(bench.call("credit-0"), SILENCE)
    bench.answer(bench.call("stake"))
    assert bench.until_a_call()[0].payment.id == "credit-0"


def test_a_stake_follows_the_credits_that_succeed_but_not_one_that_hangs(bench):
    bench.order("paid"), bench.order("hangs"), bench.order("stake", "debit")
    bench.answer(bench.call("paid"))
    bench.call("hangs")
    bench.call("stake", after_ms=1_000)


def test_a_call_that_was_already_hanging_is_cut_short_for_a_stake(bench):
    bench.order("hangs")
    bench.call("hangs")
    bench.now += 3_000
    bench.order("stake", "debit")
    bench.call("hangs")
    bench.call("stake", after_ms=1_000)


def test_a_refused_or_held_payment_holds_up_only_its_own_round(bench):
    held = bench.order("held", round="1")
    bench.write(ev.PaymentsHeld())
    bench.order("after held", round="1")
    bench.order("refused", round="2"), bench.order("after refused", round="2")
    bench.order("free", round="3")
    bench.answer(bench.call("refused"), DeclinedError("no"))
    bench.answer(bench.call("free"))
    assert bench.calls(60_000) == []
    assert bench.outbox.tallies() == {"acme": Tally(2, 1, 0, 1, 1_000)}
    bench.write(ev.PaymentRetried(held))
    bench.tell(hurried=[ADA])
    bench.answer(bench.call("held"))
    bench.call("after held")


def test_a_bad_signature_refuses_a_stake_but_no_credit(bench):
    bench.order("stake", "debit")
    bench.answer(bench.call("stake"), CredentialsError("bad"))
    bench.order("credit")
    bench.hear(bench.call("credit"), CredentialsError("bad"))
    bench.call(None), bench.calls(5_000)
    assert bench.results == [Result(ADA, "stake", "other", "bad")]
    assert bench.dispatcher.faults(bench.now)["acme"]


def test_balances_are_asked_together_after_a_call_and_during_a_back_off(bench):
    bench.order("credit")
    credit = bench.call("credit")
    bench.want_balance(), bench.want_balance()
    assert bench.calls() == []
    bench.hear(credit, SILENCE)
    asked = bench.call(None)
    assert asked.session == "visit"
    bench.want_balance()
    bench.answer(asked, 1)
    bench.answer(bench.call(None), 2)
    assert bench.calls() == []
    assert [result.balance for result in bench.results] == [1, 2]


def test_a_payments_balance_does_only_for_those_who_asked_before_it_was_sent(bench):
    bench.order("first"), bench.order("second"), bench.want_balance()
    bench.answer(bench.call("first"))
    second = bench.call("second")
    bench.want_balance()
    bench.answer(second)
    bench.answer(bench.call(None))
    bench.order("third"), bench.want_balance()
    bench.answer(bench.call("third"))
    assert bench.calls() == []


def test_a_casino_is_slow_to_be_called_failing_or_recovered(bench):
    bench.order("credit")
    began = bench.now
    while not bench.dispatcher.faults(bench.now)["acme"]:
        bench.hear(*bench.until_a_call(), SILENCE)
    assert 3_000 <= bench.now - began < 6_000
    bench.tell(hurried=[ADA])
    bench.answer(bench.call("credit"))
    assert bench.dispatcher.faults(bench.now) == {"acme": "it answered 500", "b": None}
    assert bench.dispatcher.faults(bench.now + 3_000)["acme"] is None


def test_credits_that_hang_delay_no_balance_no_stake_and_no_other_casino(bench):
    for player in players(1_000):
        bench.order(player, player=player)
    assert len(bench.calls()) == MOST_CALLS["fresh"]
    bench.order("win"), bench.want_balance()
    bench.answer(bench.call("win"))
    bench.order("stake", "debit")
    bench.call("stake")
    bench.order("elsewhere", player=players(1, "b")[0])
    bench.call("elsewhere")


def test_more_players_than_fit_in_memory_are_all_paid_though_many_are_stuck(bench, monkeypatch):
    for name in ("MOST_QUEUED", "MOST_BACKING_OFF", "PLAYERS_A_PAGE"):
        monkeypatch.setattr(casino_queue, name, 20)
    everyone, most = players(2_000), 0
    for player in everyone:
        bench.order(player, player=player)
    stuck, queue = set(everyone[:1_000]), bench.dispatcher._queues["acme"]
    while bench.outbox.tallies()["acme"].waiting > len(stuck):
        assert bench.now < 120_000
        for call in bench.until_a_call():
            bench.hear(call, SILENCE) if call.player in stuck else bench.answer(call)
        most = max(most, len(queue._payers) + sum(map(len, queue._queues.values())))
    assert most < 300
    stuck.clear()
    while not bench.outbox.is_empty():
        for call in bench.until_a_call():
            bench.answer(call)
