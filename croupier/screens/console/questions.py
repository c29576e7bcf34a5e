"""What the console asks before a command that cannot be taken back."""

from typing import Final

from croupier.screens.buttons import Face
from croupier.screens.console.menus import GO_BACK, Action, Menu, Question, back
from croupier.screens.console.situation import Situation
from croupier.screens.keypad import ENTER
from croupier.screens.phrases import Phrase
from croupier.table import commands as cmd

_QUESTIONS: Final[dict[Question, tuple[Phrase, dict[str, tuple[Phrase, cmd.Command]]]]] = {
    "new-shoe?": (
        Phrase(
            "This shoe is not finished: {left} cards are left. Change it all the same?",
            "Ce sabot n’est pas fini : il reste {left} cartes. Le changer quand même ?",
        ),
        {ENTER: (Phrase("Yes, a new shoe", "Oui, un nouveau sabot"), cmd.NewShoe())},
    ),
    "cancel?": (
        Phrase(
            "Cancel coup {coup}, and return every stake?",
            "Annuler le coup {coup} et rendre toutes les mises ?",
        ),
        {ENTER: (Phrase("Yes, cancel it", "Oui, l’annuler"), cmd.Cancel())},
    ),
    "prove?": (
        Phrase(
            "Proving ends the shoe in use. Which cards will you scan?",
            "La vérification met fin au sabot. Quelles cartes allez-vous passer ?",
        ),
        {
            "4": (Phrase("All six decks", "Les six jeux"), cmd.Prove("full")),
            "5": (Phrase("The rest of this shoe", "Le reste de ce sabot"), cmd.Prove("rest")),
        },
    ),
}


def question_menu(now: Situation, question: Question) -> Menu:
    prompt, answers = _QUESTIONS[question]
    row = (Action(Face(now.say(label), key, "main"), do) for key, (label, do) in answers.items())
    text = now.say(prompt, left=now.view.cards_left, coup=now.view.coup)
    return Menu(tuple(row), (back(now.say(GO_BACK)),), prompt=text)
