"""The keys of an ordinary moment. The table says which commands are allowed."""

from typing import Final

from croupier.screens.buttons import Face, Tone
from croupier.screens.cards import card_name
from croupier.screens.console.holds import cure_on_offer, leading_hold
from croupier.screens.console.menus import Action, Effect, Keying, Menu
from croupier.screens.console.situation import Situation
from croupier.screens.formats import language_name
from croupier.screens.keypad import ENTER, SPACE
from croupier.screens.phrases import Phrase, next_language
from croupier.table import commands as cmd
from croupier.table.state import Hold, Phase
from croupier.wire.views import Cure

SUIT_KEYS: Final = {"/": "S", "*": "H", "-": "D", "+": "C"}

_LABELS: Final = {
    "open": Phrase("Open betting"),
    "close": Phrase("Close betting"),
    "confirm": Phrase("Confirm"),
    "end-proof": Phrase("End the proof"),
    "last-bets": Phrase("Last bets"),
    "take-over": Phrase("Take over"),
    "cancel": Phrase("Cancel"),
    "prove": Phrase("Prove shoe"),
    "new-shoe": Phrase("New shoe"),
    "undo": Phrase("Undo card"),
    "call": Phrase("Supervisor"),
    "rescanned": Phrase("Rescanned"),
    "count-repeat": Phrase("Count it"),
    "dismiss": Phrase("Dismiss"),
    "burn": Phrase("Burn"),
    "checked": Phrase("Checked"),
}
_KEY_IN: Final = Phrase("Key in")
_DRAW: Final = Phrase("Draw a card")
_SIGN_OUT: Final = Phrase("Sign out")

_STEPS: Final[dict[Phase, cmd.Command]] = {
    "idle": cmd.Open(),
    "closed": cmd.Open(),
    "betting": cmd.Close(),
    "dealing": cmd.Confirm(),
    "dealt": cmd.Confirm(),
    "proving": cmd.EndProof(),
}
# Never Enter: a hold that comes just as Enter is pressed must not be cleared by it.
_REMEDIES: Final[dict[Hold, dict[str, cmd.Command]]] = {
    "unread_card": {"4": cmd.Rescanned(), "5": cmd.Dismiss()},
    "suspected_repeat": {"4": cmd.CountRepeat(), "5": cmd.Dismiss()},
    "stray_card": {"6": cmd.Burn()},
    "check_cards": {"6": cmd.Checked()},
}


def usual_menu(now: Situation) -> Menu:
    take_over = _if_allowed(now, "1", cmd.TakeOver()) if now.relieving else None
    cure = cure_on_offer(now.view)
    row = (
        *_suits(now),
        _undo(now),
        _if_allowed(now, "1", cmd.LastBets()) or take_over,
        _if_allowed(now, "2", cmd.Cancel(), "cancel?")
        or _if_allowed(now, "2", cmd.Prove(), "prove?"),
        _if_allowed(now, "3", cmd.NewShoe(), None if now.shoe_spent else "new-shoe?"),
        _offer(now, "9", cmd.Call(), tone="hold" if cure and cure.do == "call" else "plain"),
    )
    return Menu(row, _main(now), corner(now))


def corner(now: Situation, *, usable: bool = True) -> tuple[Action, ...]:
    must_stay = now.coup_in_play and not (now.relieving or now.timed or now.trouble)
    other = language_name(next_language(now.language))
    return (
        Action(Face(now.say(_SIGN_OUT), "7"), "sign-out" if usable and not must_stay else None),
        Action(Face(other, "8"), "language" if usable else None),
    )


def _suits(now: Situation) -> list[Action]:
    """They light up when the next move is to key in a card."""
    hold = leading_hold(now.view)
    wanted = hold.hold in ("unread_card", "check_cards") if hold else now.by_hand
    face = Face(now.say(_KEY_IN), tone="card" if wanted else "plain")
    allowed = now.can("card")
    return [
        Action(face._replace(key=key, picture=suit), Keying(suit) if allowed else None, suit)
        for key, suit in SUIT_KEYS.items()
    ]


def _undo(now: Situation) -> Action:
    """Its label says what it would take back."""
    action = _offer(now, "0", cmd.Undo())
    if (last := now.view.undo) is None or action.effect is None:
        return action
    phrase = Phrase("Put {card} back") if last.moved else Phrase("Undo {card}")
    return action._replace(face=Face(now.say(phrase, card=card_name(last.card)), "0"))


def _cures(now: Situation, cure: Cure) -> tuple[Action, ...]:
    """The likely one is lit. For `call`, that is the usual key."""
    checked = _offer(now, "6", cmd.Checked(), tone="hold" if cure.do == "checked" else "plain")
    if cure.card is None:
        return (checked,)
    face = Face(now.say(Phrase("Key in {card}"), card=card_name(cure.card)), "4", "hold")
    return Action(face, cmd.KeyCard(cure.card, cure.at) if now.can("card") else None), checked


def _main(now: Situation) -> tuple[Action, ...]:
    if cure := cure_on_offer(now.view):
        return _cures(now, cure)
    if hold := leading_hold(now.view):
        remedies = _REMEDIES.get(hold.hold, {})
        return tuple(
            _offer(now, key, each, "rescan?" if each.name == "rescanned" else None, "hold")
            for key, each in remedies.items()
        )
    if now.simulated and now.view.phase == "dealing" and not now.trouble:
        return (Action(Face(now.say(_DRAW), SPACE, "card"), "draw"),)
    step = cmd.NewShoe() if now.needs_shoe else _STEPS[now.view.phase]
    return () if now.timed else (_offer(now, ENTER, step, tone="main"),)


def _offer(
    now: Situation,
    key: str,
    command: cmd.Command,
    effect: Effect | None = None,
    tone: Tone = "plain",
) -> Action:
    face = Face(now.say(_LABELS[command.name]), key, tone)
    return Action(face, (effect or command) if now.can(command.name) else None)


def _if_allowed(
    now: Situation, key: str, command: cmd.Command, effect: Effect | None = None
) -> Action | None:
    return _offer(now, key, command, effect) if now.can(command.name) else None
