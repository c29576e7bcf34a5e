"""A script for the shoe: cards to deal, the faults that strike them, and a few other words."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Final, NamedTuple

from croupier.errors import CroupierError
from croupier.game.cards import Card, parse_card
from croupier.game.coup import lay_out
from drivers.text import read_text
from simulators.shoe.cards import Shoe
from simulators.shoe.faults import OUT_OF_TURN, Act, Fault, FaultDice, Plug, Scanner

WORDS: Final = ("draw", "coup", "shuffle", "cut", "linger", "unplug", "replug")
LINGER_REPEATS: Final = 30
CUT_CARDS: Final = 52
MAX_FILE_BYTES: Final = 5_000_000

_TOKEN: Final = re.compile(r"wait\s+\d{1,5}(?:\.\d+)?(?![^\s,;])|[^\s,;]+")
_FAULTS: Final = {fault.value: fault for fault in Fault}


class Step(NamedTuple):
    word: str
    """One of `WORDS`, `wait`, or a card."""
    fault: Fault | None = None
    seconds: float = 0


class Drawn(NamedTuple):
    """What a step comes to. `card` is the truth, whatever the acts make of it."""

    acts: list[Act]
    card: Card | None = None
    fault: Fault | None = None


def load_script(path: Path) -> list[Step]:
    lines = read_text(path, MAX_FILE_BYTES, pipe_ok=True).splitlines()
    return [step for number, line in enumerate(lines, 1) for step in parse_line(line, number)]


def parse_line(line: str, number: int) -> list[Step]:
    """A fault strikes the card named after it, or else the next in the shoe."""
    steps: list[Step] = []
    awaits_card = False
    for token in _TOKEN.findall(line.partition("#")[0].lower()):
        step = _parse_token(token, number)
        if awaits_card and not step.fault and (step.word == "draw" or step.word.isupper()):
            step = step._replace(fault=steps.pop().fault)
        steps.append(step)
        awaits_card = token in _FAULTS
    return steps


def _parse_token(token: str, number: int) -> Step:
    if token in _FAULTS:
        return Step("draw", _FAULTS[token])
    if token in WORDS:
        return Step(token)
    if len(parts := token.split()) == 2:
        return Step("wait", seconds=float(parts[1]))
    try:
        return Step(parse_card(token))
    except ValueError:
        raise CroupierError(
            f"Line {number} has {token[:20]!r}: write a card, a fault such as no-read, "
            f"wait SECONDS, or one of {', '.join(WORDS)}."
        ) from None


class ScriptedShoe:
    """Turns steps into acts. It counts the rows, to know where a coup ends."""

    def __init__(self, shoe: Shoe, scanner: Scanner, dice: FaultDice, *, continuous: bool) -> None:
        self._shoe = shoe
        self._scanner = scanner
        self._dice = dice
        self._continuous = continuous
        self._coup: list[Card] = []
        self._last: Card | None = None

    def play(self, step: Step) -> Iterator[Drawn]:
        match step.word:
            case "coup":
                yield from self._whole_coup()
            case "shuffle":
                self._shoe.shuffle()
                self._coup.clear()
            case "cut":
                yield Drawn([*self._scanner.flush(), *self._scanner.device.cut_card()])
            case "unplug" | "replug":
                yield Drawn([*self._scanner.flush(), Plug(step.word == "replug")])
            case "linger":
                repeats = self._scanner.linger(self._last, LINGER_REPEATS) if self._last else []
                yield Drawn([*self._scanner.flush(), *repeats])
            case "wait":
                yield Drawn(self._scanner.flush())
            case "draw":
                yield self._deal(self._shoe.draw(), step.fault)
            case card:
                yield self._deal(self._shoe.take(card), step.fault)

    def _whole_coup(self) -> Iterator[Drawn]:
        if not self._coup and len(self._shoe) <= CUT_CARDS:
            self._shoe.shuffle()
        if not self._coup and self._dice.for_a_coup(Fault.EARLY_DRAW):
            yield self._deal(self._shoe.draw(), Fault.EARLY_DRAW)
        yield self._deal(self._shoe.draw(), None)
        while self._coup:
            yield self._deal(self._shoe.draw(), None)
        if self._dice.for_a_coup(Fault.OVERDRAW):
            yield self._deal(self._shoe.draw(), Fault.OVERDRAW)

    def _deal(self, card: Card, fault: Fault | None) -> Drawn:
        self._last = card
        fault = fault or self._dice.for_a_card()
        if fault not in OUT_OF_TURN:
            self._coup.append(card)
        if lay_out(self._coup).is_complete:
            self._coup.clear()
            if self._continuous:
                self._shoe.shuffle()
        return Drawn(self._scanner.scan(card, fault), card, fault)
