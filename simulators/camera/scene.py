"""What lies on the table, as the feed tells it to a watcher."""

import asyncio
import contextlib
import json
from typing import Any, Final, NamedTuple, NoReturn

import aiohttp

from croupier.folder import Folder
from croupier.game.cards import Card

RETRY_S: Final = 0.25


class Scene(NamedTuple):
    coup: int = 0
    black: tuple[Card, ...] = ()
    red: tuple[Card, ...] = ()

    def after(self, message: dict[str, Any]) -> "Scene":
        """The cards of a finished coup stay until the next one opens."""
        match message["type"]:
            case "state" | "cards":
                return Scene(message["coup"], tuple(message["black"]), tuple(message["red"]))
            case "betting_opened":
                return Scene(message["coup"])
            case "void" if message["coup"] == self.coup:
                return Scene(self.coup)
        return self


class Watcher:
    def __init__(self) -> None:
        self.scene = Scene()

    async def follow(self, folder: Folder) -> NoReturn:
        """While the table is away the cards stay where they are."""
        async with aiohttp.ClientSession() as session:
            while True:
                if gateway := folder.address_of("gateway"):
                    with contextlib.suppress(aiohttp.ClientError, OSError):
                        await self._listen(session, f"ws://{gateway}/feed")
                await asyncio.sleep(RETRY_S)

    async def _listen(self, session: aiohttp.ClientSession, feed: str) -> None:
        async with session.ws_connect(feed) as socket:
            await socket.send_json({"type": "hello"})
            async for frame in socket:
                if frame.type is aiohttp.WSMsgType.TEXT:
                    self.scene = self.scene.after(json.loads(frame.data))
