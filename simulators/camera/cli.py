"""`croupier-sim camera`."""

import asyncio
import contextlib
import time
from pathlib import Path
from typing import Annotated, Final

import typer
from yarl import URL

from croupier.child import first_to_end, until_signalled
from croupier.folder import Folder
from croupier.settings import load_settings
from simulators.camera.drawing import Painter
from simulators.camera.scene import Watcher
from simulators.camera.sender import Stream, send

USUAL: Final = "127.0.0.1:8554"


def run(
    directory: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="A table's folder. With none, the felt stays empty."),
    ] = None,
    to: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help=f"rtsp://[USER:PASSWORD@]HOST:PORT/PATH. Unset, the table's path at {USUAL}.",
        ),
    ] = None,
    width: Annotated[int, typer.Option(min=320, max=1920, help="In pixels, at 16:9.")] = 640,
    fps: Annotated[int, typer.Option(min=1, max=60, help="Frames a second.")] = 25,
) -> None:
    """Film a table: draw its cards as they are dealt, with a clock, and send that by ffmpeg."""
    folder = Folder.existing(directory) if directory else None
    if to is None and folder:
        settings = load_settings(folder.settings)
        to = f"rtsp://{USUAL}/{(settings.video and settings.video.path) or settings.table.id}"
    asyncio.run(until_signalled(_film(folder, _address(to or ""), width - width % 2, fps)))


def _address(text: str) -> URL:
    with contextlib.suppress(ValueError):
        if (url := URL(text)).scheme == "rtsp" and url.host and url.name:
            return url
    raise typer.BadParameter("give rtsp://HOST:PORT/PATH", param_hint="--to")


async def _film(folder: Folder | None, url: URL, width: int, fps: int) -> None:
    painter, watcher = Painter(width), Watcher()

    def make_frame() -> bytes:
        return painter.frame(watcher.scene, time.time_ns() // 10**6).tobytes()

    sending = send(Stream(url, painter.size, fps), make_frame)
    await first_to_end(sending, *([watcher.follow(folder)] if folder else []))
