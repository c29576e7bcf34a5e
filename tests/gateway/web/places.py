"""What the page talks to besides a live table: timed tables, and the operator's own site."""

import contextlib
import http.server
import threading

from tests.harness import LiveTable, until

FAST = {"betting_s": 0.02, "pause_s": 0, "draw_s": 0.02}


def ready(table):
    table.until(lambda view: view.gateways and view.archive_online)
    return table


def restart(table, **sections):
    table.stop()
    table.configure(**sections)
    table.start()
    return ready(table)


def shut(table):
    """Stop a timed table's clock, after the coup in play."""
    table.do("close-table")
    return table.until(lambda view: view.phase == "closed")


def run_out_the_shoe(table):
    """From closed to closed. Returns the number of the shoe that was in use."""
    shoe = table.status().shoe
    table.do("open-table")
    until(lambda: table.status().shoe > shoe)
    shut(table)
    return shoe


@contextlib.contextmanager
def fast_timed_table(parent):
    """Closed for now. A shoe lasts it a few coups."""
    with LiveTable(parent, table={"mode": "timed", "cut": 270}, timed=FAST) as table:
        shut(ready(table))
        yield table


class _Visit(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.visits[self.path] = self.headers
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<!doctype html><html lang=en><title>Operator</title><p>The operator")

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def operators_site():
    """Answers any path, and keeps the headers of each visit."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Visit) as server:
        server.url, server.visits = f"http://127.0.0.1:{server.server_port}", {}
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
