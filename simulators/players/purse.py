"""A player's money by their own arithmetic, which shares nothing with the table's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Purse:
    balance: int
    coup: int = 0
    bets: Sequence[Json] = ()
    prison: Sequence[Json] = ()

    def placing(self, coup: int, bets: Sequence[Json]) -> "Purse":
        balance = self.balance + sum(map(_cost, self.bets)) - sum(map(_cost, bets))
        return replace(self, balance=balance, coup=coup, bets=bets)

    def after(self, ending: Json) -> "Purse":
        """`ending` is the `result` or `void` of the coup in play."""
        bets = self.bets if self.coup == ending["coup"] else ()
        if ending["type"] == "void":
            return Purse(self.balance + sum(map(_cost, bets)), prison=self.prison)
        balance = self.balance + sum(_returned(bet, ending) for bet in bets)
        if ending["winner"] != "tie":
            winners = (ending["winner"], ending["colour"])
            return Purse(balance + sum(b["stake"] for b in self.prison if b["on"] in winners))
        held = [bet for bet in bets if bet.get("prison") and ending["black_total"] == 31]
        return Purse(balance, prison=[*self.prison, *held])


def _cost(bet: Json) -> int:
    return int(bet["stake"] * 101 // 100 if bet.get("insured") else bet["stake"])


def _returned(bet: Json, result: Json) -> int:
    stake: int = bet["stake"]
    if result["winner"] != "tie":
        return 2 * stake if bet["on"] in (result["winner"], result["colour"]) else 0
    if bet["on"] == "apres":
        return 9 * stake
    if bet["on"] == "exact":
        return 40 * stake if bet["total"] == result["black_total"] else 0
    if result["black_total"] != 31:
        return _cost(bet)
    return stake if bet.get("insured") else 0 if bet.get("prison") else stake // 2
