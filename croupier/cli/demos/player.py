"""The demo's own player: a WebSocket client like any other, which reports the results it gets."""

import asyncio
import contextlib
import json
from collections.abc import AsyncGenerator
from typing import Any, Final

import aiohttp

from croupier.wire.address import Address

RETRY_S: Final = 0.05


async def feed(gateway: Address, token: str) -> AsyncGenerator[dict[str, Any], None]:
    """Every message for a player. It waits for the gateway, and resumes if it is cut off."""
    hello: dict[str, object] = {"type": "hello", "token": token}
    async with aiohttp.ClientSession() as session:
        while True:
            with contextlib.suppress(aiohttp.ClientError, ConnectionResetError):
                async with session.ws_connect(f"ws://{gateway}/feed") as socket:
                    await socket.send_json(hello)
                    async for frame in socket:
                        if frame.type is aiohttp.WSMsgType.TEXT:
                            message = json.loads(frame.data)
                            if "seq" in message:
                                hello["after"] = message["seq"]
                            yield message
            await asyncio.sleep(RETRY_S)


def describe(result: dict[str, Any]) -> str:
    black, red = (f"{result[f'{row}_total']} ({' '.join(result[row])})" for row in ("black", "red"))
    return f"Coup {result['coup']}: Black {black}, Red {red}. {result['call']}."
