"""A real table, gateway and wallet process, and the strict simulated casino."""

import contextlib

import pytest

from croupier.journal.reader import JournalReader
from croupier.money.payments import CasinoReported
from simulators.casino.faults import Fault, Switch
from simulators.casino.ledger import Code
from tests.gateway.support import RED, Client, get
from tests.harness import BLACK_COULEUR, RED_COULEUR, REFAIT, LiveTable, croupier, until
from tests.harness.casino import ADA
from tests.harness.launch import launch_token
from tests.wallets.beexar_casino import serving_beexar

RED_WINS = "KS QH JD 9C TH TS 9D 2D"
BLACK_WINS = "TH TS 9D 2D KS QH JD 9C"


@pytest.fixture
def table(tmp_path, casino):
    with LiveTable(tmp_path, casino=[casino.block]) as table:
        table.until(lambda view: not view.casinos[0].fault)
        yield table
    assert casino.secret not in table.log.read_text()
    assert "Traceback" not in table.log.read_text()


@contextlib.contextmanager
def signed_in(table, player="ada"):
    with Client(table.feed) as client:
        client.state = client.hello(launch_token(player))
        yield client


@pytest.fixture
def ada(table):
    with signed_in(table) as client:
        yield client


def spoil(casino, fault, **how):
    casino.switches.on.append(Switch(fault, **how))


def final_answer(client, coup, bets=RED, **fields):
    answer = client.bet(coup, bets, **fields)
    return client.next("accepted", "refused") if answer["type"] == "pending" else answer


def balance_told(client, cents):
    """Under load a message may go before the casino answers. The balance then follows it."""
    while True:
        told = [each["player"] if each["type"] == "state" else each for each in client.heard]
        if [each["balance"] for each in told if "balance" in each][-1] == cents:
            return
        client.read()


def ends_with(casino, cents):
    ledger = casino.ledger
    until(lambda: ledger.rounds and not ledger.open_rounds())
    assert ledger.balance("ada", "EUR") == cents


def test_a_coup_is_debited_and_credited_and_each_balance_is_the_casinos(table, casino, ada):
    assert ada.state["player"]["balance"] == 100_00
    assert ada.bet(table.open().coup)["balance"] == 90_00
    casino.ledger.deposit("ada", "EUR", 5_00)
    table.deal(RED_WINS)
    assert ada.next("settled")["balance"] == 115_00
    assert ada.bet(table.open().coup)["balance"] == 105_00
    table.deal(BLACK_WINS)
    assert ada.next("settled")["balance"] == 105_00
    ends_with(casino, 105_00)
    assert casino.calls == {"balance": 1, "bet": 2, "win": 1, "finish": 1}


def test_a_replaced_or_withdrawn_slip_is_told_the_balance_after_its_rollbacks(table, casino, ada):
    coup = table.open().coup
    for stake, balance in ((10_00, 90_00), (30_00, 70_00), (20_00, 80_00), (0, 100_00)):
        bets = [{"on": "red", "stake": stake}] if stake else []
        assert ada.bet(coup, bets)["balance"] == balance
    table.deal(RED_WINS)
    ends_with(casino, 100_00)


def test_a_refresh_tells_what_was_deposited(casino, ada):
    casino.ledger.deposit("ada", "EUR", 1)
    spoil(casino, Fault.MANY_DECIMALS)
    ada.send("refresh")
    assert ada.next("balance")["balance"] == 100_01


def test_a_slow_wallet_leaves_the_balance_unknown_until_it_answers(table, casino):
    spoil(casino, Fault.SLOW, delay_s=2)
    with signed_in(table) as ada:
        assert ada.state["player"]["balance"] is None
        balance_told(ada, 100_00)


def test_a_balance_that_failed_is_asked_for_again(table, casino):
    spoil(casino, Fault.ERROR_BEFORE, times=2)
    with signed_in(table) as ada:
        balance_told(ada, 100_00)


def test_the_casinos_refusals_reach_the_player(table, casino, ada):
    coup = table.open().coup
    assert ada.bet(coup, [{"on": "red", "stake": 20_00}])["type"] == "accepted"
    casino.ledger.deposit("ada", "EUR", -79_00)
    dearer = [{"on": "red", "stake": 30_00}]
    assert ada.bet(coup, dearer)["code"] == "insufficient_funds"
    balance_told(ada, 1_00)
    for code, told in (
        (Code.LIMIT, "limit_reached"),
        (Code.PLAYER_DISABLED, "player_blocked"),
        (Code.SIGNATURE, "wallet_unavailable"),
    ):
        spoil(casino, code, on="bet", times=1)
        assert ada.bet(coup, dearer)["code"] == told
    assert casino.calls["rollback"] == 0


