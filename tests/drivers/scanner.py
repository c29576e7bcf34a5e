"""A scanner in keyboard mode, with no kernel: its events go down a FIFO, as evdev would give them.

The keys for each character come from XKB, and so not from the tables under test.
"""

import ctypes
import errno
import functools
import os
import struct

from evdev import ecodes
from evdev.eventio import EventIO

XKB_OFFSET = 8
KEYPAD = {str(digit): ecodes.ecodes[f"KEY_KP{digit}"] for digit in range(10)}
MODIFIERS = [(), (ecodes.KEY_LEFTSHIFT,), (ecodes.KEY_RIGHTALT,)]


@functools.cache
def chords(layout):
    """Each character of an XKB layout, with the keys that are held together to type it."""
    xkb, pointer = ctypes.CDLL("libxkbcommon.so.0"), ctypes.c_void_p
    for maker in (xkb.xkb_context_new, xkb.xkb_keymap_new_from_names, xkb.xkb_state_new):
        maker.restype = pointer
    names = (ctypes.c_char_p * 5)(b"evdev", b"pc105", layout.encode(), b"", b"")
    keymap = pointer(xkb.xkb_keymap_new_from_names(pointer(xkb.xkb_context_new(0)), names, 0))
    found = {}
    for held in MODIFIERS:
        state = pointer(xkb.xkb_state_new(keymap))
        for modifier in held:
            xkb.xkb_state_update_key(state, modifier + XKB_OFFSET, 1)
        for key in (*range(2, 54), ecodes.KEY_SPACE, ecodes.KEY_102ND):
            character = chr(xkb.xkb_state_key_get_utf32(state, key + XKB_OFFSET))
            found.setdefault(character, (*held, key))
    return found


def chord(*keys):
    return [*((key, 1) for key in keys), *((key, 0) for key in reversed(keys))]


def strokes(text, layout):
    """Presses and releases. Besides XKB's layouts there are `keypad` and `alt`, for Alt codes."""
    typed = []
    for character in text:
        if layout == "alt":
            digits = strokes(f"{ord(character):04}", "keypad")
            typed += [(ecodes.KEY_LEFTALT, 1), *digits, (ecodes.KEY_LEFTALT, 0)]
        elif layout == "keypad":
            typed += chord(KEYPAD.get(character, ecodes.KEY_KPENTER))
        else:
            typed += chord(*chords(layout)[character])
    return typed


def event(kind, code, value):
    return struct.pack("llHHi", 0, 0, kind, code, value)


class Scanner:
    """An event device and its entry in sysfs, both under `root`."""

    def __init__(self, root, number=5, socket="usb-1", serial="S/N:4F2A91"):
        self.path = root / f"dev/input/event{number}"
        self.name = str(self.path)
        self._entry = root / f"sys/event{number}/device"
        self._facts = {
            "name": "Bar Code Scanner",
            "phys": f"{socket}/input0",
            "uniq": serial,
            "id/vendor": "05e0",
            "id/product": "1200",
            "capabilities/key": "1000000000007 ff9f207ac14057ff febeffdfffefffff fffffffffffffffe",
        }

    def plug(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        os.mkfifo(self.path)
        self._fd = os.open(self.path, os.O_RDWR)
        for name, fact in self._facts.items():
            (self._entry / name).parent.mkdir(parents=True, exist_ok=True)
            (self._entry / name).write_text(f"{fact}\n")
        return self

    def unplug(self):
        (self._entry / "name").unlink()
        self.path.unlink()
        os.close(self._fd)

    def send(self, data):
        os.write(self._fd, data)

    def type(self, text, layout="us"):
        for key, value in strokes(text, layout):
            scan_code = event(ecodes.EV_MSC, ecodes.MSC_SCAN, 0x70000 + key)
            self.send(scan_code + event(ecodes.EV_KEY, key, value) + event(ecodes.EV_SYN, 0, 0))


class FifoDevice(EventIO):
    """evdev's own reading, without the ioctls that only a real device answers."""

    grabbed = frozenset()

    def __init__(self, path, readonly):
        self.path, self.fd, self._has_grab = path, os.open(path, os.O_RDONLY | os.O_NONBLOCK), False

    def grab(self):
        if self.path in FifoDevice.grabbed:
            raise OSError(errno.EBUSY, "Device or resource busy")
        FifoDevice.grabbed |= {self.path}
        self._has_grab = True

    def close(self):
        FifoDevice.grabbed -= {self.path} if self._has_grab else set()
        os.close(self.fd)
