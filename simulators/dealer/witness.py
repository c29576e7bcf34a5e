"""The second reader that each card of a coup passes, with faults of its own."""

from croupier.game.cards import Card
from simulators.shoe.cable import Cable
from simulators.shoe.faults import Fault, FaultDice, Scanner


class Witness:
    def __init__(self, scanner: Scanner, dice: FaultDice, cable: Cable) -> None:
        self.faults: list[Fault] = []
        """Those injected since betting last opened."""
        self._scanner = scanner
        self._dice = dice
        self._cable = cable

    async def see(self, cards: tuple[Card, ...]) -> None:
        for card in cards:
            fault = self._dice.for_a_card()
            self.faults += [fault] if fault else []
            await self._cable.perform(self._scanner.scan(card, fault))
        await self._cable.perform(self._scanner.flush())
        await self._cable.let_the_host_read()
