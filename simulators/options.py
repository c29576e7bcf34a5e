"""Options that the shoe and the dealer share."""

from typing import Annotated, TypeAlias

import typer

from simulators.shoe.faults import Fault

Seed: TypeAlias = Annotated[
    int, typer.Option(help="The same seed gives the same cards and faults.")
]
FaultRate: TypeAlias = Annotated[
    float, typer.Option("--faults", min=0, max=1, help="The share of cards that suffer a fault.")
]
FaultKinds: TypeAlias = Annotated[
    list[Fault] | None,
    typer.Option(
        "--only",
        metavar="FAULT",
        help=f"Inject only this kind, and any others named: {', '.join(Fault)}.",
    ),
]
Fast: TypeAlias = Annotated[
    bool, typer.Option("--fast", help="Full speed: no baud rate and no pauses.")
]
