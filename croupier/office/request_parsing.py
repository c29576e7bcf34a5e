"""Reading a request into its model. Each fault is refused in one sentence that names the field."""

import asyncio
import json
from collections.abc import Iterable
from typing import Any, Final

import msgspec
from aiohttp import web
from msgspec import Struct, inspect

from croupier.errors import RefusedError

MAX_BODY_BYTES: Final = 16 * 1024
BODY_TIMEOUT_S: Final = 10.0


async def parse_request(request: web.Request, model: type[Struct]) -> Struct:
    texts = _each_once([*request.match_info.items(), *request.query.items()])
    if request.method == "GET":
        return _fill(model, texts, texts=texts)
    if request.query:
        raise _bad(f"A {request.method} takes its fields in a JSON body, not in the address.")
    body = _parse(await read_body(request))
    return _fill(model, _each_once([*texts.items(), *body.items()]), texts=texts)


async def read_body(request: web.Request) -> bytes:
    too_large = RefusedError("too_large", f"A body is at most {MAX_BODY_BYTES} bytes long.")
    if (request.content_length or 0) > MAX_BODY_BYTES:
        raise too_large
    try:
        async with asyncio.timeout(BODY_TIMEOUT_S):
            return await request.read()
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except TimeoutError:
        message = f"The body did not arrive within {BODY_TIMEOUT_S:.0f} seconds."
        raise RefusedError("too_slow", message) from None
    except (OSError, web.RequestPayloadError):
        raise _bad("The body was cut short.") from None


def _parse(body: bytes) -> dict[str, Any]:
    """By the standard parser, since it reads a BOM and UTF-16 and can show a repeated key."""
    try:
        fields = json.loads(body, object_pairs_hook=_each_once)
    except json.JSONDecodeError as error:
        raise _bad(f"The body is not JSON: {error}.") from None
    except (ValueError, RecursionError):
        raise _bad("The body is not JSON in UTF-8.") from None
    if not isinstance(fields, dict):
        raise _bad("The body must be one JSON object.")
    return fields


def _each_once(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise _bad(f"The field {name[:40]!a} is given twice.")
        fields[name] = value
    return fields


def _fill(model: type[Struct], given: dict[str, Any], *, texts: dict[str, Any]) -> Struct:
    """Only `texts`, which came in the address, may be numbers or booleans written as text."""
    fields = {field.name: field for field in msgspec.structs.fields(model)}
    if unknown := [name for name in given if name not in fields]:
        raise _bad(f"There is no field {unknown[0][:40]!a}, only {', '.join(fields)}.")
    values = {}
    for name, field in fields.items():
        if name in given:
            try:
                values[name] = msgspec.convert(given[name], field.type, strict=name not in texts)
                msgspec.json.encode(values[name])  # Half a surrogate pair is no text.
            except (msgspec.ValidationError, UnicodeError):
                kind = _in_words(inspect.type_info(field.type))
                raise _bad(f"The field {name} must be {kind}.") from None
        elif field.required:
            raise _bad(f"The field {name} is missing.")
    return model(**values)


def _in_words(kind: inspect.Type) -> str:
    match kind:
        case inspect.Metadata(type=inner) | inspect.UnionType(types=(inner, _)):
            return _in_words(inner)
        case inspect.IntType():
            return f"a whole number from {kind.ge} to {kind.le}"
        case inspect.StrType():
            printable = "printable " if kind.pattern else ""
            return f"text of {kind.min_length or 0} to {kind.max_length} {printable}characters"
        case inspect.LiteralType():
            return f"one of {', '.join(map(str, kind.values))}"
        case inspect.BoolType():
            return "true or false"
    raise AssertionError(f"no words for {kind}")


def _bad(message: str) -> RefusedError:
    return RefusedError("bad_request", message)
