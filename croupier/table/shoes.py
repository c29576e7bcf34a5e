"""Changing a shoe, and proving one."""

from collections import Counter

from croupier.game.cards import DECK, DECKS, UNREAD, Card
from croupier.game.virtual_shoe import commitment
from croupier.table import commands as cmd
from croupier.table import events as ev
from croupier.table.doubts import burn_strays
from croupier.table.state import Proof, Scope, State
from croupier.table.turn import Events, Turn, out_of_turn


def new_shoe(turn: Turn, _: cmd.NewShoe) -> Events:
    state = turn.state
    turn.require_phase("change the shoe", "idle", "closed", "proving")
    if "impossible_card" in turn.view.holds:
        turn.require_supervisor("After an impossible card, only a supervisor can change the shoe.")
    if state.stage == "proving":
        yield from end_proof(turn, cmd.EndProof())
    yield from end_shoe(turn)
    if state.timed:
        seal = turn.shuffle()
        yield ev.ShoeChanged(state.shoe + 1, commitment(seal.salt, seal.cards))
        yield ev.ShoeSealed(seal)
    else:
        yield ev.ShoeChanged(state.shoe + 1)


def end_shoe(turn: Turn) -> Events:
    """Burn the strays that wait, and close the shoe's count."""
    state = turn.state
    seen = Counter(state.gone)
    if state.strays:
        yield from burn_strays(turn)
        seen.update(slot.card for slot in state.strays if not slot.repeat)
    if not state.shoe_ended:
        yield ev.ShoeEnded(state.shoe, dict(seen), state.seal, state.commitment)


def prove(turn: Turn, command: cmd.Prove) -> Events:
    state = turn.state
    turn.require_phase("prove a shoe", "idle", "closed")
    turn.require_no_hold("prove a shoe")
    if state.timed:
        raise out_of_turn("A timed table has no cards to prove.")
    if command.scope == "rest" and state.shoe_ended:
        raise out_of_turn("There is no shoe whose rest could be proved.")
    yield ev.ProofStarted(command.scope)


def end_proof(turn: Turn, _: cmd.EndProof) -> Events:
    state = turn.state
    if state.stage != "proving":
        raise out_of_turn("No shoe is being proved.")
    scanned = Counter(slot.card for slot in state.felt if not slot.repeat)
    unknown = scanned.pop(UNREAD, 0)
    if state.proof_scope == "rest":
        unknown += state.gone.get(UNREAD, 0)
    expected = expected_in_proof(state, state.proof_scope)
    missing, extra = _in_order(expected - scanned), _in_order(scanned - expected)
    proof = Proof(state.proof_scope, scanned.total(), missing, extra, unknown)
    yield ev.ProofEnded(state.shoe, proof)


def expected_in_proof(state: State, scope: Scope) -> Counter[Card]:
    whole = Counter(DECK * DECKS)
    return whole if scope == "full" else whole - Counter(state.gone)


def _in_order(cards: Counter[Card]) -> tuple[Card, ...]:
    return tuple(sorted(cards.elements(), key=DECK.index))
