"""Deal shuffled shoes by the rules, with a stake on every bet, and see what each returns."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from math import sqrt
from random import Random
from statistics import NormalDist
from typing import Final, NamedTuple

from croupier.game.bets import PAY_TABLE
from croupier.game.cards import DECK, DECKS, SHOE_SIZE, Card
from croupier.game.coup import TOTALS, Coup, Outcome, lay_out
from croupier.game.odds import offered_bets

USUAL_CUT: Final = 52
CONFIDENCE: Final = 0.95
BETS: Final = offered_bets()

_LONGEST_COUP: Final = 44
_Z: Final = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Estimate(NamedTuple):
    """What came back for each unit paid, and the confidence interval around it."""

    returned: float
    low: float
    high: float


def deal_shoe(random: Random, decks: Iterable[Card] = DECK * DECKS) -> list[Coup]:
    """The coups of one shuffled shoe, down to the usual cut."""
    cards = list(decks)
    random.shuffle(cards)
    coups = []
    dealt = 0
    while SHOE_SIZE - dealt > USUAL_CUT:
        laid = lay_out(cards[dealt : dealt + _LONGEST_COUP])
        coups.append(Coup(laid.black, laid.red, (), laid.black_total, laid.red_total))
        dealt += len(laid.black) + len(laid.red)
    return coups


def deal_outcomes(random: Random) -> Iterator[Outcome]:
    """Shoe after shoe, without end."""
    while True:
        yield from (coup.outcome for coup in deal_shoe(random))


def estimate_returns(outcomes: Iterable[Outcome]) -> dict[str, Estimate]:
    """Settle each of `BETS` on every outcome. There must be at least one."""
    seen: Counter[Outcome] = Counter()
    waiting = freed = 0
    for outcome in outcomes:
        seen[outcome] += 1
        if outcome.is_refait:
            waiting += 1
        elif waiting and outcome.winner != "tie":
            freed += waiting if PAY_TABLE.of[BETS["prison"].on].wins(outcome) else 0
            waiting = 0

    estimates, settle = {}, PAY_TABLE.settle
    for name, bet in BETS.items():
        returns: Counter[int] = Counter()
        for outcome, times in seen.items():
            returns[settle(bet, outcome)[1]] += times
        if bet.prison:
            # What is still in prison at the end is surrendered for half, as at a cash-out.
            returns.update({0: -freed - waiting, bet.stake: freed, bet.stake // 2: waiting})
        if not PAY_TABLE.of[bet.on].even:
            pays = max(settle(bet, Outcome(total, total, "tie", None))[1] for total in TOTALS)
            estimates[name] = _long_shot(returns[pays], seen.total(), pays / PAY_TABLE.cost(bet))
        else:
            estimates[name] = _even_chance(returns, PAY_TABLE.cost(bet))
    return estimates


def _even_chance(returns: Mapping[int, int], cost: int) -> Estimate:
    coups = sum(returns.values())
    mean = sum(cents * times for cents, times in returns.items()) / coups
    squares = sum((cents - mean) ** 2 * times for cents, times in returns.items())
    # One imagined win and one loss keep the interval open when a few coups all went one way.
    margin = _Z * sqrt((squares + 2 * cost**2) / (coups + 1) / coups)
    return Estimate(mean / cost, max(mean - margin, 0) / cost, min((mean + margin) / cost, 2))


def _long_shot(wins: int, coups: int, pays: float) -> Estimate:
    """Wilson's interval, which holds up when a bet has won seldom or never."""
    centre = (wins + _Z**2 / 2) / (coups + _Z**2)
    margin = _Z * sqrt(wins * (coups - wins) / coups + _Z**2 / 4) / (coups + _Z**2)
    return Estimate(pays * wins / coups, pays * max(centre - margin, 0), pays * (centre + margin))
