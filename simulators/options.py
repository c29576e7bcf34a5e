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
Framing: TypeAlias = Annotated[
    str | None, typer.Option(help="Such as 7E1, whose parity then shows as bit 7.")
]
NoReads: TypeAlias = Annotated[
    list[str] | None,
    typer.Option("--no-read", metavar="WORD", help="Report a failed read so, such as ERROR."),
]
Heartbeats: TypeAlias = Annotated[
    list[str] | None,
    typer.Option(
        "--heartbeat",
        "--ignore",
        metavar="TEXT",
        help="Send this between codes, with a counter for *, such as 'MOTEVTHB:*'.",
    ),
]
EndMs: TypeAlias = Annotated[
    int, typer.Option(min=0, help="End a code with nothing but silence, of twice this.")
]
CheckByte: TypeAlias = Annotated[
    str | None, typer.Option(metavar="xor", help="Send a check byte after ETX.")
]
UniqueCodes: TypeAlias = Annotated[
    bool,
    typer.Option("--unique-codes", help="Give each physical card a tag, sent again and again."),
]
