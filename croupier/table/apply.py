"""Folding events into the state. No rule is run here: each event says what came of it."""

from collections.abc import Callable, Iterable
from typing import Any, Final, TypeVar

from msgspec.structs import replace

from croupier.game.cards import UNREAD, Card
from croupier.money import apply as money
from croupier.table import events as ev
from croupier.table import timing
from croupier.table.history import as_changed, as_ended
from croupier.table.state import (
    RECENT_COUPS,
    Message,
    Picture,
    Scrutiny,
    Signal,
    Slot,
    Source,
    State,
    Witness,
)

MOST_KEPT: Final = 60
"""Of a coup's judgements, and its cards as read. It is more than any coup has cards."""

_E = TypeVar("_E", bound=ev.Event)
_FOLDS: Final[dict[type[ev.Event], Callable[[State, Any], None]]] = {}
_STEPS: Final[set[type[ev.Event]]] = set()


def apply(state: State, event: ev.Event, at_ms: int = 0) -> None:
    """`at_ms` is the time of its entry. Only `state.since` depends on that."""
    kind = type(event)
    if fold_money := money.FOLDS.get(kind):
        fold_money(state.money, event)
    elif kind in _STEPS:
        _FOLDS[kind](state, event)
        state.step += 1
        timing.note_step(state, event, at_ms)
    elif fold := _FOLDS.get(kind):
        timing.note_other(state, event, at_ms)
        fold(state, event)


def _folds(
    kind: type[_E], *, steps: bool = False
) -> Callable[[Callable[[State, _E], None]], Callable[[State, _E], None]]:
    """`steps` marks a change of phase, cards or holds. An event with no fold is only a record."""

    def register(fold: Callable[[State, _E], None]) -> Callable[[State, _E], None]:
        _FOLDS[kind] = fold
        if steps:
            _STEPS.add(kind)
        return fold

    return register


# The table and its staff


@_folds(ev.Started)
def _started(state: State, event: ev.Started) -> None:
    state.deadline, state.shoe_online, state.witness.online = event.deadline, False, False
    state.picture.live = False


@_folds(ev.SettingsChanged)
def _settings_changed(state: State, event: ev.SettingsChanged) -> None:
    if event.rules.mode != state.rules.mode:
        state.croupier = state.deadline = state.frozen_ms = None
        state.manual, state.handed_over, state.reader_note = False, False, ""
    if "shoe.protocol" in event.before:
        state.reader_memory = ""
    if "witness.protocol" in event.before:
        state.witness.memory = ""
    if not event.rules.witness_lag_ms:
        state.witness = Witness()
    if event.rules.picture == "none":
        state.picture = Picture()
    state.picture.off &= event.rules.picture == "required"
    state.rules, state.settings = event.rules, event.settings
    state.burn_due = min(state.burn_due, event.rules.opening_burn)


@_folds(ev.RosterChanged)
def _roster_changed(state: State, event: ev.RosterChanged) -> None:
    state.roster = event.roster


@_folds(ev.PublishersReached)
def _publishers_reached(state: State, event: ev.PublishersReached) -> None:
    state.delivered = state.delivered | event.cursors


@_folds(ev.ClockStepped)
def _clock_stepped(state: State, event: ev.ClockStepped) -> None:
    state.deadline = event.deadline
    state.cycle_ends += event.by_ms
    state.debits_until += event.by_ms if state.debits_until else 0


@_folds(ev.CasinoReported)
def _casino_reported(state: State, event: ev.CasinoReported) -> None:
    others = tuple(each for each in state.failing_casinos if each != event.casino)
    state.failing_casinos = (*others, event.casino) if event.fault else others


@_folds(ev.PublisherReported)
def _publisher_reported(state: State, event: ev.PublisherReported) -> None:
    if event.gone_at is None:
        state.gone_publishers.pop(event.name, None)
    else:
        state.gone_publishers[event.name] = event.gone_at


@_folds(ev.DutyTaken)
def _duty_taken(state: State, event: ev.DutyTaken) -> None:
    state.croupier, state.handed_over = event.croupier, event.handed_over


@_folds(ev.HandedOver)
def _handed_over(state: State, event: ev.HandedOver) -> None:
    state.croupier, state.handed_over = event.croupier, True
    state.relieved = tuple(n for n in (*state.relieved, event.relieved) if n != event.croupier)


@_folds(ev.MessageSent)
def _message_sent(state: State, event: ev.MessageSent) -> None:
    state.message = Message(event.text, event.by)


@_folds(ev.MessageCleared)
def _message_cleared(state: State, _: ev.MessageCleared) -> None:
    state.message = None


@_folds(ev.Signalled)
def _signalled(state: State, event: ev.Signalled) -> None:
    state.signal = Signal(event.reason, event.text, event.by)


