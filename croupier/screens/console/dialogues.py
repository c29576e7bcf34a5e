"""The menu of any moment: the usual keys, or those of the question that is open."""

from croupier.screens.console.actions import corner, usual_menu
from croupier.screens.console.decks import decks_menu
from croupier.screens.console.keying import keying_menu
from croupier.screens.console.menus import Decks, Keying, Menu
from croupier.screens.console.pit import pit_menu
from croupier.screens.console.questions import question_menu
from croupier.screens.console.situation import Situation


def menu_for(now: Situation) -> Menu:
    match now.asking:
        case None:
            return usual_menu(now)
        case Keying():
            menu = keying_menu(now, now.asking)
        case Decks():
            menu = decks_menu(now, now.asking)
        case "pit?":
            menu = pit_menu(now)
        case _:
            menu = question_menu(now, now.asking)
    return menu._replace(corner=corner(now, usable=False))


def is_overtaken(before: Situation, now: Situation) -> bool:
    """Whether the table has moved on from the question that is open."""
    if now.asking is None:
        return False
    if isinstance(now.asking, Keying):
        return not now.can("card")
    if now.asking == "pit?":
        # Cards may go on coming. But a hold needs its keys, and Enter reads only what was seen.
        facts = [(each.view.holds, each.view.message) for each in (before, now)]
        return facts[0] != facts[1] or bool(now.trouble)
    return now.view.step != before.view.step or bool(now.trouble)