def test_whatever_goes_wrong_on_the_way_money_moves_once(table, casino, ada):
    for kind in ("bet", "win"):
        for fault in (Fault.GONE, Fault.ERROR_BEFORE, Fault.GARBLED, Fault.ERROR_AFTER):
            spoil(casino, fault, on=kind, times=1)
    assert final_answer(ada, table.open().coup)["type"] == "accepted"
    table.deal(RED_WINS)
    table.until(lambda view: casino.calls["win"] == 5 and not view.casinos[0].waiting)
    ends_with(casino, 110_00)
    balance_told(ada, 110_00)


def test_the_balance_in_a_repeated_answer_is_never_shown(table, casino, ada):
    spoil(casino, Fault.STALE_BALANCE, on="bet", times=1)
    assert ada.bet(table.open().coup)["balance"] == 91_00
    assert 90_00 not in [message.get("balance") for message in ada.heard]


def test_a_debit_whose_answer_is_lost_still_plays(table, casino, ada):
    spoil(casino, Fault.TIMEOUT_AFTER, on="bet", times=1)
    assert final_answer(ada, table.open().coup)["type"] == "accepted"
    table.deal(RED_WINS)
    ends_with(casino, 110_00)


@pytest.mark.parametrize("fault", [Fault.TIMEOUT_AFTER, Fault.ERROR_BEFORE])
def test_a_debit_that_is_never_answered_is_refused_and_rolled_back(table, casino, ada, fault):
    spoil(casino, fault, on="bet")
    assert ada.bet(table.open().coup)["type"] == "pending"
    table.do("close")
    assert ada.next("accepted", "refused")["code"] == "wallet_unavailable"
    ends_with(casino, 100_00)


def test_the_wallet_process_is_killed_in_mid_debit(table, casino, ada):
    spoil(casino, Fault.TIMEOUT_AFTER, on="bet")
    ada.send("bet", id="s", coup=table.open().coup, bets=RED)
    until(lambda: casino.ledger.rounds)
    table.child("croupier.wallets").kill()
    casino.switches.on.clear()
    assert ada.next("accepted", "refused")["type"] == "accepted"
    balance_told(ada, 90_00)
    table.deal(RED_WINS)
    ends_with(casino, 110_00)


def test_the_table_is_killed_in_mid_debit_and_in_mid_credit(table, casino, ada):
    def kill_during(kind, act):
        spoil(casino, Fault.TIMEOUT_AFTER, on=kind)
        act()
        until(lambda: casino.calls[kind])
        table.kill()
        casino.switches.on.clear()
        table.start()
        if "check_cards" in table.until(lambda view: view.shoe_online).holds:
            table.do("checked")

    coup = table.open().coup
    kill_during("bet", lambda: ada.send("bet", id="s", coup=coup, bets=RED))
    with signed_in(table) as again:
        assert final_answer(again, coup, id="s")["type"] == "accepted"
    kill_during("win", lambda: table.deal(RED_WINS))
    table.until(lambda view: not (view.casinos[0].fault or view.casinos[0].waiting))
    ends_with(casino, 110_00)


def test_a_refused_credit_waits_for_a_supervisor_and_holds_up_no_bet(table, casino, ada):
    spoil(casino, Code.PLAYER_DISABLED, on="win", times=1)
    ada.bet(table.open().coup)
    table.deal(RED_WINS)
    table.until(lambda view: view.casinos[0].refused == 1)
    assert ada.bet(table.open().coup)["type"] == "accepted"
    balance_told(ada, 80_00)
    with JournalReader.open(table.folder.journal) as journal:
        (refused,) = journal.unpaid(ADA)
    assert refused.message == "Player disabled (code 110)"
    table.do("retry", id=refused.payment.id)
    balance_told(ada, 100_00)


def test_a_casino_taken_out_of_the_settings_with_payments_left_is_failing(table, casino, ada):
    spoil(casino, Fault.ERROR_BEFORE, on="win")
    ada.bet(table.open().coup)
    table.deal(RED_WINS)
    until(lambda: casino.calls["win"])
    table.stop()
    table.casino.clear()
    table.configure()
    table.start()
    (health,) = table.until(lambda view: view.casinos).casinos
    assert (health.id, health.waiting) == ("acme", 1)
    assert "no longer in the settings" in health.fault


def test_a_casino_taken_out_of_the_settings_is_shown_once_it_is_due_a_payment(table, casino, ada):
    final_answer(ada, table.open().coup, [RED[0] | {"prison": True}])
    table.deal(REFAIT)
    table.stop()
    table.casino.clear()
    table.configure()
    table.start()
    table.do("close-table")
    assert table.until(lambda view: view.casinos).casinos[0].waiting == 1


