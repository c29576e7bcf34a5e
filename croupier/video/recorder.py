"""The client of MediaMTX's API and playback server, for one table's path."""

import base64
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Final, Literal, Self, TypeVar
from urllib.parse import quote

import msgspec
from msgspec import Struct

from croupier.errors import CroupierError
from croupier.folder import Folder
from croupier.link import http
from croupier.settings import Settings, VideoSettings
from drivers.text import read_text

if TYPE_CHECKING:
    from aiohttp import ClientResponse, ClientSession

TIMEOUT_S: Final = 5
CLIP_TIMEOUT_S: Final = 300
MAX_ANSWER_BYTES: Final = 4 << 20
CHUNK_BYTES: Final = 256 << 10

_EPOCH: Final = datetime.fromtimestamp(0, UTC)
_MS: Final = timedelta(milliseconds=1)
_UNIT_S: Final = {"d": 86_400, "h": 3600, "m": 60, "s": 1, "ms": 0.001}
_Server = Literal["api_url", "playback_url"]
_T = TypeVar("_T")


class RecorderError(CroupierError):
    """MediaMTX cannot be reached, or gave no proper answer. It is worth trying again."""


class NotFoundError(RecorderError):
    """MediaMTX answered that it has no such path, or no recording of that time."""


class PathState(Struct, frozen=True, rename="camel"):
    ready: bool
    conf_name: str
    """The entry of the configuration that the path falls under, which may be a pattern."""
    bytes_received: int
    online: bool = True
    """False while MediaMTX itself fills in for the camera, under `alwaysAvailable`."""

    @property
    def has_camera(self) -> bool:
        return self.ready and self.online


class PathConfiguration(Struct, frozen=True, rename="camel"):
    record: bool
    record_format: str
    record_delete_after: str
    record_part_duration: str

    @property
    def retention_s(self) -> float | None:
        """None if recordings are never deleted."""
        return _seconds(self.record_delete_after) or None

    @property
    def part_s(self) -> float:
        """How much is gathered before each write, and so how late the recording runs."""
        return _seconds(self.record_part_duration)


class Stretch(Struct, frozen=True):
    """Unbroken recording, by the recorder's clock."""

    start_ms: int
    end_ms: int


class _Listed(Struct):
    start: datetime
    duration: float


