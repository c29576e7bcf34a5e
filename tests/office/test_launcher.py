"""The launcher, called by Beexar's own client."""

import hmac
import json
import uuid

import jwt
import pytest
from beexar import ApiError, Client

from croupier.office.launcher import PATH, Launcher
from croupier.settings import Settings
from croupier.wire.address import Address
from simulators.casino.server import serving_in_thread
from simulators.casino.wallet import Wallet
from tests.gateway.support import Client as Player
from tests.harness import LiveTable
from tests.harness.launch import SECRET

ADA = {"id": "ada", "currency": "EUR"}


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    with serving_in_thread(Wallet(SECRET)) as url:
        table = LiveTable(
            tmp_path_factory.mktemp("launcher"),
            casino=[{"id": "acme", "url": url, "secret_file": "acme.secret"}],
            currencies={"JPY": 100},
            operator={"other_tables": ["table-2"]},
        )
        table.folder.file("acme.secret").write_text(SECRET + "\n")
        with table:
            yield table
    assert "Traceback" not in table.log.read_text()


def launch(live, casino="acme", secret=SECRET, **request):
    client = Client(casino, secret, base_url=live.api, timeout=60)
    return client.launch_real({"game": "table-1", "account": ADA} | request)


def claims_in(link):
    return jwt.decode(link.partition("#token=")[2], options={"verify_signature": False})


def test_a_launch_link_signs_the_player_in_and_keeps_only_their_nickname(live):
    urls = {"return_url": "https://acme.example/?a=1#b", "deposit_url": "http://acme.example/pay"}
    account = {"id": "zoë 1", "currency": "JPY", "nickname": "Zo", "lastname": "Lovelace"}
    link = launch(live, account=account, locale="fr_ca", urls=urls, session_id="s1", ip="192.0.2.1")
    with Player(live.feed) as player:
        state = player.hello(link.partition("#token=")[2])
    shown = {"name": "zoë 1", "casino": "acme", "currency": "JPY", "unit": 100_00}
    assert state["player"].items() >= shown.items()
    assert state["session"].items() >= (urls | {"nickname": "Zo", "locale": "fr-CA"}).items()
    kept = {"sub", "aud", "iat", "exp", "currency", "session", "nickname", "locale", *urls}
    assert claims_in(link).keys() == kept
    assert claims_in(link)["session"] == "s1"


@pytest.mark.parametrize(
    ("game", "page"),
    [("table-1", "/?table=table-1"), ("table-2", "/?table=table-2"), ("lobby", "/lobby")],
)
def test_the_game_chooses_the_page(live, game, page):
    assert launch(live, game=game).startswith(f"{live.url}{page}#token=")


def test_links_begin_with_the_public_url():
    settings = Settings.model_validate({"gateway": {"public_url": "https://live.example/"}})
    body = json.dumps({"casino_id": "acme", "game": "lobby", "account": ADA}).encode()
    signature = hmac.digest(b"s", body, "sha256").hex().upper()
    _, answer = Launcher(settings, {"acme": "s"}, Address("::1", 1)).answer(body, signature)
    assert answer.launch_url.startswith("https://live.example/lobby#token=")


@pytest.mark.parametrize(
    ("request_", "status", "code", "cause"),
    [
        ({"secret": "wrong"}, 403, "403", "X-REQUEST-SIGN"),
        ({"secret": "wrong", "game": "roulette"}, 403, "403", "X-REQUEST-SIGN"),
        ({"casino": "bell"}, 400, "404", "casino_id"),
        ({"game": "table-3"}, 400, "405", "lobby, table-1, table-2"),
        ({"account": ADA | {"currency": "USDT"}}, 400, "154", "only EUR, JPY"),
        ({"account": ADA | {"currency": "eur"}}, 400, "400", "account.currency"),
        ({"account": ADA | {"id": "a\x1fb"}}, 400, "400", "account.id"),
        ({"account": ADA | {"id": "a" * 129}}, 400, "400", "128"),
        ({"account": {"id": "ada"}}, 400, "400", "currency"),
        ({"game": None}, 400, "400", "game"),
        ({"padding": "x" * 20_000}, 400, "400", "at most 16384 bytes"),
    ],
)
def test_a_refusal_is_the_protocols_own(live, request_, status, code, cause):
    with pytest.raises(ApiError) as refused:
        launch(live, **request_)
    error = refused.value
    assert (error.http_status, error.code, error.api_code) == (status, "invalid_argument", code)
    assert cause in error.api_message


@pytest.mark.parametrize("body", [b"", b"[]", b"\xff", b'{"a":' + b"[" * 9000, b'{"casino_id":1}'])
def test_what_is_no_launch_is_malformed(platform, body):
    answer = platform.call("POST", PATH, body)
    assert (answer.status, answer.body["meta"]["api_code"]) == (400, "400")


@pytest.mark.parametrize("signature", [None, "", "0" * 64, "é"])
def test_the_operators_key_is_no_signature(platform, signature):
    body = {"casino_id": "acme", "game": "lobby", "account": ADA}
    assert platform.call("POST", PATH, body, **{"X-REQUEST-SIGN": signature}).status == 403


@pytest.mark.parametrize(
    "url",
    ["app://home", "javascript:alert(1)", " https://a.example", "https://", "http://" + "a" * 2048],
    ids=lambda url: url[:20],
)
def test_only_http_and_https_links_are_passed_on(live, url):
    claims = claims_in(launch(live, urls={"return_url": url, "deposit_url": url}))
    assert not claims.keys() & {"return_url", "deposit_url"}


def test_a_launch_with_no_session_is_given_one_and_a_long_nickname_is_cut(live):
    claims = claims_in(launch(live, account=ADA | {"nickname": "\n" + "n" * 99}, locale="?"))
    assert uuid.UUID(claims["session"])
    assert (claims["nickname"], claims.get("locale")) == ("n" * 64, None)
