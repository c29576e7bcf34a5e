"""`python -m fuzz TARGET`."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated, Final

import typer

from fuzz.mutation import Mutator

MAX_INPUT_BYTES: Final = 4096
HANG_S: Final = 20


def run(
    name: Annotated[str, typer.Argument(metavar="TARGET", help="A name from fuzz/targets.py.")],
    seconds: Annotated[int, typer.Option(min=1, help="How long to go on.")] = 60,
    work: Annotated[Path, typer.Option(help="Where inputs are kept.")] = Path("fuzz/work"),
    replay: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="Only check this input.")
    ] = None,
) -> None:
    """Fuzz one parser. Stops at the first input that breaks a property, and saves it."""
    try:
        atheris = import_module("atheris")
    except ImportError:
        sys.exit("The fuzzer is not installed: use `uv run --with atheris python -m fuzz`.")
    with atheris.instrument_imports(include=["croupier", "drivers", "simulators"]):
        from fuzz.targets import TARGETS
    if name not in TARGETS:
        raise typer.BadParameter(f"choose one of {', '.join(TARGETS)}", param_hint="TARGET")
    check, samples = TARGETS[name]
    if replay:
        check(replay.read_bytes())
        return
    corpus = work / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, sample in enumerate(samples):
        (corpus / f"sample-{number}").write_bytes(sample)
    flags = {
        "max_total_time": seconds,
        "max_len": MAX_INPUT_BYTES,
        "timeout": HANG_S,
        "artifact_prefix": f"{corpus}-",
        "print_final_stats": 1,
    }
    arguments = [sys.argv[0], str(corpus), *(f"-{flag}={value}" for flag, value in flags.items())]
    # atheris replaces its `Mutate` once it is fuzzing.
    mutator = Mutator(samples, lambda data, most: atheris.Mutate(data, most))
    atheris.Setup(arguments, check, custom_mutator=mutator)
    atheris.Fuzz()


typer.run(run)
