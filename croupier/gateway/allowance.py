"""How much a client may send: a burst at once, and then a steady rate."""

from croupier.gateway.bounds import Bounds


class Allowance:
    __slots__ = ("_at", "_bounds", "_left", "overdrawn")

    def __init__(self, bounds: Bounds, now: float) -> None:
        self._bounds = bounds
        self._left = float(bounds.burst)
        self._at = now
        self.overdrawn = 0
        """How often it has said no since it was last full."""

    def spend(self, cost: float, now: float) -> bool:
        bounds = self._bounds
        if now > self._at:
            self._left += (now - self._at) * bounds.messages_per_s
            self._at = now
        if self._left >= bounds.burst:
            self._left, self.overdrawn = bounds.burst, 0
        if self._left < cost:
            self.overdrawn += 1
            return False
        self._left -= cost
        return True


class PlayerAllowance(Allowance):
    """Shared by a player's connections, since each slip is recorded, and then told to them all."""

    __slots__ = ("connections",)

    def __init__(self, bounds: Bounds, now: float) -> None:
        super().__init__(bounds, now)
        self.connections = 0

    def spend_on_slip(self, now: float) -> bool:
        cost = max(1, self.connections / self._bounds.tabs)
        return self.spend(min(cost, self._bounds.burst), now)
