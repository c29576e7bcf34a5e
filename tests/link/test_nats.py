import pytest

from croupier.link.nats import describe


@pytest.mark.parametrize(
    ("text", "clause"),
    [
        ("nats: 'Authorization Violation'", "it refused our credentials"),
        ("nats: 'Authorization Violation - User \"gateway\"'", "it refused our credentials"),
        ("nats: secure connection not available", "it does not offer TLS"),
        ("nats: no servers available.", "no servers available"),
    ],
)
def test_a_fault_is_put_plainly(text, clause):
    assert describe(Exception(text)) == clause
