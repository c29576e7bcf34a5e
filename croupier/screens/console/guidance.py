"""What the top of the screen says: the call, and one line of what to do next."""

from typing import Final, Literal, NamedTuple

from croupier.game.cards import Card
from croupier.locales import ENGLISH
from croupier.locales.bet_names import bet_name
from croupier.locales.phrases import Phrase, Plural
from croupier.screens.console import holds
from croupier.screens.console.situation import Situation
from croupier.table.state import Phase
from croupier.wire.views import HoldView, LastVoid, StaffView


class Guidance(NamedTuple):
    kind: Literal["call", "plain", "wait", "void", "relief", "hold", "fault"]
    """A `call` is to be said aloud."""
    headline: str
    advice: str
    footnote: str = ""
    cards: tuple[Card, ...] = ()


_CUT_OFF: Final = Phrase("Cut off from the table")
_OUT_OF_DATE: Final = Phrase("Stop dealing. What this screen shows may be out of date.")
STOPPED: Final = Phrase("The table has stopped")
_CANNOT_RECORD: Final = Phrase(
    "It cannot record: the disk may be full. Stop dealing and fetch a supervisor. "
    "It goes on by itself once it can."
)
_NO_REPLICA: Final = Phrase(
    "It cannot reach its replica. Stop dealing and fetch a supervisor. "
    "It goes on by itself once it can."
)
_REPLICA_LOST: Final = Phrase(
    "Its replica has lost some play. Stop dealing and fetch a supervisor."
)
_REPLACED: Final = Phrase(
    "A spare has taken over. Leave the cards where they lie, and fetch a supervisor."
)
_RESTORED: Final = Phrase("Restored from a backup")
_RENUMBER: Final = Phrase("Wait for a supervisor to give the number of the next coup.")
_RECONCILE: Final = Phrase(
    "Restored from a backup: bets are refused until a supervisor reconciles the accounts."
)
_DO_NOT_DRAW: Final = Phrase("Do not draw yet")
_AWAITED: Final = Phrase("The casinos are confirming the last bets. Two seconds at most.")
_WITNESS: Final = Phrase("Wait for the witness")
_UNSEEN: Final = Phrase("It has not yet seen every card. Leave them where they are.")
_APPROVAL: Final = Phrase("A supervisor must approve this coup")
_ASKED: Final = Phrase(
    "A card was decided by hand, and their screen shows it. Leave the cards as they are."
)
_ANSWER: Final = Phrase("Answer the question below.")
_ALSO: Final = Phrase("Also: {holds}.")

_HEADLINES: Final[dict[Phase, Phrase]] = {
    "idle": Phrase("Between coups"),
    "closed": Phrase("The table is closed"),
    "proving": Phrase("Proving the shoe"),
}
_NEXT: Final[dict[Phase, Phrase]] = {
    "idle": Phrase("Press Enter to open betting."),
    "betting": Phrase("Press Enter to close betting."),
    "dealing": Phrase("Deal to {row}."),
    "dealt": Phrase("Check the cards, make the call, then press Enter."),
    "closed": Phrase("A supervisor can open it again."),
    "proving": Phrase("Scan every card, then press Enter."),
}
_ONLOOKER: Final = Phrase(
    "{name} is dealing. Take over after this coup, or a supervisor can hand it to you now."
)
_MAKE_WAY: Final = Phrase("Press 7 to sign out, so that {name} can sign in.")
_LEAVE_THE_CARDS: Final = Phrase(
    "Leave the cards as they are. Press 7 to sign out, so that {name} can sign in."
)
_CHANGE_DECKS: Final = Phrase("Change the decks")
_SHORT: Final = Phrase(
    "Cards are missing, so do not deal with these decks. Set them aside, "
    "and press 9 to call the supervisor."
)
_OTHER_DECKS: Final = Phrase("Then shuffle other decks, load the shoe, and press Enter.")
_SUPERVISOR_S_SHOE: Final = Phrase("Only a supervisor can start the next shoe.")
_BURN: Final = Plural(
    "Draw {count} more card through the reader, and discard it.",
    "Draw {count} more cards through the reader, and discard them.",
)
_KEY_THE_BURN: Final = Plural(
    "Draw {count} more card, key it in, and discard it.",
    "Draw {count} more cards, key each in, and discard them.",
)
_VOID_CAUSES: Final = {
    "cancelled": Phrase("It was cancelled."),
    "supervisor": Phrase("The supervisor voided it."),
    "out_of_cards": Phrase("The shoe ran out of cards."),
    "restored": Phrase("The table was restored from a backup."),
}
_DISCARD: Final = Plural(
    "Put its {count} card with the discards, and never back in the shoe.",
    "Put its {count} cards with the discards, and never back in the shoe.",
)
_NONE_TO_DISCARD: Final = Phrase("There are no cards to discard.")


def guide(now: Situation) -> Guidance:
    guidance = _of_table(now)
    return guidance._replace(advice=now.say(_ANSWER)) if now.asking else guidance


