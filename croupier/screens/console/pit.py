"""The croupier's dealings with the pit: a quiet call, and saying that its message is read."""

from typing import Final

from croupier.locales.phrases import Phrase
from croupier.screens.buttons import Face
from croupier.screens.console.menus import Action, Menu, back
from croupier.screens.console.situation import Situation
from croupier.screens.keypad import ENTER
from croupier.table.commands import DismissMessage, QuietCall
from croupier.table.state import SignalReason

REASONS: Final[dict[SignalReason, Phrase]] = {
    "relief": Phrase("I need relief"),
    "cards": Phrase("About the cards"),
    "reader": Phrase("About the reader"),
    "player": Phrase("About a player"),
    "other": Phrase("Something else"),
}

_WHY: Final = Phrase("Call the supervisor quietly: play goes on. What about?")
_READ_OR_WHY: Final = Phrase("Enter says that you have read the message. Or call quietly:")


def pit_menu(now: Situation) -> Menu:
    row = tuple(
        Action(Face(now.say(label), str(key)), QuietCall(reason))
        for key, (reason, label) in enumerate(REASONS.items(), 1)
    )
    if now.view.message is None:
        return Menu(row, back(now.language), prompt=now.say(_WHY))
    read = Action(Face(now.say(Phrase("Message read")), ENTER, "main"), DismissMessage())
    return Menu(row, back(now.language), read, prompt=now.say(_READ_OR_WHY))
