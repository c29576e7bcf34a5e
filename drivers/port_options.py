"""How a serial port is set, apart from its speed."""

import re
from dataclasses import dataclass, replace
from typing import Final, Literal, TypeAlias

Flow: TypeAlias = Literal["none", "rtscts"]
Layout: TypeAlias = Literal["us", "fr", "de"]

USUAL_FRAMING: Final = "8N1"


def parse_framing(text: str) -> str:
    if not re.fullmatch(r"[78][NEOneo][12]", text):
        raise ValueError("give 7 or 8 data bits, parity N, E or O, and 1 or 2 stop bits, as 7E1")
    return text.upper()


@dataclass(frozen=True, slots=True)
class PortOptions:
    framing: str = USUAL_FRAMING
    flow: Flow = "none"
    rts: bool | None = None
    """None leaves it to the protocol: high, unless the codec has `rts = False`."""
    dtr: bool = True
    keyboard: Layout | None = None
    """For a scanner in keyboard mode: the layout that it types for, if that is known."""

    def suited_to(self, codec: object) -> "PortOptions":
        return replace(self, rts=getattr(codec, "rts", True)) if self.rts is None else self
