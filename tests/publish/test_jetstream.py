import asyncio
import shutil
import signal
import ssl

import pytest

from croupier.api import DeliveryError, PublisherOptions
from croupier.publish.jetstream import JetStreamPublisher
from tests.harness import RED_COULEUR
from tests.harness.broker import Broker, operator_mode
from tests.publish.certificates import certificate
from tests.publish.conftest import fault_of

# The manual's list of what the publisher's user must be allowed.
USERS = """authorization { users: [
    { user: reader, password: reader }
    { user: mute, password: hunter2, permissions: { publish: "$JS.API.>" } }
    { user: table, password: "hunter2@/", permissions: {
        subscribe: "_INBOX.>"
        publish: ["croupier.table-1.events", "$JS.API.STREAM.NAMES", "$JS.API.STREAM.CREATE.*",
                  "$JS.API.STREAM.MSG.GET.*"]
    } }
] }"""


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path) as started:
        yield started


@pytest.fixture
def delivers(table, publishing):
    """Whether, with these settings, a further coup's events arrive."""

    def run(broker, **settings):
        table.deal(RED_COULEUR)
        with publishing(broker.block | settings):
            return broker.wait_for(len(table.public)) == table.public

    return run


@pytest.fixture
def fault(publishing):
    def run(broker, **settings):
        with publishing(broker.block | settings) as runner:
            return fault_of(runner).partition("cannot be used: ")[2]

    return run


def test_the_ledger_has_a_stream_apart_from_the_results(table, publishing, broker, delivers):
    table.fund("ada")
    with publishing(broker.block | {"events": "ledger"}):
        (entry,) = broker.wait_for(1, subject="croupier.table-1.ledger")
    assert entry["type"] == "transfer"
    assert delivers(broker)
    streams = broker.ask(lambda jetstream: jetstream.streams_info())
    assert sorted(each.config.name for each in streams) == ["CROUPIER_EVENTS", "CROUPIER_LEDGER"]


@pytest.mark.parametrize("subject", ["croupier.table-1.events", "croupier.another.events"])
def test_a_stream_of_the_operators_own_is_used_or_left_alone(broker, delivers, subject):
    broker.ask(lambda jetstream: jetstream.add_stream(name="OURS", subjects=[subject]))
    assert delivers(broker)
    ours = broker.ask(lambda jetstream: jetstream.stream_info("OURS"))
    assert (ours.config.subjects, ours.state.messages > 0) == ([subject], "table-1" in subject)


def test_what_the_server_acknowledged_and_then_lost_is_sent_again(broker, delivers, tmp_path):
    assert delivers(broker)
    broker.stop()
    shutil.copytree(broker.store, tmp_path / "synced")
    broker.start()
    assert delivers(broker)
    broker.stop()
    shutil.rmtree(broker.store)
    (tmp_path / "synced").rename(broker.store)
    broker.start()
    assert delivers(broker)


def test_a_stream_deleted_under_it_is_made_and_filled_again(table, publishing, broker):
    with publishing(broker.block) as runner:
        broker.wait_for(len(table.public))
        broker.ask(lambda jetstream: jetstream.delete_stream("CROUPIER_EVENTS"))
        table.deal(RED_COULEUR)
        runner.committed(table.journal.position)
        assert broker.wait_for(len(table.public)) == table.public


def test_a_server_that_freezes_gets_each_event_once(table, publishing, broker):
    with publishing(broker.block) as runner:
        broker.wait_for(len(table.public))
        broker.send_signal(signal.SIGSTOP)
        table.deal(RED_COULEUR)
        runner.committed(table.journal.position)
        assert fault_of(runner).endswith("it did not answer in time")
        broker.send_signal(signal.SIGCONT)
        assert broker.wait_for(len(table.public)) == table.public


def test_a_cluster_is_tried_server_by_server(broker, delivers, tmp_path):
    (tmp_path / "down").mkdir()
    assert delivers(broker, url=f"{Broker(tmp_path / 'down').url}, {broker.url}")


def test_a_user_and_password(tmp_path, delivers, fault):
    with Broker(tmp_path, USERS, user="reader", password="reader") as broker:
        assert fault(broker) == "it refused our credentials"
        assert fault(broker, user="table", password="hunter3") == "it refused our credentials"
        assert delivers(broker, user="table", password="hunter2@/")
        assert delivers(broker, url=f"nats://table:hunter2%40%2F@{broker.where}")


