"""The operator's port: HTTP, the key, and how a refusal is worded."""

import asyncio
import contextlib
import hmac
import logging
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Final

import msgspec
import structlog
from aiohttp import web
from aiohttp.typedefs import Handler

from croupier.errors import RefusedError
from croupier.office import openapi, round_links
from croupier.office.archive_runner import ArchiveRunner
from croupier.office.operations import OPERATIONS, STATUS_OF, Operation, Refusal
from croupier.office.request_parsing import MAX_BODY_BYTES, parse_request
from croupier.office.round_page import HEADERS, clip_section, refusal_page, round_page
from croupier.office.services import Services
from croupier.office.table_link import TableLink
from croupier.settings import TableSettings
from croupier.video.clip_files import ClipFiles, Condition
from croupier.wire.address import Address
from croupier.wire.link import encode
from croupier.wire.queries.replies import Clip, RoundRecord
from drivers.text import read_text

SHORTEST_KEY: Final = 16
IDLE_S: Final = 75.0
REBIND_S: Final = 1.0

_HEADERS: Final = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_log = structlog.get_logger()
# aiohttp quotes the requests that it cannot parse, and one may hold the key.
_silence: Final = logging.Logger("croupier.operator.http", logging.CRITICAL + 1)


class OperatorPort:
    def __init__(
        self,
        table: TableLink,
        archive: ArchiveRunner,
        settings: TableSettings,
        key_file: Path,
        clips: ClipFiles,
        keyless: Iterable[web.RouteDef],
    ) -> None:
        self._table, self._key_file, self._clips = table, key_file, clips
        self._archive, self._settings = archive, settings
        self._app = web.Application(client_max_size=MAX_BODY_BYTES, middlewares=[_refusals])
        self._app.add_routes([*keyless, web.get("/openapi.json", _describe)])
        self._app.router.add_get(round_links.PATH, self._show_round)
        for operation in OPERATIONS:
            path = operation.path.replace("}", ":[^/]+}")  # Or a name could hold no brace.
            self._app.router.add_route(operation.method, path, partial(self._perform, operation))

    async def serve(self, address: Address) -> None:
        runner = web.AppRunner(
            self._app,
            access_log=None,
            logger=_silence,
            auto_decompress=False,
            keepalive_timeout=IDLE_S,
            shutdown_timeout=0.2,
        )
        await runner.setup()
        try:
            await _listen(runner, address)
            await asyncio.Event().wait()
        finally:
            await runner.cleanup()

    async def _perform(self, operation: Operation, request: web.Request) -> web.Response:
        scheme, _, offered = request.headers.get("Authorization", "").partition(" ")
        services = self._services(request)
        is_right = hmac.compare_digest(offered.strip().encode(errors="replace"), services.key)
        if scheme.lower() != "bearer" or not is_right:
            message = "Send the text of secrets/operator.key as `Authorization: Bearer KEY`."
            raise RefusedError("wrong_key", message)
        parsed = await parse_request(request, operation.request)
        return _json(await operation.perform(services, parsed))

    async def _show_round(self, request: web.Request) -> web.StreamResponse:
        """With `clip` added, the same link gives the round's clip."""
        try:
            services, table = self._services(request), self._settings
            query = round_links.read(services.key, token := request.query.get("token", ""))
            record = msgspec.json.decode(await services.query(query), type=RoundRecord)
            condition = await self._condition_of(record.clip)
            if "clip" in request.query:
                return self._give_clip(record.clip, condition)
            clip = clip_section(record.clip, condition, token) if record.clip else None
            status, page = 200, round_page(record, table.name or table.id, table.currency, clip)
        except RefusedError as refusal:
            status, page = (
                (STATUS_OF | round_links.STATUS_OF)[refusal.code],
                refusal_page(refusal.message),
            )
        return web.Response(
            text=page, status=status, content_type="text/html", headers=_HEADERS | HEADERS
        )

    async def _condition_of(self, clip: Clip | None) -> Condition:
        with contextlib.suppress(OSError):  # The rest of the page is still worth showing.
            if clip:
                return await asyncio.to_thread(self._clips.condition, clip.coup, clip.sha256)
        return "absent"

    def _give_clip(self, clip: Clip | None, condition: Condition) -> web.FileResponse:
        if clip is None or condition != "intact":
            raise RefusedError("not_found", "This round has no clip that can be shown.")
        named = {
            "Content-Type": "video/mp4",
            "Content-Disposition": f'inline; filename="coup-{clip.coup}.mp4"',
        }
        path = self._clips.path_of(clip.coup, clip.sha256)
        return web.FileResponse(path, headers=_HEADERS | HEADERS | named)

    def _services(self, request: web.Request) -> Services:
        return Services(self._table, self._archive, self._key(), f"http://{request.host}")

    def _key(self) -> bytes:
        """Read for each request, so that a key can be changed while the table deals."""
        try:
            key = read_text(self._key_file).strip()
        except OSError:
            key = ""
        if len(key) < SHORTEST_KEY:
            message = f"The table needs {SHORTEST_KEY} characters or more in secrets/operator.key."
            raise RefusedError("no_key", message)
        return key.encode()


async def _listen(runner: web.AppRunner, address: Address) -> None:
    """Waits for a port that something else has taken, since the publishers must go on."""
    complained = False
    while True:
        site = web.TCPSite(runner, *address)
        try:
            return await site.start()
        except OSError as error:
            await site.stop()
            if not complained:
                _log.error("the operator's port cannot be opened yet", cause=error.strerror)
            complained = True
        await asyncio.sleep(REBIND_S)


async def _describe(request: web.Request) -> web.Response:
    return _json(openapi.document().encode())


@web.middleware
async def _refusals(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except RefusedError as refusal:
        return _refuse(refusal.code, refusal.message)
    except web.HTTPNotFound:
        return _refuse("not_found", "There is no such path: /openapi.json lists them.")
    except web.HTTPMethodNotAllowed as error:
        allowed = ", ".join(sorted(error.allowed_methods))
        response = _refuse("wrong_method", f"That path takes only {allowed}.")
        response.headers["Allow"] = allowed
        return response
    except Exception:
        _log.exception("a request failed")
        return _refuse("internal_error", "The request failed: the table's log has the cause.")


def _refuse(code: str, message: str) -> web.Response:
    response = _json(encode(Refusal(code, message)), STATUS_OF.get(code, 500))
    if response.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    elif response.status >= 500:
        response.headers["Retry-After"] = "1"
    return response


def _json(body: bytes, status: int = 200) -> web.Response:
    return web.Response(body=body, status=status, content_type="application/json", headers=_HEADERS)
