"""The croupier's hands: they draw from the shoe, slip now and then, and keep the truth."""

from croupier.game.cards import SHOE_SIZE
from croupier.game.coup import lay_out
from croupier.table import commands as cmd
from croupier.wire.views import StaffView
from simulators.dealer.moves import Move, Truth
from simulators.shoe.cards import Shoe
from simulators.shoe.faults import OUT_OF_TURN, Act, Fault, FaultDice, Scanner

_SLIP_BEFORE: dict[type, Fault] = {cmd.Close: Fault.EARLY_DRAW, cmd.Confirm: Fault.OVERDRAW}


class Hands:
    def __init__(self, shoe: Shoe, scanner: Scanner, dice: FaultDice, *, continuous: bool) -> None:
        self.truth = Truth()
        self.faults: list[Fault] = []
        """Those injected since betting last opened."""
        self._shoe = shoe
        self._scanner = scanner
        self._dice = dice
        self._continuous = continuous
        self._slips: list[Fault] = []

    def draw(self, most: int = SHOE_SIZE) -> list[Act]:
        """Draw towards the end of the coup. Half the time a fault is noticed, and stops it."""
        if self.truth.coup is None:  # A card of the opening burn.
            return self._scanner.scan(self._shoe.draw()) + self._scanner.flush()
        acts: list[Act] = []
        for _ in range(most):
            card, fault = self._shoe.draw(), self._dice.for_a_card()
            noticed = fault is not None and self._dice.toss()
            rescanned = fault is Fault.NO_READ and noticed and self._dice.toss()
            self.truth = self.truth._replace(cards=(*self.truth.cards, card), rescanned=rescanned)
            self.faults += [fault] if fault else []
            acts += self._scanner.scan(card, fault)
            acts += self._scanner.scan(card) if rescanned else []
            if noticed or lay_out(self.truth.cards).is_complete:
                break
        return acts + self._scanner.flush()

    def slip(self, move: Move) -> list[Act] | None:
        """Before a move, perhaps draw a card out of turn. The move must then be decided again."""
        fault = _SLIP_BEFORE.get(type(move))
        if fault is None or fault not in self._slips:
            return None
        self._slips.remove(fault)
        self.faults.append(fault)
        card = self._shoe.draw()
        self.truth = self.truth._replace(strays=(*self.truth.strays, card), rescanned=False)
        return self._scanner.scan(card, fault)

    def did(self, command: cmd.Command, state: StaffView) -> None:
        """The table took a command, and now stands as `state`."""
        match command:
            case cmd.NewShoe():
                self._shuffle()
                self.truth = Truth(state.shoe)
            case cmd.Open():
                if self._continuous:
                    self._shuffle()
                self.truth = Truth(state.shoe, state.coup)
                self.faults = []
                self._slips = list(filter(self._dice.for_a_coup, OUT_OF_TURN))
            case cmd.Burn() | cmd.Void():
                self.truth = self.truth._replace(strays=())

    def _shuffle(self) -> None:
        if len(self._shoe) < SHOE_SIZE:
            self._shoe.shuffle()
