"""The installer's three servers for replicas, with their TLS and permissions."""

import asyncio
import contextlib
import re
import ssl
from types import SimpleNamespace

import nats
import pytest

from croupier.link.nats import NatsConnection
from croupier.replica.errors import UnreachableError
from croupier.replica.stream import End, Stream
from tests.deploy.support import Service, edit, install, installer, run, succeed, tool, unit_command
from tests.harness import free_port
from tests.replica.rows import append, bodies, persistently

HOSTS = ("127.0.0.1", "127.0.0.2", "127.0.0.3")
HOME = "etc/nats/replica"


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    roots = [tmp_path_factory.mktemp("server") for _ in HOSTS]
    port, route, first = free_port(), free_port(), roots[0] / HOME
    with contextlib.ExitStack() as stack:
        running = []
        for host, root in zip(HOSTS, roots, strict=True):
            secrets = ("--secrets", first) if running else ()
            said = install(root, "replica", "--name", host, "--servers", ",".join(HOSTS), *secrets)
            ports = {':4223"': f':{port}"', ':6223"': f':{route}"'}
            edit(root / HOME / "replica.conf", {"0.0.0.0": host} | ports)
            (_, *arguments), _ = unit_command(root, "croupier-replica.service")
            running.append(stack.enter_context(Service(root, tool("nats-server"), *arguments)))
        password = (first / "passwords.conf").read_text().split('"')[1]
        assert password not in said
        url = re.search(r'url = "(.*)"', said)[1].replace(":4223", f":{port}")
        keys = {"url": url, "user": "replica", "password": password, "tls_ca": "nats.crt"}
        yield SimpleNamespace(roots=roots, home=first, keys=keys, running=running)


def stream_at(servers, **changes):
    return Stream(NatsConnection(**servers.keys | changes), servers.home, "table-1", timeout_s=2)


@pytest.fixture
async def stream(servers):
    async with stream_at(servers) as stream:
        await persistently(lambda: stream.create(keep_days=30))
        yield stream


@pytest.mark.usefixtures("stream")
async def test_a_gateway_has_no_user_there(servers):
    async with stream_at(servers, user="gateway") as stream:
        with pytest.raises(UnreachableError, match="refused our credentials"):
            await stream.end()


@pytest.mark.usefixtures("stream")
@pytest.mark.parametrize("verb", ["DELETE", "PURGE", "MSG.DELETE"])
async def test_the_tables_user_can_delete_nothing(servers, verb):
    keys, refusals = servers.keys, asyncio.Queue()
    async with await nats.connect(
        keys["url"].split(",")[0],
        tls=ssl.create_default_context(cafile=servers.home / "nats.crt"),
        user=keys["user"],
        password=keys["password"],
        error_cb=refusals.put,
        connect_timeout=60,
    ) as client:
        await client.publish(f"$JS.API.STREAM.{verb}.CROUPIER_REPLICA_table-1")
        assert "permissions violation" in str(await asyncio.wait_for(refusals.get(), 60))


async def test_three_copies_are_kept_and_two_servers_are_enough(servers, stream):
    await persistently(lambda: stream.configure(keep_days=60))
    assert (await persistently(stream.info)).config["num_replicas"] == 3
    end = await persistently(lambda: append(stream, End(0, None), b"1"))
    servers.running[2].process.kill()
    await persistently(lambda: append(stream, end, b"2"))
    assert await persistently(lambda: bodies(stream)) == [[b"1"], [b"2"]]


def test_a_server_of_a_cluster_is_not_made_a_lone_one_by_a_slip(servers):
    done = run(*installer(servers.roots[0], "replica", "--name", HOSTS[0]))
    assert (done.returncode, "give --servers" in done.stderr) == (1, True)


def test_a_lone_server_syncs_if_its_version_can_and_is_warned_of(tmp_path):
    done = run(*installer(tmp_path, "replica", "--name", "replica.example.com"))
    settings = tmp_path / HOME / "replica.conf"
    succeed(tool("nats-server"), "-t", "-c", settings)
    version = re.search(r"(\d+)\.(\d+)", succeed(tool("nats-server"), "-v")).groups()
    can_sync = tuple(map(int, version)) >= (2, 10)
    assert ("\n  sync_interval: always" in settings.read_text()) == can_sync
    assert ("acknowledges before it syncs" in done.stderr) != can_sync
    assert "A lone server" in done.stderr
    assert "cluster" not in settings.read_text()
    for secret in ("passwords.conf", "nats.key"):
        assert (tmp_path / HOME / secret).stat().st_mode & 0o777 == 0o640
