"""docs/integrator.md and docs/openapi.json say what the table does."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

import jsonschema

from croupier.office.operations import OPERATIONS, STATUS_OF
from tests.harness import LiveTable
from tests.office.platform import DOCUMENT, Platform, bet
from tests.publish.manual import blocks, listings, quoted_after

SAVED = Path(__file__).parents[2] / "docs/openapi.json"


def test_the_saved_document_is_the_one_that_is_served(platform):
    remedy = "run: python -m croupier.office.openapi > docs/openapi.json"
    assert json.loads(SAVED.read_bytes()) == platform.get("/openapi.json").done, remedy


def test_its_schemas_are_sound_and_ask_what_the_table_asks():
    for schema in DOCUMENT["components"]["schemas"].values():
        jsonschema.Draft202012Validator.check_schema(schema)
    content = DOCUMENT["paths"]["/transfers"]["post"]["requestBody"]["content"]
    transfer = jsonschema.Draft202012Validator(content["application/json"]["schema"])
    assert transfer.is_valid({"id": "a", "player": "ada", "cents": -5})
    assert not transfer.is_valid({"id": "a", "player": "ada", "cents": "5"})
    assert not transfer.is_valid({"player": "ada", "cents": 5})


def test_the_manual_lists_every_operation_and_code():
    assert quoted_after("The API", 1) == {f"{each.method} {each.path}" for each in OPERATIONS}
    assert quoted_after("Retrying", 2) == {"code", *STATUS_OF}


def test_the_manuals_session_goes_as_printed(live, platform):
    (session,) = blocks("console")
    lines = session.replace("http://127.0.0.1:8050", live.api).splitlines()
    script = "\n".join(line[2:] for line in lines if line.startswith("$ "))
    said = subprocess.check_output(["sh", "-ec", script], cwd=live.folder.path.parent, text=True)
    assert said == "".join(line for line in lines if not line.startswith("$ "))


def test_the_manuals_token_signs_a_player_in(tmp_path):
    live = LiveTable(tmp_path, **tomllib.loads(listings("table.toml")[0]))
    subprocess.run(["sh", "-ec", blocks("sh")[0]], cwd=tmp_path, check=True)
    sign = [sys.executable, "-c", listings("sign.py")[0]]
    token = subprocess.check_output(sign, cwd=tmp_path, text=True).strip()
    with live:
        Platform(live).transfer("t", "ada", 5_00)
        live.open()
        assert bet(live, "ada", {"on": "red", "stake": 2_00}, token=token)["balance"] == 3_00
