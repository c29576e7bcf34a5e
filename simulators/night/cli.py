from collections import Counter
from typing import Annotated

import typer

from croupier.errors import CroupierError


def run(
    seed: Annotated[int, typer.Option(min=0, help="The first night's seed.")] = 1,
    nights: Annotated[int, typer.Option(min=1, help="How many, with seeds counting up.")] = 1,
    coups: Annotated[int, typer.Option(min=1, max=100_000, help="In each night.")] = 1_000,
    casinos: Annotated[bool, typer.Option(help="Seat the players of two casinos too.")] = True,
) -> None:
    """Play whole nights of mistakes and faults, checking every invariant after every step."""
    from simulators.night.night import play_night

    tally: Counter[str] = Counter()
    failed = []
    for number in range(seed, seed + nights):
        report = play_night(number, coups, casinos=casinos)
        tally += report.tally + Counter(coups=report.coups)
        verdict = f"FAILED: {report.breach}" if report.breach else f"head {report.head[:16]}"
        print(f"seed {number} ({report.table}): {report.coups} coups, {verdict}", flush=True)
        failed += [number] if report.breach else []
    print("; ".join(f"{what}: {count}" for what, count in (+tally).most_common()))
    if failed:
        raise CroupierError(
            f"{len(failed)} of {nights} nights failed. "
            f"Replay the first with: croupier-sim night --seed {failed[0]} --coups {coups}"
            + " --no-casinos"
            * (not casinos)
        )
