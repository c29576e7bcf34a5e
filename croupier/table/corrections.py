"""A supervisor's correction or void, of the coup in play or of one that is over."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from croupier.errors import RefusedError
from croupier.game.cards import DECKS, SHOE_SIZE, UNREAD, Card
from croupier.game.coup import lay_out, outcome_of_cards
from croupier.locales.phrases import Phrase
from croupier.money.resettlement import Resettlement, Work
from croupier.money.settlement import PLAYERS_AN_ENTRY, in_entries
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.clearing import require_card
from croupier.table.context import DECISIONS, Context, Events, decides, out_of_turn, require_reason
from croupier.table.dealing import void_by_hand
from croupier.table.history import History, PastCoups
from croupier.table.judgements import flags_of_revision, judged
from croupier.table.state import FinishedCoup, Slot, State


class _Exchange(NamedTuple):
    """Where the cards that a correction adds came from, and where those it drops went."""

    cards: tuple[Card, ...]
    burned: tuple[Card, ...]
    unburned: Counter[Card]
    burns: tuple[Card, ...]
    strays: tuple[Slot, ...]
    beyond: tuple[Card, ...] = ()

    def burning_rest(self) -> "_Exchange":
        """Of the cards beyond the end, one that was burned before just stays so."""
        already = Counter(self.beyond) & self.unburned
        return self._replace(
            cards=self.cards[: len(self.cards) - len(self.beyond)],
            burned=(*self.burned, *(Counter(self.beyond) - already).elements()),
            unburned=self.unburned - already,
            burns=self.burns + self.beyond,
        )


def is_of_coup_in_play(state: State, command: cmd.Amendment) -> bool:
    return command.coup is None or (state.coup_in_play and command.coup == state.coup)


def needs_work(state: State, command: cmd.Amendment) -> bool:
    """Whether it must be worked out a little at a time, so that no card waits for it."""
    return command.preview or not is_of_coup_in_play(state, command)


def work_out(context_now: Callable[[], Context], command: cmd.Amendment) -> Work[list[ev.Event]]:
    """Play may go on at each pause. The events are true of the table as it is after the last."""
    decide, context = DECISIONS[type(command)], context_now()
    decision = decide(context, command)
    events = [first := next(decision)]
    for event in decision:
        events.append(event)
        yield PLAYERS_AN_ENTRY
    if not isinstance(first, ev.Revised):
        return events
    resettled = yield from resettle(context.state, PastCoups(context.history), first)
    # Decided again, since cards may have been burned, or the shoe changed.
    return [*decide(context_now(), command), *resettled, *flags_of_revision(context, first)]


def resettle(state: State, past: PastCoups, revised: ev.Revised) -> Work[list[ev.Resettled]]:
    resettlement = Resettlement(state.money, past, revised.coup, outcome_of_cards(revised.cards))
    differences = yield from resettlement.differences(lambda: state.last_ended)
    return [ev.Resettled(revised.coup, revised.revision, some) for some in in_entries(differences)]


@decides(cmd.Void)
def void(context: Context, command: cmd.Void) -> Events:
    reason = require_reason(command.reason)
    if is_of_coup_in_play(context.state, command):
        _require_in_play(context)
        yield from void_by_hand(context, "supervisor", reason)
        return
    finished = _require_finished(context, command)
    if not finished.cards:
        raise RefusedError("no_change", Phrase("Coup {coup} is void already."), coup=finished.coup)
    burns = finished.burns + finished.cards
    yield from _revise(context, finished, reason, _Exchange((), (), Counter(), burns, ()), {})


@decides(cmd.Correct)
def correct(context: Context, command: cmd.Correct) -> Events:
    reason = require_reason(command.reason)
    if is_of_coup_in_play(context.state, command):
        _require_in_play(context)
        context.require_phase(Phrase("correct the cards"), "dealing", "dealt")
        _require_real_cards(context.state.croupier)
        yield _correct_felt(context, command, reason)
        yield from judged(context, "corrected")
    else:
        yield from _correct_past(context, command, reason)


def _correct_felt(context: Context, command: cmd.Correct, reason: str) -> ev.FeltCorrected:
    state, verdicts = context.state, context.view.felt
    # A stray that the list leaves out stays a stray, since it may only have been overlooked. But
    # not if it is impossible, or named as burned, or if dropping it is all that the list does.
    surplus = [each.slot for each in verdicts if each.place == "stray" and not each.doubt]
    if tuple(map(require_card, command.cards)) == context.view.coup.cards:
        surplus = []
    surplus = [slot for slot in surplus if slot.card not in map(str.upper, command.burned)]
    listed = [slot for slot in state.felt if slot not in surplus and not slot.repeat]
    before = tuple(slot.card for slot in listed)
    strays = state.strays + [replace(slot, late=True) for slot in surplus]
    exchange = _exchange(command, before, strays, state.burns)
    if command.burn_rest:
        exchange = exchange.burning_rest()
    is_in_doubt = state.tag_again or any(each.doubt for each in verdicts)
    if exchange.cards == before and not (exchange.burned or is_in_doubt):
        raise RefusedError("no_change", Phrase("These are the coup's cards already."))
    recount = _recount(exchange.burned, exchange.unburned.elements())
    _require_fit(exchange.cards + exchange.beyond, state.gone, recount, Counter(exchange.cards))
    return ev.FeltCorrected(
        state.coup,
        reason=reason,
        before=before,
        cards=exchange.cards,
        burned=exchange.burned,
        burns=exchange.burns,
        recount=recount,
        strays=exchange.strays,
        beyond=exchange.beyond,
        felt=_new_felt(state, exchange.cards),
    )


def _new_felt(state: State, cards: tuple[Card, ...]) -> tuple[Slot, ...]:
    """A card that was read is still marked so. Any other is now the supervisor's."""
    read = Counter(slot.card for slot in state.felt + state.strays if slot.source == "read")
    felt = []
    for order, card in enumerate(cards, start=state.order + 1):
        felt.append(Slot(card, order, "read" if read[card] > 0 else "corrected"))
        read[card] -= 1
    return tuple(felt)


