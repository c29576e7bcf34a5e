"""The operator's API as an OpenAPI document. Run this module to print docs/openapi.json."""

import inspect
import json
from collections.abc import Iterable
from itertools import groupby
from typing import Any, Final, TypeAlias

import msgspec

from croupier.office import launcher, round_links
from croupier.office.operations import OPERATIONS, STATUS_OF, Operation, Refusal

Json: TypeAlias = dict[str, Any]

VERSION: Final = "1"
"""Of the API. Operations and fields are added without raising it."""

_ANY_REQUEST: Final = (
    "bad_request",
    "wrong_key",
    "internal_error",
    "no_key",
    "table_offline",
    "busy",
)
_ANY_BODY: Final = ("too_slow", "too_large")
_ABOUT: Final = (
    "Money is in integer cents, and times are UTC. After an answer with a status of 500 or more,"
    " or no answer, send the same request again: that is always safe."
)
_PROBES: Final = {
    "/healthz": ("Whether this process is alive", "application/json", {}),
    "/readyz": (
        "Whether the table answers and can write its journal",
        "application/json",
        {"503": {"description": "It does not, or cannot"}},
    ),
    "/metrics": ("Metrics for Prometheus", "text/plain", {}),
    "/openapi.json": ("This document", "application/json", {}),
}


def document() -> str:
    replies = [Refusal, *(operation.reply for operation in OPERATIONS)]
    (refusal, *schemas), components = msgspec.json.schema_components(
        replies, ref_template="#/components/schemas/{name}"
    )
    paths: dict[str, Json] = {}
    for operation, reply in zip(OPERATIONS, schemas, strict=True):
        responses = {"200": _response("Done", reply), **_refusals(operation, refusal)}
        described = _words(operation) | _inputs(operation) | {"responses": responses}
        paths.setdefault(operation.path, {})[operation.method.lower()] = described
    paths[launcher.PATH] = {"post": _launch(components)}
    paths[round_links.PATH] = {"get": _round_page()}
    signature = {
        "type": "apiKey",
        "in": "header",
        "name": launcher.SIGNATURE_HEADER,
        "description": "The hex HMAC-SHA256 of the body, under the casino's secret.",
    }
    key = {"type": "http", "scheme": "bearer", "description": "The text of secrets/operator.key."}
    whole = {
        "openapi": "3.1.0",
        "info": {"title": "Croupier operator's API", "version": VERSION, "description": _ABOUT},
        "security": [{"key": []}],
        "paths": paths | {path: {"get": _probe(path)} for path in _PROBES},
        "components": {
            "securitySchemes": {"key": key, "signature": signature},
            "schemas": _tidied(components),
        },
    }
    return json.dumps(whole, indent=2, ensure_ascii=False) + "\n"


def _launch(components: Json) -> Json:
    """Adds its models to `components`."""
    (request, link, refusal), models = msgspec.json.schema_components(
        [launcher.LaunchRequest, launcher.Launched, launcher.LaunchRefusal],
        ref_template="#/components/schemas/{name}",
    )
    components.update(models)
    wrong = _listed(["invalid_argument"])
    codes = "400 (malformed), 404 (unknown casino), 405 (unknown game) or 154 (unlisted currency)"
    return {
        "operationId": "launch",
        "summary": "A link that signs a casino's player in.",
        "security": [{"signature": []}],
        "requestBody": {"required": True, "content": {"application/json": {"schema": request}}},
        "responses": {
            "200": _response("Done", link),
            "400": _response(f"{wrong}, and `meta.api_code` is {codes}", refusal),
            "403": _response(f"{wrong}, and the signature is wrong", refusal),
        },
    }


def _round_page() -> Json:
    outcomes = {
        "200": "The round, or with `clip` its kept clip as MP4, of which Range takes a part",
        "403": "The link is not valid",
        "404": "A restore has lost the round, or it has no `clip`",
        "410": "The link has expired",
        "503": "Try again later",
    }
    return {
        "operationId": "round_page",
        "summary": "The page that a link from /round-links opens",
        "security": [],
        "parameters": [
            {"name": "token", "in": "query", "required": True, "schema": {"type": "string"}},
            {"name": "clip", "in": "query", "required": False, "schema": {"type": "string"}},
        ],
        "responses": {
            status: {"description": words, "content": {"text/html": {}}}
            for status, words in outcomes.items()
        },
    }


def _words(operation: Operation) -> Json:
    summary, _, more = (inspect.getdoc(operation.perform) or "").partition("\n\n")
    words = {"operationId": operation.perform.__name__, "summary": summary}
    return words | ({"description": _one_line(more)} if more else {})


def _inputs(operation: Operation) -> Json:
    (schema,) = msgspec.json.schema(operation.request)["$defs"].values()
    parameters = []
    for name, field in list(schema["properties"].items()):
        in_path = f"{{{name}}}" in operation.path
        if in_path or operation.method == "GET":
            place = {"name": name, "in": "path" if in_path else "query", "required": in_path}
            parameters.append(place | {"schema": field})
            del schema["properties"][name]
    inputs: Json = {"parameters": parameters} if parameters else {}
    if schema["properties"]:
        schema["required"] = [name for name in schema["required"] if name in schema["properties"]]
        content = {"application/json": {"schema": schema}}
        inputs["requestBody"] = {"required": True, "content": content}
    return inputs


def _refusals(operation: Operation, refusal: Json) -> Json:
    codes = {*_ANY_REQUEST, *operation.refusals, *(_ANY_BODY if operation.method != "GET" else ())}
    in_order = [code for code in STATUS_OF if code in codes]
    return {
        str(status): _response(_listed(group), refusal)
        for status, group in groupby(in_order, STATUS_OF.get)
    }


def _listed(codes: Iterable[str]) -> str:
    return "The code is " + " or ".join(f"`{code}`" for code in codes)


def _response(description: str, schema: Json) -> Json:
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def _probe(path: str) -> Json:
    summary, media_type, failures = _PROBES[path]
    responses = {"200": {"description": "Done", "content": {media_type: {}}}, **failures}
    name = path.strip("/").removesuffix(".json")
    return {"operationId": name, "summary": summary, "security": [], "responses": responses}


def _tidied(components: Json) -> Json:
    """A docstring's indentation differs from one Python to the next."""
    for schema in components.values():
        if "description" in schema:
            schema["description"] = _one_line(schema["description"])
    return components


def _one_line(text: str) -> str:
    return " ".join(text.split())


if __name__ == "__main__":
    print(document(), end="")
