"""The feed as JSON Schema and as AsyncAPI, made from its models.

`python -m croupier.gateway.schemas docs` writes both into a folder.
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Final, TypeAlias, get_args

import msgspec
from msgspec import Struct

from croupier import __version__
from croupier.wire import feed
from croupier.wire.public import PublicEvent
from croupier.wire.queries import AnyQuery

Json: TypeAlias = dict[str, Any]

TITLE: Final = "Croupier's player feed"
ABOUT: Final = (
    "One JSON object a text frame, named by `type`. Clients ignore types and fields that they do "
    "not know. Money is integer cents, and times are UTC, in RFC 3339."
)
FROM_CLIENT: Final = get_args(feed.ClientMessage)
FROM_GATEWAY: Final = get_args(feed.GatewayMessage)
QUERIES: Final = [query for query in get_args(AnyQuery) if "player" in query.roles]


def documents() -> dict[str, str]:
    """Each file's name and text."""
    made = {"feed.schema.json": json_schema(), "asyncapi.json": asyncapi()}
    return {name: json.dumps(it, indent=2, ensure_ascii=False) + "\n" for name, it in made.items()}


def json_schema() -> Json:
    home = "#/$defs/"
    ways = {"FromClient": _any_of(FROM_CLIENT, home), "FromGateway": _any_of(FROM_GATEWAY, home)}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": TITLE,
        "description": ABOUT,
        "anyOf": [{"$ref": home + name} for name in ways],
        "$defs": ways | _shapes(home),
    }


def asyncapi() -> Json:
    tags = {str(m.__struct_config__.tag): m for m in (*FROM_CLIENT, *FROM_GATEWAY)}
    home = "#/components/schemas/"
    messages = {
        tag: {"name": tag, "payload": {"$ref": home + m.__name__}} for tag, m in tags.items()
    }
    table = {"type": "string", "description": "Which table, where a gateway serves several."}
    query = {"type": "object", "properties": {"table": table}}
    return {
        "asyncapi": "3.0.0",
        "info": {"title": TITLE, "version": __version__, "description": ABOUT},
        "defaultContentType": "application/json",
        "servers": {"gateway": {"host": "127.0.0.1:8031", "protocol": "ws"}},
        "channels": {
            "feed": {"address": "/feed", "messages": messages, "bindings": {"ws": {"query": query}}}
        },
        "operations": {
            "hear": _operation("receive", "What a gateway takes from a client.", FROM_CLIENT),
            "tell": _operation("send", "What a gateway sends to a client.", FROM_GATEWAY),
        },
        "components": {"schemas": _shapes(home)},
    }


def _operation(action: str, summary: str, models: Sequence[type[Struct]]) -> Json:
    return {
        "action": action,
        "summary": summary,
        "channel": {"$ref": "#/channels/feed"},
        "messages": [
            {"$ref": f"#/channels/feed/messages/{m.__struct_config__.tag}"} for m in models
        ],
    }


def _shapes(home: str) -> Json:
    replies = [query.reply for query in QUERIES]
    models = [*FROM_CLIENT, *FROM_GATEWAY, *QUERIES, *replies, feed.Listing]
    made = msgspec.json.schema_components(models, ref_template=home + "{name}")[1]
    shapes: Json = json.loads(json.dumps(made), object_hook=_without_discriminator)
    # The gateway passes these two on unread, so their models leave them open.
    shapes["Query"]["properties"]["query"] = _any_of(QUERIES, home)
    shapes["Answer"]["properties"]["data"] = _any_of(replies, home)
    shapes["Answer"]["properties"]["data"]["anyOf"].append({"type": "null"})
    for model in FROM_GATEWAY:
        if issubclass(model, PublicEvent):
            # Their defaults last only until the table records the event.
            for stamp in PublicEvent.__struct_fields__:
                shapes[model.__name__]["required"].append(stamp)
                del shapes[model.__name__]["properties"][stamp]["default"]
    return shapes


def _without_discriminator(shape: Json) -> Json:
    """It is OpenAPI's word. JSON Schema has no need of it, and AsyncAPI gives it another form."""
    return {key: value for key, value in shape.items() if key != "discriminator"}


def _any_of(models: Sequence[type[Struct]], home: str) -> Json:
    return {"anyOf": [{"$ref": home + model.__name__} for model in models]}


if __name__ == "__main__":
    for name, text in documents().items():
        Path(*sys.argv[1:2], name).write_text(text, "utf-8")
