"""`croupier-sim casino`."""

import asyncio
import json
import re
from typing import Annotated, Final

import typer

from croupier.child import until_signalled
from croupier.errors import CroupierError
from croupier.wire.address import Address
from simulators.casino.lobby import Lobby
from simulators.casino.server import LOOPBACK, WALLET_PATH, listening, wallet_app
from simulators.casino.wallet import Wallet

PLAYERS: Final = ("ann:EUR:1000", "ben:EUR:5", "kenji:JPY:100000")


def run(
    table: Annotated[
        list[str] | None,
        typer.Option(metavar="ID=URL", help="A table to launch, and its operator's port."),
    ] = None,
    listen: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Of the page and the wallet.")
    ] = f"{LOOPBACK}:8060",
    casino_id: Annotated[str, typer.Option("--id", help="As in the tables' settings.")] = "sim",
    secret: Annotated[
        str, typer.Option(envvar="CROUPIER_CASINO_SECRET", help="As in the tables' settings.")
    ] = "play money only",
    player: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME:CURRENCY:SUM", help=f"If not {', '.join(PLAYERS)}."),
    ] = None,
) -> None:
    """Be a casino: a strict wallet, and a page that frames the game and has switches for faults.

    Prints its addresses as JSON, and its books when it is stopped.
    Exits 1 if a table broke the protocol.
    """
    try:
        address = Address.parse(listen)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--listen") from None
    wallet = Wallet(secret)
    for each in player or PLAYERS:
        name, currency, units = _parts(
            r"(.+):([A-Z]{3}):([0-9]{1,12})", each, "--player", PLAYERS[0]
        )
        wallet.ledger.deposit(name, currency, int(units) * 100)
    example = f"table-1=http://{LOOPBACK}:8050"
    tables = [_parts(r"([^=]+)=(https?://\S+)", each, "--table", example) for each in table or ()]
    lobby = Lobby(casino_id, wallet, {each[0]: each[1] for each in tables})
    asyncio.run(until_signalled(_serve(wallet, lobby, address)))
    ledger = wallet.ledger
    still_open = [each.id for each in ledger.open_rounds()]
    print(
        json.dumps({"rounds": len(ledger.rounds), "open": still_open, "breaches": ledger.breaches})
    )
    if ledger.breaches:
        raise CroupierError(f"The protocol was broken. {ledger.breaches[0]}.")


def _parts(pattern: str, text: str, option: str, example: str) -> tuple[str, ...]:
    if match := re.fullmatch(pattern, text):
        return match.groups()
    raise typer.BadParameter(f"{text!r} is not like {example}", param_hint=option)


async def _serve(wallet: Wallet, lobby: Lobby, address: Address) -> None:
    app = wallet_app(wallet)
    app.add_routes(lobby.routes())
    try:
        async with listening(app, *address) as port:
            origin = f"http://{address._replace(port=port).reachable()}"
            print(json.dumps({"page": f"{origin}/", "wallet": origin + WALLET_PATH}), flush=True)
            await asyncio.Event().wait()
    except OSError as error:
        raise CroupierError(f"The casino cannot listen on {address}: {error.strerror}.") from None
