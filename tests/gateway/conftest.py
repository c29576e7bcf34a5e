import contextlib

import pytest

from croupier.auth.tokens import new_private_key, public_half
from tests.gateway.support import Client, Gateway, Nats, unique
from tests.harness import LiveTable


@pytest.fixture
def stack():
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def dial(stack):
    """Connects a client, until the test ends."""
    return lambda url, **options: stack.enter_context(Client(url, **options))


@pytest.fixture(scope="session")
def operator_key():
    return new_private_key()


@pytest.fixture(scope="package")
def nats(tmp_path_factory):
    with Nats(tmp_path_factory.mktemp("nats")) as server:
        yield server


@pytest.fixture(scope="package")
def shared_table(tmp_path_factory, nats, operator_key):
    parent = tmp_path_factory.mktemp("table")
    (key := parent / "operator.pem").write_text(public_half(operator_key))
    settings = {"table": {"continuous": True}, "operator": {"token_key": str(key)}}
    with LiveTable(parent, publish=nats.publish, **settings) as table:
        table.do("new-shoe")
        yield table
    assert "Traceback" not in table.log.read_text()


@pytest.fixture
def live(shared_table):
    """The table that these tests share, between coups."""
    yield shared_table
    if "supervisor_called" in shared_table.status().holds:
        shared_table.do("resume")
    if shared_table.status().phase != "idle":
        shared_table.do("void", reason="The test is over.")


@pytest.fixture(scope="package")
def remote(tmp_path_factory, nats, shared_table):
    with Gateway(tmp_path_factory.mktemp("gateway"), nats.url) as gateway:
        yield gateway.until_ready()
    assert "Traceback" not in gateway.log.read_text()


@pytest.fixture(params=["built-in", "remote"])
def gateway(request, live):
    """Each kind in turn, since they must behave alike. Both have `url` and `feed`."""
    return live if request.param == "built-in" else request.getfixturevalue("remote")


@pytest.fixture
def seat(live, dial):
    """Funds a new player, unless `name` is given, and connects them to a gateway."""

    def seat(gateway, name=None, cents=1000_00):
        client = dial(gateway.feed)
        client.name = name or unique("player")
        if name is None:
            live.fund(client.name, cents)
        client.state = client.hello(live.token(client.name))
        return client

    return seat
