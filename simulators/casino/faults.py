"""What can go wrong at a casino, and the switches that make it."""

import random
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, TypeAlias

from simulators.casino.ledger import Code

CallKind: TypeAlias = Literal["balance", "bet", "win", "rollback", "finish"]


class Fault(StrEnum):
    TIMEOUT_BEFORE = "timeout-before"
    TIMEOUT_AFTER = "timeout-after"
    ERROR_BEFORE = "error-before"
    ERROR_AFTER = "error-after"
    GARBLED = "garbled"
    LATE = "late"
    SLOW = "slow"
    GONE = "gone"
    STALE_BALANCE = "stale-balance"
    """As `ERROR_AFTER`, while the player deposits 1.00."""
    MANY_DECIMALS = "many-decimals"


WORDS = {
    Fault.TIMEOUT_BEFORE: "Never answers, and moves nothing",
    Fault.TIMEOUT_AFTER: "Moves the money, and never answers",
    Fault.ERROR_BEFORE: "Answers 500, and moves nothing",
    Fault.ERROR_AFTER: "Moves the money, and answers 500",
    Fault.GARBLED: "Moves the money, and answers in HTML",
    Fault.LATE: "Gets the call late",
    Fault.SLOW: "Moves the money, and answers late",
    Fault.GONE: "Drops the connection",
    Fault.STALE_BALANCE: "Gives a stale balance on the repeat",
    Fault.MANY_DECIMALS: "Gives balances in eight decimals",
}


@dataclass
class Switch:
    fault: Fault | Code
    on: CallKind | None = None
    player: str | None = None
    times: int | None = None
    """How many more calls it spoils."""
    rate: float = 1
    delay_s: float = 3
    """For `late` and `slow`."""


class Switches:
    def __init__(self, seed: int = 0) -> None:
        self.on: list[Switch] = []
        self._chance = random.Random(seed)

    def draw(self, kind: CallKind, player: str) -> Switch | None:
        """The first that spoils this call."""
        for switch in self.on:
            applies = switch.on in (None, kind) and switch.player in (None, player)
            if applies and switch.times != 0 and self._chance.random() < switch.rate:
                if switch.times:
                    switch.times -= 1
                return switch
        return None
