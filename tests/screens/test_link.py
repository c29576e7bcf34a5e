import contextlib

import pytest

from croupier.auth.roster import Roster
from croupier.link.target import find_table
from croupier.screens.link import TableLink
from croupier.wire import link as wire
from tests.harness import PIN, LiveTable, StaffLine
from tests.screens.support import wait


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    with LiveTable(tmp_path_factory.mktemp("link")) as table:
        table.open()
        yield table


@pytest.fixture
def link(live):
    with contextlib.closing(TableLink(find_table(live.dir))) as link:
        link.start()
        wait(lambda: link.outline)
        yield link


def holds_of(link):
    return [(each.hold, each.cause) for each in link.outline.holds]


def test_a_link_that_is_not_signed_in_is_told_of_holds_but_of_no_card_or_name(live, link):
    live.scan("KD")
    live.do("call")
    wait(lambda: holds_of(link) == [("stray_card", ""), ("supervisor_called", "call")])
    assert (link.state, link.outline.phase, link.outline.coup) == (None, "betting", 1)
    assert not any(word in wire.encode(link.outline) for word in (b"KD", b"claire"))
    live.do("resume")
    live.do("burn")
    wait(lambda: not link.outline.holds)


def test_the_outline_goes_on_through_a_sign_in_and_is_sent_only_when_it_changes(live, link):
    outlines = []
    link.outline_changed.connect(outlines.append)
    link.sign_in("simon", PIN)
    wait(lambda: link.live)
    live.fund("ada")
    live.unplug()
    wait(lambda: not link.outline.shoe_online)
    assert not any(each.shoe_online for each in outlines if each.alarms == 0)
    live.plug()
    wait(lambda: link.outline.shoe_online)


def test_a_client_that_did_not_ask_is_sent_no_outline(live, link):
    with contextlib.closing(StaffLine(live.folder.address_of("staff"))) as line:
        live.do("pause")
        wait(lambda: link.outline.holds)
        line._socket.sendall(wire.line(wire.Command(1, wire.NULL)))
        while isinstance(message := line.read(), wire.Beat):
            pass
        assert message.code == "not_signed_in"
    live.do("resume")


def test_a_change_of_staff_reaches_a_link_that_is_signed_out_without_cutting_it_off(live, link):
    troubles = []
    link.cut_off.connect(troubles.append)
    Roster(live.folder.staff).add("nina", "croupier", PIN)
    live.status()
    wait(lambda: "nina" in {member.name for member in link.welcome.staff})
    assert troubles == []
