"""Players and their operator, at the far end of a network that loses, delays and repeats."""

import itertools
import random
from typing import Final

from msgspec import UNSET
from msgspec.structs import replace

from croupier.game.bets import Bet, Chance
from croupier.server.core import Inputs
from croupier.table import commands as cmd
from croupier.table.commands import OPERATOR, Actor, PlaceSlip
from simulators.night.casinos import ACCOUNTS, UNITS
from simulators.night.model import PLAYERS
from simulators.night.studio import Studio

_SIDES: Final[tuple[Chance, ...]] = ("red", "black", "couleur", "inverse")
_MISTAKES: Final = (
    (Bet("red", 1_00),),
    (Bet("red", 2_50),),
    (Bet("black", 40_00), Bet("black", 40_00)),
    (Bet("apres", 2_00),),
    (),
)


def random_bets(dice: random.Random, doubling: int) -> tuple[Bet, ...]:
    if dice.random() < 0.08:
        return dice.choice(_MISTAKES)
    kind = dice.random()
    bets = [Bet(dice.choice(_SIDES), doubling, insured=kind < 0.2, prison=kind > 0.5)]
    if dice.random() < 0.2:
        bets.append(Bet(dice.choice(_SIDES), dice.randint(2, 9) * 100, prison=dice.random() < 0.5))
    if dice.random() < 0.2:
        bets.append(Bet("apres", 2_00))
    if dice.random() < 0.1:
        bets.append(Bet("exact", 2_00, total=dice.randint(31, 40)))
    return tuple(bets)


class Crowd:
    def __init__(self, studio: Studio) -> None:
        self._studio, self._dice = studio, studio.dice
        self._ids = map(str, itertools.count(1))
        self._last_id: dict[str, str] = {}
        self._at_casinos = tuple(ACCOUNTS) if studio.rules.casinos else ()
        self._players = PLAYERS + self._at_casinos
        self._stakes = {
            player: itertools.cycle((2_00, 4_00, 8_00, 16_00, 40_00)) for player in self._players
        }
        self._in_flight: list[PlaceSlip | cmd.Command] = []

    def bet(self, coup: int) -> None:
        sent = [self._slip(player, coup) for player in self._players if self._dice.random() < 0.6]
        arriving = [slip for slip in sent if self._arrives(slip)]
        if arriving:
            self._studio.step(Inputs(slips=list(enumerate(arriving))))

    def stir(self) -> None:
        """At any moment: a message that was delayed or repeated arrives, or money moves."""
        chance, state = self._dice.random(), self._studio.core.state
        if self._at_casinos and state.stage == "betting" and 0.2 < chance < 0.5:
            self._think_again(self._dice.choice(self._at_casinos), state.coup)
        elif chance < 0.06 and self._in_flight:
            self._deliver(self._in_flight.pop(self._dice.randrange(len(self._in_flight))))
        elif chance > 0.98 and self._arrives(command := self._money_command()):
            self._deliver(command)
        elif 0.96 < chance < 0.98:
            self._read_a_notice(self._dice.choice(PLAYERS[1:]))

    def _read_a_notice(self, player: str) -> None:
        """The first player never does, so theirs reach the bound. Others may press twice."""
        if notices := self._studio.core.notices.of(player):
            seen = cmd.Seen(self._dice.choice(notices).id)
            for _ in range(self._dice.choice((1, 1, 2))):
                self._studio.command(Actor(player, "player"), seen, None)

    def _think_again(self, player: str, coup: int) -> None:
        """A dearer slip or a cheaper one, a withdrawal, or the same stakes on other sides."""
        slip, chance = replace(self._slip(player, coup), replaces=UNSET), self._dice.random()
        standing = self._studio.core.state.money.slips.get(player)
        if chance < 0.2:
            slip = replace(slip, bets=())
        elif chance < 0.35 and standing:
            turned = replace(standing.bets[0], on=self._dice.choice(_SIDES))
            slip = replace(slip, bets=(turned, *standing.bets[1:]))
        if self._arrives(slip):
            self._deliver(slip)

    def _deliver(self, message: PlaceSlip | cmd.Command) -> None:
        if isinstance(message, PlaceSlip):
            self._studio.step(Inputs(slips=[(0, message)]))
        else:
            self._studio.command(OPERATOR, message, None)

    def _arrives(self, message: PlaceSlip | cmd.Command) -> bool:
        """Whether it arrives now. It may come later, instead or as well, or never."""
        chance = self._dice.random()
        if 0.02 < chance < 0.12:
            self._in_flight.append(message)
        return chance > 0.06

    def _slip(self, player: str, coup: int) -> PlaceSlip:
        replaces = self._dice.choice((UNSET, UNSET, None, None, None, self._last_id.get(player)))
        self._last_id[player] = next(self._ids)
        bets = random_bets(self._dice, next(self._stakes[player]))
        if player not in ACCOUNTS:
            return PlaceSlip(player, self._last_id[player], coup, bets, replaces)
        unit = UNITS[ACCOUNTS[player][1].currency]
        bets = tuple(replace(bet, stake=bet.stake * unit) for bet in bets)
        return PlaceSlip(player, self._last_id[player], coup, bets, replaces, "visit")

    def _money_command(self) -> cmd.Command:
        player, chance = self._dice.choice(PLAYERS), self._dice.random()
        if chance < 0.15:
            return cmd.CashOut(next(self._ids), player)
        if chance < 0.25:
            return cmd.Block(player, on=chance < 0.16)
        return cmd.Transfer(next(self._ids), player, self._dice.randint(-100_00, 500_00))
