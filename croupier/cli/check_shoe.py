"""`croupier check-shoe`: a player's own check of a finished virtual shoe."""

import asyncio
import hashlib
import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Final
from urllib.parse import parse_qs, urlencode, urlsplit, urlunsplit

import msgspec
import typer

from croupier.errors import CroupierError
from croupier.game.cards import DECK, DECKS, Card
from croupier.game.coup import Coup, lay_out
from croupier.wire.queries.replies import CoupRecord, Revelation
from drivers.text import read_text

MAX_BYTES: Final = 1024 * 1024
TIMEOUT_S: Final = 15
FEED_SCHEMES: Final = {"http": "ws", "https": "wss", "ws": "ws", "wss": "wss"}


def run(
    source: Annotated[
        str, typer.Argument(help="The address of the table's page, or a shoe saved from that page.")
    ],
    shoe: Annotated[
        int | None, typer.Option(min=1, help="The shoe's number. By default, the last that ended.")
    ] = None,
    commitment: Annotated[
        str | None, typer.Option(help="The commitment that you noted before the shoe was dealt.")
    ] = None,
) -> None:
    """Check a timed table's finished shoe against its commitment, and its coups against it."""
    noted = None if commitment is None else _read_commitment(commitment)
    opened = _load(source.strip(), shoe)
    _check_commitment(opened, noted)
    _check_decks(opened)
    _check_order(opened)
    _report(opened, noted is not None)


def _read_commitment(text: str) -> str:
    digits = "".join(text.split()).lower()
    if not re.fullmatch(r"[0-9a-f]{64}", digits):
        raise typer.BadParameter("it is 64 hexadecimal digits.", param_hint="--commitment")
    return digits


def _load(source: str, shoe: int | None) -> Revelation:
    is_address = "://" in source or re.match(r"[^/\\]+:\d+($|[/?#])", source)
    found = asyncio.run(_ask(feed_url(source), shoe)) if is_address else _read(Path(source))
    try:
        opened = msgspec.convert(found, Revelation)
    except msgspec.ValidationError as error:
        raise CroupierError(f"That is not a finished shoe: {error}.") from None
    if shoe not in (None, opened.shoe):
        raise CroupierError(f"That is shoe {opened.shoe}, not shoe {shoe}.")
    return opened


def _read(path: Path) -> Any:
    try:
        return msgspec.json.decode(read_text(path, pipe_ok=True))
    except (msgspec.DecodeError, RecursionError) as error:
        raise CroupierError(f"{path} is not a shoe saved from the page: {error}.") from None


def feed_url(address: str) -> str:
    """The feed behind any of a gateway's pages. A token in the address is left out."""
    try:
        parts = urlsplit(address if "://" in address else f"http://{address}")
        scheme = FEED_SCHEMES[parts.scheme]
    except (KeyError, ValueError):
        raise CroupierError("Give an address that starts with http:// or https://.") from None
    folder = re.sub(r"/(feed|lobby|overlay)?$", "", parts.path)
    query = urlencode({"table": parse_qs(parts.query).get("table", [])}, doseq=True)
    return urlunsplit((scheme, parts.netloc, f"{folder}/feed", query, ""))


async def _ask(url: str, shoe: int | None) -> Any:
    import aiohttp

    query = {"type": "query", "id": 1, "query": {"ask": "revealed_shoe", "shoe": shoe}}
    try:
        async with (
            asyncio.timeout(TIMEOUT_S),
            aiohttp.ClientSession() as session,
            session.ws_connect(url, max_msg_size=MAX_BYTES) as feed,
        ):
            await feed.send_json({"type": "hello"})
            while True:
                match await feed.receive_json():
                    case {"type": "state"}:
                        await feed.send_json(query)
                    case {"type": "answer", "ok": True, "data": data}:
                        return data
                    case {"type": "answer" | "refused", "message": message}:
                        raise CroupierError(f"The table gave no shoe: {_printable(message)}")
    except TimeoutError:
        raise CroupierError(f"{url} did not answer within {TIMEOUT_S} s.") from None
    except aiohttp.WSServerHandshakeError as error:
        raise CroupierError(
            f"{url} is not a table's feed (HTTP {error.status}). "
            "Give the page's whole address, with its ?table= if it has one."
        ) from None
    except (aiohttp.ClientError, TypeError, ValueError) as error:
        raise CroupierError(f"{url} could not be read: {error}.") from None


def _printable(text: object) -> str:
    """What a gateway says must not steer the player's terminal."""
    return "".join(letter for letter in str(text)[:300] if letter.isprintable())


def _failure(opened: Revelation, why: str) -> CroupierError:
    return CroupierError(f"Shoe {opened.shoe} fails the check: {why}.")


def _check_commitment(opened: Revelation, noted: str | None) -> None:
    digest = hashlib.sha256(f"{opened.salt}:{' '.join(opened.cards)}".encode()).hexdigest()
    if digest != opened.commitment:
        raise _failure(opened, f"its salt and cards give {digest}, which is not its commitment")
    if noted not in (None, digest):
        raise _failure(opened, f"its commitment is {digest}, not the one that you noted")


def _check_decks(opened: Revelation) -> None:
    if Counter(opened.cards) != Counter(DECK * DECKS):
        raise _failure(opened, f"its {len(opened.cards)} cards are not {DECKS} whole decks")


def _check_order(opened: Revelation) -> None:
    # A void coup burned anything from no card to a whole coup, so several places may come next.
    places = {0}
    for index, record in enumerate(opened.coups):
        if index and record.coup <= opened.coups[index - 1].coup:
            raise _failure(opened, f"coup {record.coup} is listed out of order")
        due = {place: lay_out(opened.cards[place:]) for place in places}
        if record.status == "void":
            places = {at + n for at, coup in due.items() for n in range(len(coup.cards) + 1)}
            continue
        places = {at + len(coup.cards) for at, coup in due.items() if _is_same(record, coup)}
        if not places:
            how = ", as corrected," if record.revision > 1 else ""
            raise _failure(opened, f"coup {record.coup}{how} is not what the next cards give")


def _is_same(record: CoupRecord, coup: Coup) -> bool:
    rows: tuple[tuple[Card, ...], ...] = (record.black, record.red)
    outcome = (record.black_total, record.red_total, record.winner, record.colour)
    return coup.is_complete and rows == (coup.black, coup.red) and outcome == coup.outcome


def _report(opened: Revelation, was_noted: bool) -> None:
    dealt = [record.coup for record in opened.coups if record.status == "confirmed"]
    void = [str(record.coup) for record in opened.coups if record.status == "void"]
    print(f"Shoe {opened.shoe} passes the check.")
    print(f"Its {DECKS} whole decks and its salt give the commitment {opened.commitment}.")
    if dealt:
        print(f"Coups dealt from it in order: {len(dealt)}, from {dealt[0]} to {dealt[-1]}.")
    else:
        print("No confirmed coup is listed for it.")
    if void:
        print(f"Void coups, whose cards were passed over: {', '.join(void)}.")
    if was_noted:
        print("That is the commitment that you noted.")
    else:
        print("Compare that commitment with the one shown before the deal, or give --commitment.")
