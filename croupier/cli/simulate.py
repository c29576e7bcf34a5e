"""`croupier simulate`: what each bet returns over many shoes, beside the exact figure."""

import json
from itertools import islice
from random import Random, randrange
from typing import Annotated

import typer

from croupier.cli.odds import bet_label
from croupier.game.simulation import CONFIDENCE, Estimate, deal_outcomes, estimate_returns

MAX_COUPS = 1_000_000_000


def run(
    coups: Annotated[
        int, typer.Option(min=1, max=MAX_COUPS, metavar="N", help="How many coups to deal.")
    ] = 1_000_000,
    seed: Annotated[int | None, typer.Option(help="The same seed deals the same cards.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Deal shuffled shoes by the rules, and set each bet's return beside the exact one."""
    from rich.console import Console
    from rich.progress import track

    from croupier.game.odds import fresh_shoe

    if seed is None:
        seed = randrange(2**32)
    console = Console(stderr=True)
    outcomes = islice(deal_outcomes(Random(seed)), coups)
    if console.is_terminal:
        estimates = estimate_returns(
            track(outcomes, "Dealing", total=coups, console=console, transient=True)
        )
    else:
        estimates = estimate_returns(outcomes)
    exact = {name: 1 - edge for name, edge in fresh_shoe().edge.items()}
    print((_as_json if as_json else _as_text)(coups, seed, estimates, exact))


def _as_json(coups: int, seed: int, estimates: dict[str, Estimate], exact: dict[str, float]) -> str:
    bets = {name: {**found._asdict(), "exact": exact[name]} for name, found in estimates.items()}
    report = {"coups": coups, "seed": seed, "confidence": CONFIDENCE, "bets": bets}
    return json.dumps(report, separators=(",", ":"))


def _as_text(coups: int, seed: int, estimates: dict[str, Estimate], exact: dict[str, float]) -> str:
    lines = [
        f"Coups: {coups:,}. Seed: {seed}. The exact return is that of a fresh shoe.",
        "",
        f"{'Bet':<13}{'Returned':>10}{f'{CONFIDENCE:.0%} interval':>23}{'Exact':>10}",
    ]
    for name, (returned, low, high) in estimates.items():
        interval = f"{low:.3%} to {high:.3%}"
        lines.append(f"{bet_label(name):<13}{returned:>10.3%}{interval:>23}{exact[name]:>10.3%}")
    return "\n".join(lines)
