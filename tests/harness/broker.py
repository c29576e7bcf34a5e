"""Real nats-servers on loopback, alone or as a cluster, and a consumer's view of them."""

import asyncio
import base64
import contextlib
import json
import os
import shutil
import signal
import subprocess

import nats
import nkeys
from nats.js.errors import NotFoundError

from tests.harness import Started, free_port, until

PROGRAM = shutil.which("nats-server", path=f"{os.environ['PATH']}:/usr/sbin")


class Broker(Started):
    """`reader` is how the test's own client signs in."""

    def __init__(self, parent, config="", *, jetstream=True, **reader):
        self.store, self._reader, self._process = parent / "jetstream", reader, None
        self._config, self._log = parent / "nats.conf", parent / "nats.log"
        self.where = f"127.0.0.1:{free_port()}"
        self.url = f"nats://{self.where}"
        self.block = {"kind": "nats", "url": self.url, "gateways": False}
        storage = f'jetstream {{ store_dir: "{parent}" }}' if jetstream else ""
        self._config.write_text(f"listen: {self.where}\n{storage}\n{config}\n")

    def __exit__(self, *_):
        if self._process:
            self.stop(signal.SIGKILL)

    @property
    def is_running(self):
        return self._process.poll() is None and not self._is_paused

    def start(self):
        self._is_paused = False
        with self._log.open("wb") as log:
            self._process = process = subprocess.Popen([PROGRAM, "-c", self._config], stderr=log)
        until(lambda: "Server is ready" in self._log.read_text() or process.poll() is not None)
        assert process.poll() is None, self._log.read_text()

    def send_signal(self, how):
        self._is_paused = how == signal.SIGSTOP
        self._process.send_signal(how)
        if self._is_paused:  # Until then, its other threads can still answer.
            os.waitid(os.P_PID, self._process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)

    def stop(self, how=signal.SIGTERM):
        self.send_signal(how)
        self._process.wait(60)

    def ask(self, question, timeout=60):
        async def run():
            async with await nats.connect(self.url, connect_timeout=60, **self._reader) as client:
                return await question(client.jetstream(timeout=timeout))

        return asyncio.run(run())

    def events(self, subject="croupier.table-1.events"):
        async def read(jetstream):
            with contextlib.suppress(NotFoundError):
                stream = await jetstream.find_stream_name_by_subject(subject)
                state = (await jetstream.stream_info(stream)).state
                kept = range(state.first_seq or 1, state.last_seq + 1)
                stored = [await jetstream.get_msg(stream, n) for n in kept]
                return [json.loads(each.data) for each in stored if each.subject == subject]
            return []

        return self.ask(read)

    def wait_for(self, count, **which):
        return until(lambda: len(events := self.events(**which)) >= count and events)


class Cluster(Started):
    """Three servers. `url` lists them all, as a table's settings would."""

    def __init__(self, parent, config=""):
        routes = [f"127.0.0.1:{free_port()}" for _ in range(3)]
        listed = ", ".join(f'"nats://{route}"' for route in routes)
        self.nodes = []
        for number, route in enumerate(routes):
            (home := parent / f"node-{number}").mkdir()
            cluster = f"cluster {{ name: test, listen: {route}, routes: [{listed}] }}"
            self.nodes.append(Broker(home, f'server_name: "{number}"\n{cluster}\n{config}'))
        self.url = ",".join(node.url for node in self.nodes)

    def __exit__(self, *_):
        for node in self.nodes:
            node.__exit__()

    def start(self):
        for node in self.nodes:
            node.start()
        until(self._can_hold_three_copies)

    def leader(self, stream="CROUPIER_REPLICA_table-1"):
        """Waits until the stream has one that is running."""

        async def name(jetstream):
            return (await jetstream.stream_info(stream)).cluster.leader

        def find():
            leader = self._ask(name)
            return leader and self.nodes[int(leader)].is_running and self.nodes[int(leader)]

        return until(find)

    def until_whole(self, stream="CROUPIER_REPLICA_table-1"):
        """Until a node that came back has caught up, losing another leaves no quorum."""

        async def is_whole(jetstream):
            copies = (await jetstream.stream_info(stream)).cluster.replicas or ()
            return sum(bool(each.current and not each.offline) for each in copies) == 2

        until(lambda: self._ask(is_whole))
        until(self._can_hold_three_copies)

    def _can_hold_three_copies(self):
        async def try_it(jetstream):
            await jetstream.add_stream(name="TRIAL", num_replicas=3)
            return await jetstream.delete_stream("TRIAL")

        return self._ask(try_it)

    def _ask(self, question):
        """None during an election."""
        with contextlib.suppress(nats.errors.Error):
            return next(node for node in self.nodes if node.is_running).ask(question, timeout=1)


def operator_mode(creds):
    """A server's settings for signed credentials. Writes a user's to `creds`, as `nsc` would."""
    operator = _key(nkeys.PREFIX_BYTE_OPERATOR)
    system, account = _key(nkeys.PREFIX_BYTE_ACCOUNT), _key(nkeys.PREFIX_BYTE_ACCOUNT)
    user = _key(nkeys.PREFIX_BYTE_USER)
    unlimited = dict.fromkeys(["subs", "data", "payload"], -1)
    limits = unlimited | dict.fromkeys(["conn", "disk_storage", "streams", "consumer"], -1)
    creds.write_text(
        f"-----BEGIN NATS USER JWT-----\n{_jwt(account, user, type='user', **unlimited)}\n"
        "------END NATS USER JWT------\n\n"
        f"-----BEGIN USER NKEY SEED-----\n{user.seed.decode()}\n------END USER NKEY SEED------\n"
    )
    return f"""
        operator: "{_jwt(operator, operator, type="operator")}"
        system_account: "{system.public_key.decode()}"
        resolver: MEMORY
        resolver_preload: {{
          {system.public_key.decode()}: "{_jwt(operator, system, type="account")}"
          {account.public_key.decode()}: "{_jwt(operator, account, type="account", limits=limits)}"
        }}
    """


def _key(prefix):
    return nkeys.from_seed(nkeys.encode_seed(os.urandom(32), prefix))


def _jwt(issuer, subject, **claims):
    def encoded(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    names = {"iss": issuer.public_key.decode(), "sub": subject.public_key.decode()}
    parts = [{"typ": "JWT", "alg": "ed25519-nkey"}, names | {"nats": claims | {"version": 2}}]
    signed = b".".join(encoded(json.dumps(part).encode()) for part in parts)
    return (signed + b"." + encoded(issuer.sign(signed))).decode()