def _correct_past(context: Context, command: cmd.Correct, reason: str) -> Events:
    state, finished = context.state, _require_finished(context, command)
    _require_real_cards(finished.croupier)
    if not finished.was_confirmed:
        raise out_of_turn(
            Phrase("Coup {coup} was never confirmed, so it stays void."), coup=finished.coup
        )
    strays = state.strays if state.coup == finished.coup else []
    exchange = _exchange(command, finished.cards, strays, finished.burns)
    if command.burn_rest or command.preview:
        exchange = exchange.burning_rest()
    _require_whole_coup(exchange.cards)
    if exchange.cards == finished.cards and not exchange.burned:
        raise RefusedError(
            "no_change", Phrase("These are the cards of coup {coup} already."), coup=finished.coup
        )
    recount: dict[Card, int] = {}
    if finished.refill:
        drawn = exchange.cards + exchange.beyond
        _require_fit(drawn, Counter(drawn))
    else:
        returned = [*finished.cards, *exchange.unburned.elements()]
        recount = _recount(exchange.cards + exchange.burned, returned)
        added = [card for card, change in recount.items() if change > 0]
        _require_fit(added, *_counts_of_shoe(context, finished), recount)
    took_strays = len(exchange.strays) < len(strays)
    yield from _revise(context, finished, reason, exchange, recount, took_strays=took_strays)


def _revise(
    context: Context,
    finished: FinishedCoup,
    reason: str,
    exchange: _Exchange,
    recount: dict[Card, int],
    *,
    took_strays: bool = False,
) -> Events:
    yield ev.Revised(
        finished.coup,
        reason=reason,
        before=finished.cards,
        cards=exchange.cards,
        burned=exchange.burned,
        burns=exchange.burns,
        recount=recount,
        strays=exchange.strays if took_strays else None,
        beyond=exchange.beyond,
        shoe=finished.shoe,
        croupier=finished.croupier,
        revision=finished.revision + 1,
        counts_now=_is_counted_now(context.state, finished),
    )


