import pytest

from simulators.casino.server import serving_in_thread
from simulators.casino.wallet import Wallet
from tests.harness.launch import SECRET


@pytest.fixture
def casino():
    """The strict simulated casino, where ada has €100.00. `block` is its `[[casino]]`."""
    wallet = Wallet(SECRET)
    wallet.ledger.deposit("ada", "EUR", 100_00)
    with serving_in_thread(wallet) as url:
        wallet.block = {"id": "acme", "url": url, "secret": SECRET}
        yield wallet
    assert wallet.ledger.breaches == []
