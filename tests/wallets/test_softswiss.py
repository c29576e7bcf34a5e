import json

import pytest
from aiohttp import web

from croupier.api import DeclinedError, Transaction, WalletAccount, WalletError, WalletOptions
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.settings import Settings
from croupier.wallets.calling import outcome_of
from croupier.wallets.registry import make_wallets
from croupier.wallets.secret import casino_secret
from croupier.wallets.softswiss import SoftswissWallet
from croupier.wallets.softswiss_messages import MAX_CENTS, cents_of, read_answer
from simulators.casino.server import listening

ADA, BET = WalletAccount("ada", "EUR"), Transaction("t1", "debit", "r1", 5)
URL = "https://user:hunter2@acme.example/wallet"


@pytest.mark.parametrize(
    ("amount", "cents"),
    [
        ("10", 10_00),
        ("0.5", 50),
        ("1.9999999999999999", 1_99),
        ("-0.001", -1),
        ("9" * 40, MAX_CENTS),
        *((bad, None) for bad in ("", "1e9", "NaN", "1,50", " 1", "١", "1.", "9" * 41, 1.5, None)),
    ],
)
def test_a_balance_is_a_plain_decimal_and_is_rounded_down(amount, cents):
    assert cents_of(amount) == cents


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (200, b""),
        (200, b"<html>"),
        (200, b'{"balance": "\xff"}'),
        (200, b'{"x": ' + b"[" * 60_000),
        (200, {"balance": "1"}),
        (200, {"balance": "1", "transactions": []}),
        (200, {"balance": "1", "transactions": [{"id_provider": "another"}]}),
        (200, {"balance": "lots", "transactions": [{"id_provider": "t1"}]}),
        (200, {"meta": {"api_code": "100"}}),
        (400, b"Bad Request"),
        (400, {"meta": {"api_code": "none"}}),
        (400, {"meta": {"api_code": "504"}}),
        (403, {"meta": {"api_code": "100"}}),
        (500, {"meta": {"api_code": "100"}}),
    ],
    ids=lambda value: str(value)[:40],
)
def test_anything_but_a_proper_answer_says_nothing_of_the_money(status, body):
    with pytest.raises(WalletError) as error:
        read_answer(status, body if isinstance(body, bytes) else json.dumps(body).encode(), BET)
    assert type(error.value) is WalletError


def test_a_refusals_words_are_cut_to_one_short_line():
    body = {"meta": {"api_code": 105, "api_message": "No\n\x1bmore" + "!" * 999, "balance": 1}}
    with pytest.raises(DeclinedError, match=r"^No  more!{192} \(code 105\)$") as error:
        read_answer(400, json.dumps(body).encode(), BET)
    assert (error.value.cause, error.value.balance) == ("limit", None)


async def test_no_redirect_is_followed_and_an_endless_answer_is_cut_off(tmp_path):
    async def redirect(_):
        raise web.HTTPTemporaryRedirect("/balance")

    async def endless(request):
        await (response := web.StreamResponse()).prepare(request)
        while True:
            await response.write(b" " * 65_536)

    app = web.Application()
    app.add_routes([web.post("/betwin", redirect), web.post("/balance", endless)])
    async with listening(app, "127.0.0.1", 0) as port:
        url = {"url": f"http://127.0.0.1:{port}"}
        wallet = SoftswissWallet(WalletOptions("table-1", "acme", tmp_path, "s", url))
        assert "307, and redirects are not followed" in str(await outcome_of(wallet, ADA, BET))
        assert "larger than 64 KiB" in str(await outcome_of(wallet, ADA, None))
        await wallet.close()


async def test_what_another_kind_of_wallet_gets_wrong_counts_as_no_answer():
    class Careless:
        async def balance(self, _):
            return 1.5

        async def transact(self, *_):
            raise KeyError("hunter2")

    for transaction, words in ((None, "not a whole number of cents"), (BET, "raised KeyError")):
        outcome = await outcome_of(Careless(), ADA, transaction)
        assert type(outcome) is WalletError
        assert str(outcome).endswith(words)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({}, "casino.1.url is missing"),
        ({"url": "acme.example"}, "casino.1.url is wrong: it must be an http"),
        ({"url": f"{URL}?key=hunter2"}, "casino.1.url is wrong: each call's path"),
        ({"url": "https://acme.example:0"}, "casino.1.url is wrong: its port"),
        ({"url": URL, "sekret": "hunter2"}, "casino.1.sekret is not a setting"),
        ({"url": URL, "tls_ca": "none.pem"}, "casino.1 is wrong: tls_ca names"),
        ({"wallet": "cash"}, "casino.1.wallet is wrong: there is no 'cash', only softswiss"),
        ({"secret": None, "secret_file": "none"}, "secret_file of casino acme.*no such file"),
    ],
)
def test_a_wrong_setting_is_named_and_no_secret_is(tmp_path, keys, words):
    settings = Settings.model_validate({"casino": [{"id": "acme", "secret": "hunter2"} | keys]})
    with pytest.raises(CroupierError, match=words) as error:
        make_wallets(settings, Folder(tmp_path))
    assert "hunter2" not in str(error.value)


def test_a_secret_file_is_read_as_an_editor_saves_it(tmp_path):
    (casino,) = Settings.model_validate({"casino": [{"id": "acme", "secret_file": "s"}]}).casino
    (tmp_path / "s").write_bytes(b"\xef\xbb\xbfhunter2\r\n")
    assert casino_secret(casino, Folder(tmp_path)) == "hunter2"
    (tmp_path / "s").write_text("\n")
    with pytest.raises(CroupierError, match="it is empty"):
        casino_secret(casino, Folder(tmp_path))
