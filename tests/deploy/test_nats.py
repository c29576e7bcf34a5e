"""The installer's NATS server, with a real table, a further gateway and a client in each role."""

import asyncio
import contextlib
import json
import re
import ssl
from types import SimpleNamespace

import nats
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.deploy.support import DEPLOY, Service, edit, install, start_unit, tool
from tests.gateway.support import Client, get, is_listening
from tests.harness import RED_COULEUR, LiveTable, croupier, free_port, until
from tests.harness.broker import Broker

ROLES = ("table", "gateway", "results", "ledger", "studio")


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    root = tmp_path_factory.mktemp("studio")
    port, players, metrics = free_port(), free_port(), free_port()
    install(root, "nats", "--name", "127.0.0.1")
    settings, cert, url = (
        root / "etc/nats/croupier.conf",
        root / "etc/nats/nats.crt",
        f"tls://127.0.0.1:{port}",
    )
    edit(settings, {"0.0.0.0:4222": f"127.0.0.1:{port}"})
    secrets = (root / "etc/nats/passwords.conf").read_text().split('"')[1::2]
    passwords = dict(zip(ROLES, secrets, strict=True))
    gateway = ("gateway", "--nats", url, "--id", "table-1", "--trust", cert)
    install(root, *gateway, env={"CROUPIER_NATS_PASSWORD": passwords["gateway"]})
    edit(root / "etc/croupier/gateway.env", {":8031": f":{players}", ":8051": f":{metrics}"})
    block = {"kind": "nats", "url": url, "tls_ca": str(cert)}
    block |= {"user": "table", "password": passwords["table"]}
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(Service(root, tool("nats-server"), "-c", settings))
        server.until(lambda: is_listening(port))
        casino = {"id": "acme", "url": f"http://127.0.0.1:{free_port()}", "secret": "never called"}
        publish = [block, block | {"events": "ledger"}]
        witness = {"port": str(root / "unplugged")}
        shared = {
            "url": url,
            "tls_ca": str(cert),
            "user": "studio",
            "password": passwords["studio"],
        }
        (root / "replica").mkdir()
        replica = {"url": stack.enter_context(Broker(root / "replica")).url}
        sections = {"witness": witness, "studio": shared, "replica": replica}
        table = stack.enter_context(LiveTable(root, publish=publish, casino=[casino], **sections))
        table.do("witness", on=False)
        table.until(lambda view: not view.casinos[0].fault)
        gateway = stack.enter_context(start_unit(root, "croupier-gateway.service")).until_ready()
        until(lambda: get(f"http://127.0.0.1:{players}/readyz")[0] == 200)
        table.fund("ada", 100_00)
        with Client(f"ws://127.0.0.1:{players}/feed") as ada:
            ada.hello(table.token("ada"))
            ada.bet(table.open().coup)
            table.deal(RED_COULEUR)
            ada.next("settled")
        yield SimpleNamespace(
            url=url,
            trust=ssl.create_default_context(cafile=cert),
            passwords=passwords,
            table=table,
            gateway=gateway,
            metrics=f"http://127.0.0.1:{metrics}/metrics",
            ada=ada,
        )


@contextlib.asynccontextmanager
async def signed_in(studio, role, password=None):
    """A client, and a queue of what the server refuses it."""
    refusals = asyncio.Queue()
    client = await nats.connect(
        studio.url,
        tls=studio.trust,
        user=role,
        password=password or studio.passwords[role],
        inbox_prefix=f"_INBOX_{role}",
        error_cb=refusals.put,
        allow_reconnect=False,
        connect_timeout=60,
    )
    try:
        yield client, refusals
    finally:
        await client.close()


async def allowed(studio, verb, subject):
    """The roles that may publish or subscribe there."""
    roles = set()
    for role in ROLES:
        async with signed_in(studio, role) as (client, refusals):
            await getattr(client, verb)(subject)
            # Refusals come in order, so this one shows that any other has come.
            await client.publish("nobody.may")
            refusal = str(await asyncio.wait_for(refusals.get(), 60))
            assert "permissions violation" in refusal
            if "nobody.may" in refusal:
                roles.add(role)
    return roles


def test_a_player_bets_and_wins_through_the_further_gateway(studio):
    answers = studio.ada.of_type("accepted", "settled")
    assert [answer["balance"] for answer in answers] == [90_00, 110_00]


def test_the_gateway_feeds_its_watchdog(studio):
    studio.gateway.until_fed()


