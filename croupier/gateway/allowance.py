"""How much a client may send: a burst at once, and then a steady rate."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from typing import Final, TypeAlias

from croupier.gateway.bounds import Bounds
from croupier.gateway.fan_out import Connection
from croupier.table.commands import PlaceSlip
from croupier.wire.feed import Refused

Forward: TypeAlias = Callable[[Connection, PlaceSlip], None]

TOO_FAST: Final = "Too many messages: wait a moment."


class Allowance:
    __slots__ = ("_at", "_bounds", "_left", "overdrawn")

    def __init__(self, bounds: Bounds, now: float) -> None:
        self._bounds = bounds
        self._left = float(bounds.burst)
        self._at = now
        self.overdrawn = 0
        """How often it has said no since it was last full."""

    def left(self, now: float) -> float:
        bounds = self._bounds
        if now > self._at:
            self._left += (now - self._at) * bounds.messages_per_s
            self._at = now
        if self._left >= bounds.burst:
            self._left, self.overdrawn = bounds.burst, 0
        return self._left

    def spend(self, cost: float, now: float) -> bool:
        if self.left(now) < cost:
            self.overdrawn += 1
            return False
        self._left -= cost
        return True

    def covers_at(self, cost: float) -> float:
        """When it will cover `cost`, if nothing is spent meanwhile."""
        return self._at + (cost - self._left) / self._bounds.messages_per_s


class PlayerAllowance(Allowance):
    """Shared by a player's connections, since each slip is recorded, and then told to them all.

    A slip replaces those before it, so only a player's latest need reach the table. Beyond the
    allowance the latest waits its turn, and the one that it displaces is refused. Only another
    withdrawal displaces a withdrawal.
    """

    __slots__ = ("_forward", "_upkeep", "_waiting", "connections")

    def __init__(self, bounds: Bounds, now: float, forward: Forward) -> None:
        super().__init__(bounds, now)
        self._forward = forward
        self._waiting: tuple[tuple[Connection, PlaceSlip], ...] = ()
        self._upkeep: Allowance | None = None
        self.connections = 0

    def place(self, connection: Connection, slip: PlaceSlip) -> None:
        cost, now = self._slip_cost(), connection.heard_at
        if not self._waiting:
            if self.spend(cost, now):
                return self._forward(connection, slip)
            if self.covers_at(cost) > now + self._bounds.pending_s:
                return connection.send(Refused(slip.id, "rate_limited", TOO_FAST))
            asyncio.get_running_loop().call_at(self.covers_at(cost), self._release)
        earlier, self._waiting = self._waiting, ((connection, slip),)
        for sender, other in earlier:
            if slip.bets and not other.bets:
                self._waiting = ((sender, other), *self._waiting)
            else:
                sender.send(Refused(other.id, "rate_limited", TOO_FAST))
        return None

    def spend_on_dispute(self, now: float) -> bool:
        return not self._waiting and self.spend(self._bounds.dispute_cost, now)

    def spend_on_upkeep(self, now: float) -> bool:
        self._upkeep = self._upkeep or Allowance(self._bounds, now)
        return self._upkeep.spend(self._bounds.upkeep_cost, now)

    def is_as_new(self, now: float) -> bool:
        full_at = max(each.covers_at(self._bounds.burst) for each in (self, self._upkeep or self))
        return not self._waiting and full_at <= now

    def _slip_cost(self) -> float:
        if self.connections <= self._bounds.tabs:
            return 1
        return min(self.connections / self._bounds.tabs, self._bounds.burst)

    def _release(self) -> None:
        loop, cost = asyncio.get_running_loop(), self._slip_cost()
        if self.spend(cost, loop.time()):
            first, self._waiting = self._waiting[0], self._waiting[1:]
            self._forward(*first)
        if self._waiting:
            loop.call_at(self.covers_at(cost), self._release)


class PlayerAllowances:
    """Each outlives its player's connections until it is full again, so reconnecting gains nothing.

    No more absent players are remembered than the gateway may have connections.
    """

    def __init__(self, bounds: Bounds, forward: Forward) -> None:
        self._bounds = bounds
        self._forward = forward
        self._present: dict[str, PlayerAllowance] = {}
        self._absent: OrderedDict[str, PlayerAllowance] = OrderedDict()

    def __len__(self) -> int:
        return len(self._present) + len(self._absent)

    def __getitem__(self, player: str) -> PlayerAllowance:
        return self._present[player]

    def enter(self, player: str, now: float) -> None:
        if player not in self._present:
            kept = self._absent.pop(player, None)
            self._present[player] = kept or PlayerAllowance(self._bounds, now, self._forward)
        self._present[player].connections += 1

    def leave(self, player: str) -> None:
        self._present[player].connections -= 1
        if not self._present[player].connections:
            self._absent[player] = self._present.pop(player)
            if len(self._absent) > self._bounds.connections:
                self._absent.popitem(last=False)

    def expire(self, now: float) -> None:
        while self._absent and next(iter(self._absent.values())).is_as_new(now):
            self._absent.popitem(last=False)
