"""The question before a new shoe, which takes the id of its set of decks."""

from string import ascii_uppercase
from typing import Final

from croupier.locales.phrases import Phrase, Plural
from croupier.screens.buttons import Face
from croupier.screens.console.menus import Action, Decks, Menu, back
from croupier.screens.console.situation import Situation
from croupier.screens.keypad import ENTER
from croupier.table.commands import MAX_DECKS_ID, NewShoe

_UNFINISHED: Final = Plural(
    "This shoe is not finished: {count} card is left. Change it all the same?",
    "This shoe is not finished: {count} cards are left. Change it all the same?",
)
_UNTYPED: Final = Phrase("If the decks have an id, type it.")
_TYPED: Final = Phrase("Id of the decks: {decks}")


def decks_menu(now: Situation, decks: Decks) -> Menu:
    typed, say = decks.typed, now.say

    def typing(key: str) -> Action:
        return Action(Face(key=key), Decks((typed + key)[:MAX_DECKS_ID]))

    row = [typing(digit)._replace(face=Face(digit, digit)) for digit in "1234567890"]
    row.append(Action(Face(say(Phrase("Erase")), "-"), Decks(typed[:-1]) if typed else None))
    if known := now.recall.decks:
        following = known[(known.index(typed) + 1) % len(known)] if typed in known else known[0]
        row.append(Action(Face(following, "+", "card"), Decks(following)))
    lines = [] if now.shoe_spent else [say(_UNFINISHED, count=now.view.cards_left)]
    lines.append(say(_TYPED if typed else _UNTYPED, decks=typed))
    label = say(Phrase("New shoe: {decks}") if typed else Phrase("Yes, a new shoe"), decks=typed)
    return Menu(
        tuple(row),
        back(now.language),
        Action(Face(label, ENTER, "main"), NewShoe(typed or None)),
        prompt="\n".join(lines),
        letters=tuple(map(typing, ascii_uppercase)),
    )
