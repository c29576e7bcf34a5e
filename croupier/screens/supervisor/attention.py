"""What a table's state asks of a supervisor, the most pressing first."""

from typing import Final, Literal, NamedTuple, TypeAlias

from croupier.screens.supervisor.words import card_names, count
from croupier.wire.views import CasinoHealth, HoldView, StaffView

Remedy: TypeAlias = Literal[
    "resume", "burn", "manual", "correct", "new_shoe", "renumber", "reconcile", "payments"
]

LONG_WAIT_S: Final = 60
_CHECKS: Final = {
    "restart": "a restart",
    "link_lost": "the reader's link was lost",
    "corrupt": "a garbled message from the reader",
    "journal_stop": "the table stopped",
    "overflow": "a flood of readings",
}


class Concern(NamedTuple):
    text: str
    urgent: bool
    """Play cannot go on without a supervisor."""
    remedy: Remedy | None = None


def concerns(view: StaffView) -> list[Concern]:
    found = []
    if view.stopped is not None:
        text = f"The table has stopped. {view.stopped.rstrip('.')}."
        found.append(Concern(f"{text} Play goes on once that is mended.", True))
    if view.recovery == "renumber":
        text = "Restored from a backup. Play waits for the number of the next coup."
        found.append(Concern(text, True, "renumber"))
    if view.recovery == "reconcile":
        text = "Restored from a backup. Bets and transfers wait until the accounts are reconciled."
        found.append(Concern(text, True, "reconcile"))
    if view.phase == "idle" and not (view.shoe_online or view.manual):
        found.append(Concern("The reader is offline, so no coup can open.", False, "manual"))
    found += [_of_hold(view, hold) for hold in view.hold_details]
    found += [Concern(text, False, "payments") for text in _of_casinos(view.casinos)]
    return sorted(found, key=lambda concern: not concern.urgent)


def _of_casinos(casinos: tuple[CasinoHealth, ...]) -> list[str]:
    """Two at most, however many casinos there are."""
    texts = []
    if len(failing := [each for each in casinos if each.fault]) == 1:
        texts.append(
            f"The wallet of {failing[0].id} is failing: {str(failing[0].fault).rstrip('.')}."
        )
    elif failing:
        texts.append(f"The wallets of {', '.join(each.id for each in failing)} are failing.")
    if unpaid := [f"At {each.id}: {what}." for each in casinos if (what := _unpaid_at(each))]:
        texts.append(" ".join(unpaid))
    return texts


def _unpaid_at(casino: CasinoHealth) -> str:
    counts = {"refused payment": casino.refused, "debt": casino.debts, "held payment": casino.held}
    parts = [count(number, noun) for noun, number in counts.items() if number]
    if casino.oldest_s >= LONG_WAIT_S and not casino.fault:
        parts.append("a payment unanswered for over a minute")
    return ", ".join(parts)


def _of_hold(view: StaffView, hold: HoldView) -> Concern:
    cards = card_names(hold.cards[:8]) + ("…" if len(hold.cards) > 8 else "")
    match hold.hold:
        case "supervisor_called" if hold.cause == "pause":
            return Concern("Paused by a supervisor.", False, "resume")
        case "supervisor_called":
            return Concern("The croupier is calling you.", True, "resume")
        case "witness_disagrees":
            return Concern("The witness disagrees with the shoe.", True)
        case "impossible_card":
            whys = {"too_many": "one card too many", "tag_again": "that very card again"}
            why = whys.get(hold.cause, "a seventh copy")
            remedy: Remedy = "correct" if view.phase in ("dealing", "dealt") else "new_shoe"
            return Concern(f"Impossible card: {cards} is {why} in this shoe.", True, remedy)
        case "stray_card":
            # The table says whether the croupier may burn them; waiting cards are theirs to settle.
            theirs = "burn" in view.can or {"unread_card", "suspected_repeat"} & set(view.holds)
            return Concern(f"Stray cards to burn: {cards}", not theirs, "burn")
        case "unread_card":
            return Concern("A card was not read. The croupier can name or rescan it.", False)
        case "suspected_repeat":
            return Concern(f"{cards} may have been scanned twice. The croupier decides.", False)
        case "check_cards":
            cause = _CHECKS.get(hold.cause, "a fault")
            return Concern(f"The croupier is checking the cards, after {cause}.", False)
