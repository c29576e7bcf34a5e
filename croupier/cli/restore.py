import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from croupier.cli.arguments import TableFolder
from croupier.cli.progress import progress_bar
from croupier.folder import Folder

if TYPE_CHECKING:
    from croupier.admin.restore import Restoration, Salvaged


def run(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file that `backup` made.")],
    folder: TableFolder,
    backup_only: Annotated[
        bool,
        typer.Option(
            "--backup-only",
            help="Take nothing from the journal that is there. What it paid can be paid again.",
        ),
    ] = False,
    other_table: Annotated[
        bool, typer.Option("--other-table", help="Restore it even if it is another table's.")
    ] = False,
    without_replica: Annotated[
        bool,
        typer.Option(
            "--without-replica",
            help="The replica is gone for good. All that it holds is given up, so what was paid "
            "since the backup can be paid again, and nothing stops the old table from dealing.",
        ),
    ] = False,
) -> None:
    """Restore a backup into a stopped table's folder or a new one, up to its replica's end."""
    from croupier.admin.restore import restore

    with progress_bar("Restoring") as progress:
        now_ms = time.time_ns() // 1_000_000
        done = restore(
            file,
            Folder(folder),
            now_ms,
            progress,
            backup_only=backup_only,
            other_table=other_table,
            without_replica=without_replica,
        )
    if done.from_replica and done.from_replica.spare:
        print(*_report_spare(done, folder, whole=done.from_replica.whole), sep="\n")
    else:
        print(*_report(done, without_replica=without_replica), sep="\n")


def _report_spare(done: "Restoration", folder: Path, *, whole: bool) -> Iterator[str]:
    yield f"Restored up to coup {done.last_coup}, at the replica's end. {folder} is now a spare."
    yield from _report_sources(done)
    if whole:
        yield "The replica has all that the table showed, so nothing has been lost."
    else:
        yield (
            "The table was not waiting for its replica, or that has lost its end, so later play "
            "may be lost. A takeover would then begin a new epoch, for a supervisor to reconcile."
        )
    yield from done.notes
    yield "Then run one of these on the folder:"
    yield "  croupier follow   to keep it level with the replica"
    yield "  croupier serve    to take over, which stops the old table for good"


def _report_sources(done: "Restoration") -> Iterator[str]:
    if done.from_replica:
        yield f"Entries that came from the replica: {done.from_replica.entries}."
    if done.set_aside is not None:
        reached = f" It reached coup {done.last_coup_replaced}." if done.last_coup_replaced else ""
        yield f"The journal that was there is now in {done.set_aside}.{reached}"


def _report(done: "Restoration", *, without_replica: bool) -> Iterator[str]:
    yield f"Restored up to coup {done.last_coup}, as epoch {done.epoch}. The shoe is abandoned."
    yield from _report_sources(done)
    if done.salvaged:
        yield from _report_salvage(done.salvaged)
    if done.salvaged and done.salvaged.is_complete:
        yield "Nothing that the table is known to have done is lost."
    else:
        yield "Later play, transfers and blocks may be lost."
        if done.in_prison:
            yield f"Players whose stakes in prison it may have decided: {done.in_prison}."
    yield from done.notes
    if without_replica:
        yield (
            "No replica was read, and nothing stops another table with this id from dealing: make "
            "sure that none does. With [replica] in its settings, this one deals only once it "
            "can write there."
        )
    yield "Start the table. A supervisor must then give these commands:"
    yield "  renumber N                 with N above every coup that players have seen"
    yield "  reconciliation             to list the stakes in prison and the blocks"
    if done.has_held_payments:
        yield "  payments --status held     to look up each round at its casino, and mark it"
    yield "  reconciled --reason TEXT   once those and the balances agree with the operator's"


def _report_salvage(salvaged: "Salvaged") -> Iterator[str]:
    remains = salvaged.remains
    if salvaged.entries:
        yield f"Entries that came after the backup, and were kept: {salvaged.entries}."
    if remains.events:
        yield (
            f"Later entries, up to coup {remains.last_coup}, could be read but not joined on. "
            "Their transfers, balances and blocks were carried over."
        )
    for player, cents in sorted(remains.imprisoned.items()):
        yield f"{player!r} had {cents} cents in prison from a lost coup: settle it with `adjust`."
