"""What a replaced journal shows past a damaged stretch, and carrying it into the restored one.

Those entries cannot join the chain. But each gives a balance outright, and names the id under
which money moved, which is enough to pay nothing twice.
"""

from collections import Counter
from functools import partial
from itertools import count
from typing import Final

from msgspec.structs import replace

from croupier.money.accounts import is_at_casino
from croupier.money.prison import held, surrender_value
from croupier.table import events as ev
from croupier.table import system
from croupier.table.cashier import Receipt
from croupier.table.context import Context, Events, SystemDecision
from croupier.table.reconciling import take_out_of_prison
from croupier.table.state import State

REASON: Final = "As the damaged journal had it"


class Remains:
    def __init__(self, state: State) -> None:
        """`state` is where the chain ends."""
        self.events = 0
        self.last_coup = state.coup
        self.imprisoned = Counter[str]()
        """Stakes that lost coups sent to prison, and that were still there."""
        self._receipts: dict[str, Receipt] = {}
        self._balances: dict[str, int] = {}
        self._at_stake = {player: slip.cost for player, slip in state.money.slips.items()}
        """On the last coup, which is void unless it is seen to end."""
        self._returned: dict[str, int] = {}
        """What came back, when each player's stakes first left prison."""
        self._prison_was_decided = False
        self._blocks: dict[str, ev.Blocked] = {}
        self._roster: dict[str, str] | None = None

    def see(self, event: ev.Event) -> None:
        self.events += 1
        # A refused slip can name any coup.
        coup = event.coup if isinstance(event, ev.CoupEvent) else 0
        if coup > self.last_coup and not isinstance(event, ev.SlipRefused):
            self.last_coup, self._at_stake = coup, {}
        if isinstance(event, Receipt):
            self._receipts.setdefault(event.ref, event)
        match event:
            case ev.Transferred() | ev.Adjusted():
                self._balances[event.player] = event.balance
            case ev.CashedOut():
                self._balances[event.player] = 0
                self._leave_prison(event.player, surrender_value(event.surrendered))
            case ev.SlipAccepted():
                self._balances[event.player] = event.balance
                self._at_stake[event.player] = event.cost
            case ev.Confirmed():
                self._at_stake = {}
                if event.winner != "tie":
                    self._prison_was_decided = True
                    self.imprisoned.clear()
            case ev.Settled():
                for payout in event.payouts:
                    self._see_payout(payout)
            case ev.Resettled():
                self._balances |= {each.player: each.balance for each in event.differences}
            case ev.PrisonCleared():
                self._leave_prison(event.player, event.returned)
            case ev.Blocked():
                self._blocks[event.player] = event
            case ev.RosterChanged():
                self._roster = event.roster

    def decisions(self) -> list[SystemDecision]:
        """They follow the restore's own."""
        staff = [partial(system.change_roster, roster=self._roster)] if self._roster else []
        return [self._clear_prison, self._move_money, self._block, *staff]

    def _see_payout(self, payout: ev.Payout) -> None:
        self._balances[payout.player] = payout.balance
        self._at_stake.pop(payout.player, None)
        if payout.freed or payout.forfeited:
            self._leave_prison(payout.player, payout.freed)
        if payout.imprisoned and not is_at_casino(payout.player):
            self.imprisoned[payout.player] += held(payout.imprisoned)

    def _leave_prison(self, player: str, returned: int) -> None:
        self._returned.setdefault(player, returned)
        self.imprisoned.pop(player, None)

    def _clear_prison(self, context: Context) -> Events:
        """A stake is left for the supervisor unless a later balance already allows for it."""
        for player, stakes in context.state.money.prison.items():
            is_gone = self._prison_was_decided and player in self._balances
            if is_gone or player in self._returned:
                returned = min(self._returned.get(player, 0), held(stakes))
                yield from take_out_of_prison(context, player, returned, REASON)

    def _move_money(self, context: Context) -> Events:
        """Each receipt is entered again under its id. Adjustments stand for the play between."""
        state, numbers = context.state, count(1)
        balances: dict[str, int] = {}

        def bring(player: str, balance: int) -> Events:
            if cents := balance - balances.get(player, state.money.account(player).balance):
                id_ = f"restore-{state.epoch}-{next(numbers)}"
                yield ev.Adjusted(id_, player, cents, balance, REASON)

        for ref, receipt in self._receipts.items():
            if context.history.recall(ref):
                continue
            if isinstance(receipt, ev.CashedOut):
                yield from bring(receipt.player, receipt.cents)
                balances[receipt.player] = 0
                receipt = replace(receipt, coup=state.last_ended, surrendered=0, at_stake=0)
            elif not isinstance(receipt, ev.TransferRefused):
                yield from bring(receipt.player, receipt.balance - receipt.cents)
                balances[receipt.player] = receipt.balance
            yield receipt
        for player, balance in self._balances.items():
            if not is_at_casino(player):
                yield from bring(player, balance + self._at_stake.get(player, 0))

    def _block(self, context: Context) -> Events:
        """None is lifted: a stretch that cannot be read may have put it back."""
        for player, event in self._blocks.items():
            if event.on:
                yield from system.take_block(context, player, on=True, reason=event.reason)
