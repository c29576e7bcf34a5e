"""The simulated casino is the judge of other tests, so each of its rules is shown to bite."""

import json

import aiohttp
import pytest

from simulators.casino.faults import Fault, Switch
from simulators.casino.ledger import Code
from simulators.casino.server import serving_in_thread
from simulators.casino.wallet import Wallet, sign

ANN = {"account_id": "ann", "currency": "EUR"}


def movement(kind, id_, amount="10.00", round_id="r", finished=False):
    transactions = [{"id_provider": id_, "type": kind, "amount": amount}]
    fields = {"round_id": round_id, "finished": finished, "transactions": transactions}
    return "betwin", ANN | {"game_id": "t1"} | fields


def rollback(id_, original, round_id="r"):
    transactions = [{"id_provider": id_, "type": "rollback", "original_id_provider": original}]
    fields = {"round_id_provider": round_id, "finished": False, "transactions": transactions}
    return "rollback", ANN | {"game_id": "t1"} | fields


BET, FINISH = movement("bet", "a"), ("finish", ANN | {"round_id": "r"})


@pytest.fixture
def wallet():
    wallet = Wallet("secret")
    wallet.ledger.deposit("ann", "EUR", 100_00)
    return wallet


def send(wallet, call, secret="secret"):
    body = json.dumps(call[1]).encode()
    answer = json.loads(wallet.receive(call[0], body, sign(secret, body)).act().body)
    return int(answer["meta"]["api_code"]) if "meta" in answer else answer["balance"]


def test_a_round_is_open_until_it_is_finished(wallet):
    assert send(wallet, BET) == "90.00"
    assert [(each.id, each.bets) for each in wallet.ledger.open_rounds()] == [("r", {"a": 10_00})]
    assert send(wallet, movement("win", "b", "20.05", finished=True)) == "110.05"
    assert wallet.ledger.open_rounds() == wallet.ledger.breaches == []


def test_a_repeat_moves_nothing_and_gets_the_balance_as_it_was(wallet):
    send(wallet, BET)
    wallet.ledger.deposit("ann", "EUR", 5_00)
    wallet.switches.on.append(Switch(Code.LIMIT))
    assert send(wallet, BET) == "90.00"
    assert wallet.ledger.balance("ann", "EUR") == 95_00


def test_a_bet_that_comes_after_its_rollback_is_refused(wallet):
    assert send(wallet, rollback("b", "a")) == "100.00"
    assert send(wallet, BET) == 409
    assert wallet.ledger.breaches == []


def test_a_call_is_all_or_nothing(wallet):
    path, fields = movement("bet", "a")
    fields["transactions"].append({"id_provider": "b", "type": "bet", "amount": "90.01"})
    assert send(wallet, (path, fields)) == 100
    assert (wallet.ledger.balance("ann", "EUR"), wallet.ledger.rounds) == (100_00, {})


@pytest.mark.parametrize(
    ("calls", "breach"),
    [
        ([BET, movement("bet", "a", "11.00")], "two things"),
        ([BET, movement("bet", "a", round_id="s")], "two things"),
        ([BET, movement("bet", "r")], "two things"),
        ([BET, rollback("b", "a"), rollback("c", "a")], "rolled back again"),
        ([BET, rollback("b", "a", "s")], "another round"),
        ([movement("win", "a"), rollback("b", "a")], "The win a was rolled back"),
        ([movement("win", "a", "0.00")], "for nothing"),
        ([BET, FINISH, movement("win", "b")], "had finished"),
        ([movement("bet", "a", 10)], "malformed"),
        ([movement("bet", "a", "1.005")], "malformed"),
        ([("balance", ANN)], "game_id"),
    ],
)
def test_a_breach_is_refused_and_listed(wallet, calls, breach):
    for call in calls[:-1]:
        send(wallet, call)
    before = dict(wallet.ledger.balances)
    assert send(wallet, calls[-1]) == 400
    (listed,) = wallet.ledger.breaches
    assert breach in listed
    assert wallet.ledger.balances == before


def test_a_bad_signature_is_a_breach(wallet):
    assert send(wallet, BET, secret="another") == 403
    assert wallet.ledger.breaches == ["A call to /betwin had a bad signature"]


@pytest.mark.parametrize(
    ("fault", "seen", "balance"),
    [
        (Fault.TIMEOUT_BEFORE, "Timeout", 100_00),
        (Fault.TIMEOUT_AFTER, "Timeout", 90_00),
        (Fault.ERROR_BEFORE, "500", 100_00),
        (Fault.ERROR_AFTER, "500", 90_00),
        (Fault.GARBLED, "<html>", 90_00),
        (Fault.LATE, "Timeout", 100_00),
        (Fault.SLOW, "Timeout", 90_00),
        (Fault.GONE, "Disconnected", 100_00),
        (Fault.STALE_BALANCE, "500", 91_00),
        (Fault.MANY_DECIMALS, "90.00999999", 90_00),
        (Code.COUNTRY, '"153"', 100_00),
    ],
)
async def test_each_fault_over_http(wallet, fault, seen, balance):
    wallet.switches.on.append(Switch(fault, on="bet", times=1, delay_s=60))
    body = json.dumps(BET[1]).encode()
    timeout = aiohttp.ClientTimeout(sock_read=0.3 if seen == "Timeout" else 30)
    with serving_in_thread(wallet) as url:
        async with aiohttp.ClientSession(headers={"X-REQUEST-SIGN": sign("secret", body)}) as http:
            try:
                answer = await http.post(f"{url}/betwin", data=body, timeout=timeout)
                outcome = await answer.text()
            except aiohttp.ClientError as error:
                outcome = type(error).__name__
            assert (await http.post(f"{url}/balance", data=b"{}")).status == 400
            assert seen in outcome
            assert wallet.ledger.balance("ann", "EUR") == balance
            assert (await http.post(f"{url}/betwin", data=body)).status == 200
