"""`table.toml`. Every setting has a default, and a wrong one is an error that names it."""

import hashlib
import json
import re
import tomllib
from collections.abc import Mapping
from datetime import time
from difflib import get_close_matches
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any, Final, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from croupier.errors import CroupierError
from croupier.game.coup import TOTALS
from croupier.locales import ENGLISH, LANGUAGES
from croupier.table.state import Rules
from croupier.wire.address import Address
from drivers.codes import MAX_CODE_BYTES
from drivers.port_options import USUAL_FRAMING, Flow, Layout, PortOptions, parse_framing
from drivers.reading import Check, CodecOptions
from drivers.text import read_text

MAX_DEPTH: Final = 16
MAX_WORD: Final = 100

_NOT_FOR_PROTOCOL: Final = {
    "ssi": ("end_ms", "check", "keyboard"),
    "beetek": ("end_ms", "check", "no_read", "ignore", "keyboard"),
    "angel-eye": ("end_ms", "check", "no_read", "ignore", "keyboard"),
}

# Each may lack its end, so that no text is gone over twice.
_STRING_OR_COMMENT: Final = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]|\\.)*+"?'
    r"|'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*'?|#[^\n]*",
    re.DOTALL,
)


def _address(text: str) -> str:
    return str(Address.parse(text))


