"""What `croupier gateway` says when it is asked wrongly."""

import socket

import pytest

from tests.harness import croupier, free_port


def gateway(**changes):
    given = {"nats": f"nats://127.0.0.1:{free_port()}", "table": "t", "listen": "127.0.0.1:0"}
    flags = [(f"--{name.replace('_', '-')}", value) for name, value in (given | changes).items()]
    return croupier("gateway", *(word for flag in flags for word in flag))


@pytest.mark.parametrize(
    ("changes", "status", "words"),
    [
        ({"nats": "http://127.0.0.1"}, 2, "nats://HOST:PORT"),
        ({"table": "a.*"}, 2, "is not a table's id"),
        ({"listen": "127.0.0.1:99999"}, 2, "--listen"),
        ({"user": "gateway"}, 2, "go together"),
        ({"credentials": "missing.creds"}, 1, "missing.creds cannot be read"),
        ({"user": "gateway", "password_file": "missing.txt"}, 1, "missing.txt"),
    ],
)
def test_a_wrong_option_is_named(changes, status, words):
    refused = gateway(**changes)
    assert (refused.returncode, refused.stdout) == (status, "")
    assert words in " ".join(refused.stderr.replace("│", " ").split())
    assert "Traceback" not in refused.stderr


def test_a_port_in_use_gets_one_sentence():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        refused = gateway(listen=address)
    assert refused.returncode == 1
    assert refused.stderr == f"The gateway cannot listen at {address}: address already in use.\n"
