"""What a table's state asks of a supervisor, the most pressing first."""

from dataclasses import dataclass, field, replace
from typing import Final, Literal, TypeAlias

from croupier.game.cards import Card, card_name
from croupier.locales.phrases import Phrase
from croupier.locales.picture_faults import PICTURE_FAULTS
from croupier.screens.supervisor.language import language, tr, trn
from croupier.screens.supervisor.link import SupervisorLink
from croupier.screens.supervisor.words import card_names, headed, judgement, quoted, result, rows
from croupier.screens.troubles import trouble_text
from croupier.wire.staff import STUDIO_SENDER
from croupier.wire.views import (
    Approval,
    CasinoHealth,
    HoldView,
    Outline,
    PastCoup,
    PictureView,
    ReplicaView,
    SignalView,
    StaffView,
    WitnessView,
)

Remedy: TypeAlias = Literal[
    "approve",
    "witness_on",
    "witness_off",
    "picture_on",
    "picture_off",
    "resume",
    "burn",
    "manual",
    "correct",
    "new_shoe",
    "renumber",
    "reconcile",
    "refill",
    "payments",
    "answer",
    "hand_over",
    "take_down",
]
Level: TypeAlias = Literal["urgent", "sounded", "silent", "noted"]
"""Play cannot go on without a supervisor; it is worth a sound; it is not; it stays on the tile."""

LEVELS: Final[tuple[Level, ...]] = ("urgent", "sounded", "silent", "noted")
LONG_WAIT_S: Final = 60
_CHECKS: Final = {
    "restart": Phrase("a restart"),
    "link_lost": Phrase("the reader's link was lost"),
    "corrupt": Phrase("a garbled message from the reader"),
    "journal_stop": Phrase("the table stopped"),
    "overflow": Phrase("a flood of readings"),
}
_FAULT: Final = Phrase("a fault")
_IMPOSSIBLE: Final = {
    "too_many": Phrase("Impossible card: {cards} is one card too many in this shoe."),
    "tag_again": Phrase("Impossible card: {cards} is a card that was already dealt in this shoe."),
    "seventh_copy": Phrase("Impossible card: {cards} is a seventh copy in this shoe."),
}
_REASONS: Final = {
    "relief": Phrase("Quiet call: the croupier asks to be relieved."),
    "cards": Phrase("Quiet call, about the cards."),
    "reader": Phrase("Quiet call, about the reader."),
    "player": Phrase("Quiet call, about a player."),
    "other": Phrase("Quiet call from the croupier."),
}


@dataclass(frozen=True)
class Concern:
    kind: str
    """The same in every language, signed in or not, so that each is sounded once."""
    text: str
    level: Level
    remedies: tuple[Remedy, ...] = ()
    detail: str = ""
    """For the tile, and not the band."""
    step: int | None = None
    """The table's step, if the remedy is good for that one alone."""
    lasted_ms: int | None = field(default=None, compare=False)
    """As the table sent it: add the link's `age_ms`."""


def concerns_at(link: SupervisorLink) -> list[Concern]:
    """All that this screen may know of a table."""
    if link.trouble is not None:
        text = trouble_text(link, language())
        if link.member is not None and link.trouble != "other_release":
            text = tr("The link is lost, so what you see may be out of date. Trying again…")
        return [Concern("cut_off", text, "urgent")]
    if link.live and link.state:
        return concerns(link.state)
    return outlined_concerns(link.outline) if link.outline else []


def concerns(view: StaffView) -> list[Concern]:
    found = _of_table(view) + [_of_hold_in(view, hold) for hold in view.hold_details]
    if view.witness and (view.witness.off or not view.witness.online):
        found.append(_of_witness(view, is_off=view.witness.off))
    found += _of_casinos(view.casinos)
    if view.message:
        text = tr(
            "On the console, from {name}: {text}",
            name=view.message.by,
            text=quoted(view.message.text),
        )
        found.append(Concern("message", text, "noted", ("take_down",)))
    return _ranked(found)


