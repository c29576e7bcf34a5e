"""What the top of the screen says: the call, and one line of what to do next."""

from typing import Final, Literal, NamedTuple

from croupier.game.cards import Card
from croupier.screens.bet_names import bet_name
from croupier.screens.console import holds
from croupier.screens.console.situation import Situation
from croupier.screens.phrases import Phrase
from croupier.table.state import Phase
from croupier.wire.views import HoldView


class Guidance(NamedTuple):
    kind: Literal["call", "plain", "wait", "hold", "fault"]
    """A `call` is to be said aloud."""
    headline: str
    advice: str
    footnote: str = ""
    cards: tuple[Card, ...] = ()


_CUT_OFF: Final = Phrase("Cut off from the table")
_OUT_OF_DATE: Final = Phrase("Stop dealing. What this screen shows may be out of date.")
_STOPPED: Final = Phrase("The table has stopped")
_CANNOT_RECORD: Final = Phrase(
    "It cannot record: the disk may be full. Stop dealing and fetch a supervisor. "
    "It goes on by itself once it can."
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
_ONLOOKER: Final = Phrase("{name} is dealing. You can take over when this coup ends.")


def guide(now: Situation) -> Guidance:
    guidance = _of_table(now)
    return guidance._replace(advice=now.say(_ANSWER)) if now.asking else guidance


def _of_table(now: Situation) -> Guidance:
    view, say = now.view, now.say
    if now.trouble:
        return Guidance("fault", say(_CUT_OFF), say(_OUT_OF_DATE), now.trouble)
    if view.stopped:
        return Guidance("fault", say(_STOPPED), say(_CANNOT_RECORD), view.stopped)
    if hold := holds.leading_hold(view):
        return _of_hold(now, hold)
    if view.recovery == "renumber":
        return Guidance("hold", say(_RESTORED), say(_RENUMBER))
    if now.casino_wait == "told" and not now.timed:
        return Guidance("wait", say(_DO_NOT_DRAW), say(_AWAITED), view.call)
    if now.witness_wait == "told":
        return Guidance("wait", say(_WITNESS), say(_UNSEEN))
    if view.approval:
        return Guidance("wait", say(_APPROVAL), say(_ASKED))
    row = bet_name(view.row_in_play or "red", now.language)
    advice = say(_next_move(now), row=row, name=view.croupier)
    if "untold" in (now.casino_wait, now.witness_wait) and not now.timed:
        advice = ""
    headline = view.call or say(_HEADLINES[view.phase])
    return Guidance("call" if view.call else "plain", headline, advice, _footnote(now))


def _footnote(now: Situation) -> str:
    view = now.view
    if view.recovery == "reconcile":
        return now.say(_RECONCILE)
    if view.closing:
        return now.say(Phrase("The table closes after this coup."))
    return "" if view.manual or now.timed else view.reader_note


def _of_hold(now: Situation, hold: HoldView) -> Guidance:
    others = [now.say(holds.NAMES[each]) for each in now.view.holds if each != hold.hold]
    also = now.say(_ALSO, holds=", ".join(others)) if others else now.view.reader_note
    advice = holds.how_to_clear(now, hold)
    if now.relieving and now.coup_in_play:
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
    if now.needs_shoe:
        return Phrase("Shuffle, load the shoe, then press Enter.")
    if now.by_hand:
        return Phrase("Deal to {row}, and key in each card: suit, rank, Enter.")
    if view.phase == "dealing" and now.simulated:
        return Phrase("Deal to {row}: Space draws a card.")
    if view.phase == "idle" and not (view.shoe_online or view.manual):
        return Phrase("The shoe is offline: plug it in, or ask a supervisor for manual mode.")
    if view.phase == "idle" and view.witness and not (view.witness.online or view.witness.off):
        return Phrase("The witness is offline: plug it in, or ask a supervisor to switch it off.")
    return _NEXT[view.phase]
