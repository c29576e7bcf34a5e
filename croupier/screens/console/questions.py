"""What the console asks before a command that is easy to regret."""

from typing import Final

from croupier.game.cards import card_name
from croupier.locales.phrases import Phrase
from croupier.screens.buttons import Face
from croupier.screens.console.menus import Action, Menu, Question, answers, back
from croupier.screens.console.situation import Situation
from croupier.screens.keypad import ENTER
from croupier.table import commands as cmd

_QUESTIONS: Final[dict[Question, tuple[Phrase, dict[str, tuple[Phrase, cmd.Command]]]]] = {
    "cancel?": (
        Phrase("Cancel coup {coup}, and return every stake?"),
        {ENTER: (Phrase("Yes, cancel it"), cmd.Cancel())},
    ),
    "rescan?": (
        Phrase("Is {card} the unread card? It will move from place {at} to place {into}."),
        {ENTER: (Phrase("Yes, move it"), cmd.Rescanned())},
    ),
    "prove?": (
        Phrase("Proving ends the shoe in use. Which cards will you scan?"),
        {
            "4": (Phrase("All six decks"), cmd.Prove("full")),
            "5": (Phrase("The rest of this shoe"), cmd.Prove("rest")),
        },
    ),
}


def question_menu(now: Situation, question: Question) -> Menu:
    prompt, offered = _QUESTIONS[question]
    keys = {k: Action(Face(now.say(label), k, "main"), do) for k, (label, do) in offered.items()}
    move = now.view.rescan
    moving = {"card": card_name(move.card), "at": move.at, "into": move.into} if move else {}
    text = now.say(prompt, coup=now.view.coup, **moving)
    main = keys.pop(ENTER, None)
    return Menu((), back(now.language), main, answers(*keys.values()), prompt=text)