def outlined_concerns(outline: Outline) -> list[Concern]:
    """With nobody signed in: no card, name or money, and nothing to press."""
    found = _of_table(outline) + list(map(_of_hold, outline.holds))
    if outline.witness_off or outline.witness_offline:
        found.append(_of_witness(outline, is_off=outline.witness_off))
    if outline.wallet_failing:
        found.append(Concern("wallet", tr("A casino's wallet is failing."), "sounded"))
    return [replace(each, remedies=()) for each in _ranked(found)]


def failing_services(view: StaffView) -> list[Concern]:
    """For the band alone, since the tile has these among its figures."""
    texts = {}
    if not view.gateways:
        texts["gateways"] = tr("No gateway is connected, so no player can reach the table.")
    failing = [each.name for each in view.health.publishers if each.error]
    if STUDIO_SENDER in failing:
        failing.remove(STUDIO_SENDER)
        texts["studio"] = tr("The studio cannot be reached, so staff and blocks are not shared.")
    if not view.archive_online:
        texts["archive"] = tr("The archive is not running, so no alarm is raised.")
    elif failing:
        texts["publishers"] = tr("Results are not reaching {names}.", names=", ".join(failing))
    return [Concern(kind, text, "silent") for kind, text in texts.items()]


def _ranked(found: list[Concern]) -> list[Concern]:
    return sorted(found, key=lambda concern: LEVELS.index(concern.level))


def _of_table(view: StaffView | Outline) -> list[Concern]:
    found = []
    replica = view.replica if isinstance(view, StaffView) else None
    if replica and (replica.stops or replica.fault):
        found.append(_of_replica(replica))
    if view.stopped not in (None, False) and not (replica and replica.stops):
        why = f"{view.stopped.rstrip('.')}. " if isinstance(view.stopped, str) else ""
        text = tr("The table has stopped. {why}Play goes on once that is mended.", why=why)
        found.append(Concern("stopped", text, "urgent"))
    if view.recovery == "renumber":
        text = tr("Restored from a backup. Play waits for the number of the next coup.")
        found.append(Concern("renumber", text, "urgent", ("renumber",)))
    if view.recovery == "reconcile":
        text = tr(
            "Restored from a backup. Bets and transfers wait until the accounts are reconciled."
        )
        found.append(Concern("reconcile", text, "urgent", ("reconcile",)))
    if not (view.shoe_online or view.manual):
        text = tr("The reader is offline, so no coup can open.")
        if view.phase not in ("idle", "closed"):
            text = tr("The reader is offline, so no card can be read.")
        found.append(
            Concern("reader", text, "silent" if view.phase == "closed" else "urgent", ("manual",))
        )
    if view.picture:
        found += _of_picture(view, view.picture)
    if view.approval:
        text = tr("Coup {coup} needs your approval.", coup=view.coup)
        asked = Concern("approval", text, "urgent", ("approve",))
        if isinstance(view, StaffView):
            asked = replace(asked, detail=_to_approve(view.approval), step=view.step)
        found.append(asked)
    if view.change_decks:
        text = tr("A proof found cards missing. Change the decks, then start a new shoe.")
        found.append(Concern("change_decks", text, "urgent", ("new_shoe",)))
    if view.signal:
        found.append(_of_signal(view.signal))
    if view.unattended:
        text = tr("The table is open, and has no croupier.")
        found.append(Concern("unattended", text, "sounded"))
    if view.stalled:
        found.append(Concern("stalled", tr("Play has stalled."), "sounded"))
    return found


