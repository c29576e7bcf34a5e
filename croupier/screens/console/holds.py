"""For each hold, what happened and how to clear it. They are dealt with one at a time."""

from typing import Final

from croupier.game.cards import card_name
from croupier.locales.phrases import Phrase, Plural
from croupier.screens.console.situation import Situation
from croupier.table.state import Hold
from croupier.wire.views import Cure, HoldView, StaffView

# A check may change which cards are strays, so it comes before any burning.
NAMES: Final[dict[Hold, Phrase]] = {
    "unread_card": Phrase("unread card"),
    "suspected_repeat": Phrase("card read twice"),
    "impossible_card": Phrase("impossible card"),
    "check_cards": Phrase("check the cards"),
    "witness_disagrees": Phrase("the witness disagrees"),
    "stray_card": Phrase("stray card"),
    "supervisor_called": Phrase("waiting for the supervisor"),
    "no_picture": Phrase("no picture"),
}
_HAPPENED: Final = {
    "unread_card": Phrase("A card was not read"),
    "suspected_repeat": Phrase("Was this card read twice?"),
    "seventh_copy": Phrase("Impossible card: a seventh copy"),
    "too_many": Phrase("Impossible card: the shoe is empty"),
    "tag_again": Phrase("Impossible card: it was dealt before"),
    "differs": Phrase("The witness saw other cards"),
    "ahead": Phrase("The witness saw more cards"),
    "behind": Phrase("The witness saw fewer cards"),
    "check_cards": Phrase("Check the cards"),
    "restart": Phrase("The table was restarted"),
    "link_lost": Phrase("The link to the shoe was lost"),
    "corrupt": Phrase("The shoe sent a garbled message"),
    "journal_stop": Phrase("The table had stopped"),
    "overflow": Phrase("The shoe sent too many cards"),
    "stray_card": Plural("A card was drawn out of turn", "{count} cards were drawn out of turn"),
    "supervisor_called": Phrase("The supervisor is called"),
    "pause": Phrase("Paused by the supervisor"),
    "no_picture": Phrase("The camera’s picture is lost"),
}
_REMEDIES: Final[dict[Hold, Phrase]] = {
    "unread_card": Phrase(
        "Key it in, starting with its suit. Or scan it again and press 4. "
        "If no card left the shoe, press 5."
    ),
    "suspected_repeat": Phrase(
        "If two of it came out, press 4 to count it. If only one did, press 5 to dismiss it."
    ),
    "impossible_card": Phrase(
        "Stop dealing. Only a supervisor can correct the coup or change the shoe: press 9 to call."
    ),
    "check_cards": Phrase(
        "Compare the felt with this screen. Key in any card that is missing, then press 6."
    ),
    "stray_card": Phrase("Show the players what was drawn, set it aside, and press 6 to burn it."),
    "supervisor_called": Phrase(
        "Leave the cards as they are. Play goes on when the supervisor resumes it."
    ),
    "no_picture": Phrase(
        "Draw no card. Play goes on when the picture is back, or when a supervisor allows it."
    ),
}
_CURES: Final = {
    "card": Phrase("Look at the felt. If card {at} is {card}, the shoe missed it: press 4."),
    "checked": Phrase("Look at the felt. If it is as the shoe reader has it, press 6."),
    "call": Phrase("Look at the felt. If the shoe reader is wrong, press 9 for the supervisor."),
}
OVERRULING: Final = Phrase("6 says that the shoe reader is right, and tells the supervisor.")
_TOO_MANY_TO_BURN: Final = Phrase("Only a supervisor can burn so many: press 9 to call.")
_UNDO: Final = Phrase(
    "If you keyed it by mistake, press 0 to undo it. If not, press 9 for the supervisor."
)


def leading_hold(view: StaffView) -> HoldView | None:
    """The hold to clear first. Of two doubts it is the earlier, which `dismiss` acts on."""
    if not view.holds:
        return None
    doubts = (each.doubt for each in view.felt + view.strays if each.doubt in ("unread", "repeat"))
    first = ("suspected_repeat",) if next(doubts, None) == "repeat" else ()
    order = (*first, *NAMES)
    return min(view.hold_details, key=lambda each: order.index(each.hold))


def cure_on_offer(view: StaffView) -> Cure | None:
    hold = leading_hold(view)
    return view.witness.cure if view.witness and hold and hold.hold == "witness_disagrees" else None


def what_happened(now: Situation, hold: HoldView) -> str:
    return now.say(_HAPPENED.get(hold.cause) or _HAPPENED[hold.hold], count=len(hold.cards))


def outlined(hold: HoldView) -> Phrase:
    """What happened, for a hold that has come without its cards."""
    if hold.hold == "stray_card":
        return Phrase("Cards were drawn out of turn")
    return _HAPPENED.get(hold.cause) or _HAPPENED[hold.hold]


def how_to_clear(now: Situation, hold: HoldView) -> str:
    view = now.view
    if cure := cure_on_offer(view):
        if cure.do == "call" and "supervisor_called" in view.holds:
            return now.say(_REMEDIES["supervisor_called"])
        return now.say(_CURES[cure.do], at=cure.at, card=cure.card and card_name(cure.card))
    too_many = hold.hold == "stray_card" and "burn" not in view.can
    if (too_many or hold.hold == "impossible_card") and "supervisor_called" in view.holds:
        return now.say(_REMEDIES["supervisor_called"])
    places = view.felt + view.strays
    keyed = any(each.doubt == "impossible" and each.source in ("keyed", "named") for each in places)
    if hold.hold == "impossible_card" and keyed and "undo" in view.can:
        return now.say(_UNDO)
    return now.say(_TOO_MANY_TO_BURN if too_many else _REMEDIES[hold.hold])
