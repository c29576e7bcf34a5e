"""Each section of `table.toml` but the readers', and the whole."""

import hashlib
import json
import math
from datetime import time
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)

from croupier.game.coup import TOTALS
from croupier.locales import ENGLISH
from croupier.settings import values
from croupier.settings.readers import ShoeSettings, WitnessSettings
from croupier.settings.values import Figure, Listen, Section, WebUrl
from croupier.table.state import Rules
from croupier.wire.address import Address


class TableSettings(Section):
    id: Annotated[str, AfterValidator(values.table_id)] = "table-1"
    name: Annotated[str, AfterValidator(values.display_name)] | None = None
    limits: int = Field(1, ge=1, le=7)
    mode: Literal["live", "timed"] = "live"
    cut: int = Field(52, ge=0, le=311)
    continuous: bool = False
    second_person: bool = False
    time_zone: Annotated[str, AfterValidator(values.time_zone)] = "UTC"
    day_starts: Annotated[time, BeforeValidator(values.time_of_day)] = time(6)
    currency: Annotated[str, AfterValidator(values.currency)] = "EUR"
    language: Annotated[str, AfterValidator(values.language)] = ENGLISH
    exact_totals: list[Annotated[int, Field(ge=31, le=40)]] = list(TOTALS)
    countdown_s: float = Field(0, ge=0, le=600)
    last_bets_s: float = Field(5, ge=0.01, le=60)
    opening_burn: int = Field(0, ge=0, le=20)
    unattended_s: float = Field(300, ge=0, le=24 * 3600)
    stalled_s: float = Field(600, ge=0, le=24 * 3600)

    @model_validator(mode="after")
    def _no_shuffler_when_timed(self) -> Self:
        if self.mode == "timed" and self.continuous:
            raise ValueError('continuous = true is for a real shuffler, not for mode = "timed"')
        return self

    @model_validator(mode="after")
    def _burn_from_a_real_shoe(self) -> Self:
        if self.opening_burn and (self.mode == "timed" or self.continuous):
            raise ValueError("opening_burn is for a real shoe, not a virtual or a continuous one")
        return self


class TimedSettings(Section):
    betting_s: float = Field(20, ge=0.01, le=600)
    pause_s: float = Field(5, ge=0, le=600)
    draw_s: float = Field(15, ge=0.02, le=600)


class GatewaySettings(Section):
    listen: Listen = "127.0.0.1:8031"
    max_connections: int = Field(20_000, ge=1, le=1_000_000)
    public_url: Annotated[str, AfterValidator(values.base_url)] | None = None
    frame_origins: list[Annotated[str, AfterValidator(values.origin)]] = []
    token_s: int = Field(3600, ge=1, le=24 * 3600)
    session_s: int = Field(12 * 3600, ge=0, le=30 * 24 * 3600)
    login_url: WebUrl | None = None
    cashier_url: WebUrl | None = None
    video_url: WebUrl | None = None
    video_delay_ms: int = Field(0, ge=0, le=30_000)


class VideoSettings(Section):
    path: Annotated[str, AfterValidator(values.stream_path)] | None = None
    """Unset, it is the table's id."""
    whep_url: WebUrl | None = None
    hls_url: WebUrl | None = None
    playback_url: Annotated[str, AfterValidator(values.server_url)] | None = None
    """Unset, there are no clips."""
    api_url: Annotated[str, AfterValidator(values.server_url)] | None = None
    """Unset, the camera is not watched."""
    camera_delay_ms: int = Field(0, ge=0, le=30_000)
    required: bool = False
    clips_mib: int = Field(10_240, ge=1, le=100_000_000)
    user: str | None = Field(None, pattern=r"^[^:]+$")
    password_file: str | None = None
    tls_ca: str | None = None

    @property
    def picture(self) -> Literal["none", "watched", "required"]:
        return "required" if self.required else "watched" if self.api_url else "none"

    @model_validator(mode="after")
    def _watched_if_required(self) -> Self:
        if self.required and self.api_url is None:
            raise ValueError("required = true needs api_url, by which the camera is watched")
        return self

    @model_validator(mode="after")
    def _whole_credential(self) -> Self:
        if (self.user is None) != (self.password_file is None):
            raise ValueError("user and password_file go together")
        return self


