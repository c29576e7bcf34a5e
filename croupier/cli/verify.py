import re
from typing import Annotated

import typer

from croupier.cli.arguments import TableFolder
from croupier.cli.progress import progress_bar
from croupier.errors import CroupierError
from croupier.folder import Folder


def run(
    folder: TableFolder,
    head: Annotated[
        str | None,
        typer.Option(metavar="HASH", help="A published `head`, which the journal must contain."),
    ] = None,
) -> None:
    """Check the hash chain, and derive every result and balance anew. Safe while dealing."""
    from croupier.archive.audit import check_index
    from croupier.journal.audit import audit
    from croupier.journal.reader import JournalReader

    if head is not None and not re.fullmatch(r"[0-9a-fA-F]{64}", head.strip()):
        raise typer.BadParameter("a head is 64 hexadecimal digits", param_hint="--head")
    table = Folder.existing(folder)
    with JournalReader.open(table.journal) as reader, progress_bar("Verifying") as progress:
        findings = audit(reader, head=bytes.fromhex(head) if head else None, progress=progress)
        for fault in check_index(table, progress):
            raise CroupierError(
                f"The journal is sound, but the archive differs from it ({fault.rstrip('.')}): "
                f"stop the table and delete {table.archive}, which it then builds again."
            )
    print(
        f"The journal is sound: {findings.entries} entries, {findings.coups} coups, "
        f"{findings.accounts} accounts. Head: {findings.head}"
    )
