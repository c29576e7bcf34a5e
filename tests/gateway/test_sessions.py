"""Casinos' players, renewals and framing, at a table with a real wallet process."""

import json
import time
from datetime import datetime

import jwt
import pytest

from croupier.auth.tokens import new_private_key, public_half, sign_token
from croupier.child import Briefing
from croupier.server.launch import BRIDGE, GATEWAY
from croupier.server.serve import briefing_for
from croupier.settings import Settings
from croupier.wire.address import Address
from simulators.casino.faults import Fault, Switch
from simulators.casino.server import serving_in_thread
from simulators.casino.wallet import Wallet
from tests.gateway.support import Gateway, Nats, get, unique
from tests.harness import LiveTable, until
from tests.harness.cast import RED_COULEUR
from tests.harness.launch import SECRET, launch_token

OLD_KEY, NEW_KEY = new_private_key(), new_private_key()
ORIGINS = [f"https://casino-{number}.example" for number in range(40)]


class Casino(Wallet):
    """It also keeps the session that each call named."""

    def __init__(self):
        super().__init__(SECRET)
        self.sessions = set()

    def receive(self, path, body, signature):
        call = json.loads(body)
        self.sessions.add((call["account_id"], path, call.get("session_id")))
        return super().receive(path, body, signature)

    def new_player(self):
        self.ledger.deposit(name := unique("guest"), "EUR", 100_00)
        return name


@pytest.fixture(scope="module")
def casino():
    return Casino()


@pytest.fixture(scope="module")
def nats(tmp_path_factory):
    with Nats(tmp_path_factory.mktemp("nats")) as server:
        yield server


@pytest.fixture(scope="module")
def live(tmp_path_factory, casino, nats):
    with serving_in_thread(casino) as url:
        table = LiveTable(
            tmp_path_factory.mktemp("table"),
            publish=nats.publish,
            casino=[{"id": "acme", "url": url, "secret": SECRET}],
            table={"name": "Salon <1>", "continuous": True},
            gateway={"frame_origins": ORIGINS, "login_url": "https://old.example/login"},
            operator={"token_key": ["old.pub", "new.pub"]},
        )
        for name, key in ("old.pub", OLD_KEY), ("new.pub", NEW_KEY):
            table.folder.file(name).write_text(public_half(key))
        with table:
            yield table
    assert "Traceback" not in table.log.read_text()


@pytest.fixture(scope="module")
def remote(tmp_path_factory, nats, live):
    """The first of its tables never answers."""
    with Gateway(tmp_path_factory.mktemp("gateway"), nats.url, tables=("dead", "table-1")) as it:
        until(lambda: it.readiness()["table-1"] == "ready")
        it.feed += "?table=table-1"
        yield it
    assert "Traceback" not in it.log.read_text()


def balance_of(client, state):
    """On a busy machine the casino may take more than the second that a `state` waits."""
    known = state["player"]["balance"]
    return client.next("balance")["balance"] if known is None else known


def test_a_casinos_player_bets_in_their_session_and_never_sees_a_key(gateway, live, casino, dial):
    name, client = casino.new_player(), dial(gateway.feed)
    state = client.hello(launch_token(name, session="visit-7"))
    assert (state["player"]["name"], balance_of(client, state)) == (name, 100_00)
    coup = live.open().coup
    assert client.bet(coup)["balance"] == 90_00
    live.deal(RED_COULEUR)
    assert client.next("settled")["net"] == 10_00
    assert {(name, path, "visit-7") for path in ("balance", "betwin")} <= casino.sessions
    for ask in ("betting_list", "statement"):
        client.send("query", id=1, query={"ask": ask})
        assert client.next("answer")["ok"]
    for disputed in (coup, coup, 10**6):
        client.send("dispute", id=2, coup=disputed)
        client.next("answer")
    if "supervisor_called" in live.status().holds:
        live.do("resume")
    assert [each for each in client.heard if "\\u001f" in json.dumps(each)] == []


def test_a_casinos_player_is_given_notices_and_can_see_them(gateway, live, casino, dial):
    name, client = casino.new_player(), dial(gateway.feed)
    client.hello(launch_token(name))
    client.bet(coup := live.open().coup)
    live.deal(RED_COULEUR)
    client.send("dispute", id=1, coup=coup)
    assert client.next("answer")["ok"]
    live.do("void", coup=coup, reason="A misdeal")
    whose = {"player": name, "casino": "acme", "currency": "eur"}
    live.do("answer", coup=coup, **whose, verdict="upheld", text="It is void")
    voided, answered = (client.next("notice")["notice"] for _ in range(2))
    assert (voided["difference"], answered["text"]) == (-10_00, "It is void")
    client.send("seen", id=voided["id"])
    client.next("notice_seen")
    assert dial(gateway.feed).hello(launch_token(name))["player"]["notices"] == [answered]


