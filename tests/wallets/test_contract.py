"""What every kind of wallet must do. A new kind adds to `CASINOS` a casino that speaks it."""

import asyncio
import contextlib
from importlib.metadata import entry_points
from types import SimpleNamespace

import pytest

from croupier.api import (
    CredentialsError,
    DeclinedError,
    Transaction,
    WalletAccount,
    WalletError,
    WalletOptions,
)
from croupier.wallets.registry import GROUP
from simulators.casino.ledger import Ledger
from simulators.casino.server import serving_in_thread
from simulators.casino.wallet import Wallet
from tests.harness.launch import SECRET
from tests.wallets.beexar_casino import serving_beexar

ADA = WalletAccount("Ada Løvelace", "EUR", "7b1e5a10-0000-4000-8000-000000000001")
BET = Transaction("bet", "debit", "round", 10_05)


@contextlib.contextmanager
def simulated(ledger):
    casino = Wallet(SECRET)
    casino.ledger = ledger
    with serving_in_thread(casino) as url:
        yield {"url": url}


@contextlib.contextmanager
def beexar(ledger):
    with serving_beexar(ledger, SECRET) as url:
        yield {"url": url}


CASINOS = {simulated: "softswiss", beexar: "softswiss"}
"""Each serves a ledger under `SECRET`, and gives the settings for the kind that calls it."""


@pytest.fixture(params=CASINOS)
async def at(request, tmp_path):
    ledger, kind = Ledger(), entry_points(group=GROUP)[CASINOS[request.param]].load()
    ledger.deposit(ADA.player, "EUR", 100_00)
    async with contextlib.AsyncExitStack() as wallets, contextlib.AsyncExitStack() as casino:
        settings = casino.enter_context(request.param(ledger))

        def make(secret=SECRET):
            wallet = kind(WalletOptions("table-1", "acme", tmp_path, secret, settings))
            wallets.push_async_callback(wallet.close)
            return wallet

        yield SimpleNamespace(wallet=make(), make=make, ledger=ledger, go_away=casino.aclose)


def test_every_installed_kind_is_tried():
    assert entry_points(group=GROUP).names == set(CASINOS.values())


async def test_a_round_is_debited_and_credited_once_however_often_it_is_sent(at):
    win = Transaction("win", "credit", "round", 1, finished=True)
    for transaction, balance in ((BET, 89_95), (BET, 89_95), (win, 89_96), (win, 89_96)):
        assert await at.wallet.transact(ADA, transaction) in (balance, None)
        assert await at.wallet.balance(ADA) == balance
    assert at.ledger.open_rounds() == at.ledger.breaches == []


async def test_a_lost_round_is_finished_with_no_session(at):
    await at.wallet.transact(ADA, BET)
    finish = Transaction("end", "finish", "round", finished=True)
    await at.wallet.transact(WalletAccount(ADA.player, "EUR"), finish)
    assert at.ledger.open_rounds() == at.ledger.breaches == []


@pytest.mark.parametrize("was_made", [True, False])
async def test_a_rollback_undoes_a_debit_even_if_it_comes_first(at, was_made):
    if was_made:
        await at.wallet.transact(ADA, BET)
    for _ in range(2):
        await at.wallet.transact(ADA, Transaction("undo", "rollback", "round", 0, True, BET.id))
    if not was_made:
        with pytest.raises(DeclinedError):
            await at.wallet.transact(ADA, BET)
    assert await at.wallet.balance(ADA) == 100_00
    assert at.ledger.open_rounds() == at.ledger.breaches == []


async def test_a_refusal_has_its_cause(at):
    with pytest.raises(DeclinedError) as funds:
        await at.wallet.transact(ADA, Transaction("bet", "debit", "round", 100_01))
    assert funds.value.cause == "funds"
    assert funds.value.balance in (100_00, None)
    with pytest.raises(DeclinedError) as unknown:
        await at.wallet.balance(WalletAccount("nobody", "EUR"))
    assert unknown.value.cause == "not_allowed"


async def test_a_wrong_secret_is_told_apart_and_never_shown(at):
    wallet = at.make("not-the-secret")
    with pytest.raises(CredentialsError) as error:
        await wallet.transact(ADA, BET)
    assert "not-the-secret" not in f"{error.value!r} {wallet!r}"


async def test_a_casino_that_is_gone_has_refused_nothing(at):
    await at.go_away()
    with pytest.raises(WalletError) as error:
        await at.wallet.transact(ADA, BET)
    assert type(error.value) is WalletError


async def test_calls_run_at_once_and_one_may_be_cancelled(at):
    bets = [Transaction(f"bet-{n}", "debit", f"round-{n}", 1_00) for n in range(4)]
    first, *rest = [asyncio.create_task(at.wallet.transact(ADA, bet)) for bet in bets]
    await asyncio.sleep(0)
    first.cancel()
    await asyncio.gather(*rest, at.wallet.transact(ADA, bets[0]))
    assert first.cancelled()
    assert await at.wallet.balance(ADA) == 96_00
