"""What became of each bet, worked out from the journal with every coup as it now stands."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from croupier.archive.as_of import AsOf
from croupier.game.bets import Bet, settle, side_wins
from croupier.game.coup import Outcome
from croupier.table import events as ev
from croupier.table.history import slips_of, standing_of
from croupier.table.settlement import is_decided
from croupier.wire.queries.replies import PlayerBets, Release, SettledBet


class Fates:
    """For the bets of one coup that is over."""

    def __init__(self, journal: AsOf, coup: int, outcome: Outcome | None) -> None:
        self._journal = journal
        self._coup = coup
        self._outcome = outcome

    def of(self, player: str, bets: Iterable[Bet]) -> tuple[SettledBet, ...]:
        return tuple(self._settled(player, bet) for bet in bets)

    def _settled(self, player: str, bet: Bet) -> SettledBet:
        fate, returned = settle(bet, self._outcome)
        release = self._release(player, bet) if fate == "prison" else None
        net = returned + (release.returned if release else 0) - bet.cost
        terms = bet.on, bet.stake, bet.insured, bet.prison, bet.total, bet.premium
        return SettledBet(*terms, fate, returned, net, release)

    def _release(self, player: str, bet: Bet) -> Release:
        cashed_out, decider, outcome = self._aftermath
        if player in cashed_out:
            return Release("surrendered", bet.stake // 2)
        if outcome is None:
            return Release("waiting")
        if side_wins(bet.on, outcome):
            return Release("freed", bet.stake, decider)
        return Release("forfeited", 0, decider)

    @cached_property
    def _aftermath(self) -> tuple[set[str], int | None, Outcome | None]:
        """Who cashed out before the next decided coup; and that coup and its outcome, if any."""
        cashed_out: set[str] = set()
        coup = self._coup
        while True:
            cashed_out.update(each.player for each in self._journal.events_of(coup, ev.CashedOut))
            later = self._journal.coup_beside(coup, later=True)
            standing = standing_of(self._journal, later) if later else None
            if later is None or standing is None:
                return cashed_out, None, None
            if is_decided(standing.outcome):
                return cashed_out, later, standing.outcome
            coup = later


class CoupAccounts:
    """Everyone with a slip in a coup, or with a stake in prison that it decided."""

    def __init__(self, journal: AsOf, coup: int, outcome: Outcome | None) -> None:
        self._fates = Fates(journal, coup, outcome)
        self._slips = slips_of(journal, coup)
        self._prisoners: dict[str, list[SettledBet]] = {}
        if is_decided(outcome):
            for player, bet in _prisoners_before(journal, coup):
                if bet.release and bet.release.coup == coup:
                    self._prisoners.setdefault(player, []).append(bet)
        self.players = sorted({*self._slips, *self._prisoners})

    def of(self, player: str) -> PlayerBets:
        slip, prisoners = self._slips.get(player), self._prisoners.get(player, [])
        bets = self._fates.of(player, slip.bets) if slip else ()
        staked, returned = slip.cost if slip else 0, sum(bet.returned for bet in bets)
        freed = sum(bet.release.returned for bet in prisoners if bet.release)
        forfeited = sum(bet.stake for bet in prisoners) - freed
        money = staked, returned, freed, forfeited, returned + freed - staked
        return PlayerBets(player, slip.id if slip else None, bets, *money)


def _prisoners_before(journal: AsOf, coup: int) -> Iterator[tuple[str, SettledBet]]:
    """The bets for prison on the refaits since the last decided coup."""
    while earlier := journal.coup_beside(coup, later=False):
        standing = standing_of(journal, earlier)
        outcome = standing.outcome if standing else None
        if is_decided(outcome):
            return
        if outcome and outcome.is_refait:
            fates = Fates(journal, earlier, outcome)
            for player, slip in slips_of(journal, earlier).items():
                for bet in fates.of(player, (bet for bet in slip.bets if bet.prison)):
                    yield player, bet
        coup = earlier
