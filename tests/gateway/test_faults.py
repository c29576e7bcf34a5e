"""The built-in gateway when it, or its table, fails."""

import json
import resource

import psutil
import pytest

from croupier.wire.feed import CloseCode
from tests.gateway.support import RED, get, is_listening
from tests.harness import RED_COULEUR, LiveTable, croupier, until


@pytest.fixture
def live(tmp_path):
    with LiveTable(tmp_path, table={"continuous": True}) as table:
        yield table


def test_a_killed_gateway_comes_back_and_its_players_resume(live, seat, dial):
    ada, coup = seat(live), live.open().coup
    accepted = ada.bet(coup, id="mine")
    (gateway := live.child("croupier.gateway")).kill()
    gateway.wait(60)  # Its port can outlast its connections.
    assert ada.close_code() is None
    live.deal(RED_COULEUR)
    until(lambda: is_listening(live.folder.address_of("gateway").port))
    back = dial(live.feed)
    state = back.hello(live.token(ada.name), after=ada.events[-1]["seq"])
    assert (state["resumed"], state["player"]["balance"]) == (True, 1010_00)
    held = [event["seq"] for event in ada.events + back.events]
    assert held == list(range(ada.state["seq"] + 1, state["seq"] + 1))
    assert back.bet(coup, id="mine") == accepted


def test_a_table_that_stops_says_goodbye_and_resumes_after_a_restart(live, seat, dial):
    ada = seat(live)
    live.deal(RED_COULEUR)
    ada.next("result")
    assert live.stop() == 0
    assert ada.close_code() == CloseCode.GOING_AWAY
    live.start()
    back = dial(live.feed)
    assert back.hello(after=ada.state["seq"])["resumed"]
    assert back.events[: len(ada.events)] == ada.events


def test_a_slip_that_the_table_does_not_answer_is_pending_and_debited_once(live, seat):
    ada, coup = seat(live), live.open().coup
    ada.next("betting_opened")
    (table := psutil.Process(live.process.pid)).suspend()
    try:
        assert ada.bet(coup, id="slow") == {"type": "pending", "id": "slow"}
    finally:
        table.resume()

    def sent_again():
        answer = ada.bet(coup, id="slow")
        return answer["type"] != "pending" and answer

    assert until(sent_again)["balance"] == 990_00
    assert seat(live, ada.name).state["player"]["balance"] == 990_00


def test_while_the_journal_is_stopped_players_are_told_and_no_slip_stands(live, seat):
    ada, coup = seat(live), live.open().coup
    table, endless = psutil.Process(live.process.pid), resource.RLIM_INFINITY
    table.rlimit(resource.RLIMIT_FSIZE, (0, endless))
    assert ada.bet(coup, RED)["type"] == "pending"
    assert ada.of_type("cut_off")[0]["cause"] == "stopped"
    status, _, body = get(f"{live.url}/readyz")
    assert (status, json.loads(body)["tables"]) == (503, {"table-1": "stopped"})
    assert get(f"{live.url}/healthz")[0] == 200
    table.rlimit(resource.RLIMIT_FSIZE, (endless, endless))
    state = ada.next("state")
    assert (state["stopped"], state["resumed"]) == (False, True)
    assert (state["player"]["balance"], state["player"]["slip"]) == (1000_00, None)
    assert get(f"{live.url}/readyz")[0] == 200


def test_a_place_in_an_earlier_epoch_is_not_resumed(live, seat, dial, tmp_path):
    ada = seat(live)
    live.deal(RED_COULEUR)
    kept = ada.next("result")
    assert croupier("backup", live.dir, tmp_path / "backup").returncode == 0
    live.open()
    lost = ada.next("betting_opened")
    live.stop()
    assert croupier("restore", tmp_path / "backup", live.dir).returncode == 0
    live.start()
    back = dial(live.feed)
    state = back.hello(after=lost["seq"], epoch=lost["epoch"])
    assert (state["resumed"], back.events) == (False, [])
    assert state["epoch"] > lost["epoch"]
    from_before = dial(live.feed)
    assert from_before.hello(after=kept["seq"])["resumed"]
    assert "table_restored" in [event["type"] for event in from_before.events]
    assert dial(live.feed).hello(after=state["seq"], epoch=state["epoch"])["resumed"]
