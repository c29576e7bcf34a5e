import json
import socket

import pytest

from croupier.office.operations import OPERATIONS
from croupier.office.request_parsing import MAX_BODY_BYTES

GOOD = {"id": "never", "player": "ada", "cents": 5}
CENTS = "The field cents must be a whole number from -10000000000000 to 10000000000000."
PLAYER = "The field player must be text of 1 to 128 printable characters."


@pytest.mark.parametrize(
    ("body", "message"),
    [
        *((GOOD | {"cents": c}, CENTS) for c in (1.5, 5.0, "5", True, None, 10**30, float("nan"))),
        *((GOOD | {"player": p}, PLAYER) for p in ("", "a" * 129, "a\n", "\ud800", 7, ["ada"])),
        ({"player": "ada", "cents": 5}, "The field id is missing."),
        (GOOD | {"amount": 5}, "There is no field 'amount', only id, player, cents."),
        (GOOD | {"\ud800": 5}, "There is no field '\\ud800', only id, player, cents."),
        (b'{"id":"a","player":"ada","cents":1,"cents":9}', "The field 'cents' is given twice."),
        (b"", "The body is not JSON: Expecting value: line 1 column 1 (char 0)."),
        (b"id=a&cents=5", "The body is not JSON: Expecting value: line 1 column 1 (char 0)."),
        (b"[]", "The body must be one JSON object."),
        (b'{"player":"Zo\xeb"}', "The body is not JSON in UTF-8."),
    ],
)
def test_a_bad_transfer_is_told_why(platform, body, message):
    answer = platform.call("POST", "/transfers", body)
    assert (*answer.refusal, answer.body["message"]) == (400, "bad_request", message)
    assert platform.balance("ada") == 0


@pytest.mark.parametrize("body", [b"[" * 16_000, b'{"cents":' + b"9" * 9_000 + b"}"], ids=len)
def test_json_that_strains_the_parser_is_only_bad(platform, body):
    assert platform.call("POST", "/transfers", body).refusal == (400, "bad_request")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_body_saved_on_windows_is_read(platform, encoding):
    body = json.dumps({"id": encoding, "player": "Zoë", "cents": 5}, ensure_ascii=False) + "\r\n"
    assert platform.call("POST", "/transfers", body.encode(encoding)).done["player"] == "Zoë"


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/coups?limit=201", "limit must be a whole number from 1 to 200"),
        ("/coups?limit=1&limit=2", "'limit' is given twice"),
        ("/coups?oldest_first=perhaps", "must be true or false"),
        ("/coups?page=2", "no field 'page'"),
        ("/coups?cursor=x", "cursor is not from an answer"),
        ("/coups/first", "coup must be a whole number"),
        ("/players/ada/statement?since=yesterday", "'yesterday' is not a day or a time"),
        ("/players/ada/balance?player=bea", "'player' is given twice"),
        ("/players/a%00/balance", "player must be text"),
    ],
)
def test_a_bad_address_is_told_why(platform, path, words):
    answer = platform.get(path)
    assert answer.refusal == (400, "bad_request")
    assert words in answer.body["message"]


def test_a_wrong_path_or_method_is_refused_in_the_same_form(platform):
    assert platform.get("/transfer").refusal == (404, "not_found")
    answer = platform.get("/transfers")
    assert (*answer.refusal, answer.headers["Allow"]) == (405, "wrong_method", "POST")
    assert platform.call("POST", "/transfers?cents=5", GOOD).refusal == (400, "bad_request")


def test_a_body_is_bounded_however_it_is_sent(platform):
    fits = json.dumps({"id": "big", "player": "big", "cents": 1}).encode().ljust(MAX_BODY_BYTES)
    assert platform.call("POST", "/transfers", fits + b" ").refusal == (413, "too_large")
    assert platform.call("POST", "/transfers", iter([fits, b" "])).refusal == (413, "too_large")
    promise = {"Content-Length": str(10**12)}
    assert platform.call("POST", "/transfers", b"", **promise).refusal == (413, "too_large")
    assert platform.call("POST", "/transfers", fits).status == 200


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation.path)
def test_nothing_is_done_without_the_key(live, platform, operation):
    path, key = operation.path.format(player="ada", coup=1), platform.key
    wrong = [None, "", "Bearer ", f"Bearer {key[:-1]}", f"Bearer {key}é", f"Basic {key}"]
    for header in [*wrong, f"Bearer {live.token('ada')}"]:
        answer = platform.call(operation.method, path, GOOD, Authorization=header)
        assert answer.refusal == (401, "wrong_key")
    assert platform.balance("ada") == 0


def test_the_key_can_be_changed_and_an_empty_one_admits_nobody(live, platform):
    file, old = live.folder.operator_key, platform.key
    file.write_bytes("a new key, saved by Notepad\r\n".encode("utf-16"))
    assert platform.get("/coups").refusal == (401, "wrong_key")
    platform.key = "a new key, saved by Notepad"
    assert platform.get("/coups").status == 200
    platform.key = ""
    file.write_text("\n")
    assert platform.get("/coups").refusal == (503, "no_key")
    file.unlink()
    assert platform.get("/coups").refusal == (503, "no_key")
    file.write_text(old)


def test_a_broken_request_leaves_no_key_in_the_log(live, platform):
    start = f"POST /transfers HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {platform.key}"
    for rest in ("\0\r\n\r\n", "\r\nContent-Length: 99\r\n\r\n{"):
        with socket.create_connection(live.folder.address_of("operator"), timeout=60) as link:
            link.sendall((start + rest).encode())
            link.shutdown(socket.SHUT_WR)
            assert b" 200 " not in link.recv(1000)
    assert platform.balance("ada") == 0
    assert platform.key not in live.log.read_text()
