import contextlib

import msgspec
import pytest

from croupier.wire.views import Seating
from tests.gateway.support import Client
from tests.harness import RED_COULEUR, LiveTable, StaffLine, until


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    with LiveTable(tmp_path_factory.mktemp("room"), table={"unattended_s": 0.2}) as table:
        yield table


def seated(live):
    seating = msgspec.json.decode(live.attempt("seated").data, type=Seating)
    return [(seat.player, seat.connected, seat.staked, seat.net) for seat in seating.seats]


def test_a_table_is_unattended_whenever_no_croupier_has_been_signed_in_for_a_while(live):
    live.until(lambda view: view.unattended)
    with contextlib.closing(StaffLine(live.folder.address_of("staff"), "claire")):
        live.until(lambda view: not view.unattended)
    live.until(lambda view: view.unattended)


def test_a_supervisor_sees_a_player_sit_down_play_and_leave(live):
    live.fund("ada")
    with Client(live.feed) as ada:
        ada.hello(live.token("ada"))
        until(lambda: seated(live) == [("ada", True, 0, 0)])
        ada.bet(live.open().coup, [{"on": "red", "stake": 10_00}])
        until(lambda: seated(live) == [("ada", True, 10_00, 0)])
        live.deal(RED_COULEUR)
        assert seated(live) == [("ada", True, 0, 10_00)]
    until(lambda: not seated(live))
    assert live.attempt("seated", by="claire").code == "wrong_role"
