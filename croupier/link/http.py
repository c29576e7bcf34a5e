"""What every client of another's HTTP server needs. aiohttp is loaded only for a session."""

import os
import ssl
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator

from croupier import __version__
from croupier.folder import Folder
from croupier.settings import WebUrl
from drivers.text import read_file

if TYPE_CHECKING:
    from aiohttp import ClientSession


def _has_good_port(url: str) -> str:
    try:
        if urlsplit(url).port != 0:
            return url
    except ValueError:
        pass
    raise ValueError("its port must be a number from 1 to 65535")


ServerUrl = Annotated[WebUrl, AfterValidator(_has_good_port)]


def trust(folder: Path, tls_ca: str | None) -> ssl.SSLContext | None:
    if tls_ca is None:
        return None
    path = Folder(folder).file(tls_ca)
    try:
        read_file(path)  # OpenSSL would wait on a pipe for ever.
        return ssl.create_default_context(cafile=path)
    except OSError:
        raise ValueError(f"tls_ca names {path}, which is not a certificate in PEM") from None


def open_session(tls: ssl.SSLContext | None, timeout_s: float | None) -> "ClientSession":
    """The caller bounds how many requests it makes at once."""
    import aiohttp

    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(ssl=tls or True, limit=0),
        timeout=aiohttp.ClientTimeout(total=timeout_s),
        headers={"User-Agent": f"croupier/{__version__}"},
        cookie_jar=aiohttp.DummyCookieJar(),
        auto_decompress=False,
    )


def describe(error: Exception) -> str:
    """aiohttp's own words can hold the whole address, secrets and all."""
    cause = getattr(error, "certificate_error", None) or getattr(error, "os_error", error)
    if isinstance(cause, TimeoutError):
        return "did not answer in time"
    if isinstance(cause, ssl.SSLCertVerificationError):
        return f"has a certificate that is not trusted ({cause.verify_message.rstrip('.')})"
    if isinstance(cause, ssl.SSLError):
        return f"failed at TLS ({cause.reason})"
    if isinstance(cause, ConnectionRefusedError):
        return "refused the connection"
    if isinstance(cause, OSError) and cause.errno:
        words = os.strerror(cause.errno) if cause.errno > 0 else "its name is not known"
        return f"cannot be reached ({words.lower()})"
    return f"gave no proper answer ({type(error).__name__})"
