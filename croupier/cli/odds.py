"""`croupier odds`: the exact odds of the next coup."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from croupier.cli.card_file import read_cards

if TYPE_CHECKING:
    from croupier.game.odds import Odds


def run(
    dealt: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The cards that have left the shoe. Give - for standard input."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Work out the exact odds of the next coup, and the house's edge on every bet."""
    from croupier.game.odds import next_coup, remaining_after

    remaining = remaining_after(read_cards(dealt) if dealt else ())
    odds = next_coup(remaining)
    print((_as_json if as_json else _as_text)(odds, remaining.total()))


def bet_label(name: str) -> str:
    """How a key of `Odds.edge` reads in a table."""
    labels = {"insured": "Red, insured", "prison": "Red, prison", "apres": "Après"}
    return labels.get(name) or name.replace("_", " ").capitalize()


def _as_json(odds: "Odds", cards_left: int) -> str:
    report = {
        "cards_left": cards_left,
        "row": dict(odds.row),
        "tie": dict(odds.tie),
        "void": odds.void,
        "edge": dict(odds.edge),
        "edge_without_pushes": odds.edge_without_pushes,
    }
    return json.dumps(report, separators=(",", ":"))


def _as_text(odds: "Odds", cards_left: int) -> str:
    lines = [f"Cards in the shoe: {cards_left}"]
    if odds.void:
        lines.append(f"Chance that they run out, which voids the coup: {odds.void:.9f}")
    lines += ["", f"{'Total':<6}{'A row':>12}{'A tie':>13}"]
    lines += [f"{total:<6}{odds.row[total]:>12.9f}{odds.tie[total]:>13.9f}" for total in odds.row]
    lines += ["", f"{'Bet':<13}{'House edge':>11}{'Without pushes':>16}"]
    without_pushes = odds.edge_without_pushes
    for name, edge in odds.edge.items():
        line = f"{bet_label(name):<13}{edge:>z11.3%}"
        line += f"{without_pushes[name]:>z16.3%}" if name in without_pushes else " " * 16
        lines.append(line + "  favours the player" if round(edge, 12) < 0 else line.rstrip())
    return "\n".join(lines)
