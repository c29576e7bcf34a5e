import json

import pytest

from simulators.players.player import Player
from tests.harness import BLACK_INVERSE, PIN, RED_COULEUR, REFAIT, TIE_35, LiveTable
from tests.simulators.running import run, running

INFO = {"limits": {"min": 2_00, "max": 41_00}, "exact_totals": [31]}


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    with LiveTable(tmp_path_factory.mktemp("players"), table={"continuous": True}) as table:
        yield table


def players(live, *options):
    return ("simulators", "players", live.dir, *options)


def test_players_are_funded_bet_on_every_coup_and_agree_with_the_table(live):
    options = ("--count", 30, "--coups", 6, "--think", 0, "--as", "simon")
    with running(*players(live, *options), CROUPIER_PIN=PIN) as process:
        assert json.loads(process.stdout.readline()) == {"seated": 30}
        for cards in (REFAIT, TIE_35, None, RED_COULEUR, REFAIT, BLACK_INVERSE):
            live.open()
            live.until(lambda view: view.players == 30)
            live.deal(cards) if cards else live.do("cancel")
        assert process.wait(60) == 0, process.stderr.read()
        tally = json.loads(process.stdout.read())
    assert tally | {"resent": 0} == {
        "players": 30,
        "coups": 6,
        "accepted": 180,
        "refused": 0,
        "resent": 0,
        "settled": 180,
        "faults": 0,
    }


def test_a_wrong_pin_or_gateway_gets_one_sentence(live):
    status, _, errors = run(*players(live, "--as", "simon"), CROUPIER_PIN="000000")
    assert (status, errors.count("\n")) == (1, 1)
    status, _, errors = run(*players(live, "--gateway", "ftp://127.0.0.1"))
    assert status == 2
    assert "--gateway" in errors


def seated(seed=1, phase="idle"):
    player = Player("ada", "", seed)
    account = {"balance": 100_00, "slip": None, "prison": []}
    place = {"seq": 5, "epoch": 1, "phase": phase, "coup": 1, "resumed": False}
    player.hear({"type": "state", **place, "info": INFO, "player": account})
    return player


async def test_the_same_seed_gives_the_same_bets():
    slips = [seated(seed, "betting").slip["bets"] for seed in (1, 1, 2)]
    assert slips[0] == slips[1] != slips[2]


@pytest.mark.parametrize(
    ("message", "fault"),
    [
        ({"type": "paused", "seq": 7, "epoch": 1}, "ada got seq 7 after 5"),
        ({"type": "paused", "seq": 5, "epoch": 1}, "ada got seq 5 after 5"),
        ({"type": "settled", "coup": 1, "revision": 1, "balance": 100_01}, "ada had 10001 cents"),
    ],
)
def test_a_player_notices_a_gap_a_repeat_and_a_wrong_cent(message, fault):
    (player := seated()).hear(message)
    (noticed,) = player.faults
    assert noticed.startswith(fault)
