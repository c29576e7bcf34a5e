"""`probe --make-map`: asking for each card, and keeping what is learned."""

from collections.abc import Callable
from pathlib import Path

from croupier.cli.probe.session import Session
from croupier.errors import CroupierError
from drivers.code_map import format_code_map, load_code_map
from drivers.codes import CUT, DECK
from drivers.map_making import MapMaker


def start_map(path: Path, *, unique_codes: bool, resume: bool) -> MapMaker:
    learned = load_code_map(_draft(path)) if resume else {}
    maker = MapMaker(unique_codes=unique_codes, learned=learned)
    if maker.is_whole or tuple(learned.values()) != maker.cards[: len(learned)]:
        raise CroupierError(f"{_draft(path)} is not the start of this map: leave --resume out.")
    return maker


def make_map(session: Session, maker: MapMaker, path: Path, say: Callable[[str], None]) -> None:
    """The map is written as soon as it is whole. Raises CroupierError if it is not, or is wrong."""
    decks = len(maker.cards) // len(DECK)
    which = "one deck," if decks == 1 else f"all {decks} decks, one after another, each"
    say(f"Scan {which} ace to king of spades, then hearts, diamonds and clubs.")
    written = len(maker.code_map)
    for reading in session.readings():
        was_checking = maker.is_checking
        if reading.kind in ("online", "offline", "notice"):
            say(reading.detail)
            if reading.kind == "online":
                say(_prompt(maker))
            continue
        if (answer := maker.take(reading)) is None:
            continue
        say(answer)
        if len(maker.code_map) > written:
            written = len(maker.code_map)
            _draft(path).write_text(format_code_map(maker.code_map), encoding="utf-8")
            if maker.is_whole:
                _draft(path).replace(path)
                say(f"Wrote {written} codes to {path}.")
        if maker.wanted is None:
            say(f"All {len(maker.cards)} cards agree with the map.")
            return
        if maker.is_checking and not was_checking:
            say("To check the map, scan the same cards again. Or press Ctrl-C: the map is kept.")
            if not maker.checked:  # A script that made a map has nobody to offer this to.
                session.end_with_input()
        say(_prompt(maker))
    _refuse_unless_sound(maker, path)


def _refuse_unless_sound(maker: MapMaker, path: Path) -> None:
    if maker.mismatch:
        raise CroupierError(f"{maker.mismatch} {path} is kept, but do not deal with it unchecked.")
    if not maker.is_whole:
        kept = f" They are kept in {_draft(path)}: add --resume to go on." * bool(maker.code_map)
        raise CroupierError(
            f"Only {len(maker.code_map)} of {len(maker.cards)} cards were scanned, "
            f"so no map was written.{kept}"
        )


def _prompt(maker: MapMaker) -> str:
    if maker.wanted == CUT:
        return "Scan the cut card. If it has no code, press Ctrl-C, or scan AS to check the map."
    deck = f" of deck {maker.position // len(DECK) + 1}" * (len(maker.cards) > len(DECK))
    return f"Scan {maker.wanted}{deck}."


def _draft(path: Path) -> Path:
    return path.with_name(f"{path.name}.part")
