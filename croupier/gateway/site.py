"""The routes of the players' port."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Final

from aiohttp import web

from croupier.gateway.bounds import Bounds
from croupier.gateway.catalogues import catalogues_script
from croupier.gateway.pages import MEDIA_TYPES, SAFETY, Asset, content_policy, load_assets
from croupier.gateway.sockets import Sockets
from croupier.gateway.table_session import TableSession
from croupier.locales import ENGLISH
from croupier.wire.link import encode

FRESH: Final = SAFETY | {"Cache-Control": "no-store"}


class Site:
    def __init__(self, sessions: Sequence[TableSession], bounds: Bounds) -> None:
        self.sessions: Mapping[str, TableSession] = {session.table: session for session in sessions}
        self.bounds = bounds
        self.sockets = Sockets(bounds)
        self._assets = load_assets()
        self._pages: dict[tuple[str, str], Asset] = {}

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/feed", self._feed, allow_head=False),
            web.get("/", self._front),
            web.get("/overlay", self._overlay),
            web.get("/lobby", self._lobby),
            web.get("/static/catalogues.js", self._words),
            web.get("/static/{name:.+}", self._static),
            web.get("/tables", self._tables),
            *self.probes(),
        ]

    def probes(self) -> list[web.RouteDef]:
        return [web.get("/healthz", self._health), web.get("/readyz", self._readiness)]

    async def _feed(self, request: web.Request) -> web.StreamResponse:
        return await self.sockets.serve(request, self._chosen(request))

    async def _front(self, request: web.Request) -> web.Response:
        if len(self.sessions) > 1 and not request.query.get("table"):
            return await self._lobby(request)
        return self._page(request, "index.html", [self._chosen(request)])

    async def _overlay(self, request: web.Request) -> web.Response:
        return self._page(request, "overlay.html", [self._chosen(request)])

    async def _lobby(self, request: web.Request) -> web.Response:
        return self._page(request, "lobby.html", self.sessions.values())

    async def _static(self, request: web.Request) -> web.Response:
        if (name := request.match_info["name"]) not in self._assets:
            raise web.HTTPNotFound(headers=FRESH)
        return self._assets[name].respond(request, content_policy())

    async def _words(self, request: web.Request) -> web.Response:
        return (await asyncio.shield(self._catalogues)).respond(request, content_policy())

    @cached_property
    def _catalogues(self) -> asyncio.Task[Asset]:
        """Babel is slow to load, so it waits for the first visitor and has its own thread."""
        return asyncio.create_task(
            asyncio.to_thread(lambda: Asset(catalogues_script(), MEDIA_TYPES["js"]))
        )

    async def _tables(self, request: web.Request) -> web.Response:
        return _json(
            [
                session.cached.listing(online=session.ready)
                for session in self.sessions.values()
                if session.known.is_set()
            ]
        )

    async def _health(self, request: web.Request) -> web.Response:
        return _json({"ok": True})

    async def _readiness(self, request: web.Request) -> web.Response:
        """Ready while any table can be played: one table's fault must not take the others away."""
        tables = {
            table: "ready" if session.ready else "stopped" if session.online else "cut_off"
            for table, session in self.sessions.items()
        }
        ready = "ready" in tables.values()
        return _json({"ok": ready, "tables": tables}, status=200 if ready else 503)

    def _chosen(self, request: web.Request) -> TableSession:
        if not (table := request.query.get("table")):
            if len(self.sessions) == 1:
                return next(iter(self.sessions.values()))
            text = "This gateway serves several tables: choose one with ?table=ID.\n"
            raise web.HTTPBadRequest(text=text, headers=FRESH)
        if table not in self.sessions:
            raise web.HTTPNotFound(text="This gateway has no such table.\n", headers=FRESH)
        return self.sessions[table]

    def _page(self, request: web.Request, name: str, of: Iterable[TableSession]) -> web.Response:
        """A table that has never answered has no say, so it cannot keep a lobby out of a frame."""
        infos = [session.cached.info for session in of if session.known.is_set()]
        language = infos[0].language if infos else ENGLISH
        if (name, language) not in self._pages:
            self._pages[name, language] = self._assets[name].in_language(language)
        watching = infos[0] if infos and name == "index.html" else None
        policy = content_policy(*infos, watching=watching)
        return self._pages[name, language].respond(request, policy)


def _json(value: object, status: int = 200) -> web.Response:
    return web.Response(
        body=encode(value), status=status, content_type="application/json", headers=FRESH
    )
