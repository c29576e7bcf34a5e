"""One run of `probe` on a port: its readings, until the technician ends it."""

import contextlib
import os
import queue
import signal
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Final, Self, TextIO, cast

from croupier.settings import ShoeSettings
from drivers.adapters import is_keyboard
from drivers.capture import Read, format_read
from drivers.keystrokes import LAYOUT_NOTICES
from drivers.link import SerialLink
from drivers.port_options import Layout
from drivers.probing import Diverted, Tap
from drivers.reading import Codec, CodecOptions, Reading

_CTRL_C: Final = b"\x03"
_LAYOUTS_TOLD: Final = {notice: layouts for layouts, notice in LAYOUT_NOTICES.items()}


class Session:
    """Ended by Ctrl-C, SIGTERM, or Ctrl-D at a terminal. A reading is acknowledged once shown."""

    def __init__(
        self, shoe: ShoeSettings, options: CodecOptions, record: Path | None, *, every_code: bool
    ) -> None:
        self._inbox: queue.SimpleQueue[list[Reading] | Reading | Read | None] = queue.SimpleQueue()
        self.tap = Tap(shoe.protocol, shoe.baud, options, self._inbox.put)
        self.layouts: list[tuple[Layout, ...]] = []
        """Those that a scanner in keyboard mode was seen to type for."""
        codec = Diverted(self.tap, self._inbox.put) if every_code else self.tap
        self._link = SerialLink(
            shoe.port, cast(Codec, codec), self._inbox.put, options=shoe.port_options
        )
        self._port = shoe.port
        self._record = record
        self._capture: TextIO | None = None
        self._stack = contextlib.ExitStack()

    def __enter__(self) -> Self:
        if self._record:
            self._capture = self._stack.enter_context(self._record.open("x", buffering=1))
        for number in (signal.SIGINT, signal.SIGTERM):
            before = signal.signal(number, lambda *_: self._inbox.put(None))
            self._stack.callback(signal.signal, number, before)
        # A script's input is often empty from the start, and must not end the run.
        if os.isatty(0):
            self.end_with_input()
        self._link.start()
        self._stack.callback(self.stop)
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def stop(self) -> None:
        self._link.stop()

    def end_with_input(self) -> None:
        if sys.platform != "win32":  # In the background the read then fails, and stops nothing.
            signal.signal(signal.SIGTTIN, signal.SIG_IGN)
        threading.Thread(target=self._await_end_of_input, daemon=True).start()

    def readings(self) -> Iterator[Reading]:
        yield from self._until_told_to_end()
        self.stop()
        # A second signal must not cut short what was already read.
        while not self._inbox.empty():
            yield from self._unpack(self._inbox.get())

    def _until_told_to_end(self) -> Iterator[Reading]:
        while (item := self._inbox.get()) is not None:
            # The keyboard that was grabbed may be the technician's own.
            if isinstance(item, Read) and item.data == _CTRL_C and is_keyboard(self._port):
                return
            yield from self._unpack(item)

    def _unpack(self, item: list[Reading] | Reading | Read | None) -> Iterator[Reading]:
        if isinstance(item, Read) and self._capture:
            self._capture.write(format_read(item))
        elif isinstance(item, Reading) and item.kind != "reply":
            yield item
        elif isinstance(item, list):
            self.layouts += [_LAYOUTS_TOLD[r.detail] for r in item if r.detail in _LAYOUTS_TOLD]
            yield from (reading for reading in item if reading.kind != "reply")
            self._link.acknowledge(item)

    def _await_end_of_input(self) -> None:
        with contextlib.suppress(OSError):
            while os.read(0, 1024):
                pass
            self._inbox.put(None)