def _table_id(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", text):
        raise ValueError("use up to 64 letters, digits, hyphens and underscores")
    return text


def _time_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone, such as Europe/Monaco") from None
    return name


def _time_of_day(value: object) -> object:
    if isinstance(value, str):
        if not (match := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)(:00)?", value)):
            raise ValueError(f"{value!r} is not a time of day, such as 06:00")
        return time(int(match[1]), int(match[2]))
    return value


def _currency(code: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{3}", code):
        raise ValueError("use a code of three letters, such as EUR")
    return code.upper()


def _language(code: str) -> str:
    if code not in LANGUAGES:
        raise ValueError(f"{code!r} is not one of {', '.join(LANGUAGES)}")
    return code


def _web_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"\s", url):
        raise ValueError("it must be an http:// or https:// address")
    return url


def _origin(url: str) -> str:
    """As a browser writes it, since the page compares origins as text."""
    parts = urlsplit(_web_url(url))
    host = str(parts.hostname).encode("idna").decode()
    is_bare = parts.path in ("", "/") and not re.search(r"[@?#]", url)
    if not is_bare or not re.fullmatch(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*", host):
        raise ValueError("give a scheme, a host and perhaps a port, as in https://casino.example")
    is_usual = parts.port in (None, 443 if parts.scheme == "https" else 80)
    return f"{parts.scheme}://{host}" + ("" if is_usual else f":{parts.port}")


def _base_url(url: str) -> str:
    if re.search(r"[?#]", _web_url(url)):
        raise ValueError("it must have no ? or #, since links are made by adding to it")
    return url.rstrip("/")


def _display_name(text: str) -> str:
    if not text.strip() or len(text) > 64 or re.search(r"[\x00-\x1f\x7f]", text):
        raise ValueError("use one line of up to 64 characters")
    return text


def _whole(figure: object) -> object:
    if isinstance(figure, float) and not figure.is_integer():
        raise ValueError("it must be a whole number, or 1% of a stake could not be paid")
    return int(figure) if isinstance(figure, float) else figure


def _message(text: str) -> str:
    if not (text.strip() and text.isprintable() and len(text.encode()) <= MAX_CODE_BYTES):
        raise ValueError(f"use 1 to {MAX_CODE_BYTES} printable characters, with no line ending")
    return text


Messages = Annotated[list[Annotated[str, AfterValidator(_message)]], Field(max_length=100)]
Figure = Annotated[int, BeforeValidator(_whole), Field(ge=1, le=10**6)]
Listen = Annotated[str, AfterValidator(_address)]
WebUrl = Annotated[str, AfterValidator(_web_url)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


class TableSettings(_Section):
    id: Annotated[str, AfterValidator(_table_id)] = "table-1"
    name: Annotated[str, AfterValidator(_display_name)] | None = None
    limits: int = Field(1, ge=1, le=7)
    mode: Literal["live", "timed"] = "live"
    cut: int = Field(52, ge=0, le=311)
    continuous: bool = False
    second_person: bool = False
    time_zone: Annotated[str, AfterValidator(_time_zone)] = "UTC"
    day_starts: Annotated[time, BeforeValidator(_time_of_day)] = time(6)
    currency: Annotated[str, AfterValidator(_currency)] = "EUR"
    language: Annotated[str, AfterValidator(_language)] = ENGLISH
    exact_totals: list[Annotated[int, Field(ge=31, le=40)]] = list(TOTALS)
    countdown_s: float = Field(0, ge=0, le=600)
    last_bets_s: float = Field(5, ge=0.01, le=60)

    @model_validator(mode="after")
    def _no_shuffler_when_timed(self) -> Self:
        if self.mode == "timed" and self.continuous:
            raise ValueError('continuous = true is for a real shuffler, not for mode = "timed"')
        return self


class TimedSettings(_Section):
    betting_s: float = Field(20, ge=0.01, le=600)
    pause_s: float = Field(5, ge=0, le=600)
    draw_s: float = Field(15, ge=0.02, le=600)


class ShoeSettings(_Section):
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


class GatewaySettings(_Section):
    listen: Listen = "127.0.0.1:8031"
    max_connections: int = Field(20_000, ge=1, le=1_000_000)
    public_url: Annotated[str, AfterValidator(_base_url)] | None = None
    frame_origins: list[Annotated[str, AfterValidator(_origin)]] = []
    token_s: int = Field(3600, ge=1, le=24 * 3600)
    session_s: int = Field(12 * 3600, ge=0, le=30 * 24 * 3600)
    login_url: WebUrl | None = None
    cashier_url: WebUrl | None = None
    video_url: WebUrl | None = None
    video_delay_ms: int = Field(0, ge=0, le=30_000)


class StaffSettings(_Section):
    listen: Listen = "127.0.0.1:8040"
    tls_cert: str | None = None
    tls_key: str | None = None

    @model_validator(mode="after")
    def _private_or_encrypted(self) -> Self:
        if (self.tls_cert is None) != (self.tls_key is None):
            raise ValueError("tls_cert and tls_key go together")
        if self.tls_cert is None and not Address.parse(self.listen).is_loopback:
            raise ValueError("to listen beyond loopback the staff link needs tls_cert and tls_key")
        return self


class OperatorSettings(_Section):
    listen: Listen | None = None
    """Unset, it is port 8050 on loopback, or any free port if another table has that one."""
    token_key: str | list[str] | None = None
    other_tables: list[Annotated[str, AfterValidator(_table_id)]] = []
    """Those that the launcher may link to, because `gateway.public_url` serves them too."""

    @field_validator("token_key", mode="before")
    @classmethod
    def _one_or_several(cls, names: object) -> object:
        if not all(isinstance(n, str | None) for n in (names if type(names) is list else [names])):
            raise ValueError("give the name of a file, or a list of them")
        return names

    @property
    def token_keys(self) -> list[str]:
        return [self.token_key] if isinstance(self.token_key, str) else self.token_key or []


class PublishSettings(BaseModel):
    """Keys beyond these belong to the kind of publisher, which checks them."""

    model_config = ConfigDict(extra="allow", frozen=True, strict=True)

    kind: str
    name: Annotated[str, AfterValidator(_table_id)] | None = None
    events: Literal["public", "ledger"] = "public"

    @property
    def options(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


class CasinoSettings(BaseModel):
    """Keys beyond these belong to the kind of wallet, which checks them."""

    model_config = ConfigDict(extra="allow", frozen=True, strict=True)

    id: Annotated[str, AfterValidator(_table_id)]
    wallet: str = "softswiss"
    secret: str | None = Field(None, min_length=1, repr=False)
    secret_file: str | None = None

    @property
    def options(self) -> dict[str, Any]:
        return dict(self.model_extra or {})

    @model_validator(mode="after")
    def _one_secret(self) -> Self:
        if (self.secret is None) == (self.secret_file is None):
            raise ValueError("give it either a secret or a secret_file")
        return self


class Settings(_Section):
    table: TableSettings = TableSettings()
    timed: TimedSettings = TimedSettings()
    shoe: ShoeSettings = ShoeSettings()
    witness: WitnessSettings | None = None
    gateway: GatewaySettings = GatewaySettings()
    staff: StaffSettings = StaffSettings()
    operator: OperatorSettings = OperatorSettings()
    publish: list[PublishSettings] = []
    casino: list[CasinoSettings] = []
    currencies: dict[Annotated[str, AfterValidator(_currency)], Figure] = {}

    @model_validator(mode="after")
    def _two_readers_two_ports(self) -> Self:
        if self.witness and self.witness.port == self.shoe.port:
            raise ValueError("witness.port is the shoe's port: a witness is a second reader")
        return self

    @model_validator(mode="after")
    def _casinos_can_be_paid(self) -> Self:
        ids = [casino.id for casino in self.casino]
        if twice := [each for each in ids if ids.count(each) > 1]:
            raise ValueError(f"two casinos have the id {twice[0]}")
        own = {self.table.currency: 1} if ids else {}
        for currency, figure in (own | self.currencies).items():
            from babel.numbers import get_currency_precision

            if figure % (least := 10 ** max(0, 2 - get_currency_precision(currency))):
                raise ValueError(
                    f"currencies.{currency} must be a multiple of {least}, "
                    "or a half and 1% of a stake could not be paid in it"
                )
        return self

    @property
    def currencies_taken(self) -> tuple[str, ...]:
        return tuple(sorted({self.table.currency, *self.currencies}))

    @property
    def rules(self) -> Rules:
        table, timed = self.table, self.timed
        witness = self.witness if table.mode == "live" else None
        betting_s = timed.betting_s if table.mode == "timed" else table.countdown_s
        return Rules(
            table=table.id,
            mode=table.mode,
            limits=table.limits,
            cut=table.cut,
            continuous=table.continuous,
            exact_totals=tuple(sorted(set(table.exact_totals))),
            betting_ms=round(betting_s * 1000),
            last_bets_ms=round(table.last_bets_s * 1000),
            pause_ms=round(timed.pause_s * 1000),
            draw_ms=round(timed.draw_s * 1000),
            currency=table.currency,
            second_person=table.second_person,
            witness_lag_ms=max(1, round(witness.lag_s * 1000)) if witness else 0,
            witness_has_tags=bool(witness and witness.unique_codes),
            currencies=self.currencies,
            casinos=tuple(casino.id for casino in self.casino),
        )

    def for_the_record(self) -> dict[str, str]:
        """Each setting as text. A publisher's or a casino's may be secret, so is fingerprinted."""
        sections = self.model_dump(mode="json", exclude={"publish", "casino"})
        record = {
            f"{section}.{key}": json.dumps(value, ensure_ascii=False)
            for section, values in sections.items()
            for key, value in (values or {}).items()
        }
        for number, each in enumerate(self.publish, start=1):
            record[f"publish.{number}"] = (
                f"{each.kind}, {each.events}, {_fingerprint(each.options)}"
            )
        for casino in self.casino:
            record[f"casino.{casino.id}"] = f"{casino.wallet}, {_fingerprint(casino.model_dump())}"
        return record


def _fingerprint(options: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(options, sort_keys=True, default=str).encode()).hexdigest()[:8]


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
    key = ".".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])[:200]
    if fault["type"] == "extra_forbidden":
        known = Settings(witness=WitnessSettings()).for_the_record()
        near = get_close_matches(key, known, n=1, cutoff=0.75)
        return f"{key} is not a setting" + (f" (perhaps {near[0]})" if near else "")
    if fault["type"] == "missing":
        return f"{key} is missing"
    message = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if fault["type"] == "model_type":
        message = "it should be a section"
    return f"{key} is wrong: {message[:400]}"
