import json
import re
import signal

import psutil
import pytest
from websockets.sync.client import connect

from croupier.game.coup import lay_out
from tests.harness import croupier, until
from tests.simulators.running import run, running

NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "QT_QPA_PLATFORM": ""}


def demo(*arguments, **environment):
    status, output, errors = run("croupier", "demo", "--json", *arguments, **environment)
    assert status == 0, errors
    return [json.loads(line) for line in output.splitlines()], errors


def cards(results):
    return [each["black"] + each["red"] for each in results]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_it_deals_several_shoes_and_the_same_cards_for_a_seed(tmp_path):
    results, _ = demo("--headless", "--coups", 60, "--seed", 1, "--dir", tmp_path)
    assert [each["coup"] for each in results] == list(range(1, 61))
    assert results[-1]["shoe"] == 3
    assert all(lay_out(e["black"] + e["red"]).outcome.winner == e["winner"] for e in results)
    assert croupier("verify", tmp_path).returncode == 0

    again, said = demo("--coups", 30, "--seed", 1, "--dir", tmp_path, **NO_DISPLAY)
    assert "no display" in said
    assert again[0]["coup"] == 61
    assert cards(again) == cards(results)[:30]


def test_the_timed_version_deals_by_itself():
    results, _ = demo("--headless", "--timed", "--coups", 3)
    assert [each["type"] for each in results] == ["result"] * 3


def test_a_real_table_is_left_alone(tmp_path):
    croupier("init", tmp_path)
    before = (tmp_path / "table.toml").read_text()
    status, _, errors = run("croupier", "demo", "--headless", "--dir", tmp_path)
    assert (status, errors.count("\n")) == (1, 1)
    assert (tmp_path / "table.toml").read_text() == before


@pytest.mark.parametrize(
    ("arguments", "ending"),
    [(["--headless"], signal.SIGINT), (["--headless"], signal.SIGKILL), ([], signal.SIGTERM)],
)
def test_its_link_signs_in_a_player_and_no_child_outlives_it(tmp_path, arguments, ending):
    with running("croupier", "demo", "--dir", tmp_path, *arguments) as process:
        link = next(
            filter(None, (re.search(r"http://(.*)/#token=(\S+)", x) for x in process.stdout))
        )
        with connect(f"ws://{link[1]}/feed", proxy=None) as socket:
            socket.send(json.dumps({"type": "hello", "token": link[2]}))
            assert json.loads(socket.recv())["player"]["balance"] == 1000_00
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(ending)
        errors = process.communicate()[1]
    assert len(children) >= 4
    if ending == signal.SIGKILL:
        until(lambda: all(map(is_gone, children)))
    else:
        assert (process.returncode, errors) == (0, "")
        assert all(map(is_gone, children))
