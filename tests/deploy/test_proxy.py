"""nginx, with the file that the installer writes, between a real table and its players."""

import contextlib
import http.client

import pytest
from playwright.sync_api import sync_playwright

from tests.deploy.proxy import proxy
from tests.gateway.support import Client
from tests.gateway.web.browsing import Seat, launch
from tests.harness import RED_COULEUR, LiveTable, free_port, until


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("proxy")
    with LiveTable(root) as table:
        # The first gateway is down, and is always tried first.
        gateways = f"server 127.0.0.1:{free_port()} max_fails=0; server {table.url[7:]} backup;"
        with proxy(root, lambda _: gateways) as site:
            site.table = table
            yield site


def ask(site, path, *, secure=True, **headers):
    connection = (
        http.client.HTTPSConnection("127.0.0.1", site.secure, context=site.trust, timeout=60)
        if secure
        else http.client.HTTPConnection("127.0.0.1", site.plain, timeout=60)
    )
    try:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        response.read()
        return response
    finally:
        connection.close()


def test_a_bet_and_its_result_pass_through(site):
    table = site.table
    table.fund("ada", 100_00)
    with Client(f"wss://127.0.0.1:{site.secure}/feed", ssl=site.trust) as ada:
        ada.hello(table.token("ada"))
        assert ada.bet(table.open().coup)["type"] == "accepted"
        table.deal(RED_COULEUR, fresh=True)
        assert ada.next("result")["winner"] == "red"
        assert ada.next("settled")["balance"] == 110_00


def test_the_page_plays_a_coup_and_its_token_is_in_no_log(site):
    table, token = site.table, site.table.token("bo")
    table.fund("bo", 100_00)
    with sync_playwright() as playwright, launch(playwright) as browser:
        seat = Seat(browser, ignore_https_errors=True)
        seat.join(f"https://127.0.0.1:{site.secure}/", token)
        table.open()
        seat.bet(red=10)
        table.deal(RED_COULEUR)
        seat.shows("#balance", containing="110")
        assert seat.errors == []
    table.do("new-shoe")
    until(lambda: "/static/main.js 200" in logged(site) and "/feed 101" in logged(site))
    assert token.split(".")[2] not in logged(site)


def logged(site):
    return "".join(path.read_text() for path in site.logs.iterdir())


@pytest.mark.parametrize("secure", [True, False])
def test_a_token_in_the_wrong_part_of_a_link_is_in_no_log(site, secure):
    token, before = site.table.token("cy"), logged(site).count("\n")
    paths = [f"/?token={token}", f"/%23token={token}", f"/feed?token={token}", f"/static/{token}"]
    for path in paths:
        ask(site, path, secure=secure, Referer=f"https://127.0.0.1/?token={token}")
    until(lambda: logged(site).count("\n") >= before + len(paths))
    assert token.split(".")[2] not in logged(site)


def test_the_page_keeps_its_policy_and_gains_strict_transport(site):
    page = ask(site, "/")
    assert page.status == 200
    assert "default-src 'none'" in page.getheader("Content-Security-Policy")
    assert page.getheader("Strict-Transport-Security")


def test_plain_http_is_sent_to_https(site):
    moved = ask(site, "/lobby", secure=False)
    assert (moved.status, moved.getheader("Location")) == (301, "https://127.0.0.1/lobby")


def test_players_get_no_metrics(site):
    assert ask(site, "/metrics").status == 404


def test_gateways_that_were_full_are_not_marked_down(tmp_path):
    with contextlib.ExitStack() as stack:
        tables = []
        for name in "ab":
            (tmp_path / name).mkdir()
            table = LiveTable(tmp_path / name, gateway={"max_connections": 1})
            tables.append(stack.enter_context(table))
            stack.enter_context(Client(table.feed)).hello()

        def upstream(line):
            return "".join(line.replace("127.0.0.1:8031", each.url[7:]) for each in tables)

        site = stack.enter_context(proxy(tmp_path, upstream))
        assert [ask(site, "/feed").status for _ in range(3)] == [503] * 3
        assert ask(site, "/").status == 200