def _of_table(now: Situation) -> Guidance:
    view, say = now.view, now.say
    if now.trouble:
        return Guidance("fault", say(_CUT_OFF), say(_OUT_OF_DATE), now.trouble)
    if view.stopped:
        return _of_stop(now, view.stopped)
    if hold := holds.leading_hold(view):
        return _of_hold(now, hold)
    if view.recovery == "renumber":
        return Guidance("hold", say(_RESTORED), say(_RENUMBER))
    if now.recall.relieved:
        headline = say(Phrase("{name} has the table now"), name=view.croupier)
        return Guidance("relief", headline, _relieved(now))
    if now.casino_wait == "told" and not now.timed:
        return Guidance("wait", say(_DO_NOT_DRAW), say(_AWAITED), view.call)
    if now.witness_wait == "told":
        return Guidance("wait", say(_WITNESS), say(_UNSEEN), view.red_call)
    if view.approval:
        return Guidance("wait", say(_APPROVAL), say(_ASKED), view.red_call)
    if view.change_decks and view.phase != "proving":
        return _of_short_decks(now)
    row = bet_name(view.row_in_play or "red", now.language)
    advice = say(_next_move(now), row=row, name=view.croupier, count=view.burn_due)
    if void := now.void:
        return _of_void(now, void, advice)
    if "untold" in (now.casino_wait, now.witness_wait) and not now.timed:
        advice = ""
    if call := _call(view):
        return Guidance("call", call, advice, _footnote(now))
    title = Phrase("Opening burn") if _is_burning(now) else _HEADLINES[view.phase]
    return Guidance("plain", say(title), advice, _footnote(now))


def _call(view: StaffView) -> str:
    """Red's point comes before the result. A tie's call, such as "Huit après", is that point."""
    if view.red_call and view.outcome and view.outcome.winner != "tie":
        return f"{view.red_call}. {view.call}"
    return view.call


def _is_burning(now: Situation) -> bool:
    return now.view.phase == "idle" and bool(now.view.burn_due) and not now.needs_shoe


def _relieved(now: Situation) -> str:
    return now.say(_LEAVE_THE_CARDS if now.coup_in_play else _MAKE_WAY, name=now.view.croupier)


def _of_short_decks(now: Situation) -> Guidance:
    then = _OTHER_DECKS if "new-shoe" in now.view.can else _SUPERVISOR_S_SHOE
    return Guidance("hold", now.say(_CHANGE_DECKS), now.say(_SHORT), now.say(then))


def _of_void(now: Situation, void: LastVoid, next_move: str) -> Guidance:
    cards = _DISCARD if void.cards and not now.timed else _NONE_TO_DISCARD
    advice = f"{now.say(_VOID_CAUSES[void.cause])} {now.say(cards, count=len(void.cards))}"
    headline = now.say(Phrase("Coup {coup} is void: stakes are returned"), coup=void.coup)
    return Guidance("void", headline, advice, next_move)


def _footnote(now: Situation) -> str:
    view = now.view
    if view.recovery == "reconcile":
        return now.say(_RECONCILE)
    if now.recall.joined_at == view.step:
        return now.say(Phrase("You have the table. Compare the felt with this screen first."))
    if view.closing:
        return now.say(Phrase("The table closes after this coup."))
    if (picture := view.picture) and picture.fault and now.coup_in_play and not picture.off:
        return now.say(Phrase("The picture is lost. Finish this coup."))
    return "" if view.manual or now.timed else now.reader_note


def _of_stop(now: Situation, cause: str) -> Guidance:
    say, replica = now.say, now.view.replica
    if not (replica and replica.stops):
        cause = cause if now.language == ENGLISH else ""  # It is in SQLite's words.
        return Guidance("fault", say(STOPPED), say(_CANNOT_RECORD), cause)
    if replica.replaced:
        return Guidance("fault", say(STOPPED), say(_REPLACED))
    advice = _REPLICA_LOST if replica.needs_refill else _NO_REPLICA
    return Guidance("fault", say(STOPPED), say(advice))


def _of_hold(now: Situation, hold: HoldView) -> Guidance:
    others = [now.say(holds.NAMES[each]) for each in now.view.holds if each != hold.hold]
    also = now.say(_ALSO, holds=", ".join(others)) if others else now.reader_note
    advice = holds.how_to_clear(now, hold)
    if now.recall.relieved:
        advice = _relieved(now)
    elif now.relieving and now.coup_in_play:
        advice = now.say(_ONLOOKER, name=now.view.croupier)
    cards = hold.cards
    if cure := holds.cure_on_offer(now.view):
        also = f"{now.say(holds.OVERRULING)} {also}".strip()
        cards = (cure.card,) if cure.card else ()
    return Guidance("hold", holds.what_happened(now, hold), advice, also, cards)


def _next_move(now: Situation) -> Phrase:
    view = now.view
    if now.timed and view.phase != "closed":
        return Phrase("This table deals by itself.")
    if now.relieving and now.coup_in_play:
        return _ONLOOKER
    if now.relieving and view.handed_over:
        return Phrase("The table was handed over to {name}. Press 1 to take over.")
    if now.needs_shoe:
        return Phrase("Shuffle, load the shoe, then press Enter.")
    if _is_burning(now) and (view.shoe_online or view.manual):
        return _KEY_THE_BURN if view.manual else _BURN
    if now.by_hand:
        return Phrase("Deal to {row}, and key in each card: suit, rank, Enter.")
    if view.phase == "dealing" and now.simulated:
        return Phrase("Deal to {row}: Space draws a card.")
    if view.phase == "idle" and not (view.shoe_online or view.manual):
        return Phrase("The shoe is offline: plug it in, or ask a supervisor for manual mode.")
    if view.phase == "idle" and view.witness and not (view.witness.online or view.witness.off):
        return Phrase("The witness is offline: plug it in, or ask a supervisor to switch it off.")
    return _NEXT[view.phase]