def _exchange(
    command: cmd.Correct, before: tuple[Card, ...], strays: list[Slot], burns: tuple[Card, ...]
) -> _Exchange:
    cards = tuple(map(require_card, command.cards))
    burned = tuple(card if card == UNREAD else require_card(card) for card in command.burned)
    if not_dropped := Counter(burned) - (Counter(before) - Counter(cards)):
        message = Phrase("{card} cannot be burned: the correction does not drop it.")
        raise RefusedError("does_not_fit", message, card=next(iter(not_dropped)))
    added = Counter(cards) - Counter(before)
    strays_left = []
    for slot in strays:
        if slot.late and not slot.repeat and added[slot.card] > 0:
            added[slot.card] -= 1
        else:
            strays_left.append(slot)
    unburned = added & Counter(burns)
    burns_left = tuple((Counter(burns) - unburned).elements()) + burned
    return _Exchange(
        cards, burned, unburned, burns_left, tuple(strays_left), lay_out(cards).surplus
    )


def _recount(more: Iterable[Card], fewer: Iterable[Card]) -> dict[Card, int]:
    change = Counter(more)
    change.subtract(fewer)
    return {card: copies for card, copies in change.items() if copies}


def _is_counted_now(state: State, finished: FinishedCoup) -> bool:
    return finished.shoe == state.shoe and not state.shoe_ended and not finished.refill


def _counts_of_shoe(context: Context, finished: FinishedCoup) -> list[dict[Card, int]]:
    """Counts that sum to all the cards known to have left that coup's shoe."""
    if _is_counted_now(context.state, finished):
        return [context.state.gone]
    closed = context.history.recall(ev.shoe_ref(finished.shoe))
    counts = [closed.seen] if isinstance(closed, ev.ShoeEnded) else []
    for coup in _coups_of_shoe(context.history, finished):
        revisions = [entry.event for entry in context.history.of_coup(coup, ev.Revised)]
        counts += [r.recount for r in revisions if isinstance(r, ev.Revised) and not r.counts_now]
    return counts


def _coups_of_shoe(history: History, finished: FinishedCoup) -> list[int]:
    coups = [finished.coup]
    for later in (False, True):
        coup = history.coup_beside(finished.coup, later=later)
        while coup and (its := PastCoups(history).find(coup)) and its.shoe == finished.shoe:
            coups.append(coup)
            coup = history.coup_beside(coup, later=later)
    return coups


def _require_fit(cards: Iterable[Card], *counts: dict[Card, int]) -> None:
    total: Counter[Card] = Counter()
    for count in counts:
        total.update(count)
    for card in cards:
        if total[card] > DECKS:
            message = Phrase("That would make {copies} copies of {card} in a shoe that has {most}.")
            raise RefusedError("does_not_fit", message, copies=total[card], card=card, most=DECKS)
        if total.total() > SHOE_SIZE:
            message = Phrase("That would make {cards} cards in a shoe that has {most}.")
            raise RefusedError("does_not_fit", message, cards=total.total(), most=SHOE_SIZE)


def _require_whole_coup(cards: tuple[Card, ...]) -> None:
    coup = lay_out(cards)
    if row := coup.row_in_play:
        total = coup.black_total if row == "black" else coup.red_total
        message = Phrase("These are not a whole coup: the {row} row reaches only {total}.")
        name = Phrase("Black") if row == "black" else Phrase("Red")
        raise RefusedError("does_not_fit", message, row=name, total=total)
    if coup.surplus:
        message = Phrase("These are more than one coup: Red is complete before {card}.")
        raise RefusedError("does_not_fit", message, card=coup.surplus[0])


def _require_in_play(context: Context) -> None:
    if not context.state.coup_in_play:
        raise out_of_turn(Phrase("No coup is in play: name the one that you mean with --coup."))
    context.require_other_than_dealers(context.state)


def _require_finished(context: Context, command: cmd.Amendment) -> FinishedCoup:
    number = command.coup or 0
    finished = PastCoups(context.history).find(number)
    if finished is None:
        raise RefusedError("no_such_coup", Phrase("This table has no coup {coup}."), coup=number)
    context.require_other_than_dealers(finished)
    if command.revision not in (None, finished.revision):
        message = Phrase("Coup {coup} has been revised since you looked: look again.")
        raise RefusedError("stale_revision", message, coup=finished.coup)
    return finished


def _require_real_cards(croupier: str | None) -> None:
    if croupier is None:
        raise out_of_turn(
            Phrase("A virtual shoe cannot be misread: such a coup can only be voided.")
        )
