"""Reading `table.toml`, and saying what is wrong with it."""

import re
import tomllib
from difflib import get_close_matches
from itertools import accumulate
from pathlib import Path
from typing import Final

from pydantic import (
    ValidationError,
)

from croupier.errors import CroupierError
from croupier.locales.wording import visible
from croupier.settings.readers import WitnessSettings
from croupier.settings.sections import Settings, VideoSettings
from drivers.text import read_text

MAX_DEPTH: Final = 16
MAX_WORD: Final = 100

# Each may lack its end, so that no text is gone over twice.
_STRING_OR_COMMENT: Final = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]|\\.)*+"?'
    r"|'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*'?|#[^\n]*",
    re.DOTALL,
)


def load_settings(path: Path) -> Settings:
    try:
        text = read_text(path)
        if excess := _excess(text):
            raise CroupierError(f"{path} has {excess}.")
        return Settings.model_validate(tomllib.loads(text))
    except OSError as error:
        raise CroupierError(f"{path} cannot be read: {error.strerror}.") from None
    except tomllib.TOMLDecodeError as error:
        raise CroupierError(f"{path} is not valid TOML: {error}.") from None
    except ValidationError as error:
        raise CroupierError(f"In {path}, {explain(error).removeprefix(' is wrong: ')}.") from None


def _excess(text: str) -> str | None:
    """What is past a limit. tomllib has none, and would run out of stack, memory or digits."""
    bare = _STRING_OR_COMMENT.sub("", text)
    depths = accumulate(1 if each in "[{" else -1 for each in re.findall(r"[][{}]", bare))
    if any(depth > MAX_DEPTH for depth in depths):
        return f"brackets more than {MAX_DEPTH} deep"
    if any(key.count(".") >= MAX_DEPTH for key in re.split(r"[=,\n]", bare)):
        return f"a dotted key of more than {MAX_DEPTH} parts"
    if any(len(word) > MAX_WORD for word in re.findall(r"[\w-]+", bare)):
        return f"a number or a key of more than {MAX_WORD} characters"
    return None


def explain(error: ValidationError) -> str:
    """The first fault in some settings, as a clause that names the key."""
    fault = error.errors()[0]
    key = ".".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
    key = visible(key)[:200]
    if fault["type"] == "extra_forbidden":
        known = Settings(witness=WitnessSettings(), video=VideoSettings()).for_the_record()
        near = get_close_matches(key, known, n=1, cutoff=0.75)
        return f"{key} is not a setting" + (f" (perhaps {near[0]})" if near else "")
    if fault["type"] == "missing":
        return f"{key} is missing"
    message = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if fault["type"] == "model_type":
        message = "it should be a section"
    return f"{key} is wrong: {visible(message)[:400]}"
