"""Keying in a card. Its suit was the first press; here are its rank, and then its place."""

from collections.abc import Sequence
from typing import Final

from croupier.game.cards import RANKS, UNREAD, Card, card_name
from croupier.game.coup import Row, lay_out
from croupier.locales.bet_names import bet_name
from croupier.locales.phrases import Phrase, Plural
from croupier.screens.buttons import Face, Result
from croupier.screens.console.menus import Action, Keying, Menu, PlaceRow, back
from croupier.screens.console.situation import Situation
from croupier.screens.keypad import ENTER
from croupier.screens.rows import ROW_NAMES, TIE, split_rows
from croupier.table.commands import KeyCard

KEYS: Final = "1234567890/*-"
"""For the thirteen ranks, and for thirteen places at a time."""
MORE_KEY: Final = "+"

_WHICH: Final = Phrase("Which card?")
_WHERE: Final = Phrase(
    "Where does {card} go? If it was not the last drawn, pick the card that followed it."
)
_WHERE_UNREAD: Final = Phrase("Is {card} the unread card? If not, pick the card that followed it.")
_RECORD: Final = Phrase("Record {card}?")
_RECORD_STRAY: Final = Phrase("No coup is being dealt. Record {card} as a stray card?")
_BEFORE: Final = Phrase("before")
_LAST: Final = Phrase("At the end")
_UNREAD: Final = Phrase("The unread card")
_YES: Final = Phrase("Record it")
_MORE: Final = Phrase("More")
_OVER: Final = Plural("{count} extra", "{count} extra")


def keying_menu(now: Situation, keying: Keying) -> Menu:
    if keying.rank:
        return _place_menu(now, keying)
    ranks = (
        Action(Face("", key, "plain", rank + keying.suit), Keying(keying.suit, rank), rank)
        for key, rank in zip(KEYS, RANKS, strict=True)
    )
    return Menu(tuple(ranks), back(now.language), prompt=now.say(_WHICH))


def _place_menu(now: Situation, keying: Keying) -> Menu:
    view, card = now.view, keying.rank + keying.suit
    dealing = view.phase in ("dealing", "dealt")
    cards = [place.card for place in view.felt if place.doubt != "repeat"] if dealing else []
    unread = any(place.card == UNREAD for place in now.places)
    if cards:
        prompt = _WHERE_UNREAD if unread else _WHERE
    else:
        prompt = _RECORD if dealing or unread or view.proving or view.burn_due else _RECORD_STRAY
    at = cards.index(UNREAD) if UNREAD in cards else len(cards)
    result = _result(now, [*cards[:at], card, *cards[at + 1 :]]) if cards else None
    label = now.say(_UNREAD if unread else _LAST if cards else _YES)
    return Menu(
        (),
        back(now.language, Keying(keying.suit)),
        Action(Face(label, ENTER, "main", result=result), KeyCard(card)),
        prompt=now.say(prompt, card=card_name(card)),
        places=_place_rows(now, keying, cards) if cards else (),
    )


def _place_rows(now: Situation, keying: Keying, cards: list[Card]) -> tuple[PlaceRow, ...]:
    view, card = now.view, keying.rank + keying.suit
    black, _ = split_rows([place for place in view.felt if place.doubt != "repeat"])
    faces = [Face(now.say(_BEFORE), picture=each) for each in cards]
    faces += [Face(now.say(_LAST))] * (UNREAD in cards)
    in_black = len(black) if view.row_in_play != "black" else len(faces)
    pages = -(-len(faces) // len(KEYS))
    first = keying.page % pages * len(KEYS)
    keys = dict(enumerate(KEYS, first))

    def place(index: int) -> Action:
        result = _result(now, [*cards[:index], card, *cards[index:]])
        face = faces[index]._replace(key=keys.get(index, ""), result=result)
        return Action(face, KeyCard(card, index + 1) if index in keys else None)

    spans: dict[Row, range] = {"black": range(in_black), "red": range(in_black, len(faces))}
    # A row that fits is shown whole, dimmed where its places have their keys on another page.
    rows = {
        row: [place(index) for index in span if index in keys or len(span) <= len(KEYS)]
        for row, span in spans.items()
    }
    if pages > 1:
        more = Action(Face(now.say(_MORE), MORE_KEY), keying._replace(page=keying.page + 1))
        rows["red" if rows["red"] else "black"].append(more)
    return (
        PlaceRow("black", view.black_total, tuple(rows["black"])),
        PlaceRow("red", view.red_total, tuple(rows["red"])),
    )


def _result(now: Situation, cards: Sequence[Card]) -> Result:
    """What the coup would come to, as far as its first unread card."""
    known = cards[: cards.index(UNREAD)] if UNREAD in cards else cards
    coup = lay_out(known)
    if not coup.is_complete:
        open_end = "?" if UNREAD in cards else "…"
        in_black = coup.row_in_play == "black"
        totals = f"{coup.black_total}" + ("" if in_black else f"–{coup.red_total}")
        return Result(totals + open_end)
    outcome, over = coup.outcome, len(cards) - len(coup.cards)
    name = TIE if outcome.winner == "tie" else ROW_NAMES[outcome.winner]
    return Result(
        f"{coup.black_total}–{coup.red_total}",
        outcome.winner,
        now.say(name),
        bet_name(outcome.colour, now.language) if outcome.colour else "",
        now.say(_OVER, count=over) if over else "",
    )