def test_refresh_asks_the_casino_again_but_not_without_end(gateway, casino, dial):
    name, client = casino.new_player(), dial(gateway.feed)
    balance_of(client, client.hello(launch_token(name)))
    casino.ledger.deposit(name, "EUR", 5_00)
    client.send("refresh")
    until(lambda: client.next("balance")["balance"] == 105_00)
    for number in range(100):
        client.send("refresh", id=number)
    assert client.next("refused")["code"] == "rate_limited"


def test_a_slow_casino_holds_up_only_that_players_state(live, casino, dial):
    name, slow = casino.new_player(), dial(live.feed)
    casino.switches.on.append(Switch(Fault.TIMEOUT_BEFORE, player=name))
    slow.send("hello", token=launch_token(name))
    until(lambda: (name, "balance", "session-1") in casino.sessions)
    assert dial(live.feed).hello(live.token("other"))["player"]["name"] == "other"
    assert slow.next("state")["player"]["balance"] is None


def test_an_unlisted_currency_is_refused_at_sign_in(gateway, dial):
    client = dial(gateway.feed)
    assert not client.hello(launch_token("ada", "JPY")).keys() & {"player", "session"}
    (refusal,) = client.of_type("refused")
    assert (refusal["code"], refusal["reason"]) == ("not_signed_in", "currency_unlisted")
    assert "only EUR" in refusal["message"]


def test_what_cannot_be_refreshed_or_renewed_is_refused(live, dial):
    watcher, own = dial(live.feed), dial(live.feed)
    watcher.hello()
    assert not own.hello(live.token("ada", 24 * 3600))["session"]["renewable"]
    codes = []
    for client in (watcher, own):
        for kind in ("refresh", "renew"):
            client.send(kind, id=kind)
            refusal = client.next("refused")
            assert refusal["id"] == kind
            codes.append(refusal["code"])
    assert codes == ["not_signed_in", "not_signed_in", "no_casino", "session_over"]


def test_renewed_tokens_outlive_the_first_at_any_gateway_and_a_restart(live, remote, casino, dial):
    firsts = [
        lambda: sign_token(OLD_KEY, "ada", "table-1", 4),
        lambda: sign_token(NEW_KEY, "ada", "table-1", 4),
        lambda: launch_token("ada", lifetime_s=4),
    ]
    casino.ledger.deposit("ada", "EUR", 1_00)
    tokens = []
    for make in firsts:
        client, first = dial(remote.feed), make()
        assert client.hello(first)["session"]["renewable"]
        client.send("renew", id=1)
        session = client.next("session")
        claims = jwt.decode(session["token"], options={"verify_signature": False})
        assert datetime.fromisoformat(session["expires_at"]).timestamp() == claims["exp"]
        tokens.append(session["token"])
    live.kill()
    live.start()
    expiry = jwt.decode(first, options={"verify_signature": False})["exp"]
    until(lambda: time.time() > expiry)
    players = [dial(live.feed).hello(token)["player"] for token in tokens]
    assert [(p["name"], p["casino"]) for p in players] == [("ada", None)] * 2 + [("ada", "acme")]
    (unaware := dial(live.feed)).hello(first)
    assert unaware.of_type("refused")[0]["reason"] == "token_expired"
    until(lambda: remote.readiness()["table-1"] == "ready")


def test_a_dead_table_keeps_no_other_from_the_lobby_or_the_lobby_from_a_frame(live, remote, dial):
    assert [(t["id"], t["name"]) for t in json.loads(get(f"{remote.url}/tables")[2])] == [
        ("table-1", "Salon <1>")
    ]
    for page in (f"{remote.url}/lobby", f"{remote.url}/?table=table-1", live.url):
        ancestors = get(page)[1]["Content-Security-Policy"].partition("frame-ancestors")[2]
        assert set(ancestors.split()) == {"'self'", "https://old.example", *ORIGINS}
    info = dial(remote.feed).hello()["info"]
    assert (info["name"], info["frame_origins"]) == ("Salon <1>", ORIGINS)


@pytest.mark.parametrize("child", [GATEWAY, BRIDGE])
def test_a_gateway_is_told_no_casinos_secret(child):
    settings = Settings.model_validate({"casino": [{"id": "acme", "secret": SECRET}]})
    anywhere = Address("127.0.0.1", 1)
    whole = Briefing("", settings.model_dump_json(), anywhere, "", anywhere, anywhere)
    assert SECRET in whole.settings
    assert SECRET not in repr(briefing_for(child, whole, settings))
