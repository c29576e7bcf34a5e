"""What the console asks before a command that is easy to regret."""

from typing import Final

from croupier.screens.buttons import Face
from croupier.screens.cards import card_name
from croupier.screens.console.menus import GO_BACK, Action, Menu, Question, back
from croupier.screens.console.situation import Situation
from croupier.screens.keypad import ENTER
from croupier.screens.phrases import Phrase, Plural
from croupier.table import commands as cmd

_QUESTIONS: Final[dict[Question, tuple[Phrase, dict[str, tuple[Phrase, cmd.Command]]]]] = {
    "new-shoe?": (
        Plural(
            "This shoe is not finished: {count} card is left. Change it all the same?",
            "This shoe is not finished: {count} cards are left. Change it all the same?",
        ),
        {ENTER: (Phrase("Yes, a new shoe"), cmd.NewShoe())},
    ),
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
    prompt, answers = _QUESTIONS[question]
    row = (Action(Face(now.say(label), key, "main"), do) for key, (label, do) in answers.items())
    move = now.view.rescan
    moving = {"card": card_name(move.card), "at": move.at, "into": move.into} if move else {}
    text = now.say(prompt, count=now.view.cards_left, coup=now.view.coup, **moving)
    return Menu(tuple(row), (back(now.say(GO_BACK)),), prompt=text)
