"""A scanner in keyboard mode, as a transport. Linux only: it is read through evdev."""

import select
import socket
import time
from collections import deque
from typing import Final

from evdev import InputDevice, InputEvent, ecodes

from drivers.keystrokes import KeyDecoder
from drivers.port_options import Layout
from drivers.reading import Reading

SILENCE_S: Final = 0.15
"""Keys that have no Enter are passed on after this. A scanner's come about 10 ms apart."""

_RELEASED: Final = 0
_PRESSED: Final = 1


class KeyboardDevice:
    """While it is open the device is grabbed, so its keys reach no window and no other program."""

    def __init__(self, path: str, layout: Layout | None) -> None:
        self._keys = KeyDecoder(layout)
        self._typed: deque[bytes | Reading] = deque()
        self._last_key_at = 0.0
        self._device: InputDevice[str] = InputDevice(path, readonly=True)
        try:
            self._device.grab()
        except BaseException:
            self._device.close()
            raise

    def read(self, timeout_s: float, bell: socket.socket) -> bytes | Reading:
        if not self._typed:
            try:
                self._listen(timeout_s, bell)
            except OSError:
                # Half a code is passed on first. The next read fails in the same way.
                self._typed += self._keys.finish()
                if not self._typed:
                    raise
        return self._typed.popleft() if self._typed else b""

    def write(self, data: bytes) -> None:
        """A keyboard takes no input."""

    def close(self) -> None:
        self._device.close()

    def _listen(self, timeout_s: float, bell: socket.socket) -> None:
        if self._device.fd in select.select([self._device.fd, bell.fileno()], [], [], timeout_s)[0]:
            events = list(self._device.read())
            if not events:
                raise ConnectionError("it was unplugged")
            self._last_key_at = time.monotonic()
            for event in events:
                self._typed += self._decode(event)
        elif self._keys.in_mid_code and time.monotonic() - self._last_key_at >= SILENCE_S:
            self._typed += self._keys.finish()

    def _decode(self, event: InputEvent) -> list[bytes | Reading]:
        if (event.type, event.code) == (ecodes.EV_SYN, ecodes.SYN_DROPPED):
            return self._keys.keys_lost()
        # A key that is held is repeated by the kernel, with another value, and not by the scanner.
        if (event.type, event.value) == (ecodes.EV_KEY, _PRESSED):
            return self._keys.press(event.code)
        if (event.type, event.value) == (ecodes.EV_KEY, _RELEASED):
            return self._keys.release(event.code)
        return []
