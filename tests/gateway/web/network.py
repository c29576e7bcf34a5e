"""A player's bad network: a loopback proxy whose feed can be dropped, or held up either way."""

import contextlib
import socket
import socketserver
import threading
from urllib.parse import urlsplit


class Network(socketserver.ThreadingTCPServer):
    """Pages always load. The feed flows only while `up` (to the table) and `down` are set."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, url):
        super().__init__(("127.0.0.1", 0), None)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.up, self.down = threading.Event(), threading.Event()
        self.sent = b""
        """The head of each HTTP request, and whatever else came with it."""
        self._gateway = ("127.0.0.1", urlsplit(url).port)
        self._feeds = []
        self.restore()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.drop()
        self.restore()
        self.shutdown()
        self.server_close()

    def drop(self):
        """What was held up is lost. A new connection hangs until `restore`."""
        self.up.clear()
        while self._feeds:
            _hang_up(self._feeds.pop())

    def restore(self):
        self.up.set()
        self.down.set()

    def finish_request(self, browser, _):
        with contextlib.suppress(OSError), socket.create_connection(self._gateway) as gateway:
            is_feed = browser.recv(9, socket.MSG_PEEK) == b"GET /feed"
            if is_feed:
                self._feeds += [browser, gateway]
            back = threading.Thread(
                target=self._carry, args=(gateway, browser, is_feed and self.down), daemon=True
            )
            back.start()
            self._carry(browser, gateway, is_feed and self.up)
            back.join()

    def _carry(self, source, sink, gate):
        with contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                if data.startswith(b"GET "):
                    self.sent += data
                if gate:
                    gate.wait()
                sink.sendall(data)
        _hang_up(sink)


def _hang_up(end):
    with contextlib.suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
