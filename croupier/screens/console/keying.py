"""Keying in a card. Its suit was the first press; here are its rank, and then its place."""

from typing import Final

from croupier.game.cards import RANKS, UNREAD
from croupier.screens.buttons import Face
from croupier.screens.cards import card_name
from croupier.screens.console.menus import GO_BACK, Action, Keying, Menu, back
from croupier.screens.console.situation import Situation
from croupier.screens.keypad import ENTER
from croupier.screens.phrases import Phrase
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


def keying_menu(now: Situation, keying: Keying) -> Menu:
    if keying.rank:
        return _place_menu(now, keying)
    ranks = (
        Action(Face("", key, "plain", rank + keying.suit), Keying(keying.suit, rank), rank)
        for key, rank in zip(KEYS, RANKS, strict=True)
    )
    return Menu(tuple(ranks), (back(now.say(GO_BACK)),), prompt=now.say(_WHICH))


def _place_menu(now: Situation, keying: Keying) -> Menu:
    view, card = now.view, keying.rank + keying.suit
    dealing = view.phase in ("dealing", "dealt")
    cards = [place.card for place in view.felt if place.doubt != "repeat"] if dealing else []
    places = [(Face(now.say(_BEFORE), picture=each), at) for at, each in enumerate(cards, 1)]
    if any(place.card == UNREAD for place in view.felt + view.strays):
        prompt, label = _WHERE_UNREAD if cards else _RECORD, _UNREAD
        places += [(Face(now.say(_LAST)), len(cards) + 1)] if dealing else []
    elif cards:
        prompt, label = _WHERE, _LAST
    else:
        prompt, label = _RECORD if dealing or view.proving else _RECORD_STRAY, _YES
    pages = -(-len(places) // len(KEYS))
    shown = places[keying.page % max(pages, 1) * len(KEYS) :]
    row = [
        Action(face._replace(key=key), KeyCard(card, at))
        for key, (face, at) in zip(KEYS, shown, strict=False)
    ]
    if pages > 1:
        row.append(Action(Face(now.say(_MORE), MORE_KEY), keying._replace(page=keying.page + 1)))
    main = (
        back(now.say(GO_BACK), Keying(keying.suit)),
        Action(Face(now.say(label), ENTER, "main"), KeyCard(card)),
    )
    return Menu(tuple(row), main, prompt=now.say(prompt, card=card_name(card)))
