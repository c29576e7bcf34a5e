"""The operator's platform. Every answer that it gets must be as the OpenAPI document says."""

import contextlib
import http.client
import json
import re
from typing import Any, NamedTuple
from urllib.parse import quote

import jsonschema
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect

from croupier.office import openapi
from tests.harness import until

DOCUMENT = json.loads(openapi.document())


class Answer(NamedTuple):
    status: int
    body: Any
    headers: Any

    @property
    def refusal(self):
        return self.status, self.body["code"]

    @property
    def done(self):
        assert self.status == 200, self.body
        return self.body


class Platform:
    def __init__(self, live):
        self.live = live
        self.key = live.folder.operator_key.read_text().strip()
        self.wait()

    def wait(self):
        def is_ready():
            with contextlib.suppress(OSError):
                return self.call("GET", "/readyz").status == 200

        until(is_ready)

    def call(self, method, path, body=None, **headers):
        headers = {"Authorization": f"Bearer {self.key}", **headers}
        link = http.client.HTTPConnection(self.live.sections["operator"]["listen"], timeout=60)
        with contextlib.closing(link):
            data = json.dumps(body).encode() if isinstance(body, dict) else body
            link.request(method, path, data, {n: v for n, v in headers.items() if v is not None})
            response = link.getresponse()
            text = response.read().decode()
        if response.headers.get_content_type() != "application/json":
            return Answer(response.status, text, response.headers)
        answer = Answer(response.status, json.loads(text), response.headers)
        _check(method, path.partition("?")[0], answer)
        return answer

    def get(self, path):
        return self.call("GET", path)

    def transfer(self, id, player, cents):
        return self.call("POST", "/transfers", {"id": id, "player": player, "cents": cents})

    def cash_out(self, id, player):
        return self.call("POST", "/cash-outs", {"id": id, "player": player})

    def balance(self, player):
        return self.get(f"/players/{quote(player, safe='')}/balance").done["balance"]

    def metrics(self):
        return {
            (sample.name, *sample.labels.values()): sample.value
            for family in text_string_to_metric_families(self.get("/metrics").done)
            for sample in family.samples
        }


def _check(method, path, answer):
    for template, operations in DOCUMENT["paths"].items():
        if re.fullmatch(re.sub("{.*?}", "[^/]+", template), path) and method.lower() in operations:
            response = operations[method.lower()]["responses"][str(answer.status)]
            schema = response.get("content", {}).get("application/json", {}).get("schema", {})
            jsonschema.validate(answer.body, {**schema, "components": DOCUMENT["components"]})
            if "code" in answer.body:
                assert f"`{answer.body['code']}`" in response["description"]


def bet(live, player, *bets, token=None, id=None):
    """A slip through the real feed. Returns its answer."""
    with connect(live.feed) as feed:
        feed.send(json.dumps({"type": "hello", "token": token or live.token(player)}))
        coup = json.loads(feed.recv(60))["coup"]
        feed.send(json.dumps({"type": "bet", "id": id or f"s{coup}", "coup": coup, "bets": bets}))
        while (answer := json.loads(feed.recv(60)))["type"] not in ("accepted", "refused"):
            pass
        return answer


def office_of(live):
    return until(lambda: live.child("croupier.office"))
