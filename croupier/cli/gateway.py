"""`croupier gateway`."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from croupier.gateway.bounds import Bounds
from croupier.wire.address import Address

if TYPE_CHECKING:
    from croupier.link.nats import NatsOptions

CONTEXT = {"allow_extra_args": True}
"""So that `--table a b` names two tables."""


def run(
    context: typer.Context,
    nats: Annotated[
        str,
        typer.Option(
            metavar="URL",
            envvar="CROUPIER_NATS_URL",
            help="nats://HOST:PORT or tls://HOST:PORT. Put commas between a cluster's servers.",
        ),
    ],
    table: Annotated[list[str], typer.Option(metavar="ID…", help="The tables to serve.")],
    listen: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Where players connect.")
    ] = "127.0.0.1:8031",
    metrics: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Where to serve Prometheus's /metrics.")
    ] = None,
    max_connections: Annotated[
        int, typer.Option(min=1, max=1_000_000, help="Turn away any more than this.")
    ] = Bounds.connections,
    credentials: Annotated[Path | None, typer.Option(help="A NATS .creds file.")] = None,
    user: Annotated[
        str | None,
        typer.Option(
            envvar="CROUPIER_NATS_USER",
            help="A NATS user, whose password is in CROUPIER_NATS_PASSWORD or --password-file.",
        ),
    ] = None,
    password_file: Annotated[Path | None, typer.Option(help="Holds that user's password.")] = None,
    tls_ca: Annotated[Path | None, typer.Option(help="Who signed NATS's certificate.")] = None,
    tls_cert: Annotated[Path | None, typer.Option(help="A certificate to show NATS.")] = None,
    tls_key: Annotated[Path | None, typer.Option(help="That certificate's key.")] = None,
) -> None:
    """Serve the page, the feed and betting from another machine, through NATS."""
    import asyncio

    from croupier.child import until_signalled
    from croupier.gateway.remote import serve
    from croupier.logs import set_up_logs

    tables = _table_ids([*table, *context.args])
    players_at = _address(listen, "--listen")
    metrics_at = None if metrics is None else _address(metrics, "--metrics")
    if metrics_at is not None and metrics_at.port == players_at.port != 0:
        raise typer.BadParameter("it cannot share the players' port", param_hint="--metrics")
    files = {"credentials": credentials, "tls_ca": tls_ca, "tls_cert": tls_cert, "tls_key": tls_key}
    options = _nats_options(
        url=nats,
        user=user,
        password=_password(password_file),
        token=os.environ.get("CROUPIER_NATS_TOKEN") or None,
        **{name: str(path) for name, path in files.items() if path is not None},
    )
    set_up_logs("gateway")
    bounds = Bounds(connections=max_connections)
    asyncio.run(until_signalled(serve(options, tables, players_at, metrics_at, bounds)))


def _table_ids(given: list[str]) -> list[str]:
    ids = [name.strip() for each in given for name in each.split(",")]
    for name in ids:
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
            raise typer.BadParameter(f"{name!r} is not a table's id", param_hint="--table")
    return list(dict.fromkeys(ids))


def _address(text: str, flag: str) -> Address:
    try:
        return Address.parse(text)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint=flag) from None


def _password(path: Path | None) -> str | None:
    from drivers.text import read_text

    if path is None:
        return os.environ.get("CROUPIER_NATS_PASSWORD") or None
    return read_text(path, pipe_ok=True).strip("\r\n")


def _nats_options(**given: str | None) -> "NatsOptions":
    from pydantic import ValidationError

    from croupier.link.nats import NatsOptions

    try:
        return NatsOptions.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        message = fault["msg"].removeprefix("Value error, ").replace("tls_", "--tls-")
        raise typer.BadParameter(message, param_hint="--nats" if fault["loc"] else None) from None
