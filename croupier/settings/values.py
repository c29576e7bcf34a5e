"""The kinds of value that settings take, each with its check."""

import re
from datetime import time
from typing import Annotated
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
)

from croupier.locales import LANGUAGES
from croupier.wire.address import Address


def address(text: str) -> str:
    return str(Address.parse(text))


def table_id(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", text):
        raise ValueError("use up to 64 letters, digits, hyphens and underscores")
    return text


def time_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone, such as Europe/Monaco") from None
    return name


def time_of_day(value: object) -> object:
    if isinstance(value, str):
        if not (match := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)(:00)?", value)):
            raise ValueError(f"{value!r} is not a time of day, such as 06:00")
        return time(int(match[1]), int(match[2]))
    return value


def currency(code: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{3}", code):
        raise ValueError("use a code of three letters, such as EUR")
    return code.upper()


def language(code: str) -> str:
    if code not in LANGUAGES:
        raise ValueError(f"{code!r} is not one of {', '.join(LANGUAGES)}")
    return code


def web_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"\s", url):
        raise ValueError("it must be an http:// or https:// address")
    return url


def origin(url: str) -> str:
    """As a browser writes it, since the page compares origins as text."""
    parts = urlsplit(web_url(url))
    host = str(parts.hostname).encode("idna").decode()
    is_bare = parts.path in ("", "/") and not re.search(r"[@?#]", url)
    if not is_bare or not re.fullmatch(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*", host):
        raise ValueError("give a scheme, a host and perhaps a port, as in https://casino.example")
    is_usual = parts.port in (None, 443 if parts.scheme == "https" else 80)
    return f"{parts.scheme}://{host}" + ("" if is_usual else f":{parts.port}")


def base_url(url: str) -> str:
    if re.search(r"[?#]", web_url(url)):
        raise ValueError("it must have no ? or #, since links are made by adding to it")
    return url.rstrip("/")


def server_url(url: str) -> str:
    parts = urlsplit(base_url(url))
    if "@" in parts.netloc:
        raise ValueError("it must hold no user or password")
    if parts.port == 0:
        raise ValueError("its port must be a number from 1 to 65535")
    return base_url(url)


def stream_path(text: str) -> str:
    if len(text) > 200 or not re.fullmatch(r"[\w~-][\w.~-]*(/[\w~-][\w.~-]*)*", text, re.ASCII):
        raise ValueError("use the path's name in MediaMTX, such as table-1 or studio/table-1")
    return text


def display_name(text: str) -> str:
    if not text.strip() or len(text) > 64 or re.search(r"[\x00-\x1f\x7f]", text):
        raise ValueError("use one line of up to 64 characters")
    return text


def _whole(figure: object) -> object:
    if isinstance(figure, float) and not figure.is_integer():
        raise ValueError("it must be a whole number, or 1% of a stake could not be paid")
    return int(figure) if isinstance(figure, float) else figure


Figure = Annotated[int, BeforeValidator(_whole), Field(ge=1, le=10**6)]
Listen = Annotated[str, AfterValidator(address)]
WebUrl = Annotated[str, AfterValidator(web_url)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)