@_folds(ev.SignalAnswered)
def _signal_answered(state: State, _: ev.SignalAnswered) -> None:
    state.signal = None


@_folds(ev.Unattended)
def _unattended(state: State, event: ev.Unattended) -> None:
    state.unattended = event.on


@_folds(ev.Stalled)
def _stalled(state: State, event: ev.Stalled) -> None:
    state.stalled, state.has_progressed = event.on, False


@_folds(ev.ManualSet)
def _manual_set(state: State, event: ev.ManualSet) -> None:
    state.manual = event.on


@_folds(ev.ClosingAsked)
def _closing_asked(state: State, event: ev.ClosingAsked) -> None:
    state.closing = event.on


@_folds(ev.TableClosed, steps=True)
def _table_closed(state: State, _: ev.TableClosed) -> None:
    state.closing, state.deadline, state.frozen_ms = True, None, None
    state.handed_over = False
    if state.stage != "proving":
        state.stage = "closed"


@_folds(ev.TableOpened, steps=True)
def _table_opened(state: State, _: ev.TableOpened) -> None:
    state.closing = False
    if state.stage != "proving":
        state.stage = "idle"


@_folds(ev.Restored)
def _restored(state: State, event: ev.Restored) -> None:
    state.epoch, state.recovery, state.reader_memory = event.epoch, "renumber", ""
    state.next_coup = max(state.next_coup, event.last_coup + 1)
    state.witness.memory = ""


@_folds(ev.Renumbered)
def _renumbered(state: State, event: ev.Renumbered) -> None:
    state.next_coup, state.recovery = event.next_coup, "reconcile"


@_folds(ev.AccountsReconciled)
def _reconciled(state: State, _: ev.AccountsReconciled) -> None:
    state.recovery = "none"


# The shoe


@_folds(ev.ShoeChanged, steps=True)
def _shoe_changed(state: State, event: ev.ShoeChanged) -> None:
    state.shoe, state.commitment, state.gone = event.shoe, event.commitment, {}
    state.shoe_in_use, state.shoe_ended = True, False
    state.cut_card_seen = state.apres_off = False
    state.proof, state.reader_noise = None, 0
    state.tags, state.tag_again = {}, None
    state.decks, state.burn_due, state.change_decks = event.decks, event.opening_burn, False


@_folds(ev.ShoeSealed)
def _shoe_sealed(state: State, event: ev.ShoeSealed) -> None:
    state.seal = event.seal


@_folds(ev.ShoeEnded, steps=True)
def _shoe_ended(state: State, _: ev.ShoeEnded) -> None:
    state.shoe_in_use, state.shoe_ended, state.gone = False, True, {}
    state.seal = state.commitment = state.check_cause = None
    state.burn_due = 0


@_folds(ev.ProofStarted, steps=True)
def _proof_started(state: State, event: ev.ProofStarted) -> None:
    state.stage, state.proof_scope, state.proof = "proving", event.scope, None
    state.shoe_in_use, state.proof_tags, state.burn_due = False, [], 0


@_folds(ev.ProofEnded, steps=True)
def _proof_ended(state: State, event: ev.ProofEnded) -> None:
    state.stage = "closed" if state.closing else "idle"
    state.proof, state.felt, state.proof_tags = event.proof, [], []
    state.change_decks |= event.proof.is_short


@_folds(ev.ApresSwitchedOff)
def _apres_switched_off(state: State, _: ev.ApresSwitchedOff) -> None:
    state.apres_off = True


# Cards


def _slot(
    state: State, card: Card, source: Source, repeat: bool = False, late: bool = False
) -> Slot:
    state.order += 1
    state.debits_until = 0
    return Slot(card, state.order, source, repeat, late)


def _count_gone(state: State, changes: Iterable[tuple[Card, int]]) -> None:
    if not state.shoe_ended:
        for card, change in changes:
            state.gone[card] = state.gone.get(card, 0) + change


@_folds(ev.CardRead, steps=True)
def _card_read(state: State, event: ev.CardRead) -> None:
    slot = _slot(state, event.card, "read", event.repeat, event.late)
    if event.tag and event.proving:
        state.proof_tags.append(event.tag)
    elif event.tag:
        state.tags[event.tag] = state.last_closed
        state.tag_again = event.card if event.seen_before else state.tag_again
    state.slots.append(replace(slot, seen_before=True) if event.seen_before else slot)
    if state.stage == "dealing" and event.card != UNREAD and not event.repeat:
        state.scrutiny.as_read.append(event.card)
        del state.scrutiny.as_read[MOST_KEPT:]
    state.reader_note = event.detail


@_folds(ev.CardDrawn, steps=True)
def _card_drawn(state: State, event: ev.CardDrawn) -> None:
    state.felt.append(_slot(state, event.card, "virtual"))
    state.deadline = event.deadline


