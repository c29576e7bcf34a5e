import json
import socket

import msgspec
import pytest

from croupier.link.session import ProtocolError, Replied, Session
from croupier.link.target import find_table
from croupier.table.commands import Status
from croupier.wire import link as wire
from tests.harness import LiveTable

BEAT = wire.line(wire.Beat())


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    """A welcome and a view, as a table sends them."""
    with LiveTable(tmp_path_factory.mktemp("table")) as table:
        return welcome_of(table), table.status()


def welcome_of(table):
    address = find_table(str(table.dir)).address
    with socket.create_connection(address) as peer, peer.makefile("rb") as lines:
        peer.sendall(Session().hello(wire.Hello()))
        return lines.readline()


@pytest.fixture
def session(real):
    session = Session()
    assert [type(event) for event in hear(session, real[0])] == [wire.Welcome]
    return session


@pytest.fixture
def view(real):
    return lambda step: msgspec.structs.replace(real[1], step=step)


def hear(session, *messages):
    session.receive_data(b"".join(m if isinstance(m, bytes) else wire.line(m) for m in messages))
    return list(iter(session.next_event, None))


def test_lines_may_arrive_in_any_pieces(real):
    session, stream = Session(), real[0] + BEAT * 2
    events = [event for byte in stream for event in hear(session, bytes([byte]))]
    assert [type(event) for event in events] == [wire.Welcome, wire.Beat, wire.Beat]
    assert session.state == "open"


@pytest.mark.parametrize("first", [BEAT, b"HTTP/1.1 400 Bad Request\r\n", b"\xff\xfe\n", b"\n"])
def test_whatever_does_not_open_with_a_welcome_is_not_a_table(first):
    with pytest.raises(ProtocolError):
        hear(Session(), first)


def test_a_welcome_may_come_again_with_a_new_list_of_staff(session, real):
    assert [type(event) for event in hear(session, real[0], BEAT)] == [wire.Welcome, wire.Beat]


def test_what_came_before_a_bad_line_is_still_heard(session):
    session.receive_data(BEAT + b"nonsense\n")
    assert session.next_event() == wire.Beat()
    with pytest.raises(ProtocolError):
        session.next_event()


def test_a_line_has_a_limit(session, monkeypatch):
    monkeypatch.setattr(wire, "MAX_LINE", 100)
    assert hear(session, b" " * 100) == []
    with pytest.raises(ProtocolError, match="100 bytes"):
        hear(session, b" ")


def test_each_reply_finds_its_waiter_once_in_any_order(session):
    sent = [session.sign_in("first", "ada", "1234"), session.query("second", {})]
    one, two = (wire.Reply(json.loads(line)["id"], True) for line in sent)
    assert hear(session, two, one, two) == [Replied("second", two), Replied("first", one)]
    assert session.close() == []


def test_the_reply_to_a_request_that_was_given_up_is_dropped(session):
    number = json.loads(session.query("impatient", {}))["id"]
    session.give_up("impatient")
    assert hear(session, wire.Reply(number, True), BEAT) == [wire.Beat()]


def test_closing_returns_whoever_still_waits_and_ends_the_events(session):
    session.query("waiting", {})
    session.receive_data(BEAT)
    assert (session.close(), session.close()) == (["waiting"], [])
    assert session.next_event() is None


def test_of_a_burst_of_views_only_the_last_is_shown(session, view):
    one, two, three = (wire.Shown(view(step)) for step in (1, 2, 3))
    assert hear(session, one, two, BEAT, three) == [two, wire.Beat(), three]


def test_a_newer_view_comes_before_its_reply_and_an_older_is_ignored(session, view):
    hear(session, wire.Shown(view(5)))
    old, new = (
        wire.Reply(json.loads(session.command(step, Status()))["id"], True, state=view(step))
        for step in (4, 6)
    )
    events = hear(session, old, new)
    assert [getattr(event, "waiter", event) for event in events] == [4, wire.Shown(view(6)), 6]
    assert session.view.step == 6


def test_a_command_names_the_latest_step_unless_told_another(session, view):
    def step_sent(**told):
        return json.loads(session.command(None, Status(), **told))["step"]

    assert step_sent() is None
    hear(session, wire.Shown(view(7)))
    assert (step_sent(), step_sent(step=0)) == (7, 0)
