"""What a croupier does next, given the screen and the cards that really lie on the felt."""

from collections.abc import Sequence
from typing import Final, Literal, NamedTuple, TypeAlias

from croupier.game.cards import Card
from croupier.table import commands as cmd
from croupier.wire.views import Place, StaffView

Move: TypeAlias = cmd.Command | Literal["draw", "wait"]

_DOUBTS: Final = ("unread", "repeat")
_WARNINGS: Final = frozenset(
    {"unread_card", "suspected_repeat", "check_cards", "witness_disagrees"}
)
_VOID: Final = cmd.Void(reason="The cards cannot be accounted for.")


class Truth(NamedTuple):
    """What the croupier sees and remembers, whatever the reader said."""

    shoe: int | None = None
    """The table's number for the shoe that this croupier shuffled."""
    coup: int | None = None
    """The table's number for the coup that this croupier opened."""
    cards: tuple[Card, ...] = ()
    strays: tuple[Card, ...] = ()
    """Drawn out of turn, and not yet burned."""
    rescanned: bool = False
    """The last card failed to read, and was passed over the reader again."""


def next_move(state: StaffView, truth: Truth, refusal: str = "") -> Move:
    """`refusal` is the code with which the table refused the move before, if it did."""
    if state.stopped or state.phase in ("closed", "proving") or not state.shoe_online:
        return "wait"
    if "supervisor_called" in state.holds:
        # A supervisor's own pause is left for that supervisor to lift.
        return cmd.Resume() if any(h.cause == "call" for h in state.hold_details) else "wait"
    if state.phase != "idle" and (state.coup != truth.coup or refusal == "does_not_fit"):
        return _VOID
    if state.burn_due and state.shoe == truth.shoe and state.strays:
        # No fault strikes the opening burn, so two alike are two cards.
        return cmd.CountRepeat()
    return (
        _match_the_felt(state, truth)
        or _clear_a_hold(state)
        or _wait_for_picture(state)
        or _go_on(state, truth)
    )


def needs_supervisor(command: cmd.Command, state: StaffView) -> bool:
    strays = sum(each.place == "stray" for each in state.felt + state.strays)
    if isinstance(command, cmd.Burn):
        return strays > 3
    if isinstance(command, cmd.NewShoe):
        return "impossible_card" in state.holds or strays > 3
    return "croupier" not in command.roles


def is_by_eye(command: cmd.Command, state: StaffView) -> bool:
    """Whether this mends something that the reader gave no warning of."""
    return isinstance(command, cmd.KeyCard | cmd.Correct) and _WARNINGS.isdisjoint(state.holds)


def _match_the_felt(state: StaffView, truth: Truth) -> cmd.Command | None:
    """The command that mends the first place where the screen and the felt differ."""
    dealing = state.phase in ("dealing", "dealt")
    places = state.felt if dealing else state.strays
    coup = truth.cards if dealing else ()
    cards = coup if dealing and state.strays else coup + truth.strays
    at = _first_difference(places, cards)
    shown, true = [each for each in places[at:] if each.doubt != "repeat"], cards[at:]
    doubt = places[at].doubt if at < len(places) else None
    if doubt == "repeat":
        is_real = len(shown) < len(true) and true[0] == places[at].card
        return cmd.CountRepeat() if is_real else cmd.Dismiss()
    if doubt == "unread" and len(shown) <= len(true):
        return cmd.KeyCard(true[0])
    if doubt == "unread":
        read_again = tuple(each.card for each in shown[1:] if each.source == "read") == true
        return cmd.Rescanned() if truth.rescanned and read_again and true else cmd.Dismiss()
    if len(shown) < len(true) and (dealing or not shown):
        return cmd.KeyCard(true[0], at + 1 if dealing else None)
    # A true stray that this strikes off with a false one is keyed in again, and then burned.
    if dealing and (shown or true):
        return cmd.Correct(cards=coup, reason="The screen differs from the felt.")
    return cmd.Dismiss() if any(each.doubt in _DOUBTS for each in places) else None


def _first_difference(places: Sequence[Place], cards: Sequence[Card]) -> int:
    for at, (place, card) in enumerate(zip(places, cards, strict=False)):
        if place.doubt in _DOUBTS or place.card != card:
            return at
    return min(len(places), len(cards))


def _wait_for_picture(state: StaffView) -> Move | None:
    return "wait" if "no_picture" in state.holds else None


def _clear_a_hold(state: StaffView) -> cmd.Command | None:
    if "impossible_card" in state.holds:
        return cmd.NewShoe() if state.phase == "idle" else _VOID
    if "stray_card" in state.holds:
        return cmd.Burn()
    # The screen has the felt's cards by now, so a witness that disagrees is wrong.
    return cmd.Checked() if {"check_cards", "witness_disagrees"} & set(state.holds) else None


def _go_on(state: StaffView, truth: Truth) -> Move:
    witness = state.witness
    match state.phase:
        case "idle" if state.shoe_finished or state.shoe != truth.shoe:
            return cmd.NewShoe()
        case "idle" if state.burn_due:
            return "draw"
        case "idle":
            return "wait" if witness and not (witness.online or witness.off) else cmd.Open()
        case "betting":
            return cmd.Close()
        # It catches up, or its time runs out and the table holds. In manual mode it never does.
        case "dealt" if witness and witness.agreement == "behind" and not state.manual:
            return "wait"
        case "dealt":
            return cmd.Approve() if state.approval else cmd.Confirm()
    return "draw"
