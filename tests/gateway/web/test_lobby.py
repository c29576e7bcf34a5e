"""The lobby of a gateway that serves several tables, each with a balance of its own."""

import contextlib
import time
from types import SimpleNamespace

import jwt
import pytest
from playwright.sync_api import expect

from croupier.auth.tokens import ALGORITHM, public_half
from tests.gateway.support import Gateway, Nats
from tests.gateway.web.places import ready
from tests.harness import RED_COULEUR, REFAIT, LiveTable

SMALL_PHONE = {"width": 320, "height": 568}


@pytest.fixture(scope="module")
def room(tmp_path_factory, operator_key):
    parent = tmp_path_factory.mktemp("room")
    (key := parent / "operator.pem").write_text(public_half(operator_key))

    def token(player, tables=("one", "two")):
        claims = {"sub": player, "aud": list(tables), "exp": int(time.time()) + 3600}
        return jwt.encode(claims, operator_key, ALGORITHM)

    with contextlib.ExitStack() as stack:
        nats, tables = stack.enter_context(Nats(parent)), {}
        for name in ("one", "two"):
            (parent / name).mkdir()
            settings = {"table": {"id": name}, "operator": {"token_key": str(key)}}
            table = LiveTable(parent / name, publish=nats.publish, **settings)
            tables[name] = ready(stack.enter_context(table))
        gateway = stack.enter_context(Gateway(parent, nats.url, tables=tuple(tables)))
        yield SimpleNamespace(url=gateway.until_ready().url, token=token, **tables)


def enter(room, seat, token=None):
    seat.page.goto(f"{room.url}/lobby#token={token or ''}")
    return seat


def holding(table, kind):
    return f"[data-table={table}] [data-holding={kind}]"


def test_players_are_counted_once_each_on_whatever_gateway(room, tab, dial):
    watcher = enter(room, tab())
    players = "[data-table=one] dt:text-is('Players') + dd"
    for player in ("ada", "bob"):
        (last := dial(room.one.feed)).hello(room.token(player))
    dial(f"ws{room.url.removeprefix('http')}/feed?table=one").hello(room.token("ada"))
    watcher.shows(players, "2")
    last.socket.close()
    watcher.shows(players, "1")
    expect(watcher(".holdings")).to_have_count(0)


def test_the_lobby_shows_where_money_waits_and_follows_it(room, tab, dial):
    room.one.fund("cleo", 300_00)
    (elsewhere := dial(room.one.feed)).hello(token := room.token("cleo"))
    elsewhere.bet(room.one.open().coup, [{"on": "red", "stake": 10_00, "prison": True}])
    cleo, asked = tab(SMALL_PHONE), []
    cleo.page.on("request", lambda request: asked.append(request.url))
    cleo.page.on("websocket", lambda socket: asked.append(socket.url))
    cleo.join(f"{room.url}/?table=two", token)
    cleo.shows("#balance-note", containing="Your balance belongs to this table")
    cleo("#lobby-link").click()
    cleo.shows("#balances-note", containing="Each table keeps its own balance")
    cleo.shows(holding("one", "balance"), "€290.00")
    cleo.shows(holding("one", "slip"), "€10")
    cleo.shows(holding("two", "balance"), "€0.00")

    room.one.deal(REFAIT)
    cleo.shows(holding("one", "prison"), "€10")
    expect(cleo(holding("one", "slip"))).to_have_count(0)
    cleo("#language").click()
    cleo.shows("[data-table=one] .holdings dt", ["Votre solde", "En prison"])
    assert (cleo.barriers(), cleo.clipped()) == ([], [])
    kinds, heading = (cleo(each).bounding_box() for each in ("#kinds", ".lobby-head"))
    assert kinds["width"] <= heading["width"]

    room.one.deal(RED_COULEUR)
    cleo.shows(holding("one", "balance"), "300,00 €")
    expect(cleo(holding("one", "prison"))).to_have_count(0)
    assert [url for url in asked if token in url.partition("#")[0]] == []


def test_a_transfer_reaches_a_lobby_that_is_open(room, tab):
    dora = tab()
    dora.page.clock.install()
    enter(room, dora, room.token("dora")).shows(holding("two", "balance"), "€0.00")
    room.two.fund("dora", 50_00)
    dora.page.clock.fast_forward(30_000)
    dora.shows(holding("two", "balance"), "€50.00")


def test_the_lobby_says_where_it_cannot_see_a_players_money(room, tab):
    room.two.fund("eve", 70_00)
    eve = enter(room, tab(), room.token("eve", ["two"]))
    eve.shows("[data-table=one] .holdings", containing="not signed in at this table")
    eve.shows(holding("two", "balance"), "€70.00")
    room.two.stop()
    eve.shows("[data-table=two] .holdings", containing="cannot be shown just now")
    room.two.start()
    eve.shows(holding("two", "balance"), "€70.00")
