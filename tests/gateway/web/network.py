"""A player's bad network: loopback proxies that drop or hold up the feed and the picture."""

import collections
import contextlib
import selectors
import socket
import socketserver
import threading
import time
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


class MediaNetwork(contextlib.AbstractContextManager):
    """The way that a player's WebRTC takes, which can be slow (`delay_s`) or shut (`is_open`)."""

    def __init__(self, server, seat):
        self.delay_s, self.is_open = 0, True
        self._server = ("127.0.0.1", int(server.media.rpartition(":")[2]))
        self._ends = selectors.DefaultSelector()
        self._is_over = False
        self._thread = threading.Thread(target=self._carry, daemon=True)
        self._thread.start()
        seat.page.route(server.settings["whep_url"], self._divert)

    def __exit__(self, *_):
        self._is_over = True
        self._thread.join()
        for key in self._ends.get_map().values():
            key.fileobj.close()
        self._ends.close()

    def _divert(self, route):
        """Each session gets a port of its own, which the answer gives in place of the server's."""
        end = socket.socket(type=socket.SOCK_DGRAM)
        end.bind(("127.0.0.1", 0))
        self._ends.register(end, selectors.EVENT_READ, {})
        answer = route.fetch()
        theirs, ours = (f" {port} typ host" for port in (self._server[1], end.getsockname()[1]))
        route.fulfill(response=answer, body=answer.text().replace(theirs, ours))

    def _carry(self):
        on_the_way = collections.deque()
        while not self._is_over:
            for (end, *_, known), _ in self._ends.select(0.005):
                packet, sender = end.recvfrom(2048)
                if not self.is_open:
                    continue
                if sender == self._server:
                    due = time.monotonic() + self.delay_s
                    on_the_way.append((due, end, packet, known["browser"]))
                else:
                    known["browser"] = sender
                    end.sendto(packet, self._server)
            while on_the_way and on_the_way[0][0] <= time.monotonic():
                _, end, packet, browser = on_the_way.popleft()
                end.sendto(packet, browser)
