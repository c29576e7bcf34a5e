import json
from typing import Annotated

import typer

from croupier.cli.arguments import TableFolder
from croupier.errors import CroupierError
from croupier.folder import Folder


def run(
    folder: TableFolder,
    as_json: Annotated[bool, typer.Option("--json", help="Print each finding as JSON.")] = False,
) -> None:
    """Check a table's set-up, and say how to mend each fault. Safe while dealing."""
    from croupier.admin.doctor import examine

    failed = []
    for check, finding in examine(Folder.existing(folder)):
        if as_json:
            print(json.dumps({"check": check, **finding._asdict()}), flush=True)
        else:
            verdict = "FAILED" if finding.verdict == "failed" else finding.verdict
            print(f"{verdict:<8} {check:<12} {finding.message}", flush=True)
        if finding.verdict == "failed":
            failed.append(check)
    if failed:
        raise CroupierError(f"To be mended: {', '.join(dict.fromkeys(failed))}.")
