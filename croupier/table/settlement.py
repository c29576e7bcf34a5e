"""Settling a coup: each slip, and whatever waits in prison."""

from collections.abc import Iterator, Sequence
from typing import Final, TypeVar

from croupier.game import bets
from croupier.game.bets import Bet
from croupier.game.coup import Outcome
from croupier.table import events as ev
from croupier.table.state import Prisoner, State

PLAYERS_AN_ENTRY: Final = 500

_T = TypeVar("_T")


def in_entries(lines: Sequence[_T]) -> Iterator[tuple[_T, ...]]:
    """Keeps each entry of the journal small, however many play."""
    for start in range(0, len(lines), PLAYERS_AN_ENTRY):
        yield tuple(lines[start : start + PLAYERS_AN_ENTRY])


def is_decided(outcome: Outcome | None) -> bool:
    return outcome is not None and outcome.winner != "tie"


class Reckoning:
    """One coup's outcome applied to many slips. Each distinct bet is worked out once."""

    def __init__(self, coup: int, outcome: Outcome | None) -> None:
        self._coup = coup
        self._outcome = outcome
        self._known: dict[Bet, tuple[int, int, int, tuple[Prisoner, ...]]] = {}

    def slip(self, placed: tuple[Bet, ...]) -> tuple[int, int, int, tuple[Prisoner, ...]]:
        """What it returns; its stake and its gain on even chances; and what goes to prison."""
        returned = stake = gain = 0
        imprisoned: tuple[Prisoner, ...] = ()
        for bet in placed:
            its_return, its_stake, its_gain, prisoner = self._known.get(bet) or self._work_out(bet)
            returned += its_return
            stake += its_stake
            gain += its_gain
            imprisoned += prisoner
        return returned, stake, gain, imprisoned

    def prison(self, prisoners: tuple[Prisoner, ...]) -> tuple[int, int]:
        """What is freed and what is forfeited. Both are nothing while the stakes wait on."""
        outcome = self._outcome
        if outcome is None or not is_decided(outcome):
            return 0, 0
        freed = sum(each.stake for each in prisoners if bets.side_wins(each.on, outcome))
        return freed, sum(each.stake for each in prisoners) - freed

    def _work_out(self, bet: Bet) -> tuple[int, int, int, tuple[Prisoner, ...]]:
        fate, returned = bets.settle(bet, self._outcome)
        prisoner = (Prisoner(bet.on, bet.stake, self._coup),) if fate == "prison" else ()
        stake, gain = bets.even_stake([bet]), bets.even_gain([bet], self._outcome)
        self._known[bet] = returned, stake, gain, prisoner
        return self._known[bet]


def settle_coup(state: State, outcome: Outcome | None) -> Iterator[ev.Settled]:
    """A payout for everyone with a slip or a stake in prison. No outcome means a void coup."""
    reckoning = Reckoning(state.coup, outcome)
    released = {player: reckoning.prison(held) for player, held in state.prison.items()}
    payouts = []
    for player, slip in state.slips.items():
        account = state.accounts[player]
        returned, stake, gain, imprisoned = reckoning.slip(slip.bets)
        freed, forfeited = released.pop(player, (0, 0))
        losses = bets.extend_losses(account.losses, stake, gain)
        balance = account.balance + returned + freed
        payouts.append(
            ev.Payout(player, slip.cost, returned, freed, forfeited, imprisoned, losses, balance)
        )
    for player, (freed, forfeited) in released.items():
        account = state.accounts[player]
        balance = account.balance + freed
        payouts.append(ev.Payout(player, 0, 0, freed, forfeited, (), account.losses, balance))
    for some in in_entries(payouts):
        yield ev.Settled(state.coup, some)