def test_a_missing_permission_is_named(tmp_path, fault):
    with Broker(tmp_path, USERS) as broker:
        words = fault(broker, user="mute", password="hunter2")
    assert words == 'permissions violation for publish to "croupier.table-1.events"'


def test_a_token(tmp_path, delivers):
    with Broker(tmp_path, "authorization { token: hunter2 }", token="hunter2") as broker:
        assert delivers(broker, token="hunter2")


def test_a_credentials_file_however_it_was_saved(tmp_path, delivers, fault):
    creds = tmp_path / "table.creds"
    with Broker(tmp_path, operator_mode(creds), user_credentials=str(creds)) as broker:
        assert fault(broker) == "it refused our credentials"
        assert delivers(broker, credentials="table.creds")
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            (tmp_path / "saved.creds").write_text(creds.read_text(), encoding, newline="\r\n")
            assert delivers(broker, credentials="saved.creds")


def test_tls_with_a_certificate_on_each_side(tmp_path, delivers, fault):
    (cert, key), ours = certificate(tmp_path, "server"), certificate(tmp_path, "table")
    config = f'tls {{ cert_file: "{cert}", key_file: "{key}", ca_file: "{ours[0]}", verify: true,'
    reader = ssl.create_default_context(cafile=cert)
    reader.load_cert_chain(*ours)
    with Broker(tmp_path, config + " timeout: 60 }", tls=reader) as broker:
        assert fault(broker).startswith("its certificate is not trusted")
        assert fault(broker, tls_ca="server.crt")
        assert delivers(broker, tls_ca="server.crt", tls_cert="table.crt", tls_key="table.key")


def test_tls_is_never_given_up_for_a_server_without_it(broker, fault, tmp_path):
    certificate(tmp_path, "server")
    assert fault(broker, url=f"tls://{broker.where}") == "it does not offer TLS"
    assert fault(broker, tls_ca="server.crt") == "it does not offer TLS"
    assert broker.events() == []


def test_a_server_without_jetstream_is_told_apart(tmp_path, fault):
    with Broker(tmp_path, jetstream=False) as broker:
        assert fault(broker) == "JetStream is not switched on there"


def test_a_check_changes_nothing(broker, tmp_path):
    async def check():
        options = PublisherOptions("table-1", "public", tmp_path, {"url": broker.url})
        await (publisher := JetStreamPublisher(options)).check()
        await publisher.close()

    asyncio.run(check())
    assert broker.ask(lambda jetstream: jetstream.streams_info()) == []
    broker.stop()
    with pytest.raises(DeliveryError, match="nothing listens there"):
        asyncio.run(check())


@pytest.mark.parametrize("user", [{}, {"user": "table", "password": "hunter2@/"}])
def test_a_lost_stream_that_another_table_made_anew_is_filled(table, publishing, tmp_path, user):
    async def make_anew(jetstream):
        await jetstream.delete_stream("CROUPIER_EVENTS")
        await jetstream.add_stream(name="CROUPIER_EVENTS", subjects=["croupier.*.events"])
        for _ in range(50):
            await jetstream.publish("croupier.another.events", b"{}")

    reader = {"user": "reader", "password": "reader"}
    with (
        Broker(tmp_path, USERS, **reader) as broker,
        publishing(broker.block | reader | user) as runner,
    ):
        table.deal(RED_COULEUR)
        runner.committed(table.journal.position)
        broker.wait_for(len(table.public))
        broker.ask(make_anew)
        table.deal(RED_COULEUR)
        runner.committed(table.journal.position)
        assert broker.wait_for(len(table.public)) == table.public


def test_what_the_owner_of_a_stream_removed_is_not_sent_again(table, publishing, broker):
    table.deal(RED_COULEUR)
    with publishing(broker.block) as runner:
        removed = len(broker.wait_for(len(table.public)))
        broker.ask(lambda jetstream: jetstream.purge_stream("CROUPIER_EVENTS"))
        table.deal(RED_COULEUR)
        runner.committed(table.journal.position)
        assert broker.wait_for(len(table.public) - removed) == table.public[removed:]