@_folds(ev.CardKeyed, steps=True)
def _card_keyed(state: State, event: ev.CardKeyed) -> None:
    slot = _slot(state, event.card, "named" if event.names else "keyed", late=event.late)
    state.slots[event.index : event.index + event.names] = [slot]


@_folds(ev.KeyingUndone, steps=True)
def _keying_undone(state: State, event: ev.KeyingUndone) -> None:
    slot = state.slots.pop(event.index)
    if event.named:
        state.slots.insert(event.index, replace(slot, card=UNREAD, source="read"))


@_folds(ev.CardRescanned, steps=True)
def _card_rescanned(state: State, event: ev.CardRescanned) -> None:
    state.slots[event.into] = replace(state.slots.pop(event.index), moved=state.order)


@_folds(ev.RescanUndone, steps=True)
def _rescan_undone(state: State, event: ev.RescanUndone) -> None:
    slot, state.slots[event.index] = state.slots[event.index], Slot(UNREAD, 0)
    state.slots.insert(event.into, replace(slot, moved=0))


@_folds(ev.DoubtDismissed, steps=True)
def _doubt_dismissed(state: State, event: ev.DoubtDismissed) -> None:
    del state.slots[event.index]


@_folds(ev.RepeatCounted, steps=True)
def _repeat_counted(state: State, event: ev.RepeatCounted) -> None:
    state.slots[event.index] = replace(state.slots[event.index], repeat=False)


@_folds(ev.Burned, steps=True)
def _burned(state: State, event: ev.Burned) -> None:
    _count_gone(state, ((card, 1) for card in event.cards))
    if event.opening:
        del state.strays[: len(event.cards)]
        state.burn_due -= len(event.cards)
        return
    if state.stage == "dealing":
        burned = state.felt[event.keep :] + state.strays
        state.scrutiny.read_card_burned |= any(slot.source != "keyed" for slot in burned)
    state.felt, state.strays, state.burns = state.felt[: event.keep], [], event.burns


@_folds(ev.ReaderReported)
def _reader_reported(state: State, event: ev.ReaderReported) -> None:
    state.reader_note = "" if event.news == "online" else event.detail
    if event.news in ("online", "offline"):
        state.shoe_online = event.news == "online"
    else:
        state.reader_noise += 1
        state.cut_card_seen |= event.news == "cut"


@_folds(ev.ReaderRemembered)
def _reader_remembered(state: State, event: ev.ReaderRemembered) -> None:
    state.reader_memory = event.memory
    state.reader_noise += 1


# A second pair of eyes


@_folds(ev.Judged)
def _judged(state: State, event: ev.Judged) -> None:
    scrutiny = state.scrutiny
    scrutiny.judgements = [*scrutiny.judgements[1 - MOST_KEPT :], event.judgement]
    if event.outcome:
        others = [each for each in scrutiny.outcomes if each[0] != event.outcome]
        scrutiny.outcomes = [*others, (event.outcome, event.judgement)]
    if (event.judgement.place or 0) <= len(scrutiny.approved or ()):
        scrutiny.approved = None
    scrutiny.needs_approval |= event.needs_approval


@_folds(ev.Approved)
def _approved(state: State, event: ev.Approved) -> None:
    state.scrutiny.approved = event.cards


@_folds(ev.Flagged)
def _flagged(state: State, event: ev.Flagged) -> None:
    if event.flag == "outcome_changed" and state.coup_in_play and event.coup == state.coup:
        state.scrutiny.outcomes = []


@_folds(ev.WitnessRead)
def _witness_read(state: State, event: ev.WitnessRead) -> None:
    witness = state.witness
    witness.recorded += 1
    witness.tags += [event.tag] if event.tag else []
    witness.overdue = () if event.compared else witness.overdue[1:]
    if event.compared:
        witness.cards.append((event.card, event.repeat))


@_folds(ev.WitnessReported)
def _witness_reported(state: State, event: ev.WitnessReported) -> None:
    witness = state.witness
    witness.recorded += 1
    witness.note = "" if event.news == "online" else event.detail
    if event.news in ("online", "offline"):
        witness.online = event.news == "online"
        witness.off &= not witness.online


@_folds(ev.WitnessRemembered)
def _witness_remembered(state: State, event: ev.WitnessRemembered) -> None:
    state.witness.memory = event.memory
    state.witness.recorded += 1


@_folds(ev.WitnessLagged)
def _witness_lagged(state: State, _: ev.WitnessLagged) -> None:
    state.witness.lagged = True


@_folds(ev.WitnessOverruled)
def _witness_overruled(state: State, event: ev.WitnessOverruled) -> None:
    witness = state.witness
    witness.cards = [(card, False) for card in event.cards]
    witness.overdue, witness.overruled = event.cards[len(event.seen) :], True


