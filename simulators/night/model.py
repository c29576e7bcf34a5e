"""The players' money, worked out the plain way. It shares no code with the table that it checks.

A revision is not reasoned about: the whole history is simply played again.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Final, Protocol

PLAYERS: Final = ("ada", "bob", "cy", "dee")
CROUPIERS: Final = ("claire", "denis", "zoe")


class Wager(Protocol):
    @property
    def on(self) -> str: ...
    @property
    def stake(self) -> int: ...
    @property
    def insured(self) -> bool: ...
    @property
    def prison(self) -> bool: ...
    @property
    def total(self) -> int | None: ...


def price(slip: Sequence[Wager]) -> int:
    return sum(bet.stake + (bet.stake // 100 if bet.insured else 0) for bet in slip)


def totals(cards: Sequence[str]) -> tuple[int, int]:
    rows = [0, 0]
    for card in cards:
        value = 1 if card[0] == "A" else 10 if card[0] in "TJQK" else int(card[0])
        rows[rows[0] > 30] += value
    return rows[0], rows[1]


class Model:
    def __init__(self) -> None:
        self.slips: dict[str, Sequence[Wager]] = {}
        """Those on the coup in play."""
        self.cards: dict[int, Sequence[str]] = {}
        """Of each coup that is over. A void one has none."""
        self._history: list[Callable[[], None]] = []
        self._start()

    def _start(self) -> None:
        self._money: defaultdict[str, int] = defaultdict(int)
        self._prison: defaultdict[str, list[tuple[str, int, int]]] = defaultdict(list)
        self._record: defaultdict[str, list[tuple[bool, int]]] = defaultdict(list)

    def balance(self, player: str) -> int:
        return self._money[player] - price(self.slips.get(player, ()))

    def in_prison(self, player: str) -> list[tuple[str, int]]:
        return [(side, stake) for side, stake, _ in self._prison[player]]

    def cap(self, player: str, unit: int = 100) -> int | None:
        match self._record[player][-3:]:
            case [(True, first), (True, second), (True, third)]:
                if second >= 2 * first and third >= 2 * second:
                    return (third + third // 2) // unit * unit
        return None

    def transfer(self, player: str, cents: int) -> None:
        self._happen(partial(self._move, player, cents))

    def cash_out(self, player: str, cents: int) -> None:
        self._happen(partial(self._surrender, player, None))
        self.transfer(player, -cents)

    def surrender(self, players: Iterable[str], up_to: int) -> None:
        """They give up the stakes that went to prison up to that coup."""
        for player in players:
            self._happen(partial(self._surrender, player, up_to))

    def result(self, coup: int, cards: Sequence[str]) -> None:
        is_revision = coup in self.cards
        self.cards[coup] = cards
        if is_revision:
            self._start()
            for happening in self._history:
                happening()
        else:
            self._happen(partial(self._settle, coup, self.slips))
            self.slips = {}

    def _happen(self, happening: Callable[[], None]) -> None:
        self._history.append(happening)
        happening()

    def _move(self, player: str, cents: int) -> None:
        self._money[player] += cents

    def _surrender(self, player: str, up_to: int | None) -> None:
        held = self._prison[player]
        self._prison[player] = [each for each in held if up_to is not None and each[2] > up_to]
        self._money[player] += sum(e[1] for e in held if e not in self._prison[player]) // 2

    def _settle(self, coup: int, slips: dict[str, Sequence[Wager]]) -> None:
        if not (cards := self.cards[coup]):
            return
        black, red = totals(cards)
        winners: set[str] = set()
        if black != red:
            row = "black" if black < red else "red"
            first = "red" if cards[0][1] in "HD" else "black"
            winners = {row, "couleur" if first == row else "inverse"}
            for player, held in self._prison.items():
                self._money[player] += sum(stake for side, stake, _ in held if side in winners)
            self._prison.clear()
        for player, slip in slips.items():
            self._settle_slip(coup, player, slip, winners, tie=black if black == red else None)

    def _settle_slip(
        self, coup: int, player: str, slip: Sequence[Wager], winners: set[str], tie: int | None
    ) -> None:
        staked = gained = 0
        for bet in slip:
            if bet.on == "apres":
                self._money[player] += 8 * bet.stake if tie else -bet.stake
            elif bet.on == "exact":
                self._money[player] += 39 * bet.stake if tie == bet.total else -bet.stake
            else:
                staked += bet.stake
                if not tie:
                    gained += bet.stake if bet.on in winners else -bet.stake
                elif tie == 31 and bet.prison:
                    gained -= bet.stake
                    self._prison[player].append((bet.on, bet.stake, coup))
                elif tie == 31 and not bet.insured:
                    gained -= bet.stake // 2
                if bet.insured and tie in (None, 31):
                    self._money[player] -= bet.stake // 100
        self._money[player] += gained
        if gained:
            self._record[player].append((gained < 0, staked))