def _of_replica(replica: ReplicaView) -> Concern:
    if replica.replaced:
        text = tr("A spare has taken over, so this table may not deal again.")
        return Concern("replaced", text, "urgent")
    remedies: tuple[Remedy, ...] = ()
    if replica.needs_refill:
        text, remedies = tr("The replica has lost some play, and must be refilled."), ("refill",)
    elif replica.stops:
        text = tr("The replica cannot be reached. Play goes on by itself once it is back.")
    else:
        text = tr("The replica cannot be reached, so a spare would lack the latest play.")
    detail = "" if remedies else replica.fault or ""
    if replica.stops:
        return Concern(
            "stopped", f"{tr('The table has stopped.')} {text}", "urgent", remedies, detail
        )
    return Concern("replica", text, "sounded", remedies, detail)


def _of_signal(signal: SignalView) -> Concern:
    text = _REASONS.get(signal.reason, _REASONS["other"])(language())
    detail = headed(signal.by, quoted(signal.text)) if signal.text else ""
    remedies: tuple[Remedy, ...] = (
        ("hand_over", "answer") if signal.reason == "relief" else ("answer",)
    )
    return Concern(
        f"signal {signal.reason}", text, "sounded", remedies, detail, lasted_ms=signal.lasted_ms
    )


def _to_approve(approval: Approval) -> str:
    def cards(coup: PastCoup) -> str:
        if not coup.black:
            return tr("no cards")
        return rows(coup) if coup.winner else tr("{cards} (no result)", cards=rows(coup))

    before, now = approval.as_read, approval.now
    lines = [
        " ".join(map(judgement, approval.judgements)),
        tr("As read: {cards}", cards=cards(before)),
        tr("Now: {cards}", cards=cards(now)),
    ]
    if before.winner and result(before) != result(now):
        lines[-1] += " · " + tr("the result has changed")
    return "\n".join(lines)


def _of_witness(view: StaffView | Outline, *, is_off: bool) -> Concern:
    if is_off:
        text = tr("The witness is switched off: one reader alone decides each result.")
        return Concern("witness_off", text, "noted", ("witness_on",))
    text = tr("The witness is offline, so no coup can open.")
    return Concern(
        "witness", text, "urgent" if view.phase == "idle" else "sounded", ("witness_off",)
    )


def _of_picture(view: StaffView | Outline, picture: PictureView) -> list[Concern]:
    """All but its hold."""
    holds = view.hold_details if isinstance(view, StaffView) else view.holds
    found = []
    if picture.off:
        text = tr("The table deals without its picture, until that is back.")
        found.append(Concern("picture_off", text, "noted", ("picture_on",)))
    elif picture.fault and all(each.hold != "no_picture" for each in holds):
        text = _no_picture(picture.fault)
        if picture.required and view.phase in ("betting", "dealing", "dealt"):
            text += " " + tr("This coup will be finished, and then the table waits.")
        level: Level = "noted" if view.phase == "closed" else "sounded"
        found.append(Concern("picture", text, level, ("picture_off",) if picture.required else ()))
    if picture.live and picture.recording is False:
        text = tr("The picture is not being recorded, so coups will have no clip.")
        found.append(Concern("recording", text, "sounded"))
    return found


def _no_picture(fault: str) -> str:
    return tr("No picture: {cause}.", cause=PICTURE_FAULTS[fault](language()))


def _both_lists(view: StaffView, witness: WitnessView) -> str:
    def marked(cards: tuple[Card, ...]) -> str:
        at = witness.agreed
        first = card_name(cards[at]) if cards[at:] else tr("none")
        return f"{card_names(cards[:at])} [{first}] {card_names(cards[at + 1 :])}".strip()

    dealt = tuple(place.card for place in view.felt if place.doubt != "repeat")
    return tr("Shoe: {shoe}\nWitness: {witness}", shoe=marked(dealt), witness=marked(witness.cards))


