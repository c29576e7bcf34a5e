"""An operator's webhook, which checks each POST with the `standardwebhooks` package."""

import base64
import contextlib
import threading
import time
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

from standardwebhooks import Webhook, WebhookVerificationError

from tests.harness import free_port, until

SECRET = "whsec_" + base64.b64encode(b"the secret that only tests know!").decode()
SILENCE, HANG_UP, HALF_A_BODY = "silence", "hang up", "half a body"


class Post(NamedTuple):
    path: str
    headers: dict
    event: Any
    at: float


class Receiver:
    """Gives the answers in `script`, each a status and headers or a misbehaviour, and then 204."""

    def __init__(self, secret=SECRET, tls=None):
        self.script, self.posts, self.taken = deque(), [], []
        self.port, self.secret, self._tls = free_port(), secret, tls
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}/hook"
        self.block = {"kind": "webhook", "url": self.url, "secret": secret}
        self.ending = threading.Event()

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), _Handler)
        self._server.receiver = self
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
        threading.Thread(target=self._server.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *_):
        self.ending.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def events(self):
        """Without repeats, as a consumer keeps them."""
        return list({post.headers["webhook-id"]: post.event for post in list(self.taken)}.values())

    def wait_for(self, count):
        until(lambda: len(self.events) >= count)
        return self.events


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        with contextlib.suppress(OSError):
            super().handle()

    def do_POST(self):
        receiver = self.server.receiver
        body = self.rfile.read(int(self.headers["Content-Length"]))
        try:
            event = Webhook(receiver.secret).verify(body, dict(self.headers))
        except WebhookVerificationError:
            self._answer(401, {})
            return
        receiver.posts.append(post := Post(self.path, dict(self.headers), event, time.monotonic()))
        answer = receiver.script.popleft() if receiver.script else None
        if answer is None:
            receiver.taken.append(post)
            self._answer(204, {})
        elif answer == HALF_A_BODY:
            self._answer(200, {"Content-Length": "10"})
        elif answer == SILENCE:
            receiver.ending.wait()
        elif answer != HANG_UP:
            self._answer(*answer)
        self.close_connection = isinstance(answer, str)

    def _answer(self, status, headers):
        self.send_response(status)
        for name, value in {"Content-Length": "0", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass
