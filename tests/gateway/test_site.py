"""What the players' port serves over plain HTTP."""

import gzip
import json
import socket
from urllib.parse import urlsplit

import pytest

from tests.gateway.support import get
from tests.harness import RED_COULEUR


def test_the_probes_answer_and_metrics_are_not_here(gateway):
    assert get(f"{gateway.url}/healthz")[0] == 200
    status, _, body = get(f"{gateway.url}/readyz")
    assert (status, json.loads(body)) == (200, {"ok": True, "tables": {"table-1": "ready"}})
    assert get(f"{gateway.url}/metrics")[0] == 404


def test_tables_gives_limits_kind_and_recent_results(live, gateway, seat):
    ada = seat(gateway)
    live.deal(RED_COULEUR)
    result = ada.next("result")
    body = get(f"{gateway.url}/tables")[2]
    (table,) = json.loads(body)
    assert (table["id"], table["mode"], table["online"]) == ("table-1", "live", True)
    assert table["limits"] == {"min": 2_00, "max": 41_00}
    assert (table["recent"][-1]["coup"], table["recent"][-1]["winner"]) == (result["coup"], "red")
    assert ada.name.encode() not in body


@pytest.mark.parametrize("path", ["/", "/?table=table-1", "/lobby", "/overlay"])
def test_each_page_comes_with_a_strict_policy(gateway, path):
    status, headers, body = get(gateway.url + path)
    assert (status, headers.get_content_type()) == (200, "text/html")
    assert body.lower().startswith(b"<!doctype html>")
    assert headers["Referrer-Policy"] == "no-referrer"
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in headers["Content-Security-Policy"]


def test_a_script_is_packed_and_not_sent_twice(live):
    url = f"{live.url}/static/main.js"
    _, headers, plain = get(url)
    assert headers.get_content_type() == "text/javascript"
    assert gzip.decompress(get(url, **{"Accept-Encoding": "gzip"})[2]) == plain
    assert get(url, **{"If-None-Match": headers["ETag"]})[0] == 304


@pytest.mark.parametrize(
    "path", ["/static/../site.py", "/static/%2e%2e/site.py", "/?table=%3Cb%3E", "/feed?table=x"]
)
def test_nothing_else_is_found(live, path):
    status, _, body = get(live.url + path)
    assert status == 404
    assert b"<b>" not in body


def test_the_feed_needs_a_websocket(live):
    assert get(f"{live.url}/feed")[0] == 400


def test_a_request_that_cannot_be_parsed_is_not_logged(live):
    with socket.create_connection(("127.0.0.1", urlsplit(live.url).port), timeout=60) as peer:
        peer.sendall(b"GET /#token=a secret token HTTP/9\r\n\r\n")
        assert b" 400 " in peer.recv(100)
    assert get(f"{live.url}/healthz")[0] == 200
    assert "secret token" not in live.log.read_text()
