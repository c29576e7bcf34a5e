"""The examples of docs/integrator.md, for tests to run."""

import re
from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs/integrator.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


def listings(name):
    return [block for block in blocks(r"\w+") if block.startswith(f"# {name}\n")]


def quoted_after(heading, column):
    """What is in backquotes in one column of the tables between a heading and the next."""
    section = MANUAL.partition(f"# {heading}\n")[2].partition("\n##")[0]
    cells = [row.split("|")[column] for row in section.splitlines() if row.startswith("|")]
    return {name for cell in cells for name in re.findall("`(.+?)`", cell)}
