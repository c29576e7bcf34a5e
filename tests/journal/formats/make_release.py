"""`python make_release.py CROUPIER OUT` has a release's own `croupier` program make a fixture.

`OUT/release.tar.xz` holds `table`, a folder just as `kill -9` left it in mid-coup, and
`table.backup`, made an instant before. `OUT/release.json` notes what that release said of them.
`1/` was made by commit ee606a1, and `2/` by version 0.2.0. Their keys and PINs guard nothing.

This imports nothing of the project, so that only the release writes what is kept.
"""

import contextlib
import json
import os
import socket
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from websockets.sync.client import connect

PIN = "123456"
FUNDS = {"ada": 1000_00, "ben": 1000_00, "cleo": 500_00}
REFAIT = "KS QH JD AC TH TS 9C 2D"
RED_COULEUR = "KD QS 9H 7C JH JC 8S 5D"
RED_INVERSE = "QC 9D 8H 9S 7H 8D 7S 6C 3H"
BLACK_COULEUR = "6S 7D 8C 6H 4S 9C 9H 8S 8H"
PATIENCE_S = 60


def play(table):
    for player, cents in FUNDS.items():
        table.simon(f"transfer in-{player} {player} {cents}")
    table.claire("new-shoe", "open")
    table.bet("ada", on="red", stake=10_00)
    table.bet("ben", on="black", stake=20_00)
    table.deal(BLACK_COULEUR)
    table.simon(f"correct {RED_INVERSE} --coup 1 --reason 'Seen on the video'")

    table.claire("open")
    table.bet("ada", on="black", stake=5_00)
    table.bet("ben", on="couleur", stake=8_00)
    table.bet("cleo", on="red", stake=4_00)
    table.deal(RED_COULEUR)
    table.simon("block cleo --reason 'At her own request'")

    table.claire("open")
    table.bet("ada", on="red", stake=10_00, prison=True)
    table.bet("ben", on="black", stake=6_00)
    table.deal(REFAIT)
    # A snapshot is due after 512 KiB of entries, and these compress to almost nothing.
    table.simon(*[f"note 3 {'♠' * 500}"] * 350)

    table.claire("open")
    table.bet("ada", on="inverse", stake=3_00)
    table.bet("ben", on="red", stake=12_00)
    table.claire("close")
    table.scan("KD QS")


class Table:
    """Everything is run from `home`, so that no file learns where that is."""

    def __init__(self, program, home):
        self.program, self.home = program, home
        self.reader = self.feed = None
        self.slips = 0

    def run(self, *arguments, lines=()):
        return subprocess.run(
            [self.program, *arguments],
            cwd=self.home,
            env=os.environ | {"CROUPIER_PIN": PIN},
            input="".join(f"{line}\n" for line in lines),
            stdout=subprocess.PIPE,
            encoding="utf-8",
            check=True,
        ).stdout

    def ctl(self, name, lines):
        answers = self.run("ctl", "table", "--as", name, lines=lines)
        return [json.loads(answer) for answer in answers.splitlines()]

    def claire(self, *lines):
        return self.ctl("claire", lines)

    def simon(self, *lines):
        return self.ctl("simon", lines)

    @contextlib.contextmanager
    def served(self):
        self.run("init", "table")
        self.run("staff", "add", "table", "claire", "--role", "croupier")
        self.run("staff", "add", "table", "simon", "--role", "supervisor")
        with socket.create_server(("127.0.0.1", 0)) as shoe:
            shoe.settimeout(PATIENCE_S)
            self.configure(shoe.getsockname()[1])
            process = subprocess.Popen([self.program, "serve", "table"], cwd=self.home)
            try:
                self.reader, _ = shoe.accept()
                addresses = self.home / "table" / "addresses.json"
                until(addresses.exists)
                self.feed = f"ws://{json.loads(addresses.read_text())['gateway']}/feed"
                until(lambda: self.claire("status")[0]["state"]["shoe_online"])
                yield
            finally:
                process.kill()
                process.wait()
        self.reader.close()
        time.sleep(5)  # Its children end within 3 s of it.

    def configure(self, shoe_port):
        settings = self.home / "table" / "table.toml"
        text = settings.read_text()
        for old, new in {
            '# currency = "EUR"': 'currency = "CHF"',
            "/dev/ttyUSB0": f"socket://127.0.0.1:{shoe_port}",
            "# repeat_ms = 250": "repeat_ms = 0",
            "127.0.0.1:8031": free_address(),
            "127.0.0.1:8040": free_address(),
            '# [operator]\n# listen = "127.0.0.1:8050"': f'[operator]\nlisten = "{free_address()}"',
        }.items():
            assert old in text, old
            text = text.replace(old, new)
        settings.write_text(text)

    def bet(self, player, **bet):
        self.slips += 1
        with connect(self.feed, proxy=None) as feed:
            send(feed, type="hello", token=self.run("token", "table", player).strip())
            coup = read_to(feed, "state")[-1]["coup"]
            send(feed, type="bet", id=f"slip-{self.slips}", coup=coup, bets=[bet])
            answer = read_to(feed, "accepted", "refused")[-1]
        assert answer["type"] == "accepted", answer

    def scan(self, cards):
        self.reader.sendall("".join(f"{card}\r" for card in cards.split()).encode())

        def felt():
            state = self.claire("status")[0]["state"]
            return state["black"] + state["red"]

        until(lambda: felt() == cards.split())

    def deal(self, cards):
        self.claire("close")
        self.scan(cards)
        self.claire("confirm")

    def note(self):
        with connect(self.feed, proxy=None) as feed:
            send(feed, type="hello", after=0)
            *events, _ = read_to(feed, "state")
        accounts = self.simon(*(f"balance {player}" for player in FUNDS))
        return {
            "head": [event["head"] for event in events if event["type"] == "result"][-1],
            "accounts": dict(zip(FUNDS, (answer["data"] for answer in accounts), strict=True)),
            "events": events,
        }


def send(feed, **message):
    feed.send(json.dumps(message))


def read_to(feed, *types):
    heard = [json.loads(feed.recv(PATIENCE_S))]
    while heard[-1]["type"] not in types:
        heard.append(json.loads(feed.recv(PATIENCE_S)))
    return heard


def until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def without_owner(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def make(program, out):
    with tempfile.TemporaryDirectory() as home:
        table = Table(program, Path(home))
        with table.served():
            play(table)
            note = table.note()
            table.run("backup", "table", "table.backup")
        with tarfile.open(out / "release.tar.xz", "x:xz") as archive:
            for name in ("table", "table.backup"):
                archive.add(table.home / name, name, filter=without_owner)
    (out / "release.json").write_text(json.dumps(note, indent=1) + "\n")


if __name__ == "__main__":
    make(Path(sys.argv[1]).absolute(), Path(sys.argv[2]))