@pytest.mark.parametrize(
    ("verb", "subject", "roles"),
    [
        ("publish", "croupier.other.link.up.session", {"gateway"}),
        ("subscribe", "croupier.table-1.link.up.*", {"table"}),
        ("publish", "croupier.other.link.down.session", {"table"}),
        ("subscribe", "croupier.table-1.link.down.*", {"gateway"}),
        ("publish", "croupier.other.events", {"table"}),
        ("subscribe", "croupier.table-1.events", {"results"}),
        ("publish", "croupier.other.ledger", {"table"}),
        ("subscribe", "croupier.table-1.ledger", {"ledger"}),
        ("subscribe", "croupier.>", set()),
        ("subscribe", ">", set()),
        ("subscribe", "_INBOX.>", {"table"}),
        ("subscribe", "_INBOX_ledger.>", {"ledger"}),
        ("publish", "$JS.API.CONSUMER.CREATE.CROUPIER_LEDGER", {"ledger"}),
        ("publish", "$JS.API.CONSUMER.MSG.NEXT.CROUPIER_LEDGER.books", {"ledger"}),
        ("publish", "$JS.API.STREAM.MSG.GET.CROUPIER_LEDGER", {"table"}),
        ("publish", "$JS.ACK.CROUPIER_LEDGER.books.1.1.1.1.0", {"ledger"}),
        ("publish", "$JS.ACK._.HASH.CROUPIER_LEDGER.books.1.1.1.1.0", {"ledger"}),
        ("publish", "$JS.ACK._.HASH.CROUPIER_EVENTS.board.1.1.1.1.0.more", {"results"}),
        ("publish", "$JS.ACK.CROUPIER_LEDGER.books.CROUPIER_EVENTS.1.1.1.0", {"ledger"}),
        ("publish", "$JS.FC._.HASH.CROUPIER_LEDGER.books.1", {"ledger"}),
        ("publish", "$JS.FC._.HASH.CROUPIER_EVENTS.board.1", {"results"}),
        ("publish", "$JS.FC._.HASH.KV_croupier-studio.watch.1", {"studio"}),
        ("publish", "croupier.table-1.replica", set()),
        ("publish", "$KV.croupier-studio.other", {"studio"}),
        ("subscribe", "$KV.croupier-studio.>", set()),
        ("subscribe", "_INBOX_studio.>", {"studio"}),
        ("publish", "$JS.API.STREAM.MSG.GET.KV_croupier-studio", {"studio"}),
        ("publish", "$JS.API.CONSUMER.CREATE.KV_croupier-studio", {"studio"}),
        ("publish", "$JS.API.STREAM.DELETE.KV_croupier-studio", set()),
        ("publish", "$JS.API.STREAM.PURGE.CROUPIER_EVENTS", set()),
        ("publish", "$JS.API.STREAM.DELETE.CROUPIER_LEDGER", set()),
    ],
)
async def test_who_may(studio, verb, subject, roles):
    assert await allowed(studio, verb, subject) == roles


async def test_the_results_consumer_reads_results_that_name_no_player(studio):
    async with signed_in(studio, "results") as (client, refusals):
        stream = await client.jetstream(timeout=60).subscribe(
            "croupier.table-1.events", ordered_consumer=True
        )
        heard = []
        while not heard or heard[-1]["type"] != "result":
            heard.append(json.loads((await stream.next_msg(60)).data))
        assert heard[-1]["winner"] == "red"
        assert '"ada"' not in json.dumps(heard)
        assert refusals.empty()


async def test_the_ledger_consumer_reads_and_acknowledges_the_money(studio):
    async with signed_in(studio, "ledger") as (client, refusals):
        books = await client.jetstream(timeout=60).pull_subscribe(
            "croupier.table-1.ledger", "books"
        )
        balances = []
        for _ in range(3):
            [message] = await books.fetch(1, timeout=60)
            balances.append(json.loads(message.data)["balance"])
            await message.ack_sync(60)
        assert balances == [100_00, 90_00, 110_00]
        assert refusals.empty()


async def test_the_table_shares_its_staff_under_the_studios_own_user(studio):
    studio.table.until(lambda view: not view.health.publishers[-1].error)
    async with signed_in(studio, "studio") as (client, refusals):
        bucket = await client.jetstream(timeout=60).key_value("croupier-studio")
        staff = [key for key in await bucket.keys() if key.startswith("staff.")]
        names = [json.loads((await bucket.get(key)).value)["name"] for key in staff]
        assert sorted(names) == ["claire", "simon"]
        assert refusals.empty()


def test_the_doctor_finds_both_publishers_well_and_tells_a_wrong_password(studio):
    settings, right = studio.table.folder.settings, studio.passwords["table"]
    said = croupier("doctor", studio.table.dir).stdout
    assert len(re.findall(r"^ok +publishers", said, re.MULTILINE)) == 2, said
    edit(settings, {right: "not-the-password"})
    said = croupier("doctor", studio.table.dir).stdout
    edit(settings, {"not-the-password": right})
    assert "refused our credentials" in said
    assert "not-the-password" not in said


def test_every_metric_that_an_alert_names_is_served(studio):
    served = {
        (sample.name, label)
        for url in (f"{studio.table.api}/metrics", studio.metrics)
        for family in text_string_to_metric_families(get(url)[2].decode())
        for sample in family.samples
        for label in ("", *sample.labels, *(f'{k}="{v}"' for k, v in sample.labels.items()))
    }
    named = set()
    for alert in (DEPLOY / "prometheus/alerts.yml").read_text().split("- alert:")[1:]:
        for name, selector in re.findall(r"(croupier_\w+)(?:\{(.*?)\})?", alert):
            named |= {(name, label) for label in (selector, *re.findall(r"\$labels.(\w+)", alert))}
    assert len(named) > 10
    assert named - served == set()
