"""`croupier replay`: the results of a list of cards."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from croupier.cli.card_file import read_cards
from croupier.errors import CroupierError
from croupier.game.calls import result_call
from croupier.game.coup import Coup, split_coups


def run(
    file: Annotated[
        Path, typer.Argument(help="The cards of one shoe, in order. Give - for standard input.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object a line.")] = False,
) -> None:
    """Deal a list of cards by the rules, and print the result of each coup."""
    cards = read_cards(file)
    if not cards:
        raise CroupierError("The list has no cards in it.")
    coups, left_over = split_coups(cards)
    for number, coup in enumerate(coups, start=1):
        print(_as_json(number, coup) if as_json else _as_text(number, coup))
    if left_over:
        count = "1 card is" if len(left_over) == 1 else f"{len(left_over)} cards are"
        print(f"{count} left over, too few for a coup: {' '.join(left_over)}.", file=sys.stderr)


def _as_json(number: int, coup: Coup) -> str:
    result = {
        "coup": number,
        "black": coup.black,
        "red": coup.red,
        **coup.outcome._asdict(),
        "call": result_call(coup.outcome),
    }
    return json.dumps(result, separators=(",", ":"))


def _as_text(number: int, coup: Coup) -> str:
    black = f"Black {coup.black_total}: {' '.join(coup.black)}"
    red = f"Red {coup.red_total}: {' '.join(coup.red)}"
    return f"{number:>2}  {black:<30}  {red:<28}  {result_call(coup.outcome)}"
