"""The keys of an ordinary moment. The table says which commands are allowed."""

from typing import Final

from croupier.game.cards import card_name
from croupier.locales.formats import language_name
from croupier.locales.phrases import Phrase, next_language
from croupier.screens.buttons import Face, Tone
from croupier.screens.console.holds import cure_on_offer, leading_hold
from croupier.screens.console.menus import Action, Decks, Effect, Keying, Menu, answers
from croupier.screens.console.situation import Situation
from croupier.screens.keypad import BACK, ENTER, SPACE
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
    "cancel": Phrase("Cancel coup"),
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
_QUIET_CALL: Final = Phrase("Quiet call")
_REPLY: Final = Phrase("Reply")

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
    """Every key is always there, dimmed while it is not allowed."""
    cure, in_play = cure_on_offer(now.view), now.coup_in_play
    call_is_due = now.view.change_decks or (cure is not None and cure.do == "call")
    row = (
        *_suits(now),
        _undo(now),
        _offer(now, "1", cmd.TakeOver() if now.relieving else cmd.LastBets()),
        _offer(now, "2", *((cmd.Cancel(), "cancel?") if in_play else (cmd.Prove(), "prove?"))),
        _offer(now, "3", cmd.NewShoe(), Decks("")),
        _offer(now, "9", cmd.Call(), tone="hold" if call_is_due else "plain"),
    )
    return Menu(row, _pit(now), _main(now), answers(*_remedies(now)), corner(now))


def corner(now: Situation, *, usable: bool = True) -> tuple[Action, ...]:
    must_stay = now.coup_in_play and not (now.relieving or now.timed or now.trouble)
    face = Face(now.say(_SIGN_OUT), "7", "card" if now.recall.relieved else "plain")
    leave = Action(face, None if must_stay else "sign-out")
    switch = Action(Face(language_name(next_language(now.language)), "8"), "language")
    if usable:
        return leave, switch
    # A question may need 7 and 8 for its own answers.
    return tuple(Action(Face(each.face.label), None) for each in (leave, switch))


def _pit(now: Situation) -> Action:
    face = Face(now.say(_QUIET_CALL), BACK)
    if now.view.message:
        face = Face(now.say(_REPLY), BACK, "card")
    return Action(face, None if now.trouble or now.view.stopped else "pit?")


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


def _remedies(now: Situation) -> tuple[Action, ...]:
    if cure := cure_on_offer(now.view):
        return _cures(now, cure)
    hold = leading_hold(now.view)
    return tuple(
        _offer(now, key, each, "rescan?" if each.name == "rescanned" else None, "hold")
        for key, each in (_REMEDIES.get(hold.hold, {}) if hold else {}).items()
    )


def _main(now: Situation) -> Action | None:
    view = now.view
    if now.timed:
        return None
    burning = view.phase == "idle" and view.burn_due
    if now.simulated and (view.phase == "dealing" or burning) and not now.trouble:
        return Action(Face(now.say(_DRAW), SPACE, "card"), None if view.holds else "draw")
    if now.needs_shoe:
        # A table that names its decks is asked each time, and so is one that must change them.
        asks = view.change_decks or bool(now.recall.decks)
        action = _offer(now, ENTER, cmd.NewShoe(), Decks("") if asks else None, "main")
    else:
        action = _offer(now, ENTER, _STEPS[view.phase], tone="main")
    return action._replace(effect=None) if view.holds else action


def _offer(
    now: Situation,
    key: str,
    command: cmd.Command,
    effect: Effect | None = None,
    tone: Tone = "plain",
) -> Action:
    face = Face(now.say(_LABELS[command.name]), key, tone)
    return Action(face, (effect or command) if now.can(command.name) else None)
