"""docs/feed.md, and the two files that are made from the models."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from jsonschema import Draft7Validator, Draft202012Validator

from croupier.gateway import schemas
from croupier.gateway.bounds import Bounds
from croupier.wire.feed import MAX_BETS, MAX_FRAME_BYTES, CloseCode
from tests.gateway.support import RED, unique
from tests.harness import RED_COULEUR

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/feed.md").read_text("utf-8")


def test_the_generated_files_are_current():
    for name, text in schemas.documents().items():
        is_current = (ROOT / "docs" / name).read_text("utf-8") == text
        assert is_current, "run: python -m croupier.gateway.schemas docs"


def test_the_schema_tells_good_messages_from_bad():
    Draft202012Validator.check_schema(schema := schemas.json_schema())
    is_valid = Draft202012Validator(schema).is_valid
    slip = {"type": "bet", "id": "a", "coup": 1, "bets": RED}
    paused = {"type": "paused", "table": "t", "epoch": 1, "at": "2026-01-01T00:00:00Z"}
    assert is_valid(slip)
    assert is_valid(paused | {"seq": 1})
    assert is_valid({"type": "query", "id": 1, "query": {"ask": "coups", "limit": 5}})
    assert not is_valid(slip | {"bets": [{"on": "green", "stake": 500}]})
    assert not is_valid(paused)
    assert not is_valid({"type": "query", "id": 1, "query": {"ask": "alarms"}})


def test_each_reference_in_the_asyncapi_leads_to_something():
    document = schemas.asyncapi()
    for reference in re.findall(r'"\$ref": "#/([^"]+)"', json.dumps(document)):
        target = document
        for step in reference.split("/"):
            target = target[step]
    for shape in document["components"]["schemas"].values():
        Draft7Validator.check_schema(shape)


def test_the_page_names_every_message_query_and_limit():
    models = (*schemas.FROM_CLIENT, *schemas.FROM_GATEWAY, *schemas.QUERIES)
    expected = [
        *(f"`{model.__struct_config__.tag}`" for model in models),
        *(str(code.value) for code in CloseCode),
        f"| {MAX_FRAME_BYTES // 1024} KiB |",
        f"| {MAX_BETS} |",
        f"| {Bounds.burst} at once, then {Bounds.messages_per_s:g} a second |",
        f"| {Bounds.queries_each} a connection, {Bounds.queries} a table |",
        f"| {Bounds.watcher_queries_per_s:g} a second | each waits its turn",
        f"its turn; after {Bounds.watcher_wait_s:g} s",
        f"public event or after {Bounds.kept_answer_s:g} s",
        f"| {Bounds.connections:,} (",
        f"| {Bounds.hello_s:g} s | closed",
        f"| {Bounds.unsent_bytes >> 20} MiB, or any for {Bounds.silence_s:g} s |",
        f"every {Bounds.ping_s:g} s | {Bounds.silence_s:g} s |",
        f"| {Bounds.pending_s:g} s | `pending`",
    ]
    assert [words for words in expected if words not in PAGE] == []


@pytest.mark.parametrize(
    ("language", "program"), [("python", sys.executable), ("javascript", "node")]
)
def test_the_ten_line_client_bets_and_is_paid(live, tmp_path, language, program):
    (source,) = re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL)
    assert source.count("\n") <= 10
    (client := tmp_path / "client").write_text(source)
    live.fund(name := unique("reader"))
    command = [program, client, live.feed, live.token(name)]
    environment = os.environ | {"NODE_PATH": str(ROOT / "node_modules"), "no_proxy": "127.0.0.1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:

        def printed(type):
            return next(each for each in map(json.loads, process.stdout) if each["type"] == type)

        try:
            printed("state")
            live.open()
            assert printed("accepted")["balance"] == 995_00
            live.deal(RED_COULEUR)
            assert printed("result")["winner"] == "red"
            assert printed("settled")["balance"] == 1005_00
        finally:
            process.kill()
