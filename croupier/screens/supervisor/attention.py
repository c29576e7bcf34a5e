"""What a table's state asks of a supervisor, the most pressing first."""

from typing import Final, Literal, NamedTuple, TypeAlias

from croupier.game.cards import Card
from croupier.screens.cards import card_name
from croupier.screens.supervisor.words import card_names, count, judgement, result, rows
from croupier.wire.views import Approval, CasinoHealth, HoldView, PastCoup, StaffView, WitnessView

Remedy: TypeAlias = Literal[
    "approve",
    "witness_on",
    "witness_off",
    "resume",
    "burn",
    "manual",
    "correct",
    "new_shoe",
    "renumber",
    "reconcile",
    "payments",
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
    detail: str = ""
    """For the tile, and not the band."""
    step: int | None = None
    """The table's step, if the remedy is good for that one alone."""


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
    if view.approval:
        text = f"Coup {view.coup} needs your approval."
        found.append(Concern(text, True, "approve", _to_approve(view.approval), view.step))
    if view.witness:
        found += _of_witness(view.witness, is_idle=view.phase == "idle")
    found += [_of_hold(view, hold) for hold in view.hold_details]
    found += [Concern(text, False, "payments") for text in _of_casinos(view.casinos)]
    return sorted(found, key=lambda concern: not concern.urgent)


def _to_approve(approval: Approval) -> str:
    def cards(coup: PastCoup) -> str:
        if not coup.black:
            return "no cards"
        return rows(coup) if coup.winner else f"{rows(coup)} (no result)"

    before, now = approval.as_read, approval.now
    changed = before.winner and result(before) != result(now)
    lines = (
        " ".join(map(judgement, approval.judgements)),
        f"As read: {cards(before)}",
        f"Now: {cards(now)}" + (" · the result has changed" if changed else ""),
    )
    return "\n".join(lines)


def _of_witness(witness: WitnessView, *, is_idle: bool) -> list[Concern]:
    if witness.off:
        text = "The witness is switched off: one reader alone decides each result."
        return [Concern(text, False, "witness_on")]
    if witness.online:
        return []
    text = "The witness is offline, so no coup can open."
    return [Concern(text, is_idle, "witness_off")]


def _both_lists(view: StaffView, witness: WitnessView) -> str:
    def marked(cards: tuple[Card, ...]) -> str:
        at = witness.agreed
        first = card_name(cards[at]) if cards[at:] else "none"
        return f"{card_names(cards[:at])} [{first}] {card_names(cards[at + 1 :])}".strip()

    dealt = tuple(place.card for place in view.felt if place.doubt != "repeat")
    return f"Shoe: {marked(dealt)}\nWitness: {marked(witness.cards)}"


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
            assert view.witness is not None
            text = f"The witness disagrees with the shoe, from card {view.witness.agreed + 1}."
            return Concern(text, True, "correct", _both_lists(view, view.witness))
        case "impossible_card":
            whys = {"too_many": "one card too many", "tag_again": "a card that was already dealt"}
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
