import tomllib

import pytest

from croupier.errors import CroupierError
from croupier.publish.registry import make_outlets
from croupier.settings import Settings
from tests.publish.manual import listings
from tests.publish.receiver import SECRET

HOOK = {"kind": "webhook", "url": "http://127.0.0.1:9/a", "secret": SECRET}
NATS = {"kind": "nats", "url": "nats://127.0.0.1:9"}


def names(folder, *blocks):
    settings = Settings.model_validate({"publish": list(blocks)})
    return [outlet.name for outlet in make_outlets(settings, folder)]


def test_each_publisher_has_a_name_of_its_own(folder):
    blocks = [HOOK, HOOK | {"url": "http://127.0.0.1:9/b"}, HOOK | {"events": "ledger"}, NATS]
    assert names(folder, *blocks) == ["webhook", "webhook 2", "webhook ledger", "nats"]
    assert names(folder, HOOK, NATS | {"name": "webhook"}) == ["webhook 1", "webhook"]


def test_the_manuals_settings_are_good(folder):
    blocks = tomllib.loads(listings("table.toml")[1])["publish"]
    assert names(folder, *blocks) == ["results", "nats ledger"]


@pytest.mark.parametrize(
    ("blocks", "words"),
    [
        ([{"kind": "kafka"}], "publish.1.kind is wrong: there is no 'kafka', only nats, webhook"),
        ([NATS, {"kind": "webhook"}], "publish.2.url is missing"),
        ([HOOK | {"retries": 3}], "publish.1.retries is not a setting"),
        ([HOOK | {"secret": "hunter2"}], "publish.1.secret is wrong: it must be whsec_ and then"),
        ([HOOK | {"secret": "whsec_hunter2!"}], "publish.1.secret is wrong"),
        ([HOOK | {"secret": []}], "publish.1.secret is wrong"),
        ([HOOK | {"url": "ftp://ada:hunter2@a"}], "publish.1.url is wrong: it must be an http"),
        ([HOOK | {"url": "http://a:hunter2"}], "publish.1.url is wrong: its port must be"),
        ([HOOK | {"tls_ca": "none.pem"}], "none.pem, which is not a certificate"),
        ([NATS | {"url": "http://ada:hunter2@a"}], "publish.1.url is wrong: it must be nats://"),
        ([NATS | {"password": "hunter2"}], "publish.1 is wrong: user and password go together"),
        ([NATS | {"credentials": "none.creds"}], "none.creds cannot be read"),
        ([HOOK, HOOK], "send the same events to the same place"),
        ([HOOK | {"name": "a"}, NATS | {"name": "a"}], "publish.1 and publish.2 are both named a"),
    ],
)
def test_a_wrong_block_is_named_without_its_secret(folder, blocks, words):
    with pytest.raises(CroupierError) as refusal:
        names(folder, *blocks)
    assert words in str(refusal.value)
    assert "hunter2" not in str(refusal.value)