class ChatSettings(Section):
    keep_hours: float = Field(72, ge=0, le=24 * 366)
    """With 0 there is no chat."""

    @property
    def keep_s(self) -> float:
        return self.keep_hours * 3600


class StaffSettings(Section):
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


class OperatorSettings(Section):
    listen: Listen | None = None
    """Unset, it is port 8050 on loopback, or any free port if another table has that one."""
    token_key: str | list[str] | None = None
    other_tables: list[Annotated[str, AfterValidator(values.table_id)]] = []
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


class _WithOptions(BaseModel):
    model_config = ConfigDict(extra="allow", frozen=True, strict=True)

    @property
    def options(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


class StudioSettings(_WithOptions):
    """Its keys are those of any link to NATS, which checks them."""


class ReplicaSettings(_WithOptions):
    """Keys beyond these are those of any link to NATS, which checks them."""

    wait: bool = True
    keep_days: int = Field(30, ge=2, le=36_500)
    copies: int | None = Field(None, ge=1, le=5)
    """Unset, it is three on a cluster and one on a lone server."""


class PublishSettings(_WithOptions):
    """Keys beyond these belong to the kind of publisher, which checks them."""

    kind: str
    name: Annotated[str, AfterValidator(values.table_id)] | None = None
    events: Literal["public", "ledger"] = "public"


class CasinoSettings(_WithOptions):
    """Keys beyond these belong to the kind of wallet, which checks them."""

    id: Annotated[str, AfterValidator(values.table_id)]
    wallet: str = "softswiss"
    secret: str | None = Field(None, min_length=1, repr=False)
    secret_file: str | None = None

    @model_validator(mode="after")
    def _one_secret(self) -> Self:
        if (self.secret is None) == (self.secret_file is None):
            raise ValueError("give it either a secret or a secret_file")
        return self


class Settings(Section):
    table: TableSettings = TableSettings()
    timed: TimedSettings = TimedSettings()
    shoe: ShoeSettings = ShoeSettings()
    witness: WitnessSettings | None = None
    gateway: GatewaySettings = GatewaySettings()
    video: VideoSettings | None = None
    chat: ChatSettings = ChatSettings()
    staff: StaffSettings = StaffSettings()
    operator: OperatorSettings = OperatorSettings()
    studio: StudioSettings | None = None
    replica: ReplicaSettings | None = None
    publish: list[PublishSettings] = []
    casino: list[CasinoSettings] = []
    currencies: dict[Annotated[str, AfterValidator(values.currency)], Figure] = {}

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
            opening_burn=table.opening_burn,
            unattended_ms=math.ceil(table.unattended_s * 1000),
            stalled_ms=math.ceil(table.stalled_s * 1000),
            currencies=self.currencies,
            casinos=tuple(casino.id for casino in self.casino),
            picture=self.video.picture if self.video else "none",
        )

    def for_the_record(self) -> dict[str, str]:
        """Each setting as text. Those that may be secret are fingerprinted."""
        sections = self.model_dump(mode="json", exclude={"publish", "casino", "studio", "replica"})
        record = {
            f"{section}.{key}": json.dumps(value, ensure_ascii=False)
            for section, keys in sections.items()
            for key, value in (keys or {}).items()
        }
        for number, each in enumerate(self.publish, start=1):
            record[f"publish.{number}"] = (
                f"{each.kind}, {each.events}, {_fingerprint(each.options)}"
            )
        for casino in self.casino:
            record[f"casino.{casino.id}"] = f"{casino.wallet}, {_fingerprint(casino.model_dump())}"
        if self.studio:
            record["studio"] = _fingerprint(self.studio.options)
        if self.replica:
            record["replica"] = _fingerprint(self.replica.options)
            for key in ReplicaSettings.model_fields:
                record[f"replica.{key}"] = json.dumps(getattr(self.replica, key))
        return record


def _fingerprint(options: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(options, sort_keys=True, default=str).encode()).hexdigest()[:8]
