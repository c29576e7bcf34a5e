"""What became of each bet, worked out from the journal with every coup as it now stands."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec.structs import replace

from croupier.game.bets import Bet
from croupier.journal.history import History
from croupier.money.accounts import is_at_casino, split_key
from croupier.money.prison import Prisoner, is_decided, surrender_value
from croupier.money.settlement import Settlement
from croupier.table import events as ev
from croupier.table.history import PastCoups
from croupier.wire.accounts import books_fields
from croupier.wire.queries.replies import PlayerBets, Release, SettledBet


class Fates:
    """For the bets of one coup that is over."""

    def __init__(self, past: PastCoups, coup: int) -> None:
        self._past, self._settlement = past, past.settlement(coup)

    def of(self, player: str, bets: Iterable[Bet]) -> tuple[SettledBet, ...]:
        return tuple(self._settled(player, bet) for bet in bets)

    def _settled(self, player: str, bet: Bet) -> SettledBet:
        pay_table = self._settlement.pay_table
        fate, returned = pay_table.settle(bet, self._settlement.outcome)
        release = self._release(player, bet) if fate == "prison" else None
        net = returned + (release.returned if release else 0) - pay_table.cost(bet)
        terms = bet.on, bet.stake, bet.insured, bet.prison, bet.total, pay_table.premium(bet)
        return SettledBet(*terms, fate, returned, net, release)

    def _release(self, player: str, bet: Bet) -> Release:
        cleared, cashed_out, up_to, decider = self._aftermath
        if event := cleared.get(player):
            return Release("cleared", bet.stake * event.returned // event.stakes)
        if player in cashed_out or (is_at_casino(player) and self._settlement.coup <= up_to):
            return Release("surrendered", surrender_value(bet.stake))
        if decider is None:
            return Release("waiting")
        freed, _ = decider.prison((Prisoner(bet.on, bet.stake, self._settlement.coup),))
        return Release("freed" if freed else "forfeited", freed, decider.coup)

    @cached_property
    def _aftermath(self) -> tuple[dict[str, ev.PrisonCleared], set[str], int, Settlement | None]:
        """Before the next decided coup: whose stakes were cleared, who cashed out, and up to which
        coup casinos' players surrendered. And that decided coup, if there has been one."""
        cleared: dict[str, ev.PrisonCleared] = {}
        past, cashed_out, up_to = self._past, set[str](), 0
        coup = self._settlement.coup
        while coup and not is_decided(past.settlement(coup).outcome):
            cleared |= {
                event.player: event
                for _, event in past.clearings(coup)
                if event.player not in cleared and event.player not in cashed_out
            }
            cashed_out.update(player for _, player in past.cash_outs(coup))
            up_to = max(up_to, past.surrendered_up_to(coup))
            coup = past.after(coup)
        return cleared, cashed_out, up_to, past.settlement(coup) if coup else None


class CoupAccounts:
    """Everyone with a slip in a coup, or with a stake in prison that it decided."""

    def __init__(self, past: PastCoups, coup: int) -> None:
        self._fates, self._slips = Fates(past, coup), past.slips(coup)
        self._prisoners: dict[str, list[SettledBet]] = {}
        if is_decided(past.settlement(coup).outcome):
            for player, bet in _prisoners_before(past, coup):
                if bet.release and bet.release.coup == coup:
                    self._prisoners.setdefault(player, []).append(bet)
        self.players = sorted({*self._slips, *self._prisoners}, key=split_key)

    def of(self, player: str) -> PlayerBets:
        slip, prisoners = self._slips.get(player), self._prisoners.get(player, [])
        bets = self._fates.of(player, slip.bets) if slip else ()
        staked, returned = slip.cost if slip else 0, sum(bet.returned for bet in bets)
        freed = sum(bet.release.returned for bet in prisoners if bet.release)
        forfeited = sum(bet.stake for bet in prisoners) - freed
        money = staked, returned, freed, forfeited, returned + freed - staked
        name, books = split_key(player).player, books_fields(player)
        return PlayerBets(name, slip.id if slip else None, bets, *money, **books)


class RevisedAccounts(CoupAccounts):
    """Of a coup that has been revised. It also has those whom only an earlier revision paid."""

    def __init__(self, journal: History, coup: int) -> None:
        super().__init__(PastCoups(journal), coup)
        self._first_paid, self._corrected = Counter[str](), Counter[str]()
        for _, settled in journal.events_of(coup, ev.Settled):
            self._first_paid.update({it.player: it.returned + it.freed for it in settled.payouts})
        for _, resettled in journal.events_of(coup, ev.Resettled):
            self._corrected.update({it.player: it.cents for it in resettled.differences})
        self.players = sorted({*self.players, *self._first_paid, *self._corrected}, key=split_key)

    def of(self, player: str) -> PlayerBets:
        first_paid, corrected = self._first_paid[player], self._corrected[player]
        return replace(super().of(player), first_paid=first_paid, corrected=corrected)


def _prisoners_before(past: PastCoups, coup: int) -> Iterator[tuple[str, SettledBet]]:
    for earlier in past.undecided_before(coup):
        if (outcome := past.settlement(earlier).outcome) and outcome.is_refait:
            fates = Fates(past, earlier)
            for player, slip in past.slips(earlier).items():
                for bet in fates.of(player, (bet for bet in slip.bets if bet.prison)):
                    yield player, bet
