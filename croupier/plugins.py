"""Making what a block of the settings names, from a group of entry points."""

from importlib.metadata import entry_points
from typing import Any, NamedTuple

from pydantic import ValidationError

from croupier.errors import CroupierError
from croupier.settings import explain


class Plugins(NamedTuple):
    group: str
    noun: str
    key: str
    """The setting that names the kind."""
    interface: tuple[str, ...]

    def make(self, place: str, kind: str, options: object) -> Any:
        """Raises CroupierError, with a clause that begins with `place`."""
        installed = entry_points(group=self.group)
        if kind not in installed.names:
            kinds = ", ".join(sorted(installed.names))
            raise CroupierError(f"{place}.{self.key} is wrong: there is no {kind!r}, only {kinds}")
        try:
            made = installed[kind].load()(options)
        except ValidationError as error:
            joint = "." if error.errors()[0]["loc"] else ""
            raise CroupierError(f"{place}{joint}{explain(error)}") from None
        except (ValueError, CroupierError) as error:
            cause = str(error).replace("The ", "the ", 1)
            raise CroupierError(f"{place} is wrong: {cause}") from None
        except Exception as error:
            raise CroupierError(f"{place} ({kind}) could not start: {error!r}") from error
        if lacks := ", ".join(name for name in self.interface if not hasattr(made, name)):
            raise CroupierError(f"{place} ({kind}) is not a {self.noun}: it lacks {lacks}")
        return made
