from typing import Annotated

import typer

from croupier.errors import CroupierError


def run(
    coups: Annotated[int, typer.Option(min=1, max=10**6)] = 1_000,
    seed: Annotated[int, typer.Option(min=0)] = 1,
    fault_rate: Annotated[
        float, typer.Option(min=0, max=0.2, help="For each card, at each reader.")
    ] = 0.02,
    late_s: Annotated[
        float, typer.Option(min=0, max=15, help="The most by which the witness is late.")
    ] = 3,
    protocol: Annotated[str, typer.Option(help="The shoe's.")] = "line",
    witness: Annotated[str, typer.Option(help="Its protocol, or none for a baseline.")] = "beetek",
) -> None:
    """Deal past two readers that miss, double, swap and misread cards, and count wrong results."""
    from simulators.witness.trial import Conditions, run_trial

    its_protocol = None if witness == "none" else witness
    tally = run_trial(
        seed, coups, Conditions(protocol, its_protocol, fault_rate, round(late_s * 1000))
    )
    counts = ("coups", "with a fault", "held and voided", "wrong, both readers alike", "wrong")
    print("; ".join(f"{what}: {tally[what]}" for what in counts))
    if tally["wrong"] and its_protocol:
        raise CroupierError(
            f"{tally['wrong']} coups were confirmed with cards that only the shoe had."
        )
