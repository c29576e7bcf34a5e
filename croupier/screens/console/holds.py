"""For each hold, what happened and how to clear it. They are dealt with one at a time."""

from typing import Final

from croupier.screens.console.situation import Situation
from croupier.screens.phrases import Phrase
from croupier.table.state import Hold
from croupier.wire.views import HoldView, StaffView

# A check may change which cards are strays, so it comes before any burning.
NAMES: Final[dict[Hold, Phrase]] = {
    "unread_card": Phrase("unread card", "carte non lue"),
    "suspected_repeat": Phrase("card read twice", "carte lue deux fois"),
    "impossible_card": Phrase("impossible card", "carte impossible"),
    "check_cards": Phrase("check the cards", "vérifier les cartes"),
    "stray_card": Phrase("stray card", "carte en trop"),
    "supervisor_called": Phrase("waiting for the supervisor", "attente du chef de table"),
}
_HAPPENED: Final = {
    "unread_card": Phrase("A card was not read", "Une carte n’a pas été lue"),
    "suspected_repeat": Phrase("Was this card read twice?", "Carte lue deux fois ?"),
    "seventh_copy": Phrase("Impossible card: a seventh copy", "Impossible : septième exemplaire"),
    "too_many": Phrase("Impossible card: the shoe is empty", "Impossible : le sabot est vide"),
    "check_cards": Phrase("Check the cards", "Vérifiez les cartes"),
    "restart": Phrase("The table was restarted", "La table a redémarré"),
    "link_lost": Phrase("The link to the shoe was lost", "Liaison au sabot coupée"),
    "corrupt": Phrase("The shoe sent a garbled message", "Message illisible du sabot"),
    "journal_stop": Phrase("The table had stopped", "La table s’était arrêtée"),
    "overflow": Phrase("The shoe sent too many cards", "Le sabot a envoyé trop de cartes"),
    "stray_card": Phrase("A card was drawn out of turn", "Carte tirée hors du coup"),
    "supervisor_called": Phrase("The supervisor is called", "Le chef de table est appelé"),
    "pause": Phrase("Paused by the supervisor", "Pause du chef de table"),
}
_STRAYS: Final = Phrase(
    "{count} cards were drawn out of turn", "{count} cartes tirées hors du coup"
)
_REMEDIES: Final[dict[Hold, Phrase]] = {
    "unread_card": Phrase(
        "Key it in, starting with its suit. Or scan it again and press 4. "
        "If no card left the shoe, press 5.",
        "Saisissez-la, enseigne d’abord. Ou repassez-la et appuyez sur 4. "
        "Si aucune carte n’est sortie, appuyez sur 5.",
    ),
    "suspected_repeat": Phrase(
        "If two of it came out, press 4 to count it. If only one did, press 5 to dismiss it.",
        "S’il en est sorti deux, appuyez sur 4 pour la compter. Sinon, sur 5 pour l’ignorer.",
    ),
    "impossible_card": Phrase(
        "Stop dealing. Only a supervisor can correct the coup or change the shoe: press 9 to call.",
        "Ne tirez plus. Seul le chef de table peut corriger ou changer de sabot : appuyez sur 9.",
    ),
    "check_cards": Phrase(
        "Compare the felt with this screen. Key in any card that is missing, then press 6.",
        "Comparez le tapis à cet écran. Saisissez toute carte qui manque, puis appuyez sur 6.",
    ),
    "stray_card": Phrase(
        "Show the players what was drawn, set it aside, and press 6 to burn it.",
        "Montrez aux joueurs ce qui est sorti, écartez-le et appuyez sur 6 pour le brûler.",
    ),
    "supervisor_called": Phrase(
        "Leave the cards as they are. Play goes on when the supervisor resumes it.",
        "Ne touchez pas aux cartes. Le jeu reprend quand le chef de table le relance.",
    ),
}
_TOO_MANY_TO_BURN: Final = Phrase(
    "Only a supervisor can burn so many: press 9 to call.",
    "Seul le chef de table peut en brûler autant : appuyez sur 9.",
)
_UNDO: Final = Phrase(
    "If you keyed it by mistake, press 0 to undo it. If not, press 9 for the supervisor.",
    "Si c’est une erreur de saisie, appuyez sur 0. Sinon, sur 9 pour le chef de table.",
)


def leading_hold(view: StaffView) -> HoldView | None:
    """The hold to clear first. Of two doubts it is the earlier, which `dismiss` acts on."""
    if not view.holds:
        return None
    doubts = (each.doubt for each in view.felt + view.strays if each.doubt in ("unread", "repeat"))
    first = ("suspected_repeat",) if next(doubts, None) == "repeat" else ()
    order = (*first, *NAMES)
    return min(view.hold_details, key=lambda each: order.index(each.hold))


def what_happened(now: Situation, hold: HoldView) -> str:
    if hold.hold == "stray_card" and len(hold.cards) > 1:
        return now.say(_STRAYS, count=len(hold.cards))
    return now.say(_HAPPENED.get(hold.cause) or _HAPPENED[hold.hold])


def how_to_clear(now: Situation, hold: HoldView) -> str:
    view = now.view
    too_many = hold.hold == "stray_card" and "burn" not in view.can
    if (too_many or hold.hold == "impossible_card") and "supervisor_called" in view.holds:
        return now.say(_REMEDIES["supervisor_called"])
    places = view.felt + view.strays
    keyed = any(each.doubt == "impossible" and each.source in ("keyed", "named") for each in places)
    if hold.hold == "impossible_card" and keyed:
        return now.say(_UNDO)
    return now.say(_TOO_MANY_TO_BURN if too_many else _REMEDIES[hold.hold])
