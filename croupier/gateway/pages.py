"""The player's pages, read once from the installed package and served from memory."""

import gzip
import hashlib
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from html import escape
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Final, NamedTuple, Self
from urllib.parse import urlsplit

from aiohttp import web

from croupier.wire.views import TableInfo

# Not the system's own list, which on some machines gives scripts a type that browsers refuse.
MEDIA_TYPES: Final = {
    "html": "text/html; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "mjs": "text/javascript; charset=utf-8",
    "json": "application/json",
    "webmanifest": "application/manifest+json",
    "svg": "image/svg+xml",
    "png": "image/png",
    "ico": "image/x-icon",
    "woff2": "font/woff2",
}
SAFETY: Final = {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer"}


class Asset:
    def __init__(self, content: bytes, media_type: str) -> None:
        self._content = content
        self._media_type = media_type
        self._etag = f'W/"{hashlib.sha256(content).hexdigest()[:20]}"'

    @cached_property
    def _packed(self) -> bytes:
        return gzip.compress(self._content, mtime=0)

    def respond(self, request: web.Request, policy: str) -> web.Response:
        headers = SAFETY | {
            "Content-Security-Policy": policy,
            "Content-Type": self._media_type,
            "Cache-Control": "no-cache",
            "ETag": self._etag,
            "Vary": "Accept-Encoding",
        }
        if self._etag in request.headers.get("If-None-Match", ""):
            return web.Response(status=304, headers=headers)
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            return web.Response(body=self._packed, headers=headers | {"Content-Encoding": "gzip"})
        return web.Response(body=self._content, headers=headers)

    def in_language(self, language: str) -> "Asset":
        """A page names its table's language, so that it need not wait for the feed to learn it."""
        opening = f'<html lang="{escape(language)}">'.encode()
        return Asset(self._content.replace(b'<html lang="en">', opening), self._media_type)


def load_assets() -> dict[str, Asset]:
    return dict(_walk(files("croupier.gateway") / "web", ""))


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, Asset]]:
    for entry in folder.iterdir() if folder.is_dir() else ():
        if entry.is_dir():
            yield from _walk(entry, f"{prefix}{entry.name}/")
        elif media_type := MEDIA_TYPES.get(entry.name.rpartition(".")[2]):
            yield prefix + entry.name, Asset(entry.read_bytes(), media_type)


class VideoOrigins(NamedTuple):
    """What a picture needs of each directive. It follows `sourcesOf` in web/video/sources.js."""

    connect: str = ""
    media: str = "'none'"
    frame: str = "'none'"

    @classmethod
    def of(cls, table: TableInfo) -> Self:
        whep, hls = table.whep_url, table.hls_url
        if table.video_url and not (whep or hls):
            path = urlsplit(table.video_url).path.lower()
            if path.endswith((".mp4", ".webm", ".ogv")):
                return cls(media=_origins(table.video_url) or "'none'")
            if not path.endswith(".m3u8"):
                return cls(frame=_origins(table.video_url) or "'none'")
            hls = table.video_url
        # hls.js plays from a blob, and a browser that cannot run it fetches the stream itself.
        return cls(_origins(whep, hls), f"blob: {_origins(hls)}" if hls else "'none'")


def content_policy(*tables: TableInfo, watching: TableInfo | None = None) -> str:
    """Nothing comes from elsewhere but the video, and only the operator's site may frame a page."""
    video = VideoOrigins.of(watching) if watching else VideoOrigins()
    connect = f"'self' blob: {video.connect}".rstrip()
    operator = _origins(
        *(url for it in tables for url in (it.login_url, it.cashier_url, *it.frame_origins))
    )
    return (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        f"font-src 'self'; manifest-src 'self'; connect-src {connect}; base-uri 'none'; "
        f"form-action 'none'; frame-src {video.frame}; media-src {video.media}; "
        f"frame-ancestors 'self' {operator}"
    ).rstrip()


@lru_cache(maxsize=256)
def _origins(*urls: str | None) -> str:
    origins = set()
    for parts in map(urlsplit, filter(None, urls)):
        try:
            host = parts.netloc.rpartition("@")[2].encode("idna").decode()
        except UnicodeError:
            continue
        if re.fullmatch(r"[\w.-]+(:\d+)?", host):
            origins.add(f"{parts.scheme}://{host}")
    return " ".join(sorted(origins))