class Recorder:
    """Use it in `async with`. A call that fails raises RecorderError, which names the cause."""

    def __init__(self, settings: Settings, folder: Folder) -> None:
        """Raises CroupierError if a file that `[video]` names cannot be used."""
        self._video = video = settings.video or VideoSettings()
        self.path = video.path or settings.table.id
        self._headers = _credential(video, folder)
        try:
            self._tls = http.trust(folder.path, video.tls_ca)
        except ValueError as error:
            raise CroupierError(f"video.{error}.") from None
        self._session: ClientSession

    async def __aenter__(self) -> Self:
        self._session = http.open_session(self._tls, None)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def state(self, timeout_s: float = TIMEOUT_S) -> PathState:
        """A path that only a pattern allows is not found while no camera is on it."""
        return await self._read(PathState, "api_url", f"/v3/paths/get/{self.path}", {}, timeout_s)

    async def configuration(self, name: str) -> PathConfiguration:
        """`name` is the path's `conf_name`."""
        return await self._read(PathConfiguration, "api_url", f"/v3/config/paths/get/{quote(name)}")

    async def clock_ms(self) -> int:
        """The recorder's time, from a Date header: so up to a second behind."""
        server: _Server = "playback_url" if self._video.api_url is None else "api_url"
        async with self._ask(server, "/v3/info", {}, TIMEOUT_S) as response:
            try:
                return round(
                    parsedate_to_datetime(response.headers.get("Date", "")).timestamp() * 1000
                )
            except ValueError:
                raise self._error(server, "does not give its time") from None

    async def stretches(
        self, start_ms: int, end_ms: int | None = None, timeout_s: float = TIMEOUT_S
    ) -> list[Stretch]:
        """What is recorded between those times, cut to them, oldest first."""
        query = {"path": self.path, "start": _rfc3339(start_ms)}
        if end_ms is not None:
            query["end"] = _rfc3339(end_ms)
        try:
            listed = await self._read(list[_Listed], "playback_url", "/list", query, timeout_s)
        except NotFoundError:
            return []
        stretches = []
        for each in listed:
            start = round(each.start.timestamp() * 1000)
            stretches.append(Stretch(start, start + round(each.duration * 1000)))
        return [each for each in stretches if each.end_ms > each.start_ms]

    @asynccontextmanager
    async def clip(
        self, start_ms: int, end_ms: int, form: Literal["mp4", "fmp4"] = "mp4"
    ) -> AsyncIterator[AsyncIterator[bytes]]:
        """A clip's bytes, which MediaMTX ends at the first gap. The caller bounds their sum."""
        query = {
            "path": self.path,
            "start": _rfc3339(start_ms),
            "duration": f"{(end_ms - start_ms) / 1000:.3f}",
            "format": form,
        }
        async with self._ask("playback_url", "/get", query, CLIP_TIMEOUT_S) as response:
            await self._require_success("playback_url", response)
            yield self._chunks("playback_url", response)

    async def _read(
        self,
        shape: type[_T],
        server: _Server,
        route: str,
        query: Mapping[str, str] | None = None,
        timeout_s: float = TIMEOUT_S,
    ) -> _T:
        body = bytearray()
        async with self._ask(server, route, query or {}, timeout_s) as response:
            await self._require_success(server, response)
            async for chunk in self._chunks(server, response):
                body += chunk
                if len(body) > MAX_ANSWER_BYTES:
                    raise self._error(server, f"answered with over {MAX_ANSWER_BYTES >> 20} MiB")
        try:
            return msgspec.json.decode(body, type=shape)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise self._error(server, "does not answer as MediaMTX does") from None

    @asynccontextmanager
    async def _ask(
        self, server: _Server, route: str, query: Mapping[str, str], timeout_s: float
    ) -> AsyncIterator["ClientResponse"]:
        from aiohttp import ClientError, ClientTimeout

        if (url := getattr(self._video, server)) is None:
            raise RecorderError(f"This table has no video.{server}.")
        timeout = ClientTimeout(timeout_s, sock_connect=TIMEOUT_S, sock_read=4 * TIMEOUT_S)
        try:
            response = await self._session.get(
                url + route,
                params=query,
                headers=self._headers,
                timeout=timeout,
                allow_redirects=False,
            )
        except (ClientError, OSError, UnicodeError) as error:
            raise self._error(server, http.describe(error)) from None
        async with response:
            yield response

    async def _chunks(self, server: _Server, response: "ClientResponse") -> AsyncIterator[bytes]:
        from aiohttp import ClientError

        try:
            async for chunk in response.content.iter_chunked(CHUNK_BYTES):
                yield chunk
        except (ClientError, OSError) as error:
            raise self._error(server, http.describe(error)) from None

    async def _require_success(self, server: _Server, response: "ClientResponse") -> None:
        if response.status == 200:
            return
        if response.status in (401, 403):
            given = "video.user and its password" if self._headers else "us without a video.user"
            raise self._error(server, f"does not admit {given}")
        said = ""
        async for chunk in self._chunks(server, response):
            said = re.sub(r"[^ -~]+", " ", chunk[:200].decode("latin-1")).strip()
            break
        # Until a path's first recording, its folder is missing, which MediaMTX reports with a 400.
        if re.search(r"no recording segments|no such file|cannot find the", said):
            raise NotFoundError(f"The recorder has no recording of {self.path} at that time.")
        if re.search(r"path (configuration )?not found", said):
            raise NotFoundError(f"The recorder has no path {self.path}.")
        raise self._error(server, f"answered {response.status}" + (f" ({said})" if said else ""))

    def _error(self, server: _Server, what: str) -> RecorderError:
        name = "API" if server == "api_url" else "playback server"
        return RecorderError(f"The recorder's {name}, {getattr(self._video, server)}, {what}.")


def _credential(video: VideoSettings, folder: Folder) -> dict[str, str]:
    if video.password_file is None:
        return {}
    path = folder.file(video.password_file)
    try:
        if password := read_text(path).strip():
            pair = base64.b64encode(f"{video.user}:{password}".encode()).decode()
            return {"Authorization": f"Basic {pair}"}
        cause = "it is empty"
    except OSError as error:
        cause = (error.strerror or "it cannot be read").lower()
    raise CroupierError(f"video.password_file, {path}, cannot be used: {cause}.")


def _rfc3339(at_ms: int) -> str:
    return (_EPOCH + at_ms * _MS).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _seconds(duration: str) -> float:
    """Of a duration as MediaMTX writes one, such as 1d12h0m0s."""
    parts = re.findall(r"(\d+(?:\.\d+)?)(ms|[dhms])", duration)
    return sum(float(number) * _UNIT_S[unit] for number, unit in parts)
