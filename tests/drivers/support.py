import contextlib
import os
import queue
import select
import tty

from drivers.link import SerialLink
from drivers.reading import CodecOptions
from drivers.registry import make_codec

PATIENCE_S = 15


def codec(protocol, **options):
    made = make_codec(protocol, CodecOptions(**options))
    made.opened(0)
    return made


def told(readings):
    """Each reading as its card, or else its kind."""
    return [each.card if each.kind == "card" else each.kind for each in readings]


class Pty:
    """The device's end of a serial line, behind a name that survives a replug."""

    def __init__(self, path):
        self.path = path
        self.name = str(path)
        self._ends = ()

    def plug(self):
        self._ends = self.master, self.slave = os.openpty()
        tty.setraw(self.slave)
        self.path.unlink(missing_ok=True)
        self.path.symlink_to(os.ttyname(self.slave))
        return self

    def unplug(self):
        self.path.unlink(missing_ok=True)
        for end in self._ends:
            os.close(end)
        self._ends = ()

    def send(self, data):
        while data:
            data = data[os.write(self.master, data) :]

    def receive(self, count, patience_s=PATIENCE_S):
        data = b""
        while len(data) < count and select.select([self.master], [], [], patience_s)[0]:
            data += os.read(self.master, count - len(data))
        return data


class Listener:
    """A real link, with the test in the table's place."""

    def __init__(self, port, reader, *, acknowledges=True, options=None):
        self._acknowledges = acknowledges
        self.inbox = queue.SimpleQueue()
        self.link = SerialLink(port, reader, self._deliver, options=options)

    def _deliver(self, readings):
        for reading in readings:
            self.inbox.put(reading)
        if self._acknowledges:
            self.link.acknowledge(readings)

    def next(self, count=1):
        return [self.inbox.get(timeout=PATIENCE_S) for _ in range(count)]

    def until(self, kind):
        readings = self.next()
        while readings[-1].kind != kind:
            readings += self.next()
        return readings

    def rest(self):
        return self.next(self.inbox.qsize())


@contextlib.contextmanager
def listening(port, protocol="line", *, acknowledges=True, options=None):
    reader = codec(protocol, repeat_ms=0) if isinstance(protocol, str) else protocol
    listener = Listener(port, reader, acknowledges=acknowledges, options=options)
    listener.link.start()
    try:
        yield listener
    finally:
        listener.link.stop()
