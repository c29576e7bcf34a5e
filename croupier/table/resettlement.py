"""Settling again all that followed from a coup, and posting only the differences.

Prison is empty after any decided coup. So a revision reaches back only to the decided coup before
it, and on only to the decided coup after it. That stretch is played twice, as it stood and as it
now stands, with the same slips and cash-outs.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from croupier.game import bets
from croupier.game.coup import Outcome
from croupier.table import events as ev
from croupier.table.history import History, Standing, slip_ref, slips_of, standing_of
from croupier.table.settlement import Reckoning, in_entries, is_decided
from croupier.table.state import Prisoner, State


class _Round(NamedTuple):
    coup: int
    slips: dict[str, ev.SlipAccepted]
    cashed_out: list[str]
    """Those who cashed out after this coup, and before the next was settled."""


@dataclass(slots=True)
class _Fortune:
    """One player's part in a stretch of coups."""

    nets: dict[int, int] = field(default_factory=dict)
    surrendered: int = 0
    prison: tuple[Prisoner, ...] = ()

    @property
    def cents(self) -> int:
        return sum(self.nets.values()) + self.surrendered // 2

    @property
    def in_prison(self) -> int:
        return sum(prisoner.stake for prisoner in self.prison)


class _Outcomes(dict[int, Outcome | None]):
    """Each coup's outcome as it stands, looked up once."""

    def __init__(self, history: History, known: dict[int, Outcome | None]) -> None:
        super().__init__(known)
        self._history = history

    def __missing__(self, coup: int) -> Outcome | None:
        standing = standing_of(self._history, coup)
        self[coup] = standing.outcome if standing else None
        return self[coup]


def resettle(
    state: State, history: History, standing: Standing, outcome: Outcome | None
) -> Iterator[ev.Resettled]:
    coup = standing.ending.coup
    was, now = _Outcomes(history, {}), _Outcomes(history, {coup: outcome})
    rounds = [_round(history, number) for number in _stretch(state, history, coup, was, now)]
    reaches_today = rounds[-1].coup == state.last_ended
    slips = next(each.slips for each in rounds if each.coup == coup)
    before, after = _play(rounds, was), _play(rounds, now)
    differences = []
    for player in [*after, *(player for player in before if player not in after)]:
        old, new, account = before[player], after[player], state.accounts[player]
        if old == new and coup not in new.nets:
            continue
        touched = sorted({coup, *old.nets, *new.nets})
        nets = {n: new.nets.get(n, 0) for n in touched}
        nets = {n: net for n, net in nets.items() if n == coup or net != old.nets.get(n, 0)}
        losses = account.losses
        if player in slips and _fared(slips[player], was[coup]) != _fared(slips[player], outcome):
            losses = _losses(history, player, account.last_slip, now)
        cents = new.cents - old.cents
        prison = new.prison if reaches_today else state.prison.get(player, ())
        prison_cents = new.in_prison - old.in_prison
        differences.append(
            ev.Difference(
                player, cents, account.balance + cents, nets, prison_cents, prison, losses
            )
        )
    for some in in_entries(differences):
        yield ev.Resettled(coup, standing.revision + 1, some)


def _stretch(
    state: State, history: History, coup: int, was: _Outcomes, now: _Outcomes
) -> list[int]:
    coups = [coup]
    while (earlier := history.coup_beside(coups[0], later=False)) and not is_decided(was[earlier]):
        coups.insert(0, earlier)
    while coups[-1] != state.last_ended:
        later = history.coup_beside(coups[-1], later=True)
        if later is None or (is_decided(was[coups[-1]]) and is_decided(now[coups[-1]])):
            break
        coups.append(later)
    return coups


def _round(history: History, coup: int) -> _Round:
    cash_outs = [entry.event for entry in history.of_coup(coup, ev.CashedOut)]
    players = [event.player for event in cash_outs if isinstance(event, ev.CashedOut)]
    return _Round(coup, slips_of(history, coup), players)


def _play(rounds: list[_Round], outcomes: _Outcomes) -> defaultdict[str, _Fortune]:
    fortunes: defaultdict[str, _Fortune] = defaultdict(_Fortune)
    for coup, slips, cashed_out in rounds:
        reckoning = Reckoning(coup, outcomes[coup])
        for fortune in fortunes.values():
            if fortune.prison:
                fortune.nets[coup], _ = reckoning.prison(fortune.prison)
                if is_decided(outcomes[coup]):
                    fortune.prison = ()
        for player, slip in slips.items():
            returned, _, _, imprisoned = reckoning.slip(slip.bets)
            fortune = fortunes[player]
            fortune.nets[coup] = fortune.nets.get(coup, 0) + returned - slip.cost
            fortune.prison += imprisoned
        for player in cashed_out:
            if player in fortunes:
                fortunes[player].surrendered += fortunes[player].in_prison
                fortunes[player].prison = ()
    return fortunes


def _fared(slip: ev.SlipAccepted, outcome: Outcome | None) -> int:
    """1 for a coup won, -1 for one lost and 0 for one that the doubling rule skips."""
    gain = bets.even_gain(slip.bets, outcome)
    return (gain > 0) - (gain < 0)


def _losses(
    history: History, player: str, slip_id: str | None, outcomes: _Outcomes
) -> tuple[int, ...]:
    """The player's latest run of lost coups, found by following their slips back."""
    losses: tuple[int, ...] = ()
    while slip_id is not None and len(losses) < 3:
        slip = history.recall(slip_ref(player, slip_id))
        assert isinstance(slip, ev.SlipAccepted), "every slip that played is in the journal"
        fared = _fared(slip, outcomes[slip.coup])
        if fared > 0:
            break
        if fared < 0:
            losses = (bets.even_stake(slip.bets), *losses)
        slip_id = slip.previous
    return losses
