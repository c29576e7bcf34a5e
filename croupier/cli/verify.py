import re
import sys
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
    from croupier.journal.high_water import check_not_gone_back
    from croupier.journal.reader import JournalReader
    from croupier.journal.released import released_position
    from croupier.video.audit import check_clips

    if head is not None and not re.fullmatch(r"[0-9a-fA-F]{64}", head.strip()):
        raise typer.BadParameter("a head is 64 hexadecimal digits", param_hint="--head")
    table = Folder.existing(folder)
    with JournalReader.open(table.journal) as reader, progress_bar("Verifying") as progress:
        findings = audit(reader, head=bytes.fromhex(head) if head else None, progress=progress)
        check_not_gone_back(table, reader)
        released = min(findings.entries, released_position(table, reader))
        released_head = (reader.hash_at(released) or b"").hex()
        for fault in check_index(table, progress):
            raise CroupierError(
                f"The journal is sound, but the archive differs from it ({fault.rstrip('.')}): "
                f"stop the table and delete {table.archive}, which it then builds again."
            )
        clips = check_clips(table, reader)
    print(
        f"The journal is sound: {findings.entries} entries, {findings.coups} coups, "
        f"{findings.accounts} accounts. Head: {released_head}"
    )
    if any(clips):
        print(f"Kept clips: {clips.intact} match the journal, {clips.absent} are not here.")
    if pending := findings.entries - released:
        print(f"The head leaves out {pending} that the replica has yet to take.", file=sys.stderr)