@_folds(ev.WitnessSet)
def _witness_set(state: State, event: ev.WitnessSet) -> None:
    state.witness.off = not event.on
    state.witness.is_watching &= event.on


# The camera


@_folds(ev.PictureLost)
def _picture_lost(state: State, event: ev.PictureLost) -> None:
    state.picture.live, state.picture.lost = False, event.fault


@_folds(ev.PictureLive)
def _picture_live(state: State, _: ev.PictureLive) -> None:
    state.picture = Picture(live=True, unrecorded=state.picture.unrecorded)


@_folds(ev.RecordingChanged)
def _recording_changed(state: State, event: ev.RecordingChanged) -> None:
    state.picture.unrecorded = not event.on


@_folds(ev.PictureSet)
def _picture_set(state: State, event: ev.PictureSet) -> None:
    state.picture.off = not event.on


# Holds


@_folds(ev.CheckRaised)
def _check_raised(state: State, event: ev.CheckRaised) -> None:
    state.check_cause = event.cause


@_folds(ev.CardsChecked)
def _cards_checked(state: State, _: ev.CardsChecked) -> None:
    state.check_cause, state.reader_noise = None, 0


@_folds(ev.SupervisorCalled)
def _supervisor_called(state: State, event: ev.SupervisorCalled) -> None:
    state.call_cause = event.cause


@_folds(ev.PlayResumed)
def _play_resumed(state: State, _: ev.PlayResumed) -> None:
    state.call_cause = None


@_folds(ev.HoldsChanged, steps=True)
def _holds_changed(state: State, event: ev.HoldsChanged) -> None:
    state.holds, state.deadline, state.frozen_ms = event.holds, event.deadline, event.frozen_ms
    state.witness.lagged &= "witness_disagrees" in event.holds


# A coup


@_folds(ev.Opened, steps=True)
def _opened(state: State, event: ev.Opened) -> None:
    state.stage, state.deadline = "betting", event.deadline
    state.coup, state.coup_shoe, state.next_coup = event.coup, event.shoe, event.coup + 1
    state.burns, state.reader_noise, state.witness.recorded = (), 0, 0
    money.open_coup(state.money)
    if event.refill:
        state.gone = {}


@_folds(ev.LastBetsCalled)
def _last_bets_called(state: State, event: ev.LastBetsCalled) -> None:
    state.deadline = event.deadline


@_folds(ev.Closed, steps=True)
def _closed(state: State, event: ev.Closed) -> None:
    state.stage, state.deadline, state.cycle_ends = "dealing", event.deadline, event.cycle_ends
    state.debits_until, state.last_closed = event.debits_until, event.coup
    if state.rules.continuous:
        state.tags = {}
    was = state.witness
    is_watching = bool(state.rules.witness_lag_ms) and not was.off
    state.witness = Witness(was.online, was.off, was.note, was.memory, is_watching=is_watching)


def _ended(state: State, event: ev.Ended) -> None:
    _count_gone(state, ((card, 1) for card in event.cards))
    if event.refill:
        state.gone = {}
    state.stage, state.deadline, state.frozen_ms = "idle", event.deadline, None
    state.felt, state.strays = [], [slot for slot in state.strays if not slot.late]
    state.burns, state.last_ended, state.relieved = event.burns, event.coup, ()
    state.shoe_in_use = not event.shoe_finished
    state.recent = [*state.recent[1 - RECENT_COUPS :], as_ended(event)]
    state.scrutiny, state.witness.is_watching = Scrutiny(), False
    money.end_coup(state.money)


_folds(ev.Confirmed, steps=True)(_ended)


@_folds(ev.Voided, steps=True)
def _voided(state: State, event: ev.Voided) -> None:
    _ended(state, event)
    money.give_void_notices(state.money, event.coup)


@_folds(ev.DisputeAnswered)
def _dispute_answered(state: State, event: ev.DisputeAnswered) -> None:
    money.give_answer_notice(state.money, event.player, event.coup, event.queries[-1])


@_folds(ev.FeltCorrected, steps=True)
def _felt_corrected(state: State, event: ev.FeltCorrected) -> None:
    _count_gone(state, event.recount.items())
    state.felt, state.strays, state.burns = list(event.felt), list(event.strays or ()), event.burns
    state.order += len(event.felt)
    state.tag_again = None
    state.debits_until = 0


@_folds(ev.Revised)
def _revised(state: State, event: ev.Revised) -> None:
    if event.counts_now:
        _count_gone(state, event.recount.items())
    if event.strays is not None:
        state.strays, state.tag_again = list(event.strays), None
        state.step += 1
    if event.coup == state.coup:
        state.burns = event.burns
    state.recent = [as_changed(each, event) for each in state.recent]
