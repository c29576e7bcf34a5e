import asyncio
import base64
import ssl
import subprocess
import time
from email.utils import formatdate

import pytest

from croupier.api import DeliveryError, Message, PublisherOptions
from croupier.publish.webhook import WebhookPublisher, retry_after_s
from tests.harness import RED_COULEUR, free_port
from tests.publish.certificates import certificate
from tests.publish.conftest import fault_of
from tests.publish.manual import blocks
from tests.publish.receiver import HALF_A_BODY, HANG_UP, SECRET, SILENCE, Receiver

MESSAGE = Message("table-1_events_1_00", 1, 1, '{"call":"Après"}'.encode())


def attempt(folder, url, action=lambda publisher: publisher.send(MESSAGE), **settings):
    """One try. Returns why it failed, or None."""
    settings = {"url": url, "secret": SECRET, **settings}
    publisher = WebhookPublisher(PublisherOptions("table-1", "public", folder.path, settings))

    async def run():
        try:
            await action(publisher)
        except DeliveryError as error:
            return str(error).partition(" ")[2]
        finally:
            await publisher.close()

    return asyncio.run(run())


def test_each_event_is_one_signed_post_in_order(table, publishing, receiver):
    table.deal(RED_COULEUR)
    with publishing(receiver.block):
        receiver.wait_for(len(table.public))
    assert [post.event for post in receiver.posts] == table.public
    assert receiver.posts[0].headers["Content-Type"] == "application/json"


def test_a_retry_has_the_same_id_and_nothing_overtakes_it(table, publishing, receiver):
    table.deal(RED_COULEUR)
    receiver.script.extend([(500, {}), HANG_UP, None, (404, {})])
    with publishing(receiver.block):
        assert receiver.wait_for(len(table.public)) == table.public
    assert [post.event["seq"] for post in receiver.posts[:6]] == [1, 1, 1, 2, 2, 3]
    assert len({post.headers["webhook-id"] for post in receiver.posts[:3]}) == 1


def test_it_waits_at_least_as_long_as_it_is_asked_to(publishing, receiver):
    receiver.script.append((429, {"Retry-After": "2"}))
    with publishing(receiver.block) as runner:
        assert fault_of(runner).endswith("answered 429")
        receiver.wait_for(1)
    assert receiver.posts[1].at - receiver.posts[0].at >= 2


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("120", 120),
        (formatdate(1_000_030, usegmt=True), 30),
        (time.asctime(time.gmtime(1_000_030)), 30),
        (formatdate(5, usegmt=True), 0),
        *((nonsense, 0) for nonsense in ("", "-5", "soon", "nan", "1 Jan 99999999999 00:00 GMT")),
    ],
)
def test_retry_after_is_seconds_or_a_date_wherever_the_table_is(header, seconds):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "XXX-9")
        time.tzset()
        got = retry_after_s(header, 1_000_000)
    time.tzset()
    assert got == seconds


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirect_is_not_followed(folder, receiver, status):
    receiver.script.append((status, {"Location": "/elsewhere"}))
    assert attempt(folder, receiver.url) == f"answered {status}, and redirects are not followed"
    assert [post.path for post in receiver.posts] == ["/hook"]


def test_each_failure_is_put_in_words(folder, receiver):
    receiver.script.extend([HANG_UP, SILENCE])
    assert attempt(folder, receiver.url).startswith("gave no proper answer")
    assert attempt(folder, receiver.url, timeout_s=0.1) == "did not answer in time"
    assert attempt(folder, f"http://127.0.0.1:{free_port()}/?key=k") == "refused the connection"


def test_a_good_status_counts_even_if_its_body_never_comes(folder, receiver):
    receiver.script.append(HALF_A_BODY)
    assert attempt(folder, receiver.url) is None


def test_while_a_secret_is_changed_either_one_verifies(folder, receiver):
    new = subprocess.check_output(["sh", "-ec", blocks("sh")[1]], text=True).strip()
    assert attempt(folder, receiver.url, secret=new) == "answered 401"
    assert attempt(folder, receiver.url, secret=[new, SECRET]) is None
    receiver.secret = new
    assert attempt(folder, receiver.url, secret=[new, SECRET]) is None


def test_a_password_in_the_address_is_sent_and_never_shown(publishing, receiver):
    receiver.script.append((503, {"Retry-After": "60"}))
    url = receiver.url.replace("//", "//ada:hunter2@") + "?key=hunter2"
    with publishing(receiver.block | {"url": url}) as runner:
        assert fault_of(runner) == f"127.0.0.1:{receiver.port} answered 503"
    expected = "Basic " + base64.b64encode(b"ada:hunter2").decode()
    assert receiver.posts[0].headers["Authorization"] == expected


def test_https_needs_a_certificate_that_is_trusted(folder):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*certificate(folder.path, "platform"))
    with Receiver(tls=tls) as receiver:
        assert attempt(folder, receiver.url).startswith("has a certificate that is not trusted")
        assert "not trusted" in attempt(folder, receiver.url, WebhookPublisher.check)
        assert attempt(folder, receiver.url, WebhookPublisher.check, tls_ca="platform.crt") is None
        assert receiver.posts == []
        assert attempt(folder, receiver.url, tls_ca="platform.crt") is None
        assert receiver.events == [{"call": "Après"}]