def _of_casinos(casinos: tuple[CasinoHealth, ...]) -> list[Concern]:
    """Two at most, however many casinos there are."""
    found = []
    if failing := [each for each in casinos if each.fault]:
        names, fault = ", ".join(each.id for each in failing), str(failing[0].fault).rstrip(".")
        text = tr("The wallet of {casino} is failing: {fault}.", casino=names, fault=fault)
        if len(failing) > 1:
            text = tr("The wallets of {casinos} are failing.", casinos=names)
        found.append(Concern("wallet", text, "sounded", ("payments",)))
    unpaid = [
        tr("At {casino}: {what}.", casino=each.id, what=what)
        for each in casinos
        if (what := _unpaid_at(each))
    ]
    if unpaid:
        found.append(Concern("unpaid", " ".join(unpaid), "silent", ("payments",)))
    return found


def _unpaid_at(casino: CasinoHealth) -> str:
    parts = []
    if casino.refused:
        parts.append(trn("{count} refused payment", "{count} refused payments", casino.refused))
    if casino.debts:
        parts.append(trn("{count} debt", "{count} debts", casino.debts))
    if casino.held:
        parts.append(trn("{count} held payment", "{count} held payments", casino.held))
    if casino.oldest_s >= LONG_WAIT_S and not casino.fault:
        parts.append(tr("a payment unanswered for over a minute"))
    return ", ".join(parts)


def _of_hold(hold: HoldView) -> Concern:
    """As anyone may see it."""
    kind: str = hold.hold
    level: Level = "sounded"
    match hold.hold:
        case "supervisor_called" if hold.cause == "pause":
            kind, text, level = "pause", tr("Paused by a supervisor."), "silent"
        case "supervisor_called":
            kind, text, level = "call", tr("The croupier is calling you."), "urgent"
        case "witness_disagrees":
            text, level = tr("The witness disagrees with the shoe."), "urgent"
        case "no_picture":
            text, level = _no_picture(hold.cause) + " " + tr("No coup can open."), "urgent"
        case "impossible_card":
            text, level = tr("An impossible card was read."), "urgent"
        case "stray_card":
            text = tr("There are stray cards to burn.")
        case "unread_card":
            text = tr("A card was not read. The croupier can name or rescan it.")
        case "suspected_repeat":
            text = tr("A card may have been scanned twice. The croupier decides.")
        case "check_cards":
            cause = _CHECKS.get(hold.cause, _FAULT)(language())
            text = tr("The croupier is checking the cards, after {cause}.", cause=cause)
    return Concern(kind, text, level, lasted_ms=hold.lasted_ms)


def _of_hold_in(view: StaffView, hold: HoldView) -> Concern:
    """With its cards and its remedy."""
    bare = _of_hold(hold)
    cards = card_names(hold.cards[:8]) + ("…" if len(hold.cards) > 8 else "")
    match hold.hold:
        case "supervisor_called":
            return replace(bare, remedies=("resume",))
        case "no_picture":
            return replace(bare, remedies=("picture_off",))
        case "witness_disagrees":
            assert view.witness is not None
            text = tr(
                "The witness disagrees with the shoe, from card {place}.",
                place=view.witness.agreed + 1,
            )
            return replace(
                bare, text=text, remedies=("correct",), detail=_both_lists(view, view.witness)
            )
        case "impossible_card":
            text = _IMPOSSIBLE.get(hold.cause, _IMPOSSIBLE["seventh_copy"])(language(), cards=cards)
            remedy: Remedy = "correct" if view.phase in ("dealing", "dealt") else "new_shoe"
            return replace(bare, text=text, remedies=(remedy,))
        case "stray_card":
            # The table says whether the croupier may burn them; waiting cards are theirs to settle.
            theirs = "burn" in view.can or {"unread_card", "suspected_repeat"} & set(view.holds)
            text = tr("Stray cards to burn: {cards}", cards=cards)
            return replace(
                bare, text=text, level="sounded" if theirs else "urgent", remedies=("burn",)
            )
        case "suspected_repeat":
            text = tr("{cards} may have been scanned twice. The croupier decides.", cards=cards)
            return replace(bare, text=text)
        case _:
            return bare
