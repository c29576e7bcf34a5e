"""`[shoe]` and `[witness]`."""

from collections.abc import Mapping
from typing import Annotated, Final, Self

from pydantic import (
    AfterValidator,
    Field,
    model_validator,
)

from croupier.settings.values import Section
from drivers.codes import MAX_CODE_BYTES
from drivers.port_options import USUAL_FRAMING, Flow, Layout, PortOptions, parse_framing
from drivers.reading import Check, CodecOptions

_NOT_FOR_PROTOCOL: Final = {
    "ssi": ("end_ms", "check", "keyboard"),
    "beetek": ("end_ms", "check", "no_read", "ignore", "keyboard"),
    "angel-eye": ("end_ms", "check", "no_read", "ignore", "keyboard"),
}


def _message(text: str) -> str:
    if not (text.strip() and text.isprintable() and len(text.encode()) <= MAX_CODE_BYTES):
        raise ValueError(f"use 1 to {MAX_CODE_BYTES} printable characters, with no line ending")
    return text


Messages = Annotated[list[Annotated[str, AfterValidator(_message)]], Field(max_length=100)]


class ShoeSettings(Section):
    port: str = Field("/dev/ttyUSB0", min_length=1)
    protocol: str = "line"
    baud: int | None = Field(None, ge=50, le=4_000_000)
    repeat_ms: int = Field(250, ge=0, le=10_000)
    code_map: str | None = None
    framing: Annotated[str, AfterValidator(parse_framing)] = USUAL_FRAMING
    flow: Flow = "none"
    rts: bool | None = None
    dtr: bool = True
    no_read: Messages = []
    ignore: Messages = []
    end_ms: int = Field(0, ge=0, le=5000)
    check: Check = "none"
    unique_codes: bool = False
    keyboard: Layout | None = None

    @model_validator(mode="after")
    def _suits_the_protocol(self) -> Self:
        protocol = f'protocol = "{self.protocol}"'
        if key := self._first_changed(_NOT_FOR_PROTOCOL.get(self.protocol, ())):
            raise ValueError(f"{key} does nothing with {protocol}")
        if self.framing.startswith("7") and self.protocol in ("ssi", "angel-eye"):
            raise ValueError(f"framing must have 8 data bits with {protocol}")
        if self.unique_codes and self.protocol not in ("line", "ssi"):
            raise ValueError(f"unique_codes is for line and ssi, not for {protocol}")
        if self.unique_codes and not self.code_map:
            raise ValueError("unique_codes needs a code_map, with the code of each physical card")
        return self

    @model_validator(mode="after")
    def _suits_the_port(self) -> Self:
        is_raw_socket = self.port.lower().startswith("socket://")
        if is_raw_socket and (key := self._first_changed(("flow", "rts", "dtr"))):
            raise ValueError(f"socket:// cannot carry {key}: set it on the box, or use rfc2217://")
        if self.flow == "rtscts" and self.rts is False:
            raise ValueError('rts cannot be held low, since flow = "rtscts" drives it')
        two_bytes_ms = -(-20_000 // (self.baud or 9600))
        if 0 < self.end_ms < two_bytes_ms:
            raise ValueError(f"an end_ms under {two_bytes_ms} would cut codes up at this baud rate")
        return self

    def _first_changed(self, keys: tuple[str, ...]) -> str | None:
        fields = ShoeSettings.model_fields
        return next((key for key in keys if getattr(self, key) != fields[key].default), None)

    @property
    def port_options(self) -> PortOptions:
        return PortOptions(self.framing, self.flow, self.rts, self.dtr, self.keyboard)

    def codec_options(self, code_map: Mapping[str, str], memory: str = "") -> CodecOptions:
        return CodecOptions(
            code_map,
            self.repeat_ms,
            memory,
            framing=self.framing,
            flow=self.flow,
            no_read=tuple(self.no_read),
            ignore=tuple(self.ignore),
            end_ms=self.end_ms,
            check=self.check,
            unique_codes=self.unique_codes,
        )


class WitnessSettings(ShoeSettings):
    port: str = Field("/dev/ttyUSB1", min_length=1)
    lag_s: float = Field(5, gt=0, le=600)
