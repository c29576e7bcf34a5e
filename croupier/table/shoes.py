"""Changing a shoe, and proving one."""

from collections import Counter
from itertools import takewhile

from croupier.game.cards import DECK, DECKS, UNREAD, Card
from croupier.game.virtual_shoe import commitment
from croupier.locales.phrases import Phrase
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.clearing import burn_strays
from croupier.table.context import Context, Events, decides, out_of_turn
from croupier.table.holds import Survey
from croupier.table.state import Proof, Scope, State


@decides(cmd.NewShoe)
def new_shoe(context: Context, command: cmd.NewShoe) -> Events:
    state = context.state
    context.require_phase(Phrase("change the shoe"), "idle", "closed", "proving")
    if "impossible_card" in context.view.holds:
        context.require_supervisor(
            Phrase("After an impossible card, only a supervisor can change the shoe.")
        )
    proof = _proof(state) if state.stage == "proving" else None
    if state.rules.second_person and (state.change_decks or (proof and proof.is_short)):
        context.require_supervisor(
            Phrase("After a proof with cards missing, only a supervisor can start a shoe.")
        )
    if proof:
        yield ev.ProofEnded(state.shoe, proof)
    yield from end_shoe(context)
    if state.timed:
        seal = context.shuffle()
        yield ev.ShoeChanged(state.shoe + 1, commitment(seal.salt, seal.cards))
        yield ev.ShoeSealed(seal)
    else:
        decks = " ".join((command.decks or "").split()) or None
        yield ev.ShoeChanged(state.shoe + 1, decks=decks, opening_burn=state.rules.opening_burn)


def opening_burn(state: State, view: Survey) -> ev.Burned | None:
    """A shoe's first cards are burned as they come. One that is in doubt holds up the rest."""
    clear = takewhile(lambda each: each.doubt is None, view.strays[: state.burn_due])
    if cards := tuple(each.slot.card for each in clear):
        return ev.Burned(state.coup, state.shoe, cards, 0, state.burns, opening=True)
    return None


def end_shoe(context: Context) -> Events:
    """Burn the strays that wait, and close the shoe's count."""
    state = context.state
    seen = Counter(state.gone)
    if state.strays:
        yield from burn_strays(context)
        seen.update(slot.card for slot in state.strays if not slot.repeat)
    if not state.shoe_ended:
        yield ev.ShoeEnded(state.shoe, dict(seen), state.seal, state.commitment)


@decides(cmd.Prove)
def prove(context: Context, command: cmd.Prove) -> Events:
    state = context.state
    context.require_phase(Phrase("prove a shoe"), "idle", "closed")
    context.require_no_hold(Phrase("prove a shoe"))
    if state.timed:
        raise out_of_turn(Phrase("A timed table has no cards to prove."))
    if command.scope == "rest" and state.shoe_ended:
        raise out_of_turn(Phrase("There is no shoe whose rest could be proved."))
    yield ev.ProofStarted(command.scope)


@decides(cmd.EndProof)
def end_proof(context: Context, _: cmd.EndProof) -> Events:
    state = context.state
    if state.stage != "proving":
        raise out_of_turn(Phrase("No shoe is being proved."))
    yield ev.ProofEnded(state.shoe, _proof(state))


def _proof(state: State) -> Proof:
    scanned = Counter(slot.card for slot in state.felt if not slot.repeat)
    unknown = scanned.pop(UNREAD, 0)
    if state.proof_scope == "rest":
        unknown += state.gone.get(UNREAD, 0)
    expected = expected_in_proof(state, state.proof_scope)
    missing, extra = _in_order(expected - scanned), _in_order(scanned - expected)
    tags, dealt = state.rules.tags, state.tags if state.proof_scope == "rest" else {}
    unseen = {
        tag: card for tag, card in tags.items() if tag not in dealt and tag not in state.proof_tags
    }
    missing_tags = {tag: card for tag, card in unseen.items() if card in missing}
    foreign = tuple(tag for tag in state.proof_tags if tag not in tags or tag in dealt)
    counts = scanned.total(), missing, extra, unknown
    return Proof(state.proof_scope, *counts, missing_tags, foreign)


def expected_in_proof(state: State, scope: Scope) -> Counter[Card]:
    whole = Counter(DECK * DECKS)
    return whole if scope == "full" else whole - Counter(state.gone)


def _in_order(cards: Counter[Card]) -> tuple[Card, ...]:
    return tuple(sorted(cards.elements(), key=DECK.index))
