"""The stakes in prison by their chance, kept up as events happen, so that no view adds them up."""

from collections import Counter
from collections.abc import Iterable

from croupier.game.bets import Chance
from croupier.game.coup import Outcome
from croupier.money.accounts import books_of
from croupier.money.prison import Prisoner, is_decided
from croupier.table import events as ev
from croupier.table.state import State
from croupier.wire.views import PrisonDecided


class PrisonTally:
    def __init__(self, state: State) -> None:
        self.decided: PrisonDecided | None = None
        """By the last coup, unless another has opened since, or it has been revised."""
        self._state = state
        self._counted: dict[str, tuple[Prisoner, ...]] = {}
        self._cents = Counter[tuple[str, Chance]]()
        """By the name of the books, and the chance."""
        self._recount(state.money.prison)

    def by_chance(self) -> dict[Chance, int]:
        """Every currency added up, as if in the table's own."""
        rules, sums = self._state.rules, Counter[Chance]()
        for (books, on), cents in self._cents.items():
            sums[on] += cents * rules.unit_of("") // rules.unit_of(books)
        return {on: sums[on] for on in self._state.money.pay_table.of if sums[on]}

    def notice(self, event: ev.Event) -> None:
        """Once it has been applied."""
        match event:
            case ev.Opened():
                self.decided = None
            case ev.Revised() if event.coup == self._state.coup:
                self.decided = None
            case ev.Confirmed():
                self._decide(event)
            case ev.Settled():
                self._recount(each.player for each in event.payouts if each.imprisoned)
            case ev.Resettled() if self._counted or self._state.money.prison:
                self._recount(each.player for each in event.differences)
            case ev.Surrendered():
                self._recount(each.player for each in event.surrenders)
            case ev.CashedOut() | ev.PrisonCleared():
                self._recount([event.player])

    def _decide(self, event: ev.Confirmed) -> None:
        outcome = Outcome(event.black_total, event.red_total, event.winner, event.colour)
        if is_decided(outcome) and (stakes := self.by_chance()):
            payoffs = self._state.money.pay_table.of
            freed = {on: cents for on, cents in stakes.items() if payoffs[on].wins(outcome)}
            lost = {on: cents for on, cents in stakes.items() if on not in freed}
            self.decided = PrisonDecided(event.coup, freed, lost)
            self._counted, self._cents = {}, Counter()

    def _recount(self, players: Iterable[str]) -> None:
        prison, cents = self._state.money.prison, self._cents
        for player in players:
            books = books_of(player)
            for prisoner in self._counted.pop(player, ()):
                cents[books, prisoner.on] -= prisoner.stake
            if prisoners := prison.get(player):
                self._counted[player] = prisoners
                for prisoner in prisoners:
                    cents[books, prisoner.on] += prisoner.stake
