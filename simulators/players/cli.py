"""`croupier-sim players`."""

import asyncio
import contextlib
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Final

import aiohttp
import typer
from yarl import URL

from croupier.auth.tokens import sign_token
from croupier.child import first_to_end, raise_file_limit, until_signalled
from croupier.cli.pin import read_pin
from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.gateway.serving import SPARE_FILES
from croupier.link.staff import signed_in
from croupier.link.target import find_table
from croupier.settings import load_settings
from croupier.table.commands import Transfer
from simulators.players.player import RETRY_S, Player

PATIENCE_S: Final = 30
TOKEN_LIFETIME_S: Final = 30 * 24 * 3600


def run(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="A running table's folder.")],
    count: Annotated[int, typer.Option(min=1, max=100_000, help="How many players.")] = 5,
    seed: Annotated[int, typer.Option(help="The same seed gives the same bets.")] = 1,
    coups: Annotated[int | None, typer.Option(min=1, help="Stop after this many coups.")] = None,
    supervisor: Annotated[
        str | None,
        typer.Option("--as", help="A supervisor, who funds the players. The PIN is as for `ctl`."),
    ] = None,
    fund: Annotated[
        int, typer.Option(min=1, max=10**12, help="The cents that --as gives each, once.")
    ] = 10_000_00,
    think: Annotated[
        float, typer.Option(min=0, max=600, help="Each bets within this many seconds.")
    ] = 2,
    chat: Annotated[
        float, typer.Option(min=0, max=1, help="The chance that each writes a line, at each coup.")
    ] = 0,
    gateway: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="Play through these gateways, not the table's own."),
    ] = None,
) -> None:
    """Seat players named sim-1, sim-2… who bet on every coup and check their balances.

    Prints a line of JSON when all are seated, and a tally at the end. Exits 1 if a check failed.
    """
    folder = Folder.existing(directory)
    table = load_settings(folder.settings).table.id
    feeds = [_feed(url, table) for url in gateway or [_own_gateway(folder)]]
    if raise_file_limit(count + SPARE_FILES) < count + SPARE_FILES:
        raise CroupierError(f"This process may not open {count} connections: raise `ulimit -n`.")
    key, names = folder.token_key.read_bytes(), [f"sim-{n}" for n in range(1, count + 1)]
    players = [
        Player(n, sign_token(key, n, table, TOKEN_LIFETIME_S), seed, think, chat) for n in names
    ]
    if supervisor is not None:
        asyncio.run(_fund(directory, supervisor, read_pin(), names, fund))
    asyncio.run(until_signalled(_play(players, feeds, coups)))
    faults = [fault for player in players for fault in player.faults]
    tally = sum((player.tally for player in players), Counter[str]())
    tally["coups"] = min(player.tally["coups"] for player in players)
    counts = {name: tally[name] for name in ("coups", "accepted", "refused", "resent", "settled")}
    print(json.dumps({"players": count, **counts, "faults": len(faults)}))
    if faults:
        raise CroupierError(f"{len(faults)} checks failed, the first because {faults[0]}.")


def _own_gateway(folder: Folder) -> str:
    if (address := folder.address_of("gateway")) is None:
        raise CroupierError(f"No table runs in {folder.path}: start it with `croupier serve`.")
    return str(address)


def _feed(gateway: str, table: str) -> str:
    with contextlib.suppress(ValueError):
        url = URL(gateway if "://" in gateway else f"ws://{gateway}")
        if url.host and url.scheme in ("ws", "wss", "http", "https"):
            path = url.path.rstrip("/").removesuffix("/feed") + "/feed"
            return str(url.with_path(path).with_query(table=table))
    raise typer.BadParameter(f"{gateway!r} is not a gateway's address", param_hint="--gateway")


async def _fund(directory: Path, name: str, pin: str, players: Sequence[str], cents: int) -> None:
    async with signed_in(find_table(str(directory)), name, pin) as staff:
        for player in players:
            reply = await staff.command(Transfer(f"fund-{player}-{cents}", player, cents))
            if not reply.ok:
                raise CroupierError(reply.message)


async def _play(players: Sequence[Player], feeds: Sequence[str], coups: int | None) -> None:
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        playing = []
        for number, player in enumerate(players):
            first = number % len(feeds)
            playing.append(player.play(session, [*feeds[first:], *feeds[:first]]))
        await first_to_end(_watch_over(players, feeds, coups), *playing)


async def _watch_over(players: Sequence[Player], feeds: Sequence[str], coups: int | None) -> None:
    try:
        for player in players:
            await asyncio.wait_for(player.seated.wait(), PATIENCE_S)
    except TimeoutError:
        raise CroupierError(f"No gateway at {', '.join(feeds)} seated the players.") from None
    print(json.dumps({"seated": len(players)}), flush=True)
    while coups is None or any(player.tally["coups"] < coups for player in players):  # noqa: ASYNC110
        await asyncio.sleep(RETRY_S)
    await asyncio.sleep(RETRY_S)  # The last `settled` follows its result.
