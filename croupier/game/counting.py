"""Exact chances for one coup, found by counting the ways to deal it without replacement.

A set of k cards that totals 30 + v is a row in (k - 1)! * L of its orders, where L of the cards
are worth v or more, since only those can come last. So cards are shared out between the two rows
by value, tens first and aces last, and a row is just its (points, cards) so far. A row is *open*
until the step for the value v, at which it *commits* to the total 30 + v: its cards at that moment
are exactly the L that may come last. It then gives up v - 1 points, so that every committed row
aims for 31. The row that commits first has the higher total, and rows that commit together tie.

Each matrix holds a weight for every pair of states (Black's, Red's). Its last row and column stand
for "no such state" and stay zero. Nothing is sampled or cut short.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from math import comb, factorial, perm
from typing import Final, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from croupier.game.coup import ROW_TARGET

_Weights: TypeAlias = NDArray[np.float64]
_Places: TypeAlias = NDArray[np.intp]
_State: TypeAlias = tuple[int, int]

VALUES: Final = range(10, 0, -1)
_EMPTY: Final[_State] = (0, 0)
_ABSENT: Final[_State] = (ROW_TARGET, 0)  # Red's state when Black is looked at alone.
_EMPTY_AT, _ABSENT_AT = 0, 1


class _Step(NamedTuple):
    """The states of a row once the cards of one value are shared out, and how it gets to them."""

    value: int
    cards: _Places  # [state]: how many cards it holds
    earlier: _Places  # [state, n]: the state before it took n cards of this value
    later: _Places  # [earlier state, n]: the state after it takes n cards of this value
    uncommitted: _Places  # [state]: the open state that becomes this one by committing here


class _Marked(NamedTuple):
    """Weights before the coup's first card is picked from Black, and after, signed by colour."""

    plain: _Weights
    signed: _Weights


def totals_and_ties(counts: Mapping[int, int]) -> tuple[dict[int, float], dict[int, float]]:
    """The chance of each Black total and of each tie, given the number of cards of each value."""
    steps = _steps()
    ways = [_ways(counts[step.value], step) for step in steps]
    opened = [_start()]
    for step, step_ways in zip(steps, ways, strict=True):
        opened.append(_share(opened[-1], step.earlier, step_ways))

    totals, ties = {}, {}
    finishing = _order_chances(sum(counts.values()), fixed_in_black=1)
    for step, step_ways in zip(reversed(steps), reversed(ways), strict=True):
        black = _commit(opened.pop(), step, step.cards)
        both = _commit(black.T, step, step.cards)
        total = ROW_TARGET - 1 + step.value
        totals[total] = float((black[:, _EMPTY_AT] * finishing[:, _ABSENT_AT]).sum())
        ties[total] = float((both * finishing).sum())
        finishing = _share(finishing, step.later, step_ways)
    return totals, ties


def couleur_lead(counts: Mapping[int, int], red_excess: Mapping[int, int]) -> float:
    """Couleur's chance less Inverse's, given also the red cards less the black of each value."""
    if not any(red_excess.values()):
        return 0.0
    nothing = _Marked(0 * _start(), 0 * _start())
    # Named for the rows that have committed. `both` counts Red's wins less Black's.
    neither, black, red, both = _Marked(_start(), 0 * _start()), nothing, nothing, nothing
    for step in _steps():
        ways = _ways(counts[step.value], step)
        lean = red_excess[step.value] / max(counts[step.value], 1)
        neither, black, red, both = (
            _share_marked(marked, step, ways, lean) for marked in (neither, black, red, both)
        )
        both = _add(_add(both, _commit_red(black, step)), _commit_black(red, step), sign=-1)
        black = _add(black, _commit_black(neither, step))
        red = _add(red, _commit_red(neither, step))
    return float((both.signed * _order_chances(sum(counts.values()), fixed_in_black=2)).sum())


def _start() -> _Weights:
    weights = np.zeros((3, 3))
    weights[_EMPTY_AT, _EMPTY_AT] = 1
    return weights


def _ways(available: int, step: _Step) -> _Weights:
    """[i, j]: the ways to give Black i and Red j of the available cards."""
    return _ways_to_share(available, min(available + 1, step.earlier.shape[1]))


@cache
def _ways_to_share(available: int, size: int) -> _Weights:
    shares = range(size)
    return np.array(
        [[comb(available, i) * comb(available - i, j) for j in shares] for i in shares], float
    )