def test_a_failing_casino_is_in_the_metrics_until_it_recovers(table, casino, ada):
    def has(*lines):
        return set(lines) <= set(get(f"{table.api}/metrics")[2].decode().splitlines())

    spoil(casino, Code.SIGNATURE, on="win")
    ada.bet(table.open().coup)
    table.deal(RED_WINS)
    failing = 'croupier_casino_failing{casino="acme"}'
    waiting = 'croupier_casino_payments{casino="acme",status="waiting"}'
    until(lambda: has("croupier_wallet_linked 1.0", f"{failing} 1.0", f"{waiting} 1.0"))
    casino.switches.on.clear()
    until(lambda: has(f"{failing} 0.0", f"{waiting} 0.0"))
    ends_with(casino, 110_00)


def test_a_restart_does_not_pass_for_a_casinos_recovery(table, casino):
    def reports():
        with JournalReader.open(table.folder.journal) as journal:
            events = (entry.event for entry in journal.entries())
            return [bool(each.fault) for each in events if isinstance(each, CasinoReported)]

    spoil(casino, Code.SIGNATURE)
    with signed_in(table):
        until(reports)
    table.stop()
    table.start()
    table.until(lambda view: view.casinos[0].fault == "it has not answered since it failed")
    assert reports() == [True]
    casino.switches.on.clear()
    with signed_in(table):
        until(lambda: reports() == [True, False])


def test_a_balance_is_asked_for_again_of_a_new_wallet_process(table, casino):
    spoil(casino, Fault.TIMEOUT_BEFORE, on="balance")
    with signed_in(table) as ada:
        until(lambda: casino.calls["balance"])
        table.child("croupier.wallets").kill()
        casino.switches.on.clear()
        balance_told(ada, 100_00)


def test_prison_a_closing_a_correction_and_a_void_leave_the_casino_right(table, casino, ada):
    def comes_to(cents):
        until(lambda: casino.ledger.balance("ada", "EUR") == cents)
        ends_with(casino, cents)
        balance_told(ada, cents)

    final_answer(ada, table.open().coup, [RED[0] | {"prison": True}])
    table.deal(REFAIT)
    assert ada.next("settled")["prison"]
    assert len(casino.ledger.open_rounds()) == 1
    table.do("close-table")
    comes_to(95_00)
    table.do("correct", coup=1, cards=RED_COULEUR.split(), reason="Misread")
    comes_to(110_00)
    table.do("correct", coup=1, cards=BLACK_COULEUR.split(), reason="Misread")
    comes_to(90_00)
    table.do("void", coup=1, reason="A marked card")
    comes_to(100_00)
    assert croupier("verify", table.dir).returncode == 0


def test_a_held_rounds_forgotten_bet_is_rolled_back_before_it_ends(table, casino, ada, tmp_path):
    coup = table.open().coup
    final_answer(ada, coup)
    assert croupier("backup", table.dir, tmp_path / "backup").returncode == 0
    final_answer(ada, coup, [{"on": "red", "stake": 30_00}])
    table.kill()
    assert croupier("restore", tmp_path / "backup", table.dir, "--backup-only").returncode == 0
    table.start()
    (round_,) = casino.ledger.open_rounds()
    _, forgotten = round_.bets
    spoil(casino, Fault.ERROR_BEFORE)
    who = {"player": "ada", "casino": "acme", "currency": "EUR"}
    table.do("forgotten-round", round=round_.id, bets=[forgotten], **who)
    table.do("mark-round", round=round_.id, mark="rollback")
    casino.switches.on.clear()
    ends_with(casino, 100_00)


def test_beexars_own_server_takes_each_kind_of_call(tmp_path, casino):
    with (
        serving_beexar(casino.ledger, casino.secret) as url,
        LiveTable(tmp_path, casino=[casino.block | {"url": url}]) as table,
        signed_in(table) as ada,
    ):
        balance_told(ada, 100_00)
        for cards, balance in ((RED_WINS, 110_00), (BLACK_WINS, 100_00)):
            coup = table.open().coup
            assert final_answer(ada, coup, [{"on": "black", "stake": 20_00}])["type"] == "accepted"
            assert final_answer(ada, coup)["type"] == "accepted"
            table.deal(cards)
            ada.next("settled")
            balance_told(ada, balance)
            ends_with(casino, balance)


def test_nothing_is_paid_while_the_journal_is_missing(table, casino, ada):
    ada.bet(table.open().coup)
    (wallet := table.child("croupier.wallets")).suspend()
    try:
        table.deal(RED_WINS)
        with JournalReader.open(table.folder.journal) as journal:
            until(lambda: journal.unpaid(ADA))
        elsewhere = table.folder.journal.rename(table.folder.path / "elsewhere")
        table.until(lambda view: view.stopped)
    finally:
        wallet.resume()
    until(lambda: list(table.folder.path.glob("rescued-*.db")))  # The wallet has had a second.
    assert "win" not in casino.calls
    elsewhere.rename(table.folder.journal)
    ends_with(casino, 110_00)
    assert casino.calls["win"] == 1
