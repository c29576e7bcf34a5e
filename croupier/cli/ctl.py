"""`croupier ctl`: staff commands from a shell or a script."""

import contextlib
import io
import sys
from pathlib import Path
from typing import Annotated, Final, cast

import typer

# A command's own options, and negative cents, pass through to its parser.
CONTEXT: Final = {"ignore_unknown_options": True, "help_option_names": []}
REFUSED: Final = 1
WRONG_USAGE: Final = 2


def _show_help(wanted: bool) -> None:
    if wanted:
        from croupier.cli.control.catalogue import help_text

        print(help_text())
        raise typer.Exit


def run(
    where: Annotated[str, typer.Argument(metavar="DIR|ADDRESS")],
    name: Annotated[str, typer.Option("--as")],
    command: Annotated[list[str] | None, typer.Argument()] = None,
    trust: Annotated[Path | None, typer.Option()] = None,
    also: Annotated[list[str] | None, typer.Option()] = None,
    _: Annotated[bool, typer.Option("--help", callback=_show_help, is_eager=True)] = False,
) -> None:
    """Give a table staff commands, and print each answer as a line of JSON."""
    from croupier.cli.control.across import Tables
    from croupier.cli.control.answering import answer, answer_lines, failure, tell
    from croupier.cli.control.lines import read_lines
    from croupier.cli.control.parsing import UsageError, parse
    from croupier.cli.control.session import Session
    from croupier.cli.pin import read_pin
    from croupier.errors import CroupierError

    try:
        request = parse(command, across=bool(also)) if command else None
        pin = read_pin()
    except CroupierError as error:
        tell(failure(error))
        print(error, file=sys.stderr)
        raise typer.Exit(WRONG_USAGE if isinstance(error, UsageError) else REFUSED) from None
    with contextlib.ExitStack() as stack:
        places = [where, *(also or ())]
        tables = Tables([stack.enter_context(Session(at, trust, name, pin)) for at in places])
        if request is None:
            done = answer_lines(tables, read_lines(cast(io.BufferedReader, sys.stdin.buffer)))
        else:
            done = tell(answer(tables, request))
    if not done:
        raise typer.Exit(REFUSED)