def _share(weights: _Weights, places: _Places, ways: _Weights) -> _Weights:
    """result[p, q] = the sum over i and j of ways[i, j] * weights[places[p, i], places[q, j]]."""
    return _sum_black(_sum_red(weights, places, ways), places)


def _share_marked(marked: _Marked, step: _Step, ways: _Weights, lean: float) -> _Marked:
    plain, signed = (_sum_red(weights, step.earlier, ways) for weights in marked)
    result = _sum_black(plain, step.earlier)
    # Any one of the i cards that Black takes here may be the coup's first.
    plain *= lean * np.arange(len(ways))[:, None]
    signed += plain
    return _Marked(result, _sum_black(signed, step.earlier))


def _sum_red(weights: _Weights, places: _Places, ways: _Weights) -> _Weights:
    """result[p, i, q] = the sum over j of ways[i, j] * weights[p, places[q, j]]."""
    return ways @ weights.take(places.T[: len(ways)], axis=1, mode="clip")


def _sum_black(partial: _Weights, places: _Places) -> _Weights:
    """result[p, q] = the sum over i of partial[places[p, i], i, q]."""
    result: _Weights = partial[places[:, 0], 0]
    exists = (places < len(partial) - 1).T  # Three terms in four do not.
    for taken in range(1, partial.shape[1]):
        (states,) = exists[taken].nonzero()
        result[states] += partial[places[states, taken], taken]
    return result


def _commit(weights: _Weights, step: _Step, last_cards: _Places) -> _Weights:
    return weights[step.uncommitted] * last_cards[:, None]


def _commit_black(marked: _Marked, step: _Step) -> _Marked:
    # The card that comes first cannot also come last.
    return _Marked(
        _commit(marked.plain, step, step.cards), _commit(marked.signed, step, step.cards - 1)
    )


def _commit_red(marked: _Marked, step: _Step) -> _Marked:
    return _Marked(*(_commit(weights.T, step, step.cards).T for weights in marked))


def _add(left: _Marked, right: _Marked, sign: int = 1) -> _Marked:
    return _Marked(left.plain + sign * right.plain, left.signed + sign * right.signed)


def _order_chances(shoe_size: int, *, fixed_in_black: int) -> _Weights:
    """For two finished rows: the orders of their free cards, times the chance of any one order."""
    cards = _steps()[-1].cards
    sizes = range(2 * int(cards.max()) + 1)
    orders = np.array([factorial(size) for size in sizes], float)
    chance = np.array([1 / perm(shoe_size, size) if size <= shoe_size else 0 for size in sizes])
    black, red = (orders[np.maximum(cards - fixed, 0)] for fixed in (fixed_in_black, 1))
    black[[_EMPTY_AT, -1]] = red[[_EMPTY_AT, -1]] = 0
    weights: _Weights = np.outer(black, red) * chance[cards[:, None] + cards]
    return weights


@cache
def _steps() -> tuple[_Step, ...]:
    steps = []
    before = [_EMPTY, _ABSENT]
    opened: set[_State] = {_EMPTY}
    committed: set[_State] = set()
    for value in VALUES:
        opened = _grow(opened, value, ROW_TARGET - 1 + value)
        committed = _grow(committed, value, ROW_TARGET)
        committed |= {(points - value + 1, cards) for points, cards in opened if cards}
        useful = (s for s in opened | committed if s[1] and (value > 1 or s[0] == ROW_TARGET))
        after = [_EMPTY, _ABSENT, *sorted(useful)]
        steps.append(_step(value, before, after))
        before = after
    return tuple(steps)


def _grow(states: Iterable[_State], value: int, most_points: int) -> set[_State]:
    return {
        (points + taken * value, cards + taken)
        for points, cards in states
        for taken in range((most_points - points) // value + 1)
    }


def _step(value: int, before: list[_State], after: list[_State]) -> _Step:
    takes = range((ROW_TARGET - 1 + value) // value + 1)
    return _Step(
        value,
        cards=np.array([cards for _, cards in after] + [0]),
        earlier=_places(after, [(-n * value, -n) for n in takes], before),
        later=_places(before, [(n * value, n) for n in takes], after),
        uncommitted=_places(after, [(value - 1, 0)], after)[:, 0],
    )


def _places(states: list[_State], moves: list[_State], among: list[_State]) -> _Places:
    """[state, move]: where the moved state stands in `among`, or just past its end if nowhere."""
    place = {state: index for index, state in enumerate(among)}
    nowhere = len(among)
    rows = [[place.get((p + dp, c + dc), nowhere) for dp, dc in moves] for p, c in states]
    return np.array([*rows, [nowhere] * len(moves)])
